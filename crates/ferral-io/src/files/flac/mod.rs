//! FLAC files. Opening one reads it through, to check each block, count the frames and index them.

mod block;
mod metadata;

pub(super) use block::{FlacBlockDecoder, FlacBlockHeader};
pub(super) use metadata::FlacMetadata;

use super::bytes::big_endian;
use super::seek_index::SeekIndex;
use super::{Codec, FileBytes, FileError, OpenedFile};
use metadata::FlacStreamInfo;
use std::sync::Arc;

/// What all the readers of one file share.
struct FlacStream {
    info: FlacStreamInfo,
    frames: u64,
    /// The offsets of blocks.
    index: SeekIndex<u64>,
}

pub(super) fn open(mut file: FileBytes) -> Result<OpenedFile, FileError> {
    let (metadata, first_block) = read_metadata(&mut file)?;
    let arrangement = metadata.arrangement()?;
    let info = metadata.info;
    let stream = scan(&mut file, info, first_block)?;
    Ok(OpenedFile {
        arrangement,
        rate: info.rate,
        frames: stream.frames,
        loop_points: metadata.tags.loop_points(info.rate),
        is_float: info.is_float(),
        codec: FlacCodec::boxed(file.fork(), Arc::new(stream)),
    })
}

/// With the offset at which the sound starts.
fn read_metadata(file: &mut FileBytes) -> Result<(FlacMetadata, u64), FileError> {
    const HEADER_BYTES: usize = FlacMetadata::HEADER_BYTES;
    let mut offset = b"fLaC".len() as u64;
    let mut metadata = FlacMetadata::new(file.get(offset, HEADER_BYTES + FlacMetadata::STREAM_INFO_BYTES)?)?;
    loop {
        let header = file.get(offset, HEADER_BYTES)?;
        let size = HEADER_BYTES + big_endian(header, 1, 3) as usize;
        let is_last = FlacMetadata::is_last(header);
        if FlacMetadata::is_wanted(header) {
            metadata.add(file.get(offset, size)?);
        }
        offset += size as u64;
        if offset > file.size() {
            return Err(FileError::damaged("it ends within its FLAC metadata"));
        }
        if is_last {
            return Ok((metadata, offset));
        }
    }
}

/// The header of the block at `offset`, and bytes from there on that are enough to hold the block and the next header.
fn block_at<'a>(
    file: &'a mut FileBytes,
    info: &FlacStreamInfo,
    offset: u64,
) -> Result<(FlacBlockHeader, &'a [u8]), FileError> {
    let header = FlacBlockHeader::parse(file.get(offset, FlacBlockHeader::MAX_BYTES)?);
    match header.filter(|header| header.channels == info.channels && header.frames <= info.max_block_frames) {
        Some(header) => Ok((header, file.get(offset, header.max_block_bytes(info.bits))?)),
        None => Err(FileError::Damaged(format!("the FLAC frame at byte {} has a bad header", file.absolute(offset)))),
    }
}

fn bad_checksum(file: &FileBytes, offset: u64) -> FileError {
    FileError::Damaged(format!("the FLAC frame at byte {} fails its checksum", file.absolute(offset)))
}

fn scan(file: &mut FileBytes, info: FlacStreamInfo, mut offset: u64) -> Result<FlacStream, FileError> {
    let mut stream = FlacStream { info, frames: 0, index: SeekIndex::new(file.size()) };
    while offset < file.size() {
        let (header, bytes) = block_at(file, &info, offset)?;
        stream.index.offer(offset, offset, stream.frames as i64);
        let Some(size) = header.block_size(bytes) else {
            stream.frames += frames_of_last_block(file, &stream, offset)?;
            break;
        };
        stream.frames += header.frames as u64;
        offset += size as u64;
    }
    if let Some(stated) = info.frames.filter(|&stated| stream.frames < stated) {
        log::warn!("the file is cut short: it has {} of its {stated} frames", stream.frames);
    }
    Ok(stream)
}

