//! `AL_FERRAL_scheduling`: stops, and ramps of gain and pitch, at times of the device's clock.
//!
//! While a property ramps, its row holds the value that it will end at.

use super::{Command, SourceView};
use crate::abi::*;
use crate::model::value::{AMOUNT, Choice, Kind};
use crate::model::{LockedContext, Result};
use ferral_engine::mixer::{Curve, Ramp};
use std::time::Duration;

const CURVES: Choice<Curve> =
    Choice(&[(AL_RAMP_LINEAR_FERRAL, Curve::Linear), (AL_RAMP_EXPONENTIAL_FERRAL, Curve::Exponential)]);

/// A time of the device's clock, as a program gives it.
pub(super) fn clock_time(nanoseconds: i64) -> Result<Duration> {
    match u64::try_from(nanoseconds) {
        Ok(time) => Ok(Duration::from_nanos(time)),
        Err(_) => refuse!(AL_INVALID_VALUE, "the time {nanoseconds} is below 0"),
    }
}

impl SourceView<'_> {
    #[inline(always)]
    pub(super) fn gain(&self) -> f32 {
        self.in_force(self.motion().gain, &self.props().schedule.gain)
    }

    #[inline(always)]
    pub(super) fn pitch(&self) -> f32 {
        self.in_force(self.motion().pitch, &self.props().schedule.pitch)
    }

    #[inline(always)]
    fn in_force(&self, value: f32, ramp: &Option<Ramp>) -> f32 {
        if self.source.is_scheduled { ramp.map_or(value, |ramp| ramp.at(self.now())) } else { value }
    }

    #[inline(always)]
    pub(super) fn set_gain(&mut self, gain: f32) -> Result {
        if self.source.is_scheduled && self.props().schedule.gain.is_some() {
            self.props_mut().schedule.gain = None;
        }
        self.motion_mut().gain = gain;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn set_pitch(&mut self, pitch: f32) -> Result {
        if self.source.is_scheduled && self.props().schedule.pitch.is_some() {
            self.props_mut().schedule.pitch = None;
        }
        self.motion_mut().pitch = pitch;
        Ok(())
    }

    fn now(&self) -> Duration {
        self.shared.desk.status().clock()
    }

    fn stop_at(&mut self, time: Duration) {
        if !self.is_active() {
            return;
        }
        if time < self.now() {
            return self.obey(Command::Stop);
        }
        self.source.is_scheduled = true;
        self.change_now(|props| props.schedule.stop = Some(time));
    }

    /// A stop belongs to one play.
    #[inline]
    pub(super) fn cancel_stop(&mut self) {
        if self.source.is_scheduled && self.props().schedule.stop.is_some() {
            self.change_now(|props| props.schedule.stop = None);
        }
    }
}

impl LockedContext<'_> {
    pub fn stop_sources_at(&mut self, names: &[ALuint], time: i64) -> Result {
        let time = clock_time(time)?;
        self.all_or_none(names, |current, name| {
            current.find_source(name).into_iter().for_each(|mut source| source.stop_at(time))
        })
    }

    /// Ramps `property` of each source to its own target, between two times.
    pub fn ramp_sources(
        &mut self,
        names: &[ALuint],
        property: ALenum,
        curve: ALenum,
        targets: &[f32],
        [start, end]: [i64; 2],
    ) -> Result {
        if !matches!(property, AL_GAIN | AL_PITCH) {
            return refuse!(AL_INVALID_ENUM, "{property:#06x} is neither AL_GAIN nor AL_PITCH");
        }
        let Some(curve) = CURVES.meaning(curve) else {
            return refuse!(AL_INVALID_ENUM, "there is no curve {curve:#06x}");
        };
        if end < start {
            return refuse!(AL_INVALID_VALUE, "the end {end} is before the start {start}");
        }
        for target in targets {
            AMOUNT.parse(&[*target]).map_err(|error| error.about(format_args!("a target:")))?;
        }
        let start = clock_time(start)?.max(self.shared.desk.status().clock());
        let (end, mut targets) = (clock_time(end)?.max(start), targets.iter());
        self.all_or_none(names, |current, name| {
            let (Some(mut source), Some(&to)) = (current.find_source(name), targets.next()) else { return };
            let from = if property == AL_GAIN { source.gain() } else { source.pitch() };
            let ramp = Some(Ramp { from, to, start, end, curve });
            source.source.is_scheduled = true;
            let props = source.props_mut();
            if property == AL_GAIN {
                (props.motion.gain, props.schedule.gain) = (to, ramp);
            } else {
                (props.motion.pitch, props.schedule.pitch) = (to, ramp);
            }
        })
    }
}
