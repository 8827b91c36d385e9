//! The gains with which a signal goes into a set of buses, ramped toward their targets. Runs on the mixer's thread.

use ferral_dsp::kernels::{Block, Buses, Fan, Glide, InstructionSet, RampedGains, mix};
use ferral_dsp::spatial::Gains;

/// The indices of the bits that are set.
#[inline(always)]
pub(crate) fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = mask.trailing_zeros() as usize;
        mask &= mask.checked_sub(1)?;
        Some(index)
    })
}

#[derive(Clone)]
pub(crate) struct Fader<const BUSES: usize> {
    /// The present gains. Their mask includes the target's.
    pub now: Gains<BUSES>,
    /// Whoever writes this calls `retarget`.
    pub target: Gains<BUSES>,
}

impl<const BUSES: usize> Fader<BUSES> {
    pub const SILENT: Self = Self { now: Gains::SILENT, target: Gains::SILENT };

    #[inline(always)]
    pub fn mask(&self) -> u64 {
        self.now.mask
    }

    /// Starts a ramp to a new target. Buses that are new to it fade in from zero, and those that it lacks fade out.
    #[inline(always)]
    pub fn retarget(&mut self) {
        if self.now.mask != self.target.mask {
            bits(self.now.mask & !self.target.mask).for_each(|bus| self.target.values[bus] = 0.0);
            bits(self.target.mask & !self.now.mask).for_each(|bus| self.now.values[bus] = 0.0);
            if self.now.mask == 0 {
                self.now.delays = self.target.delays;
            }
            self.now.mask |= self.target.mask;
        }
    }

    #[inline(always)]
    pub fn fade_out(&mut self) {
        self.target.mask = 0;
        self.retarget();
    }

    /// Falls silent at once.
    pub fn cut(&mut self) {
        self.now.mask = 0;
        self.target.mask = 0;
    }

    /// Jumps to the target with no ramp.
    pub fn snap(&mut self) {
        bits(self.target.mask).for_each(|bus| self.now.values[bus] = self.target.values[bus]);
        self.now.mask = self.target.mask;
        self.now.delays = self.target.delays;
    }

    pub fn scale(&mut self, factor: f32) {
        bits(self.now.mask).for_each(|bus| self.now.values[bus] *= factor);
    }

    #[inline(always)]
    pub fn gains(&mut self) -> RampedGains<'_> {
        RampedGains { gains: &mut self.now.values, targets: &self.target.values }
    }

    /// After a block, the buses that have faded to nothing leave the mask.
    #[inline(always)]
    pub fn finish_block(&mut self, glide: Glide) {
        if glide.arrives() {
            self.now.mask = self.target.mask;
        }
    }

    #[inline(always)]
    pub fn add<S: InstructionSet>(&mut self, simd: S, signal: &Block, buses: &mut Buses, glide: Glide) {
        mix(simd, signal, &mut buses.blocks, self.now.mask, self.gains(), glide);
        buses.live |= self.now.mask;
        self.finish_block(glide);
    }

    /// Like `add`, for a mask of `N` buses and a signal that is still to be made: the kernel that makes it adds it.
    #[inline(always)]
    pub fn fan<'a, S: InstructionSet, const N: usize>(
        &mut self,
        simd: S,
        buses: &'a mut Buses,
        glide: Glide,
    ) -> Fan<'a, S, N> {
        let mut mask = self.now.mask;
        buses.live |= self.now.mask;
        self.finish_block(glide);
        Fan::new(simd, &mut buses.blocks, &mut mask, &mut self.gains(), glide)
    }
}
