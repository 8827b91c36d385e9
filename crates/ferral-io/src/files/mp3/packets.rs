//! Finds the packets of an MPEG audio file, among the tags and the junk that such files have.
//!
//! MPEG calls a packet a frame. Here, as everywhere in Ferral, a frame is one sample of each channel.

use crate::files::bytes::big_endian;
use crate::files::{FileBytes, FileError, id3};
use std::ops::RangeInclusive;

/// In kbit/s, for the codes 1 to 14.
const MPEG1_BIT_RATES: [[u16; 14]; 3] = [
    [32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448],
    [32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384],
    [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
];
/// For layer 1, and for the other two.
const MPEG2_BIT_RATES: [[u16; 14]; 2] = [
    [32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256],
    [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
];
/// One sequence of bytes in 4,000 looks like a header. After junk, it takes so many packets in a row to be believed.
const RUN_PACKETS: usize = 4;
/// The sizes that the decoder takes for a packet in free format: up to 700 kbit/s at 44.1 kHz. No other is as large.
const FREE_SIZES: RangeInclusive<usize> = 24..=2302;
/// Holds a run, and the start of a tag after it.
const RUN_BYTES: usize = RUN_PACKETS * (*FREE_SIZES.end() + 1) + id3::HEADER_BYTES;

#[derive(Clone, Copy)]
pub struct MpegHeader {
    pub layer: u8,
    pub rate: u32,
    pub channels: usize,
    pub frames: usize,
    /// Of the whole packet.
    pub size: usize,
    /// In *free format*, whose bit rate is not one of the standard's and is not stated: the size without padding.
    pub free_size: Option<usize>,
}

impl MpegHeader {
    /// The header that `bytes` start with, if they do. It must be in free format if and only if `free_size` is given.
    fn parse(bytes: &[u8], free_size: Option<usize>) -> Option<Self> {
        let [0xFF, kind @ 0xE0..=0xFF, rates, mode, ..] = *bytes else { return None };
        let layer = 4 - (kind >> 1 & 3);
        let (bit_rates, rate_divisor) = match (kind >> 3 & 3, layer) {
            (3, 1..=3) => (&MPEG1_BIT_RATES[usize::from(layer) - 1], 1),
            (2, 1..=3) => (&MPEG2_BIT_RATES[usize::from(layer > 1)], 2),
            (0, 3) => (&MPEG2_BIT_RATES[1], 4),
            _ => return None,
        };
        let rate = [44_100, 48_000, 32_000].get(usize::from(rates >> 2 & 3))? / rate_divisor;
        let (frames, unit_bytes) = match layer {
            1 => (384, 4),
            3 if rate_divisor > 1 => (576, 1),
            _ => (1152, 1),
        };
        let padding = usize::from(rates >> 1 & 1);
        let units = match (usize::from(rates >> 4), free_size) {
            (0, Some(size)) if layer == 3 => size,
            (code @ 1..=14, None) => frames / 8 / unit_bytes * 1000 * usize::from(bit_rates[code - 1]) / rate as usize,
            _ => return None,
        };
        let size = (units + padding) * unit_bytes;
        Some(Self { layer, rate, channels: if mode >> 6 == 3 { 1 } else { 2 }, frames, size, free_size })
    }

    /// Whether one decoder can go on from this packet to the other. Mono and stereo ones may be mixed.
    pub fn is_like(&self, other: &Self) -> bool {
        self.layer == other.layer && self.rate == other.rate
    }
}

/// Whether `bytes` start with enough packets in a row. Fewer will do if they are all that the file has left, but for
/// a tag: two, or one where a packet is expected.
fn starts_run(mut bytes: &[u8], is_expected: bool, free_size: Option<usize>) -> Option<MpegHeader> {
    let first = MpegHeader::parse(bytes, free_size)?;
    let mut count = 0;
    while let Some(rest) =
        MpegHeader::parse(bytes, free_size).filter(|next| next.is_like(&first)).and_then(|next| bytes.get(next.size..))
        && count < RUN_PACKETS
    {
        bytes = rest;
        count += 1;
    }
    let is_at_end = bytes.is_empty() || bytes.starts_with(b"TAG") || bytes.starts_with(b"APETAGEX");
    (count == RUN_PACKETS || (is_at_end && count + usize::from(is_expected) >= 2)).then_some(first)
}

/// The first packet of a file. One in free format is only known at the very start, by the size at which it starts a run.
pub fn find_first(file: &mut FileBytes, max_junk: u64) -> Result<Option<(u64, MpegHeader)>, FileError> {
    let bytes = file.get(0, RUN_BYTES)?;
    match FREE_SIZES.into_iter().find_map(|size| starts_run(bytes, false, Some(size))) {
        Some(header) => Ok(Some((0, header))),
        None => find_run(file, 0, max_junk, None),
    }
}

/// The first run of packets from `start` on, past any tags and up to `max_junk` other bytes.
fn find_run(
    file: &mut FileBytes,
    mut start: u64,
    max_junk: u64,
    free_size: Option<usize>,
) -> Result<Option<(u64, MpegHeader)>, FileError> {
    let mut offset = start;
    while offset < file.size() && offset - start <= max_junk {
        let bytes = file.get(offset, RUN_BYTES)?;
        if let Some(header) = starts_run(bytes, offset == start, free_size) {
            return Ok(Some((offset, header)));
        }
        if let Some(size) = id3::tag_size(bytes).filter(|_| offset == start) {
            start += size;
            offset = start;
        } else {
            offset += 1 + memchr::memchr(0xFF, &bytes[1..]).unwrap_or(bytes.len() - 1) as u64;
        }
    }
    Ok(None)
}

/// The packet at `offset` if it is like `first`, or else the start of the next run.
pub fn find_next(
    file: &mut FileBytes,
    offset: u64,
    first: &MpegHeader,
) -> Result<Option<(u64, MpegHeader)>, FileError> {
    match MpegHeader::parse(file.get(offset, 4)?, first.free_size).filter(|header| header.is_like(first)) {
        Some(header) => Ok((offset + header.size as u64 <= file.size()).then_some((offset, header))),
        None => find_run(file, offset, u64::MAX, first.free_size),
    }
}

/// What an encoder says of its stream, in a first packet that has no sound.
#[derive(Default)]
pub struct EncoderInfo {
    /// The number of packets after this one.
    pub packets: Option<u64>,
    /// The frames that the encoder added before the sound, and after it.
    pub delay_and_padding: Option<(u64, u64)>,
}

impl EncoderInfo {
    /// Reads a Xing header, with the part that LAME and ffmpeg add to it, or Fraunhofer's VBRI header.
    pub fn parse(header: &MpegHeader, packet: &[u8]) -> Option<Self> {
        // It comes where the side information would end.
        let start = match (header.frames, header.channels) {
            _ if header.layer != 3 => return None,
            (1152, 2) => 36,
            (576, 1) => 13,
            _ => 21,
        };
        if packet.get(36..40) == Some(b"VBRI") {
            return Some(Self::default());
        }
        let xing = packet.get(start..).filter(|rest| rest.starts_with(b"Xing") || rest.starts_with(b"Info"))?;
        // Each flag stands for a field: the packets, the bytes, a seek table and a quality.
        let flags = big_endian(xing, 4, 4);
        let fields = [(1, 4), (2, 4), (4, 100), (8, 4)].into_iter().filter(|(flag, _)| flags & flag != 0);
        let lame = xing.get(8 + fields.map(|(_, size)| size).sum::<usize>()..);
        let lame = lame.filter(|lame| lame.len() >= 24 && lame[0].is_ascii_alphabetic());
        Some(Self {
            packets: (flags & 1 != 0).then(|| big_endian(xing, 8, 4)),
            delay_and_padding: lame.map(|lame| (big_endian(lame, 21, 2) >> 4, big_endian(lame, 22, 2) & 0xFFF)),
        })
    }
}
