//! The filters and effects of `ALC_EXT_EFX`. Each is only a type with its parameters, and is copied by what it is
//! attached to, so the engine has no such objects.

pub mod param_sets;
mod presets;
pub mod types;

use crate::abi::*;
use ferral_engine::Result;
use ferral_engine::mixer::Filter;
use param_sets::{Family, ParamSets};
use types::{EFFECT_TYPES, EfxType, FILTER_TYPES};

ferral_engine::ids! {
    FilterId = "filter";
    EffectId = "effect";
}

impl Family for FilterId {
    const TYPE_PROPERTY: ALenum = AL_FILTER_TYPE;

    fn types() -> &'static [EfxType] {
        FILTER_TYPES
    }
}

impl Family for EffectId {
    const TYPE_PROPERTY: ALenum = AL_EFFECT_TYPE;

    fn types() -> &'static [EfxType] {
        EFFECT_TYPES
    }
}

impl ParamSets<FilterId> {
    /// The gains that a filter, or 0, has now.
    #[inline]
    pub fn gains(&self, name: ALuint) -> Result<Filter> {
        let set = self.get(FilterId(name))?;
        let value = |name| set.kind.parameter(name).map_or(1.0, |row| set.settings.float(*row));
        let (gain, gain_lf, gain_hf) = match set.kind.name {
            AL_FILTER_LOWPASS => (value(AL_LOWPASS_GAIN), 1.0, value(AL_LOWPASS_GAINHF)),
            AL_FILTER_HIGHPASS => (value(AL_HIGHPASS_GAIN), value(AL_HIGHPASS_GAINLF), 1.0),
            AL_FILTER_BANDPASS => (value(AL_BANDPASS_GAIN), value(AL_BANDPASS_GAINLF), value(AL_BANDPASS_GAINHF)),
            _ => return Ok(Filter::NONE),
        };
        Ok(Filter { gain, gain_hf, gain_lf })
    }
}
