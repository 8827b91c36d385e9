//! The reverb's input: the field is filtered, split among four corners, and all-pass filtered in each. Run by the
//! mixer.
//!
//! The corners are kept apart here, so that the first reflections still come from the side that the sound is on.

use super::acoustics::Acoustics;
use super::delay_line::{DelayLine, MixMatrix, load_all, next_spans, spans, store};
use super::parameters;
use super::shelves::Shelves;
use crate::dispatch;
use crate::effects::change::Fade;
use crate::effects::field::Field;
use crate::kernels::{BLOCK, Floats, InstructionSet, MAX_LANES, Section, denormals, level, vectors};
use fearless_simd::prelude::*;

/// The seconds in each corner's two all-pass filters, in the largest room.
const ALL_PASS_SECONDS: [[f32; 2]; 4] =
    [[0.00127, 0.00941], [0.00191, 0.00733], [0.00109, 0.01063], [0.00163, 0.00827]];
/// Their feedback at full diffusion.
const ALL_PASS_FEEDBACK: f32 = 0.6;

#[derive(Clone, Copy, Default)]
pub struct InputTuning {
    pub tone: Shelves,
    delays: [[usize; 2]; 4],
    feedback: f32,
}

/// The delay lines of the all-pass filters. Their loops are shorter than a block, so they cannot be `DelayLine`s.
pub struct AllPasses {
    /// A row for each filter: `past` frames, then a block.
    rows: Box<[f32]>,
    past: usize,
    /// The longest delay of each, in frames.
    longest: [usize; 8],
}

impl AllPasses {
    pub fn new(rate: f32) -> Self {
        let longest =
            std::array::from_fn(|row| ((ALL_PASS_SECONDS[row / 2][row % 2] * rate) as usize + 1).max(MAX_LANES));
        let past = longest.into_iter().fold(0, usize::max).next_multiple_of(MAX_LANES);
        Self { rows: vec![0.0; longest.len() * (past + BLOCK)].into(), past, longest }
    }

    /// Writes the corners of `field`, with a gain of 2.
    #[inline(never)]
    pub fn run(
        &mut self,
        now: &InputTuning,
        before: Option<(Fade, &InputTuning)>,
        field: &Field,
        output: &mut [DelayLine; 4],
        frames: usize,
    ) {
        match before {
            None => dispatch!(level(), simd => self.run_with(simd, now, None, field, output, frames)),
            Some(_) => dispatch!(level(), simd => self.run_with(simd, now, before, field, output, frames)),
        }
        for (row, longest) in self.rows.chunks_exact_mut(self.past + BLOCK).zip(self.longest) {
            row.copy_within(self.past + frames - longest..self.past + frames, self.past - longest);
        }
        output.iter_mut().for_each(|line| line.commit(frames));
    }

    #[inline(always)]
    fn run_with<S: InstructionSet>(
        &mut self,
        simd: S,
        now: &InputTuning,
        before: Option<(Fade, &InputTuning)>,
        field: &Field,
        output: &mut [DelayLine; 4],
        frames: usize,
    ) {
        let output = next_spans(output);
        let delays = now.delays;
        let past = self.past;
        let width = past + BLOCK;
        let rows = &mut *self.rows;
        let feedback = S::Floats::splat(simd, now.feedback);
        for at in vectors(simd, frames) {
            let corners = MixMatrix::TO_CORNERS.apply(load_all(simd, spans(field), at));
            for corner in 0..4 {
                let mut sound = corners[corner];
                for (stage, delay) in delays[corner].into_iter().enumerate() {
                    let here = (2 * corner + stage) * width + past + at;
                    let mut feedback = feedback;
                    let row = &mut rows[..here + S::LANES];
                    let mut held = S::Floats::load(simd, row, here - delay);
                    if let Some((fade, before)) = before {
                        let old = S::Floats::load(simd, row, here - before.delays[corner][stage]);
                        held = fade.later(at).between(old, held);
                        feedback = fade.later(at).between(S::Floats::splat(simd, before.feedback), feedback);
                    }
                    let kept = denormals::flush_lanes(held.mul_add(feedback, sound));
                    kept.store(row, here);
                    sound = (-kept).mul_add(feedback, held);
                }
                store(output[corner], at, sound);
            }
        }
    }
}

impl InputTuning {
    pub fn tune(&mut self, room: &Acoustics) {
        let shelf = |design: fn(_, _, _) -> Section, gain, reference| {
            let gain = room.settings.float(gain);
            (gain < 1.0).then(|| design(gain, (room.settings.float(reference) / room.rate).into(), 1.0))
        };
        self.tone.tune([
            shelf(Section::high_shelf, parameters::GAINHF, parameters::HFREFERENCE),
            shelf(Section::low_shelf, parameters::GAINLF, parameters::LFREFERENCE),
        ]);
        self.delays =
            ALL_PASS_SECONDS.map(|pair| pair.map(|seconds| room.frames(seconds * room.late_scale).max(MAX_LANES)));
        self.feedback = ALL_PASS_FEEDBACK * room.diffusion;
    }
}
