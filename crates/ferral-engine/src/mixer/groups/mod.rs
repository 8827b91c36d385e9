//! Groups as the mixer holds them: a tree of gains, pitches and filters. Runs on the mixer's thread.
//!
//! A group is not a bus that sound is added into. Its values are worked into the gains and filters of its members'
//! own paths, so a voice in a group costs what the same voice would cost alone.
//!
//! # Following a ramp
//!
//! A path's gain moves in a straight line to its target. So while a group's gain moves, its members are aimed, before
//! each block, at the value that it will have when they arrive: the end of the block, or up to 10 ms ahead for a
//! member that is itself on its way somewhere. Blocks are cut at the corners of a ramp, and into short pieces along a
//! curve, so the lines lie on the ramp.

mod duck;
mod group;
mod members;

pub use duck::Duck;
pub use group::{GroupIndex, GroupProps};

use super::clock::Clock;
use super::handover::pending::DirtyTable;
use super::slots::slot::MixerSlot;
use super::{Filter, GAIN_LIMIT, SlotId};
pub(crate) use group::{GroupRow, MixerGroup};

#[derive(Default)]
pub(crate) struct GroupTree {
    /// Some group has changed, ramps or can be ducked, so the tree has to be visited before each block.
    pub is_active: bool,
    pub has_budgets: bool,
    pub has_ducks: bool,
    /// A group has another parent, or a slot another group or target, since the last block.
    is_rewired: bool,
    /// A member may begin or cease to make sound with no change of its properties.
    has_unsteady_members: bool,
    /// The frames of the next block.
    block_frames: u32,
    /// The frames that a change of gain takes.
    ramp_frames: u32,
    pub groups: Vec<MixerGroup>,
    /// The groups, each after its parent.
    pub order: Vec<u16>,
}

impl Filter {
    /// This filter and `other`, one after the other.
    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self {
            gain: (self.gain * other.gain).min(f32::MAX),
            gain_hf: (self.gain_hf * other.gain_hf).min(Self::MAX_BAND_GAIN),
            gain_lf: (self.gain_lf * other.gain_lf).min(Self::MAX_BAND_GAIN),
        }
    }

    /// This filter with a factor on its gain.
    #[inline(always)]
    pub(crate) fn amplified(self, gain: f32) -> Self {
        Self { gain: (self.gain * gain).min(GAIN_LIMIT), ..self }
    }
}

/// Taking changes, and planning a block.
impl GroupTree {
    #[cold]
    pub fn take(&mut self, pending: &mut DirtyTable<GroupRow>) {
        let mut needs_sorting = pending.rows.len() > self.groups.len();
        self.groups.resize_with(pending.rows.len().max(self.groups.len()), MixerGroup::default);
        pending.drain(|index, dirty, row| {
            let group = &mut self.groups[index];
            self.is_rewired |= row.props.parent != group.props.parent;
            group.update(dirty, row);
        });
        needs_sorting |= self.is_rewired;
        if needs_sorting {
            self.sort();
        }
        self.is_active = true;
        self.has_budgets = self.groups.iter().any(|group| group.props.voice_budget > 0);
        self.has_ducks = self.groups.iter().any(|group| group.props.duck.by.is_some());
    }

    /// Notes that a slot has another group or target, which changes where a send meets its groups.
    pub fn rewire(&mut self) {
        self.is_rewired = !self.groups.is_empty();
        self.is_active = self.is_rewired;
    }

    fn sort(&mut self) {
        self.order.clear();
        self.order.extend((0..=u16::MAX).take(self.groups.len()));
        for &index in &self.order {
            let depth = self.lineage(GroupIndex(index)).count();
            self.groups[usize::from(index)].depth = depth;
        }
        self.order.sort_unstable_by_key(|&index| self.groups[usize::from(index)].depth);
    }

