//! Finds the Vorbis streams that follow one another in an Ogg file, by reading all its pages once.
//!
//! Bisection would read less, but it misses damage, and cannot tell apart streams that share a serial number.

use super::FileError;
use super::ogg::{Pages, Place};

/// Far more than the songs in a day's recording of a radio station.
const MAX_STREAMS: usize = 1000;
/// A seek decodes from a mark on. They are at least so many bytes apart, and at most so many.
const MARK_SPACING: u64 = 8192;
const MAX_MARKS: u64 = 2048;

/// A packet, and the granule position at which the sound of the one after it starts.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub place: Place,
    pub granule: i64,
}

pub(super) struct Stream {
    pub start: Place,
    pub last_granule: i64,
    /// In order of granule.
    pub marks: Vec<Mark>,
    serial: u32,
    sequence: u32,
    has_ended: bool,
}

pub(super) fn survey(pages: &mut Pages, file_size: u64) -> Result<Vec<Stream>, FileError> {
    let spacing = MARK_SPACING.max(file_size / MAX_MARKS);
    let mut streams = Vec::<Stream>::new();
    // Streams that play together, such as a video's, start together. Of each such group, the first Vorbis is taken.
    let (mut group, mut is_starting, mut is_taken, mut other) = (Vec::new(), false, false, None);
    while pages.advance()? {
        let (serial, start, sequence) = (pages.serial(), pages.place(), pages.sequence());
        if pages.starts_stream() {
            if !is_starting {
                (group, is_taken) = (Vec::new(), false);
            }
            group.push(serial);
            if !is_taken && pages.body().starts_with(b"\x01vorbis") {
                streams.push(Stream { start, last_granule: 0, marks: Vec::new(), serial, sequence, has_ended: false });
                is_taken = true;
            }
            other = other.or(codec_name(pages.body()));
        } else if !group.contains(&serial) {
            return Err(FileError::Damaged(format!("the Ogg page at byte {} is of no stream", start.page)));
        } else if let Some(stream) = streams.last_mut().filter(|stream| is_taken && stream.serial == serial) {
            stream.add(pages, spacing)?;
        }
        is_starting = pages.starts_stream();
        if streams.len().max(group.len()) > MAX_STREAMS {
            return Err(FileError::Unsupported(format!("an Ogg file of more than {MAX_STREAMS} streams")));
        }
    }
    streams.iter_mut().for_each(|stream| stream.marks.shrink_to_fit());
    match streams.last() {
        None if group.is_empty() => return Err(FileError::damaged("it ends within its first Ogg page")),
        None => return Err(FileError::Unsupported(other.unwrap_or("an Ogg file with no Vorbis stream").into())),
        Some(last) if !last.has_ended => log::warn!("the file is cut short: its last Ogg page is missing"),
        Some(_) => {}
    }
    Ok(streams)
}

fn codec_name(first_packet: &[u8]) -> Option<&'static str> {
    let known = [(&b"OpusHead"[..], "Ogg Opus"), (b"\x7FFLAC", "Ogg FLAC"), (b"Speex", "Ogg Speex")];
    known.into_iter().find_map(|(signature, name)| first_packet.starts_with(signature).then_some(name))
}

impl Stream {
    fn add(&mut self, page: &Pages, spacing: u64) -> Result<(), FileError> {
        if self.has_ended {
            return Ok(());
        }
        let offset = page.place().page;
        // A recording of a broadcast has the headers, and then goes on from wherever the broadcast was.
        if page.sequence() != self.sequence.wrapping_add(1) && self.last_granule > 0 {
            return Err(FileError::Damaged(format!("an Ogg page is missing before byte {offset}")));
        }
        (self.sequence, self.has_ended) = (page.sequence(), page.ends_stream());
        let Some(granule) = page.granule().filter(|&granule| granule > self.last_granule) else { return Ok(()) };
        self.last_granule = granule;
        // The granule of the last page is cut to the sound's length, so it is not where a packet ends.
        let is_due =
            !self.has_ended && offset - self.marks.last().map_or(self.start, |mark| mark.place).page >= spacing;
        self.marks.extend(page.last_packet().filter(|_| is_due).map(|place| Mark { place, granule }));
        Ok(())
    }
}
