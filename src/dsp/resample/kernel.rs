//! The polyphase kernel: eight output frames at a time, straight from 16-bit or float data. Runs on the mixer's thread.

use super::row::{PHASE_BITS, UNITY};
use super::tables::{COARSE_PHASE_BITS, Table};
use super::{Filter, Step};
use crate::dsp::shuffle::{sum_halves, sum_wholes};
use crate::dsp::{BLOCK, LANES, Sink};
use fearless_simd::{Simd, f32x8, i16x8, i16x16, i32x8, prelude::*};
use std::ops::{Add, Range};

/// A type of sample that is filtered as it is.
pub trait Tap: Copy {
    /// Products that are yet to be added across their lanes.
    type Products<S: Simd>: Copy + Add<Output = Self::Products<S>> + Bytes<Bytes = <f32x8<S> as Bytes>::Bytes>;

    fn rows(table: &Table) -> &[Self];
    /// Eight samples as floats.
    fn floats<S: Simd>(simd: S, samples: &[Self; 8]) -> f32x8<S>;
    /// Eight outputs, each of eight samples and eight taps.
    fn short<S: Simd>(simd: S, pairs: [(&[Self; 8], &[Self; 8]); 8]) -> f32x8<S>;
    fn products<S: Simd>(simd: S, samples: &[Self; 16], taps: &[Self; 16]) -> Self::Products<S>;
    /// Eight outputs from their products.
    fn totals<S: Simd>(products: [Self::Products<S>; 8]) -> f32x8<S>;
}

const FULL_SCALE: f32 = 32768.0;
const PRODUCT_SCALE: f32 = 1.0 / (FULL_SCALE * UNITY as f32);

/// `[f(0), f(1), …]`, spelt out: a closure that `array::from_fn` failed to inline would lose the vector level.
macro_rules! each {
    ($lane:ident in $($index:literal)* => $body:expr) => { [$({ let $lane: usize = $index; $body }),*] };
    ($lane:ident => $body:expr) => { each!($lane in 0 1 2 3 4 5 6 7 => $body) };
}

impl Tap for i16 {
    type Products<S: Simd> = i32x8<S>;

    #[inline(always)]
    fn rows(table: &Table) -> &[Self] {
        table.integers
    }

    #[inline(always)]
    fn floats<S: Simd>(simd: S, samples: &[Self; 8]) -> f32x8<S> {
        let samples = i16x8::load_array_ref(simd, samples);
        samples.combine(samples).widen().0.to_float::<f32x8<S>>() * FULL_SCALE.recip()
    }

    #[inline(always)]
    fn short<S: Simd>(simd: S, pairs: [(&[Self; 8], &[Self; 8]); 8]) -> f32x8<S> {
        let products = each!(k in 0 1 2 3 => {
            let (low, high) = (pairs[k], pairs[k + 4]);
            let samples = i16x8::load_array_ref(simd, low.0).combine(i16x8::load_array_ref(simd, high.0));
            let taps = i16x8::load_array_ref(simd, low.1).combine(i16x8::load_array_ref(simd, high.1));
            samples.pairwise_dot_product(taps)
        });
        sum_halves::<S, _>(products).to_float::<f32x8<S>>() * PRODUCT_SCALE
    }

    #[inline(always)]
    fn products<S: Simd>(simd: S, samples: &[Self; 16], taps: &[Self; 16]) -> i32x8<S> {
        i16x16::load_array_ref(simd, samples).pairwise_dot_product(i16x16::load_array_ref(simd, taps))
    }

    #[inline(always)]
    fn totals<S: Simd>(products: [i32x8<S>; 8]) -> f32x8<S> {
        sum_wholes::<S, _>(products).to_float::<f32x8<S>>() * PRODUCT_SCALE
    }
}

impl Tap for f32 {
    type Products<S: Simd> = f32x8<S>;

    #[inline(always)]
    fn rows(table: &Table) -> &[Self] {
        table.floats
    }

    #[inline(always)]
    fn floats<S: Simd>(simd: S, samples: &[Self; 8]) -> f32x8<S> {
        f32x8::load_array_ref(simd, samples)
    }

