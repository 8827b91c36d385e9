//! What OpenAL's enums stand for, and its other ways of passing a value.

use super::properties::forms::EnumMap;
use crate::abi::*;
use ferral::device::{FileMode, Meter};
use ferral_dsp::pcm::{AmbisonicOrdering, AmbisonicScaling, Channels, SampleType};
use ferral_dsp::spatial::{DirectChannels, DistanceModel};
use ferral_engine::mixer::{Curve, Spatialize};
use ferral_engine::{DeviceState, EventKind, Id, Ramped, Result, SourceState, SourceType};
use ferral_io::settings::StereoEncoding;
use std::time::Duration;

/// The object of a name, where 0 stands for none.
#[inline(always)]
pub fn id_of<I: Id>(name: ALuint) -> Option<I> {
    (name != 0).then(|| I::from_number(name))
}

#[inline(always)]
pub fn name_of<I: Id>(id: Option<I>) -> ALuint {
    id.map_or(0, Id::number)
}

/// A time of the device's clock.
pub fn clock_time(nanoseconds: i64) -> Result<Duration> {
    match u64::try_from(nanoseconds) {
        Ok(time) => Ok(Duration::from_nanos(time)),
        Err(_) => refuse!(InvalidValue, "the time {nanoseconds} is below 0"),
    }
}

pub const STATES: EnumMap<SourceState> = EnumMap(&[
    (AL_INITIAL, SourceState::Initial),
    (AL_PLAYING, SourceState::Playing),
    (AL_PAUSED, SourceState::Paused),
    (AL_STOPPED, SourceState::Stopped),
]);

pub const SOURCE_TYPES: EnumMap<SourceType> = EnumMap(&[
    (AL_UNDETERMINED, SourceType::Undetermined),
    (AL_STATIC, SourceType::Static),
    (AL_STREAMING, SourceType::Streaming),
]);

pub const DISTANCE_MODELS: EnumMap<DistanceModel> = EnumMap(&[
    (AL_NONE, DistanceModel::None),
    (AL_INVERSE_DISTANCE, DistanceModel::Inverse),
    (AL_INVERSE_DISTANCE_CLAMPED, DistanceModel::InverseClamped),
    (AL_LINEAR_DISTANCE, DistanceModel::Linear),
    (AL_LINEAR_DISTANCE_CLAMPED, DistanceModel::LinearClamped),
    (AL_EXPONENT_DISTANCE, DistanceModel::Exponent),
    (AL_EXPONENT_DISTANCE_CLAMPED, DistanceModel::ExponentClamped),
]);

/// Whether stereo is widened into a sound field.
pub const STEREO_MODES: EnumMap<bool> = EnumMap(&[(AL_NORMAL_SOFT, false), (AL_SUPER_STEREO_SOFT, true)]);

pub const SPATIALIZE: EnumMap<Spatialize> =
    EnumMap(&[(AL_FALSE, Spatialize::Off), (AL_TRUE, Spatialize::On), (AL_AUTO_SOFT, Spatialize::Auto)]);

pub const DIRECT_CHANNELS: EnumMap<DirectChannels> = EnumMap(&[
    (AL_FALSE, DirectChannels::Off),
    (AL_DROP_UNMATCHED_SOFT, DirectChannels::DropUnmatched),
    (AL_REMIX_UNMATCHED_SOFT, DirectChannels::RemixUnmatched),
]);

pub const RAMPED: EnumMap<Ramped> = EnumMap(&[(AL_GAIN, Ramped::Gain), (AL_PITCH, Ramped::Pitch)]);

pub const CURVES: EnumMap<Curve> = EnumMap(&[
    (AL_RAMP_LINEAR_FERRAL, Curve::Linear),
    (AL_RAMP_EXPONENTIAL_FERRAL, Curve::Exponential),
    (AL_RAMP_EQUAL_POWER_FERRAL, Curve::EqualPower),
]);

