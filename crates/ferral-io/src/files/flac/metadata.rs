//! The metadata blocks that come before a FLAC stream's sound. Each starts with its type and its size.

use crate::files::FileError;
use crate::files::bytes::big_endian;
use crate::files::speakers::Arrangement;
use crate::files::tags::SoundTags;

const STREAM_INFO: u8 = 0;
const VORBIS_COMMENT: u8 = 4;
/// Set in the type of the last block.
const LAST: u8 = 0x80;

#[derive(Clone, Copy)]
pub struct FlacStreamInfo {
    pub max_block_frames: usize,
    pub rate: u32,
    pub channels: usize,
    pub bits: usize,
    /// An encoder that writes to a pipe cannot go back to state this.
    pub frames: Option<u64>,
}

impl FlacStreamInfo {
    pub fn is_float(&self) -> bool {
        self.bits > 16
    }
}

pub struct FlacMetadata {
    pub info: FlacStreamInfo,
    pub tags: SoundTags,
}

impl FlacMetadata {
    pub const HEADER_BYTES: usize = 4;
    pub const STREAM_INFO_BYTES: usize = 34;

    /// From the first block, with its header.
    pub fn new(block: &[u8]) -> Result<Self, FileError> {
        if block.len() < Self::HEADER_BYTES + Self::STREAM_INFO_BYTES || block[0] & !LAST != STREAM_INFO {
            return Err(FileError::damaged("it has no whole STREAMINFO block"));
        }
        let body = &block[Self::HEADER_BYTES..];
        let packed = big_endian(body, 10, 8);
        let info = FlacStreamInfo {
            max_block_frames: big_endian(body, 2, 2) as usize,
            rate: (packed >> 44) as u32,
            channels: (packed >> 41 & 7) as usize + 1,
            bits: (packed >> 36 & 31) as usize + 1,
            frames: Some(packed & ((1 << 36) - 1)).filter(|&frames| frames > 0),
        };
        // The decoder works in 32 bits, and the sum and difference of two channels take up to two more than a sample.
        if info.channels == 2 && info.bits > 30 {
            return Err(FileError::Unsupported(format!("stereo FLAC with {}-bit samples", info.bits)));
        }
        Ok(Self { info, tags: SoundTags::default() })
    }

    pub fn is_last(block: &[u8]) -> bool {
        block.first().is_some_and(|kind| kind & LAST != 0)
    }

    /// Whether `add` has any use for the block that starts with these bytes.
    pub fn is_wanted(block: &[u8]) -> bool {
        block.len() >= Self::HEADER_BYTES && block[0] & !LAST == VORBIS_COMMENT
    }

    /// Takes what matters from a later block, with its header.
    pub fn add(&mut self, block: &[u8]) {
        if Self::is_wanted(block) {
            self.tags = SoundTags::from_vorbis_comments(&block[Self::HEADER_BYTES..]);
        }
    }

    pub fn arrangement(&self) -> Result<Arrangement, FileError> {
        Arrangement::of(self.info.channels, self.tags.speaker_mask)
    }
}
