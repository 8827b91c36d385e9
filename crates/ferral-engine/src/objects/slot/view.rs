//! What can be done with an effect slot. Its changes reach the mixer at once, or when deferred changes are applied.

use super::order::{BuiltEffect, EffectOrder, ProcessorSpec, SlotChange};
use super::record::SlotRecord;
use crate::Result;
use crate::mixer::SlotProps;
use crate::objects::context::ContextView;
use crate::objects::ids::{BufferId, EffectSlotId, GroupId};
use crate::objects::state::{ContextRecord, Shared};
use crate::objects::tasks::{Order, Task};
use crate::property::{AnyValue, UNIT};
use ferral_dsp::effects::{self, Effect, EffectSettings};

/// For all the contexts of an engine.
pub(crate) const MOST_SLOTS: usize = 1 << 14;
/// A response at a lower rate grows too much on its way to the output's.
const LOWEST_RESPONSE_RATE: u32 = 1000;
const LONGEST_RESPONSE_SECONDS: u64 = 60;

/// Hands the table of an effect slot's properties to the macro `$then`, after `$subject;`.
#[macro_export]
macro_rules! effect_slot_properties {
    ($then:ident, $subject:ty) => {
        $then! { $subject;
            /// The gain of what it returns, from 0 to 1. 1 at first.
            gain: f32 = UNIT, [props.gain];
            /// Whether a reverb takes less from a source the further away that is. On at first.
            send_auto: bool = AnyValue, [props.send_auto];
        }
    };
}

/// An effect slot. What has been changed is published when this is dropped.
pub struct SlotView<'a> {
    id: EffectSlotId,
    context: &'a ContextRecord,
    shared: &'a mut Shared,
}

effect_slot_properties!(accessors, SlotView<'_>);

impl Drop for SlotView<'_> {
    fn drop(&mut self) {
        self.publish();
    }
}

