//! Kernels that know nothing of OpenAL.
//!
//! A kernel is written once, generic over `fearless_simd::Simd` and `#[inline(always)]`, and is entered through
//! `dispatch!(dsp::level(), simd => ...)`.

mod biquad;
mod block;
mod level;

pub use biquad::{Biquad, Corner};
pub use block::{BLOCK, Block, Buses, LANES, MAX_BUSES};
pub use level::{level, level_name, limit_to_baseline};
