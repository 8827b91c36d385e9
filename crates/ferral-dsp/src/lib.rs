//! Ferral's signal processing. It knows no API and no operating system, and a module imports only from those below it.
//!
//! | module | holds |
//! |---|---|
//! | [`effects`] | the reverb and the other effects, each with its table of parameters |
//! | [`spatial`] | distance, cones, Doppler, panning, HRTFs and ambisonics |
//! | [`pcm`] | sample formats, channel layouts, and the samples of a buffer |
//! | [`kernels`] | resampling, mixing, filters, delays, the FFT and the limiter |
//!
//! Whatever is documented as run by the mixer never blocks, allocates or frees.

#![deny(unsafe_code)]
#![warn(clippy::undocumented_unsafe_blocks)]

pub mod effects;
#[allow(unsafe_code)]
mod float_mode;
#[allow(unsafe_code)]
pub mod kernels;
pub mod pcm;
pub mod spatial;

pub use float_mode::{FlushToZero, NoTraps};
