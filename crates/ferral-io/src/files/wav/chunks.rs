//! The chunks of a WAV file, in each of its containers.

use crate::files::bytes::{big_endian, little_endian};
use crate::files::{FileBytes, FileError};
use std::ops::Range;

/// Far more than tools write. It keeps a file of empty chunks from taking minutes.
const MAX_CHUNKS: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WavContainer {
    /// Also RF64 and BW64, which keep sizes of over 32 bits in a `ds64` chunk.
    Riff,
    /// RIFF with big-endian numbers.
    Rifx,
    /// Each name is the start of a 16-byte GUID. Sizes have 64 bits and count the header, and chunks are 8-aligned.
    Wave64,
}

impl WavContainer {
    /// The number in `width` bytes from `at` on.
    pub fn number(self, bytes: &[u8], at: usize, width: usize) -> u64 {
        if self == Self::Rifx { big_endian(bytes, at, width) } else { little_endian(bytes, at, width) }
    }

    fn name_bytes(self) -> usize {
        if self == Self::Wave64 { 16 } else { 4 }
    }

    fn header_bytes(self) -> usize {
        if self == Self::Wave64 { 24 } else { 8 }
    }

    /// The size of what follows a chunk's header.
    fn body_size(self, header: &[u8]) -> u64 {
        if self == Self::Wave64 { self.number(header, 16, 8).saturating_sub(24) } else { self.number(header, 4, 4) }
    }

    /// A tool that writes to a pipe cannot go back to set a size, and leaves it 0 or huge.
    fn is_placeholder(self, size: u64) -> bool {
        match self {
            Self::Wave64 => size == 0 || size > 1 << 62,
            _ => matches!(size, 0 | 0x7FFF_0000..=0x8000_0000 | 0xFFFF_FFFF),
        }
    }

    /// Where the chunk starts that follows one that ends at `end`.
    fn next_chunk(self, file: &mut FileBytes, end: u64, size: u64) -> Result<u64, FileError> {
        if self == Self::Wave64 {
            return Ok(end.next_multiple_of(8));
        }
        // An odd chunk is followed by a byte of padding, which some tools leave out. No name starts with such a byte.
        let is_padded = size % 2 == 1 && file.get(end, 1)?.first().is_some_and(|byte| !byte.is_ascii_alphabetic());
        Ok(end + u64::from(is_padded))
    }
}

/// The starts of the chunks that matter, and where the samples are.
#[derive(Default)]
pub struct WavChunks {
    pub fmt: Vec<u8>,
    pub fact: Vec<u8>,
    pub smpl: Vec<u8>,
    ds64: Vec<u8>,
    pub data: Option<Range<u64>>,
}

impl WavChunks {
    pub fn read(file: &mut FileBytes, container: WavContainer) -> Result<Self, FileError> {
        let file_size = file.size();
        let header_bytes = container.header_bytes();
        let outer = file.get(0, header_bytes + 4)?;
        if !outer.get(header_bytes..).is_some_and(|form| form.eq_ignore_ascii_case(b"WAVE")) {
            return Err(FileError::Unsupported("a RIFF file that is not WAV".into()));
        }
        let was_finished = container.body_size(outer) == file_size - header_bytes as u64;
        let mut chunks = Self::default();
        let mut offset = (header_bytes + container.name_bytes()) as u64;
        for _ in 0..MAX_CHUNKS {
            let header = file.get(offset, header_bytes)?;
            let Some(&name) = header.first_chunk::<4>().filter(|_| header.len() == header_bytes) else { break };
            let mut size = container.body_size(header);
            let start = offset + header_bytes as u64;
            let rest = file_size - start;
            let mut first_bytes = |count: u64| file.get(start, size.min(count) as usize).map(<[u8]>::to_vec);
            match &name {
                b"fmt " if chunks.fmt.is_empty() => chunks.fmt = first_bytes(40)?,
                b"fact" => chunks.fact = first_bytes(4)?,
                b"smpl" => chunks.smpl = first_bytes(60)?,
                b"ds64" => chunks.ds64 = first_bytes(16)?,
                b"data" if chunks.data.is_none() => {
                    let long_size = little_endian(&chunks.ds64, 8, 8);
                    if size == 0xFFFF_FFFF && long_size > 0 {
                        size = long_size;
                    } else if container.is_placeholder(size) && !was_finished {
                        size = rest;
                    }
                    if size > rest {
                        log::warn!("the file is cut short: it has {rest} of its {size} bytes of samples");
                    }
                    chunks.data = Some(start..start + size.min(rest));
                }
                _ => {}
            }
            offset = container.next_chunk(file, start + size.min(rest), size)?;
        }
        Ok(chunks)
    }
}
