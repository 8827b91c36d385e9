//! State on its way to the mixer, and used-up things on their way back. Whoever holds its lock works on it.

use super::intrusive_stack::IntrusiveStack;
use crate::mixer::output::stage::OutputStage;
use crate::mixer::slots::slot::{EffectInstance, Slot};
use crate::mixer::voices::scene::Scene;
use crate::mixer::voices::voice::Voice;
use crate::mixer::{Listener, Props, QueueNode, SlotProps};
use ferral_dsp::effects::{EffectSettings, NULL};
use ringbuf::HeapProd;
use std::sync::Arc;

/// Rows, and a list of those that have changed. However often a row changes, it is listed once.
pub(crate) struct Table<T> {
    pub rows: Vec<Marked<T>>,
    pub changed: Vec<u32>,
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct Marked<T> {
    /// Which parts have changed.
    pub marks: u8,
    pub value: T,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), changed: Vec::new() }
    }
}

impl<T: Default> Table<T> {
    /// Makes sure that the table has this row.
    pub fn reach(&mut self, index: usize) {
        if index >= self.rows.len() {
            self.rows.resize_with(index + 1, Marked::default);
        }
    }

    #[inline(always)]
    pub fn edit(&mut self, index: usize, marks: u8) -> &mut T {
        let row = &mut self.rows[index];
        if row.marks == 0 {
            self.changed.push(index as u32);
        }
        row.marks |= marks;
        &mut row.value
    }

    /// Hands each changed row to `take`, with its marks, and leaves none changed.
    #[inline(always)]
    pub fn drain(&mut self, mut take: impl FnMut(usize, u8, &mut T)) {
        for index in self.changed.drain(..) {
            let row = &mut self.rows[index as usize];
            take(index as usize, std::mem::take(&mut row.marks), &mut row.value);
        }
    }

    fn pass(&mut self, to: &mut Self, hand_over: impl Fn(&mut T) -> T) {
        to.rows.resize_with(self.rows.len(), Marked::default);
        self.drain(|index, marks, row| *to.edit(index, marks) = hand_over(row));
    }
}

/// What the mixer has finished with.
#[derive(Default)]
pub(crate) struct Bin {
    pub voices: IntrusiveStack<Voice>,
    pub units: IntrusiveStack<EffectInstance>,
    pub stages: IntrusiveStack<OutputStage>,
}

impl Bin {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.voices.is_empty() && self.units.is_empty() && self.stages.is_empty()
    }

    pub fn take_from(&mut self, other: &mut Self) {
        self.voices.take_from(&mut other.voices);
        self.units.take_from(&mut other.units);
        self.stages.take_from(&mut other.stages);
    }
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct SourceRow {
    pub props: Props,
    pub voice: Option<Box<Voice>>,
    /// The queue's new head; once the mixer has been, the old one, for a caller to drop.
    pub head: Option<Arc<QueueNode>>,
}

impl SourceRow {
    pub const MOTION: u8 = 1;
    pub const PROPS: u8 = 2;
    /// The row's voice is to fade, and `voice`, if any, to take its place.
    pub const VOICE: u8 = 4;
    pub const HEAD: u8 = 8;
}

pub(crate) struct SlotRow {
    pub props: SlotProps,
    pub settings: EffectSettings,
    pub unit: Option<Box<EffectInstance>>,
}

impl SlotRow {
    pub const PROPS: u8 = 1;
    pub const SETTINGS: u8 = 2;
    /// The slot's processor is to fade, and `unit`, if any, to take its place.
    pub const UNIT: u8 = 4;
}

impl Default for SlotRow {
    fn default() -> Self {
        Self { props: SlotProps::default(), settings: EffectSettings::new(&NULL), unit: None }
    }
}

/// The mixer's own tables. On a sheet they are empty, and stand for the room that the mixer is about to need.
#[derive(Default)]
#[allow(clippy::vec_box, reason = "a voice is built on a calling thread and changes hands without being copied")]
pub(crate) struct Tables {
    pub voices: Vec<Box<Voice>>,
    /// For each row, its voice's index in `voices`.
    pub seats: Vec<Option<u32>>,
    /// Scratch for choosing the voices within a budget.
    pub ranks: Vec<(u64, u32)>,
    pub scenes: Vec<Scene>,
    pub slots: Vec<Slot>,
    /// The slots, each before its target.
    pub order: Vec<u16>,
}

impl Tables {
    /// Moves into whichever of `offer`'s tables are larger, and leaves the smaller ones there.
    pub fn adopt(&mut self, offer: &mut Self) {
        fn adopt<T>(table: &mut Vec<T>, offer: &mut Vec<T>) {
            if offer.capacity() > table.capacity() {
                offer.append(table);
                std::mem::swap(table, offer);
            }
        }
        adopt(&mut self.voices, &mut offer.voices);
        adopt(&mut self.seats, &mut offer.seats);
        adopt(&mut self.ranks, &mut offer.ranks);
        adopt(&mut self.scenes, &mut offer.scenes);
        // A slot owns memory, so an offer is full of new ones.
        if offer.slots.len() > self.slots.len() {
            offer.slots[..self.slots.len()].swap_with_slice(&mut self.slots);
            std::mem::swap(&mut self.slots, &mut offer.slots);
        }
        adopt(&mut self.order, &mut offer.order);
    }
}

/// A value for the mixer while it is `pending`; afterwards the one that it replaced, for a caller to drop.
#[derive(Default)]
pub(crate) struct Handover<T> {
    pub pending: bool,
    pub value: T,
}

#[derive(Default)]
pub(crate) struct PendingUpdates {
    pub sources: Table<SourceRow>,
    pub listeners: Table<Listener>,
    pub slots: Table<SlotRow>,
    pub stage: Option<Box<OutputStage>>,
    pub tap: Handover<Option<HeapProd<f32>>>,
    pub room: Tables,
    pub bin: Bin,
}

impl PendingUpdates {
    pub fn has_changes(&self) -> bool {
        let tables = [&self.sources.changed, &self.listeners.changed, &self.slots.changed];
        self.stage.is_some() || self.tap.pending || tables.iter().any(|changed| !changed.is_empty())
    }

    /// Moves every change onto a sheet that has none, and takes its bin.
    pub fn pass(&mut self, to: &mut Self) {
        self.sources.pass(&mut to.sources, |row| SourceRow {
            props: row.props,
            voice: row.voice.take(),
            head: row.head.take(),
        });
        self.listeners.pass(&mut to.listeners, |listener| *listener);
        self.slots.pass(&mut to.slots, |row| SlotRow { unit: row.unit.take(), ..*row });
        to.stage = self.stage.take();
        to.tap = std::mem::take(&mut self.tap);
        to.room.adopt(&mut self.room);
        self.bin.take_from(&mut to.bin);
    }
}
