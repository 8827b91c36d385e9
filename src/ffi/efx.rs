//! The objects of `ALC_EXT_EFX`.

pub mod filter {
    names!(Filter, filter);
    accessors!(floats: Filter, filter(filter), ALfloat, f);
    accessors!(integers: Filter, filter(filter), ALint, i);
}

pub mod effect {
    names!(Effect, effect);
    accessors!(floats: Effect, effect(effect), ALfloat, f);
    accessors!(integers: Effect, effect(effect), ALint, i);
}

pub mod slot {
    names!(AuxiliaryEffectSlot, effectslot);
    accessors!(floats: AuxiliaryEffectSlot, effectslot(effectslot), ALfloat, f);
    accessors!(integers: AuxiliaryEffectSlot, effectslot(effectslot), ALint, i);
}
