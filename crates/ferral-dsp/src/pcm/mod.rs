//! Sample formats, channel layouts, and the samples of a buffer.

mod adpcm;
mod channels;
mod clip;
mod decode;
mod dither;
mod encode;
mod format;
mod live;
#[allow(unsafe_code)]
pub mod memory;
mod sample;
mod storage;

pub use channels::{AmbisonicOrdering, AmbisonicScaling, Ambisonics, Channels, Speaker};
pub use clip::Clip;
#[cfg(target_family = "wasm")]
pub use clip::transfer::ArrivingClip;
pub use decode::{decode, decode_channel};
pub use dither::{Dither, DitherDepth};
pub use encode::{encode, encode_silence};
pub use format::{Encoding, Format, SampleType, duration_of};
pub use sample::{Sample, from_i32, sanitized};
pub use storage::OutOfMemory;
