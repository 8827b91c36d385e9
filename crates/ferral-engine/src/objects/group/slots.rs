//! Effect slots as members of groups. A context has few slots, so a group keeps no list of them.

use crate::objects::context::ContextView;
use crate::objects::ids::{EffectSlotId, GroupId};

impl ContextView<'_> {
    /// The group whose gain, filter, pause and stop act on what a slot returns.
    pub(crate) fn group_of_slot(&self, id: EffectSlotId) -> Option<GroupId> {
        self.shared.slots.own(self.context.scene, id).ok()?.props.group.map(GroupId::at)
    }

    /// Has the effects in a group and below it fade out, for silent ones of the same kind.
    pub(super) fn end_tails_within(&mut self, group: GroupId) {
        for id in self.context.slots.clone() {
            if self.shared.groups.is_within(self.group_of_slot(id), group) {
                // That takes a new processor, as a new rate does. Only a change of buffer can be refused.
                _ = self.effect_slot(id).and_then(|mut slot| slot.follow_rate());
            }
        }
    }
}
