//! Dither: noise that is added before samples are rounded, so that a quiet sound does not turn into harmonics. Run by
//! the mixer.
//!
//! The noise is white, with a triangular distribution (TPDF) of ±1 step. A sample that needs no rounding gets none. So
//! silence stays exact zero, on each channel, and 16-bit music at unit gain reaches a 16-bit output unchanged.

use super::SampleType;
use fearless_simd::prelude::*;

/// The precision that an output is dithered to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DitherDepth {
    /// Samples are only rounded.
    Off,
    /// Samples of 8 or 16 bits are dithered to their own depth. Others are not dithered.
    #[default]
    OfSamples,
    /// From 2 to 24, for a device that keeps fewer bits than it is sent.
    Bits(u8),
}

impl DitherDepth {
    /// The bits to dither samples of this type to, if any.
    #[inline]
    pub fn bits(self, sample: SampleType) -> Option<u8> {
        let own = 8 * sample.bytes() as u8;
        match self {
            Self::Off => None,
            Self::OfSamples => (own <= 16).then_some(own),
            Self::Bits(bits) => Some(bits.clamp(2, 24).min(own)),
        }
    }
}

/// The noise is a hash of each sample's number, so it does not depend on how the output is cut into blocks.
#[derive(Default)]
pub struct Dither {
    /// The samples so far. It wraps.
    count: u32,
}

impl Dither {
    /// Passes over samples of silence.
    #[inline]
    pub fn skip(&mut self, samples: usize) {
        self.count = self.count.wrapping_add(samples as u32);
    }

    /// Dithers and rounds `samples` before they are encoded as this type. Doing it twice changes nothing more.
    #[inline(always)]
    pub fn prepare(&mut self, depth: DitherDepth, sample: SampleType, samples: &mut [f32]) {
        if let Some(bits) = depth.bits(sample) {
            crate::dispatch!(crate::kernels::level(), simd => self.apply(simd, bits, samples));
        }
    }

    /// Rounds `samples`, whose full scale is 1, to the steps of an integer of `bits`.
    #[inline(always)]
    fn apply<S: Simd>(&mut self, simd: S, bits: u8, samples: &mut [f32]) {
        let steps = (1u32 << (bits - 1)) as f32;
        let mut numbers = S::u32s::from_fn(simd, |lane| self.count.wrapping_add(lane as u32));
        self.skip(samples.len());
        let mut vectors = samples.chunks_exact_mut(S::f32s::LEN);
        for vector in &mut vectors {
            dithered::<S>(S::f32s::from_slice(simd, vector), numbers, steps).store_slice(vector);
            numbers += S::f32s::LEN as u32;
        }
        let rest = vectors.into_remainder();
        if !rest.is_empty() {
            let last = S::f32s::from_fn(simd, |lane| rest.get(lane).copied().unwrap_or(0.0));
            rest.copy_from_slice(&dithered::<S>(last, numbers, steps).as_slice()[..rest.len()]);
        }
    }
}

#[inline(always)]
fn dithered<S: Simd>(samples: S::f32s, numbers: S::u32s, steps: f32) -> S::f32s {
    // The constants are those of Chris Wellons's "lowbias32" hash, which is in the public domain.
    let hash = (numbers ^ (numbers >> 16)) * 0x7feb_352d;
    let hash = (hash ^ (hash >> 15)) * 0x846c_a68b;
    let hash = hash ^ (hash >> 16);
    // The difference of two uniform numbers is triangular.
    let difference: S::i32s = ((hash >> 16) - (hash & 0xffff)).bitcast();
    let exact = samples * steps;
    let rounded = difference.to_float::<S::f32s>().mul_add(1.0 / 65536.0, exact).round_ties_even();
    exact.simd_eq(exact.round_ties_even()).select(samples, rounded * steps.recip())
}
