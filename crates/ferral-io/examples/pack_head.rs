//! Turns a symmetric SOFA file into the compact form of the built-in head: see `data/README.md`.

use ferral_dsp::spatial::Hrtf;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [sofa, output] = &arguments[..] else { return Err("usage: pack_head FILE.sofa OUTPUT.head".into()) };
    let head = Hrtf::parse(&std::fs::read(sofa)?)?;
    Ok(std::fs::write(output, head.packed().ok_or("the head is not symmetric")?)?)
}
