//! The tone that walls and corners give one arrival of one channel. Runs on the mixer's thread.

use crate::geometry::Bands;
use ferral_dsp::kernels::{Biquad, Corner, FilterMemory, Glide, Section};

const FLAT: Bands = [1.0; 3];

/// One block of a `BandFilter`.
#[derive(Clone, Copy)]
pub(crate) struct BandStep {
    pub from: Biquad,
    pub to: Biquad,
    pub memory: FilterMemory,
}

#[derive(Clone, Copy)]
pub(crate) struct BandFilter {
    /// The frames for which it still runs once it is flat, since it rings on. It is not in use at 0.
    ringing: u32,
    /// The gain of each band, relative to the loudest.
    gains: Bands,
    targets: Bands,
    /// For `gains`, if it has been designed.
    filter: Option<Biquad>,
    pub memory: FilterMemory,
}

impl BandFilter {
    pub const FLAT: Self = Self { ringing: 0, gains: FLAT, targets: FLAT, filter: None, memory: [0.0; 4] };

    /// Sets out for `targets`, or starts `afresh` with them.
    #[inline(always)]
    pub fn set_target(&mut self, targets: Bands, afresh: bool) {
        if afresh || self.ringing == 0 {
            *self = Self { gains: if afresh { targets } else { FLAT }, ..Self::FLAT };
        }
        self.targets = targets;
        self.ringing = self.ringing.max(u32::from(targets != FLAT));
    }

    pub fn scale_memory(&mut self, factor: f32) {
        self.memory.iter_mut().for_each(|sample| *sample *= factor);
    }

    /// Moves on by one block. None if it is not in use. `lowest` is the corner of the lowest band.
    #[inline(always)]
    pub fn step(&mut self, lowest: Corner, glide: Glide, ramp_frames: u32) -> Option<BandStep> {
        if self.ringing == 0 {
            return None;
        }
        let is_flat = self.gains == FLAT && self.targets == FLAT;
        self.ringing = if is_flat { self.ringing.saturating_sub(glide.frames as u32) } else { 2 * ramp_frames };
        let design = |gains| Biquad::from(Section::three_bands(gains, lowest));
        let from = self.filter.unwrap_or_else(|| design(self.gains));
        let mut to = from;
        if self.gains != self.targets {
            for (band, gain) in self.gains.iter_mut().enumerate() {
                let target = self.targets[band];
                glide.advance(gain, target);
                // A source that keeps moving starts a new ramp in each block, and so would never quite arrive.
                if (*gain - target).abs() < 1e-4 * target {
                    *gain = target;
                }
            }
            to = design(self.gains);
        }
        self.filter = Some(to);
        Some(BandStep { from, to, memory: self.memory })
    }
}
