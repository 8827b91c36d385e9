//! `AL_FERRAL_files`: buffers that load or stream sound files.

use super::pointer;
use crate::abi::*;
use crate::api::ContextHandle;
use ferral::device::FileOrigin;
use ferral_engine::{Result, refuse};
use ferral_io::os;
use std::cell::RefCell;
use std::ffi::CString;
use std::path::Path;

thread_local! {
    static LAST_CAUSE: RefCell<CString> = RefCell::default();
}

fn fill(context: ContextHandle, buffer: ALuint, origin: Result<FileOrigin>, mode: ALenum) -> Result {
    let outcome = origin.and_then(|origin| context.fill_from_file(buffer, origin, mode));
    let cause = outcome.as_ref().err().map(ToString::to_string).unwrap_or_default();
    // A thread that is ending has no place left for it.
    _ = LAST_CAUSE.try_with(|last| last.replace(CString::new(cause).unwrap_or_default()));
    outcome
}

fn range_of(path: &Path, offset: i64, size: i64) -> Result<FileOrigin<'_>> {
    match (offset.try_into(), size.try_into()) {
        (Ok(offset), Ok(size)) => Ok(FileOrigin::Range { path, offset, size }),
        _ => refuse!(InvalidValue, "{path:?}: the offset {offset} or the size {size} is negative"),
    }
}

entry! {
    /// Gives a buffer the WAV, Ogg, FLAC or MP3 file at `path`. `mode` is `AL_LOAD_FERRAL` or `AL_STREAM_FERRAL`.
    fn alBufferFileFERRAL(context: ContextHandle, buffer: ALuint, path: *const ALchar, mode: ALenum) {
        // SAFETY: the program passes a terminated string.
        match unsafe { pointer::text(path) }.map(os::path_of) {
            Ok(path) => fill(context, buffer, Ok(FileOrigin::Path(&path)), mode),
            Err(error) => fill(context, buffer, Err(error), mode),
        }
    }

    /// Like `alBufferFileFERRAL`, for the sound that is `size` bytes of a pack file from `offset` on.
    fn alBufferFileRangeFERRAL(
        context: ContextHandle, buffer: ALuint, path: *const ALchar, offset: ALint64SOFT, size: ALint64SOFT, mode: ALenum
    ) {
        // SAFETY: the program passes a terminated string.
        match unsafe { pointer::text(path) }.map(os::path_of) {
            Ok(path) => fill(context, buffer, range_of(&path, offset, size), mode),
            Err(error) => fill(context, buffer, Err(error), mode),
        }
    }

    /// Like `alBufferFileFERRAL`, with a copy of a file's `size` bytes.
    fn alBufferFileDataFERRAL(context: ContextHandle, buffer: ALuint, data: *const ALvoid, size: ALsizei, mode: ALenum) {
        // SAFETY: the program passes `size` bytes.
        fill(context, buffer, unsafe { pointer::slice(data.cast(), size) }.map(FileOrigin::Bytes), mode)
    }

    /// Why this thread's last call that gave a buffer a file failed, or an empty string. Valid until its next one.
    fn alGetFileErrorFERRAL() -> *const ALchar {
        Ok(LAST_CAUSE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr()))
    }
}
