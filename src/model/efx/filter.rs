//! The gains of a filter.

use crate::abi::*;
use ferral_engine::mixer::Filter;

impl super::Efx {
    /// The gains that a filter, or 0, has now.
    #[inline]
    pub fn filter(&self, name: ALuint) -> crate::model::Result<Filter> {
        let set = self.filters.get(name)?;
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
