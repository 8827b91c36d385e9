//! Computes the default resampler's filters.

use std::path::PathBuf;

#[path = "build/fit.rs"]
mod fit;
#[path = "src/kernels/resample/row.rs"]
mod row;

/// The source of a static slice that starts on a cache line.
fn aligned<T: std::fmt::Debug>(values: &[T]) -> String {
    let array = format!("[{}; {}]", std::any::type_name::<T>(), values.len());
    format!("{{ static VALUES: Aligned<{array}> = Aligned({values:?}); &VALUES.0 }}")
}

/// The source of a static `TapTable`.
fn filter_table(name: &str, taps: usize, top: f64, knee: f64) -> String {
    // A page would have to fetch the table, so it gets a few rows from which to make the rest.
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        let rows = fit::fractional_delays(taps, (0..12).map(|index| (f64::from(index) + 0.5) / 12.0), top, knee);
        return format!(
            "static {name}: std::sync::LazyLock<TapTable> = std::sync::LazyLock::new(|| {{
                #[allow(clippy::approx_constant)]
                let (floats, integers) = super::interpolated::rows(&{rows:?});
                TapTable {{ taps: {taps}, floats: aligned(&floats), integers: aligned(&integers), columns: &[] }}
            }});\n"
        );
    }
    let fitted = |count: usize, phase: fn(usize) -> f64| -> (Vec<f32>, Vec<i16>) {
        let rows = fit::fractional_delays(taps, (0..count).map(phase), top, knee);
        rows.iter().flat_map(|taps| row::quantised(taps)).unzip()
    };
    let (floats, integers) = fitted(1 << row::PHASE_BITS, |index| row::middle_phase(index, row::PHASE_BITS));
    let columns: Vec<i16> = row::columns(&fitted(row::COLUMN_ROWS, row::column_phase).1).collect();
    format!(
        "#[allow(clippy::approx_constant)]
        static {name}: TapTable = TapTable {{ taps: {taps}, floats: {}, integers: {}, columns: {} }};\n",
        aligned(&floats),
        aligned(&integers),
        aligned(&columns),
    )
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let tables = filter_table("DEFAULT_SHORT", 8, 0.26, 0.03) + &filter_table("DEFAULT_LONG", 16, 0.372, 0.1);
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    std::fs::write(folder.join("default_filters.rs"), tables).expect("OUT_DIR can be written");
}
