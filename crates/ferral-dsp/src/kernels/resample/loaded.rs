//! The resampler's kernels for eight outputs at a time, which load their samples and taps as they go. Run by the mixer.

use super::band_limiter::{LowPass, phase_bits};
use super::input::{ResamplerInput, split_pairs};
use super::kernel::CheckedRead;
use super::periodic::{OUTPUTS, PeriodicFilter, RUN_SAMPLES, RUN_TAPS, outputs_a_run};
use super::pipelined::pipelined;
use super::positions::{Fractions, Positions, Quads, run, share_of};
use super::row::PHASE_BITS;
use super::sums::start_sums;
use super::tables::{COARSE_PHASE_BITS, TapTable};
use super::{ResampleFilter, Step};
use crate::kernels::{Block, Floats, InstructionSet, VectorSink, outlined};
use fearless_simd::{Simd, f32x8, i16x8, i16x16, i32x8, prelude::*, u8x32};
use std::ops::Range;

/// Whether one instruction can pick bytes by indices in a vector. SSE2 has none.
#[inline(always)]
fn has_byte_shuffle<S: Simd>(#[allow(unused_variables, reason = "only x86 asks")] simd: S) -> bool {
    cfg_select! {
        any(target_arch = "x86", target_arch = "x86_64") => simd.level().as_avx2().is_some(),
        _ => true,
    }
}

/// Only AVX2 gains by them. AVX-512 has a faster kernel for any step, and with registers of half the width the shuffles
/// cost more than the sums that they save.
#[inline(always)]
pub(super) fn reads_periodic_tables<S: InstructionSet>(simd: S) -> bool {
    cfg!(any(target_arch = "x86", target_arch = "x86_64")) && S::LANES == OUTPUTS && has_byte_shuffle(simd)
}

