//! The properties that have one value. A row is `CONSTANT = (name, place, ids by version, range, default)`, and then
//! any way in which a version differs. A struct is its properties in the order of their ids. Levels are in millibels.

use super::field::Conversion::{FlagsToHfLimit, Millibels, Same, SizeToDensity};
use super::field::FieldRange::{self, Float, Integer, Vector};
use super::field::{EaxField, NULL_GUID, PRIMARY_GUID};
use super::guids::{Guid, guid};
use ferral_dsp::effects::reverb::parameters as efx;
use ferral_dsp::effects::{self, EffectKind};

/// Declares a module with a constant for each row, and all of them as `FIELDS`.
macro_rules! rows {
    ($(#[$doc:meta])* $module:ident { $($name:ident = $row:tt $(.$differs:ident $how:tt)*;)* }) => {
        $(#[$doc])*
        #[rustfmt::skip]
        pub mod $module {
            use super::*;

            $(pub const $name: EaxField = EaxField::new $row $(.$differs $how)*;)*
            pub const FIELDS: &[EaxField] = &[$($name),*];
        }
    };
}

const LEVEL: FieldRange = Integer(-10_000, 0);
const BOOST: FieldRange = Integer(-10_000, 1000);
const RATIO: FieldRange = Float(0.0, 1.0);
const FACTOR: FieldRange = Float(0.0, 10.0);
const AIR: FieldRange = Float(-100.0, 0.0);
const HIGH_FREQUENCY: FieldRange = Float(1000.0, 20_000.0);

/// The ids of a property in version 2, and in those after it.
const fn ids(second: u32, later: u32) -> [u32; 5] {
    [0, second, later, later, later]
}

/// The ids of a property that has `id` from `version` on.
pub const fn since(version: usize, id: u32) -> [u32; 5] {
    let mut ids = [0; 5];
    let mut index = version - 1;
    while index < ids.len() {
        ids[index] = id;
        index += 1;
    }
    ids
}

const fn first_only(id: u32) -> [u32; 5] {
    [id, 0, 0, 0, 0]
}

/// For a member of an array's elements, which has no id of its own.
const NO_ID: [u32; 5] = [0; 5];

/// The value of `Environment` for a room that is none of the presets.
pub const UNDEFINED_ENVIRONMENT: f32 = 26.0;

rows! {
    /// The listener of version 1.
    first_listener {
        ENVIRONMENT = ("Environment", 0, first_only(1), Integer(0, 25), 0.0);
        VOLUME = ("Volume", 1, first_only(2), RATIO, 0.5).heard_as(efx::LATE_REVERB_GAIN, Same);
        DECAY_TIME = ("DecayTime", 2, first_only(3), Float(0.1, 20.0), 1.493).heard_as(efx::DECAY_TIME, Same);
        DAMPING = ("Damping", 3, first_only(4), Float(0.0, 2.0), 0.5).heard_as(efx::DECAY_HFRATIO, Same);
    }
}

rows! {
    /// The listener of versions 2 and 3, and the reverb of 4 and 5.
    reverb {
        ENVIRONMENT = ("Environment", 0, ids(11, 2), Integer(0, 26), 0.0).range_in(2, Integer(0, 25));
        SIZE = ("EnvironmentSize", 1, ids(12, 3), Float(1.0, 100.0), 7.5).heard_as(efx::DENSITY, SizeToDensity);
        DIFFUSION = ("EnvironmentDiffusion", 2, ids(13, 4), RATIO, 1.0).heard_as(efx::DIFFUSION, Same);
        ROOM = ("Room", 3, ids(2, 5), LEVEL, -1000.0).default_in(2, -10_000.0).heard_as(efx::GAIN, Millibels);
        ROOM_HF = ("RoomHF", 4, ids(3, 6), LEVEL, -100.0).heard_as(efx::GAINHF, Millibels);
        ROOM_LF = ("RoomLF", 5, ids(0, 7), LEVEL, 0.0).heard_as(efx::GAINLF, Millibels);
        DECAY_TIME = ("DecayTime", 6, ids(5, 8), Float(0.1, 20.0), 1.49).heard_as(efx::DECAY_TIME, Same);
        DECAY_HF = ("DecayHFRatio", 7, ids(6, 9), Float(0.1, 2.0), 0.83).heard_as(efx::DECAY_HFRATIO, Same);
        DECAY_LF = ("DecayLFRatio", 8, ids(0, 10), Float(0.1, 2.0), 1.0).heard_as(efx::DECAY_LFRATIO, Same);
        REFLECTIONS = ("Reflections", 9, ids(7, 11), BOOST, -2602.0).heard_as(efx::REFLECTIONS_GAIN, Millibels);
        REFLECTIONS_DELAY = ("ReflectionsDelay", 10, ids(8, 12), Float(0.0, 0.3), 0.007).heard_as(efx::REFLECTIONS_DELAY, Same);
        REFLECTIONS_PAN = ("ReflectionsPan", 11, ids(0, 13), Vector, 0.0).heard_as(efx::REFLECTIONS_PAN, Same);
        REVERB = ("Reverb", 14, ids(9, 14), Integer(-10_000, 2000), 200.0).heard_as(efx::LATE_REVERB_GAIN, Millibels);
        REVERB_DELAY = ("ReverbDelay", 15, ids(10, 15), Float(0.0, 0.1), 0.011).heard_as(efx::LATE_REVERB_DELAY, Same);
        REVERB_PAN = ("ReverbPan", 16, ids(0, 16), Vector, 0.0).heard_as(efx::LATE_REVERB_PAN, Same);
        ECHO_TIME = ("EchoTime", 19, ids(0, 17), Float(0.075, 0.25), 0.25).heard_as(efx::ECHO_TIME, Same);
        ECHO_DEPTH = ("EchoDepth", 20, ids(0, 18), RATIO, 0.0).heard_as(efx::ECHO_DEPTH, Same);
        MODULATION_TIME = ("ModulationTime", 21, ids(0, 19), Float(0.04, 4.0), 0.25).heard_as(efx::MODULATION_TIME, Same);
        MODULATION_DEPTH = ("ModulationDepth", 22, ids(0, 20), RATIO, 0.0).heard_as(efx::MODULATION_DEPTH, Same);
        AIR_ABSORPTION = ("AirAbsorptionHF", 23, ids(14, 21), AIR, -5.0).heard_as(efx::AIR_ABSORPTION_GAINHF, Millibels);
        HF_REFERENCE = ("HFReference", 24, ids(0, 22), HIGH_FREQUENCY, 5000.0).heard_as(efx::HFREFERENCE, Same);
        LF_REFERENCE = ("LFReference", 25, ids(0, 23), Float(20.0, 1000.0), 250.0).heard_as(efx::LFREFERENCE, Same);
        ROOM_ROLLOFF = ("RoomRolloffFactor", 26, ids(4, 24), FACTOR, 0.0).heard_as(efx::ROOM_ROLLOFF_FACTOR, Same);
        FLAGS = ("Flags", 27, ids(15, 25), Integer(0, 255), 63.0).range_in(2, Integer(0, 63)).heard_as(efx::DECAY_HFLIMIT, FlagsToHfLimit);
    }
}

/// A source's values are one block of these for itself and one for each send, then its slots and its speakers.
pub const SOURCE_BLOCK: usize = 22;
pub const SPEAKERS: usize = 9;

rows! {
    /// A source, and each of its sends.
    source {
        REVERB_MIX = ("ReverbMix", 0, first_only(1), FieldRange::ReverbMix, -1.0);
        DIRECT = ("Direct", 1, ids(2, 5), BOOST, 0.0);
        DIRECT_HF = ("DirectHF", 2, ids(3, 6), LEVEL, 0.0);
        ROOM = ("Room", 3, ids(4, 7), BOOST, 0.0);
        ROOM_HF = ("RoomHF", 4, ids(5, 8), LEVEL, 0.0);
        OBSTRUCTION = ("Obstruction", 5, ids(7, 9), LEVEL, 0.0);
        OBSTRUCTION_LF = ("ObstructionLFRatio", 6, ids(8, 10), RATIO, 0.0);
        OCCLUSION = ("Occlusion", 7, ids(9, 11), LEVEL, 0.0);
        OCCLUSION_LF = ("OcclusionLFRatio", 8, ids(10, 12), RATIO, 0.25);
        OCCLUSION_ROOM = ("OcclusionRoomRatio", 9, ids(11, 13), FACTOR, 1.5);
        OCCLUSION_DIRECT = ("OcclusionDirectRatio", 10, ids(0, 14), FACTOR, 1.0);
        EXCLUSION = ("Exclusion", 11, ids(0, 15), LEVEL, 0.0);
        EXCLUSION_LF = ("ExclusionLFRatio", 12, ids(0, 16), RATIO, 1.0);
        OUTSIDE_VOLUME_HF = ("OutsideVolumeHF", 13, ids(12, 17), LEVEL, 0.0);
        DOPPLER = ("DopplerFactor", 14, ids(0, 18), FACTOR, 1.0);
        ROLLOFF = ("RolloffFactor", 15, ids(0, 19), FACTOR, 0.0);
        ROOM_ROLLOFF = ("RoomRolloffFactor", 16, ids(6, 20), FACTOR, 0.0);
        AIR_ABSORPTION = ("AirAbsorptionFactor", 17, ids(13, 21), FACTOR, 0.0);
        FLAGS = ("Flags", 18, ids(14, 22), Integer(0, 7), 7.0).range_in(5, Integer(0, 63)).default_in(5, 23.0);
        MACRO_FX = ("MacroFXFactor", 19, since(5, 28), RATIO, 1.0);
        SEND = ("Send", 20, NO_ID, LEVEL, 0.0);
        SEND_HF = ("SendHF", 21, NO_ID, LEVEL, 0.0);
    }
}

/// The members of a source's arrays that are in no block. A key says which element a struct is, and is not kept.
pub const SEND_KEY: EaxField = EaxField::new("Slot", 0, NO_ID, FieldRange::Slot { least: 0.0 }, 0.0);
pub const ACTIVE_SLOT: EaxField =
    EaxField::new("Slot", 5 * SOURCE_BLOCK, NO_ID, FieldRange::Slot { least: PRIMARY_GUID }, NULL_GUID);
pub const SPEAKER_KEY: EaxField = EaxField::new("Speaker", 0, NO_ID, Integer(1, SPEAKERS as i32), 1.0);
pub const SPEAKER_LEVEL: EaxField = EaxField::new("Level", ACTIVE_SLOT.place + 4, NO_ID, LEVEL, -10_000.0);

rows! {
    /// The context of versions 4 and 5.
    context {
        PRIMARY_SLOT = ("PrimarySlot", 0, since(4, 2), FieldRange::Slot { least: NULL_GUID }, 0.0);
        DISTANCE_FACTOR = ("DistanceFactor", 1, since(4, 3), Float(f32::MIN_POSITIVE, f32::MAX), 1.0);
        AIR_ABSORPTION = ("AirAbsorptionHF", 2, since(4, 4), AIR, -5.0);
        HF_REFERENCE = ("HFReference", 3, since(4, 5), HIGH_FREQUENCY, 5000.0);
        LAST_ERROR = ("LastError", 4, since(4, 6), Integer(-6, 0), 0.0);
        SPEAKER_CONFIG = ("SpeakerConfig", 5, since(5, 7), Integer(0, 5), 1.0);
        SESSION_VERSION = ("EAXVersion", 6, NO_ID, Integer(5, 6), 5.0);
        SESSION_SENDS = ("MaxActiveSends", 7, NO_ID, Integer(2, 4), 2.0);
        MACRO_FX = ("MacroFXFactor", 8, since(5, 9), RATIO, 0.0);
    }
}

/// The ids of a slot's own properties start here. Those below belong to its effect.
pub const FIRST_SLOT_ID: u32 = 0x10000;

rows! {
    /// A slot of versions 4 and 5. The defaults are those of slots 2 and 3.
    slot {
        EFFECT = ("LoadEffect", 0, since(4, 0x10002), FieldRange::Effect(EFFECTS), NULL_GUID);
        VOLUME = ("Volume", 1, since(4, 0x10003), LEVEL, 0.0);
        LOCK = ("Lock", 2, since(4, 0x10004), Integer(0, 1), 0.0);
        FLAGS = ("Flags", 3, since(4, 0x10005), Integer(0, 1), 1.0).range_in(5, Integer(0, 3)).default_in(5, 3.0);
        OCCLUSION = ("Occlusion", 4, since(5, 0x10006), LEVEL, 0.0);
        OCCLUSION_LF = ("OcclusionLFRatio", 5, since(5, 0x10007), RATIO, 0.25);
    }
}

/// The effects that a slot can load. Slots 0 and 1 start with the first two. But for the reverb, each has the
/// parameters of the engine's effect, with `DEPARTURES`.
pub const EFFECTS: &[(Guid, &EffectKind)] = &[
    (guid(0x0cf95c8f_a3cc_4849_b0b6_832ecc1822df), &effects::reverb::EAX),
    (guid(0xde6d6fe0_ac79_11d2_88dd_00a024d13ce1), &effects::chorus::CHORUS),
    (guid(0xbfb7a01e_7825_4039_927f_03aabda0c560), &effects::compressor::KIND),
    (guid(0xec3130c0_ac7a_11d2_88dd_00a024d13ce1), &effects::autowah::KIND),
    (guid(0x975a4ce0_ac7e_11d2_88dd_00a024d13ce1), &effects::distortion::KIND),
    (guid(0x0e9f1bc0_ac82_11d2_88dd_00a024d13ce1), &effects::echo::KIND),
    (guid(0x65f94ce0_9793_11d3_939d_00c0f02dd6f0), &effects::equalizer::KIND),
    (guid(0xa70007c0_07d2_11d3_9b1e_00a024d13ce1), &effects::chorus::FLANGER),
    (guid(0xdc3e1880_9212_11d3_939d_00c0f02dd6f0), &effects::frequency_shifter::KIND),
    (guid(0xe41cf10c_3383_11d2_88dd_00a024d13ce1), &effects::vocal_morpher::KIND),
    (guid(0xe7905100_afb2_11d2_88dd_00a024d13ce1), &effects::pitch_shifter::KIND),
    (guid(0x0b89fe60_afb5_11d2_88dd_00a024d13ce1), &effects::ring_modulator::KIND),
];

/// Where EAX differs from the engine's table: the effect, the parameter, its range and its default. An integer range
/// is that of a gain in millibels.
pub const DEPARTURES: &[(&EffectKind, &str, FieldRange, f32)] = &[
    (&effects::autowah::KIND, effects::autowah::RESONANCE.name, Integer(600, 6000), 6000.0),
    (&effects::autowah::KIND, effects::autowah::PEAK_GAIN.name, Integer(-9000, 9000), 2100.0),
    (&effects::chorus::CHORUS, effects::chorus::DELAY.name, Float(0.0002, 0.016), 0.016),
    (&effects::chorus::FLANGER, effects::chorus::DELAY.name, Float(0.0002, 0.004), 0.002),
    (&effects::distortion::KIND, effects::distortion::GAIN.name, Integer(-6000, 0), -2600.0),
    (&effects::echo::KIND, effects::echo::DELAY.name, Float(0.002, 0.207), 0.1),
    (&effects::equalizer::KIND, effects::equalizer::LOW_GAIN.name, Integer(-1800, 1800), 0.0),
    (&effects::equalizer::KIND, effects::equalizer::MID1_GAIN.name, Integer(-1800, 1800), 0.0),
    (&effects::equalizer::KIND, effects::equalizer::MID2_GAIN.name, Integer(-1800, 1800), 0.0),
    (&effects::equalizer::KIND, effects::equalizer::HIGH_GAIN.name, Integer(-1800, 1800), 0.0),
];

/// For each environment, which is the standard preset of the same number: its size in metres, and the `Volume`,
/// `DecayTime` and `Damping` of version 1.
#[rustfmt::skip]
pub const ENVIRONMENTS: [(f32, [f32; 3]); 26] = [
    (7.5, [0.5, 1.493, 0.5]), (1.4, [0.25, 0.1, 0.0]), (1.9, [0.417, 0.4, 0.666]), (1.4, [0.653, 1.499, 0.166]),
    (2.5, [0.208, 0.478, 0.0]), (11.6, [0.5, 2.309, 0.888]), (21.6, [0.403, 4.279, 0.5]), (19.6, [0.5, 3.961, 0.5]),
    (14.6, [0.5, 2.886, 1.304]), (36.2, [0.361, 7.284, 0.332]), (50.3, [0.5, 10.0, 0.3]), (1.9, [0.153, 0.259, 2.0]),
    (1.8, [0.361, 1.493, 0.0]), (13.5, [0.444, 2.697, 0.638]), (7.5, [0.25, 1.752, 0.776]), (38.0, [0.111, 3.145, 0.472]),
    (7.5, [0.111, 2.767, 0.224]), (100.0, [0.194, 7.841, 0.472]), (17.5, [1.0, 1.499, 0.5]), (42.5, [0.097, 2.767, 0.224]),
    (8.3, [0.208, 1.652, 1.5]), (1.7, [0.652, 2.886, 0.25]), (1.8, [1.0, 1.499, 0.0]), (1.9, [0.875, 8.392, 1.388]),
    (1.8, [0.139, 17.234, 0.666]), (1.0, [0.486, 7.563, 0.806]),
];
