//! Checks a read of the resampler, and chooses its kernel. Run by the mixer.

use super::input::{ResamplerInput, to_16_bits};
use super::loaded::reads_periodic_tables;
use super::{MAX_TAPS, OVERREAD, ResampleFilter, Step};
use crate::kernels::{BLOCK, Block, InstructionSet, MAX_LANES, VectorLevel, VectorSink, level, outlined};
use std::mem::MaybeUninit;
use std::ops::Range;

/// The most floats that are rounded to 16 bits for a low-pass: a block at a step of 8. At higher steps the filter skips
/// so many that it is quicker to take the rest as they are.
const MOST_ROUNDED: usize = 8 * BLOCK + MAX_TAPS;

/// Up to this step, AVX-512 reads 16-bit data by the kernels of `gathered`.
const GREATEST_GATHERED_STEP: Step = Step(2 * Step::ONE.0);

/// Puts these `frames` of a block into `sink`, rounded up to whole vectors. They start at a multiple of `MAX_LANES`. The
/// first output lies `fraction` after `samples[filter.behind()]`. A `Periodic` filter must have been chosen for that
/// fraction and this step.
///
/// # Panics
/// If `samples` end before the last output's last tap.
#[inline(always)]
pub fn resample<S: InstructionSet, T: ResamplerInput>(
    simd: S,
    filter: ResampleFilter,
    samples: &[T],
    fraction: u32,
    step: Step,
    frames: Range<usize>,
    sink: impl VectorSink<S>,
) {
    let vectors = frames.start / S::LANES..frames.end.min(BLOCK).div_ceil(S::LANES);
    let length = step.reach(fraction, (vectors.len() * S::LANES).saturating_sub(1)).0 + 2 * filter.ahead();
    assert!(step <= Step::MAX && length <= samples.len());
    let read = CheckedRead { simd, samples, length, fraction, step, vectors: (vectors.start, vectors.end) };
    // The usual kernels are chosen here. Choosing among the others would fill the callers with code that seldom runs.
    match filter {
        ResampleFilter::Copy => read.copy(sink),
        #[cfg(target_arch = "x86_64")]
        ResampleFilter::Short(table)
            if S::LANES == MAX_LANES && !T::IS_FLOAT && step <= GREATEST_GATHERED_STEP && read.can_overread() =>
        {
            read.with_samples(bytemuck::cast_slice(samples)).gather_short(table, sink);
        }
        ResampleFilter::Short(_) if S::LANES < MAX_LANES && !T::IS_FLOAT => read.load_light(filter, sink),
        ResampleFilter::Periodic(periodic) if reads_periodic_tables(simd) && !T::IS_FLOAT && read.can_load_runs() => {
            read.load_periodic(periodic, sink);
        }
        _ => {
            // The closure borrows a copy, so that the other arms can keep the read in registers.
            let read = read.with_samples(samples);
            outline!(simd, read.choose_kernel(filter.by_rows(), sink));
        }
    }
}

/// The table that the kernel of such a read goes through.
pub fn table_bytes(filter: ResampleFilter<'_>, step: Step, is_float: bool) -> &[u8] {
    if is_gathered(level(), filter, step, is_float) {
        bytemuck::cast_slice(filter.columns())
    } else {
        filter.row_bytes(is_float)
    }
}

fn is_gathered(level: VectorLevel, filter: ResampleFilter, step: Step, is_float: bool) -> bool {
    let is_16_bit = !is_float || matches!(filter, ResampleFilter::LowPass(_));
    level.lanes() == MAX_LANES && is_16_bit && step <= GREATEST_GATHERED_STEP
}

/// What a kernel works on. `resample` has checked that `samples` reach to the last tap of the last output, for the
/// filter that is then used. The kernels' unchecked loads rely on that.
#[derive(Clone, Copy)]
pub(super) struct CheckedRead<'a, S, T> {
    pub simd: S,
    pub samples: &'a [T],
    /// The samples that are used.
    pub length: usize,
    pub fraction: u32,
    pub step: Step,
    /// The first, and the one after the last.
    pub vectors: (usize, usize),
}

