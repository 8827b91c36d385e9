//! The bytes of a file, which several decoders share, each with a buffer of its own.

use super::FileError;
use parking_lot::Mutex;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

/// Anything that a sound file can be read from, such as a `File` or a `Cursor`.
pub trait ReadSeek: Read + Seek + Send {}
impl<T: Read + Seek + Send> ReadSeek for T {}

/// The least that is read beyond what was asked for.
const READ_AHEAD_BYTES: usize = 16 << 10;

/// A range of an input, in which offsets count from the start of the range.
pub(super) struct FileBytes {
    input: Arc<Mutex<dyn ReadSeek>>,
    range: Range<u64>,
    buffer: Vec<u8>,
    /// The offset of the first byte of `buffer`.
    buffer_start: u64,
}

impl FileBytes {
    pub fn new(mut input: impl ReadSeek + 'static) -> io::Result<Self> {
        let size = input.seek(SeekFrom::End(0))?;
        Ok(Self { input: Arc::new(Mutex::new(input)), range: 0..size, buffer: Vec::new(), buffer_start: 0 })
    }

    pub fn size(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Where `offset` is in the whole input, for messages.
    pub fn absolute(&self, offset: u64) -> u64 {
        self.range.start + offset
    }

    /// As much of `range` as there is, with an empty buffer.
    pub fn part(&self, range: Range<u64>) -> Self {
        let [start, end] = [range.start, range.end].map(|offset| self.absolute(offset.min(self.size())));
        Self { input: Arc::clone(&self.input), range: start..end, buffer: Vec::new(), buffer_start: 0 }
    }

    /// The same bytes, with an empty buffer.
    pub fn fork(&self) -> Self {
        self.part(0..self.size())
    }

    /// `count` bytes from `offset` on, or fewer at the end. It is quickest if offsets do not go back.
    pub fn get(&mut self, offset: u64, count: usize) -> Result<&[u8], FileError> {
        let left = usize::try_from(self.size().saturating_sub(offset)).unwrap_or(usize::MAX);
        let count = count.min(left);
        if count == 0 {
            return Ok(&[]);
        }
        if offset < self.buffer_start || offset + count as u64 > self.buffer_start + self.buffer.len() as u64 {
            let wanted = count.saturating_add(count.max(READ_AHEAD_BYTES)).min(left);
            self.refill(offset, wanted).inspect_err(|_| self.buffer.clear())?;
        }
        Ok(&self.buffer[(offset - self.buffer_start) as usize..][..count])
    }

    /// Makes the buffer hold `count` bytes from `offset` on, keeping those that it has.
    fn refill(&mut self, offset: u64, count: usize) -> Result<(), FileError> {
        let passed = offset.checked_sub(self.buffer_start).unwrap_or(u64::MAX).min(self.buffer.len() as u64) as usize;
        let kept = self.buffer.len() - passed;
        self.buffer.copy_within(passed.., 0);
        self.buffer_start = offset;
        self.buffer.try_reserve_exact(count.saturating_sub(self.buffer.len())).map_err(|_| FileError::OutOfMemory)?;
        self.buffer.resize(count, 0);
        let mut input = self.input.lock();
        input.seek(SeekFrom::Start(self.absolute(offset) + kept as u64))?;
        Ok(input.read_exact(&mut self.buffer[kept..])?)
    }
}

/// The little-endian number in `width` bytes from `at` on. Bytes past the end are left out.
pub(super) fn little_endian(bytes: &[u8], at: usize, width: usize) -> u64 {
    bytes.iter().skip(at).take(width).rfold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// The same for a big-endian number.
pub(super) fn big_endian(bytes: &[u8], at: usize, width: usize) -> u64 {
    bytes.iter().skip(at).take(width).fold(0, |value, &byte| value << 8 | u64::from(byte))
}
