//! The compressor: an automatic gain control that lifts quiet sound and holds loud sound to full scale. Run by the
//! mixer.

use super::change::Tunable;
use super::field::{self, Field, FieldEffect, Scratch};
use super::{EffectKind, EffectSettings};
use crate::kernels::EnvelopeFollower;

parameters! {
    ONOFF = integer(0, 1, 1);
}

pub static KIND: EffectKind = EffectKind {
    name: "compressor",
    parameters: PARAMETERS,
    build: |setup| Compressor { on: true, envelope: EnvelopeFollower::default(), gains: [MOST_GAIN; 2] }.build(setup),
};

/// Levels from a half to twice full scale are brought to full scale.
const MOST_GAIN: f32 = 2.0;
const ATTACK_SECONDS: f32 = 0.002;
const RELEASE_SECONDS: f32 = 0.2;

#[derive(Clone, Copy)]
struct Compressor {
    on: bool,
    envelope: EnvelopeFollower,
    /// The gains at the start and at the end of the envelope follower's period. A straight line joins them.
    gains: [f32; 2],
}

impl Tunable for Compressor {
    fn tune(&mut self, settings: &EffectSettings, rate: f32) {
        self.on = settings.integer(ONOFF) != 0;
        self.envelope.tune(ATTACK_SECONDS * rate, RELEASE_SECONDS * rate);
    }
}

impl FieldEffect for Compressor {
    fn process(&mut self, input: &Field, output: &mut Field, [[gains, ..], _]: &mut Scratch, frames: usize) {
        // The level is followed even while the compressor is off, so that it comes on at the right gain.
        let mut done = 0;
        while done < frames {
            let [start, end] = self.gains;
            let elapsed = self.envelope.elapsed() as i32;
            let run = self.envelope.follow(&input[0], done..frames);
            done = run.end;
            let step = (end - start) / self.envelope.period() as f32;
            for (frame, gain) in (elapsed..).zip(&mut gains[run]) {
                *gain = start + step * frame as f32;
            }
            if self.envelope.elapsed() == 0 {
                self.gains = [end, self.envelope.level().clamp(MOST_GAIN.recip(), MOST_GAIN).recip()];
            }
        }
        field::copy(input, output, frames);
        if self.on {
            field::modulate(output, gains, frames);
        }
    }

    fn settling(&self) -> f32 {
        3.0 * RELEASE_SECONDS
    }
}
