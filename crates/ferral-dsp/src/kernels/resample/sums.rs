//! Adding up the lanes of several vectors at once.

use crate::kernels::Floats;
use fearless_simd::{Simd, f32x8, prelude::*};
use std::ops::Add;

/// A vector of eight integers or floats.
pub trait Summable<S: Simd>: Copy + Add<Output = Self> + Bytes<Bytes = <f32x8<S> as Bytes>::Bytes> {}

impl<S: Simd, V: Copy + Add<Output = V> + Bytes<Bytes = <f32x8<S> as Bytes>::Bytes>> Summable<S> for V {}

/// Within each quad: the sums of alternate lanes, of `a` and of `b` by turns. Zipping and adding is much faster than the
/// processor's own horizontal addition.
#[inline(always)]
pub fn sum_pairs<S: Simd, V: Summable<S>>(a: V, b: V) -> V {
    let (front, back) = a.bitcast::<f32x8<S>>().zip_quads(b.bitcast());
    front.bitcast::<V>() + back.bitcast::<V>()
}

/// The first step toward the sums of the halves of four vectors, which `sum_pairs` finishes. Lane `k` is then the sum of
/// the low half of vector `k`, and lane `k + 4` that of its high half.
#[inline(always)]
pub fn start_half_sums<S: Simd, V: Summable<S>>([a, b, c, d]: [V; 4]) -> [V; 2] {
    [sum_pairs::<S, V>(a, c), sum_pairs::<S, V>(b, d)]
}

/// The first steps toward the sums of eight vectors, which `finish_sums` finishes.
#[inline(always)]
pub fn start_sums<S: Simd, V: Summable<S>>([a, b, c, d, e, f, g, h]: [V; 8]) -> [V; 2] {
    let (first, second) = (start_half_sums::<S, V>([a, b, c, d]), start_half_sums::<S, V>([e, f, g, h]));
    [sum_pairs::<S, V>(first[0], first[1]), sum_pairs::<S, V>(second[0], second[1])]
}

/// Lane `k` is the sum of vector `k` of those that `start_sums` was given.
#[inline(always)]
pub fn finish_sums<S: Simd, V: Summable<S>>([first, second]: [V; 2]) -> V {
    let (first, second) = (first.bitcast::<f32x8<S>>().split(), second.bitcast::<f32x8<S>>().split());
    first.0.combine(second.0).bitcast::<V>() + first.1.combine(second.1).bitcast::<V>()
}
