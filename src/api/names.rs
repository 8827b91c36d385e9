//! Making, recognising and deleting the names of each kind of object. A name is the number of the engine's id.

use super::efx::{EffectId, FilterId};
use super::handles::ContextHandle;
use super::properties::Properties;
use super::state::LockedContext;
use crate::abi::*;
use ferral_engine::{BufferId, EffectSlotId, GroupId, Id, MeshId, Result, SourceId};

/// The most objects that are made or deleted in one hold of the lock, so that other calls and the mixer get their turn.
const BATCH: usize = 256;

/// One kind of object.
pub struct ObjectKind {
    /// As `AL_EXT_debug` names it, or `AL_NONE` if its objects cannot be labelled.
    pub identifier: ALenum,
    /// Whether a context has its own, and does not share the device's.
    pub is_per_context: bool,
    /// Whether 0 is a name, which stands for nothing.
    pub has_null: bool,
    pub exists: fn(&mut LockedContext, ALuint) -> bool,
    /// How many numbers a property of one of them has.
    pub count_numbers: fn(&mut LockedContext, ALuint, ALenum) -> Result<usize>,
    reserve: fn(&mut LockedContext, usize) -> Result,
    create: fn(&mut LockedContext) -> ALuint,
    check_deletable: fn(&mut LockedContext, ALuint) -> Result,
    delete: fn(&mut LockedContext, &[ALuint]),
}

#[inline(always)]
pub fn ids<I: Id>(names: &[ALuint]) -> impl ExactSizeIterator<Item = I> + Clone {
    names.iter().map(|name| I::from_number(*name))
}

pub const SOURCES: ObjectKind = ObjectKind {
    identifier: AL_SOURCE_EXT,
    is_per_context: true,
    has_null: false,
    exists: |context, name| context.engine.find_source(SourceId(name)).is_some(),
    count_numbers: |context, name, property| Ok(context.source(name)?.count(property)),
    reserve: |context, count| context.engine.reserve_sources(count),
    create: |context| {
        let id = context.engine.create_source();
        context.add_source_to_eax(id);
        id.0
    },
    check_deletable: |context, name| context.engine.check_source_deletable(SourceId(name)),
    delete: |context, names| {
        context.engine.delete_sources(ids(names));
        context.remove_sources_from_eax(names);
    },
};

pub const BUFFERS: ObjectKind = ObjectKind {
    identifier: AL_BUFFER_EXT,
    is_per_context: false,
    has_null: true,
    exists: |context, name| context.engine.buffers().find(BufferId(name)).is_some(),
    count_numbers: |context, name, property| Ok(context.buffer(name)?.count(property)),
    reserve: |context, count| context.engine.reserve_buffers(count),
    create: |context| context.engine.create_buffer().0,
    check_deletable: |context, name| context.engine.check_buffer_deletable(BufferId(name)),
    delete: |context, names| {
        context.engine.delete_buffers(ids(names));
        if let Some(eax) = &mut context.device.eax {
            eax.xram.forget(names);
        }
    },
};

pub const EFFECT_SLOTS: ObjectKind = ObjectKind {
    identifier: AL_AUXILIARY_EFFECT_SLOT_EXT,
    is_per_context: true,
    has_null: false,
    exists: |context, name| context.engine.effect_slot(EffectSlotId(name)).is_ok(),
    count_numbers: |context, name, property| Ok(context.effectslot(name)?.count(property)),
    reserve: |context, count| context.engine.reserve_effect_slots(count),
    create: |context| context.engine.create_effect_slot().0,
    check_deletable: |context, name| context.engine.check_effect_slot_deletable(EffectSlotId(name)),
    delete: |context, names| context.engine.delete_effect_slots(ids(names)),
};

pub const GROUPS: ObjectKind = ObjectKind {
    identifier: AL_NONE,
    is_per_context: true,
    has_null: false,
    exists: |context, name| context.engine.group(GroupId(name)).is_ok(),
    count_numbers: |context, name, property| Ok(context.group(name)?.count(property)),
    reserve: |context, count| context.engine.reserve_groups(count),
    create: |context| context.engine.create_group().0,
    check_deletable: |context, name| context.engine.check_group_deletable(GroupId(name)),
    delete: |context, names| context.engine.delete_groups(ids(names)),
};

