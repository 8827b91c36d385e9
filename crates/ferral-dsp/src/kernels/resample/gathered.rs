//! The resampler's kernels for 16-bit data with AVX-512: sixteen outputs at a time, with no load for any one of them. Run
//! by the mixer.
//!
//! Up to a step of 2, the samples that a pair of taps meets in sixteen outputs lie within one register, and a permutation
//! gathers them. That pair's weights in the 32 segments of the phase lie within two more: see `row::columns`. Floats and
//! higher steps would take two registers of samples, and be no faster than the other kernels.

use super::input::{ResamplerInput, split_pairs};
use super::kernel::CheckedRead;
use super::row::{INSET, SEGMENT_BITS};
use super::tables::TapTable;
use super::{MAX_TAPS, OVERREAD, ResampleFilter};
use crate::kernels::{BLOCK, Block, InstructionSet, VectorSink, outlined};
use fearless_simd::{Avx512, f32x16, i16x32, i32x16, prelude::*, u8x64, u32x16};
use std::arch::asm;
use std::arch::x86_64::{__m512i, _mm512_permutex2var_epi32};

const LANES: usize = 16;

/// Sixteen pairs of samples or of taps, or the sums of their products.
type Pairs = i32x16<Avx512>;
/// A pair of taps: their weights in each segment, then how those change.
type Column = [[[i32; LANES]; 2]; 2];

fearless_simd::kernel!(
    #[inline(always)]
    fn look_up(simd: Avx512, table: &[[i32; LANES]; 2], indices: u32x16<Avx512>) -> Pairs {
        let (low, high) = (Pairs::load_array_ref(simd, &table[0]), Pairs::load_array_ref(simd, &table[1]));
        _mm512_permutex2var_epi32(low.into(), indices.into(), high.into()).simd_into(simd)
    }
);

fearless_simd::kernel!(
    #[inline(always)]
    fn add_products(simd: Avx512, sums: Pairs, samples: Pairs, taps: Pairs) -> Pairs {
        // The compiler would split this instruction's intrinsic into a multiplication and an addition.
        let [mut sums, samples, taps]: [__m512i; 3] = [sums.into(), samples.into(), taps.into()];
        // SAFETY: `simd` proves that the processor has the instruction, which touches only these registers.
        unsafe {
            asm!(
                "vpdpwssd {}, {}, {}",
                inout(zmm_reg) sums,
                in(zmm_reg) samples,
                in(zmm_reg) taps,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        sums.simd_into(simd)
    }
);

impl<S: InstructionSet> CheckedRead<'_, S, i16> {
    /// Any filter but a copy.
    #[inline(always)]
    pub(super) fn gather(self, filter: ResampleFilter, sink: impl VectorSink<S>) {
        if self.can_overread() {
            self.gather_in_place(filter, sink);
        } else {
            sink.put_by_block(self.simd, self.vectors(), |block| self.gather_from_copy(filter, block));
        }
    }

    /// Near the end of the data, reads a copy that can be overread.
    #[cold]
    #[inline(never)]
    fn gather_from_copy(self, filter: ResampleFilter, out: &mut Block) {
        let mut copy = [0; 2 * BLOCK + MAX_TAPS + OVERREAD];
        copy[..self.length].copy_from_slice(&self.samples[..self.length]);
        CheckedRead { samples: &copy, ..self }.gather_in_place(filter, out);
    }

    /// Eight taps, if it `can_overread`. With AVX-512 there are registers enough to inline this anywhere.
    #[inline(always)]
    pub(super) fn gather_short(self, table: &TapTable, sink: impl VectorSink<S>) {
        // A copy cannot be changed by the stores to the sink, so it stays in registers.
        let columns: [Column; 4] = bytemuck::pod_read_unaligned(bytemuck::cast_slice(table.columns));
        Gather::new(self).filter::<1>(&columns, sink);
    }

    #[inline(always)]
    fn gather_in_place(self, filter: ResampleFilter, sink: impl VectorSink<S>) {
        match filter {
            ResampleFilter::Short(table) => outline!(self.simd, self.gather_short(table, sink)),
            ResampleFilter::Nearest => outline!(self.simd, Gather::new(self).interpolate::<false>(sink)),
            ResampleFilter::Linear => outline!(self.simd, Gather::new(self).interpolate::<true>(sink)),
            _ => {
                let columns = bytemuck::cast_slice(filter.columns());
                outline!(self.simd, Gather::new(self).filter::<4>(columns, sink));
            }
        }
    }
}

/// Where the outputs of one vector lie.
#[derive(Clone, Copy)]
struct Outputs {
    /// The index of the first output's first sample.
    start: usize,
    /// The bytes of each output's first two samples, counted from there.
    bytes: u8x64<Avx512>,
    /// In 2⁻³² frames.
    fractions: u32x16<Avx512>,
}

struct Gather<'a, S> {
    read: CheckedRead<'a, S, i16>,
    simd: Avx512,
    /// That of the next output, in 2⁻³² frames.
    position: u64,
    /// The fractions of the next sixteen.
    fractions: u32x16<Avx512>,
    /// From the first output of a vector to each: the bytes for the whole frames, and the fraction that is left.
    lane_bytes: u32x16<Avx512>,
    lane_fractions: u32x16<Avx512>,
}

