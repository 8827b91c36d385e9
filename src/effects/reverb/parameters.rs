//! The parameter tables of the two reverbs.

use crate::abi::*;
use crate::effects::{EffectSettings, Parameter};

pub const STANDARD: &[Parameter] = &[
    Parameter::float(AL_REVERB_DENSITY, 0.0, 1.0, 1.0),
    Parameter::float(AL_REVERB_DIFFUSION, 0.0, 1.0, 1.0),
    Parameter::float(AL_REVERB_GAIN, 0.0, 1.0, 0.32),
    Parameter::float(AL_REVERB_GAINHF, 0.0, 1.0, 0.89),
    Parameter::float(AL_REVERB_DECAY_TIME, 0.1, 20.0, 1.49),
    Parameter::float(AL_REVERB_DECAY_HFRATIO, 0.1, 2.0, 0.83),
    Parameter::float(AL_REVERB_REFLECTIONS_GAIN, 0.0, 3.16, 0.05),
    Parameter::float(AL_REVERB_REFLECTIONS_DELAY, 0.0, 0.3, 0.007),
    Parameter::float(AL_REVERB_LATE_REVERB_GAIN, 0.0, 10.0, 1.26),
    Parameter::float(AL_REVERB_LATE_REVERB_DELAY, 0.0, 0.1, 0.011),
    Parameter::float(AL_REVERB_AIR_ABSORPTION_GAINHF, 0.892, 1.0, 0.994),
    Parameter::float(AL_REVERB_ROOM_ROLLOFF_FACTOR, 0.0, 10.0, 0.0),
    Parameter::integer(AL_REVERB_DECAY_HFLIMIT, 0, 1, 1),
];

pub const EAX: &[Parameter] = &[
    Parameter::float(AL_EAXREVERB_DENSITY, 0.0, 1.0, 1.0),
    Parameter::float(AL_EAXREVERB_DIFFUSION, 0.0, 1.0, 1.0),
    Parameter::float(AL_EAXREVERB_GAIN, 0.0, 1.0, 0.32),
    Parameter::float(AL_EAXREVERB_GAINHF, 0.0, 1.0, 0.89),
    Parameter::float(AL_EAXREVERB_GAINLF, 0.0, 1.0, 1.0),
    Parameter::float(AL_EAXREVERB_DECAY_TIME, 0.1, 20.0, 1.49),
    Parameter::float(AL_EAXREVERB_DECAY_HFRATIO, 0.1, 2.0, 0.83),
    Parameter::float(AL_EAXREVERB_DECAY_LFRATIO, 0.1, 2.0, 1.0),
    Parameter::float(AL_EAXREVERB_REFLECTIONS_GAIN, 0.0, 3.16, 0.05),
    Parameter::float(AL_EAXREVERB_REFLECTIONS_DELAY, 0.0, 0.3, 0.007),
    Parameter::vector(AL_EAXREVERB_REFLECTIONS_PAN, &[0.0; 3]),
    Parameter::float(AL_EAXREVERB_LATE_REVERB_GAIN, 0.0, 10.0, 1.26),
    Parameter::float(AL_EAXREVERB_LATE_REVERB_DELAY, 0.0, 0.1, 0.011),
    Parameter::vector(AL_EAXREVERB_LATE_REVERB_PAN, &[0.0; 3]),
    Parameter::float(AL_EAXREVERB_ECHO_TIME, 0.075, 0.25, 0.25),
    Parameter::float(AL_EAXREVERB_ECHO_DEPTH, 0.0, 1.0, 0.0),
    Parameter::float(AL_EAXREVERB_MODULATION_TIME, 0.04, 4.0, 0.25),
    Parameter::float(AL_EAXREVERB_MODULATION_DEPTH, 0.0, 1.0, 0.0),
    Parameter::float(AL_EAXREVERB_AIR_ABSORPTION_GAINHF, 0.892, 1.0, 0.994),
    Parameter::float(AL_EAXREVERB_HFREFERENCE, 1000.0, 20000.0, 5000.0),
    Parameter::float(AL_EAXREVERB_LFREFERENCE, 20.0, 1000.0, 250.0),
    Parameter::float(AL_EAXREVERB_ROOM_ROLLOFF_FACTOR, 0.0, 10.0, 0.0),
    Parameter::integer(AL_EAXREVERB_DECAY_HFLIMIT, 0, 1, 1),
];

/// The EAX parameter that each row of `STANDARD` stands for.
const STANDARD_AS_EAX: [ALenum; STANDARD.len()] = [
    AL_EAXREVERB_DENSITY,
    AL_EAXREVERB_DIFFUSION,
    AL_EAXREVERB_GAIN,
    AL_EAXREVERB_GAINHF,
    AL_EAXREVERB_DECAY_TIME,
    AL_EAXREVERB_DECAY_HFRATIO,
    AL_EAXREVERB_REFLECTIONS_GAIN,
    AL_EAXREVERB_REFLECTIONS_DELAY,
    AL_EAXREVERB_LATE_REVERB_GAIN,
    AL_EAXREVERB_LATE_REVERB_DELAY,
    AL_EAXREVERB_AIR_ABSORPTION_GAINHF,
    AL_EAXREVERB_ROOM_ROLLOFF_FACTOR,
    AL_EAXREVERB_DECAY_HFLIMIT,
];

/// The standard reverb is the EAX one with the defaults for all that it lacks.
pub fn as_eax(settings: &EffectSettings) -> EffectSettings {
    if settings.kind.name == AL_EFFECT_EAXREVERB {
        return *settings;
    }
    let mut eax = EffectSettings::new(&super::EAX);
    for (row, name) in STANDARD.iter().zip(STANDARD_AS_EAX) {
        eax.get_mut(name).expect("the EAX table has this row").1[0] = settings.float(row.name);
    }
    eax
}
