//! Why a file cannot be played, in words for its user.

use ferral_dsp::pcm::OutOfMemory;
use std::{fmt, io};

#[derive(Debug)]
pub enum FileError {
    Unreadable(io::Error),
    /// What is wrong with it.
    Damaged(String),
    /// What it is or has.
    Unsupported(String),
    TooLarge,
    OutOfMemory,
}

impl FileError {
    pub(super) fn damaged(fault: &str) -> Self {
        Self::Damaged(fault.into())
    }

    /// Names a file of another kind by its first bytes.
    pub(super) fn foreign(start: &[u8]) -> Self {
        let kind = match start {
            [] => return Self::damaged("it is empty"),
            [b'f', b'L', b'a', b'C', ..] => "FLAC",
            [b'F', b'O', b'R', b'M', ..] => "AIFF",
            [b'R', b'I', b'F', b'X', ..] => "big-endian WAV",
            [_, _, _, _, b'f', b't', b'y', b'p', ..] => "MP4",
            [0xFF, 0xE0..=0xFF, ..] => "MP3",
            _ => "a file that is neither WAV nor Ogg Vorbis",
        };
        Self::Unsupported(kind.into())
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(error) => write!(f, "the file cannot be read: {error}"),
            Self::Damaged(fault) => write!(f, "the file is damaged: {fault}"),
            Self::Unsupported(feature) => write!(f, "{feature} is not supported"),
            Self::TooLarge => write!(f, "the file decodes to more than the 2 GiB that a buffer holds: stream it"),
            Self::OutOfMemory => write!(f, "there is not enough memory for the file"),
        }
    }
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::damaged("it ends too soon"),
            io::ErrorKind::OutOfMemory => Self::OutOfMemory,
            _ => Self::Unreadable(error),
        }
    }
}

impl From<OutOfMemory> for FileError {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}
