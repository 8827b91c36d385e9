//! Moving samples between lanes. Moves within each half of a vector are the cheap ones, so all else is built on them.

use fearless_simd::{Simd, f32x8, prelude::*};
use std::ops::Add;

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
fearless_simd::kernel!(
    #[inline(always)]
    fn zip_halves_avx2(avx2: Avx2, a: [f32; 8], b: [f32; 8]) -> ([f32; 8], [f32; 8]) {
        #[cfg(target_arch = "x86")]
        use std::arch::x86::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};
        #[cfg(target_arch = "x86_64")]
        use std::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};
        let (a, b) = (f32x8::load_array(avx2, a).into(), f32x8::load_array(avx2, b).into());
        let (front, back) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        (f32x8::simd_from(avx2, front).to_array(), f32x8::simd_from(avx2, back).to_array())
    }
);

/// Within each half: the first two lanes of `a` and `b` by turns; and likewise the last two.
#[inline(always)]
fn zip_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx2) = a.simd.level().as_avx2() {
        let (front, back) = zip_halves_avx2(avx2, a.to_array(), b.to_array());
        return (f32x8::load_array(a.simd, front), f32x8::load_array(a.simd, back));
    }
    let (a, b) = (a.split(), b.split());
    let (low, high) = (a.0.interleave(b.0), a.1.interleave(b.1));
    (low.0.combine(high.0), low.1.combine(high.1))
}

/// Whether one instruction can pick bytes by indices in a vector. SSE2 has none.
#[inline(always)]
pub fn has_byte_shuffle<S: Simd>(#[allow(unused_variables, reason = "only x86 asks")] simd: S) -> bool {
    cfg_select! {
        any(target_arch = "x86", target_arch = "x86_64") => simd.level().as_avx2().is_some(),
        _ => true,
    }
}

/// A vector of eight integers or floats.
pub trait Summable<S: Simd>: Copy + Add<Output = Self> + Bytes<Bytes = <f32x8<S> as Bytes>::Bytes> {}

impl<S: Simd, V: Copy + Add<Output = V> + Bytes<Bytes = <f32x8<S> as Bytes>::Bytes>> Summable<S> for V {}

/// Zipping and adding is much faster than the processor's own horizontal addition.
#[inline(always)]
fn sum_pairs<S: Simd, V: Summable<S>>(a: V, b: V) -> V {
    let (front, back) = zip_halves::<S>(a.bitcast(), b.bitcast());
    front.bitcast::<V>() + back.bitcast::<V>()
}

/// Lane `k` is the sum of the low half of vector `k`, and lane `k + 4` that of its high half.
#[inline(always)]
pub fn sum_halves<S: Simd, V: Summable<S>>([a, b, c, d]: [V; 4]) -> V {
    sum_pairs::<S, V>(sum_pairs::<S, V>(a, c), sum_pairs::<S, V>(b, d))
}

/// Lane `k` is the sum of vector `k`.
#[inline(always)]
pub fn sum_wholes<S: Simd, V: Summable<S>>([a, b, c, d, e, f, g, h]: [V; 8]) -> V {
    let first = sum_halves::<S, V>([a, b, c, d]).bitcast::<f32x8<S>>().split();
    let second = sum_halves::<S, V>([e, f, g, h]).bitcast::<f32x8<S>>().split();
    first.0.combine(second.0).bitcast::<V>() + first.1.combine(second.1).bitcast::<V>()
}

/// Transposes the four low halves, and the four high halves.
#[inline(always)]
pub fn transpose_halves<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let (even, odd) = (zip_halves(a, c), zip_halves(b, d));
    let (front, back) = (zip_halves(even.0, odd.0), zip_halves(even.1, odd.1));
    [front.0, front.1, back.0, back.1]
}
