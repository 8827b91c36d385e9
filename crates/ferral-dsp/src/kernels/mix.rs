//! Adding a signal into buses, with gains that move in a straight line. Runs on the mixer's thread.

use super::{BLOCK, Block, Floats, InstructionSet, NEGLIGIBLE, outlined};
use fearless_simd::{Simd, prelude::*};
use std::ops::Range;

/// Where a kernel writes a block. It puts the vectors in order, so a reader can mix without a pass through memory.
pub trait VectorSink<S: InstructionSet>: Sized {
    fn put(&mut self, vector: usize, samples: S::Floats);

    /// Puts this vector and the next.
    #[inline(always)]
    fn put_two(&mut self, vector: usize, [first, second]: [S::Floats; 2]) {
        self.put(vector, first);
        self.put(vector + 1, second);
    }

    /// Puts what `load` makes of each vector's worth of `samples`, from the vector `first` on.
    #[inline(always)]
    fn put_all<T>(mut self, first: usize, samples: &[T], load: impl Fn(&[T]) -> S::Floats) {
        let count = samples.len() / S::LANES;
        assert!(first <= BLOCK / S::LANES && count <= BLOCK / S::LANES - first);
        for pair in 0..count / 2 {
            let (one, other) = samples[2 * pair * S::LANES..][..2 * S::LANES].split_at(S::LANES);
            self.put_two(first + 2 * pair, [load(one), load(other)]);
        }
        if count % 2 == 1 {
            self.put(first + count - 1, load(&samples[(count - 1) * S::LANES..][..S::LANES]));
        }
    }

    /// Puts the `vectors` that `fill` writes to a block. A kernel that is slow anyway goes this way, so that it is compiled
    /// once and not for each kind of sink.
    #[inline(always)]
    fn put_by_block(self, simd: S, vectors: Range<usize>, fill: impl FnOnce(&mut Block)) {
        outlined(
            simd,
            #[inline(always)]
            || {
                let mut block = Block::SILENT;
                fill(&mut block);
                self.put_block(simd, &block, vectors);
            },
        );
    }

    #[inline(always)]
    fn put_block(self, simd: S, block: &Block, vectors: Range<usize>) {
        self.put_all(
            vectors.start,
            &block[vectors.start * S::LANES..vectors.end * S::LANES],
            #[inline(always)]
            |samples| S::Floats::from_slice(simd, samples),
        );
    }

    /// The same sink, for samples that are to be multiplied by `factor`.
    #[inline(always)]
    fn scaled(self, factor: f32) -> impl VectorSink<S> {
        ScaledSink { sink: self, factor }
    }
}

struct ScaledSink<K> {
    sink: K,
    factor: f32,
}

impl<S: InstructionSet, K: VectorSink<S>> VectorSink<S> for ScaledSink<K> {
    #[inline(always)]
    fn put(&mut self, vector: usize, samples: S::Floats) {
        self.sink.put(vector, samples * self.factor);
    }
}

impl<S: InstructionSet> VectorSink<S> for &mut Block {
    #[inline(always)]
    fn put(&mut self, vector: usize, samples: S::Floats) {
        self.store(vector * S::LANES, samples);
    }

    #[inline(always)]
    fn put_by_block(self, _: S, _: Range<usize>, fill: impl FnOnce(&mut Block)) {
        fill(self);
    }
}

/// The part of a ramp that one block covers.
#[derive(Clone, Copy, Debug)]
pub struct Glide {
    pub frames: usize,
    /// The share of the remaining distance to the target that this block covers. At 1 the ramp ends.
    pub share: f32,
    /// The same for one frame.
    pub slope: f32,
}

impl Glide {
    /// A block of a ramp with `left` frames to go, which are counted down. A ramp ends with a block.
    #[inline(always)]
    pub fn take(left: &mut u32, frames: usize) -> Self {
        let span = (*left).max(frames as u32);
        *left = span - frames as u32;
        let slope = (span as f32).recip();
        Self { frames, share: if *left == 0 { 1.0 } else { frames as u32 as f32 * slope }, slope }
    }

    #[inline(always)]
    pub fn arrives(self) -> bool {
        self.share == 1.0
    }

    /// The same ramp over some `frames` of this block, for a value that has been moved over the frames before them.
    #[inline(always)]
    pub fn part(self, frames: Range<usize>) -> Self {
        let slope = self.slope / (1.0 - frames.start as f32 * self.slope);
        let arrives = self.arrives() && frames.end == self.frames;
        Self { frames: frames.len(), share: if arrives { 1.0 } else { frames.len() as f32 * slope }, slope }
    }

    /// Moves `value` over this block.
    #[inline(always)]
    pub fn advance(self, value: &mut f32, target: f32) {
        // A ramp that starts again in each block would near a target of 0 for ever, through the subnormal numbers.
        let way = target - *value;
        *value = if self.arrives() || way.abs() < NEGLIGIBLE { target } else { *value + way * self.share };
    }

    /// The same for each lane.
    #[inline(always)]
    pub fn advanced<S: Simd, V: SimdFloat<S, Element = f32>>(self, values: V, targets: V) -> V {
        let way = targets - values;
        if self.arrives() { targets } else { way.abs().simd_lt(NEGLIGIBLE).select(targets, values + way * self.share) }
    }

    /// The vectors that hold the block.
    #[inline(always)]
    pub fn vectors<S: InstructionSet>(self, _: S) -> usize {
        self.frames.min(BLOCK).div_ceil(S::LANES)
    }
}

/// A gain for each frame of one vector after another.
#[derive(Clone, Copy)]
pub struct Slope<S: InstructionSet> {
    gains: S::Floats,
    stride: S::Floats,
}

