//! The attribute list of a new context or a reset.

use super::enums::{ORDERINGS, SAMPLE_TYPES, SCALINGS, SPEAKERS, STEREO_ENCODINGS};
use super::properties::forms::FLAG;
use crate::abi::*;
use ferral::device::{OutputMode, OutputRequest, RenderFormat};
use ferral_dsp::pcm::{Ambisonics, Channels};
use ferral_dsp::spatial::ambisonics;
use ferral_engine::Result;

pub const MAX_AMBISONIC_ORDER: u8 = ambisonics::MAX_ORDER as u8;

macro_rules! attributes {
    ($($name:ident => $field:ident, lasts: $lasts:literal;)*) => {
        /// What a program asks for, unchecked. `None` leaves the choice to the settings or the device.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct Attributes {
            $(pub $field: Option<ALCint>,)*
        }

        impl FromIterator<(ALCenum, ALCint)> for Attributes {
            fn from_iter<I: IntoIterator<Item = (ALCenum, ALCint)>>(pairs: I) -> Self {
                let mut attributes = Self::default();
                for (key, value) in pairs {
                    match key {
                        $($name => attributes.$field = Some(value),)*
                        _ => log::info!("the attribute {key:#06x} = {value} is ignored"),
                    }
                }
                attributes
            }
        }

        impl Attributes {
            /// What holds when this list follows `earlier`. One that asks nothing of the device changes nothing.
            pub fn after(&self, earlier: &Self) -> Self {
                let is_empty = Self { context_flags: None, ..*self } == Self::default();
                Self { $($field: self.$field.or(earlier.$field.filter(|_| $lasts || is_empty)),)* }
            }
        }
    };
}

// What lasts is kept when a later list leaves it out; the rest then returns to its default.
attributes! {
    ALC_FREQUENCY => frequency, lasts: true;
    ALC_REFRESH => refresh, lasts: true;
    ALC_MONO_SOURCES => mono_sources, lasts: true;
    ALC_STEREO_SOURCES => stereo_sources, lasts: true;
    ALC_MAX_AUXILIARY_SENDS => sends, lasts: true;
    ALC_FORMAT_CHANNELS_SOFT => channels, lasts: true;
    ALC_FORMAT_TYPE_SOFT => sample_type, lasts: true;
    ALC_AMBISONIC_LAYOUT_SOFT => ambisonic_layout, lasts: true;
    ALC_AMBISONIC_SCALING_SOFT => ambisonic_scaling, lasts: true;
    ALC_AMBISONIC_ORDER_SOFT => ambisonic_order, lasts: true;
    ALC_HRTF_SOFT => hrtf, lasts: false;
    ALC_HRTF_ID_SOFT => hrtf_id, lasts: false;
    ALC_OUTPUT_MODE_SOFT => output_mode, lasts: false;
    ALC_OUTPUT_LIMITER_SOFT => limiter, lasts: false;
    ALC_CONTEXT_FLAGS_EXT => context_flags, lasts: false;
}

impl Attributes {
    /// What they ask of any output. A value that means nothing is as good as none.
    pub fn request(&self) -> OutputRequest {
        let positive = |value: Option<ALCint>| value.filter(|value| *value > 0).map(|value| value as u32);
        let count = |value: Option<ALCint>| value.map(|value| usize::try_from(value).unwrap_or(0));
        let flag = |value: Option<ALCint>| value.and_then(|value| FLAG.meaning(value));
        let mode = |name| {
            SPEAKERS.meaning(name).map(OutputMode::Speakers).or(STEREO_ENCODINGS.meaning(name).map(OutputMode::Stereo))
        };
        OutputRequest {
            rate: positive(self.frequency),
            refresh: positive(self.refresh),
            mono_sources: count(self.mono_sources),
            stereo_sources: count(self.stereo_sources),
            sends: count(self.sends),
            hrtf: flag(self.hrtf),
            hrtf_index: count(self.hrtf_id),
            mode: self.output_mode.and_then(mode),
            limiter: flag(self.limiter),
        }
    }

    /// What they ask of a loopback device, which needs all of it.
    pub fn render_format(&self) -> Result<RenderFormat> {
        let Some(rate) = self.request().rate else {
            return refuse!(InvalidValue, "a loopback device needs an ALC_FREQUENCY above 0");
        };
        let Some(sample) = self.sample_type.and_then(|name| SAMPLE_TYPES.meaning(name)) else {
            return refuse!(InvalidValue, "ALC_FORMAT_TYPE_SOFT is missing or unknown");
        };
        if self.channels == Some(ALC_BFORMAT3D_SOFT) {
            return match self.sound_field().filter(Ambisonics::is_defined) {
                Some(field) => Ok(RenderFormat { rate, channels: Channels::Ambisonic(field), sample }),
                None => refuse!(
                    InvalidValue,
                    "B-format needs a layout, a scaling, and an order from 1 to {MAX_AMBISONIC_ORDER} ({} for FuMa)",
                    Ambisonics::MOST_FUMA_ORDER
                ),
            };
        }
        match self.channels.and_then(|name| SPEAKERS.meaning(name)) {
            Some(channels) => Ok(RenderFormat { rate, channels, sample }),
            None => refuse!(InvalidValue, "ALC_FORMAT_CHANNELS_SOFT is missing or unknown"),
        }
    }

    fn sound_field(&self) -> Option<Ambisonics> {
        Some(Ambisonics {
            order: self.ambisonic_order?.try_into().ok().filter(|order| (1..=MAX_AMBISONIC_ORDER).contains(order))?,
            periphonic: true,
            ordering: ORDERINGS.meaning(self.ambisonic_layout?)?,
            scaling: SCALINGS.meaning(self.ambisonic_scaling?)?,
        })
    }
}
