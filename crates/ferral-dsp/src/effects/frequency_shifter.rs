//! The frequency shifter: single-sideband modulation, up, down or not at all on each side. Run by the mixer.

use super::change::Tunable;
use super::field::{self, Field, FieldEffect, Scratch};
use super::{EffectKind, EffectSettings};
use crate::dispatch;
use crate::kernels::{Hilbert, Oscillator, Wave, level, vectors};
use fearless_simd::prelude::*;

// Values of a side's direction. Any other turns its shift off.
const DOWN: i32 = 0;
const UP: i32 = 1;

parameters! {
    FREQUENCY = float(0.0, 24000.0, 0.0);
    LEFT_DIRECTION = integer(0, 2, DOWN);
    RIGHT_DIRECTION = integer(0, 2, DOWN);
}

pub static KIND: EffectKind = EffectKind {
    name: "frequency shifter",
    parameters: PARAMETERS,
    build: |setup| FrequencyShifter { hilbert: Hilbert::new(setup.rate as f32), carriers: [None; 2] }.build(setup),
};

/// The level at which OpenAL Soft returns the sound.
const GAIN: f32 = 0.75;

#[derive(Clone, Copy)]
struct FrequencyShifter {
    hilbert: Hilbert,
    /// The left side's and the right's. A carrier that shifts down has a negative frequency, and a side that is not
    /// shifted has none.
    carriers: [Option<Oscillator>; 2],
}

impl Tunable for FrequencyShifter {
    fn tune(&mut self, settings: &EffectSettings, rate: f32) {
        let frequency = settings.float(FREQUENCY) / rate;
        let sides = [LEFT_DIRECTION, RIGHT_DIRECTION];
        let shifts = sides.map(|side| match settings.integer(side) {
            DOWN => -frequency,
            UP => frequency,
            _ => 0.0,
        });
        for (carrier, shift) in self.carriers.iter_mut().zip(shifts) {
            match shift {
                0.0 => *carrier = None,
                _ => carrier.get_or_insert_default().tune(Wave::Sine, shift, 0.0),
            }
        }
        // Sides that shift alike must also be in phase, or a sound between them would cancel.
        if shifts[0] == shifts[1] {
            self.carriers[1] = self.carriers[0];
        }
    }
}

impl FieldEffect for FrequencyShifter {
    fn process(&mut self, input: &Field, output: &mut Field, scratch: &mut Scratch, frames: usize) {
        let [real, imaginary] = &mut *scratch;
        field::to_corners(input, real, frames);
        field::copy(real, imaginary, frames);
        self.hilbert.run(field::both(scratch), frames);
        let [real, imaginary] = scratch;
        let [cosine, sine, ..] = &mut *output;
        for ((carrier, real), imaginary) in self.carriers.iter_mut().zip(real.chunks_mut(2)).zip(imaginary.chunks(2)) {
            if let Some(carrier) = carrier {
                carrier.fill(0.25, cosine, frames);
                carrier.fill(0.0, sine, frames);
                carrier.advance(frames);
            } else {
                cosine.fill(1.0);
                sine.fill(0.0);
            }
            dispatch!(level(), simd => for (real, imaginary) in real.iter_mut().zip(imaginary) {
                for at in vectors(simd, frames) {
                    let turned = imaginary.load(simd, at) * sine.load(simd, at);
                    real.store(at, real.load(simd, at).mul_sub(cosine.load(simd, at), turned) * GAIN);
                }
            });
        }
        field::from_corners(real, output, frames);
    }
}
