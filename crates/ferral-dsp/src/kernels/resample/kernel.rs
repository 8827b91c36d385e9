//! The polyphase kernel: eight output frames at a time, straight from 16-bit or float data. Runs on the mixer's thread.

use super::row::{PHASE_BITS, UNITY};
use super::tables::{COARSE_PHASE_BITS, TapTable};
use super::{ResampleFilter, Step};
use crate::kernels::shuffle::{sum_halves, sum_wholes};
use crate::kernels::{BLOCK, LANES, VectorSink, apart};
use fearless_simd::{Simd, f32x8, f64x4, i16x8, i16x16, i32x8, prelude::*};
use std::ops::{Add, Range};

/// A type of sample that is filtered as it is.
pub trait ResamplerInput: Copy {
    /// Products that are yet to be added across their lanes.
    type Products<S: Simd>: Copy + Add<Output = Self::Products<S>> + Bytes<Bytes = <f32x8<S> as Bytes>::Bytes>;

    fn rows(table: &TapTable) -> &[Self];
    /// Eight samples as floats.
    fn floats<S: Simd>(simd: S, samples: &[Self; 8]) -> f32x8<S>;
    /// The first and the second samples of eight pairs, as floats.
    fn unzip<S: Simd>(simd: S, pairs: [[Self; 2]; 8]) -> (f32x8<S>, f32x8<S>);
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

impl ResamplerInput for i16 {
    type Products<S: Simd> = i32x8<S>;

    #[inline(always)]
    fn rows(table: &TapTable) -> &[Self] {
        table.integers
    }

    #[inline(always)]
    fn floats<S: Simd>(simd: S, samples: &[Self; 8]) -> f32x8<S> {
        let samples = i16x8::load_array_ref(simd, samples);
        samples.combine(samples).widen().0.to_float::<f32x8<S>>() * FULL_SCALE.recip()
    }

    #[inline(always)]
    fn unzip<S: Simd>(simd: S, pairs: [[Self; 2]; 8]) -> (f32x8<S>, f32x8<S>) {
        let pairs = i32x8::load_array(simd, each!(k => bytemuck::cast(pairs[k])));
        let [first, second] = each!(k in 16 0 => (pairs << k as u32 >> 16).to_float::<f32x8<S>>() * FULL_SCALE.recip());
        (first, second)
    }

