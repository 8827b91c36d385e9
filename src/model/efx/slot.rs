//! Auxiliary effect slots. A slot's name gives its place on the desk, to which its changes are published: at once,
//! or when deferred updates are processed.

use super::processor::Processor;
use crate::abi::*;
use crate::model::buffer::Buffer;
use crate::model::context::Context;
use crate::model::device::Shared;
use crate::model::error::check_memory;
use crate::model::names::{Names, index_of, unknown};
use crate::model::value::{FLAG, FLOAT, NAME, Only, UNIT, integers};
use crate::model::{LockedContext, Result};
use ferral_dsp::effects::{self, EffectSettings, MAX_RETURNS};
use ferral_dsp::pcm::Clip;
use ferral_engine::mixer::{SceneId, SlotId, SlotProps};
use ferral_io::settings;
use std::fmt;

/// For each context.
const DEFAULT_SLOTS: usize = 64;
/// For all the contexts of a device.
const MOST_SLOTS: usize = 1 << 14;
/// At most what a slot takes while the mixer's table of them grows.
const SLOT_BYTES: usize = 32 << 10;
/// At most what a processor takes, for each frame a second of the device. The reverb's is the largest.
const PROCESSOR_BYTES_A_HERTZ: usize = 48;
/// A response at a lower rate grows too much on its way to the device's.
const LOWEST_RESPONSE_RATE: u32 = 1000;
/// At most what a sample of a response takes while its processor is built.
const RESPONSE_SAMPLE_BYTES: usize = 32;
/// Seconds.
const LONGEST_RESPONSE: u64 = 60;

/// Of all the contexts.
pub type Slots = Names<Slot>;

pub struct Slot {
    /// Whose it is.
    scene: SceneId,
    pub(super) props: SlotProps,
    /// The effect that `settings` were copied from, while it exists.
    pub(super) effect: ALuint,
    pub(super) settings: EffectSettings,
    pub(super) buffer: ALuint,
    pub(super) processor: Processor,
    /// The sends and the other slots that play into it.
    users: usize,
}

fn id_of(name: ALuint) -> SlotId {
    SlotId(index_of(name) as u16)
}

fn name_of(slot: Option<SlotId>) -> ALuint {
    slot.map_or(0, |id| ALuint::from(id.0) + 1)
}

/// At most what convolving with a clip takes on a device of `rate`.
fn response_bytes(clip: &Clip, rate: u32) -> usize {
    let (frames, format) = (clip.frames() as u64, clip.format());
    let samples =
        frames.max(frames * u64::from(rate) / u64::from(format.rate)) * format.channels.count().min(MAX_RETURNS) as u64;
    usize::try_from(samples * RESPONSE_SAMPLE_BYTES as u64).unwrap_or(usize::MAX)
}

impl Shared {
    /// At most what new processors for all the slots take at `rate`.
    pub(in crate::model) fn processor_bytes(&self, rate: u32) -> usize {
        let loaded = self.efx.slots.iter().filter(|slot| *slot.settings.kind != effects::NULL);
        let response = |slot: &Slot| Some(response_bytes(self.buffers.get(slot.buffer).ok()?.clip()?, rate));
        let each =
            loaded.map(|slot| response(slot).unwrap_or(0).saturating_add(rate as usize * PROCESSOR_BYTES_A_HERTZ));
        each.fold(0, usize::saturating_add)
    }
}

impl Slots {
    fn own(&self, scene: SceneId, name: ALuint) -> Result<&Slot> {
        self.get(name).ok().filter(|slot| slot.scene == scene).ok_or_else(|| unknown("effect slot", name))
    }

    /// The place of one of a context's slots, or none for the name 0.
    #[inline]
    pub fn destination(&self, scene: SceneId, name: ALuint) -> Result<Option<SlotId>> {
        (name != 0).then(|| self.own(scene, name).map(|_| id_of(name))).transpose()
    }

