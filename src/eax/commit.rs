//! Making what has been set heard: EAX's values become the engine's properties.

use super::field::{Values, gain_of};
use super::guids::{SLOTS, Version};
use super::levels::{Surroundings, paths_of};
use super::rooms::settings_of;
use super::rows::{EFFECTS, context, slot, source};
use super::sets::sets_of;
use super::state::{EaxContext, EaxSlot};
use crate::abi::ALuint;
use crate::api::LockedContext;
use ferral_dsp::effects::{self, EffectSettings};
use ferral_engine::mixer::{Filter, MAX_SENDS};
use ferral_engine::{ContextView, Result, SourceId, SourceView};
use ferral_io::settings::settings;

/// EAX takes the last four of a source's sends, and so leaves a program the two that it gets unless it asks for more.
const FIRST_SEND: usize = MAX_SENDS - SLOTS;

/// The bits of a source's `Flags`.
const DIRECT_HF_AUTO: u32 = 0x1;
const ROOM_AUTO: u32 = 0x2;
const ROOM_HF_AUTO: u32 = 0x4;

/// Gives a source its sends and, if EAX has set it, its direct filter. One that it has not set feeds the primary slot.
fn route(source: &mut SourceView, set: Option<(Version, &Values)>, around: &Surroundings) -> Result {
    let (version, values) = set.unwrap_or((5, &sets_of(5).source.defaults));
    let paths = paths_of(values, version, around);
    if set.is_some() {
        source.set_direct_filter(paths.direct)?;
    }
    for (index, (slot, filter)) in around.slots.iter().zip(paths.sends).enumerate() {
        // The send to a slot that is still silent is left to the program.
        if slot.id.is_some() {
            source.set_private_send(
                FIRST_SEND + index,
                slot.id.filter(|_| filter.is_some()),
                filter.unwrap_or(Filter::NONE),
            )?;
        }
    }
    Ok(())
}

/// Gives a source those of its values that are properties of the engine's as they are.
fn set_properties(view: &mut SourceView, version: Version, values: &Values) -> Result {
    if version >= 2 {
        let flags = values[source::FLAGS.place] as u32;
        view.set_direct_gain_hf_auto(flags & DIRECT_HF_AUTO != 0)?;
        view.set_send_gain_auto(flags & ROOM_AUTO != 0)?;
        view.set_send_gain_hf_auto(flags & ROOM_HF_AUTO != 0)?;
        view.set_cone_outer_gain_hf(gain_of(values[source::OUTSIDE_VOLUME_HF.place]))?;
        view.set_room_rolloff_factor(values[source::ROOM_ROLLOFF.place])?;
        view.set_air_absorption_factor(values[source::AIR_ABSORPTION.place])?;
    }
    if version >= 3 {
        view.set_doppler_factor(values[source::DOPPLER.place])?;
    }
    view.set_added_rolloff(values[source::ROLLOFF.place])
}

impl EaxSlot {
    /// Gives the engine's slot, which is made the first time, the committed values of `version`.
    fn publish(&mut self, version: Version, engine: &mut ContextView) -> Result {
        self.has_changed = false;
        self.effect.heard = Some(version);
        let id = match self.id {
            Some(id) => id,
            None => *self.id.insert(engine.create_private_effect_slot()?),
        };
        let settings = match self.loaded(version).filter(|effect| !settings().silences(EFFECTS[*effect].1)) {
            Some(effect) => settings_of(effect, &self.effect_values(version).committed, version),
            None => EffectSettings::new(&effects::NULL),
        };
        let mut view = engine.private_effect_slot(id)?;
        view.set_gain(gain_of(self.own[version - 1][slot::VOLUME.place]))?;
        view.set_effect(&settings, 0)
    }
}

