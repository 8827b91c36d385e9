//! `EAXSet` and `EAXGet`. A call that is refused changes nothing but the context's `LastError`.

use super::guids::{EaxObject, Guid, SetName, Version};
use super::rooms::change_reverb;
use super::rows::{FIRST_SLOT_ID, context, slot};
use super::sets::{Changes, EaxProperty, sets_of};
use super::state::{EaxContext, EaxSlot, ValueCopies, speaker_config};
use crate::api::LockedContext;
use ferral_engine::{ContextView, Error, ErrorKind, Result, SourceId};

/// No value is longer, so no more of what a program passes is looked at.
pub const MOST_BYTES: usize = 256;

/// The bit of an id that keeps a set from being heard until the next commit.
const DEFERRED: u32 = 0x8000_0000;

/// The values of `LastError`.
const INVALID_OPERATION: f32 = -1.0;
const INVALID_VALUE: f32 = -2.0;

/// What a call names.
#[derive(Clone, Copy)]
pub struct EaxCall {
    pub set: Guid,
    pub property: u32,
    /// Only a set of sources looks at it.
    pub source: SourceId,
}

/// Whose values a property is.
#[derive(Clone, Copy)]
enum Owner {
    Source,
    Context,
    Slot(usize),
    /// The slot's index, and that of the effect in `EFFECTS`.
    Effect(usize, usize),
}

impl EaxCall {
    fn id(&self) -> u32 {
        self.property & !DEFERRED
    }

    #[inline]
    fn find(&self, set: SetName, eax: &EaxContext) -> Result<(Owner, &'static EaxProperty)> {
        let sets = sets_of(set.version);
        let (owner, properties) = match set.object {
            EaxObject::Source => (Owner::Source, &sets.source),
            EaxObject::Context => (Owner::Context, &sets.context),
            EaxObject::Listener => (Owner::Effect(0, 0), &sets.effects[0]),
            EaxObject::Slot(index) if self.id() >= FIRST_SLOT_ID => (Owner::Slot(index), &sets.slot),
            EaxObject::Slot(index) => match eax.slots[index].loaded(set.version) {
                Some(effect) => (Owner::Effect(index, effect), &sets.effects[effect]),
                None => return refuse!(InvalidState, "has no effect loaded"),
            },
        };
        Ok((owner, properties.property(self.id())?))
    }

