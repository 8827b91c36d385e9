//! State on its way to the mixer, and used-up things on their way back. Whoever holds its lock works on it.

use super::intrusive_stack::IntrusiveStack;
use crate::geometry::Arrivals;
use crate::mixer::groups::{GroupRow, GroupTree};
use crate::mixer::output::stage::OutputStage;
use crate::mixer::slots::instance::EffectInstance;
use crate::mixer::slots::slot::MixerSlot;
use crate::mixer::voices::budget::Contender;
use crate::mixer::voices::channel::VoiceChannel;
use crate::mixer::voices::scene::Scene;
use crate::mixer::voices::voice::Voice;
use crate::mixer::{ListenerProps, Props, QueueNode, Ramps, SlotProps};
use ferral_dsp::effects::{EffectSettings, NULL};
use ringbuf::HeapProd;
use std::sync::Arc;

/// Rows, and a list of those that have changed. However often a row changes, it is listed once.
pub(crate) struct DirtyTable<T> {
    pub rows: Vec<DirtyRow<T>>,
    pub changed: Vec<u32>,
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct DirtyRow<T> {
    /// A flag for each part that has changed.
    pub dirty: u8,
    pub value: T,
}

impl<T> Default for DirtyTable<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), changed: Vec::new() }
    }
}

impl<T: Default> DirtyTable<T> {
    /// Makes sure that the table has this row.
    pub fn grow_to(&mut self, index: usize) {
        if index >= self.rows.len() {
            self.rows.resize_with(index + 1, DirtyRow::default);
        }
    }

    #[inline(always)]
    pub fn edit(&mut self, index: usize, dirty: u8) -> &mut T {
        let row = &mut self.rows[index];
        if row.dirty == 0 {
            self.changed.push(index as u32);
        }
        row.dirty |= dirty;
        &mut row.value
    }

    /// Hands each changed row to `take`, with its dirty flags, and leaves none changed.
    #[inline(always)]
    pub fn drain(&mut self, mut take: impl FnMut(usize, u8, &mut T)) {
        for &index in &self.changed {
            let row = &mut self.rows[index as usize];
            take(index as usize, std::mem::take(&mut row.dirty), &mut row.value);
        }
        self.changed.clear();
    }

    fn move_to(&mut self, to: &mut Self, hand_over: impl Fn(&mut T) -> T) {
        to.rows.resize_with(self.rows.len(), DirtyRow::default);
        self.drain(|index, dirty, row| *to.edit(index, dirty) = hand_over(row));
    }
}

/// What the mixer has finished with, and may not free itself.
#[derive(Default)]
pub(crate) struct Retired {
    pub voices: IntrusiveStack<Voice>,
    pub effects: IntrusiveStack<EffectInstance>,
    pub stages: IntrusiveStack<OutputStage>,
}

impl Retired {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.voices.is_empty() && self.effects.is_empty() && self.stages.is_empty()
    }

    pub fn take_from(&mut self, other: &mut Self) {
        self.voices.take_from(&mut other.voices);
        self.effects.take_from(&mut other.effects);
        self.stages.take_from(&mut other.stages);
    }
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct SourceRow {
    pub props: Props,
    pub voice: Option<Box<Voice>>,
    /// The new first node of the queue. Once the mixer has taken that, the old one, for a caller to drop.
    pub front: Option<Arc<QueueNode>>,
    /// Likewise the voice's new ramps, and then its old ones. Few sources have any, so they are kept out of `props`.
    pub ramps: Option<Box<Ramps>>,
    /// How the latest play reaches the listener through the level, once it has been traced.
    pub arrivals: Option<Arrivals>,
    /// An empty vector with room for a playing voice's second arrival. The mixer swaps it for the voice's old one.
    pub larger_channels: Vec<VoiceChannel>,
}

impl SourceRow {
    pub const MOTION: u8 = 1;
    pub const PROPS: u8 = 2;
    /// The row's voice is to fade, and `voice`, if any, to take its place.
    pub const VOICE: u8 = 4;
    pub const FRONT: u8 = 8;
    pub const RAMPS: u8 = 16;
    pub const ARRIVALS: u8 = 32;
    pub const CHANNELS: u8 = 64;
}

pub(crate) struct SlotRow {
    pub props: SlotProps,
    pub settings: EffectSettings,
    pub instance: Option<Box<EffectInstance>>,
}

