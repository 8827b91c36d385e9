//! The pages of an Ogg file, and the packets of one of its streams.

use super::{FileError, Reader, another, go_to, number};
use std::io::{BufRead, ErrorKind, Read};
use symphonia_core::checksum::Crc32;
use symphonia_core::io::Monitor;

const HEADER: usize = 27;
/// Above any cover picture, which is the one thing that makes a packet large.
const MAX_PACKET: usize = 64 << 20;
/// The pages that were cut short which one pass may skip. Each has up to 64 KiB read twice.
const MAX_CUTS: usize = 1000;

/// Where a packet starts.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub page: u64,
    pub segment: u8,
}

/// Reads pages one at a time, and holds the last.
pub(super) struct Pages {
    reader: Reader,
    /// Where in the file `bytes` starts.
    offset: u64,
    bytes: Vec<u8>,
    /// The segment at which the next packet starts.
    segment: usize,
    cuts: usize,
}

impl Pages {
    pub fn new(mut reader: Reader, offset: u64) -> Result<Self, FileError> {
        go_to(&mut reader, offset)?;
        Ok(Self { reader, offset, bytes: Vec::new(), segment: 0, cuts: 0 })
    }

    /// Another reader of the same file, which must first go to a place.
    pub fn fork(&self) -> Self {
        Self { reader: another(&self.reader), offset: 0, bytes: Vec::new(), segment: 0, cuts: 0 }
    }

    /// Reads the next page, past anything that is not one, such as a tag. False if the file has no other whole page.
    pub fn advance(&mut self) -> Result<bool, FileError> {
        self.offset += self.bytes.len() as u64;
        self.segment = 0;
        loop {
            if let Err(error) = self.read_page() {
                self.bytes.clear();
                return if error.kind() == ErrorKind::UnexpectedEof { Ok(false) } else { Err(error.into()) };
            }
            if self.is_intact() {
                return Ok(true);
            }
            self.skip_cut_page()?;
        }
    }

    fn is_intact(&self) -> bool {
        let mut sum = Crc32::new(0);
        [&self.bytes[..22], &[0; 4], &self.bytes[26..]].into_iter().for_each(|part| sum.process_buf_bytes(part));
        u64::from(sum.crc()) == number(&self.bytes, 22, 4)
    }

    /// A damaged page still ends where the next one starts, or the file ends. One that was cut short has run on into
    /// what was added later, such as a tag or another stream.
    fn skip_cut_page(&mut self) -> Result<(), FileError> {
        let mut next = Vec::new();
        self.reader.by_ref().take(4).read_to_end(&mut next)?;
        self.cuts += 1;
        if next.is_empty() || next == b"OggS" || self.cuts > MAX_CUTS {
            return Err(FileError::Damaged(format!("the Ogg page at byte {} fails its checksum", self.offset)));
        }
        self.offset += 1;
        go_to(&mut self.reader, self.offset)
    }

    fn read_page(&mut self) -> std::io::Result<()> {
        self.bytes.clear();
        self.read_more(HEADER)?;
        while !self.bytes.starts_with(b"OggS\0") {
            self.reader.seek_relative(1 - HEADER as i64)?;
            self.offset += self.reader.skip_until(b'O')? as u64;
            self.bytes = vec![b'O'];
            self.read_more(HEADER - 1)?;
        }
        self.read_more(self.bytes[HEADER - 1].into())?;
        self.read_more(size_of_segments(self.lacing()))
    }

    fn read_more(&mut self, count: usize) -> std::io::Result<()> {
        let start = self.bytes.len();
        self.bytes.resize(start + count, 0);
        self.reader.read_exact(&mut self.bytes[start..])
    }

    /// The size of each segment. One of less than 255 ends a packet.
    fn lacing(&self) -> &[u8] {
        self.bytes.get(HEADER - 1).map_or(&[], |&count| &self.bytes[HEADER..][..count.into()])
    }

