//! Sets the link arguments of the shared library, and computes the default resampler's filters.

use std::path::{Path, PathBuf};

#[path = "build/fit.rs"]
mod fit;
#[path = "src/dsp/resample/row.rs"]
mod row;

/// The source of a static `Table`.
fn filter_table(name: &str, taps: usize, top: f64, knee: f64) -> String {
    let rows = fit::fractional_delays(taps, 1 << row::PHASE_BITS, top, knee);
    let (floats, integers): (Vec<f32>, Vec<i16>) = rows.iter().flat_map(|taps| row::quantised(taps)).unzip();
    let count = floats.len();
    format!(
        "static {name}: Table = {{
            #[allow(clippy::approx_constant)]
            static FLOATS: Aligned<[f32; {count}]> = Aligned({floats:?});
            static INTEGERS: Aligned<[i16; {count}]> = Aligned({integers:?});
            Table {{ taps: {taps}, floats: &FLOATS.0, integers: &INTEGERS.0 }}
        }};\n"
    )
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let tables = filter_table("DEFAULT_SHORT", 8, 0.26, 0.03) + &filter_table("DEFAULT_LONG", 16, 0.372, 0.1);
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    std::fs::write(folder.join("default_filters.rs"), tables).expect("OUT_DIR can be written");
    name_the_library(&folder);
}

/// Cargo's file names are not the ones by which programs load OpenAL.
fn name_the_library(folder: &Path) {
    let target = |part: &str| std::env::var(format!("CARGO_CFG_TARGET_{part}")).expect("cargo describes the target");
    match (target("OS").as_str(), target("ENV").as_str()) {
        // -Bsymbolic keeps another OpenAL in the process from capturing inner calls; nodelete keeps
        // `dlclose` from unmapping a running mixer.
        ("linux", _) => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libopenal.so.1,-Bsymbolic,-z,nodelete"),
        ("macos", _) => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libopenal.1.dylib"),
        // The import library takes the name too. Microsoft's linker accepts no second definition file.
        ("windows", "gnu") => {
            let definition = folder.join("name.def");
            std::fs::write(&definition, "LIBRARY OpenAL32.dll\n").expect("OUT_DIR can be written");
            println!("cargo::rustc-cdylib-link-arg={}", definition.display());
        }
        _ => {}
    }
}
