//! Where a voice is in its source's queue, and how fast it moves. This lasts from block to block; a `Cursor` borrows
//! from it to read one block.

use crate::mixer::{Cue, NodeSound, Position, QueueNode};
use ferral_dsp::kernels::{DataRead, Prefetch, Step};
use std::sync::Arc;

/// What the resampler is given. All data is read as one of the two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SampleKind {
    I16,
    F32,
}

/// The nodes of a queue that a voice keeps alive. Only a calling thread drops them.
pub(crate) struct QueueRefs {
    /// The node that is being played.
    pub node: Arc<QueueNode>,
    /// The first node that is still queued, to which a loop returns. It is never later than `node`, and each node holds
    /// the next, so the mixer frees nothing when it leaves a node.
    pub front: Arc<QueueNode>,
}

impl QueueRefs {
    /// Whether dropping it may free a buffer's samples, a stream's, or a queue of any length.
    pub fn may_free_much(&self) -> bool {
        let owns_sound = match &self.front.sound {
            NodeSound::Empty => false,
            NodeSound::Clip(clip) => Arc::strong_count(clip) == 1,
            NodeSound::StreamSource(_) => true,
        };
        owns_sound || self.front.next.is_completed()
    }
}

pub(crate) struct Playhead {
    /// `None` while the voice is a spare.
    pub queue: Option<QueueRefs>,
    pub position: Position,
    /// See `Cursor::entry`.
    pub entry: i64,
    pub step: Step,
    /// The data that the next block is likely to read.
    pub upcoming: Prefetch,
    /// See `Progress::laps`.
    pub laps: u32,
    /// The data's frames a second.
    pub rate: u32,
    pub sample_kind: SampleKind,
}

impl Default for Playhead {
    fn default() -> Self {
        Self {
            queue: None,
            position: Position::default(),
            entry: 0,
            step: Step::ONE,
            upcoming: Prefetch::default(),
            laps: 0,
            rate: 1,
            sample_kind: SampleKind::I16,
        }
    }
}

impl Playhead {
    pub fn new(cue: Cue) -> Self {
        let queue = QueueRefs { node: cue.node, front: cue.front };
        let is_float = match &queue.node.sound {
            NodeSound::StreamSource(stream) => stream.is_float,
            _ => cue.format.encoding.is_float(),
        };
        Self {
            position: cue.position,
            entry: queue.node.start(),
            rate: cue.format.rate,
            sample_kind: if is_float { SampleKind::F32 } else { SampleKind::I16 },
            queue: Some(queue),
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn prefetch_node(&self) {
        if let Some(queue) = &self.queue {
            Prefetch::of(&*queue.node).fetch_ends();
        }
    }

    #[inline(always)]
    pub fn prefetch_data(&self) {
        if let Some(queue) = &self.queue
            && let NodeSound::Clip(clip) = &queue.node.sound
        {
            Prefetch::of(&**clip).fetch_ends();
        }
        self.upcoming.fetch();
    }

    /// Its next `frames`, as the resampler sees it.
    #[inline(always)]
    pub fn next_read(&self, frames: usize) -> DataRead {
        let is_float = self.sample_kind == SampleKind::F32;
        DataRead { rate: self.rate, is_float, step: self.step, fraction: self.position.fraction, frames }
    }

    pub fn is_stream(&self) -> bool {
        self.queue.as_ref().is_some_and(|queue| matches!(queue.node.sound, NodeSound::StreamSource(_)))
    }

    /// Takes `front` as the first node of its queue, and leaves the old one there for a calling thread to drop.
    pub fn swap_front(&mut self, front: &mut Arc<QueueNode>) {
        let Some(queue) = &mut self.queue else { return };
        // It may have looped back to nodes that were unqueued before it learnt that the looping had ended.
        if queue.node.start() <= front.start() && !Arc::ptr_eq(&queue.node, front) {
            queue.node = Arc::clone(front);
            self.entry = front.start();
            self.position = self.position.max(Position::at(front.start()));
        }
        std::mem::swap(&mut queue.front, front);
    }
}
