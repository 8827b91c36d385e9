//! The objects of `ALC_EXT_EFX`.

pub mod filter {
    names!(FILTERS: Filter filter, Filters filters);
    accessors!(floats: Filter, filter(filter in FILTERS), ALfloat, f);
    accessors!(integers: Filter, filter(filter in FILTERS), ALint, i);
}

pub mod effect {
    names!(EFFECTS: Effect effect, Effects effects);
    accessors!(floats: Effect, effect(effect in EFFECTS), ALfloat, f);
    accessors!(integers: Effect, effect(effect in EFFECTS), ALint, i);
}

pub mod slot {
    names!(EFFECT_SLOTS: AuxiliaryEffectSlot effectslot, AuxiliaryEffectSlots effectslots);
    accessors!(floats: AuxiliaryEffectSlot, effectslot(effectslot in EFFECT_SLOTS), ALfloat, f);
    accessors!(integers: AuxiliaryEffectSlot, effectslot(effectslot in EFFECT_SLOTS), ALint, i);
}
