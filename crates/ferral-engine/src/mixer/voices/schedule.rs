//! A voice's start and stop, exact to the frame, and its ramps of the pitch, block by block. Runs on the mixer's
//! thread, only for voices that have any.

use super::envelope::{GainEnvelope, PATH_MEMORY};
use super::pipeline::Destination;
use super::route::RoutingContext;
use super::voice::Voice;
use crate::mixer::Ramps;
use crate::mixer::clock::Clock;
use ferral_dsp::kernels::{BLOCK, Block, MAX_LANES, Step};
use std::time::Duration;

/// What a voice keeps track of on the device's clock, beside its source's stop time.
#[derive(Default)]
pub(crate) struct Timing {
    /// When it is to start. Zero once it has.
    pub start: Duration,
    /// `start` is not the program's, but the end of a wait for the level to be traced.
    pub is_held: bool,
    /// When the gains of its paths will have come down to `Routing::gain`.
    pub settles: Duration,
    /// Its source's ramps. Only a calling thread drops them.
    pub ramps: Option<Box<Ramps>>,
    /// It has one while there are ramps of the gain, under way or to come.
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

    /// The voice's frames have been read into the front of `signal`. Moves them to their `span` of the block, silences
    /// the rest, and applies the ramp of the gain.
    pub fn shape(&self, signal: &mut Block, span: BlockSpan, fades_in: bool, to: &Destination) {
        let BlockSpan { wait, frames, .. } = span;
        let signal = &mut signal[..to.frames + MAX_LANES];
        // The paths' gains start to rise with the block, so they are no longer at zero when a later sound starts.
        if fades_in && wait > 0 {
            for (sample, frame) in signal[..frames].iter_mut().zip(1u16..) {
                *sample *= f32::from(frame) / frames as f32;
            }
        }
        signal.copy_within(..frames, wait);
        signal[..wait].fill(0.0);
        signal[wait + frames..].fill(0.0);
        if let Some(envelope) = &self.envelope
            && let Some(ramps) = &self.ramps
        {
            envelope.apply(&ramps.gain, signal, to.clock);
        }
    }
}

impl Voice {
    pub fn has_schedule(&self) -> bool {
        let Timing { start, ramps, envelope, .. } = &self.timing;
        let has_ramps = ramps.as_ref().is_some_and(|ramps| !ramps.is_empty());
        has_ramps || self.props.stop_time.is_some() || !start.is_zero() || envelope.is_some()
    }

    /// The part of routing that only scheduled voices need. `attenuation` multiplies the direct path. Returns whether
    /// the gains may jump to their targets.
    #[cold]
    pub fn route_schedule(&mut self, context: &RoutingContext, attenuation: f32) -> bool {
        let mut may_jump = false;
        if self.timing.ramps.as_ref().is_some_and(|ramps| !ramps.gain.is_empty()) || self.timing.envelope.is_some() {
            may_jump = self.follow_gain_ramp(context, attenuation);
        } else {
            self.follow_plain_gain(context);
        }
        if let Some(pitch) = self.timing.ramps.as_mut().and_then(|ramps| ramps.pitch.finish(context.now)) {
            self.props.motion.pitch = pitch;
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
        let until_stop = self.props.stop_time.map_or(i64::MAX, |stop| clock.frames_until(stop));
        let end = until_stop.clamp(0, frames as i64);
        let wait = clock.frames_until(self.timing.start).clamp(0, end) as usize;
        if wait < frames && !self.timing.start.is_zero() {
            self.timing.start = Duration::ZERO;
            self.routing.invalidate();
            // A fade-in has only the end of this block, but gains move over all of it.
            if !self.routing.starts_abruptly() {
                self.routing.ramp_left = (self.routing.ramp_left as usize * frames / (frames - wait)) as u32;
            }
        }
        BlockSpan { wait, frames: end as usize - wait, stops: until_stop <= frames as i64 }
    }

    /// Sets the step for a block of a pitch ramp, and asks to be routed again when that is over or the gain moves.
    fn follow_ramps(&mut self, clock: &Clock, frames: usize) {
        let Some(Ramps { gain, pitch }) = self.timing.ramps.as_deref() else { return };
        let now = clock.time(0);
        if let Some(pitch) = pitch.at(clock.time(frames / 2)) {
            self.playhead.step = Step::of(self.routing.speed * f64::from(pitch));
        }
        if let Some(envelope) = &mut self.timing.envelope
            && let Some(value) = gain.at(clock.time(frames))
        {
            envelope.value = value;
        }
        let pitch_has_arrived = pitch.0.last().is_some_and(|ramp| ramp.end <= now);
        let gain_moves_soon = gain.moves_within(now.saturating_sub(PATH_MEMORY)..=clock.time(frames + BLOCK));
        if pitch_has_arrived || gain_moves_soon {
            self.routing.invalidate();
        }
    }
}
