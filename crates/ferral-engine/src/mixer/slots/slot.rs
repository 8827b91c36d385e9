//! The effect slots. A unit is built on a calling thread; everything else runs on the mixer's.

use crate::mixer::dry_path::{DryBuses, DryPath};
use crate::mixer::fader::Fader;
use crate::mixer::handover::intrusive_stack::{IntrusiveStack, Stackable};
use crate::mixer::handover::pending::SlotRow;
use crate::mixer::voices::route::SILENCE;
use crate::mixer::{SlotId, SlotProps};
use fearless_simd::Simd;
use ferral_dsp::effects::{Effect, MAX_RETURNS, Room};
use ferral_dsp::kernels::{Block, Buses, Glide, peak};
use ferral_dsp::spatial::{FIELD_CHANNELS, Panner};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// -110 dB: a tail below this has died.
const DEAD: f32 = 3e-6;
/// The ramps of gain that pass while the slowest effect moves to new settings.
const TUNING_RAMPS: usize = 10;
/// What a chain of slots can give to the next, so that no chain amplifies to infinity.
const LOUDEST_INPUT: f32 = 1e6;

/// A slot's processor, and the ways of what it returns.
pub(crate) struct EffectInstance {
    effect: Box<dyn Effect>,
    outlets: Box<[DryPath; MAX_RETURNS]>,
    /// To the latest target, and to the one before while that fades.
    leads: [Lead; 2],
    /// The frames until the gains reach their targets.
    ramp: u32,
    /// If it took over in the middle of a sound, the gain of its input, and the frames until that is 1. An effect
    /// with a delay would otherwise replay the sudden start after any fade of its returns had ended.
    onset: (f32, u32),
    /// The frames for which it may still sound without more input. At 0 it sleeps.
    awake: usize,
    /// It has panicked, or returned what is not a number.
    broken: bool,
    below: IntrusiveStack<Self>,
}

/// The way from a unit's returns into another slot.
#[derive(Clone)]
struct Lead {
    target: SlotId,
    sends: [Fader<FIELD_CHANNELS>; MAX_RETURNS],
}

impl Lead {
    const UNUSED: Self = Self { target: SlotId(0), sends: [Fader::SILENT; _] };
}

impl Stackable for EffectInstance {
    fn below(&mut self) -> &mut IntrusiveStack<Self> {
        &mut self.below
    }
}

impl EffectInstance {
    pub fn new(effect: Box<dyn Effect>) -> Box<Self> {
        Box::new(Self {
            effect,
            outlets: Box::new([DryPath::SILENT; _]),
            leads: [Lead::UNUSED; 2],
            ramp: 0,
            onset: (1.0, 0),
            awake: 0,
            broken: false,
            below: IntrusiveStack::default(),
        })
    }

    /// Runs the effect's own code, so that a panic there silences this slot alone.
    #[inline(always)]
    fn contain(&mut self, work: impl FnOnce(&mut dyn Effect)) {
        if !self.broken && catch_unwind(AssertUnwindSafe(|| work(&mut *self.effect))).is_err() {
            self.broken = true;
            log::error!("an effect has failed, and its slot is silent until it is given another");
        }
    }

    /// Aims the returns at the output or at the slot's target. They `snap` there if nothing is sounding.
    fn route(&mut self, props: &SlotProps, panner: &Panner, ramp: u32, snap: bool) {
        if let Some(target) = props.target.filter(|target| *target != self.leads[0].target) {
            self.leads.swap(0, 1);
            if self.leads[0].target != target {
                self.leads[0] = Lead { target, ..Lead::UNUSED };
            }
        }
        if snap {
            self.leads[1].sends.iter_mut().for_each(Fader::cut);
        }
        self.fade_out(ramp);
        let places = if props.gain > SILENCE && !self.broken { self.effect.places() } else { &[] };
        for (index, (outlet, send)) in self.outlets.iter_mut().zip(&mut self.leads[0].sends).enumerate() {
            match places.get(index) {
                Some(place) if props.target.is_some() => place.encode(props.gain, &mut send.target),
                Some(place) => panner.place(place, props.gain, &mut outlet.fader.target),
                None => {}
            }
            outlet.fader.retarget();
            send.retarget();
            if snap {
                outlet.snap();
                send.snap();
            }
        }
    }

