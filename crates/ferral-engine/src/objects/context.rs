//! A context: one listener, with its own sources, groups and effect slots.

use super::buffer::{BufferRecord, Buffers};
use super::events::{Event, EventHandler, EventKind};
use super::ids::{BufferId, ContextId, SourceId};
use super::source::record::{SourceRecord, SourceState};
use super::state::{ContextRecord, EngineConfig, Shared};
use super::tasks::PostUnlockTasks;
use crate::mixer::OutputConfig;
use crate::{Pool, Result};

const MOST_BUFFERS: usize = 1 << 22;

/// A context, with all that a call on it can reach. Each kind of object adds its methods in its own module.
///
/// Objects are made in two steps, so that a client can make many or none: `reserve_…s` refuses a number that would
/// pass a limit, and `create_…` makes one of those. Likewise `check_…_deletable` comes before `delete_…s`.
pub struct ContextView<'a> {
    pub(crate) context: &'a mut ContextRecord,
    pub(crate) sources: &'a mut Pool<SourceId, SourceRecord>,
    pub(crate) shared: &'a mut Shared,
}

impl ContextView<'_> {
    #[inline(always)]
    pub fn id(&self) -> ContextId {
        self.context.id
    }

    pub fn config(&self) -> &EngineConfig {
        &self.shared.config
    }

    pub fn output(&self) -> &OutputConfig {
        self.shared.mixer.output()
    }

    pub fn tasks(&mut self) -> &mut PostUnlockTasks {
        &mut self.shared.tasks
    }

    pub fn is_deferring(&self) -> bool {
        self.context.is_deferring
    }

    /// Starts holding changes back, or applies them: in one hold of the lock, and so on one frame.
    pub fn set_deferring(&mut self, is_deferring: bool) {
        self.context.is_deferring = is_deferring;
        if !is_deferring {
            self.apply_deferred_changes();
        }
    }

    /// Lets what has been held back be heard, and goes on deferring if the context did.
    pub fn apply_deferred_changes(&mut self) {
        let was_deferring = std::mem::take(&mut self.context.is_deferring);
        if let Some(listener) = self.context.deferred_listener.take() {
            *self.shared.mixer.listener_mut(self.context.scene) = listener;
        }
        self.apply_deferred_sources();
        self.apply_deferred_groups();
        self.each_slot(|slot| slot.publish());
        self.publish_meshes();
        self.context.is_deferring = was_deferring;
    }

    pub(crate) fn disconnect(&mut self, reason: &str) {
        self.context.events.post(&*self.shared.host, Event::Disconnected(reason.into()));
        if self.context.stops_on_disconnect {
            self.each_source(|source| source.stop_if_playing());
        }
    }

    /// Deletes all that the context owns, before it is destroyed.
    pub(crate) fn clear(&mut self) {
        self.context.events.set_handler(None);
        self.delete_all_sources();
        self.delete_all_slots();
        self.delete_all_groups();
        self.close_level();
    }
}

/// Events.
impl ContextView<'_> {
    pub fn has_event_handler(&self) -> bool {
        self.context.events.handler.is_some()
    }

    pub fn set_event_handler(&mut self, handler: Option<EventHandler>) {
        self.change_events(|context| context.events.set_handler(handler));
    }

    pub fn enable_events(&mut self, kinds: impl Iterator<Item = EventKind>, is_enabled: bool) {
        self.change_events(|context| kinds.for_each(|kind| context.events.enable(kind, is_enabled)));
    }

    /// What sources did before the change is not reported after it.
    fn change_events(&mut self, change: impl FnOnce(&mut ContextRecord)) {
        let was_following = self.context.events.follows_sources();
        let mut playing = Vec::new();
        if was_following {
            self.watch_sources();
        } else {
            self.each_named_source(|source| {
                if source.state() == SourceState::Playing {
                    playing.push(source.id());
                }
            });
        }
        change(self.context);
        if self.context.events.follows_sources() {
            self.context.events.playing.extend(playing);
        } else {
            self.context.events.playing.clear();
        }
    }

    /// Posts the events of what the mixer has played, if any are wanted.
    #[inline]
    pub(crate) fn watch_sources(&mut self) {
        // A source that has ended leaves the set, so the names are copied out of it, a few at a time
        // so that this needs no allocation.
        let mut names = [SourceId(0); 32];
        let mut first = SourceId(0);
        loop {
            let playing = self.context.events.playing.range(first..);
            let mut count = 0;
            for (name, id) in names.iter_mut().zip(playing) {
                *name = *id;
                count += 1;
            }
            let Some(last) = names[..count].last() else { return };
            first = SourceId(last.0 + 1);
            for &id in &names[..count] {
                if let Some(mut source) = self.find_any_source(id) {
                    source.catch_up();
                }
            }
        }
    }
}

/// Buffers, which all the contexts of an engine share.
impl ContextView<'_> {
    #[inline(always)]
    pub fn buffers(&mut self) -> &mut Buffers {
        &mut self.shared.buffers
    }

    #[inline(always)]
    pub fn buffer(&mut self, id: BufferId) -> Result<&mut BufferRecord> {
        #[cfg(target_family = "wasm")]
        if let Some(outbox) = &mut self.shared.mixer.outbox {
            outbox.buffers.insert(id);
        }
        self.shared.buffers.get_mut(id)
    }

    /// Like `buffer`, before it is refilled: a voice that has finished may be all that still shares its samples.
    #[inline(always)]
    pub fn buffer_to_fill(&mut self, id: BufferId) -> Result<&mut BufferRecord> {
        self.shared.collect_garbage();
        self.buffer(id)
    }

    pub fn reserve_buffers(&mut self, count: usize) -> Result {
        let buffers = &mut self.shared.buffers;
        buffers.reserve(count, buffers.count(), MOST_BUFFERS)
    }

    pub fn create_buffer(&mut self) -> BufferId {
        let id = self.shared.buffers.insert(BufferRecord::new());
        if let Some(buffer) = self.shared.buffers.find(id) {
            buffer.id = id;
        }
        id
    }

    pub fn check_buffer_deletable(&mut self, id: BufferId) -> Result {
        self.shared.buffers.get(id)?.check_unused()
    }

    /// Skips any that cannot be deleted. Their samples are freed outside the lock.
    pub fn delete_buffers(&mut self, ids: impl Iterator<Item = BufferId>) {
        let mut filled = Vec::new();
        for id in ids {
            if self.check_buffer_deletable(id).is_ok() {
                filled.extend(self.shared.buffers.remove(id).filter(BufferRecord::is_filled));
            }
        }
        if !filled.is_empty() {
            // A one-shot that has ended may be all that still shares the samples.
            self.credit_one_shot_sweep(filled.iter().map(|buffer| 1 + buffer.frames() / 1024).sum());
            self.shared.tasks.discard(filled);
        }
        self.shared.collect_garbage();
    }
}
