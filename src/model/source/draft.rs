//! Where a source's properties are read and written: its row on the desk, or a draft while updates are deferred.
//! Only a source that is playing needs a draft, since no other's row is heard.

use super::{SourceView, State};
use crate::model::LockedContext;
use ferral_engine::mixer::{Motion, Props};

#[derive(Default)]
pub struct DeferredProps {
    /// Kept for reuse, because a game that defers does so every frame.
    props: Option<Box<Props>>,
    /// Whether `props` stands in for the row.
    is_open: bool,
    /// Whether it differs from the row in more than its `Motion`.
    beyond_motion: bool,
    /// Whether the source is in its context's list of drafts.
    is_listed: bool,
}

impl SourceView<'_> {
    #[inline(always)]
    pub(super) fn props(&self) -> &Props {
        match &self.source.draft.props {
            Some(props) if self.source.draft.is_open => props,
            _ => self.shared.desk.props(self.row()),
        }
    }

    #[inline(always)]
    pub(super) fn motion(&self) -> &Motion {
        &self.props().motion
    }

    #[inline(always)]
    pub(super) fn props_mut(&mut self) -> &mut Props {
        if self.is_drafting() {
            self.source.draft.beyond_motion = true;
            return self.open_draft();
        }
        self.shared.desk.props_mut(self.row())
    }

    #[inline(always)]
    pub(super) fn motion_mut(&mut self) -> &mut Motion {
        if self.is_drafting() {
            return &mut self.open_draft().motion;
        }
        self.shared.desk.motion_mut(self.row())
    }

    /// Makes a change that is heard at once, even while updates are deferred.
    pub(super) fn change_now(&mut self, change: impl Fn(&mut Props)) {
        change(self.shared.desk.props_mut(self.row()));
        self.source.draft.props.as_deref_mut().map(change);
    }

    #[inline(always)]
    fn is_drafting(&self) -> bool {
        self.context.deferring && (self.source.draft.is_open || self.source.state == State::Playing)
    }

    #[inline(never)]
    fn open_draft(&mut self) -> &mut Props {
        let (row, draft) = (self.row(), &mut self.source.draft);
        if !std::mem::replace(&mut draft.is_listed, true) {
            self.context.drafted_sources.push(self.name);
        }
        let props = draft.props.get_or_insert_default();
        if !std::mem::replace(&mut draft.is_open, true) {
            **props = *self.shared.desk.props(row);
        }
        props
    }

    pub(super) fn apply_draft(&mut self) {
        let (row, draft) = (self.row(), &mut self.source.draft);
        match &draft.props {
            Some(props) if draft.is_open && draft.beyond_motion => *self.shared.desk.props_mut(row) = **props,
            Some(props) if draft.is_open => *self.shared.desk.motion_mut(row) = props.motion,
            _ => {}
        }
        (draft.is_open, draft.beyond_motion) = (false, false);
    }

    pub(super) fn forget_draft(&mut self) {
        if std::mem::take(&mut self.source.draft).is_listed {
            self.context.drafted_sources.retain(|name| *name != self.name);
        }
    }
}

impl LockedContext<'_> {
    pub(in crate::model) fn apply_source_drafts(&mut self) {
        while let Some(mut source) = self.context.drafted_sources.pop().and_then(|name| self.find_any_source(name)) {
            source.apply_draft();
            source.source.draft.is_listed = false;
        }
    }
}
