//! The table of a source's properties.

use super::offset::Unit::{Bytes, Samples, Seconds};
use super::queue::SOURCE_TYPES;
use super::{STATES, SourceView};
use crate::abi::*;
use crate::model::Result;
use crate::model::listener::DISTANCE_MODELS;
use crate::model::value::*;
use ferral_dsp::kernels::Resampler;
use ferral_dsp::spatial::DirectChannels;
use ferral_engine::mixer::Spatialize;

const DEGREES: Float = Float(0.0, 360.0);
const RESAMPLERS: Integer<u8> = Integer(0, Resampler::COUNT as u8 - 1);
const STEREO_MODES: Choice<bool> = Choice(&[(AL_NORMAL_SOFT, false), (AL_SUPER_STEREO_SOFT, true)]);
const SPATIALIZE: Choice<Spatialize> =
    Choice(&[(AL_FALSE, Spatialize::Off), (AL_TRUE, Spatialize::On), (AL_AUTO_SOFT, Spatialize::Auto)]);
const DIRECT_CHANNELS: Choice<DirectChannels> = Choice(&[
    (AL_FALSE, DirectChannels::Off),
    (AL_DROP_UNMATCHED_SOFT, DirectChannels::DropUnmatched),
    (AL_REMIX_UNMATCHED_SOFT, DirectChannels::RemixUnmatched),
]);
/// An offset with a time.
const FIXED_POINT_PAIR: Only<Several<Integer<i64>, 2>> = Only(INT64, pair(WHOLE));
const SECONDS_PAIR: Only<Several<Double, 2>> = Only(DOUBLE, pair(Double));