    fn fade_out(&mut self, ramp: u32) {
        self.ramp = ramp;
        self.outlets.iter_mut().for_each(|outlet| outlet.fader.fade_out());
        self.leads.iter_mut().flat_map(|lead| &mut lead.sends).for_each(Fader::fade_out);
    }

    #[cold]
    #[inline(never)]
    fn ease_in(&mut self, input: &[Block; FIELD_CHANNELS], returns: &mut [Block; MAX_RETURNS], frames: usize) {
        let (start, glide, mut eased) = (self.onset.0, Glide::take(&mut self.onset.1, frames), input.clone());
        for block in &mut eased {
            for (frame, sample) in block[..frames].iter_mut().enumerate() {
                *sample *= start + (1.0 - start) * glide.slope * frame as f32;
            }
        }
        glide.advance(&mut self.onset.0, 1.0);
        self.contain(|effect| effect.process(&eased, returns, frames));
    }

    /// Fills `returns`, unless it is asleep or broken.
    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, input: &Buses, returns: &mut [Block; MAX_RETURNS], frames: usize) -> bool {
        if input.live == 0 && self.awake == 0 {
            return false;
        }
        let field = input.blocks.first_chunk().expect("a slot's input is a sound field");
        if self.onset.1 == 0 {
            self.contain(|effect| effect.process(field, returns, frames));
        } else {
            self.ease_in(field, returns, frames);
        }
        let returned = &mut returns[..if self.broken { 0 } else { self.effect.places().len() }];
        // What is not a number stays in an effect's memory, so it is bound to show in a block's last frame.
        self.broken |= returned.iter().any(|block| !block[frames - 1].is_finite());
        if self.broken {
            (*returns, self.awake) = ([Block::SILENT; _], 0);
            return false;
        }
        let mut sounding = input.live != 0;
        for block in returned {
            sounding = sounding || peak(simd, &block[..frames]) > DEAD;
        }
        self.awake = if sounding { self.effect.longest_gap() + frames } else { self.awake.saturating_sub(frames) };
        true
    }
}

/// What the voices that send to a slot need to know of it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Intake {
    /// The channels of the input that are read.
    pub mask: u64,
    pub room: Option<Room>,
    pub automatic: bool,
}

pub(crate) struct Slot {
    /// None without an effect.
    pub intake: Option<Intake>,
    pub input: Buses,
    props: SlotProps,
    unit: Option<Box<EffectInstance>>,
    /// Earlier units, while they fade.
    leaving: IntrusiveStack<EffectInstance>,
    /// The input has come from other slots.
    chained: bool,
    /// The slots between it and the output, and what that was before it last changed.
    depths: [u16; 2],
    /// It had input in the last block.
    fed: bool,
}

impl Slot {
    pub fn new() -> Self {
        let (input, props, leaving) = (Buses::new(FIELD_CHANNELS), SlotProps::default(), IntrusiveStack::default());
        Self { intake: None, input, props, unit: None, leaving, chained: false, depths: [0; 2], fed: false }
    }

    /// Takes a row's changes. Returns whether they bear on the voices.
    pub fn update(&mut self, marks: u8, row: &mut SlotRow, panner: &Panner, ramp: u32) -> bool {
        let replaced = marks & SlotRow::UNIT != 0;
        if replaced && let Some(mut old) = std::mem::replace(&mut self.unit, row.unit.take()) {
            old.fade_out(ramp);
            self.leaving.push(old);
        }
        self.props = row.props;
        if let Some(unit) = &mut self.unit {
            if marks & (SlotRow::UNIT | SlotRow::SETTINGS) != 0 {
                unit.contain(|effect| effect.update(&row.settings));
            }
            if replaced && self.fed {
                unit.onset = (0.0, ramp);
            }
            unit.route(&self.props, panner, ramp, replaced || unit.awake == 0 && !self.fed);
            if marks & SlotRow::SETTINGS != 0 && !replaced {
                // An effect moves to new settings as it runs, and should be there before the next sound.
                unit.awake = unit.awake.max(unit.effect.longest_gap().max(TUNING_RAMPS * ramp as usize));
            }
        }
        let intake = self.unit.as_ref().filter(|unit| !unit.broken).map(|unit| Intake {
            mask: (1 << unit.effect.inputs()) - 1,
            room: unit.effect.room(),
            automatic: self.props.send_auto,
        });
        std::mem::replace(&mut self.intake, intake) != intake
    }

