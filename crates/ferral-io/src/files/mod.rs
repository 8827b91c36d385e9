//! Sound files as a run of frames in one of OpenAL's layouts. Reads and allocates, so never on the mixer's thread.

mod chain;
mod comments;
mod compact;
mod error;
mod input;
mod ogg;
mod packets;
mod speakers;
mod vorbis;
mod wav;
mod wav_writer;

pub use error::FileError;
pub use input::Input;
pub use wav_writer::WavWriter;

use ferral_dsp::pcm::{Channels, Clip, Encoding, Format, Sample};
use input::{Reader, another, go_to, number, read_at};
use speakers::Arrangement;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileInfo {
    pub channels: Channels,
    pub rate: u32,
    pub frames: u64,
    /// From the file's tags: not empty, and within the file.
    pub loop_points: Option<Range<u64>>,
    /// Whether 16 bits would lose some of the file's precision.
    pub is_float: bool,
}

/// What a codec finds when it opens a file.
struct Contents {
    codec: Box<dyn Codec>,
    arrangement: Arrangement,
    rate: u32,
    frames: u64,
    /// As tagged, so perhaps beyond the end.
    loop_points: Option<Range<u64>>,
    is_float: bool,
}

trait Codec: Send + Sync {
    /// Replaces `out` with the next few frames, interleaved and finite. Only called after a seek, and before the end.
    fn decode(&mut self, out: &mut Vec<f32>) -> Result<(), FileError>;

    /// Moves to `frame` or a little before it, and says where.
    fn seek(&mut self, frame: u64) -> Result<u64, FileError>;

    /// Another reader of the same file, which must seek before it decodes. A hurried one spends memory on speed.
    fn fork(&self, is_hurried: bool) -> Box<dyn Codec>;
}

/// What a file holds while the place of its codec is unknown: before the first read, and after an error.
const NOWHERE: Range<u64> = u64::MAX..u64::MAX;

pub struct SoundFile {
    info: FileInfo,
    codec: Box<dyn Codec>,
    arrangement: Arrangement,
    /// The frames that the codec gave last, and where in the file they are.
    piece: Vec<f32>,
    held: Range<u64>,
    position: u64,
}

impl SoundFile {
    /// The highest rate of a file, in Hz.
    const MAX_RATE: u32 = 1_536_000;
    /// The largest file that is loaded whole, in decoded bytes: a buffer's size is an `ALint`.
    const MAX_CLIP_BYTES: u64 = i32::MAX as u64;

    /// Knows the kind of file by its contents.
    pub fn open(input: impl Input + 'static) -> Result<Self, FileError> {
        let (mut reader, size) = input::first_reader(input)?;
        let (start, magic) = find_start(&mut reader)?;
        let contents = match &magic[..] {
            [b'R', b'I', b'F', b'F', ..] | [b'R', b'F', b'6', b'4', ..] => wav::open(reader, start..size)?,
            [b'O', b'g', b'g', b'S', ..] => vorbis::open(reader, start..size)?,
            other => return Err(FileError::foreign(other)),
        };
        let Contents { codec, arrangement, rate, frames, loop_points, is_float } = contents;
        if !(1..=Self::MAX_RATE).contains(&rate) {
            return Err(FileError::Unsupported(format!("a rate of {rate} Hz")));
        }
        let loop_points = loop_points.map(|tagged| tagged.start..tagged.end.min(frames));
        if let Some(points) = loop_points.as_ref().filter(|points| points.is_empty()) {
            log::warn!("the file's loop from frame {} to {} is empty, and is ignored", points.start, points.end);
        }
        let loop_points = loop_points.filter(|points| !points.is_empty());
        let info = FileInfo { channels: arrangement.layout(), rate, frames, loop_points, is_float };
        Ok(Self { info, codec, arrangement, piece: Vec::new(), held: NOWHERE, position: 0 })
    }