properties! {
    impl SourceView<'_>, read_only = AL_INVALID_OPERATION;
    often {
        AL_POSITION => Vector, [motion.position];
        AL_VELOCITY => Vector, [motion.velocity];
        AL_GAIN => AMOUNT, [get: |source| source.gain(), set: Self::set_gain];
        AL_PITCH => AMOUNT, [get: |source| source.pitch(), set: Self::set_pitch];
        AL_SOURCE_STATE => STATES, [get: #[inline(always)] |source| source.polled_state()];
    }
    AL_MIN_GAIN => AMOUNT, [props.min_gain];
    AL_MAX_GAIN => AMOUNT, [props.max_gain];
    AL_SOURCE_RELATIVE => FLAG, [props.relative];
    AL_REFERENCE_DISTANCE => AMOUNT, [props.distance.reference];
    AL_MAX_DISTANCE => Float(0.0, f32::INFINITY), [props.distance.max];
    AL_ROLLOFF_FACTOR => AMOUNT, [props.distance.rolloff];
    AL_DISTANCE_MODEL => DISTANCE_MODELS, [props.distance_model];
    AL_DOPPLER_FACTOR => UNIT, [props.doppler_factor];
    AL_DIRECTION => Vector, [props.cone.direction];
    AL_CONE_INNER_ANGLE => DEGREES, [props.cone.inner_angle];
    AL_CONE_OUTER_ANGLE => DEGREES, [props.cone.outer_angle];
    AL_CONE_OUTER_GAIN => UNIT, [props.cone.outer_gain];

    AL_LOOPING => FLAG, [get: |source| source.props().looping, set: Self::set_looping];
    AL_BUFFER => NAME, [get: Self::current_buffer, set: Self::attach];
    AL_SOURCE_TYPE => SOURCE_TYPES, [get: |view| view.source.queue.kind];
    AL_BUFFERS_QUEUED => WHOLE, [get: |view| view.source.queue.entries.len() as i64];
    AL_BUFFERS_PROCESSED => WHOLE, [get: |source| source.processed() as i64];

    AL_SEC_OFFSET => Double, [get: |source| source.offset(Seconds), set: |source, to| source.seek(Seconds, to)];
    AL_SAMPLE_OFFSET => Double, [get: |source| source.offset(Samples), set: |source, to| source.seek(Samples, to)];
    AL_BYTE_OFFSET => Double, [get: |source| source.offset(Bytes), set: |source, to| source.seek(Bytes, to)];
    AL_SEC_LENGTH_SOFT => Double, [get: |source| source.length(Seconds)];
    AL_SAMPLE_LENGTH_SOFT => Double, [get: |source| source.length(Samples)];
    AL_BYTE_LENGTH_SOFT => Double, [get: |source| source.length(Bytes)];
    AL_SEC_OFFSET_LATENCY_SOFT => SECONDS_PAIR, [get: |source| source.timed(Self::catch_up_with_latency, Self::seconds_with)];
    AL_SEC_OFFSET_CLOCK_SOFT => SECONDS_PAIR, [get: |source| source.timed(Self::catch_up_with_clock, Self::seconds_with)];
    AL_SAMPLE_OFFSET_LATENCY_SOFT => FIXED_POINT_PAIR,
        [get: |source| source.timed(Self::catch_up_with_latency, Self::samples_with)];
    AL_SAMPLE_OFFSET_CLOCK_SOFT => FIXED_POINT_PAIR,
        [get: |source| source.timed(Self::catch_up_with_clock, Self::samples_with)];

    AL_SOURCE_RESAMPLER_SOFT => RESAMPLERS, [get: |source| source.props().resampler.index() as u8, set: Self::set_resampler];
    AL_SOURCE_SPATIALIZE_SOFT => SPATIALIZE, [props.spatialize];
    AL_SOURCE_RADIUS => AMOUNT, [props.spread.radius];
    AL_ORIENTATION => Facing, [props.spread.orientation];
    AL_STEREO_ANGLES => pair(FINITE), [props.spread.stereo_angles];
    AL_DIRECT_CHANNELS_SOFT => DIRECT_CHANNELS, [props.spread.direct_channels];
    AL_STEREO_MODE_SOFT => STEREO_MODES, [get: |source| source.props().spread.super_stereo, set: Self::set_super_stereo];
    AL_SUPER_STEREO_WIDTH_SOFT => UNIT, [props.spread.super_stereo_width];
    AL_PANNING_ENABLED_SOFT => FLAG, [props.spread.panning_enabled];
    AL_PAN_SOFT => Float(-1.0, 1.0), [props.spread.pan];

    AL_DIRECT_FILTER => NAME, [set: Self::set_direct_filter];
    AL_AUXILIARY_SEND_FILTER => integers(Several::<_, 3>(NATURAL)), [set: Self::set_send];
    AL_CONE_OUTER_GAINHF => UNIT, [props.cone.outer_gain_hf];
    AL_AIR_ABSORPTION_FACTOR => Float(0.0, 10.0), [props.air_absorption_factor];
    AL_ROOM_ROLLOFF_FACTOR => Float(0.0, 10.0), [props.room_rolloff_factor];
    AL_DIRECT_FILTER_GAINHF_AUTO => FLAG, [props.direct_gain_hf_auto];
    AL_AUXILIARY_SEND_FILTER_GAIN_AUTO => FLAG, [props.send_gain_auto];
    AL_AUXILIARY_SEND_FILTER_GAINHF_AUTO => FLAG, [props.send_gain_hf_auto];

    AL_PRIORITY_FERRAL => Integer(i32::MIN, i32::MAX), [props.priority];
    AL_VIRTUAL_FERRAL => FLAG, [get: Self::is_virtual];
    AL_GROUP_FERRAL => NAME, [get: |view| view.source.group, set: Self::join];
}

impl SourceView<'_> {
    /// What can be unqueued depends on it, so it is never deferred.
    fn set_looping(&mut self, looping: bool) -> Result {
        self.change_now(|props| props.looping = looping);
        self.source.queue.file.iter().for_each(|file| file.set_looping(looping));
        Ok(())
    }

    fn set_resampler(&mut self, index: u8) -> Result {
        self.props_mut().resampler = Resampler::from_index(index.into()).unwrap_or(Resampler::DEFAULT);
        Ok(())
    }

    fn set_super_stereo(&mut self, super_stereo: bool) -> Result {
        self.check_idle()?;
        self.props_mut().spread.super_stereo = super_stereo;
        Ok(())
    }

    fn is_virtual(&mut self) -> bool {
        self.shared.desk.progress(self.row()).is_some_and(|progress| progress.is_virtual && !progress.ended)
    }

    fn timed<T>(
        &mut self,
        time: fn(&mut Self) -> std::time::Duration,
        offset: fn(&Self, std::time::Duration) -> T,
    ) -> T {
        let time = time(self);
        offset(self, time)
    }
}
