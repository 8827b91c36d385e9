//! The values of a context's objects. None of this exists until a program calls EAX.

use super::field::{NULL_GUID, Values};
use super::guids::{SLOTS, Version};
use super::levels::{SlotTraits, Surroundings};
use super::rows::{context, slot};
use super::sets::sets_of;
use super::xram::Xram;
use ferral_dsp::pcm::Channels;
use ferral_dsp::spatial::Layout;
use ferral_engine::{ContextId, EffectSlotId, Id, SourceId};

/// The bit of a slot's `Flags` which says that it stands for a room.
const ENVIRONMENT_FLAG: u32 = 0x1;

/// An object's values in one version.
pub struct ValueCopies {
    /// As they have been set.
    pub pending: Box<Values>,
    pub committed: Box<Values>,
}

impl ValueCopies {
    pub fn new(defaults: &Values) -> Self {
        Self { pending: defaults.into(), committed: defaults.into() }
    }
}

/// An object's values in each version that has been used on it.
#[derive(Default)]
pub struct VersionedValues {
    versions: [Option<ValueCopies>; 5],
    /// The version of the last set, if that has not been committed.
    pub uncommitted: Option<Version>,
    /// The version whose values are heard.
    pub heard: Option<Version>,
}

impl VersionedValues {
    #[inline]
    pub fn of(&mut self, version: Version, new: impl FnOnce() -> ValueCopies) -> &mut ValueCopies {
        self.versions[version - 1].get_or_insert_with(new)
    }

    pub fn committed(&self, version: Version) -> Option<&Values> {
        self.versions[version - 1].as_ref().map(|copies| &*copies.committed)
    }

    /// The version that is heard, and its values.
    #[inline]
    pub fn heard_values(&self) -> Option<(Version, &Values)> {
        self.heard.and_then(|version| Some((version, self.committed(version)?)))
    }

    /// Whether there was anything to commit.
    #[inline]
    pub fn commit(&mut self) -> bool {
        let Some(version) = self.uncommitted.take() else { return false };
        self.heard = Some(version);
        for copies in self.versions.iter_mut().flatten() {
            copies.committed.copy_from_slice(&copies.pending);
        }
        true
    }
}

pub struct EaxSlot {
    /// Its own properties by version, which are never deferred. Before version 4 they keep their defaults.
    pub own: [Box<Values>; 5],
    pub effect: VersionedValues,
    /// Whether its own properties have been set since it was last heard.
    pub has_changed: bool,
    /// `None` until a set on it has been committed.
    pub id: Option<EffectSlotId>,
}

impl EaxSlot {
    fn new(index: usize) -> Self {
        let own = [1, 2, 3, 4, 5].map(|version| {
            let mut values: Box<Values> = sets_of(version).slot.defaults.as_slice().into();
            if index < 2 {
                values[slot::EFFECT.place] = index as f32;
                values[slot::LOCK.place] = f32::from(version == 4);
            }
            values
        });
        Self { own, effect: VersionedValues::default(), has_changed: false, id: None }
    }

    /// The place in `EFFECTS` of what a version has loaded.
    pub fn loaded(&self, version: Version) -> Option<usize> {
        Some(self.own[version - 1][slot::EFFECT.place])
            .filter(|effect| *effect != NULL_GUID)
            .map(|effect| effect as usize)
    }

    fn default_effect(&self, version: Version) -> ValueCopies {
        ValueCopies::new(self.loaded(version).map_or(&[], |effect| &sets_of(version).effects[effect].defaults))
    }

    pub fn effect_values(&mut self, version: Version) -> &mut ValueCopies {
        if self.effect.committed(version).is_none() {
            self.reset_effect(version);
        }
        self.effect.versions[version - 1].as_mut().expect("it was just made")
    }

    pub fn reset_effect(&mut self, version: Version) {
        self.effect.versions[version - 1] = Some(self.default_effect(version));
    }

    fn traits(&self) -> SlotTraits {
        let own = &self.own[self.effect.heard.unwrap_or(5) - 1];
        SlotTraits {
            id: self.id,
            is_environment: own[slot::FLAGS.place] as u32 & ENVIRONMENT_FLAG != 0,
            occlusion: own[slot::OCCLUSION.place],
            occlusion_lf: own[slot::OCCLUSION_LF.place],
        }
    }
}

