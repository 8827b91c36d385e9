//! The arithmetic of the resampler for each type of sample. 16-bit data stays 16-bit, where it is multiplied in pairs.
//!
//! Results are left in the units that they come out in. The kernel's sink applies the factor that brings them to a full
//! scale of 1, together with its own gain.

use super::OVERREAD;
use super::row::UNITY;
use super::sums::{finish_sums, start_half_sums, start_sums, sum_pairs};
use super::tables::TapTable;
use crate::kernels::{Floats, NEGLIGIBLE, peak};
use fearless_simd::{Simd, f32x8, f64x4, i16x8, i16x16, i32x8, prelude::*};
use std::mem::MaybeUninit;
use std::ops::Add;

/// The factor on a 16-bit value that has been moved to the top of 32 bits.
const TOP_HALF: f32 = 1.0 / 65536.0;

/// A type of sample that is filtered as it is.
pub trait ResamplerInput: bytemuck::Pod {
    /// Products that are yet to be added across their lanes.
    type Products<S: Simd>: Copy + Add<Output = Self::Products<S>> + Bytes<Bytes = <f32x8<S> as Bytes>::Bytes>;

    const IS_FLOAT: bool = size_of::<Self>() == size_of::<f32>();
    /// The factors that make full scale 1: for `floats`, for `unzip`, for sums of `short` or `products`, and for sums of
    /// `low_pass_products`.
    const SCALE: f32;
    const UNZIPPED_SCALE: f32;
    const PRODUCT_SCALE: f32;
    const LOW_PASS_SCALE: f32;

    fn rows(table: &TapTable) -> &[Self];
    /// The first of `samples`, as floats.
    fn floats<S: Simd, V: Floats<S>>(simd: S, samples: &[Self]) -> V;
    /// The first and the second samples of eight pairs, as floats.
    fn unzip<S: Simd>(simd: S, pairs: [[Self; 2]; 8]) -> (f32x8<S>, f32x8<S>);
    /// The partial sums of eight outputs, each of eight samples and eight taps.
    fn short<S: Simd>(simd: S, pairs: [(&[Self; 8], &[Self; 8]); 8]) -> [Self::Products<S>; 2];
    /// Those eight outputs.
    fn short_totals<S: Simd>(sums: [Self::Products<S>; 2]) -> f32x8<S>;
    fn products<S: Simd>(simd: S, samples: &[Self; 16], taps: &[Self; 16]) -> Self::Products<S>;
    /// The same with the 16-bit taps of a `LowPass`.
    fn low_pass_products<S: Simd>(simd: S, samples: &[Self; 16], taps: &[i16; 16]) -> Self::Products<S>;
    /// Eight outputs, from what `start_sums` has made of their products.
    fn totals<S: Simd>(sums: [Self::Products<S>; 2]) -> f32x8<S>;
}

/// The low and the high 16 bits of each lane, each as if it were at the top.
#[inline(always)]
pub(super) fn split_pairs<S: Simd, V: Floats<S>>(pairs: V::Ints) -> (V, V) {
    ((pairs << 16).to_float(), (pairs & !0xFFFF).to_float())
}

impl ResamplerInput for i16 {
    type Products<S: Simd> = i32x8<S>;

    const SCALE: f32 = 1.0 / 32768.0;
    const UNZIPPED_SCALE: f32 = Self::SCALE * TOP_HALF;
    const PRODUCT_SCALE: f32 = Self::SCALE / UNITY as f32;
    const LOW_PASS_SCALE: f32 = Self::PRODUCT_SCALE;

    #[inline(always)]
    fn rows(table: &TapTable) -> &[Self] {
        table.integers
    }

    #[inline(always)]
    fn floats<S: Simd, V: Floats<S>>(simd: S, samples: &[Self]) -> V {
        V::widened(simd, samples).to_float()
    }

    #[inline(always)]
    fn unzip<S: Simd>(simd: S, pairs: [[Self; 2]; 8]) -> (f32x8<S>, f32x8<S>) {
        split_pairs(i32x8::load_array(simd, each!(k => bytemuck::cast(pairs[k]))))
    }

    #[inline(always)]
    fn short<S: Simd>(simd: S, pairs: [(&[Self; 8], &[Self; 8]); 8]) -> [i32x8<S>; 2] {
        let products = each!(k in 0 1 2 3 => {
            let [low, high] = each!(half in 0 4 => {
                let (samples, taps) = pairs[k + half];
                i16x8::load_array_ref(simd, samples).pairwise_dot_product(i16x8::load_array_ref(simd, taps))
            });
            low.combine(high)
        });
        start_half_sums::<S, _>(products)
    }

    #[inline(always)]
    fn short_totals<S: Simd>([even, odd]: [i32x8<S>; 2]) -> f32x8<S> {
        sum_pairs::<S, _>(even, odd).to_float()
    }

    #[inline(always)]
    fn products<S: Simd>(simd: S, samples: &[Self; 16], taps: &[Self; 16]) -> i32x8<S> {
        i16x16::load_array_ref(simd, samples).pairwise_dot_product(i16x16::load_array_ref(simd, taps))
    }

