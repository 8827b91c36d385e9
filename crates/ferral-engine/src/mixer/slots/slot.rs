//! An effect slot as the mixer holds it, and the order in which slots run. Runs on the mixer's thread.

use super::instance::EffectInstance;
use super::return_filter::ShelfOutput;
use crate::mixer::dry_path::{DryBuses, DryPath};
use crate::mixer::handover::intrusive_stack::IntrusiveStack;
use crate::mixer::handover::pending::SlotRow;
use crate::mixer::{Filter, SlotProps};
use ferral_dsp::effects::{MAX_RETURNS, Room};
use ferral_dsp::kernels::{Block, Buses, Glide, InstructionSet, Prefetch};
use ferral_dsp::spatial::{FIELD_CHANNELS, Panner};
use std::cmp::Reverse;

/// The slowest effect takes as long as this many ramps of gain to move to new settings.
const TUNING_RAMPS: usize = 10;
/// The largest sample that one slot can give to the next, so that no chain amplifies to infinity.
const LOUDEST_INPUT: f32 = 1e6;

/// What the voices that send to a slot need to know of its effect.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct EffectInput {
    /// A bit for each channel of the slot's input that the effect reads.
    pub mask: u64,
    pub room: Option<Room>,
    /// See `SlotProps::send_auto`.
    pub send_auto: bool,
}

pub(crate) struct MixerSlot {
    /// `None` without an effect.
    pub effect_input: Option<EffectInput>,
    /// A first-order sound field, which voices and other slots add to.
    pub input: Buses,
    props: SlotProps,
    /// The gain and the shelves that its groups put on its returns.
    group_filter: Filter,
    /// Its group is paused: its returns fade out, and then its effect stands still. The effect runs for as long as the
    /// returns are on a ramp, so they are not routed again until the pause ends, or each change would use up its tail.
    is_held: bool,
    instance: Option<Box<EffectInstance>>,
    /// Earlier effects, while they fade out.
    leaving: IntrusiveStack<EffectInstance>,
    /// Some of this block's input has come from other slots.
    is_chained_to: bool,
    /// The slots between it and the output.
    depth: u16,
    /// What `depth` was before it last changed.
    previous_depth: u16,
    /// It had input in the last block.
    had_input: bool,
}

impl MixerSlot {
    pub fn new() -> Self {
        Self {
            effect_input: None,
            input: Buses::new(FIELD_CHANNELS),
            props: SlotProps::default(),
            group_filter: Filter::NONE,
            is_held: false,
            instance: None,
            leaving: IntrusiveStack::default(),
            is_chained_to: false,
            depth: 0,
            previous_depth: 0,
            had_input: false,
        }
    }

    /// Takes the `dirty` parts of its row. Returns whether the voices that send to it need routing again.
    pub fn update(&mut self, dirty: u8, row: &mut SlotRow, panner: &Panner, ramp_frames: u32) -> bool {
        let is_replaced = dirty & SlotRow::INSTANCE != 0;
        let is_retuned = dirty & SlotRow::SETTINGS != 0;
        if is_replaced && let Some(mut old) = std::mem::replace(&mut self.instance, row.instance.take()) {
            old.fade_out(ramp_frames);
            self.leaving.push(old);
        }
        self.props = row.props;
        let heard = self.heard_props();
        if let Some(instance) = &mut self.instance {
            if is_replaced || is_retuned {
                instance.contain(|effect| effect.update(&row.settings));
            }
            if is_replaced && self.had_input {
                instance.fade_input_in(ramp_frames);
            }
            if is_replaced || !self.is_held {
                let is_quiet = is_replaced || (instance.is_asleep() && !self.had_input);
                instance.route(&heard, panner, ramp_frames, is_quiet);
                instance.filter.set_target(self.group_filter, is_quiet);
            }
            if is_retuned && !is_replaced {
                // An effect moves to new settings as it runs, and should be there before the next sound.
                let frames = instance.effect.longest_gap().max(TUNING_RAMPS * ramp_frames as usize);
                instance.awake_frames = instance.awake_frames.max(frames);
            }
        }
        let working = self.instance.as_ref().filter(|instance| !instance.is_broken);
        let effect_input = working.map(|instance| EffectInput {
            mask: (1 << instance.effect.inputs()) - 1,
            room: instance.effect.room(),
            send_auto: self.props.send_auto,
        });
        std::mem::replace(&mut self.effect_input, effect_input) != effect_input
    }

    pub fn props(&self) -> &SlotProps {
        &self.props
    }

    /// Its properties, with what its groups do to its gain.
    fn heard_props(&self) -> SlotProps {
        SlotProps { gain: if self.is_held { 0.0 } else { self.props.gain * self.group_filter.gain }, ..self.props }
    }

    /// The frames until its gains reach their targets.
    pub fn ramp_left(&self) -> u32 {
        self.instance.as_ref().map_or(0, |instance| instance.ramp_left)
    }

    /// Ramps its returns to the gain and shelves of `filter` over `ramp_frames`, or to silence if its group `is_held`.
    pub fn follow_group(&mut self, filter: Filter, is_held: bool, panner: &Panner, ramp_frames: u32) {
        let sounds_the_same = is_held == self.is_held && (is_held || filter == self.group_filter);
        self.group_filter = filter;
        self.is_held = is_held;
        if sounds_the_same {
            return;
        }
        let heard = self.heard_props();
        if let Some(instance) = &mut self.instance {
            let is_quiet = instance.is_asleep() && !self.had_input;
            instance.route(&heard, panner, ramp_frames, is_quiet);
            instance.filter.set_target(filter, is_quiet);
        }
    }

