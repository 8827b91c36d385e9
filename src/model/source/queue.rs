//! The buffers of a source: one that is attached, or a queue. Each has a link of the chain that the mixer follows.

use super::file::AttachedFile;
use super::{SourceView, State};
use crate::abi::*;
use crate::model::Result;
use crate::model::buffer::Buffer;
use crate::model::error::check_memory;
use crate::model::names::Names;
use crate::model::value::Choice;
use ferral_dsp::pcm::Format;
use ferral_engine::mixer::{QueueNode, Sound};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

const MOST_QUEUED: usize = 1 << 22;
/// Beyond its own length, the links that a stopped queue may leave behind in a chain.
const SHED_LINKS: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SourceType {
    #[default]
    Undetermined,
    Static,
    Streaming,
}

pub const SOURCE_TYPES: Choice<SourceType> = Choice(&[
    (AL_UNDETERMINED, SourceType::Undetermined),
    (AL_STATIC, SourceType::Static),
    (AL_STREAMING, SourceType::Streaming),
]);

pub struct Entry {
    pub buffer: ALuint,
    /// Entries without frames that follow each other share one, so that the mixer passes any number in one step.
    pub link: Arc<QueueNode>,
}

#[derive(Default)]
pub struct Queue {
    pub kind: SourceType,
    pub entries: VecDeque<Entry>,
    /// That of the buffers that have one. It holds while any of them is queued, or a voice has it.
    pub format: Option<Format>,
    /// How many entries have samples, even if none long.
    filled: usize,
    /// How many have been unqueued with no voice to tell, since the chain was made.
    shed: usize,
    /// Stands in for the link of an attached buffer that streams.
    pub file: Option<Box<AttachedFile>>,
}

impl Queue {
    /// The positions of all that is queued.
    pub fn span(&self) -> Range<i64> {
        if let Some(file) = &self.file {
            return 0..file.frames();
        }
        self.entries.front().zip(self.entries.back()).map_or(0..0, |(first, last)| first.link.start()..last.link.end())
    }

    /// How many entries end at or before `frame`.
    #[inline]
    pub fn passed(&self, frame: i64) -> usize {
        let is_passed = |entry: &Entry| entry.link.end() <= frame;
        // A stream is asked every frame, and has seldom passed even one.
        if self.entries.front().is_some_and(is_passed) { self.entries.partition_point(is_passed) } else { 0 }
    }

    /// Whether a program that streams has under a tenth of a second in hand, from `frame` on.
    #[inline]
    pub fn is_short(&self, frame: i64) -> bool {
        let rate = self.format.filter(|_| self.kind == SourceType::Streaming).map(|format| format.rate);
        rate.is_some_and(|rate| self.span().end - frame < i64::from(rate / 10))
    }

    /// The entry that holds `frame`, or the nearest.
    pub fn entry_at(&self, frame: i64) -> Option<&Entry> {
        self.entries.get(self.passed(frame)).or(self.entries.back())
    }

    #[inline(always)]
    fn push(&mut self, buffer: ALuint, sound: Sound) {
        let link = match self.entries.back() {
            Some(last) if sound.frames() == 0 && last.link.sound.frames() == 0 => Arc::clone(&last.link),
            Some(last) => last.link.append(sound),
            None => QueueNode::first(sound, 0, None),
        };
        self.entries.push_back(Entry { buffer, link });
    }

    /// Notes that a stopped source has lost entries. Until its last voice has faded, which on a paused device is
    /// never, that voice keeps every later link from being freed. So now and then the rest get a new chain.
    fn shed(&mut self, count: usize) {
        self.shed += count;
        if self.shed > self.entries.len() + SHED_LINKS {
            self.shed = 0;
            for entry in std::mem::take(&mut self.entries) {
                self.push(entry.buffer, entry.link.sound.clone());
            }
        }
    }

    pub fn clear(&mut self, buffers: &mut Names<Buffer>) {
        self.entries.drain(..).for_each(|entry| buffers.let_go(entry.buffer));
        (self.kind, self.format, self.filled, self.file) = (SourceType::Undetermined, None, 0, None);
    }
}

/// Whether buffers of two formats can follow one another. Their blocks may differ.
fn can_join(first: Format, second: Format) -> bool {
    first == Format { block_frames: first.block_frames, ..second }
}

