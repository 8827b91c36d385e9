//! Deleting groups. What was in one moves up to its parent.

use super::record::GroupLife;
use crate::Result;
use crate::mixer::{Filter, Ramped};
use crate::objects::context::ContextView;
use crate::objects::ids::GroupId;
use crate::objects::source::view::SourceView;

/// What a deleted group goes on doing to its fired sounds, which no call could turn down again.
#[derive(Clone, Copy)]
struct GroupFactors {
    gain: f32,
    pitch: f32,
    filter: Filter,
}

impl SourceView<'_> {
    /// Takes a group's factors into its own properties, or stops if the group was silent.
    fn inherit(&mut self, factors: GroupFactors) {
        if factors.gain == 0.0 {
            return self.stop_if_active();
        }
        let props = self.props_mut();
        props.motion.pitch = (props.motion.pitch * factors.pitch).min(f32::MAX);
        props.direct = props.direct.times(factors.filter).amplified(factors.gain);
        for send in &mut props.sends {
            send.filter = send.filter.amplified(factors.gain);
        }
    }
}

impl ContextView<'_> {
    pub fn check_group_deletable(&mut self, id: GroupId) -> Result {
        self.group(id).map(drop)
    }

    /// Skips any that does not exist.
    pub fn delete_groups(&mut self, ids: impl Iterator<Item = GroupId>) {
        for id in ids {
            _ = self.delete_group(id);
        }
    }

    fn delete_group(&mut self, id: GroupId) -> Result {
        let now = self.shared.now();
        let group = self.shared.groups.own(self.context.scene, id)?;
        let parent = group.parent();
        let factors = GroupFactors {
            // One that is fading out counts as faded.
            gain: if group.is_paused { 0.0 } else { group.in_force(Ramped::Gain, now).min(group.props.gain) },
            pitch: group.in_force(Ramped::Pitch, now),
            filter: group.props.filter,
        };
        let children = group.children.clone();
        let ducked = group.ducked.clone();

        for member in group.sources.clone() {
            let Some(mut source) = self.find_any_source(member) else { continue };
            if source.source.is_one_shot {
                source.inherit(factors);
            }
            source.set_group(parent)?;
        }
        for child in children {
            self.group(child)?.set_parent(parent)?;
        }
        for other in ducked {
            self.group(other)?.end_duck();
        }
        for slot in self.context.slots.clone() {
            if self.group_of_slot(slot) == Some(id) {
                self.effect_slot(slot)?.set_group(parent)?;
            }
        }

        self.group(id)?.end_duck();
        if let Some(parent) = parent {
            self.shared.groups.get_mut(parent)?.children.remove(&id);
        }
        self.shared.groups.get_mut(id)?.life = GroupLife::Deleted;
        self.publish_group(id);
        Ok(())
    }

    /// After the context's sources and slots have gone.
    pub(crate) fn delete_all_groups(&mut self) {
        let own = self.shared.groups.iter_mut().filter(|(_, group)| group.scene == self.context.scene);
        for id in own.map(|(id, _)| id).collect::<Vec<_>>() {
            self.shared.groups.remove(id);
            self.shared.mixer.reset_group(id.place());
        }
    }
}
