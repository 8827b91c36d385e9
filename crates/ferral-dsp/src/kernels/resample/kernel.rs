//! The resampler's kernels: eight output frames at a time, straight from 16-bit or float data. Run by the mixer.

use super::band_limiter::{LowPass, phase_bits};
use super::input::{ResamplerInput, split_pairs, to_16_bits};
use super::positions::{Fractions, Positions, Quads, run, share_of};
use super::row::PHASE_BITS;
use super::tables::COARSE_PHASE_BITS;
use super::{MAX_TAPS, ResampleFilter, Step};
use crate::kernels::shuffle::has_byte_shuffle;
use crate::kernels::{BLOCK, LANES, VectorSink, apart};
use fearless_simd::{Simd, f32x8, i16x8, i32x8, prelude::*, u8x32};
use std::mem::MaybeUninit;
use std::ops::Range;

/// The most floats that are rounded to 16 bits for a low-pass: a block at a step of 8. At higher steps the filter skips
/// so many that it is quicker to take the rest as they are.
const MOST_ROUNDED: usize = 8 * BLOCK + MAX_TAPS;

/// Makes a kernel a function of its own, so that its loop has all the registers.
macro_rules! run_apart {
    ($simd:expr, $kernel:expr) => {
        apart(
            $simd,
            #[inline(always)]
            move || $kernel,
        )
    };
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
    sink: impl VectorSink<S>,
) {
    let vectors = vectors.start..vectors.end.min(BLOCK / LANES);
    let last = step.reach(fraction, (vectors.len() * LANES).saturating_sub(1)).0;
    assert!(step <= Step::MAX && last + 2 * filter.ahead() <= samples.len());
    let fits_runs = step <= Quads::<S>::GREATEST_STEP && last + 8 <= samples.len() && has_byte_shuffle(simd);
    let read = CheckedRead { simd, samples, fraction, step, vectors };
    match filter {
        ResampleFilter::Copy => read.copy(sink),
        ResampleFilter::Nearest if fits_runs && size_of::<T>() == 2 => run_apart!(simd, read.shuffled::<false>(sink)),
        ResampleFilter::Linear if fits_runs && size_of::<T>() == 2 => run_apart!(simd, read.shuffled::<true>(sink)),
        ResampleFilter::Nearest => run_apart!(simd, read.nearest(sink)),
        ResampleFilter::Linear => run_apart!(simd, read.linear(sink)),
        ResampleFilter::Short(table) => run_apart!(simd, read.short(T::rows(table), sink)),
        ResampleFilter::Long(table) => run_apart!(simd, read.long(T::rows(table), sink)),
        ResampleFilter::Sinc(table) => match table.taps {
            16 => run_apart!(simd, read.sinc::<16>(T::rows(table), sink)),
            32 => run_apart!(simd, read.sinc::<32>(T::rows(table), sink)),
            48 => run_apart!(simd, read.sinc::<48>(T::rows(table), sink)),
            taps => unreachable!("no sinc has {taps} taps"),
        },
        ResampleFilter::LowPass(filter) if size_of::<T>() == 4 && last + filter.taps <= MOST_ROUNDED => {
            run_apart!(simd, read.low_pass_rounded(filter, last + filter.taps, sink))
        }
        ResampleFilter::LowPass(filter) => read.any_low_pass(filter, sink),
    }
}

/// What a kernel works on. `resample` has checked that `samples` reach to the last tap of the
/// last output, for the kernel that it then calls. The kernels' unchecked loads rely on that.
struct CheckedRead<'a, S, T> {
    simd: S,
    samples: &'a [T],
    fraction: u32,
    step: Step,
    vectors: Range<usize>,
}

