//! A delay line that is read and written a vector at a time. Built by a calling thread, run by the mixer.

use super::{BLOCK, Floats, InstructionSet, Ints, MAX_LANES, transpose_quads};
use fearless_simd::{f32x4, prelude::*};

/// The room beyond each end of the ring, in which samples are repeated so that no access has to wrap. A read takes up to a
/// vector and three samples.
const GUARD: usize = 3 * MAX_LANES;

/// A ring buffer. Its samples are reached through a `DelayBlock`.
pub struct Delay {
    samples: Box<[f32]>,
    /// The ring's length less one.
    mask: u32,
    now: u32,
}

impl Delay {
    /// A silent line for delays of up to `longest` frames.
    pub fn new(longest: usize) -> Self {
        let length = (longest + BLOCK + GUARD).next_power_of_two();
        // Negative zeros have to be written, which maps the pages now rather than while mixing.
        let samples = vec![-0.0; length + 2 * GUARD].into();
        Self { samples, mask: length as u32 - 1, now: 0 }
    }

    #[inline(always)]
    pub fn block(&mut self) -> DelayBlock<'_> {
        DelayBlock { samples: &mut self.samples, mask: self.mask, now: self.now }
    }

    /// Ends a block of `frames`.
    #[inline(always)]
    pub fn advance(&mut self, frames: usize) {
        self.now = (self.now + frames as u32) & self.mask;
    }
}

/// A `Delay` during one block. A loop that owns this keeps it in registers. In its methods, `frame` counts from the
/// start of the block.
pub struct DelayBlock<'a> {
    samples: &'a mut [f32],
    mask: u32,
    now: u32,
}

impl DelayBlock<'_> {
    /// The place in the ring of the sample that is `delay` frames before `frame`.
    #[inline(always)]
    fn place(&self, frame: usize, delay: usize) -> usize {
        (self.now.wrapping_add(frame as u32).wrapping_sub(delay as u32) & self.mask) as usize
    }

    #[inline(always)]
    fn window(&self, frame: usize, delay: usize, length: usize) -> &[f32] {
        let start = GUARD + self.place(frame, delay);
        &self.samples[start..start + length]
    }

    /// Stores the samples from `frame` on.
    #[inline(always)]
    pub fn write<S: Simd, V: Floats<S>>(&mut self, frame: usize, samples: V) {
        let (length, at) = (self.mask as usize + 1, self.place(frame, 0));
        samples.store(self.samples, GUARD + at);
        if at < V::LEN + 3 {
            std::hint::cold_path();
            samples.store(self.samples, GUARD + at + length);
        } else if at + V::LEN > length {
            std::hint::cold_path();
            samples.store(self.samples, GUARD + at - length);
        }
    }

    /// The samples from `frame` on, `delay` frames late.
    #[inline(always)]
    pub fn read<S: InstructionSet>(&self, simd: S, frame: usize, delay: usize) -> S::Floats {
        S::Floats::from_slice(simd, self.window(frame, delay, S::LANES))
    }

    /// The four samples around each lane's place, oldest first, if all lanes have the same `whole` delay.
    #[inline(always)]
    fn even_taps<S: InstructionSet>(&self, simd: S, frame: usize, whole: i32) -> [S::Floats; 4] {
        let window = self.window(frame, whole as usize + 2, S::LANES + 3);
        let mut taps = [S::Floats::splat(simd, 0.0); 4];
        for (n, tap) in taps.iter_mut().enumerate() {
            *tap = S::Floats::load(simd, window, n);
        }
        taps
    }

    /// The same for any delays. Each lane's four taps are a quad, and transposing makes a vector of each tap.
    #[inline(always)]
    fn uneven_taps<S: InstructionSet>(&self, simd: S, frame: usize, whole: Ints<S>) -> [S::Floats; 4] {
        let mut quads = [S::Floats::splat(simd, 0.0); 4];
        for (lane, quads) in quads.iter_mut().enumerate() {
            *quads = S::Floats::from_quads(
                #[inline(always)]
                |quad| {
                    let lane = 4 * quad + lane;
                    f32x4::from_slice(simd, self.window(frame + lane, whole[lane] as usize + 2, 4))
                },
            );
        }
        transpose_quads(quads)
    }
}

/// A fractional delay for each lane, prepared for any number of lines.
pub struct Delays<S: InstructionSet> {
    whole: Ints<S>,
    /// Whether all lanes have the same whole part, as they nearly always do in a slow sweep.
    even: bool,
    /// From the oldest tap to the newest.
    weights: [S::Floats; 4],
}

impl<S: InstructionSet> Delays<S> {
    /// Each delay is at least one frame.
    #[inline(always)]
    pub fn new(frames: S::Floats) -> Self {
        let whole: Ints<S> = frames.to_int();
        let part = frames - whole.to_float::<S::Floats>();
        let rest = -part + 1.0;
        let bend = part * rest * -0.5;
        let (oldest, newest) = (bend * part, bend * rest);
        let older = (newest - oldest - oldest) + part;
        let newer = (oldest - newest - newest) + rest;
        Self { whole, even: whole.simd_eq(whole[0]).all_true(), weights: [oldest, older, newer, newest] }
    }

    /// The samples of each line from `frame` on, by Catmull-Rom interpolation, whose gain is never above 1.
    #[inline(always)]
    pub fn read<const N: usize>(&self, simd: S, lines: &[DelayBlock; N], frame: usize) -> [S::Floats; N] {
        let mut late = [S::Floats::splat(simd, 0.0); N];
        if self.even {
            for (late, line) in late.iter_mut().zip(lines) {
                *late = self.weigh(line.even_taps(simd, frame, self.whole[0]));
            }
        } else {
            for (late, line) in late.iter_mut().zip(lines) {
                *late = self.weigh(line.uneven_taps(simd, frame, self.whole));
            }
        }
        late
    }

    #[inline(always)]
    fn weigh(&self, taps: [S::Floats; 4]) -> S::Floats {
        let weights = self.weights;
        taps[0].mul_add(weights[0], taps[1] * weights[1]) + taps[2].mul_add(weights[2], taps[3] * weights[3])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dispatch;

    #[inline(always)]
    fn delay_a_slow_wave<S: InstructionSet>(simd: S) {
        let wave = |frame: f32| (0.05 * frame).sin();
        let mut line = Delay::new(100);
        for now in (0..3000).step_by(7) {
            line.block().write(0, S::Floats::from_fn(simd, |lane| wave((now + lane) as f32)));
            for slope in [0.01, 0.7] {
                let delays = S::Floats::from_fn(simd, |lane| 20.3 + slope * lane as f32);
                let [heard] = Delays::new(delays).read(simd, &[line.block()], 0);
                for lane in (0..S::LANES).filter(|_| now > 30) {
                    assert!((heard[lane] - wave((now + lane) as f32 - delays[lane])).abs() < 1e-4, "at {now}");
                }
            }
            line.advance(7);
        }
    }

    #[test]
    fn a_slow_wave_comes_back_late_across_the_seam() {
        for level in crate::kernels::VectorLevel::all() {
            dispatch!(level, simd => delay_a_slow_wave(simd));
        }
    }
}
