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
fn check_filter(filter: Filter) -> Result {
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
        let old = self.props().sends[index];
        if old != send {
            self.shared.slots.reroute(old.slot, send.slot);
            self.props_mut().sends[index] = send;
        }
        // The old slot may now be deleted, so the source's deferred changes cannot wait. OpenAL Soft does the same.
        if old.slot.is_some() && old.slot != default && old.slot != send.slot {
            self.apply_deferred_props();
        }
        Ok(())
    }

    /// Lets go of the slots of the sends from `first` on. A deleted source's voice keeps its sends while it fades.
    pub(super) fn let_go_of_slots(&mut self, first: usize) {
        if self.source.is_one_shot {
            return;
        }
        for index in first..MAX_SENDS {
            let slot = self.props().sends[index].slot;
            self.shared.slots.reroute(slot, None);
        }
    }

    /// Ends all but the first `count` sends, even while changes are deferred.
    pub(crate) fn keep_sends(&mut self, count: usize) {
        self.let_go_of_slots(count);
        self.change_now(|props| props.sends[count..].fill(AuxSend::NONE));
    }
}