impl SlotView<'_> {
    pub fn id(&self) -> EffectSlotId {
        self.id
    }

    fn slot(&self) -> &SlotRecord {
        self.shared.slots.get(self.id).expect("a view is of a slot that exists")
    }

    fn slot_mut(&mut self) -> &mut SlotRecord {
        self.shared.slots.find(self.id).expect("a view is of a slot that exists")
    }

    fn props(&self) -> &SlotProps {
        &self.slot().props
    }

    fn props_mut(&mut self) -> &mut SlotProps {
        &mut self.slot_mut().props
    }

    pub fn effect(&self) -> &EffectSettings {
        &self.slot().settings
    }

    /// The number that was given with the effect.
    pub fn effect_tag(&self) -> u32 {
        self.slot().tag
    }

    /// Loads an effect. One of the type that the slot has keeps its processor, and so its tail. The slot keeps `tag`
    /// with it, for the client.
    pub fn set_effect(&mut self, settings: &EffectSettings, tag: u32) -> Result {
        let slot = self.slot_mut();
        if slot.settings.kind == settings.kind {
            slot.settings = *settings;
            slot.tag = tag;
            return Ok(());
        }
        self.change(SlotChange::Effect(*settings, tag), None)
    }

    /// The slot that it plays into, in place of the output.
    pub fn target(&self) -> Option<EffectSlotId> {
        self.props().target.map(EffectSlotId::at)
    }

    pub fn set_target(&mut self, id: Option<EffectSlotId>) -> Result {
        let slots = &self.shared.slots;
        let target = slots.destination(self.context.scene, id)?;
        let mut chain = std::iter::successors(target, |place| slots.get(EffectSlotId::at(*place)).ok()?.props.target);
        if chain.any(|place| place == self.id.place()) {
            return refuse!(InvalidState, "would close a cycle");
        }
        let old = std::mem::replace(&mut self.props_mut().target, target);
        self.shared.slots.reroute(old, target);
        Ok(())
    }

    pub fn group(&self) -> Option<GroupId> {
        self.props().group.map(GroupId::at)
    }

    pub fn set_group(&mut self, group: Option<GroupId>) -> Result {
        self.shared.groups.check_joinable(self.context.scene, group)?;
        self.props_mut().group = group.map(GroupId::place);
        Ok(())
    }

    /// The impulse response that a convolution uses.
    pub fn buffer(&self) -> Option<BufferId> {
        self.slot().buffer
    }

    /// Setting the same buffer again takes up changes to its samples.
    pub fn set_buffer(&mut self, id: Option<BufferId>) -> Result {
        self.change(SlotChange::Buffer(id), None)
    }

    pub(crate) fn follow_rate(&mut self) -> Result {
        self.change(SlotChange::Rate, None)
    }

    fn check_response(&self, id: BufferId) -> Result {
        let buffer = self.shared.buffers.get(id)?;
        if buffer.is_made_in_play() {
            return refuse!(InvalidState, "{id} is a callback, a push stream or a streamed file");
        }
        if let Some(clip) = buffer.clip() {
            let rate = clip.format().rate;
            if clip.frames() as u64 > LONGEST_RESPONSE_SECONDS * u64::from(rate) || rate < LOWEST_RESPONSE_RATE {
                return refuse!(
                    InvalidValue,
                    "{id} is longer than {LONGEST_RESPONSE_SECONDS} seconds, or has a rate below {LOWEST_RESPONSE_RATE}"
                );
            }
        }
        buffer.check_playable()
    }

    /// What the slot's processor must be built from after `change`. `None` if it can keep the one that it has.
    fn spec_after(&self, change: SlotChange) -> Result<Option<ProcessorSpec>> {
        let slot = self.slot();
        let (kind, buffer) = match change {
            SlotChange::Effect(settings, _) => (settings.kind, slot.buffer),
            SlotChange::Buffer(buffer) => (slot.settings.kind, buffer),
            SlotChange::Rate => (slot.settings.kind, slot.buffer),
        };
        let convolves = *kind == effects::convolution::KIND;
        if let SlotChange::Buffer(buffer) = change {
            buffer.map_or(Ok(()), |id| self.check_response(id))?;
            if !convolves {
                return Ok(None);
            }
        }
        let buffer = buffer.filter(|_| convolves).and_then(|id| self.shared.buffers.get(id).ok());
        let response = buffer.and_then(|buffer| buffer.clip().cloned().zip(buffer.format()));
        Ok(Some(ProcessorSpec {
            kind,
            rate: self.shared.mixer.output().rate,
            reverb_gain: self.shared.config.reverb_gain,
            response,
        }))
    }

    /// Makes a change if its processor is at hand, and else orders that. The slot may have changed since `built` was
    /// ordered, and then it is ordered again.
    fn change(&mut self, change: SlotChange, built: Option<&mut BuiltEffect>) -> Result {
        match (self.spec_after(change)?, built) {
            (None, _) => {}
            (Some(spec), _) if *spec.kind == effects::NULL => self.hold_processor(None),
            (Some(spec), Some(built)) if spec == built.order.spec => self.hold_processor(built.processor.take()),
            (Some(spec), _) => {
                let order = EffectOrder { context: self.context.id, slot: self.id, change, spec };
                self.shared.tasks.add(Task::Prepare(Order::Effect(Box::new(order))));
                return Ok(());
            }
        }
        match change {
            SlotChange::Effect(settings, tag) => {
                self.slot_mut().settings = settings;
                self.slot_mut().tag = tag;
            }
            SlotChange::Buffer(buffer) => {
                let old = std::mem::replace(&mut self.slot_mut().buffer, buffer);
                self.shared.buffers.hold(buffer);
                self.shared.buffers.let_go(old);
            }
            SlotChange::Rate => self.publish_effect(),
        }
        Ok(())
    }

    fn hold_processor(&mut self, processor: Option<Box<dyn Effect>>) {
        if let Some(unheard) = self.slot_mut().unpublished.replace(processor) {
            self.shared.tasks.discard(unheard);
        }
    }

    /// Gives the mixer all that has changed, unless changes are deferred.
    pub(crate) fn publish(&mut self) {
        if self.context.is_deferring {
            return;
        }
        let props = *self.props();
        if *self.shared.mixer.slot(self.id.place()) != props {
            *self.shared.mixer.slot_mut(self.id.place()) = props;
        }
        self.publish_effect();
    }

    fn publish_effect(&mut self) {
        let place = self.id.place();
        let settings = self.slot().settings;
        if let Some(processor) = self.slot_mut().unpublished.take() {
            self.shared.mixer.load(place, &settings, processor);
            self.shared.collect_garbage();
        } else if *self.shared.mixer.settings(place) != settings {
            self.shared.mixer.tune(place, &settings);
        }
    }
}