impl EaxContext {
    /// Makes all that has been set in the context heard.
    #[inline]
    pub(super) fn commit(&mut self, engine: &mut ContextView) -> Result {
        if std::mem::take(&mut self.has_other_changes) {
            self.commit_context_and_slots(engine)?;
        }
        while let Some(id) = self.uncommitted_sources.pop() {
            self.commit_source(id, engine)?;
        }
        Ok(())
    }

    fn commit_context_and_slots(&mut self, engine: &mut ContextView) -> Result {
        if self.own.commit()
            && let Some((_, values)) = self.own.heard_values()
        {
            engine.set_distance_factor(values[context::DISTANCE_FACTOR.place])?;
            engine.set_air_gain_hf(gain_of(values[context::AIR_ABSORPTION.place]))?;
        }
        for slot in &mut self.slots {
            if let Some(version) = slot.effect.uncommitted {
                slot.effect.commit();
                slot.publish(version, engine)?;
            }
        }
        self.follow_surroundings(engine)
    }

    /// Makes a slot's own properties heard, and leaves the deferred ones of its effect.
    pub(super) fn commit_slot_itself(&mut self, index: usize, engine: &mut ContextView) -> Result {
        let slot = &mut self.slots[index];
        if let Some(version) = slot.effect.uncommitted.filter(|_| slot.has_changed) {
            slot.publish(version, engine)?;
        }
        self.follow_surroundings(engine)
    }

    /// A room that changes every frame leaves the surroundings as they are, and so visits no source.
    fn follow_surroundings(&mut self, engine: &mut ContextView) -> Result {
        let mut outcome = Ok(());
        if self.update_surroundings() {
            let around = self.surroundings;
            engine.each_named_source(|source| {
                let set = self.find_source(source.id()).and_then(|values| values.heard_values());
                if let Err(error) = route(source, set, &around) {
                    outcome = Err(error);
                }
            });
        }
        outcome
    }

    fn commit_source(&mut self, id: SourceId, engine: &mut ContextView) -> Result {
        let around = self.surroundings;
        let (Some(values), Some(mut source)) = (self.find_source(id), engine.find_source(id)) else { return Ok(()) };
        if values.commit()
            && let Some((version, values)) = values.heard_values()
        {
            set_properties(&mut source, version, values)?;
            route(&mut source, Some((version, values)), &around)?;
        }
        Ok(())
    }
}

/// What OpenAL's own calls mean to EAX. A program that has never called it pays one test.
impl LockedContext<'_> {
    #[inline(always)]
    fn with_eax(&mut self, work: impl FnOnce(&mut EaxContext, &mut ContextView) -> Result) -> Result {
        match self.device.eax.as_mut().and_then(|eax| eax.find(self.engine.id())) {
            Some(eax) => work(eax, &mut self.engine),
            None => Ok(()),
        }
    }

    /// A new source feeds the primary slot.
    #[inline]
    pub fn add_source_to_eax(&mut self, id: SourceId) {
        // Nothing in this can be refused.
        _ = self.with_eax(|eax, engine| route(&mut engine.source(id)?, None, &eax.surroundings));
    }

    #[inline]
    pub fn remove_sources_from_eax(&mut self, names: &[ALuint]) {
        _ = self.with_eax(|eax, _| {
            names.iter().for_each(|name| eax.forget_source(SourceId(*name)));
            Ok(())
        });
    }

    /// A play commits the sources that it starts.
    #[inline]
    pub fn commit_eax_of(&mut self, names: &[ALuint]) -> Result {
        self.with_eax(|eax, engine| {
            names.iter().try_for_each(|name| engine.source(SourceId(*name)).map(drop))?;
            names.iter().try_for_each(|name| eax.commit_source(SourceId(*name), engine))
        })
    }

    /// Starts or ends a suspension. Its end commits all of the context.
    pub fn set_deferring(&mut self, is_deferring: bool) -> Result {
        let ends = self.engine.is_deferring() && !is_deferring;
        let committed = if ends { self.with_eax(EaxContext::commit) } else { Ok(()) };
        self.engine.set_deferring(is_deferring);
        committed
    }
}
