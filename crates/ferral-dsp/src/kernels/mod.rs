//! Kernels that know nothing of OpenAL.
//!
//! A kernel is written once, generic over an `InstructionSet` and `#[inline(always)]`, and is entered through
//! `dispatch!(kernels::level(), simd => ...)`.

mod across;
mod bank;
mod biquad;
mod block;
mod bus_fir;
mod delay;
pub mod denormals;
mod envelope;
mod fft;
mod fir;
mod formants;
mod heap;
mod hilbert;
mod hrtf_buses;
mod itd;
mod level;
mod limiter;
mod mix;
mod oscillator;
mod prefetch;
mod resample;
mod section;
mod state_variable;
mod vector;

pub use bank::{FilterBank, FilterMemory};
pub use biquad::Biquad;
pub use block::{BLOCK, Block, Buses, MAX_BUSES, NEGLIGIBLE, PADDED_BLOCK, vectors};
pub use delay::{Delay, DelayBlock, Delays};
pub use envelope::EnvelopeFollower;
pub use fft::{Fft, FftWorkspace};
pub use fir::{Fir, RunningFir};
pub use formants::Formants;
pub use heap::boxed_array;
pub use hilbert::Hilbert;
pub use hrtf_buses::HrtfBuses;
pub use itd::{Itd, MAX_ITD};
pub use level::{InstructionSet, Ints, LevelLimit, VectorLevel, level, level_name, outlined};
pub use limiter::Limiter;
pub use mix::{Fan, Glide, RampedGains, Slope, VectorSink, mix, peak};
pub use oscillator::{Oscillator, Wave, sine};
pub use prefetch::Prefetch;
pub use resample::{
    DataRead, FilterChooser, MAX_TAPS, ResampleFilter, Resampler, ResamplerInput, Step, convert_rate, resample,
    table_bytes,
};
pub use section::{Corner, Section};
pub use state_variable::StateVariableFilter;
pub use vector::{Floats, MAX_LANES, transpose_quads};
