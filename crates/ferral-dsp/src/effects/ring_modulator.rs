//! The ring modulator: a high-pass filter, then multiplication by a carrier. Run by the mixer.

use super::change::Tunable;
use super::field::{self, Field, FieldEffect, Scratch};
use super::{EffectKind, EffectSettings};
use crate::kernels::{Corner, Oscillator, Section, StateVariableFilter, Wave};
use crate::spatial::FIELD_CHANNELS;

// Values of `WAVEFORM`. The third is a square wave.
const SINUSOID: i32 = 0;
const SAWTOOTH: i32 = 1;

parameters! {
    FREQUENCY = either(0.0, 8000.0, 440.0);
    HIGHPASS_CUTOFF = either(0.0, 24000.0, 800.0);
    WAVEFORM = integer(0, 2, SINUSOID);
}

pub static KIND: EffectKind =
    EffectKind { name: "ring modulator", parameters: PARAMETERS, build: |setup| RingModulator::default().build(setup) };

/// Hertz. Lower cutoffs are raised to this, as in OpenAL Soft at 48 kHz.
const LOWEST_CUTOFF: f32 = 93.75;
/// The width of the filter's resonance.
const OCTAVES: f32 = 0.75;

#[derive(Clone, Copy, Default)]
struct RingModulator {
    high_pass: StateVariableFilter<FIELD_CHANNELS>,
    /// At 0 Hz there is none, and the sound is only filtered.
    carrier: Option<Oscillator>,
}

impl Tunable for RingModulator {
    fn tune(&mut self, settings: &EffectSettings, rate: f32) {
        let cutoff = Corner::from(settings.float(HIGHPASS_CUTOFF).max(LOWEST_CUTOFF) / rate);
        self.high_pass.tune(Section::high_pass(cutoff, cutoff.damping(OCTAVES)));
        let wave = match settings.integer(WAVEFORM) {
            SINUSOID => Wave::Sine,
            SAWTOOTH => Wave::Sawtooth,
            _ => Wave::Square,
        };
        match settings.float(FREQUENCY) {
            0.0 => self.carrier = None,
            hertz => self.carrier.get_or_insert_default().tune(wave, hertz / rate, 1.0),
        }
    }
}

impl FieldEffect for RingModulator {
    fn process(&mut self, input: &Field, output: &mut Field, [[wave, ..], _]: &mut Scratch, frames: usize) {
        self.high_pass.run(input, output, 0..frames);
        if let Some(carrier) = &mut self.carrier {
            carrier.fill(0.0, wave, frames);
            carrier.advance(frames);
            field::modulate(output, wave, frames);
        }
    }
}
