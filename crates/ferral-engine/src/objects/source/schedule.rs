//! Stops, and ramps of gain and pitch, at times of the device's clock.
//!
//! While a property ramps, its row holds the value that it will end at.

use super::transport::Transport;
use super::view::SourceView;
use crate::Result;
use crate::mixer::{Curve, Ramp};
use crate::objects::context::ContextView;
use crate::objects::ids::SourceId;
use crate::property::{AMOUNT, Rule};
use ferral_dsp::NoTraps;
use std::ops::Range;
use std::time::Duration;

/// A property that can be ramped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ramped {
    /// The gain.
    Gain,
    /// The pitch.
    Pitch,
}

impl SourceView<'_> {
    #[inline(always)]
    pub(super) fn load_gain(&self) -> f32 {
        self.in_force(self.motion().gain, &self.props().schedule.gain)
    }

    #[inline(always)]
    pub(super) fn load_pitch(&self) -> f32 {
        self.in_force(self.motion().pitch, &self.props().schedule.pitch)
    }

    #[inline(always)]
    fn in_force(&self, value: f32, ramp: &Option<Ramp>) -> f32 {
        if self.source.is_scheduled { ramp.as_ref().map_or(value, |ramp| self.ramped_now(ramp)) } else { value }
    }

    #[inline(never)]
    fn ramped_now(&self, ramp: &Ramp) -> f32 {
        let _mode = NoTraps::enter();
        ramp.at(self.now())
    }

    #[inline(always)]
    pub(super) fn store_gain(&mut self, gain: f32) -> Result {
        if self.source.is_scheduled && self.props().schedule.gain.is_some() {
            self.props_mut().schedule.gain = None;
        }
        self.motion_mut().gain = gain;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn store_pitch(&mut self, pitch: f32) -> Result {
        if self.source.is_scheduled && self.props().schedule.pitch.is_some() {
            self.props_mut().schedule.pitch = None;
        }
        self.motion_mut().pitch = pitch;
        self.tell_file_of_speed();
        Ok(())
    }

    fn now(&self) -> Duration {
        self.shared.mixer.status().clock()
    }

    /// Stops a source that is playing or paused, exact to the frame. A time in the past means now.
    pub fn stop_at(&mut self, time: Duration) {
        if !self.is_active() {
            return;
        }
        if time < self.now() {
            return self.obey(Transport::Stop);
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

    fn ramp(&mut self, property: Ramped, curve: Curve, to: f32, Range { start, end }: Range<Duration>) {
        let from = if property == Ramped::Gain { self.gain() } else { self.pitch() };
        let ramp = Some(Ramp { from, to, start, end, curve });
        self.source.is_scheduled = true;
        let props = self.props_mut();
        if property == Ramped::Gain {
            props.motion.gain = to;
            props.schedule.gain = ramp;
        } else {
            props.motion.pitch = to;
            props.schedule.pitch = ramp;
            self.tell_file_of_speed();
        }
    }
}

impl ContextView<'_> {
    /// Stops all the sources at a time, or none.
    pub fn stop_sources_at(&mut self, ids: impl Iterator<Item = SourceId> + Clone, time: Duration) -> Result {
        self.check_sources(ids.clone())?;
        for id in ids {
            self.source(id)?.stop_at(time);
        }
        Ok(())
    }

    /// Ramps `property` of all the sources, or of none, from its present value to each one's own target.
    pub fn ramp_sources(
        &mut self,
        targets: impl Iterator<Item = (SourceId, f32)> + Clone,
        property: Ramped,
        curve: Curve,
        times: Range<Duration>,
    ) -> Result {
        if times.end < times.start {
            return refuse!(InvalidValue, "the end {:?} is before the start {:?}", times.end, times.start);
        }
        for (_, target) in targets.clone() {
            AMOUNT.check(target).map_err(|error| error.about(format_args!("a target:")))?;
        }
        self.check_sources(targets.clone().map(|(id, _)| id))?;
        let start = times.start.max(self.shared.mixer.status().clock());
        for (id, target) in targets {
            self.source(id)?.ramp(property, curve, target, start..times.end.max(start));
        }
        Ok(())
    }
}