    #[inline(always)]
    fn short<S: Simd>(simd: S, pairs: [(&[Self; 8], &[Self; 8]); 8]) -> f32x8<S> {
        Self::totals(each!(k => Self::floats(simd, pairs[k].0) * Self::floats(simd, pairs[k].1)))
    }

    #[inline(always)]
    fn products<S: Simd>(simd: S, samples: &[Self; 16], taps: &[Self; 16]) -> f32x8<S> {
        let [low, high] =
            each!(k in 0 8 => (f32x8::from_slice(simd, &samples[k..k + 8]), f32x8::from_slice(simd, &taps[k..k + 8])));
        low.0.mul_add(low.1, high.0 * high.1)
    }

    #[inline(always)]
    fn totals<S: Simd>(products: [f32x8<S>; 8]) -> f32x8<S> {
        sum_wholes::<S, _>(products)
    }
}

/// `N` values from `index` on, without the check that would cost the kernel a third of its speed.
///
/// # Safety
/// `index + N` is at most the length.
#[inline(always)]
unsafe fn run<T, const N: usize>(values: &[T], index: usize) -> &[T; N] {
    debug_assert!(index + N <= values.len());
    // SAFETY: the caller keeps the run within the slice, and an array is aligned as its elements are.
    unsafe { &*values.as_ptr().add(index).cast() }
}

/// The index of the first sample of each output in turn, and the fraction of its position.
struct Positions(u64, Step);

impl Positions {
    #[inline(always)]
    fn next(&mut self) -> (usize, u32) {
        let position = self.0;
        self.0 += self.1.0;
        ((position >> 32) as usize, position as u32)
    }

    /// The samples and the taps of the next output, at the nearest phase.
    ///
    /// # Safety
    /// `samples` reach to that output's last tap, and `rows` has `N` taps for every phase.
    #[inline(always)]
    unsafe fn pair<'a, T, const N: usize>(&mut self, samples: &'a [T], rows: &'a [T]) -> (&'a [T; N], &'a [T; N]) {
        let (index, fraction) = self.next();
        // SAFETY: both runs are within what the caller vouches for.
        unsafe { (run(samples, index), run(rows, (fraction >> (32 - PHASE_BITS)) as usize * N)) }
    }
}

/// Puts the `vectors` of a block into `sink`. The first output lies `fraction` after `samples[filter.behind()]`.
///
/// # Panics
/// If `samples` end before the last output's last tap.
#[inline(always)]
pub fn resample<S: Simd, T: Tap>(
    simd: S,
    filter: Filter,
    samples: &[T],
    fraction: u32,
    step: Step,
    vectors: Range<usize>,
    sink: &mut impl Sink<S>,
) {
    let vectors = vectors.start..vectors.end.min(BLOCK / LANES);
    let last = step.reach(fraction, (vectors.len() * LANES).saturating_sub(1)).0;
    assert!(step <= Step::MAX && last + 2 * filter.ahead() <= samples.len());
    let mut positions = Positions(fraction.into(), step);
    match filter {
        Filter::Copy => {
            for (vector, samples) in vectors.zip(samples.as_chunks().0) {
                sink.put(vector, T::floats(simd, samples));
            }
        }
        Filter::Short(table) => {
            let rows = &T::rows(table)[..8 << PHASE_BITS];
            for vector in vectors {
                // SAFETY: the lengths of `samples` and `rows` were checked above.
                sink.put(vector, T::short(simd, each!(_k => unsafe { positions.pair(samples, rows) })));
            }
        }
        Filter::Long(table) => {
            let rows = &T::rows(table)[..16 << PHASE_BITS];
            for vector in vectors {
                let products = each!(_k => {
                    // SAFETY: as for the short filter.
                    let (samples, taps) = unsafe { positions.pair(samples, rows) };
                    T::products(simd, samples, taps)
                });
                sink.put(vector, T::totals(products));
            }
        }
        Filter::Sinc(table) => {
            let taps = table.taps;
            let rows = &T::rows(table)[..(taps << COARSE_PHASE_BITS) + taps];
            assert!(taps >= 16 && taps.is_multiple_of(16));
            let lanes = i32x8::load_array(simd, each!(k => (k as u32).wrapping_mul(step.0 as u32) as i32));
            for vector in vectors {
                let fine = (1 << (32 - COARSE_PHASE_BITS)) - 1;
                let share = ((lanes + positions.0 as i32) & fine).to_float::<f32x8<S>>() * ((fine + 1) as f32).recip();
                let pairs = each!(_k => {
                    let (index, fraction) = positions.next();
                    let row = (fraction >> (32 - COARSE_PHASE_BITS)) as usize * taps;
                    // SAFETY: `samples` reach to the last tap, and `rows` has one row more than there are phases.
                    unsafe { two_phases(simd, samples.get_unchecked(index..index + taps), rows.get_unchecked(row..row + 2 * taps)) }
                });
                let (before, after) = (T::totals(each!(k => pairs[k].0)), T::totals(each!(k => pairs[k].1)));
                sink.put(vector, (after - before).mul_add(share, before));
            }
        }
    }
}

