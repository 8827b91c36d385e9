//! The way into the room: the field is filtered, split among four corners, and smeared in each. Run by the mixer.
//!
//! The corners are kept apart here, so that the first reflections still come from the side that the sound is on.

use super::acoustics::Acoustics;
use super::line::{Line, Rotation, load_all, spans, store};
use super::shelves::Shelves;
use crate::abi::*;
use crate::dsp::{Delay, LANES, Section, level, vectors};
use crate::effects::change::Fade;
use crate::effects::field::Field;
use fearless_simd::{dispatch, f32x8, prelude::*};

/// The seconds in each corner's two all-pass filters, in the largest room.
const SMEARS: [[f32; 2]; 4] = [[0.00127, 0.00443], [0.00191, 0.00337], [0.00109, 0.00509], [0.00163, 0.00383]];
/// Their feedback at full diffusion.
const MOST_SMEAR: f32 = 0.6;

#[derive(Clone, Default)]
pub struct Entrance {
    pub tone: Shelves,
    delays: [[usize; 2]; 4],
    feedback: f32,
}

/// What the all-pass filters remember.
pub struct Smears([[Delay; 2]; 4]);

impl Smears {
    pub fn new(rate: f32) -> Self {
        Self(SMEARS.map(|pair| pair.map(|seconds| Delay::new((seconds * rate) as usize + LANES))))
    }

    /// Writes the corners of `field`, with a gain of 2.
    #[inline(never)]
    pub fn run(
        &mut self,
        now: &Entrance,
        before: Option<(Fade, &Entrance)>,
        field: &Field,
        output: &mut [Line; 4],
        frames: usize,
    ) {
        match before {
            None => dispatch!(level(), simd => self.run_with(simd, now, None, field, output, frames)),
            Some(_) => dispatch!(level(), simd => self.run_with(simd, now, before, field, output, frames)),
        }
        self.0.iter_mut().flatten().for_each(|delay| delay.advance(frames));
        output.iter_mut().for_each(|line| line.commit(frames));
    }

    #[inline(always)]
    fn run_with<S: Simd>(
        &mut self,
        simd: S,
        now: &Entrance,
        before: Option<(Fade, &Entrance)>,
        field: &Field,
        output: &mut [Line; 4],
        frames: usize,
    ) {
        let output = output.each_mut().map(Line::next);
        for at in vectors(frames) {
            let corners = Rotation::TO_CORNERS.apply(load_all(simd, spans(field), at));
            for corner in 0..4 {
                let mut sound = corners[corner];
                for (stage, delay) in self.0[corner].iter_mut().enumerate() {
                    let mut held = delay.read(simd, at, now.delays[corner][stage]);
                    let mut feedback = f32x8::splat(simd, now.feedback);
                    if let Some((fade, before)) = before {
                        held = fade.later(at).between(delay.read(simd, at, before.delays[corner][stage]), held);
                        feedback = fade.later(at).between(f32x8::splat(simd, before.feedback), feedback);
                    }
                    let kept = held.mul_add(feedback, sound);
                    delay.write(at, kept);
                    sound = (-kept).mul_add(feedback, held);
                }
                store(output[corner], at, sound);
            }
        }
    }
}

impl Entrance {
    pub fn tune(&mut self, room: &Acoustics) {
        let shelf = |design: fn(_, _, _) -> Section, gain, reference| {
            let gain = room.settings.float(gain);
            (gain < 1.0).then(|| design(gain, (room.settings.float(reference) / room.rate).into(), 1.0))
        };
        self.tone.tune([
            shelf(Section::high_shelf, AL_EAXREVERB_GAINHF, AL_EAXREVERB_HFREFERENCE),
            shelf(Section::low_shelf, AL_EAXREVERB_GAINLF, AL_EAXREVERB_LFREFERENCE),
        ]);
        self.delays = SMEARS.map(|pair| pair.map(|seconds| room.frames(seconds * room.loop_scale).max(LANES)));
        self.feedback = MOST_SMEAR * room.diffusion;
    }
}
