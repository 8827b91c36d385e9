//! Adding many signals into the same sixteen buses. Runs on the mixer's thread.
//!
//! The lanes of a vector are buses here, not frames. So the gains of four signals stay in registers, a sum is stored
//! once for all four, and a gentle ramp moves once in eight frames: half the work of adding them one by one.

use super::shuffle::transpose_halves;
use super::{BLOCK, Block, Glide, LANES};
use fearless_simd::{Simd, f32x4, f32x8, prelude::*};
use std::ops::Range;

/// The signals that are added in one pass.
const PASS: usize = 4;
/// The signals that wait, so that the sums are fetched into the cache once for more than one pass.
const BATCH: usize = 2 * PASS;
/// The vectors of frames that every pass goes over before the next ones: their sums take 12 KB.
const TILE: usize = 24;
/// The change of a gain in one frame up to which steps of eight cannot be heard: they stay under -70 dB.
const GENTLE: f32 = 4e-5;

type BusValues = [f32; Matrix::BUSES];

/// A signal's gains before the block, and how they change.
#[derive(Clone, Copy)]
struct BusRamp {
    from: BusValues,
    per_frame: BusValues,
}

impl BusRamp {
    const SILENT: Self = Self { from: [0.0; _], per_frame: [0.0; _] };
}

#[repr(C)]
pub struct Matrix {
    signals: [Block; BATCH],
    /// A row for each frame.
    sums: [BusValues; BLOCK],
    ramps: [BusRamp; BATCH],
    waiting: usize,
    used: bool,
}

// SAFETY: it holds only floats, a count and a flag, for all of which zero is a valid value.
unsafe impl bytemuck::Zeroable for Matrix {}

impl Matrix {
    pub const BUSES: usize = 16;

    /// It is too large to be built on a caller's stack.
    pub fn new() -> Box<Self> {
        bytemuck::zeroed_box()
    }

    /// Where the next signal is to be written before `add`.
    #[inline(always)]
    pub fn signal(&mut self) -> &mut Block {
        &mut self.signals[self.waiting]
    }

    /// Adds that signal, and moves its gains on by one block.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, gains: &mut BusValues, targets: &BusValues, glide: Glide) {
        let BusRamp { from, per_frame } = &mut self.ramps[self.waiting];
        for bus in 0..Self::BUSES {
            from[bus] = gains[bus];
            per_frame[bus] = (targets[bus] - gains[bus]) * glide.slope;
            glide.advance(&mut gains[bus], targets[bus]);
        }
        self.waiting += 1;
        if self.waiting == BATCH {
            self.flush(simd, glide.frames);
        }
    }

    #[inline(never)]
    fn flush<S: Simd>(&mut self, simd: S, frames: usize) {
        let passes = self.waiting.div_ceil(PASS);
        self.ramps[self.waiting..passes * PASS].fill(BusRamp::SILENT);
        self.waiting = 0;
        self.used |= passes > 0;
        let sums = self.sums.as_chunks_mut().0;
        let vectors = frames.div_ceil(LANES);
        for first in (0..vectors).step_by(TILE) {
            for (signals, ramps) in self.signals.as_chunks().0.iter().zip(self.ramps.as_chunks().0).take(passes) {
                simd.vectorize(
                    #[inline(always)]
                    || match first..vectors.min(first + TILE) {
                        tile if are_gentle(simd, ramps) => pass::<S, LANES>(simd, signals, ramps, sums, tile),
                        tile => pass::<S, 1>(simd, signals, ramps, sums, tile),
                    },
                );
            }
        }
    }

    /// Adds the sums of a block into `buses`, and starts afresh.
    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S, buses: &mut [Block; Self::BUSES], frames: usize) {
        self.flush(simd, frames);
        if !std::mem::take(&mut self.used) {
            return;
        }
        for (vector, rows) in self.sums.as_chunks_mut::<LANES>().0.iter_mut().enumerate().take(frames.div_ceil(LANES)) {
            for (quad, buses) in buses.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                let mut pairs = [f32x8::splat(simd, 0.0); 4];
                for (frame, pair) in pairs.iter_mut().enumerate() {
                    let (early, late) = (&rows[frame].as_chunks().0[quad], &rows[frame + 4].as_chunks().0[quad]);
                    *pair = f32x4::load_array_ref(simd, early).combine(f32x4::load_array_ref(simd, late));
                }
                for (bus, sum) in buses.iter_mut().zip(transpose_halves(pairs)) {
                    bus.store(vector * LANES, bus.load(simd, vector * LANES) + sum);
                }
            }
            *rows = [[0.0; _]; _];
        }
    }
}

