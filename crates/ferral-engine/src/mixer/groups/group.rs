//! One group: what the mixer is sent of it, and what that comes to in each block.

use super::duck::{Duck, Ducker};
use crate::mixer::clock::Clock;
use crate::mixer::{Curve, Filter, Ramps};
use std::cell::Cell;

/// A curved ramp is followed in this many straight pieces, of at least `SHORTEST_PIECE` frames.
const PIECES_A_CURVE: i64 = 64;
const SHORTEST_PIECE: i64 = 32;
/// A difference of this share of a gain is rounding, and no jump.
const ROUNDING: f32 = 1e-4;

/// A group's place in the `MixerHandle`, chosen like a `Row`, and unique across the device's contexts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroupIndex(pub u16);

/// The properties of a group. Every number is finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroupProps {
    /// The objects refuse a parent that would make a cycle.
    pub parent: Option<GroupIndex>,
    pub gain: f32,
    pub pitch: f32,
    pub filter: Filter,
    /// It or a group above it is paused. Only its slots need to know, since its sources then have no voices.
    pub is_held: bool,
    /// The most voices in it and below it that are really mixed, or 0 for all.
    pub voice_budget: u32,
    pub duck: Duck,
}

impl Default for GroupProps {
    fn default() -> Self {
        Self {
            parent: None,
            gain: 1.0,
            pitch: 1.0,
            filter: Filter::NONE,
            is_held: false,
            voice_budget: 0,
            duck: Duck::NONE,
        }
    }
}

#[derive(Default)]
pub(crate) struct GroupRow {
    pub props: GroupProps,
    /// The mixer swaps these with its old ones, which a calling thread then drops.
    pub ramps: Ramps,
}

impl GroupRow {
    pub const PROPS: u8 = 1;
    /// The row has been given to a new group.
    pub const NEW: u8 = 2;
}

/// A gain at three moments: the start of the next block, its end, and the end of a 10 ms ramp that starts with it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct GainForecast {
    now: f32,
    block_end: f32,
    ramp_end: f32,
}

impl GainForecast {
    /// The gain that a path should aim for if it arrives in `ahead` frames. No path arrives before the end of the
    /// block, unless it jumps at once.
    #[inline(always)]
    pub fn at(&self, ahead: u32, block_frames: u32, ramp_frames: u32) -> f32 {
        if ahead == 0 {
            self.now
        } else if ahead <= block_frames {
            self.block_end
        } else if ahead >= ramp_frames {
            self.ramp_end
        } else {
            let share = (ahead - block_frames) as f32 / (ramp_frames - block_frames) as f32;
            self.block_end + (self.ramp_end - self.block_end) * share
        }
    }
}

/// How a group's members have to be routed before the next block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum GroupChange {
    None,
    /// Its values go on from where they were, so its members only need new targets.
    Glide,
    /// They have jumped, and its members take the usual 10 ms to follow.
    Jump,
}

/// What one group, or several together, do to a member in the next block.
#[derive(Clone, Copy)]
pub(super) struct GroupMix {
    pub gain: GainForecast,
    pub pitch: f32,
    pub filter: Filter,
    pub change: GroupChange,
    /// The gain is not the same at the two ends of the block.
    pub is_moving: bool,
    pub has_budget: bool,
}

impl Default for GroupMix {
    fn default() -> Self {
        Self {
            gain: GainForecast { now: 1.0, block_end: 1.0, ramp_end: 1.0 },
            pitch: 1.0,
            filter: Filter::NONE,
            change: GroupChange::None,
            is_moving: false,
            has_budget: false,
        }
    }
}

impl GroupMix {
    /// The combined effect of this group and of the groups `above` it.
    pub fn under(&self, above: &Self) -> Self {
        let product = |own: f32, above: f32| (own * above).min(f32::MAX);
        Self {
            gain: GainForecast {
                now: product(self.gain.now, above.gain.now),
                block_end: product(self.gain.block_end, above.gain.block_end),
                ramp_end: product(self.gain.ramp_end, above.gain.ramp_end),
            },
            pitch: product(self.pitch, above.pitch),
            filter: self.filter.times(above.filter),
            change: self.change.max(above.change),
            is_moving: self.is_moving || above.is_moving,
            has_budget: self.has_budget || above.has_budget,
        }
    }

