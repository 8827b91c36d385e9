//! A voice's ramp of the gain, exact to the frame. Runs on the mixer's thread, only for voices that have one.
//!
//! While it runs, the paths are routed before each block for its greatest value nearby, the *ceiling*, and the signal
//! is multiplied by its share of that. So gain limits and budgets see about the gain that is heard.

use super::clock::Clock;
use super::route::Setting;
use super::voice::Voice;
use super::{Curve, Ramp};
use std::time::Duration;

/// How long filters, and the lag between the ears, go on giving what the signal was.
const AFTERGLOW: Duration = Duration::from_millis(20);
/// How long the paths of a source that keeps moving take to arrive at a lower gain.
const SETTLING: Duration = Duration::from_millis(80);
/// The most that what a filter remembers is raised by when a ramp is cancelled. It may be of a louder moment.
const MOST_RAISE: f32 = 16.0;

#[derive(Clone, Copy)]
pub(super) struct Envelope {
    ramp: Ramp,
    /// `None` while the paths are on their way from another gain. They then trail the ramp by themselves.
    ceiling: Option<f32>,
}

impl Envelope {
    fn at(&self, time: Duration) -> f32 {
        self.ceiling.map_or(1.0, |ceiling| self.ramp.at(time) / ceiling)
    }

    /// Multiplies the block that is about to be rendered.
    pub fn shape(&self, block: &mut [f32], clock: &Clock) {
        let (Self { ramp, .. }, Some(ceiling)) = (self, self.ceiling) else { return };
        let (start, end) = (clock.frames_until(ramp.start), clock.frames_until(ramp.end));
        let [first, last] = [start, end.max(start)].map(|frame| frame.clamp(0, block.len() as i64) as usize);
        let [mut gain, goal] =
            [first, last].map(|frame| ramp.along((frame as i64 - start) as f32 / (end - start) as f32) / ceiling);
        let (factor, increment) = match ramp.curve {
            Curve::Exponential if gain > 0.0 => ((goal / gain).powf(((last - first) as f32).recip()), 0.0),
            _ => (1.0, (goal - gain) / (last - first) as f32),
        };
        block[..first].iter_mut().for_each(|sample| *sample *= ramp.from / ceiling);
        for sample in &mut block[first..last] {
            *sample *= gain;
            gain = gain * factor + increment;
        }
        block[last..].iter_mut().for_each(|sample| *sample *= ramp.to / ceiling);
    }
}

impl Voice {
    /// Takes the source's gain as the one to route for. Returns whether the paths may jump to it.
    #[inline(always)]
    pub fn follow_gain(&mut self, setting: &Setting) -> bool {
        if self.props.schedule.gain.is_some() || self.envelope.is_some() {
            return self.follow_gain_ramp(setting);
        }
        if self.props.motion.gain < self.gain {
            self.settles = setting.now + SETTLING;
        }
        self.gain = self.props.motion.gain;
        false
    }

    #[cold]
    fn follow_gain_ramp(&mut self, setting: &Setting) -> bool {
        let now = setting.now;
        if let Some(finished) = self.props.schedule.gain.take_if(|ramp| ramp.end + AFTERGLOW <= now) {
            self.props.motion.gain = finished.to;
        }
        let (ramp, last) = (self.props.schedule.gain, self.envelope);
        let (wanted, before) =
            (ramp.map_or(self.props.motion.gain, |ramp| ramp.at(now)), last.map_or(1.0, |last| last.at(now)));
        let has_jumped =
            ramp != last.map(|last| last.ramp) && (self.gain * before - wanted).abs() > 0.02 * wanted + Ramp::FLOOR;
        if has_jumped && !self.silent {
            self.settles = now + SETTLING;
        }

        let ceiling = ramp.map(|ramp| ramp.at(now.saturating_sub(AFTERGLOW)).max(ramp.at(setting.horizon())));
        let was_trailing = last.is_some_and(|last| last.ceiling.is_none()) && self.gain > 0.0;
        let ceiling = ceiling.filter(|&ceiling| {
            let can_take_over = self.silent || now >= self.settles && (!was_trailing || 4.0 * wanted >= ceiling);
            can_take_over && ceiling > f32::MIN_POSITIVE && self.props.min_gain == 0.0
        });
        self.envelope = ramp.map(|ramp| Envelope { ramp, ceiling });
        let old_gain = std::mem::replace(&mut self.gain, ceiling.unwrap_or(wanted));
        let after = self.envelope.map_or(1.0, |envelope| envelope.at(now));
        if ceiling.is_some() && (self.silent || old_gain == 0.0) {
            return after <= 2.0 * Ramp::FLOOR;
        }
        // What is heard is the product of envelope and path, so the paths make up for a change of envelope.
        let factor =
            if after > 0.0 && before > 0.0 || ceiling.is_none() { before / after } else { self.gain / old_gain };
        if factor != 1.0 && factor.is_finite() {
            let raise = if factor > f32::MIN_POSITIVE { factor.recip() } else { 0.0 };
            let raise = if has_jumped { raise.min(MOST_RAISE) } else { raise };
            self.strands.iter_mut().for_each(|strand| strand.rescale(factor, raise));
        }
        false
    }
}
