//! The two shelves that make an EFX filter, on one path of one channel. Runs on the mixer's thread.
//!
//! The deeper a shelf is, the further its poles are from its corner: at -60 dB those of the high shelf are at 160 Hz. If
//! they moved there faster than the filter can follow, it would turn what it remembers of the treble into a thump. So a
//! shelf's gain has a speed limit, and the whole way from flat to -60 dB takes 20 ms.

use crate::mixer::Filter;
use ferral_dsp::kernels::{Biquad, Corner, FilterBank, FilterMemory, Glide, Section};

/// `AL_LOWPASS_GAINHF` and `AL_HIGHPASS_GAINLF` are the gains at these frequencies.
const CORNERS: [f32; 2] = [5000.0, 250.0];
/// A shelf that is far from its target is designed this many times in the length of a ramp.
const DESIGNS_A_RAMP: usize = 8;
const FLAT: [f32; 2] = [1.0; 2];
/// In the time of one ramp, a gain moves by at most 1, and by at most this many times its own size.
const STEEPEST: f32 = 7.0;
/// Coefficients can move in a straight line between two shelves whose gains are within this ratio.
const WIDEST_STRIDE: f32 = 2.0;

/// The corners of the high and the low shelf at a device's rate.
pub(crate) fn corners(rate: u32) -> [Corner; 2] {
    CORNERS.map(|hertz| Corner::from(hertz / rate as f32))
}

#[derive(Clone, Copy)]
struct Shelf {
    /// The gain that `filter` was designed for; NaN before the first block.
    designed: f32,
    filter: Biquad,
    memory: FilterMemory,
    /// The frames for which it still runs once it is flat, since it rings on.
    ringing: u32,
}

impl Shelf {
    const AT_REST: Self = Self { designed: f32::NAN, filter: Biquad::IDENTITY, memory: [0.0; 4], ringing: 0 };

    /// The coefficients of the high shelf (`index` 0) or the low one.
    #[inline(always)]
    fn design(&mut self, index: usize, gain: f32, corner: Corner) -> Biquad {
        if self.designed != gain {
            let section =
                if index == 0 { Section::high_shelf(gain, corner, 1.0) } else { Section::low_shelf(gain, corner, 1.0) };
            self.filter = section.into();
            self.designed = gain;
        }
        self.filter
    }
}

/// Where `gain` is after `glide`, on its way to `target` within the speed limit.
#[inline(always)]
fn next_gain(gain: f32, target: f32, glide: Glide, ramp_frames: u32) -> f32 {
    // A source that keeps moving starts a new ramp in each block, and so would never quite arrive.
    if (target - gain).abs() <= 1e-5 * target {
        return target;
    }
    let mut wanted = gain;
    glide.advance(&mut wanted, target);
    let ramps = glide.frames as f32 / ramp_frames as f32;
    let most_change = ramps * gain.max(1.0);
    let most_ratio = 1.0 + ramps * STEEPEST;
    wanted.min(gain + most_change).min(gain * most_ratio).max(gain - most_change).max(gain / most_ratio)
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
        self.targets = [filter.gain_hf.max(Section::LEAST_GAIN), filter.gain_lf.max(Section::LEAST_GAIN)];
        if afresh {
            self.gains = self.targets;
            self.shelves = [Shelf::AT_REST; 2];
        }
    }

    /// Sets out for the same shelves as `other`, or starts `afresh` as its copy.
    #[inline(always)]
    pub fn follow(&mut self, other: &Self, afresh: bool) {
        self.targets = other.targets;
        if afresh {
            *self = *other;
        }
    }

    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        self.gains == FLAT && self.targets == FLAT && self.ringing() == [0; 2]
    }

    /// The frames from one design to the next: `usual`, unless a shelf has far to go.
    #[inline(always)]
    pub fn design_stride(&self, usual: usize, ramp_frames: u32) -> usize {
        let is_far = |gain: f32, target: f32| gain > WIDEST_STRIDE * target || target > WIDEST_STRIDE * gain;
        if is_far(self.gains[0], self.targets[0]) || is_far(self.gains[1], self.targets[1]) {
            (ramp_frames as usize / DESIGNS_A_RAMP + 1).next_multiple_of(4)
        } else {
            usual
        }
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

    /// Puts the shelves that are in use into a lane of `banks`, and moves them on by `glide`. Returns a bit for each
    /// of those. One that becomes flat stays in use for two more ramps.
    #[inline(always)]
    pub fn load(
        &mut self,
        banks: &mut [FilterBank; 2],
        lane: usize,
        corners: &[Corner; 2],
        glide: Glide,
        ramp_frames: u32,
    ) -> u8 {
        let mut used = 0;
        for (index, shelf) in self.shelves.iter_mut().enumerate() {
            let gain = self.gains[index];
            let target = self.targets[index];
            let is_flat = gain == 1.0 && target == 1.0;
            if is_flat && shelf.ringing == 0 {
                continue;
            }
            used |= 1 << index;
            shelf.ringing = if is_flat { shelf.ringing.saturating_sub(glide.frames as u32) } else { 2 * ramp_frames };
            self.gains[index] = next_gain(gain, target, glide, ramp_frames);
            let from = shelf.design(index, gain, corners[index]);
            let to = shelf.design(index, self.gains[index], corners[index]);
            banks[index].load(lane, &from, &to, &shelf.memory);
        }
        used
    }

    /// Takes back what the shelves remember after they have run. One that is no longer in use forgets.
    #[inline(always)]
    pub fn unload(&mut self, banks: &[FilterBank; 2], lane: usize) {
        for (index, shelf) in self.shelves.iter_mut().enumerate() {
            shelf.memory = if shelf.ringing == 0 { [0.0; 4] } else { banks[index].memory(lane) };
        }
    }
}