impl SlotRow {
    pub const PROPS: u8 = 1;
    pub const SETTINGS: u8 = 2;
    /// The slot's effect is to fade, and `instance`, if any, to take its place.
    pub const INSTANCE: u8 = 4;
}

impl Default for SlotRow {
    fn default() -> Self {
        Self { props: SlotProps::default(), settings: EffectSettings::new(&NULL), instance: None }
    }
}

/// The mixer's own tables. It may not grow them, so callers make larger, empty ones before it needs them.
#[derive(Default)]
#[allow(clippy::vec_box, reason = "a voice is built on a calling thread and changes hands without being copied")]
pub(crate) struct MixerTables {
    pub voices: Vec<Box<Voice>>,
    /// For each row, its voice's index in `voices`.
    pub voice_of_row: Vec<Option<u32>>,
    /// Working memory for choosing the voices within a budget.
    pub contenders: Vec<Contender>,
    pub scenes: Vec<Scene>,
    pub slots: Vec<MixerSlot>,
    /// The slots, each before its target.
    pub slot_order: Vec<u16>,
    pub group_tree: GroupTree,
}

impl MixerTables {
    /// Moves into whichever of `offer`'s tables are larger, and leaves the smaller ones there.
    #[inline(always)]
    pub fn adopt(&mut self, offer: &mut Self) {
        #[inline(always)]
        fn adopt<T>(table: &mut Vec<T>, offer: &mut Vec<T>) {
            if offer.capacity() > table.capacity() {
                std::hint::cold_path();
                offer.append(table);
                std::mem::swap(table, offer);
            }
        }
        adopt(&mut self.voices, &mut offer.voices);
        adopt(&mut self.voice_of_row, &mut offer.voice_of_row);
        adopt(&mut self.contenders, &mut offer.contenders);
        adopt(&mut self.scenes, &mut offer.scenes);
        // A slot owns memory, so an offer is full of new ones.
        if offer.slots.len() > self.slots.len() {
            std::hint::cold_path();
            offer.slots[..self.slots.len()].swap_with_slice(&mut self.slots);
            std::mem::swap(&mut self.slots, &mut offer.slots);
        }
        adopt(&mut self.slot_order, &mut offer.slot_order);
        adopt(&mut self.group_tree.groups, &mut offer.group_tree.groups);
        adopt(&mut self.group_tree.order, &mut offer.group_tree.order);
    }
}

/// A value for the mixer while it `is_pending`; afterwards the one that it replaced, for a caller to drop.
#[derive(Default)]
pub(crate) struct Replacement<T> {
    pub is_pending: bool,
    pub value: T,
}

/// The latest state of every source, listener, slot and group, with a list of those that the mixer has yet to see.
#[derive(Default)]
pub(crate) struct PendingUpdates {
    pub sources: DirtyTable<SourceRow>,
    pub listeners: DirtyTable<ListenerProps>,
    pub slots: DirtyTable<SlotRow>,
    pub groups: DirtyTable<GroupRow>,
    pub stage: Option<Box<OutputStage>>,
    pub tap: Replacement<Option<HeapProd<f32>>>,
    /// Empty, but with the room that the mixer is about to need.
    pub larger_tables: MixerTables,
    pub retired: Retired,
}

impl PendingUpdates {
    pub fn has_changes(&self) -> bool {
        let tables = [&self.sources.changed, &self.listeners.changed, &self.slots.changed, &self.groups.changed];
        self.stage.is_some() || self.tap.is_pending || tables.iter().any(|changed| !changed.is_empty())
    }

    /// Moves every change to `to`, which has none, and takes what the mixer has left there.
    pub fn move_to(&mut self, to: &mut Self) {
        self.sources.move_to(&mut to.sources, |row| SourceRow {
            props: row.props,
            voice: row.voice.take(),
            front: row.front.take(),
            ramps: row.ramps.take(),
            arrivals: row.arrivals,
            larger_channels: std::mem::take(&mut row.larger_channels),
        });
        self.listeners.move_to(&mut to.listeners, |listener| *listener);
        self.slots.move_to(&mut to.slots, |row| SlotRow { instance: row.instance.take(), ..*row });
        self.groups.move_to(&mut to.groups, |row| GroupRow { props: row.props, ramps: std::mem::take(&mut row.ramps) });
        to.stage = self.stage.take();
        to.tap = std::mem::take(&mut self.tap);
        to.larger_tables.adopt(&mut self.larger_tables);
        self.retired.take_from(&mut to.retired);
    }
}
