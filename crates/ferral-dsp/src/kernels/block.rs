//! Blocks of samples, and sets of them that sounds are added into.

use super::{Floats, InstructionSet, MAX_LANES};
use fearless_simd::Simd;
use std::ops::{Deref, DerefMut};

/// The most frames that are processed at a time. A call may ask for any number from 1 to this.
pub const BLOCK: usize = 512;
/// The most buses in a set: one for each bit of a mask.
pub const MAX_BUSES: usize = 64;

/// -300 dB. What dies away is set to zero below this, since subnormal numbers are slow wherever the processor cannot be
/// told to flush them, as in WebAssembly. Even its square is not subnormal.
pub const NEGLIGIBLE: f32 = 1e-15;

/// The samples that a `Block` has room for.
pub const PADDED_BLOCK: usize = BLOCK + MAX_LANES;

/// One channel of one block.
///
/// A kernel may round its length up to whole vectors, so what lies past the frames in use is finite but otherwise
/// unspecified. The padding also keeps neighbouring blocks from sharing cache sets.
#[derive(Clone)]
#[repr(align(64))]
pub struct Block(pub [f32; PADDED_BLOCK]);

impl Block {
    pub const SILENT: Self = Self([0.0; PADDED_BLOCK]);

    /// The vector of samples from frame `at` on.
    #[inline(always)]
    pub fn load<S: InstructionSet>(&self, simd: S, at: usize) -> S::Floats {
        S::Floats::load(simd, &self.0, at)
    }

    /// Copies the vectors that hold the first `frames`.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self, frames: usize) {
        self.0[..frames + MAX_LANES].copy_from_slice(&other.0[..frames + MAX_LANES]);
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, at: usize, samples: impl Floats<S>) {
        samples.store(&mut self.0, at);
    }
}

/// The first frame of each vector of a block of `frames`. The compiler can tell that all of them fit a `Block`.
#[inline(always)]
pub fn vectors<S: InstructionSet>(_: S, frames: usize) -> impl Iterator<Item = usize> {
    (0..frames.min(BLOCK).div_ceil(S::LANES)).map(|vector| vector * S::LANES)
}

impl Deref for Block {
    type Target = [f32; PADDED_BLOCK];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Block {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// Blocks that sounds are added into. Silence is a flag: a bus that is not live holds zeros and costs nothing.
pub struct Buses {
    pub blocks: Box<[Block]>,
    /// A bit for each bus that has been written to since the last `clear`. Whoever writes sets it.
    pub live: u64,
}

impl Buses {
    pub fn new(count: usize) -> Self {
        assert!(count <= MAX_BUSES);
        Self { blocks: vec![Block::SILENT; count].into(), live: 0 }
    }

    /// Silences the buses after a block of `frames`.
    #[inline]
    pub fn clear(&mut self, frames: usize) {
        while self.live != 0 {
            self.blocks[self.live.trailing_zeros() as usize][..frames + MAX_LANES].fill(0.0);
            self.live &= self.live - 1;
        }
    }
}
