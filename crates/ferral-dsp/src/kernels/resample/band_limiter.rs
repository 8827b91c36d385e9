//! The default resampler's low-pass filters, for data that is read faster than the output can carry.
//!
//! Without them, a high pitch or a high rate of data folds treble back as aliases. Each filter serves a narrow *band* of
//! steps, and cuts off just under half the output's rate. The bands are so close that a sweep of the pitch passes from
//! one to the next with no step in tone. All their tables would take a megabyte, and a program uses few, so each
//! is made when the mixer first needs it, in some tens of microseconds and in memory that was reserved beforehand.

use super::row::{COLUMN_ROWS, UNITY, column_phase, columns, middle_phase};
use super::{MAX_TAPS, Step};
use crate::dispatch;
use crate::kernels::{level, sine};
use fearless_simd::{f32x8, i32x8, prelude::*};

/// The greatest step of each band. The usual ratios of rates are among them. Higher steps use the last.
const TOPS: [f32; 38] = [
    1.2, 1.225, 1.25, 1.28, 1.32, 1.37, 1.43, 1.5, 1.58, 1.67, 1.77, 1.88, 2.0, 2.18, 2.32, 2.47, 2.63, 2.81, 3.0,
    3.22, 3.46, 3.72, 4.0, 4.18, 4.36, 4.6, 4.9, 5.2, 5.6, 6.0, 6.6, 7.3, 8.0, 9.0, 10.0, 11.5, 13.5, 16.0,
];
/// Where a filter is 6 dB down, as a fraction of the output's rate.
const CUTOFF: f32 = 0.475;
/// The bands below this step cut off higher, so that the filtering sets in by degrees.
const FULLY_LIMITED: f32 = 1.32;
/// The most frames of output that a filter spans.
const LONGEST: f32 = 14.0;

/// The phases of a filter with so many taps, as a power of two. More taps come with a higher step, where one frame of
/// data is less of a frame of output, so fewer phases are as exact.
pub(super) const fn phase_bits(taps: usize) -> u32 {
    if taps < MAX_TAPS { 9 } else { 8 }
}

/// Enough to span more than ten frames of output, up to a step of 4.5.
fn taps_for(top: f32) -> usize {
    match top {
        ..=1.5 => 16,
        ..=3.0 => 32,
        _ => MAX_TAPS,
    }
}

/// The taps in a band's columns and rows together.
fn table_length(top: f32) -> usize {
    taps_for(top) * (COLUMN_ROWS + (1 << phase_bits(taps_for(top))))
}

/// A band's filter.
#[derive(Clone, Copy)]
pub struct LowPass<'a> {
    pub(super) taps: usize,
    /// One for each phase.
    pub(super) rows: &'a [i16],
    /// See `row::columns`.
    pub(super) columns: &'a [i16],
}

/// The tables that one mixer has needed so far. Built on a calling thread, and used on the mixer's.
pub(super) struct BandLimiter {
    /// It has the capacity for every table.
    tables: Vec<i16>,
    /// Where each band's table starts, once it is made.
    starts: [Option<u32>; TOPS.len()],
}

impl Default for BandLimiter {
    fn default() -> Self {
        const TAPS_A_CACHE_LINE: usize = 32;
        let mut tables: Vec<i16> = Vec::with_capacity(TOPS.map(table_length).iter().sum::<usize>() + TAPS_A_CACHE_LINE);
        let padding = tables.as_ptr().align_offset(TAPS_A_CACHE_LINE * size_of::<i16>());
        tables.resize(padding.min(TAPS_A_CACHE_LINE), 0);
        Self { tables, starts: [None; _] }
    }
}

impl BandLimiter {
    /// Up to this step, whatever folds back lands above 0.41 of the output's rate: 19.7 kHz at 48 kHz.
    pub(super) const HARMLESS: Step = Step(Step::ONE.0 * 118 / 100);

    /// From this step, even the longest filter skips data and lets aliases through, and its loads cost the most.
    pub(super) const HOPELESS: Step = Step(Step::ONE.0 * 64);

    /// The filter for a step above `HARMLESS`.
    pub(super) fn low_pass(&mut self, step: Step) -> LowPass<'_> {
        let ratio = step.0 as i64 as f32 / Step::ONE.0 as f32;
        let band = TOPS.partition_point(|&top| top < ratio).min(TOPS.len() - 1);
        let top = TOPS[band];
        let start = *self.starts[band].get_or_insert_with(|| append_table(&mut self.tables, top));
        let taps = taps_for(top);
        let (columns, rows) = self.tables[start as usize..][..table_length(top)].split_at(COLUMN_ROWS * taps);
        LowPass { taps, rows, columns }
    }
}

