//! Direct convolution with filters of some tens of taps, which has no latency. Run by the mixer.

use super::{BLOCK, MAX_LANES};
use fearless_simd::prelude::*;

/// Taps that are a vector apart can share each load of the input. This many of them are applied together.
const SHARED: usize = 3;

pub struct Fir {
    /// In reverse order. Zeros at the front pad them to whole groups of `SHARED` vectors.
    taps: Box<[f32]>,
    /// The number of those zeros.
    padding: usize,
    /// Only every `spacing`th tap is not zero, and the others are skipped.
    spacing: usize,
}

/// 1, or 2 or 4 if only every second or fourth tap is not zero.
pub(super) fn spacing_of(taps: &[f32]) -> usize {
    let is_spaced = |spacing: &usize| taps.iter().enumerate().all(|(age, tap)| age % spacing == 0 || *tap == 0.0);
    [4, 2].into_iter().find(is_spaced).unwrap_or(1)
}

impl Fir {
    /// Output comes in runs of this many frames.
    pub const STRIDE: usize = 64;

    pub fn new(taps: &[f32]) -> Self {
        let mut reversed = vec![0.0; taps.len().next_multiple_of(SHARED * MAX_LANES)];
        reversed.iter_mut().rev().zip(taps).for_each(|(place, tap)| *place = *tap);
        Self { padding: reversed.len() - taps.len(), taps: reversed.into(), spacing: spacing_of(taps) }
    }

    /// The frames of earlier input that it needs.
    pub fn memory(&self) -> usize {
        self.taps.len()
    }

    /// Adds the filtered input to `output`. `line` is `memory` frames of earlier input, then as many as `output`.
    #[inline(always)]
    pub fn add<S: Simd>(&self, simd: S, line: &[f32], output: &mut [[f32; Self::STRIDE]]) {
        // Eight sums at a time keep the processor busy. Eight of the widest vectors are two strides, so one may be left.
        let output = output.as_flattened_mut();
        let (whole, rest) = output.split_at_mut(output.len() - output.len() % (8 * S::f32s::LEN));
        self.add_runs::<S, 8>(simd, line, whole);
        if 8 * S::f32s::LEN > Self::STRIDE {
            self.add_runs::<S, 4>(simd, &line[whole.len()..], rest);
        }
    }

    /// The same in runs of `SUMS` vectors, which stay in registers.
    #[inline(always)]
    fn add_runs<S: Simd, const SUMS: usize>(&self, simd: S, line: &[f32], output: &mut [f32]) {
        let width = S::f32s::LEN;
        let first_group = self.padding / (SHARED * width);
        for (run, output) in output.chunks_exact_mut(SUMS * width).enumerate() {
            let mut sums = [S::f32s::splat(simd, 0.0); SUMS];
            for index in 0..SUMS {
                sums[index] = S::f32s::from_slice(simd, &output[index * width..][..width]);
            }
            for (group, taps) in self.taps.chunks_exact(SHARED * width).enumerate().skip(first_group) {
                let window = &line[(run * SUMS + group * SHARED) * width..][..(SUMS + SHARED) * width];
                for phase in 0..width {
                    if (phase + 1) & (self.spacing - 1) == 0 {
                        add_phase(simd, &window[phase + 1..], &taps[phase..], &mut sums);
                    }
                }
            }
            for index in 0..SUMS {
                sums[index].store_slice(&mut output[index * width..][..width]);
            }
        }
    }
}

/// Applies the first of `taps`, and those that are whole vectors after it.
#[inline(always)]
fn add_phase<S: Simd, const SUMS: usize>(simd: S, window: &[f32], taps: &[f32], sums: &mut [S::f32s; SUMS]) {
    let width = S::f32s::LEN;
    let mut shared = [S::f32s::splat(simd, 0.0); SHARED];
    for row in 0..SHARED {
        shared[row] = S::f32s::splat(simd, taps[row * width]);
    }
    for vector in 0..SUMS + SHARED - 1 {
        let input = S::f32s::from_slice(simd, &window[vector * width..][..width]);
        for (row, tap) in shared.into_iter().enumerate() {
            if let Some(sum) = sums.get_mut(vector.wrapping_sub(row)) {
                *sum = input.mul_add(tap, *sum);
            }
        }
    }
}

/// A filter for one signal, with the earlier input that it needs.
pub struct RunningFir {
    filter: Fir,
    line: Box<[f32]>,
}

impl RunningFir {
    pub fn new(taps: &[f32]) -> Self {
        let filter = Fir::new(taps);
        Self { line: vec![0.0; filter.memory() + BLOCK].into(), filter }
    }

    pub fn memory(&self) -> usize {
        self.filter.memory()
    }

    /// Filters the next `frames`, at most a block, in place.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, signal: &mut [[f32; Fir::STRIDE]], frames: usize) {
        let memory = self.memory();
        self.line[memory..][..frames].copy_from_slice(&signal.as_flattened()[..frames]);
        signal.fill([0.0; _]);
        self.filter.add(simd, &self.line, signal);
        self.line.copy_within(frames..frames + memory, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dispatch;
    use crate::kernels::VectorLevel;

    #[test]
    fn it_is_the_sum_of_delayed_inputs() {
        let input: Vec<f32> = (0..300).map(|frame| (frame as f32).powf(1.5).sin()).collect();
        for level in VectorLevel::all() {
            for spacing in [1, 2, 3, 4] {
                let tap = |age: usize| if age.is_multiple_of(spacing) { (age as f32).powi(2).cos() } else { 0.0 };
                let mut filter = RunningFir::new(&(0..53).map(tap).collect::<Vec<_>>());
                for first in [0, 100, 200] {
                    let mut signal = [[0.0; Fir::STRIDE]; 2];
                    signal.as_flattened_mut()[..100].copy_from_slice(&input[first..][..100]);
                    dispatch!(level, simd => filter.run(simd, &mut signal, 100));
                    for (heard, frame) in signal.as_flattened().iter().zip(first..first + 100) {
                        let sum: f32 = (0..53.min(frame + 1)).map(|age| tap(age) * input[frame - age]).sum();
                        assert!((heard - sum).abs() < 1e-4, "frame {frame}, spacing {spacing}");
                    }
                }
            }
        }
    }
}