    /// Counts a send or a slot as playing into `to`, and no longer into `from`.
    #[inline]
    pub fn reroute(&mut self, from: Option<SlotId>, to: Option<SlotId>) {
        if from != to {
            self.find(name_of(to)).into_iter().for_each(|slot| slot.users += 1);
            self.find(name_of(from)).into_iter().for_each(|slot| slot.users -= 1);
        }
    }
}

/// A slot, with all that a call on it can reach.
pub struct SlotView<'a> {
    pub(super) name: ALuint,
    pub(super) context: &'a Context,
    pub(super) shared: &'a mut Shared,
}

properties! {
    impl SlotView<'_>, read_only = AL_INVALID_ENUM;
    AL_EFFECTSLOT_EFFECT => NAME, [get: |view| view.slot().effect, set: Self::set_effect];
    AL_EFFECTSLOT_GAIN => Only(FLOAT, UNIT), [props.gain];
    AL_EFFECTSLOT_AUXILIARY_SEND_AUTO => integers(FLAG), [props.send_auto];
    AL_EFFECTSLOT_TARGET_SOFT => NAME, [get: |view| name_of(view.props().target), set: Self::set_target];
    AL_BUFFER => NAME, [get: |view| view.slot().buffer, set: Self::set_buffer];
}

impl fmt::Display for SlotView<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "effect slot {}", self.name)
    }
}

/// Whatever a call has changed is published when the call ends.
impl Drop for SlotView<'_> {
    fn drop(&mut self) {
        if !self.context.deferring && self.shared.efx.slots.find(self.name).is_some() {
            let props = *self.props();
            if *self.shared.desk.slot(self.id()) != props {
                *self.shared.desk.slot_mut(id_of(self.name)) = props;
            }
            self.publish_effect();
        }
    }
}

impl SlotView<'_> {
    pub(super) fn id(&self) -> SlotId {
        id_of(self.name)
    }

    pub(super) fn slot(&self) -> &Slot {
        self.shared.efx.slots.get(self.name).expect("a view is of a slot that exists")
    }

    pub(super) fn slot_mut(&mut self) -> &mut Slot {
        self.shared.efx.slots.find(self.name).expect("a view is of a slot that exists")
    }

    fn props(&self) -> &SlotProps {
        &self.slot().props
    }

    fn props_mut(&mut self) -> &mut SlotProps {
        &mut self.slot_mut().props
    }

    /// An effect of the type that the slot has keeps its processor, and so its tail.
    fn set_effect(&mut self, effect: ALuint) -> Result {
        let settings = self.shared.efx.effects.get(effect)?.settings;
        if self.slot().settings.kind.name != settings.kind.name && *settings.kind != effects::NULL {
            check_memory(self.shared.desk.output().rate as usize, PROCESSOR_BYTES_A_HERTZ)?;
            if *settings.kind == effects::convolution::KIND {
                self.check_response(self.slot().buffer)?;
            }
        }
        let slot = self.slot_mut();
        slot.effect = effect;
        if std::mem::replace(&mut slot.settings, settings).kind.name != settings.kind.name {
            self.order_processor(false);
        }
        Ok(())
    }

    fn set_target(&mut self, name: ALuint) -> Result {
        let slots = &self.shared.efx.slots;
        let target = slots.destination(self.context.scene, name)?;
        let mut chain = std::iter::successors(target, |id| slots.get(name_of(Some(*id))).ok()?.props.target);
        if chain.any(|id| id == self.id()) {
            return refuse!(AL_INVALID_OPERATION, "{name} would close a cycle");
        }
        let old = std::mem::replace(&mut self.props_mut().target, target);
        self.shared.efx.slots.reroute(old, target);
        Ok(())
    }

    /// Refuses a buffer that is too long to convolve with, by the limits or by the memory at hand.
    fn check_response(&self, name: ALuint) -> Result {
        let Some(clip) = self.shared.buffers.get(name).ok().and_then(Buffer::clip) else { return Ok(()) };
        let (frames, rate) = (clip.frames() as u64, clip.format().rate);
        if frames > LONGEST_RESPONSE * u64::from(rate) || rate < LOWEST_RESPONSE_RATE {
            return refuse!(
                AL_INVALID_VALUE,
                "buffer {name} is longer than {LONGEST_RESPONSE} seconds, or has a rate below {LOWEST_RESPONSE_RATE}"
            );
        }
        check_memory(1, response_bytes(clip, self.shared.desk.output().rate))
    }

    /// Setting the same buffer again takes up changes to its samples.
    fn set_buffer(&mut self, name: ALuint) -> Result {
        if name != 0 {
            let buffer = self.shared.buffers.get(name)?;
            if buffer.is_made_in_play() {
                return refuse!(AL_INVALID_OPERATION, "buffer {name} is a callback or a streamed file");
            }
            self.check_response(name)?;
            buffer.check_playable(name)?;
        }
        let old = std::mem::replace(&mut self.slot_mut().buffer, name);
        self.shared.buffers.hold(name);
        self.shared.buffers.let_go(old);
        if old != 0 || name != 0 {
            self.order_processor(false);
        }
        Ok(())
    }
}