impl SourceView<'_> {
    /// The attached buffer, or that of a queue which is being played.
    pub(super) fn current_buffer(&mut self) -> ALuint {
        let state = self.state();
        let queue = &self.source.queue;
        let entry = match state {
            State::Initial => queue.entries.front(),
            State::Playing | State::Paused => queue.entry_at(self.source.position.frame),
            State::Stopped => queue.entries.front().filter(|_| queue.kind == SourceType::Static),
        };
        entry.map_or(0, |entry| entry.buffer)
    }

    pub(super) fn attach(&mut self, name: ALuint) -> Result {
        self.check_idle()?;
        let (queue, buffers) = (&mut self.source.queue, &mut self.shared.buffers);
        if name == 0 {
            queue.clear(buffers);
            return Ok(());
        }
        let Some(buffer) = buffers.find(name) else { return refuse!(AL_INVALID_VALUE, "{name} is not a buffer") };
        if queue.kind != SourceType::Static || queue.entries[0].buffer != name || !buffer.is_exclusive() {
            buffer.check_playable(name)?;
        }
        let (link, format) = (QueueNode::first(buffer.sound(), 0, Some(buffer.loop_points())), buffer.format());
        let file = buffer.file().map(|file| Box::new(AttachedFile::new(Arc::clone(file), buffer.loop_points())));
        queue.clear(buffers);
        buffers.hold(name);
        queue.entries.push_back(Entry { buffer: name, link });
        (queue.kind, queue.format, queue.file) = (SourceType::Static, format, file);
        Ok(())
    }

    #[inline]
    pub fn enqueue(&mut self, names: &[ALuint]) -> Result {
        if names.is_empty() {
            return Ok(());
        }
        let is_active = self.is_active();
        let (source, queue, buffers) = (self.name, &mut self.source.queue, &mut self.shared.buffers);
        if queue.kind == SourceType::Static {
            return refuse!(AL_INVALID_OPERATION, "source {source} has a buffer attached");
        }
        let mut format = queue.format.filter(|_| queue.filled > 0 || is_active);
        for &name in names.iter().filter(|name| **name != 0) {
            let buffer = buffers.get(name)?;
            buffer.check_playable(name)?;
            if buffer.is_made_in_play() {
                return refuse!(
                    AL_INVALID_OPERATION,
                    "buffer {name} is a callback, a push stream or a streamed file, so cannot be queued"
                );
            }
            if let Some(own) = buffer.format()
                && let first = *format.get_or_insert(own)
                && !can_join(first, own)
            {
                return refuse!(AL_INVALID_OPERATION, "buffer {name} is {own:?}, but source {source} plays {first:?}");
            }
        }
        if queue.entries.len() + names.len() > MOST_QUEUED {
            return refuse!(AL_OUT_OF_MEMORY, "a queue cannot pass {MOST_QUEUED} buffers");
        }
        queue.entries.try_reserve(names.len())?;
        check_memory(names.len(), 2 * size_of::<QueueNode>())?;
        for &name in names {
            let sound = buffers.find(name).map_or(Sound::Empty, |buffer| buffer.sound());
            queue.filled += usize::from(!matches!(sound, Sound::Empty));
            buffers.hold(name);
            queue.push(name, sound);
        }
        (queue.kind, queue.format) = (SourceType::Streaming, format);
        if is_active && queue.is_short(self.source.position.frame) {
            self.shared.meters.pacing.ask_for_even_blocks();
        }
        Ok(())
    }

    /// How many buffers can be unqueued.
    #[inline]
    pub(super) fn processed(&mut self) -> usize {
        let state = self.state();
        let queue = &self.source.queue;
        match state {
            _ if queue.kind != SourceType::Streaming || self.props().looping => 0,
            State::Initial => 0,
            State::Playing | State::Paused => queue.passed(self.source.position.frame),
            State::Stopped => queue.entries.len(),
        }
    }

    pub fn unqueue(&mut self, count: usize, mut each: impl FnMut(ALuint)) -> Result {
        let processed = self.processed();
        if count > processed {
            return refuse!(AL_INVALID_VALUE, "{self} has processed {processed} buffers, not {count}");
        }
        let (row, queue) = (self.row(), &mut self.source.queue);
        for entry in std::iter::from_fn(|| queue.entries.pop_front()).take(count) {
            queue.filled -=
                usize::from(self.shared.buffers.find(entry.buffer).is_some_and(|buffer| buffer.clip().is_some()));
            self.shared.buffers.let_go(entry.buffer);
            each(entry.buffer);
        }
        match (queue.entries.front(), self.source.state) {
            (Some(head), State::Playing) if count > 0 => self.shared.desk.set_head(row, Arc::clone(&head.link)),
            (None, State::Playing | State::Paused) => self.halt(State::Stopped),
            (_, State::Stopped) => queue.shed(count),
            _ => {}
        }
        Ok(())
    }
}