impl<S: InstructionSet, T: ResamplerInput> CheckedRead<'_, S, T> {
    /// The compiler can tell that all of these lie within a block.
    #[inline(always)]
    pub fn vectors(&self) -> Range<usize> {
        self.vectors.0..self.vectors.1.min(BLOCK / S::LANES)
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn can_overread(&self) -> bool {
        self.length + OVERREAD <= self.samples.len()
    }

    /// The same read of as many other samples.
    #[inline(always)]
    fn with_samples<U>(self, samples: &[U]) -> CheckedRead<'_, S, U> {
        let Self { simd, length, fraction, step, vectors, .. } = self;
        CheckedRead { simd, samples, length, fraction, step, vectors }
    }

    #[inline(always)]
    fn copy(self, sink: impl VectorSink<S>) {
        sink.scaled(T::SCALE).put_all(
            self.vectors.0,
            &self.samples[..self.vectors().len() * S::LANES],
            #[inline(always)]
            |samples| T::floats(self.simd, samples),
        );
    }

    #[inline(always)]
    fn choose_kernel(self, filter: ResampleFilter, sink: impl VectorSink<S>) {
        #[cfg(target_arch = "x86_64")]
        if S::LANES == MAX_LANES && !T::IS_FLOAT && self.step <= GREATEST_GATHERED_STEP {
            return self.with_samples(bytemuck::cast_slice(self.samples)).gather(filter, sink);
        }
        let is_light = !matches!(filter, ResampleFilter::Sinc(_) | ResampleFilter::LowPass(_));
        if (S::LANES < MAX_LANES || T::IS_FLOAT) && is_light {
            return self.load_light(filter, sink);
        }
        sink.put_by_block(self.simd, self.vectors(), |block| self.fill(filter, block));
    }

    /// The kernels that are too slow to gain from being compiled for each kind of sink.
    #[inline(never)]
    fn fill(self, filter: ResampleFilter, out: &mut Block) {
        if T::IS_FLOAT && matches!(filter, ResampleFilter::LowPass(_)) && self.length <= MOST_ROUNDED {
            return outline!(self.simd, self.fill_rounded(filter, out));
        }
        if S::LANES < MAX_LANES {
            match filter {
                ResampleFilter::Sinc(table) => self.load_sinc(table, out),
                ResampleFilter::LowPass(low_pass) => self.load_low_pass(low_pass, out),
                _ => self.load_light(filter, out),
            }
        } else {
            // These kernels gain nothing from AVX-512, so it shares those of AVX2.
            #[cfg(target_arch = "x86_64")]
            {
                let Self { simd, samples, length, fraction, step, vectors } = self;
                let simd = simd.level().as_avx2().expect("AVX-512 comes with AVX2");
                let vectors = (2 * vectors.0, 2 * vectors.1);
                CheckedRead { simd, samples, length, fraction, step, vectors }.fill(filter, out);
            }
        }
    }

    /// A low-pass of floats is twice as fast on 16-bit copies of them, whose error is well below that of its own 16-bit
    /// taps.
    #[inline(always)]
    fn fill_rounded(self, filter: ResampleFilter, out: &mut Block) {
        let mut room = [const { MaybeUninit::uninit() }; MOST_ROUNDED + OVERREAD];
        let (samples, factor) = to_16_bits(self.simd, bytemuck::cast_slice(&self.samples[..self.length]), &mut room);
        let frames = self.vectors.0 * S::LANES..self.vectors.1 * S::LANES;
        resample(self.simd, filter, samples, self.fraction, self.step, frames, &mut *out);
        for vector in self.vectors() {
            out.store(vector * S::LANES, out.load(self.simd, vector * S::LANES) * factor);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::band_limiter::{LowPass, phase_bits};
    use super::super::row::{INSET, PHASE_BITS, UNITY};
    use super::super::tables::{COARSE_PHASE_BITS, TapTable};
    use super::*;
    use crate::dispatch;
    use crate::kernels::{DataRead, FilterChooser, Resampler};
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
            ResampleFilter::LowPass(LowPass { taps, rows, .. }) => {
                let row = &rows[(fraction >> (32 - phase_bits(taps))) as usize * taps..][..taps];
                row.iter().zip(&samples[index..]).map(|(&tap, sample)| f32::from(tap) / UNITY as f32 * sample).sum()
            }
            ResampleFilter::Periodic(_) => unreachable!("it was chosen for floats"),
            ResampleFilter::Sinc(table) => {
                let (row, share) =
                    (fraction >> (32 - COARSE_PHASE_BITS), (fraction << COARSE_PHASE_BITS) as f32 / 2f32.powi(32));
                dot(table, row) * (1.0 - share) + dot(table, row + 1) * share
            }
        }
    }

    /// The same by the columns: each weight lies on the line that its segment has.
    fn column_formula(filter: ResampleFilter, samples: &[f32], (index, fraction): (usize, u32)) -> f32 {
        let phase = f64::from(fraction) / 2f64.powi(32) * 32.0;
        let share = (phase.fract() - INSET) / (1.0 - 2.0 * INSET);
        let weight = |tap: usize| {
            let place = (tap / 2 * 64 + phase as usize) * 2 + tap % 2;
            (f64::from(filter.columns()[place]) + share * f64::from(filter.columns()[place + 64])) / UNITY
        };
        (0..2 * filter.ahead()).map(|tap| weight(tap) as f32 * samples[index + tap]).sum()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn every_filter_follows_the_formula(
            integers in proptest::collection::vec(any::<i16>(), 5300),
            (resampler, rate) in (prop_oneof![0..Resampler::COUNT, Just(Resampler::DEFAULT.index())], prop_oneof![Just(11025), Just(48000)]),
            (fraction, ratio) in prop_oneof![
                1 => Just((0, 1.0)),
                2 => (any::<u32>(), prop_oneof![Just(2.0), Just(4.0)]),
                7 => (any::<u32>(), 0.01..4.0),
                1 => (any::<u32>(), 4.0..20.0),
            ],
            (frames, spare) in (1..=256usize, prop_oneof![Just(0), 0..200usize]),
        ) {
            let step = Step::of(ratio);
            let mut chooser = FilterChooser::default();
            let resampler = Resampler::from_index(resampler).unwrap();
            let filter = chooser.filter(resampler, DataRead { rate, is_float: true, step, fraction, frames });
            let needed = step.reach(fraction, frames.next_multiple_of(MAX_LANES) - 1).0 + 2 * filter.ahead();
            let integers = &integers[..integers.len().min(needed + spare)];
            let floats: Vec<f32> = integers.iter().map(|&sample| f32::from(sample) / 32768.0).collect();
            for level in VectorLevel::all() {
                let (mut from_floats, mut from_integers) = (Block::SILENT, Block::SILENT);
                dispatch!(level, simd => {
                    resample(simd, filter, &floats, fraction, step, 0..frames, &mut from_floats);
                    resample(simd, filter, integers, fraction, step, 0..frames, &mut from_integers);
                });
                for (made, is_float) in [(&from_floats, true), (&from_integers, false)] {
                    for frame in 0..frames {
                        let by_rows = formula(filter, &floats, fraction, step, frame);
                        if is_gathered(level, filter, step, is_float) && !filter.columns().is_empty() {
                            let by_columns = column_formula(filter, &floats, step.reach(fraction, frame));
                            prop_assert!((made[frame] - by_columns).abs() < 1e-5);
                            // The nearest row is off by up to half the way to the next, and the columns are not.
                            prop_assert!((by_columns - by_rows).abs() < 5e-3);
                        } else {
                            let tolerance = if is_float { 1e-5 } else { 1e-3 };
                            prop_assert!((made[frame] - by_rows).abs() < tolerance);
                        }
                    }
                }
            }
        }
    }
}
