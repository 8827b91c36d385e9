//! The attribute list of a new context or a reset.

use crate::abi::*;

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
