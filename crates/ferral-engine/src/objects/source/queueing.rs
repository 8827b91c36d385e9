//! Attaching a buffer to a source, and queueing and unqueueing buffers.

use super::file::AttachedFile;
use super::queue::{QueueEntry, SourceType};
use super::record::SourceState;
use super::view::SourceView;
use crate::Result;
use crate::mixer::{NodeSound, QueueNode};
use crate::objects::ids::BufferId;
use ferral_dsp::pcm::Format;
use std::sync::Arc;

const MOST_QUEUED: usize = 1 << 22;

/// Whether buffers of two formats can follow one another. Their blocks may differ.
#[inline]
fn can_join(first: Format, second: Format) -> bool {
    first == Format { block_frames: first.block_frames, ..second }
}

impl SourceView<'_> {
    pub fn source_type(&self) -> SourceType {
        self.source.queue.kind
    }

    /// The attached buffer, or that of a queue which is being played.
    pub fn buffer(&mut self) -> Option<BufferId> {
        let state = self.state();
        let queue = &self.source.queue;
        let entry = match state {
            SourceState::Initial => queue.entries.front(),
            SourceState::Playing | SourceState::Paused => queue.entry_at(self.source.position.frame),
            SourceState::Stopped => queue.entries.front().filter(|_| queue.kind == SourceType::Static),
        };
        entry?.buffer
    }

    /// Replaces all that an idle source has by one buffer, or by nothing.
    pub fn set_buffer(&mut self, id: Option<BufferId>) -> Result {
        self.check_idle()?;
        let queue = &mut self.source.queue;
        let buffers = &mut self.shared.buffers;
        let Some(id) = id else {
            queue.clear(buffers);
            self.source.streams_file = false;
            return Ok(());
        };
        let Some(buffer) = buffers.find(id) else { return refuse!(InvalidValue, "there is no {id}") };
        let is_attached_already = queue.kind == SourceType::Static && queue.entries[0].buffer == Some(id);
        if !(is_attached_already && buffer.is_exclusive()) {
            buffer.check_playable()?;
        }
        let [loop_start, loop_end] = buffer.loop_points();
        let node = QueueNode::first(buffer.sound(), 0, Some(loop_start..loop_end));
        let format = buffer.format();
        let file = buffer.file().map(|file| Box::new(AttachedFile::new(Arc::clone(file), loop_start..loop_end)));

        queue.clear(buffers);
        buffers.hold(Some(id));
        queue.entries.push_back(QueueEntry { buffer: Some(id), node });
        queue.kind = SourceType::Static;
        queue.format = format;
        self.source.streams_file = file.is_some();
        queue.file = file;
        Ok(())
    }

    /// Adds buffers of one format to the end of the queue, or none of them. `None` stands for no sound.
    #[inline]
    pub fn enqueue(&mut self, ids: impl ExactSizeIterator<Item = Option<BufferId>> + Clone) -> Result {
        if ids.len() == 0 {
            return Ok(());
        }
        let is_active = self.is_active();
        let queue = &mut self.source.queue;
        let buffers = &mut self.shared.buffers;
        if queue.kind == SourceType::Static {
            return refuse!(InvalidState, "{} has a buffer attached", self.id);
        }
        let mut format = queue.format.filter(|_| queue.filled > 0 || is_active);
        for id in ids.clone().flatten() {
            let buffer = buffers.get(id)?;
            buffer.check_playable()?;
            if buffer.is_made_in_play() {
                return refuse!(
                    InvalidState,
                    "{id} is a callback, a push stream or a streamed file, so cannot be queued"
                );
            }
            if let Some(own) = buffer.format()
                && let first = *format.get_or_insert(own)
                && !can_join(first, own)
            {
                return refuse!(InvalidState, "{id} is {own:?}, but {} plays {first:?}", self.id);
            }
        }
        if queue.entries.len() + ids.len() > MOST_QUEUED {
            return refuse!(OutOfMemory, "a queue cannot pass {MOST_QUEUED} buffers");
        }
        queue.entries.try_reserve(ids.len())?;
        for id in ids {
            let sound = id.and_then(|id| buffers.find(id)).map_or(NodeSound::Empty, |buffer| buffer.sound());
            queue.filled += usize::from(!matches!(sound, NodeSound::Empty));
            buffers.hold(id);
            queue.push(id, sound);
        }
        queue.kind = SourceType::Streaming;
        queue.format = format;
        if is_active && queue.is_short(self.source.position.frame) {
            self.shared.host.ask_for_even_blocks();
        }
        Ok(())
    }

    #[inline]
    pub fn buffers_queued(&self) -> usize {
        self.source.queue.entries.len()
    }

    /// How many buffers can be unqueued.
    #[inline]
    pub fn buffers_processed(&mut self) -> usize {
        let state = self.state();
        let queue = &self.source.queue;
        match state {
            _ if queue.kind != SourceType::Streaming || self.props().looping => 0,
            SourceState::Initial => 0,
            SourceState::Playing | SourceState::Paused => queue.passed(self.source.position.frame),
            SourceState::Stopped => queue.entries.len(),
        }
    }

    /// Takes `count` processed buffers off the front of the queue, and hands each to `each`.
    #[inline]
    pub fn unqueue(&mut self, count: usize, mut each: impl FnMut(Option<BufferId>)) -> Result {
        let processed = self.buffers_processed();
        if count > processed {
            return refuse!(InvalidValue, "{} has processed {processed} buffers, not {count}", self.id);
        }
        let queue = &mut self.source.queue;
        let buffers = &mut self.shared.buffers;
        queue.spent = None;
        for _ in 0..count {
            let id = queue.entries.front().and_then(|entry| entry.buffer);
            queue.entries.pop_front();
            if id.and_then(|id| buffers.find(id)).is_some_and(|buffer| buffer.clip().is_some()) {
                queue.filled -= 1;
            }
            buffers.let_go(id);
            each(id);
        }
        match (queue.entries.front(), self.source.state) {
            (Some(front), SourceState::Playing) if count > 0 => {
                queue.spent = self.shared.mixer.set_front(self.id.row(), Arc::clone(&front.node));
            }
            (None, SourceState::Playing | SourceState::Paused) => self.halt(SourceState::Stopped),
            (_, SourceState::Stopped) => queue.shed(count),
            _ => {}
        }
        Ok(())
    }
}
