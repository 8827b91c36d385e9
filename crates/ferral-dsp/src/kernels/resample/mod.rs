//! Changing the rate of a sound: the resamplers on offer, and the kernels that run them.

/// `[f(0), f(1), …]`, spelt out: a closure that `array::from_fn` failed to inline would lose the vector level.
macro_rules! each {
    ($lane:ident in $($index:literal)* => $body:expr) => { [$({ let $lane: usize = $index; $body }),*] };
    ($lane:ident => $body:expr) => { each!($lane in 0 1 2 3 4 5 6 7 => $body) };
}

/// Makes a kernel a function of its own, so that its loop has all the registers. It borrows the read, since a copy would
/// load at once what was stored piece by piece, which stalls.
macro_rules! outline {
    ($simd:expr, $kernel:expr) => {
        outlined(
            $simd,
            #[inline(always)]
            || $kernel,
        )
    };
}

mod band_limiter;
mod chooser;
#[cfg(target_arch = "x86_64")]
mod gathered;
mod input;
#[cfg(any(target_family = "wasm", test))]
mod interpolated;
mod kernel;
mod loaded;
mod periodic;
mod pipelined;
mod positions;
mod row;
mod sums;
mod tables;

pub use chooser::{DataRead, FilterChooser};
pub use input::ResamplerInput;
pub use kernel::{resample, table_bytes};
pub use tables::{ResampleFilter, Resampler};

use super::{BLOCK, Block, level};
use crate::dispatch;

/// The most frames that one output frame is made from.
pub const MAX_TAPS: usize = 48;
/// A kernel is faster if this many samples follow those that it uses, since it loads whole registers.
const OVERREAD: usize = 128;

/// The frames of data that pass for each frame of output, in 2⁻³² frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step(pub u64);

impl Step {
    pub const ONE: Self = Self(1 << 32);
    /// A pitch of 100 on data of four times the device's rate is within this.
    pub const MAX: Self = Self(500 << 32);

    /// The nearest step to a ratio that is not negative.
    #[inline(always)]
    pub fn of(ratio: f64) -> Self {
        // From 2²⁰ to 2²¹, the last bit of a double is worth 2⁻³², so adding 2²⁰ rounds to a step.
        const OFFSET: f64 = (1 << 20) as f64;
        const MOST: f64 = (Step::MAX.0 >> 32) as f64;
        Self(((if ratio < MOST { ratio } else { MOST }) + OFFSET).to_bits().saturating_sub(OFFSET.to_bits()))
    }

    /// Whether it lands on no more than 32 places between two frames.
    pub fn has_few_phases(self) -> bool {
        self.0.is_multiple_of(Self::ONE.0 / 32)
    }

    /// The whole frames and the fraction that are reached from `fraction` after `frames` of output.
    #[inline(always)]
    pub fn reach(self, fraction: u32, frames: usize) -> (usize, u32) {
        let end = u64::from(fraction) + self.0 * frames as u64;
        ((end >> 32) as usize, end as u32)
    }
}

/// A whole sound at another rate, by the best resampler. It allocates, so it is not for the mixer's thread.
pub fn convert_rate(samples: &[f32], from: u32, to: u32) -> Vec<f32> {
    let step = Step::of(f64::from(from) / f64::from(to));
    let filter = Resampler::best().shared_filter(step, 0, from);
    let frames = (samples.len() as u64 * u64::from(to)).div_ceil(from.into()) as usize;
    let mut padded = vec![0.0; filter.behind() + step.reach(0, frames + BLOCK).0.max(samples.len()) + MAX_TAPS];
    padded[filter.behind()..][..samples.len()].copy_from_slice(samples);
    let (mut converted, mut block) = (Vec::with_capacity(frames), Block::SILENT);
    while converted.len() < frames {
        let (first, fraction) = step.reach(0, converted.len());
        dispatch!(level(), simd => resample(simd, filter, &padded[first..], fraction, step, 0..BLOCK, &mut block));
        converted.extend_from_slice(&block[..BLOCK.min(frames - converted.len())]);
    }
    converted
}
