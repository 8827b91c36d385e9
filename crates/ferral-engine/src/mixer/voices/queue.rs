//! A source's queue: an append-only chain that callers extend and the mixer follows without a lock.

use super::stream_source::{Staging, StreamSource};
use ferral_dsp::pcm::Clip;
use spin::Once;
use std::ops::Range;
use std::sync::{Arc, MutexGuard};

/// What a node plays.
#[derive(Clone)]
pub enum NodeSound {
    /// Buffer 0, or a buffer that was never filled.
    Empty,
    Clip(Arc<Clip>),
    /// Samples that are made while they play. A stream is alone in its chain, and ignores `Props::looping`.
    StreamSource(Arc<StreamSource>),
}

impl NodeSound {
    /// A stream is as good as endless until it ends.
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
    pub sound: NodeSound,
    start: i64,
    frames: i64,
    pub(crate) loop_points: Option<Range<i64>>,
    /// Set only under the device's lock, so nothing ever spins on it. It costs half as much as `std`'s to set.
    pub(crate) next: Once<Arc<QueueNode>>,
}

impl QueueNode {
    /// The first node of a new chain, whose first frame has the position `start`. Loop points are for a static
    /// source, and lie within its clip.
    #[inline(always)]
    pub fn first(sound: NodeSound, start: i64, loop_points: Option<Range<i64>>) -> Arc<Self> {
        Arc::new(Self::unlinked(sound, start, loop_points))
    }

    #[inline(always)]
    fn unlinked(sound: NodeSound, start: i64, loop_points: Option<Range<i64>>) -> Self {
        Self { frames: sound.frames(), sound, start, loop_points, next: Once::new() }
    }

    /// Extends the chain of which this is the last node. A playing voice finds the new node by itself. If nothing else
    /// holds the `spent` node, the new one takes its memory.
    #[inline(always)]
    pub fn append(&self, sound: NodeSound, mut spent: Option<Arc<Self>>) -> Arc<Self> {
        assert!(!self.next.is_completed(), "only the last node is appended to");
        let fresh = Self::unlinked(sound, self.end(), None);
        let node = match spent.as_mut().and_then(Arc::get_mut) {
            Some(memory) => {
                *memory = fresh;
                spent.expect("it has just been written")
            }
            None => Arc::new(fresh),
        };
        self.next.call_once(|| Arc::clone(&node));
        node
    }

    /// The position of the first frame. Positions run on through the chain, whatever has been unqueued.
    pub fn start(&self) -> i64 {
        self.start
    }

    /// The position after the last frame.
    pub fn end(&self) -> i64 {
        self.start + self.frames
    }

    /// The frames of its stream, if it plays one that is not being closed.
    #[inline(always)]
    pub(crate) fn open_stream(&self) -> Option<MutexGuard<'_, Staging>> {
        if let NodeSound::StreamSource(stream) = &self.sound { stream.try_open() } else { None }
    }

    /// The position at which a voice that is at `frame` leaves this node.
    #[inline(always)]
    pub(crate) fn exit(&self, frame: i64, looping: bool) -> i64 {
        match &self.loop_points {
            Some(points) if looping && frame < self.start + points.end => self.start + points.end,
            _ => self.end(),
        }
    }

    /// Where a voice goes on after it has left this node at `exit`. Without loop points a loop returns to `front`.
    pub(crate) fn after<'a>(
        self: &'a Arc<Self>,
        exit: i64,
        looping: bool,
        front: &'a Arc<Self>,
    ) -> Option<QueueJoin<'a>> {
        if let Some(node) = self.next.get().and_then(Self::first_sounding) {
            return Some(QueueJoin { node, frame: node.start, loop_frames: None });
        }
        let (node, frame) = match &self.loop_points {
            _ if !looping => return None,
            // A voice that was put past the loop's end plays out.
            Some(points) if exit > self.start + points.end => return None,
            Some(points) => (self, self.start + points.start),
            None => (front.first_sounding()?, front.start),
        };
        (exit > frame).then_some(QueueJoin { node, frame, loop_frames: Some(exit - frame) })
    }

    /// The first node from this one on that is not empty.
    fn first_sounding(self: &Arc<Self>) -> Option<&Arc<Self>> {
        std::iter::successors(Some(self), |node| node.next.get()).find(|node| node.frames > 0)
    }
}

/// The far side of a join or a loop point.
pub(crate) struct QueueJoin<'a> {
    pub node: &'a Arc<QueueNode>,
    pub frame: i64,
    /// The length of the loop, if this is a return to its start.
    pub loop_frames: Option<i64>,
}

impl Drop for QueueNode {
    /// By iteration: a long queue would overflow the stack.
    fn drop(&mut self) {
        let unlink = |node: &mut Self| std::mem::take(&mut node.next).try_into_inner();
        let mut next = unlink(self);
        while let Some(mut node) = next.and_then(Arc::into_inner) {
            next = unlink(&mut node);
        }
    }
}
