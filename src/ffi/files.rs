//! `AL_FERRAL_files`: buffers that load or stream WAV and Ogg Vorbis.

use super::pointer;
use crate::abi::*;
use crate::api::ContextHandle;
use ferral::device::FileOrigin;
use ferral_engine::Result;
use ferral_io::os;
use std::cell::RefCell;
use std::ffi::CString;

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

entry! {
    /// Gives a buffer the WAV or Ogg Vorbis file at `path`. `mode` is `AL_LOAD_FERRAL` or `AL_STREAM_FERRAL`.
    fn alBufferFileFERRAL(context: ContextHandle, buffer: ALuint, path: *const ALchar, mode: ALenum) {
        // SAFETY: the program passes a terminated string.
        match unsafe { pointer::text(path) }.map(os::path_of) {
            Ok(path) => fill(context, buffer, Ok(FileOrigin::Path(&path)), mode),
            Err(error) => fill(context, buffer, Err(error), mode),
        }
    }

    /// Like `alBufferFileFERRAL`, with a copy of a file's `size` bytes.
    fn alBufferFileDataFERRAL(context: ContextHandle, buffer: ALuint, data: *const ALvoid, size: ALsizei, mode: ALenum) {
        // SAFETY: the program passes `size` bytes.
        fill(context, buffer, unsafe { pointer::slice(data.cast(), size) }.map(FileOrigin::Bytes), mode)
    }

    /// Why this thread's last call of either function above failed, or an empty string. Valid until its next one.
    fn alGetFileErrorFERRAL() -> *const ALchar {
        Ok(LAST_CAUSE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr()))
    }
}
