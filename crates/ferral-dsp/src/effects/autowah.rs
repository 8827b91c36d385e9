//! The autowah: a resonance that rises in pitch as the sound gets louder. Run by the mixer.

use super::change::Tunable;
use super::field::{Field, FieldEffect, Scratch};
use super::{EffectKind, EffectSettings};
use crate::kernels::{EnvelopeFollower, Section, StateVariableFilter};
use crate::spatial::FIELD_CHANNELS;

parameters! {
    ATTACK_TIME = float(0.0001, 1.0, 0.06);
    RELEASE_TIME = float(0.0001, 1.0, 0.06);
    RESONANCE = float(2.0, 1000.0, 1000.0);
    PEAK_GAIN = float(0.00003, MOST_PEAK_GAIN, 11.22);
}

pub static KIND: EffectKind =
    EffectKind { name: "autowah", parameters: PARAMETERS, build: |setup| Autowah::default().build(setup) };

const MOST_PEAK_GAIN: f32 = 31621.0;
/// The resonance in silence, and at full scale with the greatest peak gain, in hertz.
const SWEEP: [f32; 2] = [20.0, 2500.0];
/// The highest frequency of the resonance, as a fraction of the sample rate.
const HIGHEST: f32 = 0.46;
/// The 1/Q of the resonance.
const DAMPING: f64 = 0.2;
/// The time constants after which the envelope counts as released.
const RELEASES: f32 = 6.0;

#[derive(Clone, Copy, Default)]
struct Autowah {
    envelope: EnvelopeFollower,
    filter: StateVariableFilter<FIELD_CHANNELS>,
    /// The square root of the resonance's height.
    gain: f32,
    /// The frequency in silence, and what a level of 1 adds to it, as fractions of the rate.
    lowest: f32,
    range: f32,
    release_seconds: f32,
}

impl Autowah {
    fn sweep(&mut self) {
        let frequency = (self.lowest + self.range * self.envelope.level()).min(HIGHEST);
        self.filter.tune(Section::peak(self.gain, frequency.into(), DAMPING));
    }
}

impl Tunable for Autowah {
    fn tune(&mut self, settings: &EffectSettings, rate: f32) {
        self.release_seconds = settings.float(RELEASE_TIME);
        self.envelope.tune(settings.float(ATTACK_TIME) * rate, self.release_seconds * rate);
        // The greatest `RESONANCE` gives a gain of 10, or +20 dB. `PEAK_GAIN` is the level at which the sweep peaks, so
        // a lower one sweeps further.
        self.gain = (settings.float(RESONANCE).log10() * 10.0 / 3.0).sqrt();
        let sensitivity = 1.0 - (settings.float(PEAK_GAIN) / MOST_PEAK_GAIN).log10();
        self.lowest = SWEEP[0] / rate;
        self.range = sensitivity * (SWEEP[1] - SWEEP[0]) / rate;
        self.sweep();
    }
}

impl FieldEffect for Autowah {
    fn process(&mut self, input: &Field, output: &mut Field, _: &mut Scratch, frames: usize) {
        let mut done = 0;
        while done < frames {
            let run = self.envelope.follow(&input[0], done..frames);
            done = run.end;
            self.filter.run(input, output, run);
            if self.envelope.elapsed() == 0 {
                self.sweep();
            }
        }
    }

    fn settling(&self) -> f32 {
        RELEASES * self.release_seconds
    }
}