    pub fn body(&self) -> &[u8] {
        &self.bytes[HEADER + self.lacing().len()..]
    }

    /// Whether it starts in the middle of a packet.
    fn is_continued(&self) -> bool {
        number(&self.bytes, 5, 1) & 1 != 0
    }

    pub fn starts_stream(&self) -> bool {
        number(&self.bytes, 5, 1) & 2 != 0
    }

    pub fn ends_stream(&self) -> bool {
        number(&self.bytes, 5, 1) & 4 != 0
    }

    /// The stream's position after the last packet that ends on this page, if one does.
    pub fn granule(&self) -> Option<i64> {
        Some(number(&self.bytes, 6, 8) as i64).filter(|&granule| granule >= 0)
    }

    pub fn serial(&self) -> u32 {
        number(&self.bytes, 14, 4) as u32
    }

    pub fn sequence(&self) -> u32 {
        number(&self.bytes, 18, 4) as u32
    }

    /// Where the next packet starts.
    pub fn place(&self) -> Place {
        Place { page: self.offset, segment: self.segment as u8 }
    }

    /// Where the last packet that ends on this page starts, unless that is on an earlier page or it is empty.
    pub fn last_packet(&self) -> Option<Place> {
        let end = self.lacing().iter().rposition(|&size| size < 255)?;
        let start = self.lacing()[..end].iter().rposition(|&size| size < 255).map(|previous| previous + 1);
        let start = start.or((!self.is_continued()).then_some(0)).filter(|&start| self.lacing()[start] > 0)?;
        Some(Place { page: self.offset, segment: start as u8 })
    }

    /// Whether no other packet ends on this page.
    pub fn is_spent(&self) -> bool {
        self.lacing()[self.segment..].iter().all(|&size| size == 255)
    }

    pub fn go_to(&mut self, place: Place) -> Result<(), FileError> {
        go_to(&mut self.reader, place.page)?;
        (self.offset, self.cuts) = (place.page, 0);
        self.bytes.clear();
        if !self.advance()? || self.lacing().len() < place.segment.into() {
            return Err(FileError::damaged("it has changed since it was opened"));
        }
        self.segment = place.segment.into();
        Ok(())
    }

    /// Replaces `packet` with the next one of the stream that this page is in. False if that has no more.
    pub fn read_packet(&mut self, packet: &mut Vec<u8>) -> Result<bool, FileError> {
        packet.clear();
        let serial = self.serial();
        loop {
            let (before, ahead) = self.lacing().split_at(self.segment);
            let end = ahead.iter().position(|&size| size < 255);
            let taken = &ahead[..end.map_or(ahead.len(), |end| end + 1)];
            // The start of this packet is from before a broadcast was joined.
            let is_stray = self.segment == 0 && packet.is_empty() && self.is_continued();
            if !taken.is_empty() && !is_stray {
                let part = &self.body()[size_of_segments(before)..][..size_of_segments(taken)];
                if packet.len() + part.len() > MAX_PACKET {
                    return Err(FileError::Unsupported("an Ogg packet of over 64 MiB".into()));
                }
                packet.try_reserve(part.len()).map_err(|_| FileError::OutOfMemory)?;
                packet.extend_from_slice(part);
            }
            self.segment += taken.len();
            match end {
                Some(_) if is_stray => continue,
                Some(_) => return Ok(true),
                None => {}
            }
            if self.ends_stream() || !self.advance_within(serial)? {
                // Past the end of its stream, this holds no page.
                self.bytes.clear();
                self.segment = 0;
                return Ok(false);
            }
        }
    }

    fn advance_within(&mut self, serial: u32) -> Result<bool, FileError> {
        while !self.bytes.is_empty() && self.advance()? {
            if self.serial() == serial {
                return Ok(!self.starts_stream());
            }
        }
        Ok(false)
    }
}

fn size_of_segments(lacing: &[u8]) -> usize {
    lacing.iter().map(|&size| usize::from(size)).sum()
}
