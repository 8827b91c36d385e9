//! One play of a source, from its cue to the end of its fade. It is set up on a calling thread, then is the mixer's.
//!
//! The mixer knows nothing of pausing or seeking: the source releases its voice, which fades out on its own copy of the
//! properties, and starts another.

use super::budget::Standing;
use super::channel::VoiceChannel;
use super::playhead::{Playhead, QueueRefs};
use super::route::Routing;
use super::schedule::Timing;
use crate::geometry::Arrivals;
use crate::mixer::handover::intrusive_stack::{IntrusiveStack, Stackable};
use crate::mixer::handover::progress::ProgressReport;
use crate::mixer::{Cue, Motion, Progress, Props, Ramps, Row};
use ferral_dsp::kernels::Prefetch;
use ferral_dsp::pcm::Channels;
use ferral_dsp::spatial::Aim;
use std::sync::Arc;

/// A voice's life. It only ever moves down this list, and may skip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VoicePhase {
    Playing,
    /// It has run out of data. Its last sample dies away and its filters ring, for at most so many frames.
    RingingOut(u32),
    /// Its gains are on their way to zero.
    FadingOut,
    /// It makes no more sound, and is about to be handed back.
    Done,
}

/// What is left of a voice's data after a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DataLeft {
    More,
    /// The data is over, but its last sample is still dying away.
    Tail,
    Nothing,
}

/// The source that a voice plays for.
#[derive(Default)]
pub(crate) struct VoiceOwner {
    /// `None` once the source has released the voice, or has been told that it ended.
    pub row: Option<Row>,
    /// The index of the source's context among the mixer's scenes.
    pub scene: u32,
    /// The number of this play among those of its row.
    pub epoch: u64,
    /// The number of this play among those of all rows.
    pub serial: u64,
    /// Where progress is published. Only a calling thread drops it.
    pub report: Option<Arc<ProgressReport>>,
}

/// The parts that every block reads come first, so that they share a few cache lines.
#[repr(C, align(64))]
pub(crate) struct Voice {
    pub playhead: Playhead,
    pub channels: Vec<VoiceChannel>,
    pub phase: VoicePhase,
    pub routing: Routing,
    pub owner: VoiceOwner,
    pub standing: Standing,
    /// What the channels of its data stand for.
    pub layout: Channels,
    /// Changed only by `set_props` and `set_motion`, and by a ramp that ends.
    pub props: Props,
    pub timing: Timing,
    /// How the level lets it be heard. None until it has first been traced.
    pub arrivals: Option<Arrivals>,
    below: IntrusiveStack<Self>,
}

impl Default for Voice {
    fn default() -> Self {
        Self {
            playhead: Playhead::default(),
            channels: Vec::new(),
            phase: VoicePhase::Done,
            routing: Routing::new(true),
            owner: VoiceOwner::default(),
            standing: Standing::default(),
            layout: Channels::Mono,
            props: Props::default(),
            timing: Timing::default(),
            arrivals: None,
            below: IntrusiveStack::default(),
        }
    }
}

impl Stackable for Voice {
    fn below(&mut self) -> &mut IntrusiveStack<Self> {
        &mut self.below
    }
}

impl Voice {
    /// Readies a new or used voice for a play. Runs on a calling thread.
    pub fn cue(&mut self, cue: Cue, owner: VoiceOwner) {
        self.layout = cue.format.channels;
        let channels = self.layout.count().min(Aim::MAX_CHANNELS);
        self.channels.reserve_exact(channels.saturating_sub(self.channels.len()));
        self.channels.resize_with(channels, || VoiceChannel::SILENT);
        self.routing = Routing::new(cue.fade_in);
        self.timing = Timing::starting_at(cue.start);
        self.owner = owner;
        self.playhead = Playhead::new(cue);
    }

    /// Gives up all that it shares with its source. Runs on a calling thread, since that may free memory.
    pub fn forget(&mut self) -> Option<QueueRefs> {
        self.owner.report = None;
        self.playhead.queue.take()
    }