impl<S: InstructionSet, T: ResamplerInput> CheckedRead<'_, S, T> {
    /// Whether a run of samples can be loaded from any that is used.
    #[inline(always)]
    pub(super) fn can_load_runs(&self) -> bool {
        self.length + RUN_SAMPLES <= self.samples.len()
    }

    /// Any filter of up to sixteen taps that is not a sinc or a low-pass.
    #[inline(always)]
    pub(super) fn load_light(self, filter: ResampleFilter, sink: impl VectorSink<S>) {
        let simd = self.simd;
        let fits_runs =
            !T::IS_FLOAT && has_byte_shuffle(simd) && self.step <= Quads::<S>::GREATEST_STEP && self.can_load_runs();
        match filter {
            ResampleFilter::Nearest if fits_runs => outline!(simd, self.shuffled::<false>(sink)),
            ResampleFilter::Linear if fits_runs => outline!(simd, self.shuffled::<true>(sink)),
            ResampleFilter::Nearest => outline!(simd, self.nearest(sink)),
            ResampleFilter::Linear => outline!(simd, self.linear(sink)),
            ResampleFilter::Short(table) => outline!(simd, self.short(T::rows(table), sink)),
            ResampleFilter::Long(table) => outline!(simd, self.long(T::rows(table), sink)),
            _ => unreachable!("it is not a light filter"),
        }
    }

    /// For 16-bit data, if it `can_load_runs`.
    #[inline(always)]
    pub(super) fn load_periodic(self, periodic: PeriodicFilter, sink: impl VectorSink<S>) {
        match periodic.filter.taps {
            8 => outline!(self.simd, self.periodic::<8>(periodic, sink)),
            16 => outline!(self.simd, self.periodic::<16>(periodic, sink)),
            taps => unreachable!("no periodic table has {taps} taps"),
        }
    }

    #[inline(always)]
    pub(super) fn load_sinc(self, table: &TapTable, out: &mut Block) {
        let rows = T::rows(table);
        match table.taps {
            16 => outline!(self.simd, self.sinc::<16>(rows, out)),
            32 => outline!(self.simd, self.sinc::<32>(rows, out)),
            48 => outline!(self.simd, self.sinc::<48>(rows, out)),
            taps => unreachable!("no sinc has {taps} taps"),
        }
    }

    #[inline(always)]
    pub(super) fn load_low_pass(self, LowPass { taps, rows, .. }: LowPass, out: &mut Block) {
        match taps {
            16 => outline!(self.simd, self.low_pass::<16>(rows, out)),
            32 => outline!(self.simd, self.low_pass::<32>(rows, out)),
            48 => outline!(self.simd, self.low_pass::<48>(rows, out)),
            taps => unreachable!("no low-pass has {taps} taps"),
        }
    }

    /// Fills the vectors of the read with what `next` gives, eight outputs at a time.
    #[inline(always)]
    fn put_eights(&self, mut sink: impl VectorSink<S>, mut next: impl FnMut() -> f32x8<S>) {
        for vector in self.vectors() {
            sink.put(vector, S::Floats::from_eights(&mut next));
        }
    }

    /// The same for outputs that are made in two steps: `start` loads and multiplies, and `finish` adds up.
    #[inline(always)]
    fn put_in_steps<Sums>(
        &self,
        mut sink: impl VectorSink<S>,
        mut start: impl FnMut() -> Sums,
        mut finish: impl FnMut(Sums) -> f32x8<S>,
    ) {
        if S::LANES > 8 {
            return self.put_eights(
                sink,
                #[inline(always)]
                || finish(start()),
            );
        }
        pipelined(
            self.simd,
            self.vectors(),
            start,
            finish,
            #[inline(always)]
            |vector, outputs| sink.put(vector, S::Floats::from_eights(&mut || outputs)),
        );
    }

    #[inline(always)]
    fn positions<const TAPS: usize>(&self, phase_bits: u32) -> Positions<TAPS> {
        Positions::new(self.simd, self.fraction, self.step, phase_bits)
    }

    #[inline(always)]
    fn nearest(self, sink: impl VectorSink<S>) {
        let sink = sink.scaled(T::SCALE);
        let mut positions = self.positions::<1>(1);
        self.put_eights(
            sink,
            #[inline(always)]
            || {
                // SAFETY: the read was checked.
                let picked = each!(_k => unsafe { run::<T, 1>(self.samples, positions.next().0)[0] });
                T::floats::<S, f32x8<S>>(self.simd, &picked)
            },
        );
    }

    #[inline(always)]
    fn linear(self, sink: impl VectorSink<S>) {
        let sink = sink.scaled(T::UNZIPPED_SCALE);
        let mut positions = self.positions::<1>(1);
        let mut fractions = Fractions::new(self.simd, self.fraction, self.step);
        self.put_eights(
            sink,
            #[inline(always)]
            || {
                // SAFETY: the read was checked.
                let pairs = each!(_k => unsafe { *run(self.samples, positions.next().0) });
                let (before, after) = T::unzip(self.simd, pairs);
                (after - before).mul_add(fractions.next_shares(0), before)
            },
        );
    }

    /// `nearest` or `linear` for 16-bit data at a low step: one load and a shuffle fetch the samples of four outputs.
    #[inline(always)]
    fn shuffled<const IS_LINEAR: bool>(self, sink: impl VectorSink<S>) {
        /// In a shuffle's indices of bytes: the first two samples of a run, and the way from one sample to the next.
        const FIRST_PAIR: i32 = 0x0302_0100;
        const ONE_SAMPLE: i32 = 0x0202_0202;
        let simd = self.simd;
        let samples: &[i16] = bytemuck::cast_slice(self.samples);
        let sink = sink.scaled(T::UNZIPPED_SCALE);
        let mut quads = Quads::new(simd, self.fraction, self.step);
        let uncarried = quads.whole_offsets(simd) * ONE_SAMPLE + FIRST_PAIR;
        self.put_eights(
            sink,
            #[inline(always)]
            || {
                let (starts, carries, fractions) = quads.next();
                let [low, high] = each!(half in 0 1 => {
                    // SAFETY: `load_light` has checked that eight samples follow the last output's first.
                    i16x8::load_array_ref(simd, unsafe { run(samples, starts[half]) })
                });
                let indices: u8x32<S> = (uncarried + (carries & ONE_SAMPLE)).bitcast();
                let pairs: i32x8<S> = low.combine(high).swizzle_dyn_within_blocks(indices).bitcast();
                let (before, after) = split_pairs::<S, f32x8<S>>(pairs);
                if IS_LINEAR { (after - before).mul_add(share_of(fractions), before) } else { before }
            },
        );
    }

    /// Eight taps at the nearest phase.
    #[inline(always)]
    fn short(self, rows: &[T], sink: impl VectorSink<S>) {
        let rows = &rows[..8 << PHASE_BITS];
        let sink = sink.scaled(T::PRODUCT_SCALE);
        let mut positions = self.positions::<8>(PHASE_BITS);
        self.put_in_steps(
            sink,
            #[inline(always)]
            || {
                // SAFETY: the read was checked, and `rows` has every phase.
                T::short(self.simd, each!(_k => unsafe { positions.pair(self.samples, rows) }))
            },
            #[inline(always)]
            |sums| T::short_totals(sums),
        );
    }

    /// Sixteen taps at the nearest phase.
    #[inline(always)]
    fn long(self, rows: &[T], sink: impl VectorSink<S>) {
        let rows = &rows[..16 << PHASE_BITS];
        let sink = sink.scaled(T::PRODUCT_SCALE);
        let mut positions = self.positions::<16>(PHASE_BITS);
        self.put_in_steps(
            sink,
            #[inline(always)]
            || {
                let products = each!(_k => {
                    // SAFETY: the read was checked, and `rows` has every phase.
                    let (samples, taps) = unsafe { positions.pair(self.samples, rows) };
                    T::products(self.simd, samples, taps)
                });
                start_sums::<S, _>(products)
            },
            #[inline(always)]
            |sums| T::totals(sums),
        );
    }

    /// `short` or `long`, with an output in each lane. For each pair of taps, a shuffle picks every output's two samples out
    /// of a run.
    #[inline(always)]
    fn periodic<const TAPS: usize>(self, periodic: PeriodicFilter, sink: impl VectorSink<S>) {
        /// In a shuffle's indices of bytes: the way from one pair of samples to the next.
        const ONE_PAIR: u8 = 4;
        let simd = self.simd;
        let samples: &[i16] = bytemuck::cast_slice(self.samples);
        let PeriodicFilter { table, first: mut output, length, .. } = periodic;
        assert!(output < length && OUTPUTS <= length && length + OUTPUTS <= table.picks.len());
        let has_two_runs = outputs_a_run(TAPS) < OUTPUTS;
        let run_step = Step(outputs_a_run(TAPS) as u64 * self.step.0);
        let mut runs = Positions::<1>::new(simd, self.fraction, run_step, 1);
        self.put_in_steps(
            sink.scaled(T::PRODUCT_SCALE),
            #[inline(always)]
            || {
                // SAFETY: `output` stays below `length`, and every column is as long as this one.
                let picks: &[[u8; 4]; OUTPUTS] = unsafe { run(&table.picks, output) };
                let indices = u8x32::from_slice(simd, picks.as_flattened());
                let run_starts = if has_two_runs {
                    indices.swizzle_dyn_within_blocks(u8x32::splat(simd, 0))
                } else {
                    u8x32::splat(simd, picks[0][0])
                };
                let indices = [indices - run_starts, indices - run_starts + ONE_PAIR];
                let first = runs.next().0;
                let starts = [first, if has_two_runs { runs.next().0 } else { first }];
                let mut sums = i32x8::splat(simd, 0);
                for part in 0..TAPS / RUN_TAPS {
                    let [low, high] = each!(half in 0 1 => {
                        // SAFETY: the run starts at a sample that is used, and the read `can_load_runs`.
                        i16x8::load_array_ref(simd, unsafe { run(samples, starts[half] + part * RUN_TAPS) })
                    });
                    for (column, indices) in table.pairs[2 * part..].iter().zip(indices) {
                        // SAFETY: as for `picks`.
                        let taps: &[[i16; 2]; OUTPUTS] = unsafe { run(column, output) };
                        let picked = low.combine(high).swizzle_dyn_within_blocks(indices);
                        sums += picked.pairwise_dot_product(i16x16::from_slice(simd, taps.as_flattened()));
                    }
                }
                output += OUTPUTS;
                // Short of the table's end, the difference wraps to a great number.
                output = output.min(output.wrapping_sub(length));
                sums
            },
            #[inline(always)]
            |sums| sums.to_float(),
        );
    }

    /// A multiple of sixteen 16-bit taps at the nearest phase.
    #[inline(always)]
    fn low_pass<const TAPS: usize>(self, rows: &[i16], sink: impl VectorSink<S>) {
        let rows = &rows[..TAPS << phase_bits(TAPS)];
        let sink = sink.scaled(T::LOW_PASS_SCALE);
        let mut positions = self.positions::<TAPS>(phase_bits(TAPS));
        self.put_in_steps(
            sink,
            #[inline(always)]
            || {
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
                start_sums::<S, _>(products)
            },
            #[inline(always)]
            |sums| T::totals(sums),
        );
    }

    /// A multiple of sixteen taps, between the results of the two nearest phases. It makes four outputs at a time, since
    /// the products of eight would not fit the registers.
    #[inline(always)]
    fn sinc<const TAPS: usize>(self, rows: &[T], out: &mut Block) {
        let rows = &rows[..(TAPS << COARSE_PHASE_BITS) + TAPS];
        let mut positions = self.positions::<TAPS>(COARSE_PHASE_BITS);
        let mut fractions = Fractions::new(self.simd, self.fraction, self.step).by_fours(self.step);
        let Range { start, end } = self.vectors();
        pipelined(
            self.simd,
            start * S::LANES / 4..end * S::LANES / 4,
            #[inline(always)]
            || {
                let pairs = each!(_k in 0 1 2 3 => {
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
                start_sums::<S, _>(each!(k => pairs[k % 4][k / 4]))
            },
            #[inline(always)]
            |sums| T::totals::<S>(sums) * T::PRODUCT_SCALE,
            #[inline(always)]
            |quad, totals| {
                let (before, after) = totals.split();
                let shares = fractions.next_shares(COARSE_PHASE_BITS).split().0;
                (after - before).mul_add(shares, before).store_slice(&mut out[4 * quad..][..4]);
            },
        );
    }
}
