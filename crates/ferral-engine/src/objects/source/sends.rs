//! A source's direct filter and its sends to effect slots. A slot is held until the send is pointed elsewhere.

use super::view::SourceView;
use crate::Result;
use crate::mixer::{AuxSend, Filter, MAX_SENDS};
use crate::objects::ids::EffectSlotId;
use crate::property::{Rule, Within};

/// Up to +10 dB, with a little to spare for rounding.
const FILTER_GAINS: Within = Within(0.0, 3.17);

impl Filter {
    /// Muffles a sound, as a wall does: `gain_hf` is the gain at 5 kHz, and higher sound is weakened more.
    pub const fn low_pass(gain_hf: f32) -> Self {
        Self { gain_hf, ..Self::NONE }
    }

    /// Thins a sound, as a small speaker does: `gain_lf` is the gain at 250 Hz, and lower sound is weakened more.
    pub const fn high_pass(gain_lf: f32) -> Self {
        Self { gain_lf, ..Self::NONE }
    }
}

#[inline]
pub(crate) fn check_filter(filter: Filter) -> Result {
    FILTER_GAINS.check([filter.gain, filter.gain_hf, filter.gain_lf]).map(drop)
}

impl SourceView<'_> {
    /// The filter on the sound that goes straight to the listener.
    pub fn direct_filter(&self) -> Filter {
        self.props().direct
    }

    #[inline]
    pub fn set_direct_filter(&mut self, filter: Filter) -> Result {
        check_filter(filter)?;
        if self.props().direct != filter {
            self.props_mut().direct = filter;
        }
        Ok(())
    }

    /// Points the send `index` at a slot, through a filter, or at nothing.
    #[inline]
    pub fn set_send(&mut self, index: usize, slot: Option<EffectSlotId>, filter: Filter) -> Result {
        let default = self.context.default_slot.filter(|_| index == 0).map(EffectSlotId::place);
        let send = AuxSend { slot: self.shared.slots.destination(self.context.scene, slot)?.or(default), filter };
        check_filter(filter)?;
        let sends = self.shared.config.sends;
        if index >= sends {
            return refuse!(InvalidValue, "has no send {index}: the device has {sends} for each source");
        }
        self.store_send(index, send);
        Ok(())
    }

    /// Like `set_send`, for a private slot, and for any of the `MAX_SENDS`, however few the program has asked for.
    #[inline]
    pub fn set_private_send(&mut self, index: usize, slot: Option<EffectSlotId>, filter: Filter) -> Result {
        slot.map_or(Ok(()), |id| self.context.check_private_slot(id))?;
        check_filter(filter)?;
        self.store_send(index, AuxSend { slot: slot.map(EffectSlotId::place), filter });
        Ok(())
    }

    #[inline]
    fn store_send(&mut self, index: usize, send: AuxSend) {
        let old = self.props().sends[index];
        if old == send {
            return;
        }
        self.shared.slots.reroute(old.slot, send.slot);
        self.props_mut().sends[index] = send;
        // The old slot may now be deleted, so the source's deferred changes cannot wait. OpenAL Soft does the same.
        if old.slot != send.slot && self.holds(old) {
            self.apply_deferred_props();
        }
    }

    /// Whether a send plays into a slot of the program's.
    fn holds(&self, send: AuxSend) -> bool {
        send.slot.is_some_and(|place| self.shared.slots.own(self.context.scene, EffectSlotId::at(place)).is_ok())
    }

    /// Lets go of the slots of all its sends. A deleted source's voice keeps its sends while it fades.
    pub(super) fn let_go_of_slots(&mut self) {
        if !self.source.is_one_shot {
            for send in self.props().sends {
                self.shared.slots.reroute(send.slot, None);
            }
        }
    }

    /// Ends those of the program's sends that come after the first `count`, even while changes are deferred.
    pub(crate) fn keep_sends(&mut self, count: usize) {
        for index in count..MAX_SENDS {
            let send = self.props().sends[index];
            let is_default = send.slot.is_some() && send.slot == self.context.default_slot.map(EffectSlotId::place);
            if is_default || self.holds(send) {
                if !self.source.is_one_shot {
                    self.shared.slots.reroute(send.slot, None);
                }
                self.change_now(|props| props.sends[index] = AuxSend::NONE);
            }
        }
    }
}
