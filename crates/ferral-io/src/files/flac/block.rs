//! One block of FLAC: its header, where it ends, and its samples.
//!
//! FLAC calls a coded block a frame. Here, as everywhere in Ferral, a frame is one sample of each channel.

use super::metadata::{FlacMetadata, FlacStreamInfo};
use crate::files::FileError;
use crate::files::bytes::big_endian;
use crate::files::error::contained;
use crc::{CRC_8_SMBUS, CRC_16_UMTS, Crc, Table};
use ferral_dsp::pcm::from_i32;
use symphonia_bundle_flac::FlacDecoder;
use symphonia_core::audio::{Audio, GenericAudioBufferRef};
use symphonia_core::codecs::audio::well_known::CODEC_ID_FLAC;
use symphonia_core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia_core::packet::PacketRef;
use symphonia_core::units::{Duration, Timestamp};

/// A header and a block each end with their checksum, so the checksum of all their bytes is 0.
static HEADER_CRC: Crc<u8> = Crc::<u8>::new(&CRC_8_SMBUS);
static BLOCK_CRC: Crc<u16, Table<16>> = Crc::<u16, Table<16>>::new(&CRC_16_UMTS);
pub const CHECKSUM_BYTES: usize = 2;

#[derive(Clone, Copy)]
pub struct FlacBlockHeader {
    /// Counts blocks, or in a stream whose blocks vary in size, frames.
    pub number: u64,
    pub frames: usize,
    pub channels: usize,
}

impl FlacBlockHeader {
    pub const MAX_BYTES: usize = 16;

    /// The header that `bytes` start with, if they do (RFC 9639, section 9.1).
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let [0xFF, 0xF8 | 0xF9, size_and_rate, channels_and_bits, first, ..] = *bytes else { return None };
        let channels = match channels_and_bits >> 4 {
            separate @ 0..=7 => usize::from(separate) + 1,
            8..=10 => 2,
            _ => return None,
        };
        // The number is coded as a character is in UTF-8.
        let (mut number, more_bytes) = match first.leading_ones() {
            0 => (u64::from(first), 0),
            ones @ 2..=7 => (u64::from(first & (0x7F >> ones)), ones as usize - 1),
            _ => return None,
        };
        for byte in bytes.get(5..5 + more_bytes)? {
            number = number << 6 | u64::from(byte & 0x3F);
        }
        let (frames, size_bytes) = match usize::from(size_and_rate >> 4) {
            0 => return None,
            1 => (192, 0),
            code @ 2..=5 => (144 << code, 0),
            code @ (6 | 7) => (big_endian(bytes, 5 + more_bytes, code - 5) as usize + 1, code - 5),
            code => (1 << code, 0),
        };
        let rate_bytes = match size_and_rate & 15 {
            0..=11 => 0,
            12 => 1,
            13 | 14 => 2,
            _ => return None,
        };
        let header = bytes.get(..6 + more_bytes + size_bytes + rate_bytes)?;
        (HEADER_CRC.checksum(header) == 0).then_some(Self { number, frames, channels })
    }

    /// Twice the size of the samples as they are, which is what an encoder stores if it cannot do better.
    pub fn max_block_bytes(&self, bits: usize) -> usize {
        self.frames * self.channels * (bits + 1) / 4 + 1024
    }

    /// The size of the block that `bytes` start with, which this heads, if it is intact and another follows it.
    /// FLAC does not store that: a block ends where its checksum comes right and the next header starts.
    pub fn block_size(&self, bytes: &[u8]) -> Option<usize> {
        let mut checksum = BLOCK_CRC.digest();
        let mut checked = 0;
        for end in memchr::memmem::find_iter(bytes, &bytes[..2]) {
            if Self::parse(&bytes[end..]).is_some_and(|next| self.is_followed_by(&next)) {
                checksum.update(&bytes[checked..end]);
                checked = end;
                if checksum.clone().finalize() == 0 {
                    return Some(end);
                }
            }
        }
        None
    }

    fn is_followed_by(&self, next: &Self) -> bool {
        [1, self.frames as u64].contains(&next.number.wrapping_sub(self.number))
    }
}

pub struct FlacBlockDecoder {
    decoder: FlacDecoder,
    channels: usize,
}

impl FlacBlockDecoder {
    pub fn new(info: &FlacStreamInfo) -> Result<Self, FileError> {
        // The decoder is shown only the fields that it needs, since it refuses odd values of those that it does not.
        const MIN_BLOCK_FRAMES: u16 = 16;
        const ANY_RATE: u64 = 48_000;
        let packed = ANY_RATE << 44 | (info.channels as u64 - 1) << 41 | (info.bits as u64 - 1) << 36;
        let mut stream_info = [0; FlacMetadata::STREAM_INFO_BYTES];
        stream_info[..2].copy_from_slice(&MIN_BLOCK_FRAMES.to_be_bytes());
        stream_info[2..4].copy_from_slice(&MIN_BLOCK_FRAMES.max(info.max_block_frames as u16).to_be_bytes());
        stream_info[10..18].copy_from_slice(&packed.to_be_bytes());
        let mut parameters = AudioCodecParameters::new();
        parameters.for_codec(CODEC_ID_FLAC).with_extra_data(stream_info.into());
        let new = || Ok(FlacDecoder::try_new(&parameters, &AudioDecoderOptions::default())?);
        Ok(Self { decoder: contained("a FLAC header", new)?, channels: info.channels })
    }

    /// Whether `bytes` start with a whole block, less its checksum.
    pub fn decodes(&mut self, bytes: &[u8]) -> bool {
        self.decode_block(bytes, &mut Vec::new()).is_ok()
    }

    /// Whether the block that `bytes` start with has the right checksum. This is for the last block of a file, whose end
    /// no header marks, and which tags may follow.
    ///
    /// A checksum of 16 bits comes right by chance once in 64 KiB. So it only counts just after the coded samples: where
    /// the bytes before it decode, and one byte fewer does not.
    pub fn is_intact(&mut self, bytes: &[u8]) -> bool {
        let mut checksum = BLOCK_CRC.digest();
        let comes_right = |end: &usize| {
            checksum.update(&bytes[end - 1..*end]);
            checksum.clone().finalize() == 0
        };
        let ends: Vec<usize> = (1..=bytes.len()).filter(comes_right).collect();
        let without_checksum = |end: usize| &bytes[..end.saturating_sub(CHECKSUM_BYTES)];
        let first = ends.partition_point(|&end| !self.decodes(without_checksum(end)));
        ends.get(first).is_some_and(|&end| !self.decodes(without_checksum(end - 1)))
    }

    /// Replaces `out` with the frames of the block that `bytes` start with.
    pub fn decode_block(&mut self, bytes: &[u8], out: &mut Vec<f32>) -> Result<(), FileError> {
        contained("a FLAC frame", || {
            if FlacBlockHeader::parse(bytes).is_none_or(|header| header.channels != self.channels) {
                return Err("its header does not fit the stream".into());
            }
            let packet = PacketRef::new(0, Timestamp::new(0), Duration::new(0), bytes);
            let GenericAudioBufferRef::S32(planes) = self.decoder.decode_ref(&packet)? else {
                return Err("its samples are not integers".into());
            };
            let plane = |channel: usize| planes.plane(channel).unwrap_or_default();
            out.resize(planes.frames() * self.channels, 0.0);
            crate::files::speakers::interleave(self.channels, plane, from_i32, out);
            Ok(())
        })
    }
}