impl<S: InstructionSet> Slope<S> {
    /// The first frame has already moved from `from`, by `per_frame`.
    #[inline(always)]
    pub fn new(simd: S, from: f32, per_frame: f32) -> Self {
        let frames = S::Floats::counting(simd) + 1.0;
        let per_frame = S::Floats::splat(simd, per_frame);
        Self { gains: frames.mul_add(per_frame, from), stride: per_frame * S::LANES as f32 }
    }

    /// This block's part of the way from `gain` to `target`. `gain` is left at its end.
    #[inline(always)]
    pub fn toward(simd: S, gain: &mut f32, target: f32, glide: Glide) -> Self {
        let slope = Self::new(simd, *gain, (target - *gain) * glide.slope);
        glide.advance(gain, target);
        slope
    }

    #[inline(always)]
    pub fn step(&mut self) -> S::Floats {
        let gains = self.gains;
        self.gains += self.stride;
        gains
    }
}

/// Adds what it is given into `N` buses.
pub struct Fan<'a, S: InstructionSet, const N: usize> {
    buses: [&'a mut Block; N],
    slopes: [Slope<S>; N],
}

/// The gains of a signal in a set of buses, and where they are going.
pub struct RampedGains<'a> {
    pub gains: &'a mut [f32],
    pub targets: &'a [f32],
}

impl<'a, S: InstructionSet, const N: usize> Fan<'a, S, N> {
    /// Takes the lowest `N` buses out of `mask`, and moves their gains on by one block.
    #[inline(always)]
    pub fn new(simd: S, buses: &'a mut [Block], mask: &mut u64, levels: &mut RampedGains, glide: Glide) -> Self {
        let (mut indices, mut slopes) = ([0; N], [Slope::new(simd, 0.0, 0.0); N]);
        for (index, slope) in indices.iter_mut().zip(&mut slopes) {
            *index = mask.trailing_zeros() as usize;
            *mask &= mask.wrapping_sub(1);
            *slope = Slope::toward(simd, &mut levels.gains[*index], levels.targets[*index], glide);
        }
        Self { buses: buses.get_disjoint_mut(indices).expect("a mask names buses that exist"), slopes }
    }
}

impl<S: InstructionSet, const N: usize> VectorSink<S> for Fan<'_, S, N> {
    #[inline(always)]
    fn put(&mut self, vector: usize, samples: S::Floats) {
        for (bus, slope) in self.buses.iter_mut().zip(&mut self.slopes) {
            let at = vector * S::LANES;
            bus.store(at, samples.mul_add(slope.step(), bus.load(samples.token(), at)));
        }
    }

    /// Two vectors share one update of the gains, so that a light kernel does not wait on that chain of additions.
    #[inline(always)]
    fn put_two(&mut self, vector: usize, samples: [S::Floats; 2]) {
        for (bus, slope) in self.buses.iter_mut().zip(&mut self.slopes) {
            let gains = [slope.gains, slope.gains + slope.stride];
            slope.gains += slope.stride + slope.stride;
            for later in 0..2 {
                let at = (vector + later) * S::LANES;
                bus.store(at, samples[later].mul_add(gains[later], bus.load(slope.gains.token(), at)));
            }
        }
    }

    /// The factor goes into the gains, and so costs nothing for each vector.
    #[inline(always)]
    fn scaled(mut self, factor: f32) -> impl VectorSink<S> {
        for slope in &mut self.slopes {
            slope.gains *= factor;
            slope.stride *= factor;
        }
        self
    }
}

/// Adds `signal` into each bus of `mask`, and moves those gains on by one block.
#[inline(always)]
pub fn mix<S: InstructionSet>(
    simd: S,
    signal: &Block,
    buses: &mut [Block],
    mut mask: u64,
    mut levels: RampedGains,
    glide: Glide,
) {
    let vectors = glide.vectors(simd);
    while mask != 0 {
        // The gains of four buses would take all of a browser's registers.
        match mask.count_ones().min(if cfg!(target_family = "wasm") { 2 } else { 4 }) {
            1 => Fan::<S, 1>::new(simd, buses, &mut mask, &mut levels, glide).put_block(simd, signal, 0..vectors),
            2 | 3 => Fan::<S, 2>::new(simd, buses, &mut mask, &mut levels, glide).put_block(simd, signal, 0..vectors),
            _ => Fan::<S, 4>::new(simd, buses, &mut mask, &mut levels, glide).put_block(simd, signal, 0..vectors),
        }
    }
}

/// The greatest magnitude among the samples. It is not finite if any of them is not.
#[inline(always)]
pub fn peak<S: Simd>(simd: S, samples: &[f32]) -> f32 {
    // Without its sign, a float's bits order as its magnitude does, with infinity and then NaN above all numbers.
    const MAGNITUDE: i32 = i32::MAX;
    let samples: &[i32] = bytemuck::cast_slice(samples);
    // Four running maxima, so that none waits for its last comparison.
    let mut most = [S::i32s::splat(simd, 0); 4];
    let runs = samples.chunks_exact(most.len() * S::i32s::LEN);
    let vectors = runs.remainder().chunks_exact(S::i32s::LEN);
    let rest = vectors.remainder().iter().fold(0, |most, bits| most.max(bits & MAGNITUDE));
    for samples in vectors {
        most[0] = most[0].max(S::i32s::from_slice(simd, samples) & MAGNITUDE);
    }
    for run in runs {
        for (most, samples) in most.iter_mut().zip(run.chunks_exact(S::i32s::LEN)) {
            *most = most.max(S::i32s::from_slice(simd, samples) & MAGNITUDE);
        }
    }
    f32::from_bits(most[0].max(most[1]).max(most[2].max(most[3])).reduce_max().max(rest) as u32)
}