    #[inline(always)]
    fn short<S: Simd>(simd: S, pairs: [(&[Self; 8], &[Self; 8]); 8]) -> f32x8<S> {
        let products = each!(k in 0 1 2 3 => {
            let [low, high] = each!(half in 0 4 => {
                let (samples, taps) = pairs[k + half];
                i16x8::load_array_ref(simd, samples).pairwise_dot_product(i16x8::load_array_ref(simd, taps))
            });
            low.combine(high)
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

impl ResamplerInput for f32 {
    type Products<S: Simd> = f32x8<S>;

    #[inline(always)]
    fn rows(table: &TapTable) -> &[Self] {
        table.floats
    }

    #[inline(always)]
    fn floats<S: Simd>(simd: S, samples: &[Self; 8]) -> f32x8<S> {
        f32x8::load_array_ref(simd, samples)
    }

    #[inline(always)]
    fn unzip<S: Simd>(simd: S, pairs: [[Self; 2]; 8]) -> (f32x8<S>, f32x8<S>) {
        let [low, high] = each!(half in 0 4 => {
            f64x4::load_array(simd, each!(k in 0 1 2 3 => bytemuck::cast(pairs[k + half]))).bitcast::<f32x8<S>>()
        });
        low.deinterleave(high)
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

/// The position of each output in turn. Working these out is most of the kernel's instructions.
struct Positions {
    next: u64,
    step: Step,
    /// What leaves the index of a position's first sample, and eight times its phase.
    shifts: [u32; 2],
}

impl Positions {
    #[inline(always)]
    fn new<S: Simd>(
        #[allow(unused_variables, reason = "only x86-64 asks")] simd: S,
        fraction: u32,
        step: Step,
    ) -> Self {
        let shifts = [32, 32 - PHASE_BITS - 3];
        // With AVX2 comes a shift by a register, which unlike one by a constant needs no copy first.
        #[cfg(target_arch = "x86_64")]
        let shifts =
            if simd.level().as_avx2().is_some() { each!(k in 0 1 => opaque(shifts[k].into()) as u32) } else { shifts };
        Self { next: fraction.into(), step, shifts }
    }

    /// The index of the next output's first sample, and eight times its phase.
    #[inline(always)]
    fn next(&mut self) -> (usize, usize) {
        let position = self.next;
        // Otherwise the compiler keeps eight multiples of the step, for which it has no registers.
        self.next = opaque(position + self.step.0);
        ((position >> self.shifts[0]) as usize, (position >> self.shifts[1]) as usize & ((8 << PHASE_BITS) - 8))
    }

    /// How far each of the next eight outputs lies from one phase to the next, of `1 << phase_bits`.
    #[inline(always)]
    fn shares<S: Simd>(&self, simd: S, phase_bits: u32) -> f32x8<S> {
        let fractions = i32x8::load_array(simd, each!(k => k as i32)) * self.step.0 as i32 + self.next as i32;
        ((fractions << phase_bits >> 1) & i32::MAX).to_float::<f32x8<S>>() * (i32::MAX as f32).recip()
    }

    /// The samples and the taps of the next output, at the nearest phase.
    ///
    /// # Safety
    /// `samples` reach to that output's last tap, and `rows` has `N` taps for every phase.
    #[inline(always)]
    unsafe fn pair<'a, T, const N: usize>(&mut self, samples: &'a [T], rows: &'a [T]) -> (&'a [T; N], &'a [T; N]) {
        let (index, phase) = self.next();
        // SAFETY: both runs are within what the caller vouches for.
        unsafe { (run(samples, index), run(rows, phase * (N / 8))) }
    }
}

/// Puts the `vectors` of a block into `sink`. The first output lies `fraction` after `samples[filter.behind()]`.
///
/// # Panics
/// If `samples` end before the last output's last tap.
#[inline(always)]
pub fn resample<S: Simd, T: ResamplerInput>(
    simd: S,
    filter: ResampleFilter,
    samples: &[T],
    fraction: u32,
    step: Step,
    vectors: Range<usize>,
    mut sink: impl VectorSink<S>,
) {
    let vectors = vectors.start..vectors.end.min(BLOCK / LANES);
    if let ResampleFilter::Copy = filter {
        for (samples, vector) in samples.as_chunks().0[..vectors.len()].iter().zip(vectors) {
            sink.put(vector, T::floats(simd, samples));
        }
        return;
    }
    let last = step.reach(fraction, (vectors.len() * LANES).saturating_sub(1)).0;
    assert!(step <= Step::MAX && last + 2 * filter.ahead() <= samples.len());
    // SAFETY: the assertion covers the samples of every output.
    apart(
        simd,
        #[inline(always)]
        move || unsafe { filtered(simd, filter, samples, Positions::new(simd, fraction, step), vectors, sink) },
    );
}

/// # Safety
/// `samples` reach to the last output's last tap.
#[inline(always)]
unsafe fn filtered<S: Simd, T: ResamplerInput>(
    simd: S,
    filter: ResampleFilter,
    samples: &[T],
    mut positions: Positions,
    vectors: Range<usize>,
    mut sink: impl VectorSink<S>,
) {
    let vectors = vectors.start..vectors.end.min(BLOCK / LANES);
    match filter {
        ResampleFilter::Copy => {}
        ResampleFilter::Nearest => {
            for vector in vectors {
                // SAFETY: the caller vouches for `samples`.
                let picked = each!(_k => unsafe { run::<T, 1>(samples, positions.next().0)[0] });
                sink.put(vector, T::floats(simd, &picked));
            }
        }
        ResampleFilter::Linear => {
            for vector in vectors {
                let share = positions.shares(simd, 0);
                // SAFETY: the caller vouches for `samples`.
                let (before, after) = T::unzip(simd, each!(_k => unsafe { *run(samples, positions.next().0) }));
                sink.put(vector, (after - before).mul_add(share, before));
            }
        }
        ResampleFilter::Short(table) => {
            let rows = &T::rows(table)[..8 << PHASE_BITS];
            for vector in vectors {
                // SAFETY: the caller vouches for `samples`, and `rows` has every phase.
                sink.put(vector, T::short(simd, each!(_k => unsafe { positions.pair(samples, rows) })));
            }
        }
        ResampleFilter::Long(table) => {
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
        ResampleFilter::Sinc(table) => {
            for vector in vectors {
                // SAFETY: the caller vouches for `samples`, for the table's number of taps.
                sink.put(vector, unsafe {
                    match table.taps {
                        16 => sinc::<S, T, 16>(simd, table, samples, &mut positions),
                        32 => sinc::<S, T, 32>(simd, table, samples, &mut positions),
                        48 => sinc::<S, T, 48>(simd, table, samples, &mut positions),
                        taps => unreachable!("no sinc has {taps} taps"),
                    }
                });
            }
        }
    }
}

/// The next eight outputs, each between those of its two nearest phases.
///
/// # Safety
/// `samples` reach to the last one's last tap.
#[inline(always)]
unsafe fn sinc<S: Simd, T: ResamplerInput, const TAPS: usize>(
    simd: S,
    table: &TapTable,
    samples: &[T],
    positions: &mut Positions,
) -> f32x8<S> {
    let rows = &T::rows(table)[..(TAPS << COARSE_PHASE_BITS) + TAPS];
    let share = positions.shares(simd, COARSE_PHASE_BITS);
    let pairs = each!(_k => {
        let (index, phase) = positions.next();
        let row = (phase >> (3 + PHASE_BITS - COARSE_PHASE_BITS)) * TAPS;
        // SAFETY: the caller vouches for `samples`, and `rows` has one row more than there are phases.
        let (samples, taps) = unsafe { (run::<T, TAPS>(samples, index), each!(later in 0 1 => run::<T, TAPS>(rows, row + later * TAPS))) };
        each!(later in 0 1 => {
            let (samples, taps) = (samples.as_chunks().0, taps[later].as_chunks().0);
            let mut sum = T::products(simd, &samples[0], &taps[0]);
            for sixteen in 1..TAPS / 16 {
                sum = sum + T::products(simd, &samples[sixteen], &taps[sixteen]);
            }
            sum
        })
    });
    let [before, after] = each!(later in 0 1 => T::totals(each!(k => pairs[k][later])));
    (after - before).mul_add(share, before)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dispatch;
    use crate::kernels::{Block, Resampler};
    use proptest::prelude::*;

    /// Output `n` is the samples around `fraction + n × step`, weighted by the row of that phase.
    fn formula(filter: ResampleFilter, samples: &[f32], fraction: u32, step: Step, frame: usize) -> f32 {
        let (index, fraction) = step.reach(fraction, frame);
        let dot = |table: &TapTable, row: u32| -> f32 {
            table.floats[row as usize * table.taps..][..table.taps]
                .iter()
                .zip(&samples[index..])
                .map(|(a, b)| a * b)
                .sum()
        };
        match filter {
            ResampleFilter::Copy | ResampleFilter::Nearest => samples[index],
            ResampleFilter::Linear => {
                samples[index] + (samples[index + 1] - samples[index]) * fraction as f32 / 2f32.powi(32)
            }
            ResampleFilter::Short(table) | ResampleFilter::Long(table) => dot(table, fraction >> (32 - PHASE_BITS)),
            ResampleFilter::Sinc(table) => {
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
            for level in [crate::kernels::VectorLevel::best(), crate::kernels::VectorLevel::BASELINE] {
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
