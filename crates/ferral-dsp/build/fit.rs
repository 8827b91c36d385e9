//! Fits the default resampler's filters: for each phase, the taps that best delay a tone by that fraction of a frame.

use std::f64::consts::TAU;

/// The tones at which the error is taken.
const TONES: usize = 64;

/// One row of `taps` for each phase. The error is least from 0 Hz to `top`, a fraction of the data's rate, and is
/// weighted toward the bass, where the energy is; the lower `knee`, the more so.
pub fn fractional_delays(taps: usize, phases: impl Iterator<Item = f64>, top: f64, knee: f64) -> Vec<Vec<f64>> {
    let tones: Vec<f64> = (0..TONES).map(|tone| (tone as f64 + 0.5) / TONES as f64 * top).collect();
    let correlation = |lag: f64| tones.iter().map(|f| (TAU * f * lag).cos() / (f + knee).powi(2)).sum::<f64>();
    let normal: Vec<Vec<f64>> =
        (0..taps).map(|i| (0..taps).map(|j| correlation(i as f64 - j as f64)).collect()).collect();
    phases
        .map(|phase| {
            let instant = (taps / 2 - 1) as f64 + phase;
            solve(normal.clone(), (0..taps).map(|tap| correlation(tap as f64 - instant)).collect())
        })
        .collect()
}

/// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn solve(mut matrix: Vec<Vec<f64>>, mut values: Vec<f64>) -> Vec<f64> {
    for pivot in 0..values.len() {
        let (pivot_row, pivot_value) = (matrix[pivot].clone(), values[pivot]);
        for row in (0..values.len()).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / pivot_row[pivot];
            matrix[row].iter_mut().zip(&pivot_row).for_each(|(cell, above)| *cell -= factor * above);
            values[row] -= factor * pivot_value;
        }
    }
    values.iter().enumerate().map(|(row, value)| value / matrix[row][row]).collect()
}
