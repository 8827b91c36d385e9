//! Direct convolution with filters of some tens of taps, which has no latency. Run by the mixer.

use super::LANES;
use fearless_simd::{f32x8, prelude::*};

/// The vectors of output that are summed at a time, in registers.
const SUMS: usize = 8;
/// Taps that are a vector apart can share each load. This many do.
const SHARED: usize = 3;
const GROUP: usize = SHARED * LANES;

/// The taps of a filter, last first, padded to whole groups.
pub struct Fir(Box<[[f32; GROUP]]>);

impl Fir {
    /// The frames that are worked out at a time.
    pub const STRIDE: usize = SUMS * LANES;

    pub fn new(taps: &[f32]) -> Self {
        let mut groups = vec![[0.0; GROUP]; taps.len().div_ceil(GROUP)];
        groups.as_flattened_mut().iter_mut().rev().zip(taps).for_each(|(slot, tap)| *slot = *tap);
        Self(groups.into())
    }

    /// The frames of earlier input that it needs.
    pub fn memory(&self) -> usize {
        self.0.len() * GROUP
    }

    /// Adds the filtered input to `output`. `line` is `memory` frames of earlier input, then as many as `output`.
    #[inline(always)]
    pub fn add<S: Simd>(&self, simd: S, line: &[f32], output: &mut [[f32; Self::STRIDE]]) {
        for (stride, output) in output.iter_mut().enumerate() {
            let output = output.as_chunks_mut::<LANES>().0;
            let mut sums = [f32x8::splat(simd, 0.0); SUMS];
            for index in 0..SUMS {
                sums[index] = f32x8::load_array(simd, output[index]);
            }
            for (group, taps) in self.0.iter().enumerate() {
                let window = &line[stride * Self::STRIDE + group * GROUP..][..Self::STRIDE + GROUP];
                for phase in 0..LANES {
                    add_phase(simd, &window[phase + 1..][..Self::STRIDE + GROUP - LANES], taps, phase, &mut sums);
                }
            }
            for index in 0..SUMS {
                sums[index].store_array(&mut output[index]);
            }
        }
    }
}

/// Applies every eighth tap of a group.
#[inline(always)]
fn add_phase<S: Simd>(simd: S, window: &[f32], taps: &[f32; GROUP], phase: usize, sums: &mut [f32x8<S>; SUMS]) {
    let mut shared = [f32x8::splat(simd, 0.0); SHARED];
    for row in 0..SHARED {
        shared[row] = f32x8::splat(simd, taps[row * LANES + phase]);
    }
    for vector in 0..SUMS + SHARED - 1 {
        let input = f32x8::from_slice(simd, &window[vector * LANES..][..LANES]);
        for (row, tap) in shared.into_iter().enumerate() {
            if let Some(sum) = sums.get_mut(vector.wrapping_sub(row)) {
                *sum = input.mul_add(tap, *sum);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dispatch;

    #[test]
    fn it_is_the_sum_of_delayed_inputs() {
        let taps: Vec<f32> = (0..53).map(|tap| (tap as f32).powi(2).cos()).collect();
        let filter = Fir::new(&taps);
        let line: Vec<f32> = (0..filter.memory() + 2 * Fir::STRIDE).map(|n| (n as f32).powf(1.5).sin()).collect();
        let mut output = [[1.0; Fir::STRIDE]; 2];
        dispatch!(crate::kernels::level(), simd => filter.add(simd, &line, &mut output));
        for (frame, heard) in output.as_flattened().iter().enumerate() {
            let sum: f32 = taps.iter().enumerate().map(|(age, tap)| tap * line[filter.memory() + frame - age]).sum();
            assert!((heard - 1.0 - sum).abs() < 1e-4, "frame {frame}");
        }
    }
}
