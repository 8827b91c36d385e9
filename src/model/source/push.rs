//! A source whose buffer is a push stream.

use super::{SourceView, State};
use crate::abi::ALuint;
use crate::model::LockedContext;

impl LockedContext<'_> {
    /// A source of any context of the device, if it has `buffer` attached. The view is only to be read.
    pub(in crate::model) fn player_of(&mut self, buffer: ALuint, name: ALuint) -> Option<SourceView<'_>> {
        let source = self.sources.find(name)?;
        let is_attached = source.queue.entries.front()?.buffer == buffer;
        is_attached.then_some(SourceView { name, source, context: self.context, shared: self.shared })
    }
}

impl SourceView<'_> {
    /// Its own pitch and its group's together.
    pub(in crate::model) fn pitch_in_force(&self) -> f64 {
        f64::from(self.pitch()) * f64::from(self.props().group_pitch)
    }

    /// The position that is coming out of the speakers, if it is playing or paused.
    pub(in crate::model) fn heard_frame(&self) -> Option<i64> {
        if !matches!(self.source.state, State::Playing | State::Paused) {
            return None;
        }
        if self.source.state == State::Paused || self.source.is_held {
            return Some(self.source.position.frame);
        }
        let mixed = self.shared.desk.progress(self.row()).map_or(self.source.position, |progress| progress.position);
        let speed = f64::from(self.source.queue.format?.rate) * self.pitch_in_force();
        Some(mixed.frame.saturating_sub((self.shared.latency().as_secs_f64() * speed) as i64))
    }

    /// Whether its stream was cleared while it stood still, so that what its feed has read ahead must not be heard.
    pub(super) fn has_stale_feed(&self) -> bool {
        let buffer = self.source.queue.entries.front().and_then(|entry| self.shared.buffers.get(entry.buffer).ok());
        buffer.and_then(|buffer| buffer.push_stream()).is_some_and(|stream| stream.was_cleared())
    }
}