    /// Finds the property and does `work` on it. A failure is kept as `LastError`, and is given its subject.
    #[inline]
    fn run(
        &self,
        context: &mut LockedContext,
        work: impl FnOnce(&mut EaxContext, &mut ContextView, Version, Owner, &'static EaxProperty) -> Result,
    ) -> Result {
        let Some(set) = SetName::of(self.set) else { return refuse!(Unsupported, "there is no set {}", self.set) };
        let engine = &mut context.engine;
        let eax = context.device.eax.get_or_insert_default().context(engine.id(), &engine.output().layout);
        let outcome = self.find(set, eax).and_then(|(owner, property)| {
            if let Owner::Source = owner {
                engine.source(self.source).map_err(|error| error.about(format_args!("fails:")))?;
            }
            work(eax, engine, set.version, owner, property)
                .map_err(|error| error.about(format_args!("{}", property.name)))
        });
        outcome.map_err(|error: Error| {
            eax.last_error = if error.kind() == ErrorKind::InvalidValue { INVALID_VALUE } else { INVALID_OPERATION };
            error.about(format_args!("{set}"))
        })
    }

    /// `value` is empty if the program has passed none.
    pub fn set(&self, context: &mut LockedContext, value: &[u8]) -> Result {
        self.run(context, |eax, engine, version, owner, property| {
            let changes = property.parse(value)?;
            match owner {
                Owner::Source => eax.set_source(self.source, version, &changes),
                Owner::Context => eax.set_own(version, property, &changes)?,
                Owner::Slot(index) => eax.slots[index].set_own(index, version, property, &changes)?,
                Owner::Effect(index, effect) => eax.slots[index].set_effect(effect, version, property, &changes),
            }
            eax.has_other_changes |= !matches!(owner, Owner::Source);
            match owner {
                _ if self.property & DEFERRED == 0 => eax.commit(engine),
                Owner::Slot(index) => eax.commit_slot_itself(index, engine),
                _ => Ok(()),
            }
        })
    }

    /// Writes the value over the first bytes of `room`.
    pub fn get(&self, context: &mut LockedContext, room: &mut [u8]) -> Result {
        self.run(context, |eax, engine, version, owner, property| match owner {
            Owner::Source => {
                let values = eax.find_source(self.source).and_then(|values| values.committed(version));
                property.write(values.unwrap_or(&sets_of(version).source.defaults), room)
            }
            Owner::Context if property.is_only(&context::LAST_ERROR) => {
                property.write(&[eax.last_error; context::LAST_ERROR.place + 1], room).map(|()| eax.last_error = 0.0)
            }
            Owner::Context if property.is_only(&context::SPEAKER_CONFIG) && !eax.has_own_speakers => {
                property.write(&[speaker_config(&engine.output().layout); context::SPEAKER_CONFIG.place + 1], room)
            }
            Owner::Context => property.write(&eax.own_values(version).committed, room),
            Owner::Slot(index) => property.write(&eax.slots[index].own[version - 1], room),
            Owner::Effect(index, _) => property.write(&eax.slots[index].effect_values(version).pending, room),
        })
    }

    /// The names of the set and the property, and `value` as text, as far as each is known. It changes nothing.
    pub fn describe(&self, context: &mut LockedContext, value: &[u8]) -> [Option<String>; 3] {
        let Some(set) = SetName::of(self.set) else { return [Some(self.set.to_string()), None, None] };
        let eax = context.device.eax.as_mut().and_then(|eax| eax.find(context.engine.id()));
        let property = eax.and_then(|eax| self.find(set, eax).ok()).map(|found| found.1);
        let deferred = if self.property & DEFERRED == 0 { "" } else { "|DEFERRED" };
        let name = property.map(|property| format!("{}{deferred}", property.name));
        [Some(set.to_string()), name, property.and_then(|property| property.show(value))]
    }
}

impl EaxContext {
    #[inline]
    fn set_source(&mut self, id: SourceId, version: Version, changes: &Changes) {
        let values = self.source(id);
        changes.apply(&mut values.of(version, || ValueCopies::new(&sets_of(version).source.defaults)).pending);
        if values.uncommitted.replace(version).is_none() {
            self.uncommitted_sources.push(id);
            self.prune_uncommitted();
        }
    }

    fn set_own(&mut self, version: Version, property: &EaxProperty, changes: &Changes) -> Result {
        if property.is_only(&context::LAST_ERROR) {
            return refuse!(InvalidState, "is read-only");
        }
        let values = self.own_values(version);
        changes.apply(&mut values.pending);
        // The session is never deferred.
        if property.has(&context::SESSION_VERSION) {
            changes.apply(&mut values.committed);
        }
        self.has_own_speakers |= property.has(&context::SPEAKER_CONFIG);
        self.own.uncommitted = Some(version);
        Ok(())
    }
}

impl EaxSlot {
    fn set_own(&mut self, index: usize, version: Version, property: &EaxProperty, changes: &Changes) -> Result {
        let own = &mut self.own[version - 1];
        // In version 4 these two stand for the fixed effects of older sound cards.
        if version == 4 && index < 2 && (property.has(&slot::EFFECT) || property.has(&slot::LOCK)) {
            return refuse!(InvalidState, "cannot be set in slots 0 and 1");
        }
        if property.is_only(&slot::EFFECT) && own[slot::LOCK.place] != 0.0 {
            return refuse!(InvalidState, "cannot be set while the slot is locked");
        }
        changes.apply(own);
        if property.has(&slot::EFFECT) {
            self.reset_effect(version);
        }
        self.has_changed = true;
        self.effect.uncommitted = Some(version);
        Ok(())
    }

    fn set_effect(&mut self, effect: usize, version: Version, property: &EaxProperty, changes: &Changes) {
        let values = &mut self.effect_values(version).pending;
        if effect == 0 {
            change_reverb(values, property, changes, version);
        } else {
            changes.apply(values);
        }
        self.effect.uncommitted = Some(version);
    }
}
