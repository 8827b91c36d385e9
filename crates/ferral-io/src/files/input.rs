//! The bytes of a file, which several readers share, each at its own place.

use super::FileError;
use parking_lot::Mutex;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;

pub trait Input: Read + Seek + Send {}
impl<T: Read + Seek + Send> Input for T {}

pub(super) type Reader = BufReader<Share>;

const BUFFER_BYTES: usize = 1 << 14;

pub(super) struct Share {
    input: Arc<Mutex<dyn Input>>,
    position: u64,
}

impl Read for Share {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut input = self.input.lock();
        input.seek(SeekFrom::Start(self.position))?;
        input.read(out).inspect(|&count| self.position += count as u64)
    }
}

impl Seek for Share {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(offset) => self.position.wrapping_add_signed(offset),
            SeekFrom::End(_) => self.input.lock().seek(to)?,
        };
        Ok(self.position)
    }
}

/// With the size of the file.
pub(super) fn first_reader(input: impl Input + 'static) -> io::Result<(Reader, u64)> {
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, Share { input: Arc::new(Mutex::new(input)), position: 0 });
    reader.seek(SeekFrom::End(0)).map(|size| (reader, size))
}

pub(super) fn another(reader: &Reader) -> Reader {
    BufReader::with_capacity(BUFFER_BYTES, Share { input: Arc::clone(&reader.get_ref().input), position: 0 })
}

/// Up to `count` bytes: fewer at the end of the file.
pub(super) fn read_at(reader: &mut Reader, offset: u64, count: u64) -> Result<Vec<u8>, FileError> {
    go_to(reader, offset)?;
    let mut bytes = Vec::new();
    reader.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Keeps what is buffered, which a plain seek throws away.
pub(super) fn go_to(reader: &mut Reader, offset: u64) -> Result<(), FileError> {
    let here = reader.stream_position()?;
    Ok(reader.seek_relative(offset.wrapping_sub(here) as i64)?)
}

/// The little-endian number in `width` bytes from `at` on. Bytes past the end count as 0.
pub(super) fn number(bytes: &[u8], at: usize, width: usize) -> u64 {
    bytes.iter().skip(at).take(width).rfold(0, |value, &byte| value << 8 | u64::from(byte))
}