    pub fn end_fades(&mut self, bin: &mut IntrusiveStack<EffectInstance>) {
        bin.take_from(&mut self.leaving);
    }

    /// Starts again on the buses of a new output.
    pub fn restage(&mut self, panner: &Panner, ramp: u32, bin: &mut IntrusiveStack<EffectInstance>) {
        self.end_fades(bin);
        if let Some(unit) = &mut self.unit {
            unit.outlets.iter_mut().for_each(DryPath::reset);
            unit.route(&self.props, panner, ramp, unit.awake == 0);
        }
    }

    pub fn is_idle(&self) -> bool {
        self.leaving.is_empty() && self.unit.as_ref().is_none_or(|unit| unit.awake == 0)
    }
}

/// Lists the slots so that each comes before its target, and if it can before the one that it is fading out of.
pub(crate) fn sort(slots: &mut [Slot], order: &mut Vec<u16>) {
    for index in 0..slots.len() {
        let chain = std::iter::successors(slots[index].props.target, |id| slots[usize::from(id.0)].props.target);
        let (depth, [last, _]) = (chain.take(slots.len()).count() as u16, slots[index].depths);
        if depth != last {
            slots[index].depths = [depth, last];
        }
    }
    order.clear();
    order.extend((0..=u16::MAX).take(slots.len()));
    order.sort_unstable_by_key(|&index| (std::cmp::Reverse(slots[usize::from(index)].depths), index));
}

/// Runs every slot for one block.
#[inline(always)]
pub(crate) fn run<S: Simd>(
    simd: S,
    slots: &mut [Slot],
    order: &[u16],
    returns: &mut [Block; MAX_RETURNS],
    dry: &mut DryBuses,
    bin: &mut IntrusiveStack<EffectInstance>,
    frames: usize,
) {
    for index in order.iter().map(|&index| usize::from(index)) {
        let slot = &mut slots[index];
        slot.fed = slot.input.live != 0;
        if !slot.fed && slot.is_idle() {
            continue;
        }
        if std::mem::take(&mut slot.chained) {
            slot.input
                .blocks
                .iter_mut()
                .flat_map(|block| &mut block[..frames])
                .for_each(|sample| *sample = sample.clamp(-LOUDEST_INPUT, LOUDEST_INPUT));
        }
        let (mut current, mut leaving) = (slot.unit.take(), std::mem::take(&mut slot.leaving));
        while let Some((mut unit, stays)) =
            current.take().map(|unit| (unit, true)).or_else(|| Some((leaving.pop()?, false)))
        {
            let glide = Glide::take(&mut unit.ramp, frames);
            let sounds = unit.process(simd, &slots[index].input, returns, frames);
            for (channel, signal) in returns.iter().enumerate().filter(|_| sounds) {
                if unit.outlets[channel].fader.mask() != 0 {
                    unit.outlets[channel].add(simd, signal, dry, glide);
                }
                for lead in unit.leads.iter_mut().filter(|lead| lead.sends[channel].mask() != 0) {
                    let target = &mut slots[usize::from(lead.target.0)];
                    lead.sends[channel].add(simd, signal, &mut target.input, glide);
                    target.chained = true;
                }
            }
            match (stays, sounds && !glide.arrives()) {
                (true, _) => slots[index].unit = Some(unit),
                (false, true) => slots[index].leaving.push(unit),
                (false, false) => bin.push(unit),
            }
        }
        slots[index].input.clear(frames);
    }
}
