//! The interaural time difference (ITD): reading a block a little late, by a delay that changes smoothly.

use super::mix::Slope;
use super::{BLOCK, Block, Floats, InstructionSet, MAX_LANES};
use fearless_simd::prelude::*;
use std::ops::Range;

/// The most frames of a signal's past that are kept.
pub const MAX_ITD: usize = 208;

/// One block of a signal, with its recent past before it.
#[repr(align(64))]
pub struct Itd {
    line: [f32; MAX_ITD + BLOCK + MAX_LANES],
    /// The frames of the past that are in use.
    kept: usize,
}

/// The least delay of four neighbouring taps, and their weights: Lagrange's cubic.
#[inline(always)]
fn taps(delay: f32) -> (usize, [f32; 4]) {
    let first = (delay as i32 - 1).max(0);
    let x = delay - first as f32;
    let (near, far) = (x * (x - 1.0), (x - 2.0) * (x - 3.0));
    (
        first as usize,
        [far * (1.0 - x) * (1.0 / 6.0), far * x * 0.5, near * (3.0 - x) * 0.5, near * (x - 2.0) * (1.0 / 6.0)],
    )
}

impl Itd {
    /// For delays of up to `longest` frames, within `MAX_ITD`.
    pub fn new(longest: usize) -> Self {
        Self { line: [0.0; _], kept: (longest + 3).next_multiple_of(MAX_LANES).min(MAX_ITD) }
    }

    /// Takes a block of the signal whose past is in `past`, and brings that up to date.
    #[inline(always)]
    pub fn load(&mut self, signal: &Block, frames: usize, past: &mut [f32; MAX_ITD]) {
        let (past, start) = (&mut past[..self.kept], MAX_ITD - self.kept);
        self.line[start..MAX_ITD].copy_from_slice(past);
        self.line[MAX_ITD..][..frames + MAX_LANES].copy_from_slice(&signal[..frames + MAX_LANES]);
        past.copy_from_slice(&self.line[start + frames..][..self.kept]);
    }

    /// The block, with a delay that moves from `from` to `to` frames.
    #[inline(always)]
    pub fn read<S: InstructionSet>(&self, simd: S, from: f32, to: f32, vectors: usize, out: &mut Block) {
        let longest = (self.kept - 3) as f32;
        let (from, to) = (from.min(longest), to.min(longest));
        // Two filters that are less than a frame apart can be crossfaded without combing.
        let spans = ((to - from).abs() as usize + 1).min(vectors);
        let (mut start, mut before) = (0, taps(from));
        for span in 1..=spans {
            let (end, after) = if span == spans {
                (vectors, taps(to))
            } else {
                (vectors * span / spans, taps(from + (to - from) * span as f32 / spans as f32))
            };
            let same = before.0 == after.0;
            self.filter::<S, false>(simd, before, if same { after.1 } else { [0.0; 4] }, start..end, out);
            if !same {
                self.filter::<S, true>(simd, (after.0, [0.0; 4]), after.1, start..end, out);
            }
            (start, before) = (end, after);
        }
    }

    #[inline(always)]
    fn filter<S: InstructionSet, const ADD: bool>(
        &self,
        simd: S,
        (first, from): (usize, [f32; 4]),
        to: [f32; 4],
        vectors: Range<usize>,
        out: &mut Block,
    ) {
        let per_frame = ((vectors.len() * S::LANES) as f32).recip();
        let mut slopes = [Slope::new(simd, 0.0, 0.0); 4];
        for tap in 0..4 {
            slopes[tap] = Slope::new(simd, from[tap], (to[tap] - from[tap]) * per_frame);
        }
        let line = &self.line[MAX_ITD - first - 3..][..BLOCK + 3];
        for vector in vectors.start..vectors.end.min(BLOCK / S::LANES) {
            let at = vector * S::LANES;
            let mut sum = if ADD { out.load(simd, at) } else { S::Floats::splat(simd, 0.0) };
            for (tap, slope) in slopes.iter_mut().enumerate() {
                sum = S::Floats::load(simd, line, at + 3 - tap).mul_add(slope.step(), sum);
            }
            out.store(at, sum);
        }
    }
}