    pub fn end_fades(&mut self, retired: &mut IntrusiveStack<EffectInstance>) {
        retired.take_from(&mut self.leaving);
    }

    /// Starts again on the buses of a new output.
    pub fn switch_output(&mut self, panner: &Panner, ramp_frames: u32, retired: &mut IntrusiveStack<EffectInstance>) {
        self.end_fades(retired);
        let heard = self.heard_props();
        if let Some(instance) = &mut self.instance {
            instance.dry_paths.iter_mut().for_each(DryPath::reset);
            instance.route(&heard, panner, ramp_frames, instance.is_asleep());
            instance.filter.set_target(self.group_filter, true);
        }
    }

    /// Prefetches what its next block will read, unless it sleeps.
    #[inline(never)]
    pub fn prefetch(&mut self) {
        let Some(instance) = self.instance.as_mut().filter(|instance| !instance.is_asleep()) else { return };
        Prefetch::fetch_pages(&*self.input.blocks);
        Prefetch::fetch_pages(&*instance.dry_paths);
        instance.contain(|effect| effect.prefetch());
    }

    pub fn is_idle(&self) -> bool {
        self.leaving.is_empty() && self.instance.as_ref().is_none_or(|instance| instance.is_asleep())
    }

    #[inline(always)]
    fn limit_input(&mut self, frames: usize) {
        for block in &mut self.input.blocks {
            for sample in &mut block[..frames] {
                *sample = sample.clamp(-LOUDEST_INPUT, LOUDEST_INPUT);
            }
        }
    }
}

/// Lists the slots so that each comes before its target, and if it can before the one that it is fading out of.
pub(crate) fn sort(slots: &mut [MixerSlot], order: &mut Vec<u16>) {
    for index in 0..slots.len() {
        let chain = std::iter::successors(slots[index].props.target, |id| slots[usize::from(id.0)].props.target);
        let depth = chain.take(slots.len()).count() as u16;
        let slot = &mut slots[index];
        if depth != slot.depth {
            slot.previous_depth = slot.depth;
            slot.depth = depth;
        }
    }
    order.clear();
    order.extend((0..=u16::MAX).take(slots.len()));
    order.sort_unstable_by_key(|&index| {
        let slot = &slots[usize::from(index)];
        (Reverse(slot.depth), Reverse(slot.previous_depth), index)
    });
}

/// What every effect needs in order to run for one block.
pub(crate) struct SlotWork<'a> {
    /// Working memory.
    pub returns: &'a mut [Block; MAX_RETURNS],
    pub dry: &'a mut DryBuses,
    pub shelves: ShelfOutput<'a>,
    pub frames: usize,
}

/// Runs every slot for one block.
#[inline(always)]
pub(crate) fn run<S: InstructionSet>(
    simd: S,
    slots: &mut [MixerSlot],
    order: &[u16],
    work: &mut SlotWork,
    retired: &mut IntrusiveStack<EffectInstance>,
) {
    let frames = work.frames;
    for index in order.iter().map(|&index| usize::from(index)) {
        let slot = &mut slots[index];
        slot.had_input = slot.input.live != 0;
        if !slot.had_input && slot.is_idle() {
            continue;
        }
        if std::mem::take(&mut slot.is_chained_to) {
            slot.limit_input(frames);
        }
        // An effect is taken out of its slot while it runs, since it may add to the input of any slot.
        let mut leaving = std::mem::take(&mut slot.leaving);
        if let Some(mut instance) = slot.instance.take_if(|instance| !slot.is_held || instance.ramp_left > 0) {
            run_instance(simd, &mut instance, index, slots, work);
            slots[index].instance = Some(instance);
        }
        while let Some(mut instance) = leaving.pop() {
            let is_sounding = run_instance(simd, &mut instance, index, slots, work);
            if is_sounding && instance.ramp_left > 0 {
                slots[index].leaving.push(instance);
            } else {
                retired.push(instance);
            }
        }
        slots[index].input.clear(frames);
    }
}

/// Runs an effect on the input of `slots[index]`, and adds its returns where they go. Returns whether it was awake.
#[inline(never)]
fn run_instance<S: InstructionSet>(
    simd: S,
    instance: &mut EffectInstance,
    index: usize,
    slots: &mut [MixerSlot],
    work: &mut SlotWork,
) -> bool {
    let SlotWork { ref mut returns, ref mut dry, shelves, frames } = *work;
    simd.vectorize(
        #[inline(always)]
        || {
            let glide = Glide::take(&mut instance.ramp_left, frames);
            if !instance.process(simd, &slots[index].input, returns, frames) {
                return false;
            }
            if !instance.filter.is_flat() {
                let count = instance.effect.places().len();
                instance.filter.run(simd, returns, count, glide, shelves);
            }
            for (channel, signal) in returns.iter().enumerate() {
                if instance.dry_paths[channel].fader.mask() != 0 {
                    instance.dry_paths[channel].add(simd, signal, dry, glide);
                }
                for chain in &mut instance.chain_paths {
                    if chain.sends[channel].mask() != 0 {
                        let target = &mut slots[usize::from(chain.target.0)];
                        chain.sends[channel].add(simd, signal, &mut target.input, glide);
                        target.is_chained_to = true;
                    }
                }
            }
            true
        },
    )
}
