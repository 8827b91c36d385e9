//! Kernels that know nothing of OpenAL.
//!
//! A kernel is written once, generic over `fearless_simd::Simd` and `#[inline(always)]`, and is entered through
//! `dispatch!(kernels::level(), simd => ...)`.

mod bank;
mod biquad;
mod block;
mod delay;
pub mod denormals;
mod envelope;
mod fft;
mod fir;
mod heap;
mod hilbert;
mod itd;
mod level;
mod limiter;
mod matrix;
mod mix;
mod oscillator;
mod prefetch;
mod recursion;
mod resample;
mod section;
mod shuffle;

pub use bank::{FilterBank, FilterMemory};
pub use biquad::Biquad;
pub use block::{BLOCK, Block, Buses, LANES, MAX_BUSES, NEGLIGIBLE, PADDED_BLOCK, vectors};
pub use delay::{Delay, Delays};
pub use envelope::EnvelopeFollower;
pub use fft::{Fft, FftWorkspace};
pub use fir::{Fir, RunningFir};
pub use heap::boxed_array;
pub use hilbert::Hilbert;
pub use itd::{Itd, MAX_ITD};
pub use level::{VectorLevel, apart, level, level_name, limit_to_baseline};
pub use limiter::Limiter;
pub use matrix::Matrix;
pub use mix::{Fan, Glide, RampedGains, Slope, VectorSink, mix, peak};
pub use oscillator::{Oscillator, Wave, sine};
pub use prefetch::Hint;
pub use recursion::Recursion;
pub use resample::{BandLimiter, MAX_TAPS, ResampleFilter, Resampler, ResamplerInput, Step, convert_rate, resample};
pub use section::{Corner, Section};
pub use shuffle::transpose_halves;
