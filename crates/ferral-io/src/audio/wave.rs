//! The file of the `wave` driver or of a recording, written on a thread that may wait for the disk.

use std::fmt;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::output::OutputFormat;
use crate::files::WavWriter;
use crate::settings;
use ferral_dsp::pcm::Dither;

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

/// A WAV file of an output. If a write fails, the file keeps what it has, and the output plays on.
pub struct WaveFile {
    path: PathBuf,
    writer: WavWriter,
    format: OutputFormat,
    dither: Dither,
    /// The block that is being written.
    dithered: Vec<f32>,
    failure: Option<io::Error>,
}

impl WaveFile {
    /// The `wave` driver's.
    pub fn create(format: &OutputFormat) -> Result<Self, String> {
        let path = path()?;
        Self::begin(path.into(), File::create(path).map_err(|error| cannot_write(path, &error))?, format)
    }

    /// Takes over an empty file.
    pub fn begin(path: PathBuf, file: File, format: &OutputFormat) -> Result<Self, String> {
        match WavWriter::new(file, format.rate, format.channels, format.sample) {
            Ok(writer) => Ok(Self {
                path,
                writer,
                format: *format,
                dither: Dither::default(),
                dithered: Vec::new(),
                failure: None,
            }),
            Err(error) => Err(cannot_write(&path, &error)),
        }
    }

    pub fn append(&mut self, block: &[f32]) {
        block.clone_into(&mut self.dithered);
        self.dither.prepare(self.format.dither, self.format.sample, &mut self.dithered);
        if self.failure.is_none()
            && let Err(error) = self.writer.write(&self.dithered)
        {
            log::error!("{}; it ends after {:.1} s of sound", cannot_write(&self.path, &error), self.writer.seconds());
            self.failure = Some(error);
        }
    }
}

/// Its path and length, and why it was cut short if it was.
impl fmt::Display for WaveFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?}, {:.1} s", self.path, self.writer.seconds())?;
        match &self.failure {
            Some(error) => write!(out, ", cut short: {error}"),
            None => Ok(()),
        }
    }
}
