//! The types of filter. They have tables as effects do, but no processor: a voice applies their gains.

use crate::abi::*;
use crate::effects::{EffectKind, EffectSettings, Parameter};
use crate::mixer::Filter;

const fn gain(name: ALenum) -> Parameter {
    Parameter::float(name, 0.0, 1.0, 1.0)
}

const fn kind(name: ALenum, parameters: &'static [Parameter]) -> EffectKind {
    EffectKind { name, parameters, build: |_| None }
}

pub const KINDS: &[&EffectKind] = &[
    &kind(AL_FILTER_NULL, &[]),
    &kind(AL_FILTER_LOWPASS, &[gain(AL_LOWPASS_GAIN), gain(AL_LOWPASS_GAINHF)]),
    &kind(AL_FILTER_HIGHPASS, &[gain(AL_HIGHPASS_GAIN), gain(AL_HIGHPASS_GAINLF)]),
    &kind(AL_FILTER_BANDPASS, &[gain(AL_BANDPASS_GAIN), gain(AL_BANDPASS_GAINLF), gain(AL_BANDPASS_GAINHF)]),
];

impl super::Efx {
    /// The gains that a filter, or 0, has now.
    #[inline]
    pub fn filter(&self, name: ALuint) -> crate::model::Result<Filter> {
        self.filters.settings(name).map(gains)
    }
}

#[inline]
fn gains(settings: &EffectSettings) -> Filter {
    let value = |name| settings.float(name);
    let (gain, gain_lf, gain_hf) = match settings.kind.name {
        AL_FILTER_LOWPASS => (value(AL_LOWPASS_GAIN), 1.0, value(AL_LOWPASS_GAINHF)),
        AL_FILTER_HIGHPASS => (value(AL_HIGHPASS_GAIN), value(AL_HIGHPASS_GAINLF), 1.0),
        AL_FILTER_BANDPASS => (value(AL_BANDPASS_GAIN), value(AL_BANDPASS_GAINLF), value(AL_BANDPASS_GAINHF)),
        _ => return Filter::NONE,
    };
    Filter { gain, gain_hf, gain_lf }
}
