//! How samples are laid out in bytes.

use super::Channels;
use std::time::Duration;

/// How long so many frames last, at `rate` a second.
pub fn duration_of(frames: usize, rate: u32) -> Duration {
    Duration::from_secs(frames as u64) / rate
}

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

impl Encoding {
    /// The bits of one sample, not counting the header of an ADPCM block.
    pub const fn bits(self) -> u32 {
        match self {
            Self::Ima4 | Self::MsAdpcm => 4,
            Self::U8 | Self::MuLaw | Self::ALaw => 8,
            Self::I16 => 16,
            Self::I32 | Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    /// Whether it is mixed as floats, because its samples hold more than 16 bits.
    pub const fn is_float(self) -> bool {
        self.bits() > 16
    }

    /// Whether its samples can only be decoded a block at a time.
    pub const fn is_adpcm(self) -> bool {
        matches!(self, Self::Ima4 | Self::MsAdpcm)
    }

    /// The frames in a block for a value of `AL_UNPACK_BLOCK_ALIGNMENT_SOFT`, where 0 asks for the usual number.
    /// `None` if no block of this encoding has that many.
    pub const fn block_frames(self, alignment: u32) -> Option<u32> {
        match (self, alignment) {
            (Self::Ima4, 0) => Some(65),
            (Self::MsAdpcm, 0) => Some(64),
            (_, 0) => Some(1),
            (Self::Ima4, _) if alignment % 8 != 1 => None,
            (Self::MsAdpcm, _) if !alignment.is_multiple_of(2) => None,
            _ => Some(alignment),
        }
    }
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

impl Format {
    /// `None` if the alignment does not suit the encoding: see [`Encoding::block_frames`].
    #[inline(always)]
    pub fn new(channels: Channels, encoding: Encoding, alignment: u32, rate: u32) -> Option<Self> {
        Some(Self { channels, encoding, block_frames: encoding.block_frames(alignment)?, rate })
    }

    /// The same sound, decoded to floats.
    pub const fn in_floats(self) -> Self {
        Self { encoding: Encoding::F32, block_frames: 1, ..self }
    }

    /// The size of a block, which a large alignment can take past what a 32-bit `usize` holds.
    #[inline(always)]
    pub const fn block_bytes(&self) -> u64 {
        let frames = self.block_frames as u64;
        let per_channel = match self.encoding {
            Encoding::Ima4 => 4 + (frames - 1) / 2,
            Encoding::MsAdpcm => 7 + (frames - 2) / 2,
            plain => frames * (plain.bits() / 8) as u64,
        };
        per_channel * self.channels.count() as u64
    }

    /// The frames in so many bytes, or `None` if they are not a whole number of blocks.
    #[inline(always)]
    pub fn frames_in(&self, bytes: usize) -> Option<usize> {
        let bytes = bytes as u64;
        let block = self.block_bytes();
        // A shift spares the usual formats a division, which costs as much as copying a kilobyte.
        let blocks = if block.is_power_of_two() { bytes >> block.trailing_zeros() } else { bytes / block };
        (blocks * block == bytes).then_some((blocks * u64::from(self.block_frames)) as usize)
    }

    /// The first frame of the block that holds a byte.
    pub const fn frame_at(&self, byte: u64) -> u64 {
        byte / self.block_bytes() * self.block_frames as u64
    }

    /// The first byte of the block that holds a frame, which is also the size of so many frames in whole blocks.
    pub const fn byte_at(&self, frame: u64) -> u64 {
        frame / self.block_frames as u64 * self.block_bytes()
    }
}
