//! The types of filter and of effect, by OpenAL's numbers.

use crate::abi::*;
use ferral_dsp::effects::{self, EffectKind, Parameter};

/// A type of filter or of effect. EFX numbers its parameters one after another, in the order of its table.
pub struct EfxType {
    pub name: ALenum,
    first_parameter: ALenum,
    pub kind: &'static EffectKind,
}

impl EfxType {
    const fn new(name: ALenum, first_parameter: ALenum, kind: &'static EffectKind) -> Self {
        Self { name, first_parameter, kind }
    }

    #[inline]
    pub fn parameter(&self, name: ALenum) -> Option<&'static Parameter> {
        self.kind.parameters.get(name.wrapping_sub(self.first_parameter) as usize)
    }

    /// Each parameter with its enum.
    pub fn parameters(&self) -> impl Iterator<Item = (ALenum, &'static Parameter)> {
        (self.first_parameter..).zip(self.kind.parameters)
    }
}

/// The first is that of a new effect.
pub static EFFECT_TYPES: &[EfxType] = &[
    EfxType::new(AL_EFFECT_NULL, 0, &effects::NULL),
    EfxType::new(AL_EFFECT_REVERB, AL_REVERB_DENSITY, &effects::reverb::STANDARD),
    EfxType::new(AL_EFFECT_EAXREVERB, AL_EAXREVERB_DENSITY, &effects::reverb::EAX),
    EfxType::new(AL_EFFECT_CHORUS, AL_CHORUS_WAVEFORM, &effects::chorus::CHORUS),
    EfxType::new(AL_EFFECT_FLANGER, AL_FLANGER_WAVEFORM, &effects::chorus::FLANGER),
    EfxType::new(AL_EFFECT_DISTORTION, AL_DISTORTION_EDGE, &effects::distortion::KIND),
    EfxType::new(AL_EFFECT_ECHO, AL_ECHO_DELAY, &effects::echo::KIND),
    EfxType::new(AL_EFFECT_FREQUENCY_SHIFTER, AL_FREQUENCY_SHIFTER_FREQUENCY, &effects::frequency_shifter::KIND),
    EfxType::new(AL_EFFECT_VOCAL_MORPHER, AL_VOCAL_MORPHER_PHONEMEA, &effects::vocal_morpher::KIND),
    EfxType::new(AL_EFFECT_PITCH_SHIFTER, AL_PITCH_SHIFTER_COARSE_TUNE, &effects::pitch_shifter::KIND),
    EfxType::new(AL_EFFECT_RING_MODULATOR, AL_RING_MODULATOR_FREQUENCY, &effects::ring_modulator::KIND),
    EfxType::new(AL_EFFECT_AUTOWAH, AL_AUTOWAH_ATTACK_TIME, &effects::autowah::KIND),
    EfxType::new(AL_EFFECT_COMPRESSOR, AL_COMPRESSOR_ONOFF, &effects::compressor::KIND),
    EfxType::new(AL_EFFECT_EQUALIZER, AL_EQUALIZER_LOW_GAIN, &effects::equalizer::KIND),
    EfxType::new(AL_EFFECT_DEDICATED_DIALOGUE, AL_DEDICATED_GAIN, &effects::dedicated::DIALOGUE),
    EfxType::new(AL_EFFECT_DEDICATED_LOW_FREQUENCY_EFFECT, AL_DEDICATED_GAIN, &effects::dedicated::LOW_FREQUENCY),
    EfxType::new(AL_EFFECT_CONVOLUTION_SOFT, AL_CONVOLUTION_ORIENTATION_SOFT, &effects::convolution::KIND),
];

/// The first is that of a new filter.
pub static FILTER_TYPES: &[EfxType] = &[
    EfxType::new(AL_FILTER_NULL, 0, &filter("null", &[])),
    EfxType::new(AL_FILTER_LOWPASS, AL_LOWPASS_GAIN, &filter("low-pass", &Parameter::table([GAIN, GAINHF]))),
    EfxType::new(AL_FILTER_HIGHPASS, AL_HIGHPASS_GAIN, &filter("high-pass", &Parameter::table([GAIN, GAINLF]))),
    EfxType::new(AL_FILTER_BANDPASS, AL_BANDPASS_GAIN, &filter("band-pass", &Parameter::table([GAIN, GAINLF, GAINHF]))),
];

const GAIN: Parameter = Parameter::float("GAIN", 0.0, 1.0, 1.0);
const GAINLF: Parameter = Parameter::float("GAINLF", 0.0, 1.0, 1.0);
const GAINHF: Parameter = Parameter::float("GAINHF", 0.0, 1.0, 1.0);

/// A type of filter has a table as an effect does, but no processor: a voice applies its gains.
const fn filter(name: &'static str, parameters: &'static [Parameter]) -> EffectKind {
    EffectKind { name, parameters, build: |_| None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_effect_has_a_type() {
        assert!(effects::KINDS.iter().copied().eq(EFFECT_TYPES.iter().map(|known| known.kind)));
    }

    #[test]
    fn each_parameter_is_numbered_as_the_constant_of_its_name() {
        for known in EFFECT_TYPES.iter().chain(FILTER_TYPES) {
            for (value, parameter) in known.parameters() {
                let is_named_so = |name: &str| name.trim_end_matches("_SOFT").ends_with(parameter.name);
                let exists = crate::abi::names().any(|(name, known)| known == value && is_named_so(name));
                assert!(exists, "{}: {} is not {value}", known.kind.name, parameter.name);
            }
        }
    }
}