impl<S: Simd, T: ResamplerInput> CheckedRead<'_, S, T> {
    /// The compiler can tell that all of these lie within a block.
    #[inline(always)]
    fn vectors(&self) -> Range<usize> {
        self.vectors.start..self.vectors.end.min(BLOCK / LANES)
    }

    #[inline(always)]
    fn positions<const TAPS: usize>(&self, phase_bits: u32) -> Positions<TAPS> {
        Positions::new(self.simd, self.fraction, self.step, phase_bits)
    }

    #[inline(always)]
    fn copy(self, sink: impl VectorSink<S>) {
        let runs = &self.samples.as_chunks().0[..self.vectors.len()];
        sink.scaled(T::SCALE).put_all(
            self.vectors.start,
            runs,
            #[inline(always)]
            |run| T::floats(self.simd, run),
        );
    }

    #[inline(always)]
    fn nearest(self, sink: impl VectorSink<S>) {
        let mut sink = sink.scaled(T::SCALE);
        let mut positions = self.positions::<1>(1);
        for vector in self.vectors() {
            // SAFETY: the read was checked.
            let picked = each!(_k => unsafe { run::<T, 1>(self.samples, positions.next().0)[0] });
            sink.put(vector, T::floats(self.simd, &picked));
        }
    }

    #[inline(always)]
    fn linear(self, sink: impl VectorSink<S>) {
        let mut sink = sink.scaled(T::UNZIPPED_SCALE);
        let mut positions = self.positions::<1>(1);
        let mut fractions = Fractions::new(self.simd, self.fraction, self.step);
        for vector in self.vectors() {
            // SAFETY: the read was checked.
            let pairs = each!(_k => unsafe { *run(self.samples, positions.next().0) });
            let (before, after) = T::unzip(self.simd, pairs);
            sink.put(vector, (after - before).mul_add(fractions.next_shares(0), before));
        }
    }

    /// `nearest` or `linear` for 16-bit data at a low step: one load and a shuffle fetch the samples of four outputs.
    #[inline(always)]
    fn shuffled<const IS_LINEAR: bool>(self, sink: impl VectorSink<S>) {
        /// In a shuffle's indices of bytes: the first two samples of a run, and the way from one sample to the next.
        const FIRST_PAIR: i32 = 0x0302_0100;
        const ONE_SAMPLE: i32 = 0x0202_0202;
        let simd = self.simd;
        let samples: &[i16] = bytemuck::cast_slice(self.samples);
        let mut sink = sink.scaled(T::UNZIPPED_SCALE);
        let mut quads = Quads::new(simd, self.fraction, self.step);
        let uncarried = quads.whole_offsets(simd) * ONE_SAMPLE + FIRST_PAIR;
        for vector in self.vectors() {
            let (starts, carries, fractions) = quads.next();
            // SAFETY: `resample` has checked that eight samples follow the last output's first.
            let [low, high] = each!(half in 0 1 => i16x8::load_array_ref(simd, unsafe { run(samples, starts[half]) }));
            let indices: u8x32<S> = (uncarried + (carries & ONE_SAMPLE)).bitcast();
            let pairs: i32x8<S> = low.combine(high).swizzle_dyn_within_blocks(indices).bitcast();
            let (before, after) = split_pairs(pairs);
            sink.put(vector, if IS_LINEAR { (after - before).mul_add(share_of(fractions), before) } else { before });
        }
    }

    /// Eight taps at the nearest phase.
    #[inline(always)]
    fn short(self, rows: &[T], sink: impl VectorSink<S>) {
        let rows = &rows[..8 << PHASE_BITS];
        let mut sink = sink.scaled(T::PRODUCT_SCALE);
        let mut positions = self.positions::<8>(PHASE_BITS);
        for vector in self.vectors() {
            // SAFETY: the read was checked, and `rows` has every phase.
            sink.put(vector, T::short(self.simd, each!(_k => unsafe { positions.pair(self.samples, rows) })));
        }
    }

    /// Sixteen taps at the nearest phase.
    #[inline(always)]
    fn long(self, rows: &[T], sink: impl VectorSink<S>) {
        let rows = &rows[..16 << PHASE_BITS];
        let mut sink = sink.scaled(T::PRODUCT_SCALE);
        let mut positions = self.positions::<16>(PHASE_BITS);
        for vector in self.vectors() {
            let products = each!(_k => {
                // SAFETY: the read was checked, and `rows` has every phase.
                let (samples, taps) = unsafe { positions.pair(self.samples, rows) };
                T::products(self.simd, samples, taps)
            });
            sink.put(vector, T::totals(products));
        }
    }

    #[inline(always)]
    fn any_low_pass(self, LowPass { taps, rows }: LowPass, sink: impl VectorSink<S>) {
        match taps {
            16 => run_apart!(self.simd, self.low_pass::<16>(rows, sink)),
            32 => run_apart!(self.simd, self.low_pass::<32>(rows, sink)),
            48 => run_apart!(self.simd, self.low_pass::<48>(rows, sink)),
            taps => unreachable!("no low-pass has {taps} taps"),
        }
    }

    /// A low-pass of the first `length` samples, which are floats. It is twice as fast on 16-bit copies of them, whose
    /// error is well below that of its own 16-bit taps.
    #[inline(always)]
    fn low_pass_rounded(self, filter: LowPass, length: usize, sink: impl VectorSink<S>) {
        let Self { simd, samples, fraction, step, vectors } = self;
        let mut room = [const { MaybeUninit::uninit() }; MOST_ROUNDED];
        let (samples, factor) = to_16_bits(simd, bytemuck::cast_slice(&samples[..length]), &mut room);
        CheckedRead { simd, samples, fraction, step, vectors }.any_low_pass(filter, sink.scaled(factor));
    }

    /// A multiple of sixteen 16-bit taps at the nearest phase.
    #[inline(always)]
    fn low_pass<const TAPS: usize>(self, rows: &[i16], sink: impl VectorSink<S>) {
        let rows = &rows[..TAPS << phase_bits(TAPS)];
        let mut sink = sink.scaled(T::LOW_PASS_SCALE);
        let mut positions = self.positions::<TAPS>(phase_bits(TAPS));
        for vector in self.vectors() {
            let products = each!(_k => {
                // SAFETY: the read was checked, and `rows` has every phase.
                let (samples, taps) = unsafe { positions.pair(self.samples, rows) };
                let (samples, taps) = (samples.as_chunks().0, taps.as_chunks().0);
                let mut sum = T::low_pass_products(self.simd, &samples[0], &taps[0]);
                for part in 1..TAPS / 16 {
                    sum = sum + T::low_pass_products(self.simd, &samples[part], &taps[part]);
                }
                sum
            });
            sink.put(vector, T::totals(products));
        }
    }

    /// A multiple of sixteen taps, between the results of the two nearest phases.
    #[inline(always)]
    fn sinc<const TAPS: usize>(self, rows: &[T], sink: impl VectorSink<S>) {
        let rows = &rows[..(TAPS << COARSE_PHASE_BITS) + TAPS];
        let mut sink = sink.scaled(T::PRODUCT_SCALE);
        let mut positions = self.positions::<TAPS>(COARSE_PHASE_BITS);
        let mut fractions = Fractions::new(self.simd, self.fraction, self.step);
        for vector in self.vectors() {
            let pairs = each!(_k => {
                let (index, row) = positions.next();
                // SAFETY: the read was checked.
                let samples = unsafe { run::<T, TAPS>(self.samples, index) }.as_chunks().0;
                each!(later in 0 1 => {
                    // SAFETY: `rows` has one row more than there are phases.
                    let taps = unsafe { run::<T, TAPS>(rows, row + later * TAPS) }.as_chunks().0;
                    let mut sum = T::products(self.simd, &samples[0], &taps[0]);
                    for part in 1..TAPS / 16 {
                        sum = sum + T::products(self.simd, &samples[part], &taps[part]);
                    }
                    sum
                })
            });
            let [before, after]: [f32x8<S>; 2] = each!(later in 0 1 => T::totals(each!(k => pairs[k][later])));
            sink.put(vector, (after - before).mul_add(fractions.next_shares(COARSE_PHASE_BITS), before));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::row::UNITY;
    use super::super::tables::TapTable;
    use super::*;
    use crate::dispatch;
    use crate::kernels::{BandLimiter, Block, Resampler};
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
            ResampleFilter::LowPass(LowPass { taps, rows }) => {
                let row = &rows[(fraction >> (32 - phase_bits(taps))) as usize * taps..][..taps];
                row.iter().zip(&samples[index..]).map(|(&tap, sample)| f32::from(tap) / UNITY as f32 * sample).sum()
            }
            ResampleFilter::Sinc(table) => {
                let (row, share) =
                    (fraction >> (32 - COARSE_PHASE_BITS), (fraction << COARSE_PHASE_BITS) as f32 / 2f32.powi(32));
                dot(table, row) * (1.0 - share) + dot(table, row + 1) * share
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 160, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn every_filter_follows_the_formula(
            integers in proptest::collection::vec(any::<i16>(), 5200),
            (resampler, rate) in (prop_oneof![0..Resampler::COUNT, Just(Resampler::DEFAULT.index())], prop_oneof![Just(11025), Just(48000)]),
            (fraction, ratio) in prop_oneof![1 => Just((0, 1.0)), 7 => (any::<u32>(), 0.01..4.0), 1 => (any::<u32>(), 4.0..20.0)],
        ) {
            let floats: Vec<f32> = integers.iter().map(|&sample| f32::from(sample) / 32768.0).collect();
            let step = Step::of(ratio);
            let mut band_limiter = BandLimiter::default();
            let resampler = Resampler::from_index(resampler).unwrap();
            let filter = resampler.filter(step, fraction, rate, &mut band_limiter);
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
