//! Sample formats, channel layouts, codecs and files.

mod channels;
mod clip;
mod format;

pub use channels::{AmbisonicOrdering, AmbisonicScaling, Ambisonics, Channels, Speaker};
pub use clip::{Clip, Sample};
pub use format::{Encoding, Format, SampleType};
