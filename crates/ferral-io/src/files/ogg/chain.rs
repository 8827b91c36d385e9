//! Finds the streams of sound that follow one another in an Ogg file, by reading all its pages once.
//!
//! Bisection would read less, but it misses damage, and cannot tell apart streams that share a serial number.

use super::pages::{OggPages, PacketPosition};
use super::{MAPPINGS, OggMapping};
use crate::files::FileError;
use crate::files::seek_index::SeekIndex;

/// Far more than the songs in a day's recording of a radio station.
const MAX_STREAMS: usize = 1000;

pub(super) struct OggStream {
    pub mapping: &'static OggMapping,
    pub start: PacketPosition,
    pub last_granule: i64,
    /// Packets, each with the granule position of the first frame that comes of decoding from there.
    pub index: SeekIndex<PacketPosition>,
    serial: u32,
    /// Of its last page so far.
    sequence: u32,
    has_ended: bool,
}

/// Streams that play together, such as a video's, start together, as a group. Of each group, the first stream that
/// can be decoded is taken.
pub(super) fn scan(pages: &mut OggPages, file_size: u64) -> Result<Vec<OggStream>, FileError> {
    let mut streams: Vec<OggStream> = Vec::new();
    let mut group_serials = Vec::new();
    let mut is_group_starting = false;
    let mut is_group_taken = false;
    let mut other_codec = None;
    while pages.advance()? {
        let serial = pages.serial();
        if pages.starts_stream() {
            if !is_group_starting {
                group_serials.clear();
                is_group_taken = false;
            }
            group_serials.push(serial);
            let mapping = MAPPINGS.iter().find(|mapping| pages.body().starts_with(mapping.signature));
            if let Some(mapping) = mapping.filter(|_| !is_group_taken) {
                streams.push(OggStream::new(mapping, pages, file_size));
                is_group_taken = true;
            }
            other_codec = other_codec.or(codec_name(pages.body()));
        } else if !group_serials.contains(&serial) {
            return Err(pages.damage("is of no stream"));
        } else if let Some(stream) = streams.last_mut().filter(|stream| is_group_taken && stream.serial == serial) {
            stream.add(pages)?;
        }
        is_group_starting = pages.starts_stream();
        if streams.len().max(group_serials.len()) > MAX_STREAMS {
            return Err(FileError::Unsupported(format!("an Ogg file of more than {MAX_STREAMS} streams")));
        }
    }
    match streams.last() {
        None if group_serials.is_empty() => return Err(FileError::damaged("it ends within its first Ogg page")),
        None => {
            let kind = other_codec.unwrap_or("an Ogg file with no Vorbis, Opus or FLAC stream");
            return Err(FileError::Unsupported(kind.into()));
        }
        Some(last) if !last.has_ended => log::warn!("the file is cut short: its last Ogg page is missing"),
        Some(_) => {}
    }
    Ok(streams)
}

/// For the message, if a file has no stream that can be decoded.
fn codec_name(first_packet: &[u8]) -> Option<&'static str> {
    let signatures: [(&[u8], &str); _] = [
        (b"Speex", "Ogg Speex"),
        (b"\x01vorbis", "Ogg Vorbis, in this build,"),
        (b"OpusHead", "Ogg Opus, in this build,"),
        (b"\x7FFLAC", "Ogg FLAC, in this build,"),
    ];
    signatures.into_iter().find(|(signature, _)| first_packet.starts_with(signature)).map(|(_, name)| name)
}

impl OggStream {
    fn new(mapping: &'static OggMapping, first_page: &OggPages, file_size: u64) -> Self {
        Self {
            mapping,
            start: first_page.position(),
            last_granule: 0,
            index: SeekIndex::new(file_size),
            serial: first_page.serial(),
            sequence: first_page.sequence(),
            has_ended: false,
        }
    }

    fn add(&mut self, page: &OggPages) -> Result<(), FileError> {
        if self.has_ended {
            return Ok(());
        }
        // A recording of a broadcast has the headers, and then goes straight on from wherever the broadcast was.
        let may_join_late = self.last_granule == 0 && !page.follows_junk();
        if page.sequence() != self.sequence.wrapping_add(1) && !may_join_late {
            return Err(page.damage("shows that a page is missing before it"));
        }
        self.sequence = page.sequence();
        self.has_ended = page.ends_stream();
        let Some(granule) = page.granule().filter(|&granule| granule > self.last_granule) else { return Ok(()) };
        self.last_granule = granule;
        let position = if self.mapping.packets_overlap { page.last_packet() } else { page.after_last_packet() };
        // The granule position of the last page is cut to the sound's length, so it is not where a packet ends.
        if let Some(position) = position.filter(|_| !self.has_ended) {
            self.index.offer(position.page, position, granule);
        }
        Ok(())
    }
}