pub struct EaxContext {
    pub id: ContextId,
    pub own: VersionedValues,
    pub slots: [EaxSlot; SLOTS],
    /// By the index of a source's id.
    sources: Vec<Option<Box<VersionedValues>>>,
    /// The sources that have uncommitted values, and perhaps some that no longer have.
    pub uncommitted_sources: Vec<SourceId>,
    /// Whether the context or a slot has uncommitted values.
    pub has_other_changes: bool,
    /// As the sources have last been given them.
    pub surroundings: Surroundings,
    pub last_error: f32,
    /// Until the program sets `SpeakerConfig`, that follows the output.
    pub has_own_speakers: bool,
}

/// The value of `SpeakerConfig` for an output.
pub fn speaker_config(layout: &Layout) -> f32 {
    match layout {
        Layout::Headphones(_) => 0.0,
        _ => match layout.channels() {
            Channels::Quad => 2.0,
            Channels::Surround51 => 3.0,
            Channels::Surround61 => 4.0,
            channels if channels.speakers().len() >= 8 => 5.0,
            _ => 1.0,
        },
    }
}

fn surroundings_of(own: &VersionedValues, slots: &[EaxSlot; SLOTS]) -> Surroundings {
    let primary = own.heard_values().map_or(0.0, |(_, values)| values[context::PRIMARY_SLOT.place]);
    Surroundings {
        primary: (primary != NULL_GUID).then_some(primary as usize),
        slots: slots.each_ref().map(EaxSlot::traits),
    }
}

impl EaxContext {
    #[cold]
    fn new(id: ContextId, layout: &Layout) -> Box<Self> {
        let mut own = VersionedValues::default();
        for version in [4, 5] {
            let mut defaults = sets_of(version).context.defaults.clone();
            defaults[context::SPEAKER_CONFIG.place] = speaker_config(layout);
            own.of(version, || ValueCopies::new(&defaults));
        }
        let slots = std::array::from_fn(EaxSlot::new);
        Box::new(Self {
            id,
            surroundings: surroundings_of(&own, &slots),
            own,
            slots,
            sources: Vec::new(),
            uncommitted_sources: Vec::new(),
            has_other_changes: false,
            last_error: 0.0,
            has_own_speakers: false,
        })
    }

    pub fn own_values(&mut self, version: Version) -> &mut ValueCopies {
        self.own.of(version, || ValueCopies::new(&sets_of(version).context.defaults))
    }

    /// Takes note of the surroundings as they now are, and returns whether they have changed.
    pub fn update_surroundings(&mut self) -> bool {
        let now = surroundings_of(&self.own, &self.slots);
        std::mem::replace(&mut self.surroundings, now) != now
    }

    /// The values of a source that exists.
    #[inline]
    pub fn source(&mut self, id: SourceId) -> &mut VersionedValues {
        if self.sources.len() <= id.index() {
            self.sources.resize_with(id.index() + 1, || None);
        }
        self.sources[id.index()].get_or_insert_default()
    }

    /// `None` if EAX has never been used on it.
    #[inline]
    pub fn find_source(&mut self, id: SourceId) -> Option<&mut VersionedValues> {
        self.sources.get_mut(id.index())?.as_deref_mut()
    }

    pub fn forget_source(&mut self, id: SourceId) {
        if let Some(values) = self.sources.get_mut(id.index()) {
            *values = None;
        }
    }

    /// A source that a play has committed stays listed, and is listed again by its next set. This drops the repeats
    /// once they are most of the list, so that it cannot grow for ever.
    pub fn prune_uncommitted(&mut self) {
        if self.uncommitted_sources.len() > 2 * self.sources.len() {
            self.uncommitted_sources.sort_unstable();
            self.uncommitted_sources.dedup();
        }
    }
}

/// What EAX keeps for a device.
#[derive(Default)]
pub struct EaxDevice {
    #[allow(clippy::vec_box, reason = "a context's state is large, and the caller's stack may be small")]
    contexts: Vec<Box<EaxContext>>,
    pub xram: Xram,
}

impl EaxDevice {
    #[inline]
    pub(super) fn context(&mut self, id: ContextId, layout: &Layout) -> &mut EaxContext {
        let index = self.contexts.iter().position(|context| context.id == id).unwrap_or_else(|| {
            self.contexts.push(EaxContext::new(id, layout));
            self.contexts.len() - 1
        });
        &mut self.contexts[index]
    }

    /// `None` if EAX has never been used on it.
    #[inline]
    pub(super) fn find(&mut self, id: ContextId) -> Option<&mut EaxContext> {
        self.contexts.iter_mut().find(|context| context.id == id).map(|context| &mut **context)
    }

    pub fn forget_context(&mut self, id: ContextId) {
        self.contexts.retain(|context| context.id != id);
    }
}
