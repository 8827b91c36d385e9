//! Vectors of eight or sixteen floats under one trait, so that a kernel is written once for both widths.
//!
//! A *quad* is four neighbouring lanes. Moves within each quad are the cheap ones on every processor.

use fearless_simd::{Simd, f32x4, f32x8, f32x16, i32x8, i32x16, prelude::*};

/// The lanes of the widest vector. Lengths are rounded up to this wherever the rounding could be heard or seen, so that
/// all processors behave alike.
pub const MAX_LANES: usize = 16;

pub trait Floats<S: Simd>: SimdFloat<S, Element = f32> + SimdCvtFloat<Self::Ints> {
    /// As many integers.
    type Ints: SimdInt<S, Element = i32, ByteVector = Self::ByteVector> + SimdCvtTruncate<Self>;

    /// `quad` is given the index of each, and must be an `#[inline(always)]` closure.
    fn from_quads(quad: impl Fn(usize) -> f32x4<S>) -> Self;
    /// Calls `next` for each eight lanes.
    fn from_eights(next: &mut impl FnMut() -> f32x8<S>) -> Self;
    fn quad(self, index: usize) -> f32x4<S>;
    /// Within each quad: the first two lanes of `self` and `other` by turns; and likewise the last two.
    fn zip_quads(self, other: Self) -> (Self, Self);
    /// The first of `samples`, each in 32 bits.
    fn widened(simd: S, samples: &[i16]) -> Self::Ints;

    /// 0, 1, 2 and so on.
    #[inline(always)]
    fn counting(simd: S) -> Self {
        Self::from_fn(simd, |lane| lane as f32)
    }

    /// The vector from `samples[at]` on.
    #[inline(always)]
    fn load(simd: S, samples: &[f32], at: usize) -> Self {
        Self::from_slice(simd, &samples[at..at + Self::LEN])
    }

    #[inline(always)]
    fn store(self, samples: &mut [f32], at: usize) {
        self.store_slice(&mut samples[at..at + Self::LEN]);
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
fearless_simd::kernel!(
    #[inline(always)]
    fn zip_quads_avx2(avx2: Avx2, a: [f32; 8], b: [f32; 8]) -> ([f32; 8], [f32; 8]) {
        #[cfg(target_arch = "x86")]
        use std::arch::x86::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};
        #[cfg(target_arch = "x86_64")]
        use std::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};
        let (a, b) = (f32x8::load_array(avx2, a).into(), f32x8::load_array(avx2, b).into());
        let (front, back) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        (f32x8::simd_from(avx2, front).to_array(), f32x8::simd_from(avx2, back).to_array())
    }
);

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn zip_quads_avx512(avx512: Avx512, a: [f32; 16], b: [f32; 16]) -> ([f32; 16], [f32; 16]) {
        use std::arch::x86_64::{_mm512_unpackhi_ps, _mm512_unpacklo_ps};
        let (a, b) = (f32x16::load_array(avx512, a).into(), f32x16::load_array(avx512, b).into());
        let (front, back) = (_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b));
        (f32x16::simd_from(avx512, front).to_array(), f32x16::simd_from(avx512, back).to_array())
    }
);

impl<S: Simd> Floats<S> for f32x8<S> {
    type Ints = i32x8<S>;

    #[inline(always)]
    fn from_quads(quad: impl Fn(usize) -> f32x4<S>) -> Self {
        quad(0).combine(quad(1))
    }

    #[inline(always)]
    fn from_eights(next: &mut impl FnMut() -> f32x8<S>) -> Self {
        next()
    }

    #[inline(always)]
    fn quad(self, index: usize) -> f32x4<S> {
        if index == 0 { self.split().0 } else { self.split().1 }
    }

    #[inline(always)]
    fn zip_quads(self, other: Self) -> (Self, Self) {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = self.simd.level().as_avx2() {
            let (front, back) = zip_quads_avx2(avx2, self.to_array(), other.to_array());
            return (Self::load_array(self.simd, front), Self::load_array(self.simd, back));
        }
        let low = self.quad(0).interleave(other.quad(0));
        let high = self.quad(1).interleave(other.quad(1));
        (low.0.combine(high.0), low.1.combine(high.1))
    }

    #[inline(always)]
    fn widened(simd: S, samples: &[i16]) -> i32x8<S> {
        let samples = fearless_simd::i16x8::from_slice(simd, &samples[..Self::LEN]);
        samples.combine(samples).widen().0
    }
}

impl<S: Simd> Floats<S> for f32x16<S> {
    type Ints = i32x16<S>;

    #[inline(always)]
    fn from_quads(quad: impl Fn(usize) -> f32x4<S>) -> Self {
        quad(0).combine(quad(1)).combine(quad(2).combine(quad(3)))
    }

    #[inline(always)]
    fn from_eights(next: &mut impl FnMut() -> f32x8<S>) -> Self {
        next().combine(next())
    }

    #[inline(always)]
    fn quad(self, index: usize) -> f32x4<S> {
        if index < 2 { self.split().0 } else { self.split().1 }.quad(index % 2)
    }

    #[inline(always)]
    fn zip_quads(self, other: Self) -> (Self, Self) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = self.simd.level().as_avx512() {
            let (front, back) = zip_quads_avx512(avx512, self.to_array(), other.to_array());
            return (Self::load_array(self.simd, front), Self::load_array(self.simd, back));
        }
        let low = self.split().0.zip_quads(other.split().0);
        let high = self.split().1.zip_quads(other.split().1);
        (low.0.combine(high.0), low.1.combine(high.1))
    }

    #[inline(always)]
    fn widened(simd: S, samples: &[i16]) -> i32x16<S> {
        let samples = fearless_simd::i16x16::from_slice(simd, &samples[..Self::LEN]);
        samples.combine(samples).widen().0
    }
}

/// Transposes the first quads of the four vectors, and the second, and so on.
#[inline(always)]
pub fn transpose_quads<S: Simd, V: Floats<S>>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let (even, odd) = (a.zip_quads(c), b.zip_quads(d));
    let (front, back) = (even.0.zip_quads(odd.0), even.1.zip_quads(odd.1));
    [front.0, front.1, back.0, back.1]
}