#[allow(clippy::needless_range_loop, reason = "loops of a constant count are unrolled in every profile")]
impl<'a, S: InstructionSet> Gather<'a, S> {
    /// In a permutation's indices of bytes: the first two samples, and the way from one sample to the next.
    const FIRST_PAIR: u32 = 0x0302_0100;
    const ONE_SAMPLE: u32 = 0x0202_0202;

    #[inline(always)]
    fn new(read: CheckedRead<'a, S, i16>) -> Self {
        let simd = read.simd.level().as_avx512().expect("only AVX-512 has sixteen lanes");
        let lanes = u32x16::from_fn(simd, |lane| lane as u32);
        // The product of each lane and the step, by halves of 16 bits so that it fits.
        let high = lanes * (read.step.0 >> 16) as u32;
        let low = lanes * u32::from(read.step.0 as u16);
        let lane_fractions = (high << 16) + low;
        Self {
            simd,
            position: read.fraction.into(),
            fractions: lane_fractions + read.fraction,
            lane_bytes: ((high + (low >> 16)) >> 16) * Self::ONE_SAMPLE + Self::FIRST_PAIR,
            lane_fractions,
            read,
        }
    }

    #[inline(always)]
    fn next(&mut self) -> Outputs {
        let Self { position, fractions, .. } = *self;
        let stride = LANES as u64 * self.read.step.0;
        self.position += stride;
        self.fractions += stride as u32;
        // An output lies one frame further on if its fraction has wrapped.
        let bytes = fractions.simd_lt(self.lane_fractions).select(self.lane_bytes + Self::ONE_SAMPLE, self.lane_bytes);
        Outputs { start: (position >> 32) as usize, bytes: bytes.bitcast(), fractions }
    }

    /// The samples from which `outputs` are gathered, for so many columns.
    #[inline(always)]
    fn window(&self, outputs: Outputs, columns: usize) -> &'a [i16] {
        &self.read.samples[outputs.start..outputs.start + 2 * (columns + LANES)]
    }

    /// The two samples that each output has at this `column` of its filter.
    #[inline(always)]
    fn pairs(&self, window: &[i16], outputs: Outputs, column: usize) -> Pairs {
        i16x32::from_slice(self.simd, &window[2 * column..][..2 * LANES]).swizzle_dyn(outputs.bytes).bitcast()
    }

    #[inline(always)]
    fn interpolate<const IS_LINEAR: bool>(mut self, sink: impl VectorSink<S>) {
        let mut sink = sink.scaled(i16::UNZIPPED_SCALE);
        for vector in self.read.vectors() {
            let outputs = self.next();
            let (before, after): (f32x16<Avx512>, _) = split_pairs(self.pairs(self.window(outputs, 1), outputs, 0));
            let shares = outputs.fractions.to_float::<f32x16<Avx512>>() * 0.5f32.powi(32);
            self.put(&mut sink, vector, if IS_LINEAR { (after - before).mul_add(shares, before) } else { before });
        }
    }

    /// Filters so many `VECTORS` at a time, which share the loads of each column. Those past the end are spare.
    #[inline(always)]
    fn filter<const VECTORS: usize>(mut self, columns: &[Column], sink: impl VectorSink<S>) {
        let mut sink = sink.scaled(i16::PRODUCT_SCALE);
        let vectors = self.read.vectors();
        let mut vector = vectors.start;
        while vector < vectors.end {
            let mut outputs = [self.next(); VECTORS];
            let mut windows = [self.window(outputs[0], columns.len()); VECTORS];
            for index in 1..VECTORS {
                outputs[index] = self.next();
                windows[index] = self.window(outputs[index], columns.len());
            }
            let mut sums = [[Pairs::splat(self.simd, 0); 2]; VECTORS];
            for (column, tables) in columns.iter().enumerate() {
                for index in 0..VECTORS {
                    let samples = self.pairs(windows[index], outputs[index], column);
                    let segments = outputs[index].fractions >> (32 - SEGMENT_BITS);
                    for (sum, table) in sums[index].iter_mut().zip(tables) {
                        *sum = add_products(self.simd, *sum, samples, look_up(self.simd, table, segments));
                    }
                }
            }
            for index in 0..VECTORS {
                if vector < vectors.end {
                    self.put(&mut sink, vector, blend(sums[index], outputs[index].fractions));
                }
                vector += 1;
            }
        }
    }

    #[inline(always)]
    fn put(&self, sink: &mut impl VectorSink<S>, vector: usize, samples: f32x16<Avx512>) {
        sink.put(vector, S::Floats::from_slice(self.read.simd, samples.as_slice()));
    }
}

/// From the sums by a segment's weights and by their changes, to the outputs at their own phases.
#[inline(always)]
fn blend([weighted, change]: [Pairs; 2], fractions: u32x16<Avx512>) -> f32x16<Avx512> {
    const SPAN: f32 = (1.0 - 2.0 * INSET) as f32;
    let within: f32x16<Avx512> = (fractions << SEGMENT_BITS).to_float();
    let shares = within.mul_add(0.5f32.powi(32) / SPAN, -INSET as f32 / SPAN);
    shares.mul_add(change.to_float::<f32x16<Avx512>>(), weighted.to_float::<f32x16<Avx512>>())
}
