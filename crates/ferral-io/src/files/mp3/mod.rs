//! MP3 files, and MPEG audio of layers 1 and 2. Opening one walks its packets, to count and index them.

mod packets;

use super::seek_index::SeekIndex;
use super::speakers::Arrangement;
use super::tags::SoundTags;
use super::{Codec, FileBytes, FileError, OpenedFile};
use ferral_dsp::pcm::sanitized;
use nanomp3_core::{DecodeError, Decoder, MAX_SAMPLES_PER_FRAME};
use packets::{EncoderInfo, MpegHeader};
use std::borrow::Cow;
use std::sync::Arc;

/// How far into a file its first packet is looked for.
const MAX_LEADING_JUNK: u64 = 256 << 10;
/// Any decoder of layer 3 gives its sound so many frames late.
const DECODER_DELAY: u64 = 529;
/// A packet's sound overlaps that of so many before it.
const OVERLAP_PACKETS: usize = 2;
/// A packet's data may start so many bytes back, in the spare room of earlier ones: the bit reservoir.
const RESERVOIR_BYTES: usize = 511;
/// A packet's header, checksum and side information, which are no part of that room, take at most so many bytes.
const MAX_OVERHEAD_BYTES: usize = 38;
/// Enough for the overlap and the reservoir at the lowest bit rate.
const MAX_PRIMING_PACKETS: usize = 100;

/// What all the readers of one file share.
struct MpegStream {
    first: MpegHeader,
    /// Two if any packet is stereo.
    channels: usize,
    packets: u64,
    /// The decoded frames that come before the sound.
    skipped_frames: u64,
    /// The offsets of packets, by their numbers.
    index: SeekIndex<u64>,
}

/// `None` if the file has no MPEG audio near its start.
pub(super) fn open(mut file: FileBytes, tags: &SoundTags) -> Result<Option<OpenedFile>, FileError> {
    let Some((mut start, first)) = packets::find_first(&mut file, MAX_LEADING_JUNK)? else { return Ok(None) };
    let info = EncoderInfo::parse(&first, file.get(start, first.size)?);
    if info.is_some() {
        start += first.size as u64;
    }
    let info = info.unwrap_or_default();
    let mut stream = scan(&mut file, start, first, info.packets)?;

    let mut end = stream.packets * first.frames as u64;
    // Converters copy the comment of iTunes along with the other tags, so it only counts if it adds up.
    let tagged = tags.gapless_frames.filter(|counts| counts.iter().copied().fold(0, u64::saturating_add) == end);
    if let Some((delay, padding)) = info.delay_and_padding.or(tagged.map(|[delay, padding, _]| (delay, padding))) {
        stream.skipped_frames = delay + DECODER_DELAY;
        // A file that was cut, or joined to another, no longer ends with that padding.
        if info.packets.is_none_or(|stated| stated == stream.packets) {
            end = end.saturating_sub(padding.saturating_sub(DECODER_DELAY));
        }
    }
    Ok(Some(OpenedFile {
        arrangement: Arrangement::of(stream.channels, 0)?,
        rate: first.rate,
        frames: end.saturating_sub(stream.skipped_frames),
        loop_points: None,
        is_float: false,
        codec: MpegCodec::boxed(file.fork(), Arc::new(stream)),
    }))
}

fn scan(file: &mut FileBytes, start: u64, first: MpegHeader, stated: Option<u64>) -> Result<MpegStream, FileError> {
    let index = SeekIndex::new(file.size());
    let mut stream = MpegStream { first, channels: first.channels, packets: 0, skipped_frames: 0, index };
    let mut expected = start;
    let mut first_gap = None;
    while let Some((offset, header)) = packets::find_next(file, expected, &first)? {
        if !header.is_like(&first) {
            return Err(FileError::Unsupported("MPEG audio that changes its rate or layer".into()));
        }
        if offset != expected {
            first_gap.get_or_insert(file.absolute(expected));
        }
        stream.index.offer(offset, offset, stream.packets as i64);
        stream.channels = stream.channels.max(header.channels);
        stream.packets += 1;
        expected = offset + header.size as u64;
    }
    // Recordings of broadcasts, and files that were joined, have junk between packets. So a gap shows damage only if
    // the encoder counted more packets than there are.
    match (first_gap, stated.filter(|&stated| stream.packets < stated)) {
        (Some(gap), Some(_)) => return Err(FileError::Damaged(format!("MPEG frames are missing at byte {gap}"))),
        (Some(gap), None) => log::warn!("the file has something other than sound at byte {gap}, which is skipped"),
        (None, Some(stated)) => log::warn!("the file is cut short: it has {} of its {stated} frames", stream.packets),
        (None, None) => {}
    }
    Ok(stream)
}

