//! Finding, making and deleting sources.

use super::record::SourceRecord;
use crate::mixer::{Props, Row};
use crate::objects::context::ContextView;
use crate::objects::ids::SourceId;
use crate::objects::state::{ContextRecord, Shared};
use crate::{Id, Result};

/// A source, with all that a call on it can reach.
pub struct SourceView<'a> {
    pub(crate) id: SourceId,
    pub(crate) source: &'a mut SourceRecord,
    pub(crate) context: &'a mut ContextRecord,
    pub(crate) shared: &'a mut Shared,
}

impl SourceId {
    #[inline(always)]
    pub(crate) fn row(self) -> Row {
        Row(self.index() as u32)
    }
}

impl SourceView<'_> {
    #[inline(always)]
    pub fn id(&self) -> SourceId {
        self.id
    }

    /// Lets go of all that the source holds, before it is deleted.
    fn clear(&mut self) {
        self.end_play();
        self.let_go_of_slots();
        self.leave_group();
        self.context.events.playing.remove(&self.id);
        self.source.queue.clear(&mut self.shared.buffers);
        if !self.source.is_one_shot {
            self.context.source_count -= 1;
        }
    }
}

impl ContextView<'_> {
    #[inline(always)]
    pub fn source(&mut self, id: SourceId) -> Result<SourceView<'_>> {
        self.find_source(id).ok_or_else(|| id.unknown())
    }

    /// Like `source`, where a missing one is no fault.
    #[inline(always)]
    pub fn find_source(&mut self, id: SourceId) -> Option<SourceView<'_>> {
        self.find_any_source(id).filter(|view| !view.source.is_one_shot)
    }

    /// Like `find_source`, but finds one-shots too.
    #[inline(always)]
    pub(crate) fn find_any_source(&mut self, id: SourceId) -> Option<SourceView<'_>> {
        let source = self.sources.find(id).filter(|source| source.scene == self.context.scene)?;
        Some(SourceView { id, source, context: self.context, shared: self.shared })
    }

    #[inline]
    pub(crate) fn check_sources(&mut self, mut ids: impl Iterator<Item = SourceId>) -> Result {
        ids.try_for_each(|id| self.source(id).map(drop))
    }

    /// Does `work` on each of the context's sources, one-shots included.
    pub fn each_source(&mut self, mut work: impl FnMut(&mut SourceView)) {
        for (id, source) in self.sources.iter_mut() {
            if source.scene == self.context.scene {
                work(&mut SourceView { id, source, context: self.context, shared: self.shared });
            }
        }
    }

    /// Like `each_source`, without the one-shots.
    pub fn each_named_source(&mut self, mut work: impl FnMut(&mut SourceView)) {
        self.each_source(|view| {
            if !view.source.is_one_shot {
                work(view);
            }
        });
    }

    pub(crate) fn default_props(&self) -> Props {
        let mut props = Props { resampler: self.shared.config.resampler, ..Props::default() };
        if self.shared.config.sends > 0 {
            props.sends[0].slot = self.context.default_slot.map(|slot| slot.place());
        }
        props
    }

    pub fn reserve_sources(&mut self, count: usize) -> Result {
        self.sources.reserve(count, self.context.source_count, self.shared.config.sources)?;
        Ok(self.shared.mixer.reserve_sources(self.sources.count() + count)?)
    }

    pub fn create_source(&mut self) -> SourceId {
        let id = self.sources.insert(SourceRecord::new(self.context.scene));
        self.shared.mixer.add_source(id.row(), &self.default_props());
        self.context.source_count += 1;
        id
    }

    pub fn check_source_deletable(&mut self, id: SourceId) -> Result {
        self.source(id).map(drop)
    }

    /// Skips any that does not exist. Their voices fade out.
    pub fn delete_sources(&mut self, ids: impl Iterator<Item = SourceId>) {
        for id in ids {
            if self.find_source(id).is_some() {
                self.delete_source(id);
            }
        }
        self.prune_deferred_sources();
        self.shared.collect_garbage();
    }

    pub(crate) fn delete_source(&mut self, id: SourceId) {
        if let Some(mut source) = self.find_any_source(id) {
            source.clear();
            self.sources.remove(id);
        }
    }

    pub(crate) fn delete_all_sources(&mut self) {
        let mut ids = Vec::new();
        self.each_source(|source| ids.push(source.id));
        ids.into_iter().for_each(|id| self.delete_source(id));
    }
}
