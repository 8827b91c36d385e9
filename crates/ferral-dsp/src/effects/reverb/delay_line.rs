//! Delay lines that lend out a whole block at a time, and the matrix that mixes them. Run by the mixer.
//!
//! A reverb touches about a hundred taps a frame, so it cannot afford to find each vector in a ring as `Delay` does.

use crate::kernels::{BLOCK, Block, Floats, InstructionSet, PADDED_BLOCK, Prefetch};
use fearless_simd::prelude::*;
use std::f32::consts::FRAC_PI_4;

const SPAN: usize = PADDED_BLOCK;

/// As many samples as a `Block` holds, at any alignment.
pub type Span = [f32; SPAN];

#[inline(always)]
pub fn load<S: InstructionSet>(simd: S, span: &Span, at: usize) -> S::Floats {
    S::Floats::load(simd, span, at)
}

#[inline(always)]
pub fn store<S: Simd>(span: &mut Span, at: usize, samples: impl Floats<S>) {
    samples.store(span, at);
}

#[inline(always)]
pub fn spans([a, b, c, d]: &[Block; 4]) -> [&Span; 4] {
    [a, b, c, d]
}

/// A ring whose first span is repeated after its end, so that no span has to wrap.
pub struct DelayLine {
    samples: Box<[f32]>,
    /// The ring starts here, on a cache line.
    start: usize,
    length: usize,
    /// Where the next sample goes, from `start`.
    now: usize,
}

impl DelayLine {
    /// A silent line for delays of up to `longest` frames.
    pub fn new(longest: usize) -> Self {
        const CACHE_LINE: usize = 16;
        // In a ring of only a span or two, every sample would be written twice.
        let length = (longest + SPAN).max(4 * BLOCK).next_multiple_of(CACHE_LINE);
        // Negative zeros have to be written, which maps the pages now rather than while mixing.
        let samples: Box<[f32]> = vec![-0.0; length + SPAN + CACHE_LINE].into();
        let start = samples.as_ptr().align_offset(CACHE_LINE * size_of::<f32>()).min(CACHE_LINE);
        Self { samples, start, length, now: 0 }
    }

    /// The span that starts `age` frames before the next sample to be written.
    #[inline(always)]
    pub fn past(&self, age: usize) -> &Span {
        let at = if age > self.now { self.now + self.length - age } else { self.now - age };
        self.samples[self.start + at..].first_chunk().expect("a span follows every place in the ring")
    }

    /// Where to write the next samples. `commit` then moves the line on past them.
    #[inline(always)]
    pub fn next(&mut self) -> &mut Span {
        self.samples[self.start + self.now..].first_chunk_mut().expect("a span follows every place in the ring")
    }

    #[inline(always)]
    pub fn commit(&mut self, frames: usize) {
        let ring = &mut self.samples[self.start..];
        let mut end = self.now + frames;
        // Keep the first span of the ring and its copy after the end alike, whichever of the two was written.
        if self.now < SPAN {
            ring.copy_within(self.now..end.min(SPAN), self.now + self.length);
        } else if end >= self.length {
            ring.copy_within(self.length..end, 0);
            end -= self.length;
        }
        self.now = end;
    }

    /// Prefetches the pages of `past(age)`. With an age of 0, those are the next to be written.
    #[inline(always)]
    pub fn prefetch(&self, age: usize) {
        Prefetch::of_all(bytemuck::cast_slice(self.past(age))).fetch_ends();
    }

    pub fn clear(&mut self) {
        self.samples.fill(0.0);
    }
}

/// Each line's output, at its own delay, for the block of `frames` that has just been written to it.
#[inline(always)]
pub fn taps([a, b, c, d]: &[DelayLine; 4], delays: [usize; 4], frames: usize) -> [&Span; 4] {
    [a.past(delays[0] + frames), b.past(delays[1] + frames), c.past(delays[2] + frames), d.past(delays[3] + frames)]
}

/// Room for the next samples of each line.
#[inline(always)]
pub fn next_spans([a, b, c, d]: &mut [DelayLine; 4]) -> [&mut Span; 4] {
    [a.next(), b.next(), c.next(), d.next()]
}

/// An orthogonal mix of four signals. It is not normalised: the caller divides one of its own gains by `gain`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct MixMatrix {
    tangent: f32,
}

impl MixMatrix {
    /// From a first-order field to the sound at each corner of a tetrahedron, with a gain of 2. A sound from ahead is
    /// mostly in the first corner and the last.
    pub const TO_CORNERS: Self = Self { tangent: 1.0 };
    pub const TO_FIELD: Self = Self { tangent: -1.0 };

    /// A diffusion of 0 keeps the signals apart, and 1 puts an equal part of each in all.
    pub fn new(diffusion: f32) -> Self {
        Self { tangent: (diffusion * FRAC_PI_4).tan() }
    }

    pub fn gain(self) -> f32 {
        1.0 + self.tangent * self.tangent
    }

    /// Rotates a pair of signals into each other. Its gain is the square root of `gain`.
    #[inline(always)]
    fn rotate<S: Simd, V: Floats<S>>(self, a: V, b: V) -> (V, V) {
        (b.mul_add(self.tangent, a), (-a).mul_add(self.tangent, b))
    }

    #[inline(always)]
    pub fn apply<S: Simd, V: Floats<S>>(self, [a, b, c, d]: [V; 4]) -> [V; 4] {
        let ((a, b), (c, d)) = (self.rotate(a, b), self.rotate(c, d));
        let ((a, c), (b, d)) = (self.rotate(a, c), self.rotate(b, d));
        [a, b, c, d]
    }
}

/// A vector from each of four spans.
#[inline(always)]
pub fn load_all<S: InstructionSet>(simd: S, [a, b, c, d]: [&Span; 4], at: usize) -> [S::Floats; 4] {
    [load(simd, a, at), load(simd, b, at), load(simd, c, at), load(simd, d, at)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_delay_comes_back_whole_across_the_seam() {
        let (mut line, mut written) = (DelayLine::new(900), 0);
        for frames in [1, 256, 77, 255, 8].into_iter().cycle().take(200) {
            line.next().fill(-1.0);
            line.next().iter_mut().zip(written..written + frames).for_each(|(sample, n)| *sample = n as f32);
            line.commit(frames);
            for delay in [0, 1, 300, 900 - BLOCK].into_iter().filter(|&delay| delay <= written) {
                let expected = (written - delay..).map(|n| n as f32).take(frames);
                assert!(line.past(delay + frames)[..frames].iter().copied().eq(expected), "{delay} at {written}");
            }
            written += frames;
        }
    }
}
