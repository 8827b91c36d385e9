//! An effect slot's properties.

use super::Properties;
use super::forms::*;
use crate::abi::*;
use crate::api::efx::EffectId;
use crate::api::state::{AlDevice, LockedContext};
use ferral_engine::{BufferId, EffectSlotId, GroupId, Result, SlotView};
use std::fmt;

struct AlSlot<'a> {
    view: SlotView<'a>,
    device: &'a AlDevice,
}

properties! {
    impl AlSlot<'_>, read_only = Unsupported;
    AL_EFFECTSLOT_EFFECT => integers(NATURAL), [get: |slot| slot.view.effect_tag(), set: Self::set_effect];
    AL_EFFECTSLOT_GAIN => Only(FLOAT, Float), [gain];
    AL_EFFECTSLOT_AUXILIARY_SEND_AUTO => integers(FLAG), [send_auto];
    AL_EFFECTSLOT_TARGET_SOFT => name::<EffectSlotId>(), [target];
    AL_BUFFER => name::<BufferId>(), [buffer];
    AL_GROUP_FERRAL => name::<GroupId>(), [group];
}

impl AlSlot<'_> {
    /// The slot keeps the effect's name as its tag.
    fn set_effect(&mut self, name: ALuint) -> Result {
        self.view.set_effect(&self.device.effects.get(EffectId(name))?.settings, name)
    }
}

impl fmt::Display for AlSlot<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.view.id().fmt(out)
    }
}

impl LockedContext<'_> {
    pub fn effectslot(&mut self, name: ALuint) -> Result<impl Properties> {
        Ok(AlSlot { view: self.engine.effect_slot(EffectSlotId(name))?, device: self.device })
    }
}
