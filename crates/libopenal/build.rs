//! Gives the shared library the name by which programs load OpenAL, which is not the one that Cargo gives it.

use std::path::PathBuf;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |part: &str| std::env::var(format!("CARGO_CFG_TARGET_{part}")).expect("cargo describes the target");
    match (target("OS").as_str(), target("ENV").as_str()) {
        // -Bsymbolic keeps another OpenAL in the process from capturing inner calls; nodelete keeps
        // `dlclose` from unmapping a running mixer.
        ("linux", _) => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libopenal.so.1,-Bsymbolic,-z,nodelete"),
        ("macos", _) => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libopenal.1.dylib"),
        // The import library takes the name too. Microsoft's linker accepts no second definition file.
        ("windows", "gnu") => {
            let definition = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("name.def");
            std::fs::write(&definition, "LIBRARY OpenAL32.dll\n").expect("OUT_DIR can be written");
            println!("cargo::rustc-cdylib-link-arg={}", definition.display());
        }
        _ => {}
    }
}