pub const MESHES: ObjectKind = ObjectKind {
    identifier: AL_NONE,
    is_per_context: true,
    has_null: false,
    exists: |context, name| context.engine.mesh(MeshId(name)).is_ok(),
    count_numbers: |context, name, property| Ok(context.mesh(name)?.count(property)),
    reserve: |context, count| context.engine.reserve_meshes(count),
    create: |context| context.engine.create_mesh().0,
    check_deletable: |context, name| context.engine.check_mesh_deletable(MeshId(name)),
    delete: |context, names| context.engine.delete_meshes(ids(names)),
};

pub const FILTERS: ObjectKind = ObjectKind {
    identifier: AL_FILTER_EXT,
    is_per_context: false,
    has_null: true,
    exists: |context, name| context.device.filters.has(FilterId(name)),
    count_numbers: |context, name, property| Ok(context.filter(name)?.count(property)),
    reserve: |context, count| context.device.filters.reserve(count),
    create: |context| context.device.filters.create().0,
    check_deletable: |context, name| context.device.filters.get(FilterId(name)).map(drop),
    delete: |context, names| context.device.filters.delete(ids(names)),
};

pub const EFFECTS: ObjectKind = ObjectKind {
    identifier: AL_EFFECT_EXT,
    is_per_context: false,
    has_null: true,
    exists: |context, name| context.device.effects.has(EffectId(name)),
    count_numbers: |context, name, property| Ok(context.effect(name)?.count(property)),
    reserve: |context, count| context.device.effects.reserve(count),
    create: |context| context.device.effects.create().0,
    check_deletable: |context, name| context.device.effects.get(EffectId(name)).map(drop),
    delete: |context, names| {
        context.device.effects.delete(ids(names));
        // A slot plays on with its copy, but must not report a name that a new effect may get.
        context.engine.retain_effect_tags(|name| context.device.effects.has(EffectId(name)));
    },
};

/// The kinds whose objects can have labels.
pub const LABELLED: [&ObjectKind; 5] = [&SOURCES, &BUFFERS, &EFFECT_SLOTS, &FILTERS, &EFFECTS];

impl ObjectKind {
    #[inline(always)]
    pub fn is_name(&self, context: &mut LockedContext, name: ALuint) -> bool {
        self.has_null && name == 0 || (self.exists)(context, name)
    }

    /// Makes `count` objects, or none, and gives `each` their names.
    pub fn generate(&self, context: ContextHandle, count: usize, each: &mut dyn FnMut(ALuint)) -> Result {
        if count <= BATCH {
            return context.with(|context| self.create_batch(context, count, each));
        }
        context.with(|context| (self.reserve)(context, count))?;
        let mut names = Vec::new();
        names.try_reserve_exact(count)?;
        while names.len() < count {
            let batch = BATCH.min(count - names.len());
            if let Err(error) = context.with(|context| self.create_batch(context, batch, &mut |name| names.push(name)))
            {
                // Another thread has taken what was left of the limit.
                _ = self.delete(context, &names);
                return Err(error);
            }
        }
        names.into_iter().for_each(each);
        Ok(())
    }

    fn create_batch(&self, context: &mut LockedContext, count: usize, each: &mut dyn FnMut(ALuint)) -> Result {
        (self.reserve)(context, count)?;
        (0..count).for_each(|_| each((self.create)(context)));
        Ok(())
    }

    /// Deletes all the objects, or none if one of them cannot be. A name may be there twice.
    pub fn delete(&self, context: ContextHandle, names: &[ALuint]) -> Result {
        let (first, rest) = names.split_at(names.len().min(BATCH));
        context.with(|context| {
            for &name in names.iter().filter(|name| !(self.has_null && **name == 0)) {
                (self.check_deletable)(context, name)?;
            }
            self.delete_batch(context, first)
        })?;
        rest.chunks(BATCH).try_for_each(|batch| context.with(|context| self.delete_batch(context, batch)))
    }

    fn delete_batch(&self, context: &mut LockedContext, names: &[ALuint]) -> Result {
        (self.delete)(context, names);
        let labels = if self.is_per_context { &mut context.own().labels } else { &mut context.device.labels };
        for name in names {
            labels.remove(&(self.identifier, *name));
        }
        Ok(())
    }
}
