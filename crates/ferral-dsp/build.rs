//! Computes the default resampler's filters.

use std::path::PathBuf;

#[path = "build/fit.rs"]
mod fit;
#[path = "src/kernels/resample/row.rs"]
mod row;

/// The source of a static `TapTable`.
fn filter_table(name: &str, taps: usize, top: f64, knee: f64) -> String {
    // A page would have to fetch the table, so it gets a few rows from which to make the rest.
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        let rows = fit::fractional_delays(taps, 12, top, knee);
        return format!(
            "static {name}: std::sync::LazyLock<TapTable> = std::sync::LazyLock::new(|| {{
                #[allow(clippy::approx_constant)]
                let (floats, integers) = super::interpolated::rows(&{rows:?});
                TapTable {{ taps: {taps}, floats: aligned(&floats), integers: aligned(&integers) }}
            }});\n"
        );
    }
    let rows = fit::fractional_delays(taps, 1 << row::PHASE_BITS, top, knee);
    let (floats, integers): (Vec<f32>, Vec<i16>) = rows.iter().flat_map(|taps| row::quantised(taps)).unzip();
    let count = floats.len();
    format!(
        "static {name}: TapTable = {{
            #[allow(clippy::approx_constant)]
            static FLOATS: Aligned<[f32; {count}]> = Aligned({floats:?});
            static INTEGERS: Aligned<[i16; {count}]> = Aligned({integers:?});
            TapTable {{ taps: {taps}, floats: &FLOATS.0, integers: &INTEGERS.0 }}
        }};\n"
    )
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let tables = filter_table("DEFAULT_SHORT", 8, 0.26, 0.03) + &filter_table("DEFAULT_LONG", 16, 0.372, 0.1);
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    std::fs::write(folder.join("default_filters.rs"), tables).expect("OUT_DIR can be written");
}
