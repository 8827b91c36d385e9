//! A voice's start, stop and ramps, exact to the frame. Runs on the mixer's thread, only for voices that have any.

use super::clock::Clock;
use super::voice::Voice;
use super::{Curve, GAIN_LIMIT, Ramp};
use crate::dsp::Step;
use std::time::Duration;

impl Ramp {
    fn peak(&self) -> f32 {
        self.from.max(self.to).max(f32::MIN_POSITIVE)
    }
}

impl Voice {
    #[inline(always)]
    pub fn is_scheduled(&self) -> bool {
        self.props.schedule != Default::default() || !self.start.is_zero()
    }

    /// Replaces the gain and pitch by what their ramps say. Returns whether the paths may jump to their new gains.
    #[cold]
    pub fn follow_schedule(&mut self, now: Duration, gain: &mut f32, pitch: &mut f32) -> bool {
        let schedule = &mut self.props.schedule;
        for (ramp, value, kept) in [
            (&mut schedule.gain, &mut *gain, &mut self.props.motion.gain),
            (&mut schedule.pitch, pitch, &mut self.props.motion.pitch),
        ] {
            if let Some(finished) = ramp.take_if(|ramp| ramp.end <= now) {
                (*value, *kept) = (finished.to, finished.to);
            }
        }
        *gain = schedule.gain.map_or(*gain, |ramp| ramp.peak());
        let level = |envelope: Option<Ramp>| envelope.map_or(1.0, |ramp| ramp.at(now) / ramp.peak());
        let (before, after) = (level(std::mem::replace(&mut self.envelope, schedule.gain)), level(schedule.gain));
        // What is heard is the product of envelope and path, so the paths make up for a change of envelope.
        let jump = before > after * GAIN_LIMIT;
        if before != after && !jump {
            self.strands.iter_mut().for_each(|strand| strand.scale(before / after));
        }
        jump
    }

    /// The frames of this block before the voice's start, and before its stop if that falls within it or at its end.
    pub fn bounds(&mut self, clock: &Clock, frames: usize) -> (usize, Option<usize>) {
        let stop =
            self.props.schedule.stop.map(|stop| clock.frames_until(stop).max(0)).filter(|&stop| stop <= frames as i64);
        let stop = stop.map(|stop| stop as usize);
        let wait = clock.frames_until(self.start).clamp(0, stop.unwrap_or(frames) as i64) as usize;
        if wait < frames && !self.start.is_zero() {
            (self.start, self.stale) = (Duration::ZERO, true);
            // A fade-in has only the end of this block, but gains move over all of it.
            self.ramp = (self.ramp as usize * frames / (frames - wait)) as u32;
        }
        (wait, stop)
    }

    /// Sets the step for a block of a pitch ramp, and asks to be routed again when a ramp is over.
    pub fn follow_ramps(&mut self, clock: &Clock, frames: usize) {
        if let Some(pitch) = &self.props.schedule.pitch {
            self.step = Step::of(self.speed * f64::from(pitch.at(clock.time(frames / 2))));
        }
        let now = clock.time(0);
        self.stale |= [self.envelope, self.props.schedule.pitch].iter().flatten().any(|ramp| ramp.end <= now);
    }
}

/// Moves the `frames` at the front of a block to start after `wait`, eased in if need be, and silences the rest.
pub(super) fn confine(block: &mut [f32], wait: usize, frames: usize, ease_in: bool) {
    if ease_in {
        block[..frames].iter_mut().zip(1u16..).for_each(|(sample, frame)| *sample *= f32::from(frame) / frames as f32);
    }
    block.copy_within(..frames, wait);
    block[..wait].fill(0.0);
    block[wait + frames..].fill(0.0);
}

/// Applies a ramp of the gain to a block, as a share of its louder end.
pub(super) fn shape(block: &mut [f32], ramp: &Ramp, clock: &Clock) {
    let (start, end) = (clock.frames_until(ramp.start), clock.frames_until(ramp.end));
    let [first, last] = [start, end.max(start)].map(|frame| frame.clamp(0, block.len() as i64) as usize);
    let [mut gain, goal] =
        [first, last].map(|frame| ramp.along((frame as i64 - start) as f32 / (end - start) as f32) / ramp.peak());
    let (factor, increment) = match ramp.curve {
        Curve::Exponential if gain > 0.0 => ((goal / gain).powf(((last - first) as f32).recip()), 0.0),
        _ => (1.0, (goal - gain) / (last - first) as f32),
    };
    block[..first].iter_mut().for_each(|sample| *sample *= ramp.from / ramp.peak());
    for sample in &mut block[first..last] {
        *sample *= gain;
        gain = gain * factor + increment;
    }
    block[last..].iter_mut().for_each(|sample| *sample *= ramp.to / ramp.peak());
}
