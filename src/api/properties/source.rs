//! A source's properties.

use super::Properties;
use super::forms::*;
use crate::abi::*;
use crate::api::enums::*;
use crate::api::extensions::offers_sub_data;
use crate::api::state::{AlDevice, LockedContext};
use ferral_engine::OffsetUnit::{Bytes, Frames, Seconds};
use ferral_engine::mixer::Position;
use ferral_engine::property::{Rule, UNIT};
use ferral_engine::{BufferId, GroupId, OffsetUnit, Result, SourceId, SourceView};
use std::fmt;
use std::time::Duration;

/// An offset with a time.
const FIXED_POINT_PAIR: Only<Several<Integer<i64>, 2>> = Only(INT64, pair(WHOLE));
const SECONDS_PAIR: Only<Several<Double, 2>> = Only(DOUBLE, pair(Double));

struct AlSource<'a> {
    view: SourceView<'a>,
    device: &'a AlDevice,
}

properties! {
    impl AlSource<'_>, read_only = InvalidState;
    often {
        AL_POSITION => VECTOR, [position];
        AL_VELOCITY => VECTOR, [velocity];
        AL_GAIN => Float, [gain];
        AL_PITCH => Float, [pitch];
        AL_SOURCE_STATE => STATES, [get: #[inline(always)] |source| source.view.poll_state()];
        AL_BUFFERS_PROCESSED => WHOLE, [get: |source| source.view.buffers_processed() as i64];
        AL_BUFFERS_QUEUED => WHOLE, [get: |source| source.view.buffers_queued() as i64];
    }
    AL_MIN_GAIN => Float, [min_gain];
    AL_MAX_GAIN => Float, [max_gain];
    AL_SOURCE_RELATIVE => FLAG, [relative];
    AL_REFERENCE_DISTANCE => Float, [reference_distance];
    AL_MAX_DISTANCE => Float, [max_distance];
    AL_ROLLOFF_FACTOR => Float, [rolloff_factor];
    AL_DISTANCE_MODEL => DISTANCE_MODELS, [distance_model];
    // The engine takes more than OpenAL's 1, because EAX goes up to 10.
    AL_DOPPLER_FACTOR => Float, [get: |source| source.view.doppler_factor(), set: |source, to| source.view.set_doppler_factor(UNIT.check(to)?)];
    AL_DIRECTION => VECTOR, [direction];
    AL_CONE_INNER_ANGLE => Float, [cone_inner_angle];
    AL_CONE_OUTER_ANGLE => Float, [cone_outer_angle];
    AL_CONE_OUTER_GAIN => Float, [cone_outer_gain];

    AL_LOOPING => FLAG, [looping];
    AL_BUFFER => name::<BufferId>(), [buffer];
    AL_SOURCE_TYPE => SOURCE_TYPES, [get: |source| source.view.source_type()];

    AL_SEC_OFFSET => Double, [get: |source| source.view.offset(Seconds), set: |source, to| source.view.seek(Seconds, to)];
    AL_SAMPLE_OFFSET => Double, [get: |source| source.view.offset(Frames), set: |source, to| source.view.seek(Frames, to)];
    AL_BYTE_OFFSET => Double, [get: |source| source.view.offset(Bytes), set: |source, to| source.view.seek(Bytes, to)];
    AL_BYTE_RW_OFFSETS_SOFT if offers_sub_data() => pair(Double), [get: |source| source.read_and_write_offsets(Bytes)];
    AL_SAMPLE_RW_OFFSETS_SOFT if offers_sub_data() => pair(Double), [get: |source| source.read_and_write_offsets(Frames)];
    AL_SEC_LENGTH_SOFT => Double, [get: |source| source.view.length(Seconds)];
    AL_SAMPLE_LENGTH_SOFT => Double, [get: |source| source.view.length(Frames)];
    AL_BYTE_LENGTH_SOFT => Double, [get: |source| source.view.length(Bytes)];
    AL_SEC_OFFSET_LATENCY_SOFT => SECONDS_PAIR, [get: |source| source.in_seconds(SourceView::place_with_latency)];
    AL_SEC_OFFSET_CLOCK_SOFT => SECONDS_PAIR, [get: |source| source.in_seconds(SourceView::place_with_clock)];
    AL_SAMPLE_OFFSET_LATENCY_SOFT => FIXED_POINT_PAIR, [get: |source| in_fixed_point(source.view.place_with_latency())];
    AL_SAMPLE_OFFSET_CLOCK_SOFT => FIXED_POINT_PAIR, [get: |source| in_fixed_point(source.view.place_with_clock())];

    AL_SOURCE_RESAMPLER_SOFT => ResamplerIndex, [resampler];
    AL_SOURCE_SPATIALIZE_SOFT => SPATIALIZE, [spatialize];
    AL_SOURCE_RADIUS => Float, [radius];
    AL_ORIENTATION => pair(VECTOR), [orientation];
    AL_STEREO_ANGLES => pair(Float), [stereo_angles];
    AL_DIRECT_CHANNELS_SOFT => DIRECT_CHANNELS, [direct_channels];
    AL_STEREO_MODE_SOFT => STEREO_MODES, [super_stereo];
    AL_SUPER_STEREO_WIDTH_SOFT => Float, [super_stereo_width];
    AL_PANNING_ENABLED_SOFT => FLAG, [panning_enabled];
    AL_PAN_SOFT => Float, [pan];

    AL_DIRECT_FILTER => integers(NATURAL), [set: Self::set_direct_filter];
    AL_AUXILIARY_SEND_FILTER => integers(Several::<_, 3>(NATURAL)), [set: Self::set_send];
    AL_CONE_OUTER_GAINHF => Float, [cone_outer_gain_hf];
    AL_AIR_ABSORPTION_FACTOR => Float, [air_absorption_factor];
    AL_ROOM_ROLLOFF_FACTOR => Float, [room_rolloff_factor];
    AL_DIRECT_FILTER_GAINHF_AUTO => FLAG, [direct_gain_hf_auto];
    AL_AUXILIARY_SEND_FILTER_GAIN_AUTO => FLAG, [send_gain_auto];
    AL_AUXILIARY_SEND_FILTER_GAINHF_AUTO => FLAG, [send_gain_hf_auto];

    AL_PRIORITY_FERRAL => Integer(i32::MIN, i32::MAX), [priority];
    AL_VIRTUAL_FERRAL => FLAG, [get: |source| source.view.is_virtual()];
    AL_GROUP_FERRAL => name::<GroupId>(), [group];

    AL_USE_GEOMETRY_FERRAL => FLAG, [use_geometry];
    AL_HEARD_POSITION_FERRAL => VECTOR, [get: |source| source.view.heard_position()];
    AL_HEARD_GAIN_FERRAL => VECTOR, [get: |source| source.view.heard_gain()];
}

/// The offset in frames as 32.32 fixed point, and the time in nanoseconds.
fn in_fixed_point((place, time): (Position, Duration)) -> [i64; 2] {
    [place.frame.saturating_mul(1 << 32).saturating_add(place.fraction.into()), time.as_nanos() as i64]
}

impl<'a> AlSource<'a> {
    fn in_seconds(&mut self, read: fn(&mut SourceView<'a>) -> (Position, Duration)) -> [f64; 2] {
        let (place, time) = read(&mut self.view);
        [self.view.measure(Seconds, place), time.as_secs_f64()]
    }

    /// They are the same: the mixer takes samples from the buffer as it plays them, so all that follows can be written.
    fn read_and_write_offsets(&mut self, unit: OffsetUnit) -> [f64; 2] {
        [self.view.offset(unit); 2]
    }

    fn set_direct_filter(&mut self, filter: ALuint) -> Result {
        self.view.set_direct_filter(self.device.filters.gains(filter)?)
    }

    fn set_send(&mut self, [slot, index, filter]: [ALuint; 3]) -> Result {
        self.view.set_send(index as usize, id_of(slot), self.device.filters.gains(filter)?)
    }
}

impl fmt::Display for AlSource<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.view.id().fmt(out)
    }
}

impl LockedContext<'_> {
    #[inline(always)]
    pub fn source(&mut self, name: ALuint) -> Result<impl Properties> {
        Ok(AlSource { view: self.engine.source(SourceId(name))?, device: self.device })
    }
}
