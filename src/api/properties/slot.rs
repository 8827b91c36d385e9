//! An effect slot's properties.

use super::forms::*;
use super::{Properties, table};
use crate::abi::*;
use crate::api::efx::EffectId;
use crate::api::state::{AlDevice, LockedContext};
use ferral_engine::{BufferId, ContextView, EffectSlotId, GroupId, Result, SlotView};
use std::cell::RefCell;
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

/// A slot's own properties, and its group, which is its context's to change.
struct AlSlotInContext<'a, 'b> {
    id: EffectSlotId,
    /// Making a view of the slot needs it mutably, even to count a property's numbers.
    engine: RefCell<&'a mut ContextView<'b>>,
    device: &'a AlDevice,
}

impl AlSlotInContext<'_, '_> {
    fn own(&mut self) -> Result<AlSlot<'_>> {
        Ok(AlSlot { view: self.engine.get_mut().effect_slot(self.id)?, device: self.device })
    }
}

impl Properties for AlSlotInContext<'_, '_> {
    fn count(&self, property: ALenum) -> usize {
        if property == AL_GROUP_FERRAL {
            return 1;
        }
        self.engine
            .borrow_mut()
            .effect_slot(self.id)
            .map_or(0, |view| AlSlot { view, device: self.device }.count(property))
    }

    fn set<T: Number>(&mut self, property: ALenum, numbers: &[T]) -> Result {
        if property != AL_GROUP_FERRAL {
            return self.own()?.set(property, numbers);
        }
        table::set(self, name::<GroupId>(), numbers, |slot, group| {
            slot.engine.get_mut().set_group_of_slot(slot.id, group)
        })
        .map_err(|error| error.about(format_args!("{}: AL_GROUP_FERRAL", self.id)))
    }

    fn get<T: Number>(&mut self, property: ALenum, numbers: &mut [T]) -> Result {
        if property != AL_GROUP_FERRAL {
            return self.own()?.get(property, numbers);
        }
        table::get(self, name::<GroupId>(), numbers, |slot| slot.engine.get_mut().group_of_slot(slot.id))
    }
}

impl LockedContext<'_> {
    pub fn effectslot(&mut self, name: ALuint) -> Result<impl Properties> {
        let id = EffectSlotId(name);
        self.engine.effect_slot(id)?;
        Ok(AlSlotInContext { id, engine: RefCell::new(&mut self.engine), device: self.device })
    }
}
