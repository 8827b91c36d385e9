//! The pages of an Ogg file, and the packets of one of its streams.

use crate::files::bytes::little_endian;
use crate::files::{FileBytes, FileError};
use crc::{Algorithm, CRC_32_CKSUM, Crc, Table};

static PAGE_CRC: Crc<u32, Table<16>> = Crc::<u32, Table<16>>::new(&Algorithm { xorout: 0, ..CRC_32_CKSUM });

/// What a page starts with, up to its version.
const SIGNATURE: &[u8] = b"OggS\0";
/// The bytes of a page before its table of segments. The last of them is their number.
const HEADER_BYTES: usize = 27;
/// Above any cover picture, which is the one thing that makes a packet large.
const MAX_PACKET_BYTES: usize = 64 << 20;
/// How many pages that were cut short one pass may skip. Each makes it read up to 64 KiB again.
const MAX_CUTS: usize = 1000;

/// Where a packet starts.
#[derive(Clone, Copy)]
pub(super) struct PacketPosition {
    pub page: u64,
    pub segment: u8,
}

/// Reads pages one at a time, and holds the last.
pub(super) struct OggPages {
    file: FileBytes,
    /// Where in the file `bytes` starts.
    offset: u64,
    bytes: Vec<u8>,
    /// The segment at which the next packet starts.
    segment: usize,
    cuts: usize,
    /// Whether anything was skipped to reach this page.
    follows_junk: bool,
}

impl OggPages {
    pub fn new(file: FileBytes) -> Self {
        Self { file, offset: 0, bytes: Vec::new(), segment: 0, cuts: 0, follows_junk: false }
    }

    /// Another reader of the same file, at its start.
    pub fn fork(&self) -> Self {
        Self::new(self.file.fork())
    }

    /// Reads the next page, past anything that is not one, such as a tag. False if the file has no other whole page.
    pub fn advance(&mut self) -> Result<bool, FileError> {
        self.offset += self.bytes.len() as u64;
        self.segment = 0;
        let expected = self.offset;
        while self.read_page()? {
            if self.is_intact() {
                self.follows_junk = self.offset != expected;
                return Ok(true);
            }
            self.skip_cut_page()?;
        }
        Ok(false)
    }

    fn is_intact(&self) -> bool {
        let mut checksum = PAGE_CRC.digest();
        [&self.bytes[..22], &[0; 4], &self.bytes[26..]].into_iter().for_each(|part| checksum.update(part));
        u64::from(checksum.finalize()) == little_endian(&self.bytes, 22, 4)
    }

    /// A damaged page still ends where the next one starts, or the file ends. One that was cut short has run on into
    /// what was added later, such as a tag or another stream.
    fn skip_cut_page(&mut self) -> Result<(), FileError> {
        let next = self.file.get(self.offset + self.bytes.len() as u64, SIGNATURE.len())?;
        self.cuts += 1;
        if next.is_empty() || next == SIGNATURE || self.cuts > MAX_CUTS {
            return Err(self.damage("fails its checksum"));
        }
        self.offset += 1;
        Ok(())
    }

    /// An error that says what is wrong with this page.
    pub fn damage(&self, fault: &str) -> FileError {
        FileError::Damaged(format!("the Ogg page at byte {} {fault}", self.file.absolute(self.offset)))
    }

    /// Holds the first page from `offset` on, or none if there is no whole one.
    fn read_page(&mut self) -> Result<bool, FileError> {
        const SEARCH_BYTES: usize = 4096;
        self.bytes.clear();
        loop {
            let ahead = self.file.get(self.offset, SEARCH_BYTES)?;
            match ahead.windows(SIGNATURE.len()).position(|bytes| bytes == SIGNATURE) {
                Some(at) => break self.offset += at as u64,
                None if ahead.len() < SEARCH_BYTES => return Ok(false),
                None => self.offset += (SEARCH_BYTES - SIGNATURE.len()) as u64,
            }
        }
        let start = self.file.get(self.offset, HEADER_BYTES + usize::from(u8::MAX))?;
        let Some(lacing) = lacing_of(start) else { return Ok(false) };
        let size = HEADER_BYTES + lacing.len() + size_of_segments(lacing);
        let page = self.file.get(self.offset, size)?;
        if page.len() == size {
            self.bytes.extend_from_slice(page);
        }
        Ok(!self.bytes.is_empty())
    }

