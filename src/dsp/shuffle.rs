//! Moving samples between lanes. Moves within each half of a vector are the cheap ones, so all else is built on them.

use fearless_simd::{Simd, f32x8, prelude::*};
use std::ops::Add;

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
fearless_simd::kernel!(
    #[inline(always)]
    fn unzip_halves_avx2(avx2: Avx2, a: [f32; 8], b: [f32; 8]) -> ([f32; 8], [f32; 8]) {
        #[cfg(target_arch = "x86")]
        use std::arch::x86::_mm256_shuffle_ps;
        #[cfg(target_arch = "x86_64")]
        use std::arch::x86_64::_mm256_shuffle_ps;
        let (a, b) = (f32x8::load_array(avx2, a).into(), f32x8::load_array(avx2, b).into());
        let (even, odd) = (_mm256_shuffle_ps::<0x88>(a, b), _mm256_shuffle_ps::<0xDD>(a, b));
        (f32x8::simd_from(avx2, even).to_array(), f32x8::simd_from(avx2, odd).to_array())
    }
);

/// Within each half: the even lanes of `a` and then of `b`; and likewise the odd ones.
#[inline(always)]
fn unzip_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx2) = a.simd.level().as_avx2() {
        let (even, odd) = unzip_halves_avx2(avx2, a.to_array(), b.to_array());
        return (f32x8::load_array(a.simd, even), f32x8::load_array(a.simd, odd));
    }
    let (a, b) = (a.split(), b.split());
    let (low, high) = (a.0.deinterleave(b.0), a.1.deinterleave(b.1));
    (low.0.combine(high.0), low.1.combine(high.1))
}

/// A vector of eight integers or floats.
pub trait Lanes<S: Simd>: Copy + Add<Output = Self> + Bytes<Bytes = <f32x8<S> as Bytes>::Bytes> {}

impl<S: Simd, V: Copy + Add<Output = V> + Bytes<Bytes = <f32x8<S> as Bytes>::Bytes>> Lanes<S> for V {}

#[inline(always)]
fn sum_pairs<S: Simd, V: Lanes<S>>(a: V, b: V) -> V {
    let (even, odd) = unzip_halves::<S>(a.bitcast(), b.bitcast());
    even.bitcast::<V>() + odd.bitcast::<V>()
}

/// Lane `k` is the sum of the low half of vector `k`, and lane `k + 4` that of its high half.
#[inline(always)]
pub fn sum_halves<S: Simd, V: Lanes<S>>([a, b, c, d]: [V; 4]) -> V {
    sum_pairs::<S, V>(sum_pairs::<S, V>(a, b), sum_pairs::<S, V>(c, d))
}

/// Lane `k` is the sum of vector `k`.
#[inline(always)]
pub fn sum_wholes<S: Simd, V: Lanes<S>>([a, b, c, d, e, f, g, h]: [V; 8]) -> V {
    let first = sum_halves::<S, V>([a, b, c, d]).bitcast::<f32x8<S>>().split();
    let second = sum_halves::<S, V>([e, f, g, h]).bitcast::<f32x8<S>>().split();
    first.0.combine(second.0).bitcast::<V>() + first.1.combine(second.1).bitcast::<V>()
}

/// Transposes the four low halves, and the four high halves.
#[inline(always)]
pub fn transpose_halves<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let (front, back) = (unzip_halves(a, b), unzip_halves(c, d));
    let (even, odd) = (unzip_halves(front.0, back.0), unzip_halves(front.1, back.1));
    [even.0, odd.0, even.1, odd.1]
}
