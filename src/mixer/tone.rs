//! The two shelves that make an EFX filter, on one path of one channel. Runs on the mixer's thread.

use super::Filter;
use crate::dsp::{Bank, Biquad, Corner, FilterMemory, Glide, Section};

/// `AL_LOWPASS_GAINHF` and `AL_HIGHPASS_GAINLF` are the gains at these frequencies.
const CORNERS: [f32; 2] = [5000.0, 250.0];
const FLAT: [f32; 2] = [1.0; 2];

/// The corners of the high and the low shelf at a device's rate.
pub(super) fn corners(rate: u32) -> [Corner; 2] {
    CORNERS.map(|hertz| Corner::from(hertz / rate as f32))
}

#[derive(Clone, Copy)]
struct Shelf {
    /// The gain that `filter` was designed for; none before the first block.
    designed: f32,
    filter: Biquad,
    memory: FilterMemory,
}

impl Shelf {
    const AT_REST: Self = Self { designed: f32::NAN, filter: Biquad::IDENTITY, memory: [0.0; 4] };
}

/// Everything comes in pairs: the high shelf, then the low.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Tone {
    gains: [f32; 2],
    targets: [f32; 2],
    shelves: [Shelf; 2],
}

impl Tone {
    pub const FLAT: Self = Self { gains: FLAT, targets: FLAT, shelves: [Shelf::AT_REST; 2] };

    /// Sets out for the shelves of `filter`, or starts `afresh` with them.
    #[inline(always)]
    pub fn aim(&mut self, filter: Filter, afresh: bool) {
        self.targets = [filter.gain_hf, filter.gain_lf];
        if afresh {
            (self.gains, self.shelves) = (self.targets, [Shelf::AT_REST; 2]);
        }
    }

    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        self.gains == FLAT && self.targets == FLAT
    }

    /// Whether one filtered signal can serve both.
    #[inline(always)]
    pub fn matches(&self, other: &Self) -> bool {
        self.gains == other.gains && self.targets == other.targets
    }

    /// Puts the shelves that are in use into a lane of `banks`, and moves them on by one block. Returns which those are.
    #[inline(always)]
    pub fn load(&mut self, banks: &mut [Bank; 2], lane: usize, corners: &[Corner; 2], glide: Glide) -> [bool; 2] {
        let mut used = [false; 2];
        for (index, shelf) in self.shelves.iter_mut().enumerate() {
            let (gain, target) = (&mut self.gains[index], self.targets[index]);
            used[index] = *gain != 1.0 || target != 1.0;
            if used[index] {
                let mut design = |gain: f32| {
                    if shelf.designed != gain {
                        let design = if index == 0 { Section::high_shelf } else { Section::low_shelf };
                        (shelf.designed, shelf.filter) = (gain, design(gain, corners[index], 1.0).into());
                    }
                    shelf.filter
                };
                let from = design(*gain);
                glide.advance(gain, target);
                let to = design(*gain);
                banks[index].load(lane, &from, &to, &shelf.memory);
            }
        }
        used
    }

    /// Takes back what the shelves remember after the block. One that has become flat forgets.
    #[inline(always)]
    pub fn unload(&mut self, banks: &[Bank; 2], lane: usize) {
        for (index, shelf) in self.shelves.iter_mut().enumerate() {
            shelf.memory = if self.gains[index] == 1.0 { [0.0; 4] } else { banks[index].memory(lane) };
        }
    }
}