/// No block follows the one at `offset`. Either it is the last, or the file was cut within it, or it is damaged.
fn frames_of_last_block(file: &mut FileBytes, stream: &FlacStream, offset: u64) -> Result<u64, FileError> {
    let (header, bytes) = block_at(file, &stream.info, offset)?;
    let frames = header.frames as u64;
    let mut decoder = FlacBlockDecoder::new(&stream.info)?;
    let is_intact = decoder.is_intact(bytes);
    let is_whole = is_intact || decoder.decodes(&bytes[..bytes.len() - block::CHECKSUM_BYTES]);
    let ends_stream = stream.info.frames.is_some_and(|stated| stream.frames + frames >= stated);
    if is_intact && ends_stream {
        return Ok(frames);
    }
    if (is_whole && ends_stream) || has_later_block(file, offset, &header)? {
        return Err(bad_checksum(file, offset));
    }
    Ok(if is_intact { frames } else { 0 })
}

/// Whether any header in the rest of the file looks to be of a block after the one at `offset`.
fn has_later_block(file: &mut FileBytes, offset: u64, header: &FlacBlockHeader) -> Result<bool, FileError> {
    const STEP: usize = 64 << 10;
    let size = file.size();
    // The first bytes, the rate and the sample size are the same all through a stream, which rules out chance.
    let fixed_bits = |bytes: &[u8]| big_endian(bytes, 0, 4) & 0xFFFF_0F0F;
    let expected = fixed_bits(file.get(offset, 4)?);
    for start in (offset..size).step_by(STEP) {
        let bytes = file.get(start, STEP + FlacBlockHeader::MAX_BYTES)?;
        let is_later = |at: usize| {
            fixed_bits(&bytes[at..]) == expected
                && FlacBlockHeader::parse(&bytes[at..]).is_some_and(|other| other.number > header.number)
        };
        if memchr::memchr_iter(0xFF, bytes).any(is_later) {
            return Ok(true);
        }
    }
    Ok(false)
}

struct FlacCodec {
    file: FileBytes,
    stream: Arc<FlacStream>,
    /// Made when it is first needed.
    decoder: Option<FlacBlockDecoder>,
    /// Of the next block, and of its first frame.
    offset: u64,
    frame: u64,
}

impl FlacCodec {
    fn boxed(file: FileBytes, stream: Arc<FlacStream>) -> Box<dyn Codec> {
        Box::new(Self { file, stream, decoder: None, offset: 0, frame: 0 })
    }

    /// The bytes and the frames of the next block. Tags may follow the last, which the decoder ignores.
    fn next_block(&mut self) -> Result<(usize, u64), FileError> {
        let (header, bytes) = block_at(&mut self.file, &self.stream.info, self.offset)?;
        let frames = header.frames as u64;
        let size = if self.frame + frames >= self.stream.frames { Some(bytes.len()) } else { header.block_size(bytes) };
        Ok((size.ok_or_else(|| bad_checksum(&self.file, self.offset))?, frames))
    }
}

impl Codec for FlacCodec {
    fn decode(&mut self, out: &mut Vec<f32>) -> Result<(), FileError> {
        let (size, frames) = self.next_block()?;
        let decoder = match &mut self.decoder {
            Some(decoder) => decoder,
            none => none.insert(FlacBlockDecoder::new(&self.stream.info)?),
        };
        decoder.decode_block(self.file.get(self.offset, size)?, out)?;
        self.offset += size as u64;
        self.frame += frames;
        Ok(())
    }

    fn seek(&mut self, frame: u64) -> Result<u64, FileError> {
        let (offset, first) = self.stream.index.before(frame as i64).expect("the first block is in the index");
        self.offset = offset;
        self.frame = first as u64;
        loop {
            let (size, frames) = self.next_block()?;
            if self.frame + frames > frame {
                return Ok(self.frame);
            }
            self.offset += size as u64;
            self.frame += frames;
        }
    }

    fn fork(&self) -> Box<dyn Codec> {
        Self::boxed(self.file.fork(), Arc::clone(&self.stream))
    }
}
