//! Ogg Vorbis files: a chain of streams played as one, cut to the lengths that their granule positions give.

use super::chain::{Stream, survey};
use super::compact::SETTLING;
use super::ogg::{Pages, Place};
use super::packets::PacketDecoder;
use super::{Arrangement, Codec, Contents, FileError, Reader, comments, number};
use std::ops::Range;
use std::sync::Arc;

/// A stream that lacks no more frames than this, of those that it claims, is filled with silence: encoders have
/// been that far out.
const LONGEST_BLOCK: i64 = 8192;

/// One stream of the chain.
struct Link {
    stream: Stream,
    identification: Vec<u8>,
    setup: Vec<u8>,
    audio: Place,
    /// The granule position of the first frame that its packets give. Frames before 0 are not played.
    first_granule: i64,
    /// Where it is in the whole file.
    frames: Range<u64>,
}

impl Link {
    /// Reads the headers and the first page of sound, and gives the packet of comments too.
    fn read(pages: &mut Pages, stream: Stream, start: u64) -> Result<(Self, Vec<u8>), FileError> {
        pages.go_to(stream.start)?;
        let mut headers = [const { Vec::new() }; 3];
        for header in &mut headers {
            if !pages.read_packet(header)? {
                return Err(FileError::damaged("it ends within its Vorbis headers"));
            }
        }
        let [identification, comments, setup] = headers;
        // The decoders rely on this check of the channels.
        Arrangement::of(number(&identification, 11, 1) as usize, 0)?;
        let mut decoder = PacketDecoder::new(&identification, &setup, false)?;
        let audio = pages.place();

        // The first granule tells where the stream starts: later than 0 if it was cut from a broadcast, earlier if
        // its start was trimmed. If that is also the last granule, what is trimmed is the end.
        let (mut packet, mut frames, mut decoded, mut first_granule) = (Vec::new(), Vec::new(), 0, stream.last_granule);
        while pages.read_packet(&mut packet)? {
            decoder.decode(&packet, &mut frames)?;
            decoded += (frames.len() / usize::from(identification[11])) as i64;
            if let Some(granule) = pages.granule().filter(|_| pages.is_spent() && decoded > 0) {
                first_granule = if pages.ends_stream() { (granule - decoded).max(0) } else { granule - decoded };
                break;
            }
        }
        let length = (stream.last_granule - first_granule.max(0)).max(0) as u64;
        let end = start.checked_add(length).filter(|&end| end < 1 << 48);
        let end = end.ok_or(FileError::damaged("its length is impossible"))?;
        Ok((Self { stream, identification, setup, audio, first_granule, frames: start..end }, comments))
    }

    /// The number of channels and the rate.
    fn form(&self) -> (usize, u32) {
        (self.identification[11].into(), number(&self.identification, 12, 4) as u32)
    }

    /// The granule position of the first frame that is played.
    fn origin(&self) -> i64 {
        self.first_granule.max(0)
    }
}

pub(super) fn open(reader: Reader, file: Range<u64>) -> Result<Contents, FileError> {
    let mut pages = Pages::new(reader, file.start)?;
    let (mut links, mut loop_points) = (Vec::<Link>::new(), None);
    for stream in survey(&mut pages, file.end)? {
        let (link, comments) = Link::read(&mut pages, stream, links.last().map_or(0, |last| last.frames.end))?;
        match links.first().map(Link::form) {
            None => loop_points = comments::loop_points(&comments, link.form().1),
            Some(form) if form == link.form() => {}
            Some(_) => return Err(FileError::Unsupported("chained Ogg that changes its rate or channels".into())),
        }
        links.push(link);
    }
    let ((channels, rate), frames) = (links[0].form(), links[links.len() - 1].frames.end);
    let codec = Vorbis::boxed(pages, links.into(), false);
    Ok(Contents { codec, arrangement: Arrangement::of(channels, 0)?, rate, frames, loop_points, is_float: false })
}

struct Vorbis {
    pages: Pages,
    links: Arc<[Link]>,
    /// The link that `pages` and `decoder` are in.
    at: usize,
    /// Made by the first seek.
    decoder: Option<PacketDecoder>,
    is_hurried: bool,
    /// Of the next frame that the decoder gives.
    granule: i64,
    packet: Vec<u8>,
}

impl Vorbis {
    fn boxed(pages: Pages, links: Arc<[Link]>, is_hurried: bool) -> Box<dyn Codec> {
        Box::new(Self { pages, links, at: 0, decoder: None, is_hurried, granule: 0, packet: Vec::new() })
    }
}

impl Codec for Vorbis {
    fn decode(&mut self, out: &mut Vec<f32>) -> Result<(), FileError> {
        if self.granule >= self.links[self.at].stream.last_granule {
            self.seek(self.links[self.at].frames.end)?;
        }
        let link = &self.links[self.at];
        let (channels, left) = (link.form().0, link.stream.last_granule.saturating_sub(self.granule));
        if let Some(decoder) = &mut self.decoder
            && self.pages.read_packet(&mut self.packet)?
        {
            decoder.decode(&self.packet, out)?;
        } else if left <= LONGEST_BLOCK {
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
        let at = self.links.partition_point(|link| link.frames.end <= frame);
        let link = &self.links[at];
        match &mut self.decoder {
            Some(decoder) if at == self.at => decoder.reset(),
            decoder => {
                (*decoder, self.at) =
                    (Some(PacketDecoder::new(&link.identification, &link.setup, self.is_hurried)?), at)
            }
        }
        let (marks, target) = (&link.stream.marks, link.origin() + (frame - link.frames.start) as i64);
        let before = marks[..marks.partition_point(|mark| mark.granule <= target - SETTLING)].last();
        let mark = before.filter(|mark| mark.granule > link.origin());
        self.pages.go_to(mark.map_or(link.audio, |mark| mark.place))?;
        self.granule = mark.map_or(link.first_granule, |mark| mark.granule);
        Ok(link.frames.start + (self.granule.max(0) - link.origin()) as u64)
    }

    fn fork(&self, is_hurried: bool) -> Box<dyn Codec> {
        Self::boxed(self.pages.fork(), Arc::clone(&self.links), is_hurried)
    }
}