    /// Another reader of the same file, at its start. It reads nothing until it is used.
    pub fn fork(&self) -> Self {
        self.with_codec(self.codec.fork(false))
    }

    fn with_codec(&self, codec: Box<dyn Codec>) -> Self {
        let (info, arrangement) = (self.info.clone(), self.arrangement.clone());
        Self { info, codec, arrangement, piece: Vec::new(), held: NOWHERE, position: 0 }
    }

    pub fn info(&self) -> &FileInfo {
        &self.info
    }

    /// The next read starts exactly at `frame`, or at the end if that is sooner.
    pub fn seek(&mut self, frame: u64) {
        self.position = frame.min(self.info.frames);
    }

    /// Writes interleaved frames and returns how many, which is fewer than `out` has room for only at the end.
    pub fn read<T: Sample>(&mut self, out: &mut [T]) -> Result<usize, FileError> {
        let (width, stride) = (self.info.channels.count(), self.arrangement.file_channels());
        let wanted = ((out.len() / width) as u64).min(self.info.frames - self.position) as usize;
        let mut done = 0;
        while done < wanted {
            if !self.held.contains(&self.position) {
                self.decode_to_position()?;
            }
            let ready = &self.piece[(self.position - self.held.start) as usize * stride..];
            let count = (ready.len() / stride).min(wanted - done);
            self.arrangement.copy(&ready[..count * stride], &mut out[done * width..][..count * width]);
            self.position += count as u64;
            done += count;
        }
        Ok(done)
    }

    fn decode_to_position(&mut self) -> Result<(), FileError> {
        let mut end = std::mem::replace(&mut self.held, NOWHERE).end;
        if end != self.position {
            end = self.codec.seek(self.position)?;
        }
        let mut start = end;
        while end <= self.position {
            self.codec.decode(&mut self.piece)?;
            (start, end) = (end, end + (self.piece.len() / self.arrangement.file_channels()) as u64);
        }
        self.held = start..end;
        Ok(())
    }

    /// Decodes all of it.
    pub fn load(&self) -> Result<Arc<Clip>, FileError> {
        let mut file = self.with_codec(self.codec.fork(true));
        if self.info.is_float { file.load_as::<f32>() } else { file.load_as::<i16>() }
    }

    fn load_as<T: Sample>(&mut self) -> Result<Arc<Clip>, FileError> {
        let FileInfo { channels, frames, .. } = self.info;
        let format = self.info.format();
        if frames > Self::MAX_CLIP_BYTES / format.block_bytes() {
            return Err(FileError::TooLarge);
        }
        let mut clip = Arc::new(Clip::new(format, frames as usize, None)?);
        let mut piece = vec![T::default(); 2048 * channels.count()];

        while self.position < frames {
            let first = self.position as usize;
            let count = self.read(&mut piece)?;
            Clip::write(&mut clip, first, bytemuck::cast_slice(&piece[..count * channels.count()]))?;
        }
        Ok(clip)
    }
}

impl FileInfo {
    /// The format of a buffer that holds the file.
    pub fn format(&self) -> Format {
        let encoding = if self.is_float { Encoding::F32 } else { Encoding::I16 };
        Format { channels: self.channels, encoding, block_frames: 1, rate: self.rate }
    }
}

/// Where the file proper starts, past the ID3 tag that some taggers put before any kind of file, and its first bytes.
fn find_start(reader: &mut Reader) -> Result<(u64, Vec<u8>), FileError> {
    let first = read_at(reader, 0, 12)?;
    let [b'I', b'D', b'3', _, _, flags, a, b, c, d, ..] = first[..] else { return Ok((0, first)) };
    let size = [a, b, c, d].into_iter().fold(0, |size, byte| size << 7 | u64::from(byte & 0x7F));
    let start = size + if flags & 0x10 == 0 { 10 } else { 20 };
    Ok((start, read_at(reader, start, 12)?))
}
