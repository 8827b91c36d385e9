//! Kernels that know nothing of OpenAL.
//!
//! A kernel is written once, generic over `fearless_simd::Simd` and `#[inline(always)]`, and is entered through
//! `dispatch!(dsp::level(), simd => ...)`.

mod biquad;
mod block;
mod delay;
mod envelope;
mod fir;
mod hilbert;
mod level;
mod oscillator;
mod recursion;
mod section;

pub use biquad::Biquad;
pub use block::{BLOCK, Block, Buses, LANES, MAX_BUSES, vectors};
pub use delay::{Delay, Delays};
pub use envelope::Envelope;
pub use fir::Fir;
pub use hilbert::Hilbert;
pub use level::{level, level_name, limit_to_baseline};
pub use oscillator::{Oscillator, Wave, sine};
pub use recursion::Recursion;
pub use section::{Corner, Section};
