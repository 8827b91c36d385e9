//! Sample formats, channel layouts, codecs and files.

mod adpcm;
mod channels;
mod clip;
mod decode;
mod encode;
mod file;
mod format;
mod sample;
mod storage;
mod table;

pub use channels::{AmbisonicOrdering, AmbisonicScaling, Ambisonics, Channels, Speaker};
pub use clip::Clip;
pub use decode::{decode, decode_channel};
pub use encode::{encode, encode_silence};
pub use file::{FileError, FileInfo, Input, SoundFile};
pub use format::{Encoding, Format, SampleType, duration_of};
pub use sample::{Sample, tamed};
pub use storage::OutOfMemory;
pub use table::layout_of;