    pub fn needs_routing(&self) -> bool {
        self.change != GroupChange::None
    }
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct MixerGroup {
    /// Its own values combined with those of the groups above it.
    pub(super) total: GroupMix,
    pub(super) own: GroupMix,
    pub props: GroupProps,
    ramps: Ramps,
    pub(super) ducker: Ducker,
    /// What its row's changes call for, until the next block is planned.
    edit: Option<GroupChange>,
    /// 1 for a group with no parent.
    pub(super) depth: usize,
    /// Working memory: its voices that make sound, for ducking, or those that have a place, for its budget.
    pub voice_count: Cell<u32>,
}

impl MixerGroup {
    pub(super) fn update(&mut self, dirty: u8, row: &mut GroupRow) {
        let is_new = dirty & GroupRow::NEW != 0;
        if is_new {
            self.ducker = Ducker::default();
        }
        if is_new || row.props.duck != self.props.duck {
            self.ducker.retune(&row.props.duck);
        }
        let has_jumped = is_new || row.props.filter != self.props.filter || row.props.is_held != self.props.is_held;
        self.edit = self.edit.max(Some(if has_jumped { GroupChange::Jump } else { GroupChange::Glide }));
        self.props = row.props;
        std::mem::swap(&mut self.ramps, &mut row.ramps);
    }

    /// Moves on to the next block, and returns the most frames in which its gain is near enough to a straight line.
    pub(super) fn begin_block(&mut self, clock: &Clock) -> usize {
        self.ducker.begin_block();
        let mut most = i64::from(u32::MAX);
        if self.ramps.is_empty() {
            return most as usize;
        }
        let now = clock.time_before(0);
        // A ramp that has already ended when the mixer is given it counts as a plain change of the gain.
        self.ramps.gain.finish(if self.edit.is_some() { clock.time(0) } else { now });
        self.ramps.pitch.finish(now);
        for ramp in self.ramps.gain.remaining(now) {
            // The frames up to and including those on which it starts and ends.
            let start = clock.frames_until(ramp.start) + 1;
            let end = clock.frames_until(ramp.end) + 1;
            // A step is made within one frame, on whichever side of the nearest its time lies.
            let corners = if start == end { [start - 1, start, start + 1] } else { [start, end, end] };
            for corner in corners.into_iter().filter(|corner| *corner > 0) {
                most = most.min(corner);
            }
            if ramp.curve != Curve::Linear && start <= 0 && end > 0 {
                most = most.min(((end - start) / PIECES_A_CURVE).max(SHORTEST_PIECE));
            }
            if start > 0 {
                break;
            }
        }
        most as usize
    }

    /// Works out `own`. It may be done again for the same block.
    pub(super) fn plan(&mut self, clock: &Clock, block_frames: u32, ramp_frames: u32, is_rewired: bool) {
        let GroupProps { duck, filter, .. } = self.props;
        let seconds = |frames: u32| frames as f32 / clock.rate() as f32;
        self.ducker.plan(&duck, seconds(block_frames));
        let gain_at = |ahead: u32| {
            let ramped =
                if self.ramps.gain.is_empty() { None } else { self.ramps.gain.at(clock.time_before(ahead as usize)) };
            ramped.unwrap_or(self.props.gain) * self.ducker.level_after(&duck, seconds(ahead))
        };
        let gain = GainForecast { now: gain_at(0), block_end: gain_at(block_frames), ramp_end: gain_at(ramp_frames) };
        let pitch = self.ramps.pitch.at(clock.time(block_frames as usize / 2)).unwrap_or(self.props.pitch);

        let before = self.own;
        let is_moving = gain.now != gain.block_end;
        let mut change = self.edit.take().unwrap_or(GroupChange::None);
        let is_discontinuous = (gain.now - before.gain.block_end).abs() > ROUNDING * gain.now;
        if is_rewired || (change != GroupChange::None && is_discontinuous) {
            change = GroupChange::Jump;
        } else if is_moving || before.is_moving || gain.block_end != before.gain.block_end || pitch != before.pitch {
            // Members are routed once more after the gain has come to rest, since one that is waiting for its start
            // has not followed it.
            change = change.max(GroupChange::Glide);
        }
        self.own = GroupMix { gain, pitch, filter, change, is_moving, has_budget: self.props.voice_budget > 0 };
    }

    /// Whether the block after the one that has been planned may differ from it, with no change to its row.
    pub(super) fn is_animated(&self) -> bool {
        !self.ramps.is_empty() || self.own.is_moving || !self.ducker.is_at_rest()
    }
}