    /// Starts a cued voice. Under a budget it starts as a virtual one, and has to win its place.
    pub fn begin(&mut self, props: &Props, has_budget: bool) {
        self.channels.iter_mut().for_each(VoiceChannel::reset);
        self.phase = VoicePhase::Playing;
        self.standing = Standing::new(has_budget, self.playhead.is_stream());
        self.set_props(props);
    }

    pub fn set_props(&mut self, props: &Props) {
        self.props = *props;
        self.standing.priority = props.priority;
        self.routing.read_props(props, self.layout);
        self.routing.is_scheduled = self.has_schedule();
    }

    /// Takes new ramps, and leaves its old ones for a calling thread to drop.
    pub fn swap_ramps(&mut self, ramps: &mut Option<Box<Ramps>>) {
        std::mem::swap(&mut self.timing.ramps, ramps);
        self.routing.is_scheduled = self.has_schedule();
        self.routing.invalidate();
    }

    #[inline(always)]
    pub fn set_motion(&mut self, motion: Motion) {
        let before = std::mem::replace(&mut self.props.motion, motion);
        if self.routing.is_positioned || before.gain != motion.gain || before.pitch != motion.pitch {
            self.routing.invalidate();
        }
    }

    #[inline(always)]
    pub fn is_playing(&self) -> bool {
        self.phase == VoicePhase::Playing
    }

    /// Detaches it from its source. It fades out over `ramp_frames`, unless it is ringing out already.
    pub fn release(&mut self, ramp_frames: u32) {
        self.owner.row = None;
        if self.is_playing() {
            self.fade_out(ramp_frames);
        }
    }

    fn fade_out(&mut self, ramp_frames: u32) {
        for channel in &mut self.channels {
            channel.fade_out(self.routing.send_count.into());
        }
        self.routing.ramp_left = ramp_frames;
        let is_heard = !self.routing.starts_abruptly() && !self.routing.is_silent;
        self.phase = if is_heard { VoicePhase::FadingOut } else { VoicePhase::Done };
    }

    /// Ends it at once, at a scheduled stop.
    pub fn stop(&mut self) {
        self.phase = VoicePhase::Done;
        // Under a budget, its place is free for another.
        self.routing.invalidate();
    }

    /// Moves on in its life, after `frames` of it have been rendered.
    #[inline(always)]
    pub fn advance_phase(&mut self, data: DataLeft, frames: usize, ramp_frames: u32) {
        match self.phase {
            VoicePhase::Playing if data != DataLeft::More => {
                self.phase = VoicePhase::RingingOut(2 * ramp_frames);
                // Under a budget, its place is free for another.
                self.routing.invalidate();
            }
            VoicePhase::RingingOut(_) if self.routing.is_silent || data == DataLeft::Nothing => {
                self.phase = VoicePhase::Done;
            }
            VoicePhase::RingingOut(left) if left as usize <= frames => self.fade_out(ramp_frames),
            VoicePhase::RingingOut(left) => self.phase = VoicePhase::RingingOut(left - frames as u32),
            VoicePhase::FadingOut if self.routing.ramp_left == 0 => self.phase = VoicePhase::Done,
            _ => {}
        }
    }

    /// Asks the processor for the fields that every block reads.
    #[inline(always)]
    pub fn prefetch(&self) {
        Prefetch::of(&self.playhead.queue).fetch();
        Prefetch::of(&self.phase).fetch();
        Prefetch::of(&self.routing).fetch();
        Prefetch::of(&self.props.looping).fetch();
    }

    /// Tells its source how far it has come.
    #[inline(always)]
    pub fn publish_progress(&self) {
        let Some(report) = &self.owner.report else { return };
        let progress = Progress {
            position: self.playhead.position,
            laps: self.playhead.laps,
            ended: !self.is_playing(),
            is_virtual: self.standing.is_virtual(),
        };
        report.publish(self.owner.epoch, progress);
    }
}
