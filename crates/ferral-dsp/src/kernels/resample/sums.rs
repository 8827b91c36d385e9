//! Adding up the lanes of several vectors at once.

use crate::kernels::Floats;
use fearless_simd::{Simd, f32x8, prelude::*};
use std::ops::Add;

/// A vector of eight integers or floats.
pub trait Summable<S: Simd>: Copy + Add<Output = Self> + Bytes<Bytes = <f32x8<S> as Bytes>::Bytes> {}

impl<S: Simd, V: Copy + Add<Output = V> + Bytes<Bytes = <f32x8<S> as Bytes>::Bytes>> Summable<S> for V {}

/// Zipping and adding is much faster than the processor's own horizontal addition.
#[inline(always)]
fn sum_pairs<S: Simd, V: Summable<S>>(a: V, b: V) -> V {
    let (front, back) = a.bitcast::<f32x8<S>>().zip_quads(b.bitcast());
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
