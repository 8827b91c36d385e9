//! Why a file cannot be played, in words for its user.

use ferral_dsp::pcm::OutOfMemory;
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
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

    pub(super) fn changed() -> Self {
        Self::damaged("it has changed since it was opened")
    }
}

/// Runs a decoder on `part` of a file, and keeps a panic over damaged data from taking the process down.
pub(super) fn contained<T>(part: &str, work: impl FnOnce() -> Result<T, Box<dyn Error>>) -> Result<T, FileError> {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("its parts disagree".into()));
    outcome.map_err(|fault| FileError::Damaged(format!("{part} is wrong ({fault})")))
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

impl Error for FileError {}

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
