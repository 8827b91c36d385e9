//! The buffers of a source: one that is attached, or a queue. Each has a node of the chain that the mixer follows.

use super::file::AttachedFile;
use crate::mixer::{NodeSound, QueueNode};
use crate::objects::buffer::Buffers;
use crate::objects::ids::BufferId;
use ferral_dsp::pcm::Format;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

/// Beyond its own length, the nodes that a stopped queue may leave behind in a chain.
const MOST_SHED_NODES: usize = 64;

/// How a source has been given its sound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SourceType {
    /// It has none.
    #[default]
    Undetermined,
    /// It has one buffer attached.
    Static,
    /// It has a queue.
    Streaming,
}

pub(crate) struct QueueEntry {
    /// `None` stands for no sound.
    pub buffer: Option<BufferId>,
    /// Entries without frames that follow each other share one, so that the mixer passes any number in one step.
    pub node: Arc<QueueNode>,
}

#[derive(Default)]
pub(crate) struct BufferQueue {
    pub kind: SourceType,
    pub entries: VecDeque<QueueEntry>,
    /// That of the buffers that have one. It holds while any of them is queued, or a voice has it.
    pub format: Option<Format>,
    /// How many entries have a buffer that has been filled, even with no frames.
    pub filled: usize,
    /// How many have been unqueued with no voice to tell, since the chain was made.
    shed: usize,
    /// A node that was unqueued while it played. A stream queues as often as it unqueues, and so need not allocate.
    pub spent: Option<Arc<QueueNode>>,
    /// Stands in for the node of an attached buffer that streams.
    pub file: Option<Box<AttachedFile>>,
}

impl BufferQueue {
    /// The positions of all that is queued.
    #[inline]
    pub fn span(&self) -> Range<i64> {
        if let Some(file) = &self.file {
            return 0..file.frames();
        }
        self.entries.front().zip(self.entries.back()).map_or(0..0, |(first, last)| first.node.start()..last.node.end())
    }

    /// How many entries end at or before `frame`.
    #[inline]
    pub fn passed(&self, frame: i64) -> usize {
        let is_passed = |entry: &QueueEntry| entry.node.end() <= frame;
        // A stream is asked every frame, and has seldom passed more than one. A search would touch more nodes.
        let few = self.entries.iter().take(2).take_while(|entry| is_passed(entry)).count();
        if few < 2 { few } else { self.entries.partition_point(is_passed) }
    }

    /// Whether a program that streams has under a tenth of a second in hand, from `frame` on.
    #[inline]
    pub fn is_short(&self, frame: i64) -> bool {
        let rate = self.format.filter(|_| self.kind == SourceType::Streaming).map(|format| format.rate);
        rate.is_some_and(|rate| self.span().end - frame < i64::from(rate / 10))
    }

    /// The entry that holds `frame`, or the nearest.
    pub fn entry_at(&self, frame: i64) -> Option<&QueueEntry> {
        self.entries.get(self.passed(frame)).or(self.entries.back())
    }

    #[inline(always)]
    pub fn push(&mut self, buffer: Option<BufferId>, sound: NodeSound) {
        let node = match self.entries.back() {
            Some(last) if sound.frames() == 0 && last.node.sound.frames() == 0 => Arc::clone(&last.node),
            Some(last) => last.node.append(sound, self.spent.take()),
            None => QueueNode::first(sound, 0, None),
        };
        self.entries.push_back(QueueEntry { buffer, node });
    }

    /// Notes that a stopped source has lost entries. Until its last voice has faded, which on a paused device is
    /// never, that voice keeps every later node from being freed. So now and then the rest get a new chain.
    pub fn shed(&mut self, count: usize) {
        self.shed += count;
        if self.shed > self.entries.len() + MOST_SHED_NODES {
            self.shed = 0;
            for entry in std::mem::take(&mut self.entries) {
                self.push(entry.buffer, entry.node.sound.clone());
            }
        }
    }

    pub fn clear(&mut self, buffers: &mut Buffers) {
        self.entries.drain(..).for_each(|entry| buffers.let_go(entry.buffer));
        self.kind = SourceType::Undetermined;
        self.format = None;
        self.filled = 0;
        self.spent = None;
        self.file = None;
    }
}
