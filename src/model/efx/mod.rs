//! The objects of `ALC_EXT_EFX`: filters and effects, which a device's contexts share, and each context's slots.

mod filter;
mod processor;
mod recipe;
mod slot;
mod types;

pub use recipe::ParamSets;
pub use slot::Slots;

pub use types::{EFFECT_TYPES, EfxType, FILTER_TYPES};

use super::names::Names;
use super::{LockedContext, Properties, Result};
use crate::abi::{AL_EFFECT_TYPE, AL_FILTER_TYPE, ALuint};

pub struct Efx {
    pub filters: ParamSets,
    pub effects: ParamSets,
    pub slots: Slots,
    /// The processors that have been ordered so far.
    orders: u64,
}

impl Default for Efx {
    fn default() -> Self {
        Self {
            filters: ParamSets::new("filter", AL_FILTER_TYPE, FILTER_TYPES),
            effects: ParamSets::new("effect", AL_EFFECT_TYPE, EFFECT_TYPES),
            slots: Names::new("effect slot"),
            orders: 0,
        }
    }
}

impl LockedContext<'_> {
    pub fn generate_filters(&mut self, count: usize, each: impl FnMut(ALuint)) -> Result {
        self.shared.efx.filters.generate(count, each)
    }

    pub fn delete_filters(&mut self, names: &[ALuint]) -> Result {
        self.shared.efx.filters.delete(names)
    }

    pub fn is_filter(&mut self, name: ALuint) -> bool {
        self.shared.efx.filters.has(name)
    }

    pub fn filter(&mut self, name: ALuint) -> Result<impl Properties> {
        self.shared.efx.filters.view(name)
    }

    pub fn generate_effects(&mut self, count: usize, each: impl FnMut(ALuint)) -> Result {
        self.shared.efx.effects.generate(count, each)
    }

    pub fn delete_effects(&mut self, names: &[ALuint]) -> Result {
        let Efx { effects, slots, .. } = &mut self.shared.efx;
        effects.delete(names)?;
        // A slot plays on with its copy, but must not report a name that a new effect may get.
        for (_, slot) in slots.iter_mut().filter(|(_, slot)| !effects.has(slot.effect)) {
            slot.effect = 0;
        }
        Ok(())
    }

    pub fn is_effect(&mut self, name: ALuint) -> bool {
        self.shared.efx.effects.has(name)
    }

    pub fn effect(&mut self, name: ALuint) -> Result<impl Properties> {
        self.shared.efx.effects.view(name)
    }
}
