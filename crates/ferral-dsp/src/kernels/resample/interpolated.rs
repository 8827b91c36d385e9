//! Makes every phase of a fitted filter from a few of them. In a page that takes a millisecond, and saves fetching 120 KB.

use super::row::{PHASE_BITS, quantised};

/// The taps of all phases, as floats and in 16 bits. Both they and the `known` rows lie at the middles of equal parts of
/// a frame. A tap changes so smoothly with the phase that the polynomial through twelve rows is as exact as a float.
pub fn rows<const TAPS: usize>(known: &[[f64; TAPS]]) -> (Vec<f32>, Vec<i16>) {
    const PHASES: u32 = 1 << PHASE_BITS;
    let row = |phase: u32| {
        // Known row `k` is at place `k`.
        let place = (f64::from(phase) + 0.5) / f64::from(PHASES) * known.len() as f64 - 0.5;
        let mut taps = [0.0; TAPS];
        for (own, row) in known.iter().enumerate() {
            let others = (0..known.len()).filter(|other| *other != own);
            let weight: f64 = others.map(|other| (place - other as f64) / (own as f64 - other as f64)).product();
            taps.iter_mut().zip(row).for_each(|(tap, known)| *tap += weight * known);
        }
        taps
    };
    let mut tables = (Vec::new(), Vec::new());
    (0..PHASES).for_each(|phase| tables.extend(quantised(&row(phase))));
    tables
}

#[cfg(test)]
#[path = "../../../build/fit.rs"]
mod fit;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twelve_rows_give_the_filter_that_is_fitted_at_every_phase() {
        let fitted = |count: u32| {
            let phases = (0..count).map(|row| (f64::from(row) + 0.5) / f64::from(count));
            fit::fractional_delays(16, phases, 0.372, 0.1)
        };
        let known: Vec<[f64; 16]> = fitted(12).into_iter().map(|row| row.try_into().unwrap()).collect();
        let (floats, integers) = rows(&known);
        let wanted = fitted(1 << PHASE_BITS);
        assert_eq!(floats.len(), 16 * wanted.len());
        for (tap, (float, integer)) in wanted.iter().flat_map(|row| quantised(row)).enumerate() {
            assert!((floats[tap] - float).abs() < 2e-7 && (integers[tap] - integer).abs() <= 1, "tap {tap}");
        }
    }
}
