//! The file of the `wave` driver or of a recording, written on a thread that may wait for the disk.
//!
//! The header is put right after each block, so the file plays however the program ends. It is written here because
//! hound cannot name the speakers of quad, 6.1 or 7.1.

use std::fmt;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use super::convert::common_type;
use super::output::OutputFormat;
use crate::settings;
use ferral_dsp::pcm::{self, Channels, SampleType, Speaker};

/// The sizes in a header have 32 bits. This one also stands for "to the end", where the file is a pipe.
const MOST_BYTES: u32 = u32::MAX - 255;

/// The file that the settings name.
pub fn path() -> Result<&'static Path, String> {
    settings::settings().wave_file.as_deref().ok_or("FERRAL_WAVE_FILE is not set".into())
}

pub fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {error}", path.display())
}

/// Whether the file can be written, without harm to what it holds.
pub fn check_access() -> Result<(), String> {
    let path = path()?;
    // A pipe's reader would take this for the end of the sound.
    if path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()) {
        return Ok(());
    }
    File::options().create(true).append(true).open(path).map(drop).map_err(|error| cannot_write(path, &error))
}

pub struct WaveFile {
    path: PathBuf,
    /// The error, once a write has failed.
    file: io::Result<File>,
    seekable: bool,
    format: OutputFormat,
    /// The bytes of sound so far.
    length: u32,
    bytes: Vec<u8>,
}

impl WaveFile {
    /// The `wave` driver's.
    pub fn create(format: &OutputFormat) -> Result<Self, String> {
        let path = path()?;
        Self::begin(path.into(), File::create(path).map_err(|error| cannot_write(path, &error))?, format)
    }

    /// Takes over an empty file.
    pub fn begin(path: PathBuf, mut file: File, format: &OutputFormat) -> Result<Self, String> {
        let (format, seekable) =
            (OutputFormat { sample: common_type(format.sample), ..*format }, file.rewind().is_ok());
        let header = header(&format, if seekable { 0 } else { MOST_BYTES });
        file.write_all(&header).map_err(|error| cannot_write(&path, &error))?;
        Ok(Self { path, file: Ok(file), seekable, format, length: 0, bytes: Vec::new() })
    }

    /// Adds a block. After a failure the file keeps what it has, and time goes on.
    pub fn append(&mut self, block: &[f32]) {
        if let Err(error) = self.write(block) {
            log::error!("{}; it ends after {} bytes of sound", cannot_write(&self.path, &error), self.length);
            let whole = header(&self.format, 0).len() as u64 + u64::from(self.length);
            _ = std::mem::replace(&mut self.file, Err(error)).map(|file| file.set_len(whole));
        }
    }

    fn write(&mut self, block: &[f32]) -> io::Result<()> {
        let Ok(file) = &mut self.file else { return Ok(()) };
        self.bytes.resize(block.len() * self.format.sample.bytes(), 0);
        pcm::encode(self.format.sample, block, &mut self.bytes);
        let length = self.length.saturating_add(self.bytes.len() as u32);
        if self.seekable && length > MOST_BYTES {
            return Err(io::Error::other("a WAV file holds 4 GiB at most"));
        }
        file.write_all(&self.bytes)?;
        if self.seekable {
            file.rewind()?;
            file.write_all(&header(&self.format, length))?;
            file.seek(io::SeekFrom::End(0))?;
        }
        self.length = length;
        Ok(())
    }
}

/// Its path and length, and why it was cut short if it was.
impl fmt::Display for WaveFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let OutputFormat { rate, channels, sample, .. } = self.format;
        let seconds = f64::from(self.length) / f64::from(rate) / (channels.count() * sample.bytes()) as f64;
        write!(out, "{:?}, {seconds:.1} s", self.path)?;
        self.file.as_ref().err().map_or(Ok(()), |error| write!(out, ", cut short: {error}"))
    }
}

fn speaker_mask(channels: Channels) -> u32 {
    Speaker::WAV_BITS.iter().filter(|(_, speaker)| channels.speakers().contains(speaker)).map(|(bit, _)| bit).sum()
}

/// The plain form for one or two channels, which every reader knows, and the extensible form for more.
fn header(format: &OutputFormat, length: u32) -> Vec<u8> {
    const GUID_TAIL: &[u8] = b"\x00\x00\x00\x00\x10\x00\x80\x00\x00\xaa\x00\x38\x9b\x71";
    let (count, width) = (format.channels.count() as u16, format.sample.bytes() as u16);
    let (tag, bits) =
        (if format.sample == SampleType::F32 { 3u16 } else { 1 }.to_le_bytes(), (8 * width).to_le_bytes());
    let (first_tag, extension) = match count {
        ..=2 => (tag, Vec::new()),
        _ => (
            [0xfe, 0xff],
            [&[22, 0][..], &bits, &speaker_mask(format.channels).to_le_bytes(), &tag, GUID_TAIL].concat(),
        ),
    };
    let form = 16 + extension.len() as u32;
    let parts: [&[u8]; _] = [
        b"RIFF",
        &(20 + form + length).to_le_bytes(),
        b"WAVEfmt ",
        &form.to_le_bytes(),
        &first_tag,
        &count.to_le_bytes(),
        &format.rate.to_le_bytes(),
        &(format.rate * u32::from(count * width)).to_le_bytes(),
        &(count * width).to_le_bytes(),
        &bits,
        &extension,
        b"data",
        &length.to_le_bytes(),
    ];
    parts.concat()
}
