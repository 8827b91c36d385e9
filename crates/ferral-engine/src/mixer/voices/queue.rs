//! A source's queue: an append-only chain that the model extends and the mixer follows without a lock.

use crate::mixer::StreamSource;
use ferral_dsp::pcm::Clip;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// What a link plays.
#[derive(Clone)]
pub enum Sound {
    /// Buffer 0, or a buffer that was never filled.
    Empty,
    Clip(Arc<Clip>),
    /// Samples that are made while they play. A feed is alone in its chain, and ignores `Props::looping`.
    StreamSource(Arc<StreamSource>),
}

impl Sound {
    /// A feed is as good as endless until it ends.
    pub fn frames(&self) -> i64 {
        match self {
            Self::Empty => 0,
            Self::Clip(clip) => clip.frames() as i64,
            Self::StreamSource(_) => 1 << 60,
        }
    }
}

/// One buffer of a queue. A static source has a chain of one. All clips of a chain have the same format.
pub struct QueueNode {
    pub sound: Sound,
    start: i64,
    frames: i64,
    loop_points: Option<Range<i64>>,
    next: OnceLock<Arc<QueueNode>>,
}

impl QueueNode {
    /// The first link of a new chain, whose first frame has the position `start`. Loop points are for a static
    /// source, and lie within its clip.
    #[inline(always)]
    pub fn first(sound: Sound, start: i64, loop_points: Option<Range<i64>>) -> Arc<Self> {
        Arc::new(Self { frames: sound.frames(), sound, start, loop_points, next: OnceLock::new() })
    }

    /// Extends the chain of which this is the last link. A playing voice finds the new link by itself.
    #[inline(always)]
    pub fn append(&self, sound: Sound) -> Arc<Self> {
        let link = Self::first(sound, self.end(), None);
        assert!(self.next.set(Arc::clone(&link)).is_ok(), "only the last link is appended to");
        link
    }

    /// The position of the first frame. Positions run on through the chain, whatever has been unqueued.
    pub fn start(&self) -> i64 {
        self.start
    }

    /// The position after the last frame.
    pub fn end(&self) -> i64 {
        self.start + self.frames
    }

    /// The position at which a voice that is at `frame` leaves this link.
    #[inline(always)]
    pub(crate) fn exit(&self, frame: i64, looping: bool) -> i64 {
        match &self.loop_points {
            Some(points) if looping && frame < self.start + points.end => self.start + points.end,
            _ => self.end(),
        }
    }

    /// Where a voice goes on after it has left this link at `exit`, and the length of the loop if it has wrapped.
    /// Without loop points a loop returns to `head`.
    pub(crate) fn after<'a>(self: &'a Arc<Self>, exit: i64, looping: bool, head: &'a Arc<Self>) -> Option<Seam<'a>> {
        if let Some(link) = self.next.get().and_then(Self::first_sounding) {
            return Some(Seam { link, frame: link.start, lap: None });
        }
        let (link, frame) = match &self.loop_points {
            _ if !looping => return None,
            // A voice that was put past the loop's end plays out.
            Some(points) if exit > self.start + points.end => return None,
            Some(points) => (self, self.start + points.start),
            None => (head.first_sounding()?, head.start),
        };
        (exit > frame).then_some(Seam { link, frame, lap: Some(exit - frame) })
    }

    /// The first link from this one on that is not empty.
    fn first_sounding(self: &Arc<Self>) -> Option<&Arc<Self>> {
        std::iter::successors(Some(self), |link| link.next.get()).find(|link| link.frames > 0)
    }
}

/// The far side of a join or a loop point.
pub(crate) struct Seam<'a> {
    pub link: &'a Arc<QueueNode>,
    pub frame: i64,
    pub lap: Option<i64>,
}

impl Drop for QueueNode {
    /// By iteration: a long queue would overflow the stack.
    fn drop(&mut self) {
        let mut next = self.next.take();
        while let Some(mut link) = next.and_then(Arc::into_inner) {
            next = link.next.take();
        }
    }
}