    /// Moves on to the next block, and returns its frames: `most`, or fewer if a ramp needs that.
    pub fn begin_block(&mut self, clock: &Clock, most: usize, ramp_frames: u32) -> usize {
        let mut frames = most;
        for group in &mut self.groups {
            frames = frames.min(group.begin_block(clock));
        }
        self.block_frames = frames as u32;
        self.ramp_frames = ramp_frames;
        frames
    }

    /// Works out each group's values for that block. Returns whether the members of any have to be routed.
    pub fn plan(&mut self, clock: &Clock) -> bool {
        let is_rewired = std::mem::take(&mut self.is_rewired);
        let mut has_changed = false;
        self.is_active = self.has_ducks;
        for &index in &self.order {
            let parent = self.groups[usize::from(index)].props.parent;
            let above = parent.map(|parent| self.groups[usize::from(parent.0)].total).unwrap_or_default();
            let group = &mut self.groups[usize::from(index)];
            group.plan(clock, self.block_frames, self.ramp_frames, is_rewired);
            group.total = group.own.under(&above);
            has_changed |= group.total.needs_routing();
            self.is_active |= group.is_animated();
        }
        has_changed
    }
}

/// What groups do to their members' paths. `ahead` is the number of frames in which a path reaches its target: see
/// `GainForecast::at`.
impl GroupTree {
    #[inline(always)]
    fn get(&self, group: GroupIndex) -> &MixerGroup {
        &self.groups[usize::from(group.0)]
    }

    /// A group, its parent, and so on.
    pub fn lineage(&self, group: GroupIndex) -> impl Iterator<Item = (GroupIndex, &MixerGroup)> {
        let indices = std::iter::successors(Some(group), |group| self.get(*group).props.parent);
        indices.take(self.groups.len()).map(|index| (index, self.get(index)))
    }

    fn is_within(&self, inner: GroupIndex, outer: GroupIndex) -> bool {
        let levels = self.get(inner).depth.checked_sub(self.get(outer).depth);
        levels.and_then(|levels| self.lineage(inner).nth(levels)).is_some_and(|(found, _)| found == outer)
    }

    #[inline(always)]
    pub fn pitch(&self, group: GroupIndex) -> f32 {
        self.get(group).total.pitch
    }

    /// Whether it is under a budget of its own or of a group above it.
    #[inline(always)]
    pub fn is_limited(&self, group: GroupIndex) -> bool {
        self.get(group).total.has_budget
    }

    /// The frames of the next block, if the group's gain moves in it.
    pub fn frames_of_glide(&self, group: GroupIndex) -> Option<u32> {
        self.get(group).total.is_moving.then_some(self.block_frames)
    }

    /// A member's direct path, with the gains and filters of its group and all above that.
    #[inline(always)]
    pub fn direct(&self, group: GroupIndex, path: Filter, ahead: u32) -> Filter {
        let total = &self.get(group).total;
        path.times(total.filter).amplified(total.gain.at(ahead, self.block_frames, self.ramp_frames))
    }

    /// The gain and the filter that a member's groups put on its path into `slot`, or to the output for `None`. A group
    /// that also holds that slot, or a later one in its chain, is left out here and applied there. So a master slider
    /// acts on a reverb once.
    #[inline(never)]
    pub fn on_way_to(&self, group: GroupIndex, slot: Option<SlotId>, slots: &[MixerSlot], ahead: u32) -> (f32, Filter) {
        let later_groups = || {
            let chain = std::iter::successors(slot, |slot| slots[usize::from(slot.0)].props().target);
            chain.take(slots.len()).filter_map(|slot| slots[usize::from(slot.0)].props().group)
        };
        let mut mix = self.get(group).total;
        if later_groups().next().is_some() {
            mix = Default::default();
            for (index, group) in self.lineage(group) {
                if later_groups().any(|later| self.is_within(later, index)) {
                    break;
                }
                mix = group.own.under(&mix);
            }
        }
        (mix.gain.at(ahead, self.block_frames, self.ramp_frames), mix.filter)
    }
}
