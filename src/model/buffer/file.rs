//! `AL_FERRAL_files` and `AL_EXT_vorbis`: giving a buffer a sound file, which is read while the mutex is not held.

use super::Content;
use crate::abi::*;
use crate::model::value::Choice;
use crate::model::{ContextHandle, Error, Result};
use ferral_dsp::pcm::{AmbisonicOrdering, AmbisonicScaling, Channels};
use ferral_io::files::{FileError, SoundFile};
use std::fs::{self, File};
use std::io::{self, Cursor};
use std::path::Path;
use std::sync::Arc;

/// Whether the file is streamed.
const MODES: Choice<bool> = Choice(&[(AL_LOAD_FERRAL, false), (AL_STREAM_FERRAL, true)]);

#[derive(Clone, Copy)]
pub enum FileOrigin<'a> {
    Path(&'a Path),
    Bytes(&'a [u8]),
}

impl FileOrigin<'_> {
    fn open(self) -> std::result::Result<SoundFile, FileError> {
        match self {
            // Merely opening a pipe can block for ever.
            Self::Path(path) if fs::metadata(path)?.is_file() => SoundFile::open(File::open(path)?),
            Self::Path(_) => Err(io::Error::other("it is not a regular file").into()),
            Self::Bytes(bytes) => {
                let mut copy = Vec::new();
                copy.try_reserve_exact(bytes.len()).map_err(|_| FileError::OutOfMemory)?;
                copy.extend_from_slice(bytes);
                SoundFile::open(Cursor::new(copy))
            }
        }
    }

    fn refusal(self, error: FileError) -> Error {
        let is_too_large = matches!(error, FileError::TooLarge | FileError::OutOfMemory);
        let code = if is_too_large { AL_OUT_OF_MEMORY } else { AL_INVALID_VALUE };
        match self {
            Self::Path(path) => Error::new(code, format_args!("{path:?}: {error}")),
            Self::Bytes(_) => Error::new(code, format_args!("{error}")),
        }
    }
}

impl ContextHandle {
    pub fn fill_from_file(self, name: ALuint, origin: FileOrigin, mode: ALenum) -> Result {
        self.with(|current| current.shared.buffers.get(name)?.check_fillable(name))?;
        let Some(is_streamed) = MODES.meaning(mode) else {
            return refuse!(AL_INVALID_ENUM, "{mode:#06x} is neither AL_LOAD_FERRAL nor AL_STREAM_FERRAL");
        };
        let file = origin.open().map_err(|error| origin.refusal(error))?;
        let info = file.info().clone();
        let content = match is_streamed {
            false => Content::Owned(file.load().map_err(|error| origin.refusal(error))?),
            true if info.frames <= ALsizei::MAX as u64 => Content::File(Arc::new(file)),
            true => return Err(origin.refusal(FileError::Unsupported(format!("a file of {} frames", info.frames)))),
        };
        self.install(name, content, |buffer| {
            let points = info.loop_points.unwrap_or(0..info.frames);
            (buffer.loop_points, buffer.access) = (points.start as u32..points.end as u32, 0);
            if matches!(info.channels, Channels::Ambisonic(_)) {
                (buffer.ordering, buffer.scaling) = (AmbisonicOrdering::FuMa, AmbisonicScaling::FuMa);
            }
        })
    }
}