struct MpegCodec {
    file: FileBytes,
    stream: Arc<MpegStream>,
    /// Made by each seek.
    decoder: Option<Box<Decoder>>,
    /// Where the next packet is looked for, and its number.
    offset: u64,
    packet: u64,
}

impl MpegCodec {
    fn boxed(file: FileBytes, stream: Arc<MpegStream>) -> Box<dyn Codec> {
        Box::new(Self { file, stream, decoder: None, offset: 0, packet: 0 })
    }

    /// Moves past the next packet, and says where it was.
    fn advance(&mut self) -> Result<(u64, MpegHeader), FileError> {
        let found = packets::find_next(&mut self.file, self.offset, &self.stream.first)?;
        let (offset, header) = found.ok_or_else(FileError::changed)?;
        self.offset = offset + header.size as u64;
        self.packet += 1;
        Ok((offset, header))
    }

    fn decode_packet(&mut self, offset: u64, header: MpegHeader, out: &mut Vec<f32>) -> Result<(), FileError> {
        let mut packet = Cow::Borrowed(self.file.get(offset, header.size)?);
        // A decoder learns the size of packets in free format from the distances between the first three headers.
        if self.decoder.is_none() && header.free_size.is_some() {
            packet = packet.repeat(3).into();
        }
        let decoder = self.decoder.get_or_insert_with(new_decoder);
        let channels = self.stream.channels;
        out.resize(MAX_SAMPLES_PER_FRAME, 0.0);
        match decoder.decode(&packet, out).1 {
            Ok(_) => {}
            // Its data starts before the place that was sought, or before where a recording starts.
            Err(DecodeError::ReservoirUnavailable(_)) => out.fill(0.0),
            Err(_) => {
                let at = self.file.absolute(offset);
                return Err(FileError::Damaged(format!("the MPEG frame at byte {at} cannot be decoded")));
            }
        }
        if header.channels < channels {
            for at in (0..2 * header.frames).rev() {
                out[at] = out[at / 2];
            }
        }
        out.truncate(header.frames * channels);
        out.iter_mut().for_each(|sample| *sample = sanitized(*sample));
        Ok(())
    }
}

/// Not inlined, so that its 22 KB are on the caller's stack only while it is made.
#[inline(never)]
fn new_decoder() -> Box<Decoder> {
    Box::new(const { Decoder::new() })
}

impl Codec for MpegCodec {
    fn decode(&mut self, out: &mut Vec<f32>) -> Result<(), FileError> {
        let first_frame = self.packet * self.stream.first.frames as u64;
        let (offset, header) = self.advance()?;
        self.decode_packet(offset, header, out)?;
        let skipped = self.stream.skipped_frames.saturating_sub(first_frame).min(header.frames as u64);
        out.drain(..skipped as usize * self.stream.channels);
        Ok(())
    }

    fn seek(&mut self, frame: u64) -> Result<u64, FileError> {
        let packet_frames = self.stream.first.frames as u64;
        let target = (frame + self.stream.skipped_frames) / packet_frames;
        let latest_start = target.saturating_sub(MAX_PRIMING_PACKETS as u64);
        let (offset, packet) = self.stream.index.before(latest_start as i64).expect("the first packet is in the index");
        self.offset = offset;
        self.packet = packet as u64;
        let mut passed = Vec::new();
        while self.packet < target {
            passed.push(self.advance()?);
        }

        // The packets that overlap the target are decoded too, and before them those that hold their reservoir.
        let mut first = passed.len().saturating_sub(OVERLAP_PACKETS);
        let earliest = passed.len().saturating_sub(MAX_PRIMING_PACKETS);
        let mut room = 0;
        while first > earliest && room < RESERVOIR_BYTES {
            first -= 1;
            room += passed[first].1.size.saturating_sub(MAX_OVERHEAD_BYTES);
        }
        self.decoder = None;
        let mut unheard = Vec::new();
        for &(offset, header) in &passed[first..] {
            self.decode_packet(offset, header, &mut unheard)?;
        }
        Ok((target * packet_frames).saturating_sub(self.stream.skipped_frames))
    }

    fn fork(&self) -> Box<dyn Codec> {
        Self::boxed(self.file.fork(), Arc::clone(&self.stream))
    }
}
