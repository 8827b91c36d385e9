//! Stops, and ramps of gain and pitch, at times of the device's clock.
//!
//! While a property ramps, its row holds the value that it will end at.

use super::transport::Transport;
use super::view::SourceView;
use crate::Result;
use crate::mixer::{Curve, RampQueue, Ramped};
use crate::objects::context::ContextView;
use crate::objects::ids::SourceId;
use crate::property::{AMOUNT, Rule};
use ferral_dsp::NoTraps;
use std::fmt::Display;
use std::ops::Range;
use std::time::Duration;

/// Refuses a ramp that cannot be, and returns its times, with those in the past moved to `now`.
pub(crate) fn check_ramp(
    targets: impl Iterator<Item = f32>,
    times: Range<Duration>,
    now: Duration,
) -> Result<Range<Duration>> {
    if times.end < times.start {
        return refuse!(InvalidValue, "the end {:?} is before the start {:?}", times.end, times.start);
    }
    for target in targets {
        AMOUNT.check(target).map_err(|error| error.about(format_args!("a target:")))?;
    }
    Ok(times.start.max(now)..times.end.max(now))
}

/// Clears the ramps that are over out of a queue of `owner`'s, and refuses one more than it may hold.
pub(crate) fn check_room(owner: impl Display, queue: &mut RampQueue, times: &Range<Duration>, now: Duration) -> Result {
    queue.forget_past(now);
    if !queue.has_room_for(times) {
        return refuse!(OutOfMemory, "{owner} has {} ramps of that property to come already", RampQueue::MOST_RAMPS);
    }
    Ok(())
}

impl SourceView<'_> {
    #[inline(always)]
    pub(super) fn load_gain(&self) -> f32 {
        self.in_force(Ramped::Gain, self.motion().gain)
    }

    #[inline(always)]
    pub(super) fn load_pitch(&self) -> f32 {
        self.in_force(Ramped::Pitch, self.motion().pitch)
    }

    #[inline(always)]
    fn in_force(&self, property: Ramped, plain: f32) -> f32 {
        if self.source.is_scheduled { self.ramped_now(property).unwrap_or(plain) } else { plain }
    }

    #[inline(never)]
    fn ramped_now(&self, property: Ramped) -> Option<f32> {
        let _mode = NoTraps::enter();
        self.source.ramps.as_ref()?.of(property).at(self.schedule_time())
    }

    /// The highest pitch that it has or is going to have, its groups' included.
    pub(super) fn highest_pitch(&self) -> f64 {
        let to_come = self.schedule_time()..=Duration::MAX;
        let ramped = self.source.ramps.as_ref().map_or(0.0, |ramps| ramps.pitch.highest(to_come));
        f64::from(ramped.max(self.motion().pitch)) * self.shared.groups.highest_pitch(self.group(), self.shared.now())
    }

    #[inline(always)]
    pub(super) fn store_gain(&mut self, gain: f32) -> Result {
        if self.source.is_scheduled {
            self.cancel_ramps(Ramped::Gain);
        }
        self.motion_mut().gain = gain;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn store_pitch(&mut self, pitch: f32) -> Result {
        if self.source.is_scheduled {
            self.cancel_ramps(Ramped::Pitch);
        }
        self.motion_mut().pitch = pitch;
        self.tell_file_of_speed();
        Ok(())
    }

    #[inline(never)]
    fn cancel_ramps(&mut self, property: Ramped) {
        if let Some(ramps) = &mut self.source.ramps
            && !ramps.of(property).is_empty()
        {
            ramps.of_mut(property).0.clear();
            self.publish_ramps();
        }
    }

    /// Where its schedule stands: now, unless its group is paused.
    fn schedule_time(&self) -> Duration {
        if self.source.is_held { self.source.held_since } else { self.shared.now() }
    }

    /// If its group is paused, moves its schedule on so that it stands at `time` as it stood at the pause. This comes
    /// before each addition, whose times are then held from when it was made.
    #[inline]
    pub(crate) fn carry_schedule_to(&mut self, time: Duration) {
        if !self.source.is_held {
            return;
        }
        let since = std::mem::replace(&mut self.source.held_since, time);
        let lag = time.saturating_sub(since);
        if self.source.start > since {
            self.source.start = self.source.start.saturating_add(lag);
        }
        if let Some(ramps) = &mut self.source.ramps {
            ramps.delay(lag);
        }
        if let Some(stop) = self.props().stop_time {
            self.change_now(|props| props.stop_time = Some(stop.saturating_add(lag)));
        }
    }

    /// Stops a source that is playing or paused, exact to the frame. A time in the past means now.
    pub fn stop_at(&mut self, time: Duration) {
        if !self.is_active() {
            return;
        }
        let now = self.shared.now();
        if time < now {
            return self.obey(Transport::Stop);
        }
        self.carry_schedule_to(now);
        self.source.is_scheduled = true;
        self.change_now(|props| props.stop_time = Some(time));
    }

    /// A scheduled stop belongs to one play, so a restart cancels it.
    #[inline]
    pub(super) fn cancel_stop(&mut self) {
        if self.source.is_scheduled && self.props().stop_time.is_some() {
            self.change_now(|props| props.stop_time = None);
        }
    }

    fn check_room_for_ramp(&mut self, property: Ramped, times: &Range<Duration>, now: Duration) -> Result {
        self.carry_schedule_to(now);
        check_room(self.id, self.source.ramps.get_or_insert_default().of_mut(property), times, now)
    }

    fn ramp(&mut self, property: Ramped, curve: Curve, target: f32, times: Range<Duration>) {
        self.source.is_scheduled = true;
        let plain = if property == Ramped::Gain { self.motion().gain } else { self.motion().pitch };
        let last = self.source.ramps.get_or_insert_default().of_mut(property).add(plain, curve, target, times);
        if property == Ramped::Gain {
            self.motion_mut().gain = last;
        } else {
            self.motion_mut().pitch = last;
            self.tell_file_of_speed();
        }
        self.publish_ramps();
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

    /// Ramps `property` of all the sources, or of none, each to its own target. A ramp that overlaps no other is queued,
    /// and one that does replaces the rest from its own start.
    pub fn ramp_sources(
        &mut self,
        targets: impl Iterator<Item = (SourceId, f32)> + Clone,
        property: Ramped,
        curve: Curve,
        times: Range<Duration>,
    ) -> Result {
        let now = self.shared.now();
        let times = check_ramp(targets.clone().map(|(_, target)| target), times, now)?;
        for (id, _) in targets.clone() {
            self.source(id)?.check_room_for_ramp(property, &times, now)?;
        }
        for (id, target) in targets {
            self.source(id)?.ramp(property, curve, target, times.clone());
        }
        Ok(())
    }
}
