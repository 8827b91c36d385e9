//! How samples are laid out in bytes.

use super::Channels;

/// The samples that a program gives to a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    U8,
    I16,
    I32,
    F32,
    F64,
    MuLaw,
    ALaw,
    Ima4,
    MsAdpcm,
}

/// The samples that a device delivers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleType {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
}

impl SampleType {
    pub const fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub channels: Channels,
    pub encoding: Encoding,
    /// The frames in the smallest unit of data: an ADPCM block, or 1 unless the program asks for more.
    pub block_frames: u32,
    /// Frames a second.
    pub rate: u32,
}
