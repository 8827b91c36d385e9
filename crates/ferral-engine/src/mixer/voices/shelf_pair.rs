//! The two shelves that make an EFX filter, on one path of one channel. Runs on the mixer's thread.

use crate::mixer::Filter;
use ferral_dsp::kernels::{Biquad, Corner, FilterBank, FilterMemory, Glide, Section};

/// `AL_LOWPASS_GAINHF` and `AL_HIGHPASS_GAINLF` are the gains at these frequencies.
const CORNERS: [f32; 2] = [5000.0, 250.0];
const FLAT: [f32; 2] = [1.0; 2];

/// The corners of the high and the low shelf at a device's rate.
pub(crate) fn corners(rate: u32) -> [Corner; 2] {
    CORNERS.map(|hertz| Corner::from(hertz / rate as f32))
}

#[derive(Clone, Copy)]
struct Shelf {
    /// The gain that `filter` was designed for; none before the first block.
    designed: f32,
    filter: Biquad,
    memory: FilterMemory,
    /// The frames for which it still runs once it is flat, since it rings on.
    ringing: u32,
}

impl Shelf {
    const AT_REST: Self = Self { designed: f32::NAN, filter: Biquad::IDENTITY, memory: [0.0; 4], ringing: 0 };
}

/// Everything comes in pairs: the high shelf, then the low.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct ShelfPair {
    gains: [f32; 2],
    targets: [f32; 2],
    shelves: [Shelf; 2],
}

impl ShelfPair {
    pub const FLAT: Self = Self { gains: FLAT, targets: FLAT, shelves: [Shelf::AT_REST; 2] };

    /// Sets out for the shelves of `filter`, or starts `afresh` with them.
    #[inline(always)]
    pub fn set_target(&mut self, filter: Filter, afresh: bool) {
        self.targets = [filter.gain_hf, filter.gain_lf];
        if afresh {
            self.gains = self.targets;
            self.shelves = [Shelf::AT_REST; 2];
        }
    }

    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        self.gains == FLAT && self.targets == FLAT && self.ringing() == [0; 2]
    }

    #[inline(always)]
    fn ringing(&self) -> [u32; 2] {
        [self.shelves[0].ringing, self.shelves[1].ringing]
    }

    pub fn scale_memory(&mut self, factor: f32) {
        self.shelves.iter_mut().flat_map(|shelf| &mut shelf.memory).for_each(|sample| *sample *= factor);
    }

    /// Whether one filtered signal can serve both.
    #[inline(always)]
    pub fn matches(&self, other: &Self) -> bool {
        self.gains == other.gains && self.targets == other.targets && self.ringing() == other.ringing()
    }

    /// Puts the shelves that are in use into a lane of `banks`, and moves them on by one block. Returns which those are.
    /// One that becomes flat stays in use for `ring` frames.
    #[inline(always)]
    pub fn load(
        &mut self,
        banks: &mut [FilterBank; 2],
        lane: usize,
        corners: &[Corner; 2],
        glide: Glide,
        ring: u32,
    ) -> [bool; 2] {
        let mut used = [false; 2];
        for (index, shelf) in self.shelves.iter_mut().enumerate() {
            let (gain, target) = (&mut self.gains[index], self.targets[index]);
            let is_flat = *gain == 1.0 && target == 1.0;
            used[index] = !is_flat || shelf.ringing > 0;
            shelf.ringing = if is_flat { shelf.ringing.saturating_sub(glide.frames as u32) } else { ring };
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

    /// Takes back what the shelves remember after the block. One that is no longer in use forgets.
    #[inline(always)]
    pub fn unload(&mut self, banks: &[FilterBank; 2], lane: usize) {
        for (index, shelf) in self.shelves.iter_mut().enumerate() {
            shelf.memory = if shelf.ringing == 0 { [0.0; 4] } else { banks[index].memory(lane) };
        }
    }
}
