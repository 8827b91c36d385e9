//! Turns a symmetric SOFA file into the compact form of the built-in HRTF: see ferral-dsp's `data/README.md`.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [sofa, output] = &arguments[..] else { return Err("usage: pack_hrtf FILE.sofa OUTPUT.hrtf".into()) };
    let hrtf = ferral_io::hrtf::load(&std::fs::read(sofa)?)?;
    Ok(std::fs::write(output, hrtf.packed().ok_or("the HRTF is not symmetric")?)?)
}