/// The products of `samples` with each of two rows.
///
/// # Safety
/// `samples` are 16, 32 or 48, and `rows` twice as many.
#[inline(always)]
unsafe fn two_phases<S: Simd, T: Tap>(simd: S, samples: &[T], rows: &[T]) -> (T::Products<S>, T::Products<S>) {
    let taps = samples.len();
    macro_rules! sixteen {
        ($tap:expr, $row:expr) => {
            // SAFETY: `$tap` is a multiple of 16 below `taps`.
            unsafe { T::products(simd, run(samples, $tap), run(rows, $row + $tap)) }
        };
    }
    let mut sums = (sixteen!(0, 0), sixteen!(0, taps));
    for tap in [16, 32] {
        if tap < taps {
            sums = (sums.0 + sixteen!(tap, 0), sums.1 + sixteen!(tap, taps));
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dsp::{Block, Resampler};
    use fearless_simd::{Level, dispatch};
    use proptest::prelude::*;

    /// Output `n` is the samples around `fraction + n × step`, weighted by the row of that phase.
    fn formula(filter: Filter, samples: &[f32], fraction: u32, step: Step, frame: usize) -> f32 {
        let (index, fraction) = step.reach(fraction, frame);
        let dot = |table: &Table, row: u32| -> f32 {
            table.floats[row as usize * table.taps..][..table.taps]
                .iter()
                .zip(&samples[index..])
                .map(|(a, b)| a * b)
                .sum()
        };
        match filter {
            Filter::Copy => samples[index],
            Filter::Short(table) | Filter::Long(table) => dot(table, fraction >> (32 - PHASE_BITS)),
            Filter::Sinc(table) => {
                let (row, share) =
                    (fraction >> (32 - COARSE_PHASE_BITS), (fraction << COARSE_PHASE_BITS) as f32 / 2f32.powi(32));
                dot(table, row) * (1.0 - share) + dot(table, row + 1) * share
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn every_filter_follows_the_formula(
            integers in proptest::collection::vec(any::<i16>(), 1100),
            (resampler, rate) in (0..Resampler::COUNT, prop_oneof![Just(11025), Just(48000)]),
            (fraction, ratio) in prop_oneof![1 => Just((0, 1.0)), 7 => (any::<u32>(), 0.01..4.0)],
        ) {
            let floats: Vec<f32> = integers.iter().map(|&sample| f32::from(sample) / FULL_SCALE).collect();
            let step = Step::of(ratio);
            let filter = Resampler::from_index(resampler).unwrap().filter(step, fraction, rate);
            for level in [Level::new(), Level::baseline()] {
                let (mut from_floats, mut from_integers) = (Block::SILENT, Block::SILENT);
                dispatch!(level, simd => {
                    resample(simd, filter, &floats, fraction, step, 0..32, &mut from_floats);
                    resample(simd, filter, &integers, fraction, step, 0..32, &mut from_integers);
                });
                for frame in 0..256 {
                    let expected = formula(filter, &floats, fraction, step, frame);
                    prop_assert!((from_floats[frame] - expected).abs() < 1e-5);
                    prop_assert!((from_integers[frame] - expected).abs() < 1e-3);
                }
            }
        }
    }
}
