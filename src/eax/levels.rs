//! From a source's values to the filter of each of its paths.
//!
//! Each term weakens a path's bass by some millibels and its treble by some more. Occlusion of -1000 with the default
//! ratios gives the direct path -250 and -1000, and the send -750 and -1500.

use super::field::{EaxField, NULL_GUID, PRIMARY_GUID, Values, gain_of};
use super::guids::{SLOTS, Version};
use super::rows::source::*;
use super::rows::{ACTIVE_SLOT, SOURCE_BLOCK};
use ferral_engine::EffectSlotId;
use ferral_engine::mixer::Filter;

/// What a source needs to know of a slot.
#[derive(Clone, Copy, PartialEq)]
pub struct SlotTraits {
    /// `None` while the slot is silent.
    pub id: Option<EffectSlotId>,
    /// Whether it stands for a room, so that walls bear on what is sent to it.
    pub is_environment: bool,
    pub occlusion: f32,
    pub occlusion_lf: f32,
}

/// All that a source's paths depend on, apart from its own values.
#[derive(Clone, Copy, PartialEq)]
pub struct Surroundings {
    pub primary: Option<usize>,
    pub slots: [SlotTraits; SLOTS],
}

/// Millibels.
#[derive(Default)]
struct PathLevel {
    low: f32,
    high: f32,
}

impl PathLevel {
    /// A level, and a further one for the treble.
    fn add(&mut self, block: &Values, level: &EaxField, treble: &EaxField) {
        self.low += block[level.place];
        self.high += block[level.place] + block[treble.place];
    }

    /// A level for the treble, of which the bass gets a share.
    fn muffle(&mut self, level: f32, bass_share: f32) {
        self.low += level * bass_share;
        self.high += level;
    }

    /// A wall, of whose level this path gets the share `ratio`.
    fn occlude(&mut self, block: &Values, ratio: &EaxField) {
        let (level, bass, ratio) = (block[OCCLUSION.place], block[OCCLUSION_LF.place], block[ratio.place]);
        self.low += level * (ratio * bass).max(ratio + bass - 1.0);
        self.high += level * ratio;
    }

    fn exclude(&mut self, block: &Values) {
        self.muffle(block[EXCLUSION.place], block[EXCLUSION_LF.place]);
    }

    fn filter(&self) -> Filter {
        Filter { gain: gain_of(self.low), gain_hf: gain_of(self.high - self.low), gain_lf: 1.0 }
    }
}

pub struct SourcePaths {
    pub direct: Filter,
    /// For each slot that it feeds, and that is not silent.
    pub sends: [Option<Filter>; SLOTS],
}

pub fn paths_of(values: &Values, version: Version, around: &Surroundings) -> SourcePaths {
    let own = &values[..SOURCE_BLOCK];
    let mut is_active = [false; SLOTS];
    for &listed in &values[ACTIVE_SLOT.place..][..SLOTS] {
        let slot = match listed {
            NULL_GUID => None,
            PRIMARY_GUID => around.primary,
            _ => Some(listed as usize),
        };
        if let Some(slot) = slot {
            is_active[slot] = true;
        }
    }

    let mut direct = PathLevel::default();
    direct.add(own, &DIRECT, &DIRECT_HF);
    direct.muffle(own[OBSTRUCTION.place], own[OBSTRUCTION_LF.place]);
    let mut sends = [None; SLOTS];
    for (index, slot) in around.slots.iter().enumerate().filter(|(index, _)| is_active[*index]) {
        let send = &values[(1 + index) * SOURCE_BLOCK..][..SOURCE_BLOCK];
        let mut level = PathLevel::default();
        level.add(send, &SEND, &SEND_HF);
        if slot.is_environment {
            level.add(own, &ROOM, &ROOM_HF);
            level.muffle(slot.occlusion, slot.occlusion_lf);
            let is_primary = around.primary == Some(index);
            for block in [Some(send), is_primary.then_some(own)].into_iter().flatten() {
                direct.occlude(block, &OCCLUSION_DIRECT);
                level.occlude(block, &OCCLUSION_ROOM);
                level.exclude(block);
            }
        }
        // A mix of -1 means "by distance", which every send is.
        let mix = if version == 1 { own[REVERB_MIX.place].abs() } else { 1.0 };
        sends[index] = slot.id.map(|_| level.filter()).map(|filter| Filter { gain: filter.gain * mix, ..filter });
    }
    SourcePaths { direct: direct.filter(), sends }
}
