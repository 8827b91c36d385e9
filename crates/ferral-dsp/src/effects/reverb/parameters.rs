//! The parameter tables of the two reverbs. The constants are those of the EAX reverb, which has them all.

use crate::effects::{EffectSettings, Parameter};

parameters! {
    DENSITY = float(0.0, 1.0, 1.0);
    DIFFUSION = float(0.0, 1.0, 1.0);
    GAIN = float(0.0, 1.0, 0.32);
    GAINHF = float(0.0, 1.0, 0.89);
    GAINLF = float(0.0, 1.0, 1.0);
    DECAY_TIME = float(0.1, 20.0, 1.49);
    DECAY_HFRATIO = float(0.1, 2.0, 0.83);
    DECAY_LFRATIO = float(0.1, 2.0, 1.0);
    REFLECTIONS_GAIN = float(0.0, 3.16, 0.05);
    REFLECTIONS_DELAY = float(0.0, 0.3, 0.007);
    REFLECTIONS_PAN = vector(&[0.0; 3]);
    LATE_REVERB_GAIN = float(0.0, 10.0, 1.26);
    LATE_REVERB_DELAY = float(0.0, 0.1, 0.011);
    LATE_REVERB_PAN = vector(&[0.0; 3]);
    ECHO_TIME = float(0.075, 0.25, 0.25);
    ECHO_DEPTH = float(0.0, 1.0, 0.0);
    MODULATION_TIME = float(0.04, 4.0, 0.25);
    MODULATION_DEPTH = float(0.0, 1.0, 0.0);
    AIR_ABSORPTION_GAINHF = float(0.892, 1.0, 0.994);
    HFREFERENCE = float(1000.0, 20000.0, 5000.0);
    LFREFERENCE = float(20.0, 1000.0, 250.0);
    ROOM_ROLLOFF_FACTOR = float(0.0, 10.0, 0.0);
    DECAY_HFLIMIT = integer(0, 1, 1);
}

/// The standard reverb has some of the same rows.
pub const STANDARD: &[Parameter] = &Parameter::table([
    DENSITY,
    DIFFUSION,
    GAIN,
    GAINHF,
    DECAY_TIME,
    DECAY_HFRATIO,
    REFLECTIONS_GAIN,
    REFLECTIONS_DELAY,
    LATE_REVERB_GAIN,
    LATE_REVERB_DELAY,
    AIR_ABSORPTION_GAINHF,
    ROOM_ROLLOFF_FACTOR,
    DECAY_HFLIMIT,
]);

/// The standard reverb is the EAX one with the defaults for all that it lacks.
pub(super) fn as_eax(settings: &EffectSettings) -> EffectSettings {
    if *settings.kind == super::EAX {
        return *settings;
    }
    let mut eax = EffectSettings::new(&super::EAX);
    for &row in STANDARD {
        let twin = PARAMETERS.iter().find(|twin| twin.name == row.name).expect("the EAX table has this row");
        eax.vector_mut(*twin)[0] = settings.float(row);
    }
    eax
}
