//! A voice's start and stop, exact to the frame, and its ramp of the pitch, block by block. Runs on the mixer's thread,
//! only for voices that have any.

use super::voice::Voice;
use crate::mixer::Schedule;
use crate::mixer::clock::Clock;
use ferral_dsp::kernels::{BLOCK, Step};
use std::time::Duration;

impl Voice {
    #[inline(always)]
    pub fn is_scheduled(&self) -> bool {
        self.props.schedule != Default::default() || !self.start.is_zero()
    }

    /// Makes the end of a pitch ramp that is over the source's pitch.
    #[cold]
    pub fn end_pitch_ramp(&mut self, now: Duration) {
        if let Some(finished) = self.props.schedule.pitch.take_if(|ramp| ramp.end <= now) {
            self.props.motion.pitch = finished.to;
        }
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

    /// Sets the step for a block of a pitch ramp, and asks to be routed again when that is over or the gain moves.
    pub fn follow_ramps(&mut self, clock: &Clock, frames: usize) {
        if let Some(pitch) = &self.props.schedule.pitch {
            self.step = Step::of(self.speed * f64::from(pitch.at(clock.time(frames / 2))));
        }
        let Schedule { gain, pitch, .. } = &self.props.schedule;
        self.stale |= pitch.is_some_and(|ramp| ramp.end <= clock.time(0));
        self.stale |= gain.is_some_and(|ramp| ramp.start <= clock.time(frames + BLOCK));
    }
}

/// Moves the `frames` at the front of a block to start after `wait`, eased in if need be, and silences the rest.
pub(crate) fn confine(block: &mut [f32], wait: usize, frames: usize, ease_in: bool) {
    if ease_in {
        block[..frames].iter_mut().zip(1u16..).for_each(|(sample, frame)| *sample *= f32::from(frame) / frames as f32);
    }
    block.copy_within(..frames, wait);
    block[..wait].fill(0.0);
    block[wait + frames..].fill(0.0);
}