pub const FILE_MODES: EnumMap<FileMode> =
    EnumMap(&[(AL_LOAD_FERRAL, FileMode::Load), (AL_STREAM_FERRAL, FileMode::Stream)]);

/// The `AL_` and `ALC_` enums of these two have the same values.
pub const ORDERINGS: EnumMap<AmbisonicOrdering> =
    EnumMap(&[(AL_FUMA_SOFT, AmbisonicOrdering::FuMa), (AL_ACN_SOFT, AmbisonicOrdering::Acn)]);

pub const SCALINGS: EnumMap<AmbisonicScaling> = EnumMap(&[
    (AL_FUMA_SOFT, AmbisonicScaling::FuMa),
    (AL_SN3D_SOFT, AmbisonicScaling::Sn3d),
    (AL_N3D_SOFT, AmbisonicScaling::N3d),
]);

pub const EVENT_KINDS: EnumMap<EventKind> = EnumMap(&[
    (AL_EVENT_TYPE_BUFFER_COMPLETED_SOFT, EventKind::BuffersCompleted),
    (AL_EVENT_TYPE_SOURCE_STATE_CHANGED_SOFT, EventKind::StateChanged),
    (AL_EVENT_TYPE_DISCONNECTED_SOFT, EventKind::Disconnected),
    (AL_EVENT_TYPE_DEVICE_STATE_FERRAL, EventKind::DeviceChanged),
]);

pub const DEVICE_STATES: EnumMap<DeviceState> = EnumMap(&[
    (ALC_RUNNING_FERRAL, DeviceState::Running),
    (ALC_SUSPENDED_FERRAL, DeviceState::Suspended),
    (ALC_DISCONNECTED_FERRAL, DeviceState::Disconnected),
]);

/// The layouts of speakers, which have the same names as loopback formats and as output modes.
pub const SPEAKERS: EnumMap<Channels> = EnumMap(&[
    (ALC_MONO_SOFT, Channels::Mono),
    (ALC_STEREO_SOFT, Channels::Stereo),
    (ALC_QUAD_SOFT, Channels::Quad),
    (ALC_5POINT1_SOFT, Channels::Surround51),
    (ALC_6POINT1_SOFT, Channels::Surround61),
    (ALC_7POINT1_SOFT, Channels::Surround71),
]);

pub const STEREO_ENCODINGS: EnumMap<StereoEncoding> = EnumMap(&[
    (ALC_STEREO_BASIC_SOFT, StereoEncoding::Basic),
    (ALC_STEREO_UHJ_SOFT, StereoEncoding::Uhj),
    (ALC_STEREO_HRTF_SOFT, StereoEncoding::Hrtf),
]);

pub const SAMPLE_TYPES: EnumMap<SampleType> = EnumMap(&[
    (ALC_BYTE_SOFT, SampleType::I8),
    (ALC_UNSIGNED_BYTE_SOFT, SampleType::U8),
    (ALC_SHORT_SOFT, SampleType::I16),
    (ALC_UNSIGNED_SHORT_SOFT, SampleType::U16),
    (ALC_INT_SOFT, SampleType::I32),
    (ALC_UNSIGNED_INT_SOFT, SampleType::U32),
    (ALC_FLOAT_SOFT, SampleType::F32),
]);

pub const METERS: EnumMap<Meter> = EnumMap(&[
    (ALC_MIXER_LOAD_FERRAL, Meter::Load),
    (ALC_UNDERRUNS_FERRAL, Meter::Underruns),
    (ALC_REAL_VOICES_FERRAL, Meter::RealVoices),
    (ALC_VIRTUAL_VOICES_FERRAL, Meter::VirtualVoices),
    (ALC_PEAK_LEVEL_FERRAL, Meter::PeakLevel),
    (ALC_LIMITER_REDUCTION_FERRAL, Meter::LimiterReduction),
    (ALC_TAP_CHANNELS_FERRAL, Meter::TapChannels),
    (ALC_TAP_FRAMES_FERRAL, Meter::TapFrames),
    (ALC_TAP_DROPPED_FERRAL, Meter::TapDropped),
]);
