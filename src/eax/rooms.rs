//! The values of an effect: what setting one of a reverb's does to the others, and the settings that they stand for.

use super::field::{Conversion, EaxField, Values, gain_of, millibels_of};
use super::guids::Version;
use super::rows::reverb::*;
use super::rows::{EFFECTS, ENVIRONMENTS, UNDEFINED_ENVIRONMENT, first_listener};
use super::sets::{Changes, EaxProperty, sets_of};
use ferral_dsp::effects::{EffectSettings, PRESETS};

/// The bits of `Flags`. Each but the sixth says that something follows the room's size.
const DECAY_TIME_SCALES: u32 = 0x01;
const REFLECTIONS_SCALE: u32 = 0x02;
const REFLECTIONS_DELAY_SCALES: u32 = 0x04;
const REVERB_SCALES: u32 = 0x08;
const REVERB_DELAY_SCALES: u32 = 0x10;
const DECAY_HF_LIMIT: u32 = 0x20;
const ECHO_TIME_SCALES: u32 = 0x40;
const MODULATION_TIME_SCALES: u32 = 0x80;
/// What follows the size in every standard preset.
const PRESET_SCALES: u32 =
    DECAY_TIME_SCALES | REFLECTIONS_SCALE | REFLECTIONS_DELAY_SCALES | REVERB_SCALES | REVERB_DELAY_SCALES;

/// Makes a reverb's values those of a standard preset.
fn load_environment(values: &mut Values, environment: usize) {
    let settings = PRESETS[environment].settings();
    for field in FIELDS {
        let Some((parameter, conversion)) = field.heard_as else { continue };
        for (value, &own) in values[field.place..].iter_mut().zip(settings.vector(parameter)) {
            *value = match conversion {
                Conversion::Same => own,
                Conversion::Millibels => millibels_of(own),
                Conversion::SizeToDensity => ENVIRONMENTS[environment].0,
                Conversion::FlagsToHfLimit => (PRESET_SCALES | if own == 0.0 { 0 } else { DECAY_HF_LIMIT }) as f32,
            };
        }
    }
    values[AIR_ABSORPTION.place] = AIR_ABSORPTION.default(3);
}

/// Changes what the flags name, for a room that has become `factor` times as large.
fn scale_room(values: &mut Values, factor: f32) {
    let flags = values[FLAGS.place] as u32;
    let has = |bits: u32| flags & bits == bits;
    let times = [
        (DECAY_TIME_SCALES, DECAY_TIME),
        (REFLECTIONS_DELAY_SCALES, REFLECTIONS_DELAY),
        (REVERB_DELAY_SCALES, REVERB_DELAY),
        (ECHO_TIME_SCALES, ECHO_TIME),
        (MODULATION_TIME_SCALES, MODULATION_TIME),
    ];
    for (_, field) in times.iter().filter(|(bit, _)| has(*bit)) {
        values[field.place] = field.clamp(values[field.place] * factor);
    }
    let mut weaken = |field: &EaxField, millibels_a_decade: f32| {
        values[field.place] = field.clamp(values[field.place] - (millibels_a_decade * factor.log10()).trunc());
    };
    if has(REFLECTIONS_SCALE | REFLECTIONS_DELAY_SCALES) {
        weaken(&REFLECTIONS, 2000.0);
    }
    if has(REVERB_SCALES) {
        weaken(&REVERB, if has(DECAY_TIME_SCALES) { 2000.0 } else { 3000.0 });
    }
}

/// Sets a property of a reverb. A whole struct is kept as it is, but one value may change others.
pub fn change_reverb(values: &mut Values, property: &EaxProperty, changes: &Changes, version: Version) {
    if !property.is_single() {
        return changes.apply(values);
    }
    let before = values.to_vec();
    changes.apply(values);
    let environment = values[ENVIRONMENT.place] as usize;
    if version == 1 {
        if property.is_only(&first_listener::ENVIRONMENT) {
            values[first_listener::VOLUME.place..].copy_from_slice(&ENVIRONMENTS[environment].1);
        }
    } else if property.is_only(&ENVIRONMENT) {
        if environment < ENVIRONMENTS.len() {
            load_environment(values, environment);
        }
    } else if before != values {
        if property.is_only(&SIZE) {
            scale_room(values, values[SIZE.place] / before[SIZE.place]);
        }
        if version > 2 {
            values[ENVIRONMENT.place] = UNDEFINED_ENVIRONMENT;
        }
    }
}

/// The settings of the engine's effect for the values of one of `EFFECTS`.
pub fn settings_of(effect: usize, values: &Values, version: Version) -> EffectSettings {
    // What versions 1 and 2 lack sounds as in the preset that they name.
    let mut settings = match version {
        1 | 2 => PRESETS[values[ENVIRONMENT.place] as usize].settings(),
        _ => EffectSettings::new(EFFECTS[effect].1),
    };
    for field in sets_of(version).effects[effect].fields.iter().filter(|field| field.id(version).is_some()) {
        let Some((parameter, conversion)) = field.heard_as else { continue };
        for (number, &value) in settings.vector_mut(parameter).iter_mut().zip(&values[field.place..]) {
            let converted = match conversion {
                Conversion::Same => value,
                Conversion::Millibels => gain_of(value),
                Conversion::SizeToDensity => value.powi(3) / 16.0,
                Conversion::FlagsToHfLimit => f32::from(value as u32 & DECAY_HF_LIMIT != 0),
            };
            *number = converted.clamp(parameter.min, parameter.max);
        }
    }
    settings
}
