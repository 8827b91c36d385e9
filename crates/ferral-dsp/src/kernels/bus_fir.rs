//! Convolves each of the `HrtfBuses` with a filter of its own, and sums them. Run by the mixer.
//!
//! It reads their rows as they are, with a bus in each lane, and adds up the lanes last.

use super::BLOCK;
use super::fir::spacing_of;
use super::hrtf_buses::{BusRow, HrtfBuses};
use fearless_simd::prelude::*;

/// The frames of output that are summed at a time, in registers.
const SUMS: usize = 8;
/// The taps that share each load.
const SHARED: usize = 4;

pub(super) struct BusFir {
    /// A row for every `spacing`th tap, in reverse order. Zeros at the front pad it to whole groups of `SHARED`.
    taps: Box<[BusRow]>,
    /// The frames from one of those taps to the next.
    spacing: usize,
}

impl BusFir {
    pub fn new(filters: &[Vec<f32>; HrtfBuses::BUSES]) -> Self {
        let spacing = filters.iter().map(|taps| spacing_of(taps)).min().unwrap_or(1);
        let longest = filters.iter().map(Vec::len).max().unwrap_or(0).max(1);
        let row = |age: usize| BusRow(filters.each_ref().map(|taps| taps.get(age * spacing).copied().unwrap_or(0.0)));
        Self { taps: (0..longest.div_ceil(spacing).next_multiple_of(SHARED)).rev().map(row).collect(), spacing }
    }

    /// The frames of earlier input that it needs.
    pub fn memory(&self) -> usize {
        (self.taps.len() - 1) * self.spacing
    }

    /// Adds `frames` to `output`, and garbage in up to 31 more. `rows` are `memory` earlier frames, then a block.
    #[inline(always)]
    pub fn add<S: Simd>(&self, simd: S, rows: &[BusRow], frames: usize, output: &mut [f32; BLOCK]) {
        // The usual spacing is a constant, which spares the checks of each row's index.
        if self.spacing == 1 {
            self.add_spaced(simd, 1, rows, frames, output);
        } else {
            self.add_spaced(simd, self.spacing, rows, frames, output);
        }
    }

    /// Frames that are `spacing` apart read the same rows, so those are summed together.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "loops of a constant count are unrolled in every profile")]
    fn add_spaced<S: Simd>(&self, simd: S, spacing: usize, rows: &[BusRow], frames: usize, output: &mut [f32; BLOCK]) {
        let width = S::f32s::LEN;
        for run in 0..frames.div_ceil(SUMS * spacing) * spacing {
            let first = run / spacing * SUMS * spacing + run % spacing;
            let mut sums = [S::f32s::splat(simd, 0.0); SUMS];
            for (group, taps) in self.taps.as_chunks::<SHARED>().0.iter().enumerate() {
                let window = &rows[first + group * SHARED * spacing..][..(SUMS + SHARED - 2) * spacing + 1];
                for part in 0..HrtfBuses::BUSES / width {
                    let mut inputs = [sums[0]; SUMS + SHARED - 1];
                    for row in 0..inputs.len() {
                        inputs[row] = window[row * spacing].vector(simd, part);
                    }
                    for tap in 0..SHARED {
                        let weights = taps[tap].vector(simd, part);
                        for index in 0..SUMS {
                            sums[index] = inputs[index + tap].mul_add(weights, sums[index]);
                        }
                    }
                }
            }
            for index in 0..SUMS {
                output[first + index * spacing] += sums[index].reduce_sum();
            }
        }
    }
}