impl ContextView<'_> {
    pub fn effect_slot(&mut self, id: EffectSlotId) -> Result<SlotView<'_>> {
        self.shared.slots.own(self.context.scene, id)?;
        Ok(SlotView { id, context: self.context, shared: self.shared })
    }

    pub(crate) fn each_slot(&mut self, mut work: impl FnMut(&mut SlotView)) {
        for &id in self.context.slots.iter().chain(&self.context.private_slots) {
            work(&mut SlotView { id, context: self.context, shared: self.shared });
        }
    }

    /// Another thread may have deleted the slot meanwhile, which is no fault of this call's.
    pub(crate) fn install_effect(&mut self, built: &mut BuiltEffect) -> Result {
        let id = built.order.slot;
        if !self.context.private_slots.contains(&id) && self.effect_slot(id).is_err() {
            return Ok(());
        }
        SlotView { id, context: self.context, shared: self.shared }.change(built.order.change, Some(built))
    }

    /// Makes a slot that the program cannot name, that counts toward none of its limits, and that lasts as long as the
    /// context.
    pub fn create_private_effect_slot(&mut self) -> Result<EffectSlotId> {
        self.shared.slots.reserve(1, self.shared.slots.count(), MOST_SLOTS)?;
        let id = self.shared.slots.insert(SlotRecord { is_private: true, ..SlotRecord::new(self.context.scene) });
        self.shared.mixer.reset_slot(id.place());
        self.context.private_slots.push(id);
        Ok(id)
    }

    pub fn private_effect_slot(&mut self, id: EffectSlotId) -> Result<SlotView<'_>> {
        self.context.check_private_slot(id)?;
        Ok(SlotView { id, context: self.context, shared: self.shared })
    }

    /// Gives a new context an effect that the first send of every source plays into, until it is pointed at a slot.
    pub fn set_default_effect(&mut self, settings: &EffectSettings) -> Result {
        let id = self.create_private_effect_slot()?;
        self.context.default_slot = Some(id);
        self.private_effect_slot(id)?.set_effect(settings, 0)
    }

    /// Sets to 0 each tag that `keep` refuses, in the slots of all contexts.
    pub fn retain_effect_tags(&mut self, mut keep: impl FnMut(u32) -> bool) {
        for (_, slot) in self.shared.slots.iter_mut().filter(|(_, slot)| !keep(slot.tag)) {
            slot.tag = 0;
        }
    }

    pub fn reserve_effect_slots(&mut self, count: usize) -> Result {
        let slots = &mut self.shared.slots;
        slots.reserve(count, self.context.slots.len(), self.shared.config.effect_slots)?;
        slots.reserve(count, slots.count(), MOST_SLOTS)
    }

    pub fn create_effect_slot(&mut self) -> EffectSlotId {
        let id = self.shared.slots.insert(SlotRecord::new(self.context.scene));
        self.shared.mixer.reset_slot(id.place());
        self.context.slots.push(id);
        id
    }

    pub fn check_effect_slot_deletable(&mut self, id: EffectSlotId) -> Result {
        if self.shared.slots.own(self.context.scene, id)?.users > 0 {
            return refuse!(InvalidState, "{id} is in use");
        }
        Ok(())
    }

    /// Skips any that cannot be deleted. Their effects fade out.
    pub fn delete_effect_slots(&mut self, ids: impl Iterator<Item = EffectSlotId>) {
        for id in ids {
            if self.check_effect_slot_deletable(id).is_ok() {
                self.delete_slot(id);
            }
        }
        self.shared.collect_garbage();
    }

    pub(crate) fn delete_all_slots(&mut self) {
        self.context.default_slot = None;
        self.context.slots.append(&mut self.context.private_slots);
        while let Some(&id) = self.context.slots.last() {
            self.delete_slot(id);
        }
    }

    fn delete_slot(&mut self, id: EffectSlotId) {
        let Some(slot) = self.shared.slots.remove(id) else { return };
        self.context.slots.retain(|own| *own != id);
        self.shared.slots.reroute(slot.props.target, None);
        self.shared.buffers.let_go(slot.buffer);
        self.shared.tasks.discard(slot.unpublished);
        self.shared.mixer.reset_slot(id.place());

        // Nothing may play into the next slot that takes this place. One-shots hold no slot, and another slot's
        // change of target may still be deferred.
        self.end_sends_of_one_shots(id.place());
        for other in &self.context.slots {
            if self.shared.mixer.slot(other.place()).target == Some(id.place()) {
                self.shared.mixer.slot_mut(other.place()).target = None;
            }
        }
    }
}
