//! A source's direct filter and its auxiliary sends. A filter is copied; a slot is held until it is let go.

use super::SourceView;
use crate::abi::{AL_INVALID_VALUE, ALuint};
use crate::model::Result;
use ferral_engine::mixer::{AuxSend, MAX_SENDS};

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
        // The old slot may now be deleted, so the source's deferred changes cannot wait. OpenAL Soft does the same.
        if old.slot.is_some() && old.slot != send.slot {
            self.apply_draft();
        }
        Ok(())
    }

    /// Lets go of the slots of the sends from `first` on. A deleted source's voice keeps its sends while it fades.
    pub(super) fn let_go_of_slots(&mut self, first: usize) {
        if self.source.is_forgotten {
            return;
        }
        for index in first..MAX_SENDS {
            let slot = self.props().sends[index].slot;
            self.shared.efx.slots.reroute(slot, None);
        }
    }

    /// Ends all but the first `count` sends, even while updates are deferred.
    pub(in crate::model) fn keep_sends(&mut self, count: usize) {
        self.let_go_of_slots(count);
        self.change_now(|props| props.sends[count..].fill(AuxSend::NONE));
    }
}
