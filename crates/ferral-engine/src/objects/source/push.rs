//! A source whose buffer is a push stream.

use super::record::SourceState;
use super::view::SourceView;
use crate::objects::context::ContextView;
use crate::objects::ids::{BufferId, SourceId};

impl ContextView<'_> {
    /// A source of any context of the engine, if it has `buffer` attached. The view is only to be read.
    pub(crate) fn player_of(&mut self, buffer: BufferId, id: SourceId) -> Option<SourceView<'_>> {
        let source = self.sources.find(id)?;
        let is_attached = source.queue.entries.front()?.buffer == Some(buffer);
        is_attached.then_some(SourceView { id, source, context: self.context, shared: self.shared })
    }
}

impl SourceView<'_> {
    /// Its own pitch and its groups' together.
    pub(crate) fn pitch_in_force(&self) -> f64 {
        f64::from(self.pitch()) * self.shared.groups.pitch_in_force(self.group(), self.shared.now())
    }

    /// The position that is coming out of the speakers, if it is playing or paused.
    pub(crate) fn heard_frame(&self) -> Option<i64> {
        match self.source.state {
            SourceState::Initial | SourceState::Stopped => return None,
            SourceState::Playing if !self.source.is_held => {}
            _ => return Some(self.source.position.frame),
        }
        let mixer = &self.shared.mixer;
        let (progress, clock) = mixer.status().with_clock(|| mixer.progress(self.id.row()));
        let mixed = progress.map_or(self.source.position, |progress| progress.position);
        let speed = f64::from(self.source.queue.format?.rate) * self.pitch_in_force();
        Some(mixed.frame.saturating_sub((self.shared.latency_at(clock).as_secs_f64() * speed) as i64))
    }

    /// Whether its stream was cleared while it stood still, so that what the mixer has read ahead must not be heard.
    pub(super) fn has_stale_stream(&self) -> bool {
        let buffer = self.source.queue.entries.front().and_then(|entry| self.shared.buffers.get(entry.buffer?).ok());
        buffer.is_some_and(|buffer| buffer.was_cleared())
    }
}
