//! One play of a source, from its cue to the end of its fade. It is set up on a calling thread, then is the mixer's.

use super::channel::VoiceChannel;
use super::envelope::Envelope;
use crate::mixer::handover::intrusive_stack::{IntrusiveStack, Stackable};
use crate::mixer::handover::progress::Report;
use crate::mixer::{Cue, MAX_SENDS, Motion, Position, Progress, Props, QueueNode, Row, SlotId, Sound};
use ferral_dsp::kernels::{Hint, Step};
use ferral_dsp::pcm::{Channels, Format};
use ferral_dsp::spatial::Aim;
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Phase {
    Playing,
    /// It has run out of data or time, and its tail and filters are ringing out.
    Ended,
    /// Its source has let it go.
    Fading,
    #[default]
    Done,
}

/// What a voice holds of the model's. Only a calling thread drops these.
pub(crate) struct Ties {
    pub link: Arc<QueueNode>,
    /// Never later than `link`, so it keeps every link that the voice leaves from being freed.
    pub head: Arc<QueueNode>,
    pub report: Arc<Report>,
}

/// The fields that every block reads come first.
#[repr(C, align(64))]
pub(crate) struct Voice {
    pub ties: Option<Ties>,
    pub position: Position,
    /// See `Cursor::entry`.
    pub entry: i64,
    pub step: Step,
    /// The data that the next block is likely to read.
    pub upcoming: Hint,
    pub strands: Vec<VoiceChannel>,
    /// The frames until its gains reach their targets.
    pub ramp: u32,
    pub rate: u32,
    pub phase: Phase,
    /// Its gains are out of date.
    pub stale: bool,
    /// Nothing of it has been rendered, and it is to start at its full gain.
    pub fresh: bool,
    /// It has a start, a stop or a ramp to look out for.
    pub timed: bool,
    /// It has no filter and no send.
    pub plain: bool,
    /// None of its gains is above silence, or on its way there.
    pub silent: bool,
    pub is_virtual: bool,
    /// Its position and velocity bear on its sound.
    pub positioned: bool,
    pub is_float: bool,
    /// The sends that have been in use.
    pub sends: u8,
    /// A send is fading out of one slot, to go to another.
    pub switching: bool,
    /// It is its row's voice, and reports there.
    pub seated: bool,
    /// The slot that each send's gains belong to.
    pub slots: [SlotId; MAX_SENDS],
    pub channels: Channels,
    pub row: Row,
    pub scene: u32,
    /// See `Progress::laps`.
    pub laps: u32,
    pub epoch: u64,
    /// The frames of data for each frame of output, at a pitch of 1.
    pub speed: f64,
    /// The source's gain that its paths are routed for.
    pub gain: f32,
    /// The greatest gain of any path.
    pub loudness: f32,
    /// That of `props`, kept where ranking thousands of voices reads it with the rest.
    pub priority: i32,
    pub props: Props,
    /// The frames for which an ended voice may still ring.
    pub ringing: u32,
    pub start: Duration,
    /// When its paths will have come down to `gain`.
    pub settles: Duration,
    /// For the ramp of the gain that is under way or to come.
    pub envelope: Option<Envelope>,
    below: IntrusiveStack<Self>,
}

impl Default for Voice {
    fn default() -> Self {
        Self {
            ties: None,
            position: Position::default(),
            entry: 0,
            step: Step::ONE,
            upcoming: Hint::default(),
            strands: Vec::new(),
            ramp: 0,
            rate: 1,
            phase: Phase::Done,
            stale: true,
            fresh: true,
            timed: false,
            plain: true,
            silent: true,
            is_virtual: false,
            positioned: true,
            is_float: false,
            sends: 0,
            switching: false,
            seated: false,
            slots: [SlotId(0); MAX_SENDS],
            channels: Channels::Mono,
            row: Row(0),
            scene: 0,
            laps: 0,
            epoch: 0,
            speed: 1.0,
            gain: 0.0,
            loudness: 0.0,
            priority: 0,
            props: Props::default(),
            ringing: 0,
            start: Duration::ZERO,
            settles: Duration::ZERO,
            envelope: None,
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
    pub fn cue(&mut self, cue: Cue, row: Row, epoch: u64, report: Arc<Report>) {
        let Format { channels, encoding, rate, .. } = cue.format;
        let strands = channels.count().min(Aim::MAX_CHANNELS);
        self.strands.reserve_exact(strands.saturating_sub(self.strands.len()));
        self.strands.resize_with(strands, || VoiceChannel::SILENT);
        self.is_float = match &cue.link.sound {
            Sound::StreamSource(feed) => feed.is_float,
            _ => encoding.is_float(),
        };
        (self.position, self.entry, self.start) = (cue.position, cue.link.start(), cue.start);
        (self.channels, self.rate, self.fresh) = (channels, rate, !cue.fade_in);
        (self.row, self.scene, self.epoch, self.laps) = (row, cue.scene.0, epoch, 0);
        self.ties = Some(Ties { link: cue.link, head: cue.head, report });
    }

    /// Lets go of the sounds. Runs on a calling thread.
    pub fn forget(&mut self) {
        self.ties = None;
    }

    /// Starts a cued voice. Under a budget it starts outside, and has to win its place.
    pub fn begin(&mut self, props: &Props, budgeted: bool) {
        self.strands.iter_mut().for_each(VoiceChannel::reset);
        (self.props, self.phase, self.seated, self.is_virtual) = (*props, Phase::Playing, true, budgeted);
        (self.stale, self.plain, self.silent) = (true, true, true);
        (self.sends, self.switching, self.ramp, self.envelope) = (0, false, 0, None);
        (self.gain, self.settles) = (0.0, Duration::ZERO);
    }

    #[inline(always)]
    pub fn take_motion(&mut self, motion: Motion) {
        let before = std::mem::replace(&mut self.props.motion, motion);
        self.stale |= self.positioned || (before.gain, before.pitch) != (motion.gain, motion.pitch);
    }

    /// Fades out over `ramp` frames, unless it is ringing out already.
    pub fn release(&mut self, ramp: u32) {
        self.seated = false;
        if self.phase == Phase::Playing {
            self.fade(ramp);
        }
    }

    pub fn fade(&mut self, ramp: u32) {
        self.strands.iter_mut().for_each(|strand| strand.fade_out(self.sends.into()));
        // One that has not been heard needs no fade.
        (self.phase, self.ramp) = (if self.fresh || self.silent { Phase::Done } else { Phase::Fading }, ramp);
    }

    /// Takes `head` as the start of its queue, and leaves the old one there.
    pub fn rehead(&mut self, head: &mut Arc<QueueNode>) {
        let Some(ties) = &mut self.ties else { return };
        // It may have looped back to links that were unqueued before it learnt that the looping had ended.
        if ties.link.start() <= head.start() && !Arc::ptr_eq(&ties.link, head) {
            ties.link = Arc::clone(head);
            (self.entry, self.position) = (head.start(), self.position.max(Position::at(head.start())));
        }
        std::mem::swap(&mut ties.head, head);
    }

    /// Asks for the fields that every block reads.
    #[inline(always)]
    pub fn prefetch(&self) {
        [Hint::of(&self.ties), Hint::of(&self.phase), Hint::of(&self.props.looping)].into_iter().for_each(Hint::fetch);
    }

    #[inline(always)]
    pub fn report(&self) {
        if let Some(ties) = &self.ties {
            let Self { position, laps, is_virtual, .. } = *self;
            ties.report
                .publish(self.epoch, Progress { position, laps, ended: self.phase != Phase::Playing, is_virtual });
        }
    }
}