impl LockedContext<'_> {
    pub fn effectslot(&mut self, name: ALuint) -> Result<SlotView<'_>> {
        self.shared.efx.slots.own(self.context.scene, name)?;
        Ok(SlotView { name, context: self.context, shared: self.shared })
    }

    pub fn is_effectslot(&mut self, name: ALuint) -> bool {
        self.shared.efx.slots.own(self.context.scene, name).is_ok()
    }

    /// Does `work` on each of the context's slots, and publishes it unless updates are deferred.
    pub(in crate::model) fn each_slot(&mut self, mut work: impl FnMut(&mut SlotView)) {
        for index in 0..self.context.slots.len() {
            work(&mut SlotView { name: self.context.slots[index], context: self.context, shared: self.shared });
        }
    }

    pub fn generate_effectslots(&mut self, count: usize, mut each: impl FnMut(ALuint)) -> Result {
        let (slots, limit) = (&mut self.shared.efx.slots, settings::settings().slots);
        slots.reserve(count, self.context.slots.len(), limit.map_or(DEFAULT_SLOTS, |most| most as usize))?;
        slots.reserve(count, slots.count(), MOST_SLOTS)?;
        check_memory(slots.count() + count, SLOT_BYTES)?;
        for _ in 0..count {
            let name = slots.insert(Slot {
                scene: self.context.scene,
                props: SlotProps::default(),
                effect: 0,
                settings: EffectSettings::new(&effects::NULL),
                buffer: 0,
                processor: Processor::OnDesk,
                users: 0,
            });
            self.shared.desk.reset_slot(id_of(name));
            self.context.slots.push(name);
            each(name);
        }
        Ok(())
    }

    pub fn delete_effectslots(&mut self, names: &[ALuint]) -> Result {
        for &name in names {
            if self.shared.efx.slots.own(self.context.scene, name)?.users > 0 {
                return refuse!(AL_INVALID_OPERATION, "effect slot {name} is in use");
            }
        }
        names.iter().for_each(|name| self.delete_slot(*name));
        self.shared.tidy();
        Ok(())
    }

    pub(in crate::model) fn delete_all_slots(&mut self) {
        while let Some(&name) = self.context.slots.last() {
            self.delete_slot(name);
        }
    }

    /// A list may hold a name twice.
    fn delete_slot(&mut self, name: ALuint) {
        let Some(slot) = self.shared.efx.slots.remove(name) else { return };
        self.context.slots.retain(|own| *own != name);
        self.shared.efx.slots.reroute(slot.props.target, None);
        self.shared.buffers.let_go(slot.buffer);
        self.shared.chores.discard(slot.processor);
        self.cut_forgotten_off(id_of(name));
        self.shared.desk.reset_slot(id_of(name));
        if self.context.deferring {
            self.cut_off(id_of(name));
        }
    }

    /// A slot whose change of target is still deferred must not play into the next slot in the deleted one's place.
    fn cut_off(&mut self, deleted: SlotId) {
        for &name in &self.context.slots {
            if self.shared.desk.slot(id_of(name)).target == Some(deleted) {
                self.shared.desk.slot_mut(id_of(name)).target = None;
            }
        }
    }
}
