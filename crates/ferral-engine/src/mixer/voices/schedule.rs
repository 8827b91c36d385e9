//! A voice's start and stop, exact to the frame, and its ramp of the pitch, block by block. Runs on the mixer's thread,
//! only for voices that have any.

use super::envelope::GainEnvelope;
use super::pipeline::Destination;
use super::route::RoutingContext;
use super::voice::Voice;
use crate::mixer::Schedule;
use crate::mixer::clock::Clock;
use ferral_dsp::kernels::{BLOCK, Block, LANES, Step};
use std::time::Duration;

/// What a voice keeps track of on the device's clock, beside its source's `Schedule`.
#[derive(Default)]
pub(crate) struct Timing {
    /// When it is to start. Zero once it has.
    pub start: Duration,
    /// When the gains of its paths will have come down to `Routing::gain`.
    pub settles: Duration,
    /// For the ramp of the gain that is under way or to come.
    pub envelope: Option<GainEnvelope>,
}

/// The part of a block in which a voice plays.
#[derive(Clone, Copy)]
pub(crate) struct BlockSpan {
    /// The frames of the block before the voice starts.
    pub wait: usize,
    /// The frames that it then plays.
    pub frames: usize,
    /// Its stop time comes right after those.
    pub stops: bool,
}

impl Timing {
    pub fn starting_at(start: Duration) -> Self {
        Self { start, ..Self::default() }
    }

    /// Moves the frames that were read to the front of `signal` to their `span`, silences the rest, and applies the
    /// ramp of the gain.
    pub fn shape(&self, signal: &mut Block, span: BlockSpan, fades_in: bool, to: &Destination) {
        let BlockSpan { wait, frames, .. } = span;
        let signal = &mut signal[..to.frames + LANES];
        // The paths' gains start to rise with the block, so they are no longer at zero when a later sound starts.
        if fades_in && wait > 0 {
            for (sample, frame) in signal[..frames].iter_mut().zip(1u16..) {
                *sample *= f32::from(frame) / frames as f32;
            }
        }
        signal.copy_within(..frames, wait);
        signal[..wait].fill(0.0);
        signal[wait + frames..].fill(0.0);
        if let Some(envelope) = &self.envelope {
            envelope.apply(signal, to.clock);
        }
    }
}

impl Voice {
    pub fn has_schedule(&self) -> bool {
        self.props.schedule != Schedule::default() || !self.timing.start.is_zero() || self.timing.envelope.is_some()
    }

    /// The part of routing that only scheduled voices need. `attenuation` multiplies the direct path. Returns whether
    /// the gains may jump to their targets.
    #[cold]
    pub fn route_schedule(&mut self, context: &RoutingContext, attenuation: f32) -> bool {
        let mut may_jump = false;
        if self.props.schedule.gain.is_some() || self.timing.envelope.is_some() {
            may_jump = self.follow_gain_ramp(context, attenuation);
        } else {
            self.follow_plain_gain(context);
        }
        if let Some(finished) = self.props.schedule.pitch.take_if(|ramp| ramp.end <= context.now) {
            self.props.motion.pitch = finished.to;
        }
        self.routing.is_scheduled = self.has_schedule();
        may_jump
    }

    /// Does what the schedule asks for in the next block, of `frames`, and returns the voice's part of that block.
    #[inline(always)]
    pub fn follow_schedule(&mut self, clock: &Clock, frames: usize) -> BlockSpan {
        if !self.routing.is_scheduled {
            return BlockSpan { wait: 0, frames, stops: false };
        }
        self.follow_ramps(clock, frames);
        self.span_in_block(clock, frames)
    }

    fn span_in_block(&mut self, clock: &Clock, frames: usize) -> BlockSpan {
        let until_stop = self.props.schedule.stop.map_or(i64::MAX, |stop| clock.frames_until(stop));
        let end = until_stop.clamp(0, frames as i64);
        let wait = clock.frames_until(self.timing.start).clamp(0, end) as usize;
        if wait < frames && !self.timing.start.is_zero() {
            self.timing.start = Duration::ZERO;
            self.routing.invalidate();
            // A fade-in has only the end of this block, but gains move over all of it.
            self.routing.ramp_left = (self.routing.ramp_left as usize * frames / (frames - wait)) as u32;
        }
        BlockSpan { wait, frames: end as usize - wait, stops: until_stop <= frames as i64 }
    }

    /// Sets the step for a block of a pitch ramp, and asks to be routed again when that is over or the gain moves.
    fn follow_ramps(&mut self, clock: &Clock, frames: usize) {
        let Schedule { gain, pitch, .. } = &self.props.schedule;
        if let Some(pitch) = pitch {
            let mid_block = clock.time(frames / 2);
            self.playhead.step = Step::of(self.routing.speed * f64::from(pitch.at(mid_block)));
        }
        let pitch_has_arrived = pitch.is_some_and(|ramp| ramp.end <= clock.time(0));
        let gain_moves_soon = gain.is_some_and(|ramp| ramp.start <= clock.time(frames + BLOCK));
        if pitch_has_arrived || gain_moves_soon {
            self.routing.invalidate();
        }
    }
}
