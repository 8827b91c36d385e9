//! A delay line that is read and written a vector at a time. Built by a calling thread, run by the mixer.

use super::{BLOCK, LANES};
use fearless_simd::{f32x4, f32x8, i32x8, prelude::*};

/// The samples that are repeated beyond each end of the ring, so that no access has to wrap.
const GUARD: usize = 2 * LANES;

/// Frames count from the start of the block in hand.
pub struct Delay {
    samples: Box<[f32]>,
    /// The ring's length less one.
    mask: usize,
    now: usize,
}

impl Delay {
    /// A silent line for delays of up to `longest` frames.
    pub fn new(longest: usize) -> Self {
        let length = (longest + BLOCK + GUARD).next_power_of_two();
        // Negative zeros have to be written, which maps the pages now rather than while mixing.
        let samples = vec![-0.0; length + 2 * GUARD].into();
        Self { samples, mask: length - 1, now: 0 }
    }

    #[inline(always)]
    fn window<const LENGTH: usize>(&self, frame: usize, delay: usize) -> &[f32; LENGTH] {
        let start = GUARD + ((self.now + frame).wrapping_sub(delay) & self.mask);
        self.samples[start..start + LENGTH].try_into().expect("the slice has this length")
    }

    /// Stores the samples from `frame` on.
    #[inline(always)]
    pub fn write<S: Simd>(&mut self, frame: usize, samples: f32x8<S>) {
        let (length, at) = (self.mask + 1, (self.now + frame) & self.mask);
        samples.store_slice(&mut self.samples[GUARD + at..][..LANES]);
        if at < LANES {
            samples.store_slice(&mut self.samples[GUARD + at + length..][..LANES]);
        } else if at + LANES > length {
            samples.store_slice(&mut self.samples[GUARD + at - length..][..LANES]);
        }
    }

    /// The samples from `frame` on, `delay` frames late.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, frame: usize, delay: usize) -> f32x8<S> {
        f32x8::load_array_ref(simd, self.window(frame, delay))
    }

    /// The same with a delay for each lane, by Catmull-Rom interpolation, whose gain is never above 1.
    #[inline(always)]
    pub fn read_between<S: Simd>(&self, simd: S, frame: usize, delays: &Delays<S>) -> f32x8<S> {
        let mut taps = [f32x8::splat(simd, 0.0); 4];
        if delays.even {
            for (n, tap) in taps.iter_mut().enumerate() {
                *tap = self.read(simd, frame + n, delays.whole[0] as usize + 2);
            }
        } else {
            let (low, high) = (self.gather(simd, frame, delays, 0), self.gather(simd, frame, delays, 4));
            for (n, tap) in taps.iter_mut().enumerate() {
                *tap = low[n].combine(high[n]);
            }
        }
        let weights = delays.weights;
        taps[0].mul_add(weights[0], taps[1] * weights[1]) + taps[2].mul_add(weights[2], taps[3] * weights[3])
    }

    /// The four taps of four lanes.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, frame: usize, delays: &Delays<S>, first: usize) -> [f32x4<S>; 4] {
        let mut lanes = [f32x4::splat(simd, 0.0); 4];
        for (lane, taps) in (first..).zip(&mut lanes) {
            *taps = f32x4::load_array_ref(simd, self.window(frame + lane, delays.whole[lane] as usize + 2));
        }
        let (even, odd) = (lanes[0].interleave(lanes[2]), lanes[1].interleave(lanes[3]));
        let (old, new) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
        [old.0, old.1, new.0, new.1]
    }

    /// Ends a block of `frames`.
    #[inline(always)]
    pub fn advance(&mut self, frames: usize) {
        self.now = (self.now + frames) & self.mask;
    }
}

/// A fractional delay for each lane, prepared for any number of lines.
pub struct Delays<S: Simd> {
    whole: i32x8<S>,
    /// Whether all lanes have the same whole part, as they nearly always do in a slow sweep.
    even: bool,
    /// From the oldest tap to the newest.
    weights: [f32x8<S>; 4],
}

impl<S: Simd> Delays<S> {
    /// Each delay is at least one frame.
    #[inline(always)]
    pub fn new(frames: f32x8<S>) -> Self {
        let whole: i32x8<S> = frames.to_int();
        let part = frames - whole.to_float::<f32x8<S>>();
        let rest = 1.0 - part;
        let bend = part * rest * -0.5;
        let (oldest, newest) = (bend * part, bend * rest);
        let older = (newest - oldest - oldest) + part;
        let newer = (oldest - newest - newest) + rest;
        Self { whole, even: whole.simd_eq(whole[0]).all_true(), weights: [oldest, older, newer, newest] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dispatch;

    #[test]
    fn a_slow_wave_comes_back_late_across_the_seam() {
        let wave = |frame: f32| (0.05 * frame).sin();
        let mut line = Delay::new(100);
        dispatch!(crate::kernels::level(), simd => for now in (0..3000).step_by(7) {
            line.write(0, f32x8::from_fn(simd, |lane| wave((now + lane) as f32)));
            for slope in [0.01, 0.7] {
                let delays = f32x8::from_fn(simd, |lane| 20.3 + slope * lane as f32);
                let heard = line.read_between(simd, 0, &Delays::new(delays));
                for lane in (0..LANES).filter(|_| now > 30) {
                    assert!((heard[lane] - wave((now + lane) as f32 - delays[lane])).abs() < 1e-4, "at {now}");
                }
            }
            line.advance(7);
        });
    }
}