    #[inline(always)]
    fn low_pass_products<S: Simd>(simd: S, samples: &[Self; 16], taps: &[i16; 16]) -> i32x8<S> {
        Self::products(simd, samples, taps)
    }

    #[inline(always)]
    fn totals<S: Simd>(sums: [i32x8<S>; 2]) -> f32x8<S> {
        finish_sums::<S, _>(sums).to_float()
    }
}

impl ResamplerInput for f32 {
    type Products<S: Simd> = f32x8<S>;

    const SCALE: f32 = 1.0;
    const UNZIPPED_SCALE: f32 = 1.0;
    const PRODUCT_SCALE: f32 = 1.0;
    const LOW_PASS_SCALE: f32 = 1.0 / UNITY as f32;

    #[inline(always)]
    fn rows(table: &TapTable) -> &[Self] {
        table.floats
    }

    #[inline(always)]
    fn floats<S: Simd, V: Floats<S>>(simd: S, samples: &[Self]) -> V {
        V::load(simd, samples, 0)
    }

    #[inline(always)]
    fn unzip<S: Simd>(simd: S, pairs: [[Self; 2]; 8]) -> (f32x8<S>, f32x8<S>) {
        let [low, high] = each!(half in 0 4 => {
            f64x4::load_array(simd, each!(k in 0 1 2 3 => bytemuck::cast(pairs[k + half]))).bitcast::<f32x8<S>>()
        });
        low.deinterleave(high)
    }

    #[inline(always)]
    fn short<S: Simd>(simd: S, pairs: [(&[Self; 8], &[Self; 8]); 8]) -> [f32x8<S>; 2] {
        start_sums::<S, _>(each!(k => f32x8::load(simd, pairs[k].0, 0) * f32x8::load(simd, pairs[k].1, 0)))
    }

    #[inline(always)]
    fn short_totals<S: Simd>(sums: [f32x8<S>; 2]) -> f32x8<S> {
        Self::totals(sums)
    }

    #[inline(always)]
    fn products<S: Simd>(simd: S, samples: &[Self; 16], taps: &[Self; 16]) -> f32x8<S> {
        let [low, high] =
            each!(k in 0 8 => (f32x8::from_slice(simd, &samples[k..k + 8]), f32x8::from_slice(simd, &taps[k..k + 8])));
        low.0.mul_add(low.1, high.0 * high.1)
    }

    #[inline(always)]
    fn low_pass_products<S: Simd>(simd: S, samples: &[Self; 16], taps: &[i16; 16]) -> f32x8<S> {
        let [low, high] = each!(half in 0 1 => {
            (f32x8::load(simd, samples, 8 * half), i16::floats::<S, f32x8<S>>(simd, &taps[8 * half..]))
        });
        low.0.mul_add(low.1, high.0 * high.1)
    }

    #[inline(always)]
    fn totals<S: Simd>(sums: [f32x8<S>; 2]) -> f32x8<S> {
        finish_sums::<S, _>(sums)
    }
}

/// Rounds sixteen or more `floats` to 16 bits in `room`, scaled by a power of two so that the greatest of them uses all the
/// bits. Returns them with `OVERREAD` zeros, and the factor that undoes the scaling. Floats that were made from 16-bit
/// samples lose nothing, and for others the error is at least 92 dB below their peak.
#[inline(always)]
pub(super) fn to_16_bits<'a, S: Simd>(simd: S, floats: &[f32], room: &'a mut [MaybeUninit<i16>]) -> (&'a [i16], f32) {
    const EXPONENT: u32 = 0x7F80_0000;
    let greatest = peak(simd, floats).max(NEGLIGIBLE);
    // The least power of two that is not below it.
    let full_scale = f32::from_bits(((greatest.to_bits() - 1) & EXPONENT) + (1 << 23));
    let gain = 32768.0 / full_scale;
    let padded = &mut room[..floats.len() + OVERREAD];
    let (room, padding) = padded.split_at_mut(floats.len());
    padding.fill(MaybeUninit::new(0));
    for (run, rounded) in floats.as_chunks().0.iter().zip(room.as_chunks_mut().0) {
        round_run(simd, run, gain, rounded);
    }
    // The last run overlaps the one before it.
    let last = floats.last_chunk().zip(room.last_chunk_mut()).expect("there are sixteen or more");
    round_run(simd, last.0, gain, last.1);
    // SAFETY: the runs and the padding cover all of it.
    (unsafe { padded.assume_init_ref() }, full_scale)
}

#[inline(always)]
fn round_run<S: Simd>(simd: S, floats: &[f32; 16], gain: f32, rounded: &mut [MaybeUninit<i16>; 16]) {
    let [low, high] = each!(half in 0 1 => {
        (f32x8::load(simd, floats, 8 * half) * gain).round_ties_even().to_int::<i32x8<S>>()
    });
    rounded.write_copy_of_slice(&low.saturating_narrow(high).to_array());
}