/// Two vectors of buses, from `first` on: as many as leave registers for the gains of a pass.
#[inline(always)]
fn pair<S: Simd>(simd: S, values: &BusValues, first: usize) -> [S::f32s; 2] {
    let (low, high) = values[first..][..2 * S::f32s::LEN].split_at(S::f32s::LEN);
    [S::f32s::from_slice(simd, low), S::f32s::from_slice(simd, high)]
}

#[inline(always)]
fn are_gentle<S: Simd>(simd: S, ramps: &[BusRamp; PASS]) -> bool {
    let mut most = S::f32s::splat(simd, 0.0);
    for ramp in ramps {
        for changes in ramp.per_frame.chunks_exact(S::f32s::LEN) {
            most = most.max(S::f32s::from_slice(simd, changes).abs());
        }
    }
    most.reduce_max() <= GENTLE
}

#[inline(always)]
fn advance<S: Simd>(simd: S, gains: &mut [[S::f32s; 2]; PASS], ramps: &[BusRamp; PASS], first: usize, frames: f32) {
    for ([low, high], ramp) in gains.iter_mut().zip(ramps) {
        let per_frame = pair(simd, &ramp.per_frame, first);
        *low = per_frame[0].mul_add(frames, *low);
        *high = per_frame[1].mul_add(frames, *high);
    }
}

/// Holds each gain for `HELD` frames, at its value in the middle of them.
#[inline(always)]
fn pass<S: Simd, const HELD: usize>(
    simd: S,
    signals: &[Block; PASS],
    ramps: &[BusRamp; PASS],
    sums: &mut [[BusValues; LANES]],
    vectors: Range<usize>,
) {
    let width = S::f32s::LEN;
    for first in (0..Matrix::BUSES / (2 * width)).map(|part| part * 2 * width) {
        let mut gains = [[S::f32s::splat(simd, 0.0); 2]; PASS];
        for signal in 0..PASS {
            gains[signal] = pair(simd, &ramps[signal].from, first);
        }
        advance(simd, &mut gains, ramps, first, (vectors.start * LANES) as f32 + (HELD + 1) as f32 / 2.0);
        for vector in vectors.start..vectors.end.min(sums.len()).min(BLOCK / LANES) {
            for frame in 0..LANES {
                let [mut low, mut high] = pair(simd, &sums[vector][frame], first);
                for signal in 0..PASS {
                    let sample = S::f32s::splat(simd, signals[signal][vector * LANES + frame]);
                    low = sample.mul_add(gains[signal][0], low);
                    high = sample.mul_add(gains[signal][1], high);
                }
                low.store_slice(&mut sums[vector][frame][first..][..width]);
                high.store_slice(&mut sums[vector][frame][first + width..][..width]);
                if (frame + 1) % HELD == 0 {
                    advance(simd, &mut gains, ramps, first, HELD as f32);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dispatch;

    #[test]
    fn each_bus_is_the_sum_of_the_signals_times_their_ramps() {
        const RAMP: u32 = 2 * BLOCK as u32;
        let sample = |signal: usize, frame: usize| ((signal * 31 + frame * frame) % 17) as f32 / 17.0;
        let target = |signal: usize, bus: usize| ((signal + 3 * bus) % 5) as f32;
        let cases = [
            (crate::kernels::VectorLevel::best(), 11, 100, RAMP),
            (crate::kernels::VectorLevel::BASELINE, 3, BLOCK, RAMP),
            (crate::kernels::VectorLevel::best(), 5, BLOCK, 100 * RAMP),
        ];
        for (level, count, frames, length) in cases {
            let (mut matrix, mut buses) = (Matrix::new(), [Block::SILENT; Matrix::BUSES]);
            for signal in 0..count {
                let (targets, glide) =
                    (std::array::from_fn(|bus| target(signal, bus)), Glide::take(&mut { length }, frames));
                *matrix.signal() = Block(std::array::from_fn(|frame| sample(signal, frame)));
                dispatch!(level, simd => matrix.add(simd, &mut [1.0; _], &targets, glide));
            }
            // The second has nothing left to add.
            for _ in 0..2 {
                dispatch!(level, simd => matrix.finish(simd, &mut buses, frames));
            }
            for (bus, frame) in (0..Matrix::BUSES).flat_map(|bus| (0..frames).map(move |frame| (bus, frame))) {
                let moved = if length == RAMP { frame as f32 + 1.0 } else { (frame / LANES * LANES) as f32 + 4.5 };
                let gain = |k: usize| 1.0 + (target(k, bus) - 1.0) * moved / length as f32;
                let sum: f32 = (0..count).map(|k| sample(k, frame) * gain(k)).sum();
                assert!((buses[bus][frame] - sum).abs() < 1e-4, "bus {bus}, frame {frame}");
            }
        }
    }
}
