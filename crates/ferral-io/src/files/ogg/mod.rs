//! Ogg files: a chain of streams played as one, cut to the lengths that their granule positions give.
//!
//! A granule position counts frames. Each page gives the one at which its last whole packet ends.

mod chain;
#[cfg(feature = "flac")]
mod flac;
#[cfg(feature = "opus")]
mod opus;
#[cfg(feature = "opus")]
mod opus_stream;
mod pages;
#[cfg(feature = "vorbis")]
mod vorbis;

use super::speakers::Arrangement;
use super::tags::SoundTags;
use super::{Codec, FileBytes, FileError, OpenedFile};
use chain::OggStream;
use pages::{OggPages, PacketPosition};
use std::ops::Range;
use std::sync::Arc;

/// A stream that lacks no more frames than this, of those that it claims, is filled with silence: encoders have
/// been that far out.
const MAX_MISSING_FRAMES: i64 = 8192;

/// How one codec is carried in Ogg.
struct OggMapping {
    /// What its first packet starts with.
    signature: &'static [u8],
    /// Reads the packets that come before the sound.
    read_headers: fn(&mut OggPages) -> Result<StreamHeaders, FileError>,
    /// Whether the first packet after a seek gives no frames, because each overlaps the one before.
    packets_overlap: bool,
    /// The frames after a seek that are not yet right.
    pre_roll: i64,
}

const MAPPINGS: &[OggMapping] = &[
    #[cfg(feature = "vorbis")]
    vorbis::MAPPING,
    #[cfg(feature = "opus")]
    opus::MAPPING,
    #[cfg(feature = "flac")]
    flac::MAPPING,
];

struct StreamHeaders {
    arrangement: Arrangement,
    rate: u32,
    is_float: bool,
    /// The frames at the start that are only the encoder's delay.
    pre_skip: i64,
    tags: SoundTags,
    new_decoder: Box<DecoderFactory>,
}

type DecoderFactory = dyn Fn() -> Result<Box<dyn PacketDecoder>, FileError> + Send + Sync;

trait PacketDecoder: Send + Sync {
    /// Replaces `out` with a packet's frames, finite, and with their channels in the order of a WAV file.
    fn decode(&mut self, packet: &[u8], out: &mut Vec<f32>) -> Result<(), FileError>;

    /// Forgets the packets so far.
    fn reset(&mut self);

    /// How many frames the next packet has, if that shows without decoding it.
    fn frames_in(&self, packet: &[u8]) -> Option<usize>;

    /// Passes over a packet, before any has been decoded. In Vorbis, its size bears on the frames of the next.
    fn skip(&mut self, _packet: &[u8]) {}
}

/// For each number of channels, the channel of Vorbis or Opus that is at each place of a WAV frame.
const WAV_ORDERS: [&[usize]; 8] = [
    &[0],
    &[0, 1],
    &[0, 2, 1],
    &[0, 1, 2, 3],
    &[0, 2, 1, 3, 4],
    &[0, 2, 1, 5, 3, 4],
    &[0, 2, 1, 6, 5, 3, 4],
    &[0, 2, 1, 7, 5, 6, 3, 4],
];

/// One stream of the chain, ready to play.
struct ChainLink {
    stream: OggStream,
    headers: StreamHeaders,
    first_packet: PacketPosition,
    /// The granule position of the first frame that its packets give. Frames before 0 are not played.
    first_granule: i64,
    /// Where it is in the whole file.
    frames: Range<u64>,
}

impl ChainLink {
    /// Reads the headers and the first page of sound of a stream that starts at the frame `start` of the file.
    fn read(pages: &mut OggPages, stream: OggStream, start: u64) -> Result<Self, FileError> {
        pages.go_to(stream.start)?;
        let headers = (stream.mapping.read_headers)(pages)?;
        let first_packet = pages.position();
        let first_granule = first_granule(pages, &headers)?.unwrap_or(stream.last_granule);
        let mut link = Self { stream, headers, first_packet, first_granule, frames: start..start };
        if link.stream.last_granule >= 1 << 62 {
            return Err(FileError::damaged("its length is impossible"));
        }
        link.frames.end += (link.stream.last_granule - link.origin()).max(0) as u64;
        if link.frames.end >= 1 << 48 {
            return Err(FileError::damaged("its length is impossible"));
        }
        Ok(link)
    }

    /// The granule position of the first frame that is played.
    fn origin(&self) -> i64 {
        self.first_granule.max(0).saturating_add(self.headers.pre_skip)
    }
}

