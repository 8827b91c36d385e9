//! Where each output of the resampler lies in its data. Working this out is nearly half of a kernel's instructions.

use super::Step;
use fearless_simd::{Simd, f32x8, i32x8, prelude::*};

/// `N` values from `index` on, without the check that would cost the kernel a third of its speed.
///
/// # Safety
/// `index + N` is at most the length.
#[inline(always)]
pub(super) unsafe fn run<T, const N: usize>(values: &[T], index: usize) -> &[T; N] {
    debug_assert!(index + N <= values.len());
    // SAFETY: the caller keeps the run within the slice, and an array is aligned as its elements are.
    unsafe { &*values.as_ptr().add(index).cast() }
}

/// `value`, of which the compiler then knows nothing. It costs no instruction.
#[inline(always)]
fn opaque(value: u64) -> u64 {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    let value = {
        let mut value = value;
        // SAFETY: the assembly is only a comment.
        unsafe { std::arch::asm!("/* {0} */", inout(reg) value, options(pure, nomem, nostack, preserves_flags)) };
        value
    };
    value
}

/// A distance to shift by. With AVX2 comes a shift by a register, which unlike one by a constant needs no copy first.
#[inline(always)]
fn shift<S: Simd>(#[allow(unused_variables, reason = "only x86-64 asks")] simd: S, bits: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if simd.level().as_avx2().is_some() {
        return opaque(bits.into()) as u32;
    }
    bits
}

/// The position of each output in turn, for a table with a row of `TAPS` for each of its phases.
pub(super) struct Positions<const TAPS: usize> {
    /// In 2⁻³² frames.
    next: u64,
    step: Step,
    phase_bits: u32,
    index_shift: u32,
    row_shift: u32,
}

impl<const TAPS: usize> Positions<TAPS> {
    /// The power of two in `TAPS`, by which the phase is multiplied in the same shift that finds it.
    const ROW_BITS: u32 = TAPS.trailing_zeros();

    #[inline(always)]
    pub fn new<S: Simd>(simd: S, fraction: u32, step: Step, phase_bits: u32) -> Self {
        let row_shift = shift(simd, 32 - phase_bits - Self::ROW_BITS);
        Self { next: fraction.into(), step, phase_bits, index_shift: shift(simd, 32), row_shift }
    }

    /// The index of the next output's first sample, and that of the first tap of its phase.
    #[inline(always)]
    pub fn next(&mut self) -> (usize, usize) {
        let position = self.next;
        // Otherwise the compiler keeps eight multiples of the step, for which it has no registers.
        self.next = opaque(position + self.step.0);
        let row = (position >> self.row_shift) as usize & (((1 << self.phase_bits) - 1) << Self::ROW_BITS);
        ((position >> self.index_shift) as usize, row * (TAPS >> Self::ROW_BITS))
    }

    /// The samples and the taps of the next output.
    ///
    /// # Safety
    /// `samples` reach to that output's last tap, and `rows` has a row for every phase.
    #[inline(always)]
    pub unsafe fn pair<'a, T, U>(&mut self, samples: &'a [T], rows: &'a [U]) -> (&'a [T; TAPS], &'a [U; TAPS]) {
        let (index, row) = self.next();
        // SAFETY: both runs are within what the caller vouches for.
        unsafe { (run(samples, index), run(rows, row)) }
    }
}

/// The fractions of the positions of eight outputs at a time, in 2⁻³² frames. They are unsigned and wrap.
#[derive(Clone, Copy)]
pub(super) struct Fractions<S: Simd> {
    next: i32x8<S>,
    stride: i32x8<S>,
}

impl<S: Simd> Fractions<S> {
    #[inline(always)]
    pub fn new(simd: S, fraction: u32, step: Step) -> Self {
        let step = step.0 as i32;
        let next = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) * step + fraction as i32;
        Self { next, stride: i32x8::splat(simd, step.wrapping_mul(8)) }
    }

    /// The same, moving on by four outputs at a time.
    #[inline(always)]
    pub fn by_fours(self, step: Step) -> Self {
        Self { stride: i32x8::splat(self.next.simd, (step.0 as i32).wrapping_mul(4)), ..self }
    }

    #[inline(always)]
    pub fn next(&mut self) -> i32x8<S> {
        let fractions = self.next;
        self.next += self.stride;
        fractions
    }

    /// How far each of the next outputs lies from one phase to the next, of `1 << phase_bits`: from 0 to 1.
    #[inline(always)]
    pub fn next_shares(&mut self, phase_bits: u32) -> f32x8<S> {
        share_of((self.next() << phase_bits) ^ i32::MIN)
    }
}

/// Converts fractions to floats from 0 to 1. They are given with a half taken off, since the conversion is signed.
#[inline(always)]
pub(super) fn share_of<S: Simd>(centred: i32x8<S>) -> f32x8<S> {
    centred.to_float::<f32x8<S>>().mul_add(1.0 / (1u64 << 32) as f32, 0.5)
}

/// Finds the samples of four outputs within one run of eight, which holds them up to a step of `GREATEST_STEP`.
///
/// Output `k` of the four lies the whole part of `k` steps after the first, or one frame more if the fractions carry,
/// which they have done if its own fraction is less than that of `k` steps.
pub(super) struct Quads<S: Simd> {
    /// The fractions of each lane's output, and of its `k` steps. Both are less a half, so that they compare as signed.
    own: Fractions<S>,
    of_steps: i32x8<S>,
    position: u64,
    step: Step,
}

impl<S: Simd> Quads<S> {
    pub const GREATEST_STEP: Step = Step(2 * Step::ONE.0);

    #[inline(always)]
    pub fn new(simd: S, fraction: u32, step: Step) -> Self {
        let centred = fraction ^ 1 << 31;
        let of_steps = (i32x8::load_array(simd, [0, 1, 2, 3, 0, 1, 2, 3]) * step.0 as i32) ^ i32::MIN;
        Self { own: Fractions::new(simd, centred, step), of_steps, position: fraction.into(), step }
    }

    /// For each lane, the frames from the first output of its four to its own, if there is no carry.
    #[inline(always)]
    pub fn whole_offsets(&self, simd: S) -> i32x8<S> {
        i32x8::load_array(simd, each!(k => self.step.reach(0, k % 4).0 as i32))
    }

    /// For the next eight outputs: the index at which each run starts, all ones in the lanes that carry, and the
    /// fractions less a half.
    #[inline(always)]
    pub fn next(&mut self) -> ([usize; 2], i32x8<S>, i32x8<S>) {
        let starts = each!(half in 0 4 => ((self.position + half as u64 * self.step.0) >> 32) as usize);
        self.position += 8 * self.step.0;
        let fractions = self.own.next();
        let all = i32x8::splat(fractions.simd, -1);
        let carries = fractions.simd_lt(self.of_steps).select(all, i32x8::splat(fractions.simd, 0));
        (starts, carries, fractions)
    }
}