/// Returns where the table starts.
#[cold]
fn append_table(tables: &mut Vec<i16>, top: f32) -> u32 {
    let start = tables.len();
    tables.resize(start + table_length(top), 0);
    let (column_taps, rows) = tables[start..].split_at_mut(COLUMN_ROWS * taps_for(top));
    // The rows that the columns are made from are first put where the others will go.
    let column_rows = &mut rows[..column_taps.len()];
    fill_rows(top, &column_phase, column_rows);
    column_taps.iter_mut().zip(columns(column_rows)).for_each(|(place, tap)| *place = tap);
    fill_rows(top, &|row| middle_phase(row, phase_bits(taps_for(top))), rows);
    start as u32
}

#[inline(never)]
fn fill_rows(top: f32, phase_of_row: &dyn Fn(usize) -> f64, table: &mut [i16]) {
    dispatch!(narrow level(), simd => fill_rows_with(simd, top, phase_of_row, table));
}

/// A sinc under a Kaiser window. Each lane of a vector works on one phase.
#[inline(always)]
fn fill_rows_with<S: Simd>(simd: S, top: f32, phase_of_row: &dyn Fn(usize) -> f64, table: &mut [i16]) {
    const PHASES_AT_ONCE: usize = 8;
    let taps = taps_for(top);
    // In cycles for each frame of data, and in frames of data.
    let cutoff = CUTOFF / top * (1.0 + 1.4 * (FULLY_LIMITED - top).max(0.0));
    let width = (LONGEST * top).min(taps as f32);
    // A filter that spans fewer frames of output trades the depth of its stop band for a steeper slope.
    let beta = (1.9 + 0.4 * width / top).min(5.8);

    for (rows, first) in table.chunks_exact_mut(PHASES_AT_ONCE * taps).zip((0..).step_by(PHASES_AT_ONCE)) {
        let phase = f32x8::from_fn(simd, |lane| phase_of_row(first + lane) as f32);
        let mut weights = [f32x8::splat(simd, 0.0); MAX_TAPS];
        let mut total = f32x8::splat(simd, 0.0);
        for (tap, weight) in weights[..taps].iter_mut().enumerate() {
            let distance = (tap as f32 - (taps / 2 - 1) as f32) - phase;
            let turns = distance * cutoff;
            *weight = sine(turns - turns.round_ties_even()) / distance * kaiser(distance * (2.0 / width), beta);
            total += *weight;
        }
        // As in `row::quantised`, the taps add up to exactly 1, and each rounding error is carried to the next tap.
        let scale = UNITY as f32 / total;
        let mut owed = f32x8::splat(simd, 0.0);
        for (tap, weight) in weights[..taps].iter().enumerate() {
            owed = weight.mul_add(scale, owed);
            let rounded = owed.round_ties_even();
            owed -= rounded;
            for (lane, value) in rounded.to_int::<i32x8<S>>().to_array().into_iter().enumerate() {
                rows[lane * taps + tap] = value as i16;
            }
        }
    }
}

/// Kaiser's window from -1 to 1, less its pedestal so that it ends at zero, and not scaled: I₀(β √(1 - x²)) - 1.
#[inline(always)]
fn kaiser<S: Simd>(x: f32x8<S>, beta: f32) -> f32x8<S> {
    let quarter_square = (1.0 - x * x).max(0.0) * (beta * beta / 4.0);
    let mut series = f32x8::splat(x.simd, 1.0);
    for term in [10.0f32, 9.0, 8.0, 7.0, 6.0, 5.0, 4.0, 3.0, 2.0] {
        series = series.mul_add(quarter_square * (term * term).recip(), 1.0);
    }
    series * quarter_square
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_table_fits_the_reserved_memory_and_passes_0_hz_unchanged() {
        let mut limiter = BandLimiter::default();
        let reserved = limiter.tables.capacity();
        for top in TOPS {
            let LowPass { taps, rows, .. } = limiter.low_pass(Step::of(f64::from(top) - 0.001));
            assert!(rows.chunks(taps).all(|row| row.iter().map(|&tap| f64::from(tap)).sum::<f64>() == UNITY), "{top}");
        }
        assert!(limiter.starts.iter().all(Option::is_some));
        assert_eq!(limiter.tables.capacity(), reserved);
    }
}