/// Counts back from the first page of sound to where the stream starts: later than 0 if it was cut from a broadcast,
/// earlier if its start was trimmed. If that page is also the last, what is trimmed is the end.
fn first_granule(pages: &mut OggPages, headers: &StreamHeaders) -> Result<Option<i64>, FileError> {
    let mut decoder = (headers.new_decoder)()?;
    let mut packet = Vec::new();
    let mut frames = 0;
    while pages.read_packet(&mut packet)? {
        if let Some(count) = decoder.frames_in(&packet) {
            decoder.skip(&packet);
            frames += count as i64;
        } else {
            // It is empty or damaged, and the decoder says which.
            decoder.decode(&packet, &mut Vec::new())?;
        }
        if let Some(granule) = pages.granule().filter(|_| pages.is_spent() && frames > 0) {
            return Ok(Some(if pages.ends_stream() { (granule - frames).max(0) } else { granule - frames }));
        }
    }
    Ok(None)
}

pub(super) fn open(file: FileBytes) -> Result<OpenedFile, FileError> {
    let mut pages = OggPages::new(file.fork());
    let mut links: Vec<ChainLink> = Vec::new();
    for stream in chain::scan(&mut pages, file.size())? {
        let link = ChainLink::read(&mut pages, stream, links.last().map_or(0, |last| last.frames.end))?;
        let differs = |first: &ChainLink| {
            first.headers.rate != link.headers.rate || first.headers.arrangement != link.headers.arrangement
        };
        if links.first().is_some_and(differs) {
            return Err(FileError::Unsupported("chained Ogg that changes its rate or channels".into()));
        }
        links.push(link);
    }
    let first = &links[0].headers;
    Ok(OpenedFile {
        arrangement: first.arrangement.clone(),
        rate: first.rate,
        frames: links[links.len() - 1].frames.end,
        loop_points: first.tags.loop_points(first.rate),
        is_float: links.iter().any(|link| link.headers.is_float),
        codec: OggCodec::boxed(pages.fork(), links.into()),
    })
}

struct OggCodec {
    pages: OggPages,
    links: Arc<[ChainLink]>,
    /// The link that `pages` and `decoder` are in.
    link: usize,
    /// Made by the first seek.
    decoder: Option<Box<dyn PacketDecoder>>,
    /// Of the next frame that the decoder gives.
    granule: i64,
    packet: Vec<u8>,
    /// Whether a seek has read `packet`, and left it to be decoded.
    is_packet_waiting: bool,
}

impl OggCodec {
    fn boxed(pages: OggPages, links: Arc<[ChainLink]>) -> Box<dyn Codec> {
        Box::new(Self {
            pages,
            links,
            link: 0,
            decoder: None,
            granule: 0,
            packet: Vec::new(),
            is_packet_waiting: false,
        })
    }
}

impl Codec for OggCodec {
    fn decode(&mut self, out: &mut Vec<f32>) -> Result<(), FileError> {
        if self.granule >= self.links[self.link].stream.last_granule {
            self.seek(self.links[self.link].frames.end)?;
        }
        let link = &self.links[self.link];
        let channels = link.headers.arrangement.file_channels();
        let left = link.stream.last_granule - self.granule;
        if let Some(decoder) = &mut self.decoder
            && (std::mem::take(&mut self.is_packet_waiting) || self.pages.read_packet(&mut self.packet)?)
        {
            decoder.decode(&self.packet, out)?;
        } else if left <= MAX_MISSING_FRAMES {
            *out = vec![0.0; left as usize * channels];
        } else {
            return Err(FileError::Damaged(format!("a stream has {left} frames fewer than it claims")));
        }
        let frames = ((out.len() / channels) as i64).min(left);
        out.truncate(frames as usize * channels);
        out.drain(..(link.origin() - self.granule).clamp(0, frames) as usize * channels);
        self.granule += frames;
        Ok(())
    }

    fn seek(&mut self, frame: u64) -> Result<u64, FileError> {
        let index = self.links.partition_point(|link| link.frames.end <= frame);
        let link = &self.links[index];
        let decoder = match &mut self.decoder {
            Some(decoder) if index == self.link => {
                decoder.reset();
                decoder
            }
            other => other.insert((link.headers.new_decoder)()?),
        };
        self.link = index;

        let latest_start = link.origin() + (frame - link.frames.start) as i64 - link.stream.mapping.pre_roll;
        let point = link.stream.index.before(latest_start).filter(|(_, granule)| *granule > link.origin());
        let (position, granule) = point.unwrap_or((link.first_packet, link.first_granule));
        self.pages.go_to(position)?;
        self.granule = granule;
        // A page can hold a second of sound. The packets of it that end too early to matter are not decoded.
        loop {
            self.is_packet_waiting = self.pages.read_packet(&mut self.packet)?;
            match decoder.frames_in(&self.packet).map(|frames| self.granule + frames as i64) {
                Some(end) if self.is_packet_waiting && end <= latest_start => self.granule = end,
                _ => break,
            }
            decoder.skip(&self.packet);
        }
        Ok(link.frames.start + (self.granule - link.origin()).max(0) as u64)
    }

    fn fork(&self) -> Box<dyn Codec> {
        Self::boxed(self.pages.fork(), Arc::clone(&self.links))
    }
}
