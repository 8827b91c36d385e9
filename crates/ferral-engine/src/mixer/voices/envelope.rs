//! A voice's ramp of the gain, exact to the frame. Runs on the mixer's thread, only for voices that have one.
//!
//! While it runs, the paths are routed before each block for its greatest value nearby, the *ceiling*, and the signal
//! is multiplied by its share of that. So gain limits and budgets see about the gain that is heard.

use super::route::Setting;
use super::voice::Voice;
use crate::mixer::clock::Clock;
use crate::mixer::{Curve, Props, Ramp};
use std::time::Duration;

/// How long filters, and the lag between the ears, go on giving what the signal was.
const AFTERGLOW: Duration = Duration::from_millis(20);
/// How long the paths of a source that keeps moving take to arrive at a lower gain.
const SETTLING: Duration = Duration::from_millis(80);
/// A share of a gain that is no jump, and a factor in one block that is no steep rise.
const SLIGHT: f32 = 0.02;
const GENTLE_RISE: f32 = 1.25;
/// The most that what a filter remembers is raised by when a ramp is cancelled. It may be of a louder moment.
const MOST_RAISE: f32 = 16.0;

#[derive(Clone, Copy)]
pub(crate) struct Envelope {
    ramp: Ramp,
    /// The source's gain at which `AL_MAX_GAIN` holds it back.
    limit: f32,
    /// `None` where multiplying the signal would overshoot. The paths then trail the ramp by themselves.
    ceiling: Option<f32>,
}

impl Envelope {
    fn at(&self, time: Duration) -> f32 {
        self.ceiling.map_or(1.0, |ceiling| self.ramp.at(time).min(self.limit) / ceiling)
    }

    /// Multiplies the block that is about to be rendered.
    pub fn shape(&self, block: &mut [f32], clock: &Clock) {
        let (Self { ramp, limit, .. }, Some(ceiling)) = (self, self.ceiling) else { return };
        let (start, end) = (clock.frames_until(ramp.start), clock.frames_until(ramp.end));
        let [first, last] = [start, end.max(start)].map(|frame| frame.clamp(0, block.len() as i64) as usize);
        let [mut gain, goal] =
            [first, last].map(|frame| ramp.along((frame as i64 - start) as f32 / (end - start) as f32) / ceiling);
        let (factor, increment) = match ramp.curve {
            Curve::Exponential if gain > 0.0 => ((goal / gain).powf(((last - first) as f32).recip()), 0.0),
            _ => (1.0, (goal - gain) / (last - first) as f32),
        };
        let most = limit / ceiling;
        let [before, after] = [ramp.from, ramp.to].map(|gain| (gain / ceiling).min(most));
        block[..first].iter_mut().for_each(|sample| *sample *= before);
        for sample in &mut block[first..last] {
            *sample *= gain.min(most);
            gain = gain * factor + increment;
        }
        block[last..].iter_mut().for_each(|sample| *sample *= after);
    }
}

impl Voice {
    /// Sets the gain to route for, on a direct path that `attenuation` multiplies. Returns whether the paths may jump.
    #[inline(always)]
    pub fn follow_gain(&mut self, setting: &Setting, attenuation: f32) -> bool {
        if self.props.schedule.gain.is_some() || self.envelope.is_some() {
            return self.follow_gain_ramp(setting, attenuation);
        }
        if self.props.motion.gain < (1.0 - SLIGHT) * self.gain {
            self.settles = setting.now + SETTLING;
        }
        self.gain = self.props.motion.gain;
        false
    }

    #[cold]
    fn follow_gain_ramp(&mut self, setting: &Setting, attenuation: f32) -> bool {
        let now = setting.now;
        if let Some(finished) = self.props.schedule.gain.take_if(|ramp| ramp.end + AFTERGLOW <= now) {
            self.props.motion.gain = finished.to;
        }
        let (ramp, last) = (self.props.schedule.gain, self.envelope);
        let limit = (self.props.max_gain / attenuation).min(f32::MAX);
        let wanted = ramp.map_or(self.props.motion.gain, |ramp| ramp.at(now));
        let (old_gain, before) = (self.gain.min(limit), last.map_or(1.0, |last| last.at(now)));
        let miss = (old_gain * before - wanted.min(limit)).abs();
        let has_jumped = ramp != last.map(|last| last.ramp) && miss > SLIGHT * wanted + Ramp::FLOOR;
        if has_jumped && !self.silent {
            self.settles = now + SETTLING;
        }

        let ceiling = ramp.and_then(|ramp| self.ceiling(&ramp, setting, limit, before));
        (self.envelope, self.gain) = (ramp.map(|ramp| Envelope { ramp, limit, ceiling }), ceiling.unwrap_or(wanted));
        let after = self.envelope.map_or(1.0, |envelope| envelope.at(now));
        if ceiling.is_some() && (self.silent || old_gain == 0.0) {
            return after <= 2.0 * Ramp::FLOOR;
        }
        // What is heard is the product of envelope and path, so the paths make up for a change of envelope.
        let factor = if after > 0.0 { before / after } else { self.gain / old_gain };
        if factor != 1.0 && factor.is_finite() {
            let raise = if factor > f32::MIN_POSITIVE { factor.recip() } else { 0.0 };
            let raise = if has_jumped { raise.min(MOST_RAISE) } else { raise };
            self.strands.iter_mut().for_each(|strand| strand.rescale(factor, raise));
        }
        false
    }

    /// The ceiling for the next block, if the signal can be multiplied. The last envelope has come to `before`.
    fn ceiling(&self, ramp: &Ramp, setting: &Setting, limit: f32, before: f32) -> Option<f32> {
        let Props { min_gain, max_gain, sends, .. } = &self.props;
        let [earlier, wanted, later] =
            [setting.now.saturating_sub(AFTERGLOW), setting.now, setting.horizon()].map(|time| ramp.at(time));
        // A send is not attenuated as the direct path is, so it meets the limit at another gain.
        let has_two_limits =
            sends.iter().any(|send| send.slot.is_some()) && (limit - max_gain).abs() > SLIGHT * max_gain;
        let is_bounded_unevenly = *min_gain > 0.0 || has_two_limits && earlier.max(later) > limit.min(*max_gain);
        let [earlier, wanted, later] = [earlier, wanted, later].map(|gain| gain.min(limit));
        let ceiling = earlier.max(later);

        // A steep rise would also raise what is left in the paths of an earlier, higher gain.
        let was_trailing = self.envelope.is_some_and(|last| last.ceiling.is_none()) && self.gain > 0.0;
        let is_settled = setting.now >= self.settles && (!was_trailing || 4.0 * wanted >= ceiling);
        let is_safe = self.silent || is_settled || before == 0.0 || wanted > 0.0 && later <= GENTLE_RISE * wanted;
        (is_safe && !is_bounded_unevenly && ceiling > f32::MIN_POSITIVE).then_some(ceiling)
    }
}
