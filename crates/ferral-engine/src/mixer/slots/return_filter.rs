//! The filter of a slot's group, on what an effect returns. Runs on the mixer's thread.

use crate::mixer::Filter;
use crate::mixer::voices::shelf_pair::ShelfPair;
use ferral_dsp::effects::MAX_RETURNS;
use ferral_dsp::kernels::{Block, Corner, FilterBank, Glide, InstructionSet};

/// What designing a shelf needs to know of the output.
#[derive(Clone, Copy)]
pub(crate) struct ShelfOutput<'a> {
    pub corners: &'a [Corner; 2],
    /// The frames that a change of gain takes.
    pub ramp_frames: u32,
}

/// The same pair of shelves on each return.
pub(super) struct ReturnFilter([ShelfPair; MAX_RETURNS]);

impl ReturnFilter {
    pub const FLAT: Self = Self([ShelfPair::FLAT; _]);

    pub fn set_target(&mut self, filter: Filter, afresh: bool) {
        self.0.iter_mut().for_each(|shelves| shelves.set_target(filter, afresh));
    }

    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        self.0[0].is_flat()
    }

    /// Filters one block of the first `count` returns, in place.
    #[inline(never)]
    pub fn run<S: InstructionSet>(
        &mut self,
        simd: S,
        returns: &mut [Block; MAX_RETURNS],
        count: usize,
        glide: Glide,
        output: ShelfOutput,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let stride = self.0[0].design_stride(glide.frames, output.ramp_frames);
                for start in (0..glide.frames).step_by(stride) {
                    let frames = start..glide.frames.min(start + stride);
                    let mut banks = [FilterBank::PASSING; 2];
                    let mut needed = 0;
                    for (lane, shelves) in self.0[..count].iter_mut().enumerate() {
                        let glide = glide.part(frames.clone());
                        needed |= shelves.load(&mut banks, lane, output.corners, glide, output.ramp_frames);
                    }
                    for (index, bank) in banks.iter_mut().enumerate() {
                        if needed >> index & 1 != 0 {
                            bank.run(simd, returns, MAX_RETURNS, frames.clone());
                        }
                    }
                    for (lane, shelves) in self.0[..count].iter_mut().enumerate() {
                        shelves.unload(&banks, lane);
                    }
                }
            },
        );
    }
}
