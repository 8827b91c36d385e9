//! Sets the link arguments of the shared library.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        // -Bsymbolic keeps another OpenAL in the process from capturing inner calls; nodelete keeps
        // `dlclose` from unmapping a running mixer.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libopenal.so.1,-Bsymbolic,-z,nodelete");
    }
}
