//! Sound files as a run of frames in one of OpenAL's layouts. Reads and allocates, so never on the mixer's thread.
//!
//! Each kind of file has an `open` function that gives a `Codec`, and a cargo feature. [`SoundFile`] makes exact seeks
//! and reads of any length out of a codec's rough seeks and whole packets.

// What the codecs share is not all used if some of them are left out.
#![cfg_attr(
    not(all(feature = "wav", feature = "vorbis", feature = "opus", feature = "flac", feature = "mp3")),
    allow(dead_code, unused_variables)
)]

mod bytes;
mod error;
#[cfg(feature = "flac")]
mod flac;
mod id3;
#[cfg(feature = "mp3")]
mod mp3;
#[cfg(any(feature = "vorbis", feature = "opus", feature = "flac"))]
mod ogg;
mod seek_index;
mod speakers;
mod tags;
#[cfg(feature = "wav")]
mod wav;
mod wav_writer;

pub use bytes::ReadSeek;
pub use error::FileError;
pub use wav_writer::WavWriter;

use bytes::FileBytes;
use ferral_dsp::pcm::{Channels, Clip, Encoding, Format, Sample};
use speakers::Arrangement;
use std::io;
use std::ops::Range;
use std::sync::Arc;
use tags::SoundTags;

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
struct OpenedFile {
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

    /// Another reader of the same file, which must seek before it decodes.
    fn fork(&self) -> Box<dyn Codec>;
}

/// The value of `SoundFile::held` while the position of the codec is unknown: before the first read, and after an error.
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
    pub fn open(input: impl ReadSeek + 'static) -> Result<Self, FileError> {
        Self::from_bytes(FileBytes::new(input)?)
    }

    /// Opens the file that is `size` bytes of `input` from `offset` on, such as a sound in a pack file.
    pub fn open_range(input: impl ReadSeek + 'static, offset: u64, size: u64) -> Result<Self, FileError> {
        let whole = FileBytes::new(input)?;
        match offset.checked_add(size).filter(|&end| end <= whole.size()) {
            Some(end) => Self::from_bytes(whole.part(offset..end)),
            None => {
                let cause = format!("{size} bytes at {offset} pass its end, at {}", whole.size());
                Err(io::Error::new(io::ErrorKind::InvalidInput, cause).into())
            }
        }
    }

    fn from_bytes(mut file: FileBytes) -> Result<Self, FileError> {
        let (id3_tags, start) = id3::read_leading(&mut file)?;
        if start > 0 {
            file = file.part(start..file.size());
        }
        let OpenedFile { codec, arrangement, rate, frames, loop_points, is_float } = open_by_contents(file, &id3_tags)?;
        if !(1..=Self::MAX_RATE).contains(&rate) {
            return Err(FileError::Unsupported(format!("a rate of {rate} Hz")));
        }
        let loop_points = loop_points.or_else(|| id3_tags.loop_points(rate));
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
        Self {
            info: self.info.clone(),
            codec: self.codec.fork(),
            arrangement: self.arrangement.clone(),
            piece: Vec::new(),
            held: NOWHERE,
            position: 0,
        }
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
        let width = self.info.channels.count();
        let stride = self.arrangement.file_channels();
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
            start = end;
            end += (self.piece.len() / self.arrangement.file_channels()) as u64;
        }
        self.held = start..end;
        Ok(())
    }

    /// Decodes all of it.
    pub fn load(&self) -> Result<Arc<Clip>, FileError> {
        let mut file = self.fork();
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

fn open_by_contents(mut file: FileBytes, id3_tags: &SoundTags) -> Result<OpenedFile, FileError> {
    let start = file.get(0, 8)?.to_vec();
    match start.first_chunk() {
        #[cfg(feature = "wav")]
        Some(b"RIFF" | b"RF64" | b"BW64") => wav::open(file, wav::WavContainer::Riff),
        #[cfg(feature = "wav")]
        Some(b"RIFX") => wav::open(file, wav::WavContainer::Rifx),
        #[cfg(feature = "wav")]
        Some(b"riff") => wav::open(file, wav::WavContainer::Wave64),
        #[cfg(any(feature = "vorbis", feature = "opus", feature = "flac"))]
        Some(b"OggS") => ogg::open(file),
        #[cfg(feature = "flac")]
        Some(b"fLaC") => flac::open(file),
        None::<&[u8; 4]> if start.is_empty() => Err(FileError::damaged("it is empty")),
        // MPEG audio has no signature, and may start with junk. So it is looked for in whatever is not known.
        _ => match other_kind(&start) {
            Some(kind) => Err(FileError::Unsupported(kind.into())),
            None => open_mpeg(file, id3_tags)?
                .ok_or(FileError::Unsupported("a file that is not WAV, Ogg, FLAC or MP3".into())),
        },
    }
}

/// Names a kind of file that is not read, by its first bytes.
fn other_kind(start: &[u8]) -> Option<&'static str> {
    let signatures: [(&[u8], &str); _] = [
        (b"FORM", "AIFF"),
        (b"caff", "CAF"),
        (b".snd", "Sun audio"),
        (b"MThd", "MIDI"),
        (b"\x1A\x45\xDF\xA3", "WebM or Matroska"),
        (b"\x30\x26\xB2\x75", "Windows Media"),
        (b"\xFF\xF1", "AAC"),
        (b"\xFF\xF9", "AAC"),
        (b"RIFF", "WAV, in this build,"),
        (b"OggS", "Ogg, in this build,"),
        (b"fLaC", "FLAC, in this build,"),
    ];
    if start.get(4..) == Some(b"ftyp") {
        return Some("MP4");
    }
    signatures.into_iter().find(|(signature, _)| start.starts_with(signature)).map(|(_, kind)| kind)
}

#[cfg(feature = "mp3")]
use mp3::open as open_mpeg;

#[cfg(not(feature = "mp3"))]
fn open_mpeg(_file: FileBytes, _tags: &SoundTags) -> Result<Option<OpenedFile>, FileError> {
    Err(FileError::Unsupported("MP3 or an unknown kind of file, in this build,".into()))
}
