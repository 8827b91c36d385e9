//! A source's direct filter and its auxiliary sends. A filter is copied; a slot is held until it is let go.

use super::SourceView;
use crate::abi::{AL_INVALID_VALUE, ALuint};
use crate::mixer::{AuxSend, MAX_SENDS, SlotId};
use crate::model::Result;

impl SourceView<'_> {
    pub(super) fn set_direct_filter(&mut self, filter: ALuint) -> Result {
        let filter = self.shared.efx.filter(filter)?;
        if self.props().direct != filter {
            self.props_mut().direct = filter;
        }
        Ok(())
    }

    pub(super) fn set_send(&mut self, [slot, index, filter]: [ALuint; 3]) -> Result {
        let (efx, index, sends) = (&self.shared.efx, index as usize, self.shared.granted.sends);
        let send = AuxSend { slot: efx.slots.destination(self.context.scene, slot)?, filter: efx.filter(filter)? };
        if index >= sends {
            return refuse!(AL_INVALID_VALUE, "has no send {index}: ALC_MAX_AUXILIARY_SENDS is {sends}");
        }
        let old = self.props().sends[index];
        if old != send {
            self.shared.efx.slots.reroute(old.slot, send.slot);
            self.props_mut().sends[index] = send;
        }
        Ok(())
    }

    /// Lets go of the slots of a source that is being deleted. Its voice keeps its sends while it fades.
    pub(super) fn let_go_of_slots(&mut self) {
        for index in 0..MAX_SENDS {
            let slot = self.props().sends[index].slot;
            self.shared.efx.slots.reroute(slot, None);
        }
    }

    /// Ends the sends that `is_gone` picks by their index and slot, even while updates are deferred.
    pub(in crate::model) fn drop_sends(&mut self, is_gone: impl Fn(usize, SlotId) -> bool) {
        let is_gone = |index, send: &AuxSend| send.slot.is_some_and(|slot| is_gone(index, slot));
        for (index, held) in self.props().sends.into_iter().enumerate() {
            if is_gone(index, &held) {
                self.shared.efx.slots.reroute(held.slot, None);
            } else if !is_gone(index, &self.shared.desk.props(self.row()).sends[index]) {
                continue;
            }
            self.change_now(|props| {
                if is_gone(index, &props.sends[index]) {
                    props.sends[index] = AuxSend::NONE;
                }
            });
        }
    }
}
