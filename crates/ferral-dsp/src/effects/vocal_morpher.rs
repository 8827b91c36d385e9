//! The vocal morpher: two banks of four formant filters, and a slow wave that blends them. Run by the mixer.

use super::change::Tunable;
use super::field::{self, Field, FieldEffect, Scratch};
use super::{EffectKind, EffectSettings};
use crate::dispatch;
use crate::kernels::{Formants, Oscillator, Wave, level, vectors};
use crate::spatial::FIELD_CHANNELS;
use fearless_simd::prelude::*;

// Values of `WAVEFORM`, whose third is a sawtooth, and of the phonemes.
const SINUSOID: i32 = 0;
const TRIANGLE: i32 = 1;
const PHONEME_A: i32 = 0;
const PHONEME_ER: i32 = 10;

parameters! {
    PHONEMEA = integer(0, 29, PHONEME_A);
    PHONEMEA_COARSE_TUNING = integer(-24, 24, 0);
    PHONEMEB = integer(0, 29, PHONEME_ER);
    PHONEMEB_COARSE_TUNING = integer(-24, 24, 0);
    WAVEFORM = integer(0, 2, SINUSOID);
    RATE = float(0.0, 10.0, 1.41);
}

pub static KIND: EffectKind =
    EffectKind { name: "vocal morpher", parameters: PARAMETERS, build: |setup| VocalMorpher::default().build(setup) };

/// The formants of each phoneme, in the order of the constants, as hertz and decibels. The five vowels are a
/// soprano's, as measured from OpenAL Soft; the rest are typical of American English speech.
const PHONEMES: [([i16; 4], [i8; 4]); 30] = [
    ([800, 1150, 2900, 3900], [0, -6, -32, -20]),    // A
    ([350, 2000, 2800, 3600], [0, -20, -15, -40]),   // E
    ([270, 2140, 2950, 3900], [0, -12, -26, -26]),   // I
    ([450, 800, 2830, 3800], [0, -11, -22, -22]),    // O
    ([325, 700, 2700, 3800], [0, -16, -35, -40]),    // U
    ([850, 1220, 2810, 3900], [-1, -5, -28, -32]),   // AA
    ([860, 2050, 2850, 3900], [-1, -12, -22, -30]),  // AE
    ([760, 1400, 2780, 3900], [-1, -10, -27, -32]),  // AH
    ([590, 920, 2710, 3800], [0, -7, -34, -38]),     // AO
    ([610, 2330, 2990, 3900], [-2, -17, -24, -30]),  // EH
    ([500, 1640, 1960, 3700], [-5, -15, -20, -38]),  // ER
    ([430, 2480, 3070, 4000], [-3, -23, -27, -32]),  // IH
    ([310, 2790, 3310, 4100], [-4, -24, -28, -32]),  // IY
    ([470, 1160, 2680, 3800], [-1, -12, -34, -38]),  // UH
    ([370, 950, 2670, 3800], [-3, -19, -43, -45]),   // UW
    ([200, 1100, 2150, 3300], [0, -16, -26, -36]),   // B
    ([200, 1600, 2600, 3500], [0, -16, -18, -20]),   // D
    ([340, 1100, 2080, 6500], [-14, -20, -20, -16]), // F
    ([200, 1990, 2850, 3500], [0, -12, -18, -26]),   // G
    ([260, 1800, 2820, 3500], [-3, -16, -10, -12]),  // J
    ([300, 1990, 2850, 3500], [-12, -8, -14, -22]),  // K
    ([310, 1050, 2880, 3600], [0, -14, -24, -34]),   // L
    ([270, 1270, 2130, 3300], [0, -24, -28, -38]),   // M
    ([270, 1340, 2470, 3400], [0, -22, -22, -34]),   // N
    ([400, 1100, 2150, 3300], [-5, -10, -18, -26]),  // P
    ([310, 1060, 1380, 3300], [0, -10, -14, -38]),   // R
    ([320, 2530, 4900, 7500], [-24, -24, -10, -10]), // S
    ([400, 1600, 2600, 4200], [-14, -18, -14, -10]), // T
    ([220, 1100, 2080, 6500], [0, -20, -22, -20]),   // V
    ([240, 2530, 4900, 7500], [-3, -24, -13, -13]),  // Z
];

/// The 1/Q of every formant.
const DAMPING: f64 = 0.2;
/// The gain at the centre of a formant of 0 dB.
const RESONANCE: f32 = 5.0;
/// Half the time that the sawtooth takes to fall back, so that it does not click.
const FALL_SECONDS: f32 = 0.003;

#[derive(Clone, Copy, Default)]
struct VocalMorpher {
    /// The field through the first bank, then through the second.
    formants: Formants,
    oscillator: Oscillator,
    /// The second bank's share of the blend is a half, plus the wave times this.
    swing: f32,
}

impl Tunable for VocalMorpher {
    fn tune(&mut self, settings: &EffectSettings, rate: f32) {
        let names = [(PHONEMEA, PHONEMEA_COARSE_TUNING), (PHONEMEB, PHONEMEB_COARSE_TUNING)];
        for (bank, (phoneme, semitones)) in names.into_iter().enumerate() {
            let (hertz, decibels) = PHONEMES[settings.integer(phoneme) as usize];
            let scale = (settings.float(semitones) / 12.0).exp2() / rate;
            let channels = bank * FIELD_CHANNELS..(bank + 1) * FIELD_CHANNELS;
            for (formant, (hertz, decibels)) in hertz.into_iter().zip(decibels).enumerate() {
                let gain = RESONANCE * 10f32.powf(f32::from(decibels) / 20.0);
                self.formants.tune(channels.clone(), formant, (f32::from(hertz) * scale).into(), DAMPING, gain);
            }
        }
        let (wave, swing) = match settings.integer(WAVEFORM) {
            SINUSOID => (Wave::Sine, 0.5),
            TRIANGLE => (Wave::Triangle, -0.5),
            _ => (Wave::Sawtooth, 0.5),
        };
        let hertz = settings.float(RATE);
        self.oscillator.tune(wave, hertz / rate, FALL_SECONDS * rate);
        self.swing = if hertz > 0.0 { swing } else { 0.0 };
    }
}

impl FieldEffect for VocalMorpher {
    fn process(&mut self, input: &Field, output: &mut Field, banks: &mut Scratch, frames: usize) {
        banks.iter_mut().for_each(|bank| field::copy(input, bank, frames));
        self.formants.run(field::both(banks), frames);
        // The wave is in the first channel of the output until that is written.
        self.oscillator.fill(0.0, &mut output[0], frames);
        self.oscillator.advance(frames);
        let [first, second] = &*banks;
        let swing = self.swing;
        dispatch!(level(), move simd => for at in vectors(simd, frames) {
            let share = output[0].load(simd, at).mul_add(swing, 0.5);
            for (channel, output) in output.iter_mut().enumerate() {
                let from = first[channel].load(simd, at);
                output.store(at, (second[channel].load(simd, at) - from).mul_add(share, from));
            }
        });
    }
}
