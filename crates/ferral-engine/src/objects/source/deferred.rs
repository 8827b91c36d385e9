//! Where a source's properties are read and written: its row in the mixer's handle, or a copy of that while changes
//! are deferred.

use super::record::SourceState;
use super::view::SourceView;
use crate::mixer::{Motion, Props};
use crate::objects::context::ContextView;

impl SourceView<'_> {
    #[inline(always)]
    pub(crate) fn props(&self) -> &Props {
        match &self.source.deferred.props {
            Some(props) if self.source.deferred.is_open => props,
            _ => self.shared.mixer.props(self.id.row()),
        }
    }

    #[inline(always)]
    pub(crate) fn motion(&self) -> &Motion {
        &self.props().motion
    }

    #[inline(always)]
    pub(crate) fn props_mut(&mut self) -> &mut Props {
        if self.is_deferring() {
            self.source.deferred.beyond_motion = true;
            return self.deferred_props();
        }
        if self.source.state != SourceState::Playing {
            return self.shared.mixer.idle_props_mut(self.id.row());
        }
        self.shared.mixer.props_mut(self.id.row())
    }

    #[inline(always)]
    pub(crate) fn motion_mut(&mut self) -> &mut Motion {
        if self.is_deferring() {
            return &mut self.deferred_props().motion;
        }
        if self.source.state != SourceState::Playing {
            return &mut self.shared.mixer.idle_props_mut(self.id.row()).motion;
        }
        self.shared.mixer.motion_mut(self.id.row())
    }

    /// Makes a change that is heard at once, even while changes are deferred.
    pub(crate) fn change_now(&mut self, change: impl Fn(&mut Props)) {
        change(self.shared.mixer.props_mut(self.id.row()));
        if let Some(props) = &mut self.source.deferred.props {
            change(props);
        }
    }

    /// Gives its voice its ramps, at once or with its other deferred changes.
    pub(super) fn publish_ramps(&mut self) {
        if self.is_deferring() {
            self.deferred_props();
            self.source.deferred.has_ramps = true;
        } else {
            self.hand_ramps_over();
        }
    }

    #[inline]
    pub(super) fn hand_ramps_over(&mut self) {
        if self.source.is_scheduled
            && let Some(ramps) = &self.source.ramps
        {
            self.shared.mixer.set_ramps(self.id.row(), ramps);
        }
    }

    #[inline(always)]
    fn is_deferring(&self) -> bool {
        self.context.is_deferring && (self.source.deferred.is_open || self.source.state == SourceState::Playing)
    }

    #[inline(never)]
    fn deferred_props(&mut self) -> &mut Props {
        let deferred = &mut self.source.deferred;
        if !deferred.is_listed {
            deferred.is_listed = true;
            self.context.deferred_sources.push(self.id);
        }
        let props = deferred.props.get_or_insert_default();
        if !deferred.is_open {
            deferred.is_open = true;
            **props = *self.shared.mixer.props(self.id.row());
        }
        props
    }

    pub(crate) fn apply_deferred_props(&mut self) {
        let row = self.id.row();
        let deferred = &mut self.source.deferred;
        match &deferred.props {
            Some(props) if deferred.is_open && deferred.beyond_motion => *self.shared.mixer.props_mut(row) = **props,
            Some(props) if deferred.is_open => *self.shared.mixer.motion_mut(row) = props.motion,
            _ => {}
        }
        deferred.is_open = false;
        deferred.beyond_motion = false;
        if std::mem::take(&mut deferred.has_ramps) {
            self.hand_ramps_over();
        }
    }
}

impl ContextView<'_> {
    pub(crate) fn apply_deferred_sources(&mut self) {
        while let Some(id) = self.context.deferred_sources.pop() {
            if let Some(mut source) = self.find_any_source(id) {
                source.apply_deferred_props();
                source.source.deferred.is_listed = false;
            }
        }
    }

    /// A deleted source stays listed, since finding it would take a search. Once such ids are the most of the list,
    /// they are all taken out.
    pub(crate) fn prune_deferred_sources(&mut self) {
        let listed = &mut self.context.deferred_sources;
        if listed.len() > 2 * self.sources.count() {
            listed.sort_unstable();
            listed.dedup();
            listed.retain(|id| self.sources.find(*id).is_some_and(|source| source.deferred.is_listed));
        }
    }
}