    /// The size of each segment. One of less than 255 ends a packet.
    fn lacing(&self) -> &[u8] {
        lacing_of(&self.bytes).unwrap_or_default()
    }

    pub fn body(&self) -> &[u8] {
        &self.bytes[HEADER_BYTES + self.lacing().len()..]
    }

    /// Whether it starts in the middle of a packet.
    fn is_continued(&self) -> bool {
        little_endian(&self.bytes, 5, 1) & 1 != 0
    }

    pub fn follows_junk(&self) -> bool {
        self.follows_junk
    }

    pub fn starts_stream(&self) -> bool {
        little_endian(&self.bytes, 5, 1) & 2 != 0
    }

    pub fn ends_stream(&self) -> bool {
        little_endian(&self.bytes, 5, 1) & 4 != 0
    }

    /// The stream's position after the last packet that ends on this page, if one does.
    pub fn granule(&self) -> Option<i64> {
        Some(little_endian(&self.bytes, 6, 8) as i64).filter(|&granule| granule >= 0)
    }

    pub fn serial(&self) -> u32 {
        little_endian(&self.bytes, 14, 4) as u32
    }

    pub fn sequence(&self) -> u32 {
        little_endian(&self.bytes, 18, 4) as u32
    }

    /// Where the next packet starts.
    pub fn position(&self) -> PacketPosition {
        PacketPosition { page: self.offset, segment: self.segment as u8 }
    }

    /// Where the last packet that ends on this page starts, unless that is on an earlier page or it is empty.
    pub fn last_packet(&self) -> Option<PacketPosition> {
        let end = self.lacing().iter().rposition(|&size| size < 255)?;
        let start = self.lacing()[..end].iter().rposition(|&size| size < 255).map(|previous| previous + 1);
        let start = start.or((!self.is_continued()).then_some(0)).filter(|&start| self.lacing()[start] > 0)?;
        Some(PacketPosition { page: self.offset, segment: start as u8 })
    }

    /// Just after the last packet that ends on this page, if one does.
    pub fn after_last_packet(&self) -> Option<PacketPosition> {
        let end = self.lacing().iter().rposition(|&size| size < 255)?;
        Some(PacketPosition { page: self.offset, segment: end as u8 + 1 })
    }

    /// Whether no other packet ends on this page.
    pub fn is_spent(&self) -> bool {
        self.lacing()[self.segment..].iter().all(|&size| size == 255)
    }

    pub fn go_to(&mut self, position: PacketPosition) -> Result<(), FileError> {
        self.offset = position.page;
        self.cuts = 0;
        self.bytes.clear();
        if !self.advance()? || self.lacing().len() < position.segment.into() {
            return Err(FileError::changed());
        }
        self.segment = position.segment.into();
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
                if packet.len() + part.len() > MAX_PACKET_BYTES {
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

    /// The next packet, which a stream of `codec` cannot do without.
    pub fn read_header(&mut self, codec: &str) -> Result<Vec<u8>, FileError> {
        let mut packet = Vec::new();
        if !self.read_packet(&mut packet)? {
            return Err(FileError::Damaged(format!("it ends within its {codec} headers")));
        }
        Ok(packet)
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

fn lacing_of(page: &[u8]) -> Option<&[u8]> {
    page.get(HEADER_BYTES..HEADER_BYTES + usize::from(*page.get(HEADER_BYTES - 1)?))
}

fn size_of_segments(lacing: &[u8]) -> usize {
    lacing.iter().map(|&size| usize::from(size)).sum()
}
