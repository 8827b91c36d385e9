//! The properties that the mixer is sent: plain values that the objects have checked, and store in the `MixerHandle`.

use super::GroupIndex;
use ferral_dsp::kernels::Resampler;
use ferral_dsp::spatial::{Cone, Distance, DistanceModel, Orientation, SPEED_OF_SOUND, Spread, Vec3};
use std::time::Duration;

/// The most auxiliary sends of a source.
pub const MAX_SENDS: usize = 6;
/// The greatest gain that a source is mixed at: `AL_GAIN_LIMIT_SOFT`.
pub const GAIN_LIMIT: f32 = 1000.0;

/// A source's row in the `MixerHandle`. The engine chooses it; rows should be dense, and are reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row(pub u32);

/// A context's place in the `MixerHandle`, chosen like a `Row`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SceneId(pub u32);

/// An effect slot's place in the `MixerHandle`, chosen like a `Row`, and unique across the device's contexts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotId(pub u16);

/// An EFX filter of any type. No gain is negative, and those of the two bands count up to `MAX_BAND_GAIN`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Filter {
    pub gain: f32,
    pub gain_hf: f32,
    pub gain_lf: f32,
}

impl Filter {
    /// +10 dB.
    pub const MAX_BAND_GAIN: f32 = 3.162_277_7;
    pub const NONE: Self = Self { gain: 1.0, gain_hf: 1.0, gain_lf: 1.0 };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AuxSend {
    pub slot: Option<SlotId>,
    pub filter: Filter,
}

impl AuxSend {
    pub const NONE: Self = Self { slot: None, filter: Filter::NONE };
}

/// `AL_SOURCE_SPATIALIZE_SOFT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spatialize {
    Off,
    On,
    Auto,
}

/// What a game changes on a source every frame. It is handed over apart from the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub position: Vec3,
    pub velocity: Vec3,
    pub gain: f32,
    pub pitch: f32,
}

/// The properties of a source. Every number is finite.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Props {
    pub motion: Motion,
    pub min_gain: f32,
    pub max_gain: f32,
    pub group: Option<GroupIndex>,
    pub distance: Distance,
    pub relative: bool,
    pub looping: bool,
    pub spatialize: Spatialize,
    /// Counts only if the listener has `source_distance_model`.
    pub distance_model: DistanceModel,
    pub resampler: Resampler,
    pub cone: Cone,
    pub direct: Filter,
    pub air_absorption_factor: f32,
    pub room_rolloff_factor: f32,
    /// `AL_DOPPLER_FACTOR` of the source, which scales the context's.
    pub doppler_factor: f32,
    /// Within a budget of voices, a higher priority wins over any loudness.
    pub priority: i32,
    pub direct_gain_hf_auto: bool,
    pub send_gain_auto: bool,
    pub send_gain_hf_auto: bool,
    /// Whether the level affects it, if it has a position in the world.
    pub use_geometry: bool,
    pub spread: Spread,
    pub sends: [AuxSend; MAX_SENDS],
    /// The first moment of silence, on the device's clock. The voice then ends as if its data had.
    pub stop_time: Option<Duration>,
}

impl Default for Props {
    fn default() -> Self {
        Self {
            motion: Motion { position: Vec3::ZERO, velocity: Vec3::ZERO, gain: 1.0, pitch: 1.0 },
            min_gain: 0.0,
            max_gain: 1.0,
            group: None,
            distance: Distance { reference: 1.0, max: f32::MAX, rolloff: 1.0 },
            relative: false,
            looping: false,
            spatialize: Spatialize::Auto,
            distance_model: DistanceModel::InverseClamped,
            resampler: Resampler::DEFAULT,
            cone: Cone {
                direction: Vec3::ZERO,
                inner_angle: 360.0,
                outer_angle: 360.0,
                outer_gain: 0.0,
                outer_gain_hf: 1.0,
            },
            direct: Filter::NONE,
            air_absorption_factor: 0.0,
            room_rolloff_factor: 0.0,
            doppler_factor: 1.0,
            priority: 0,
            direct_gain_hf_auto: true,
            send_gain_auto: true,
            send_gain_hf_auto: true,
            use_geometry: true,
            spread: Spread::default(),
            sends: [AuxSend::NONE; MAX_SENDS],
            stop_time: None,
        }
    }
}

/// What the mixer knows of a context's level, beside each source's `Arrivals`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneLevel {
    /// The slot of the room's own reverb, unless there is none to be heard.
    pub reverb: Option<SlotId>,
    /// The metres across the room.
    pub room_size: f32,
}

impl SceneLevel {
    pub const OPEN_AIR: Self = Self { reverb: None, room_size: 0.0 };
}

/// The listener and the global state of a context. Every number is finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ListenerProps {
    pub position: Vec3,
    pub velocity: Vec3,
    pub orientation: Orientation,
    pub gain: f32,
    pub meters_per_unit: f32,
    pub doppler_factor: f32,
    /// EAX's distance factor, which multiplies both `meters_per_unit` and `doppler_factor`.
    pub distance_factor: f32,
    /// What a metre of air leaves of the treble on the direct path.
    pub air_gain_hf: f32,
    pub doppler_velocity: f32,
    pub speed_of_sound: f32,
    pub distance_model: DistanceModel,
    /// `AL_SOURCE_DISTANCE_MODEL`.
    pub source_distance_model: bool,
    /// The most voices of this context that are really mixed.
    pub voice_budget: Option<u32>,
    /// Which of its own x, y and z are mirrored in the direction that a source is heard from.
    pub reversed_axes: [bool; 3],
    /// A gain on what sources give to the room's own reverb.
    pub room_gain: f32,
    /// None while the context has no mesh.
    pub level: Option<SceneLevel>,
}

impl Default for ListenerProps {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            velocity: Vec3::ZERO,
            orientation: Orientation::default(),
            gain: 1.0,
            meters_per_unit: 1.0,
            doppler_factor: 1.0,
            distance_factor: 1.0,
            air_gain_hf: 0.99426,
            doppler_velocity: 1.0,
            speed_of_sound: SPEED_OF_SOUND,
            distance_model: DistanceModel::InverseClamped,
            source_distance_model: false,
            voice_budget: None,
            reversed_axes: [false; 3],
            room_gain: 1.0,
            level: None,
        }
    }
}

/// The properties of an effect slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlotProps {
    pub gain: f32,
    pub send_auto: bool,
    /// The slot that this one plays into, in place of the output. Cycles have been refused.
    pub target: Option<SlotId>,
    pub group: Option<GroupIndex>,
}

impl Default for SlotProps {
    fn default() -> Self {
        Self { gain: 1.0, send_auto: true, target: None, group: None }
    }
}
