//! A file of an Emscripten program's own file system.

use std::ffi::{CStr, CString, c_char};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

// `bindings/web/emscripten/ferral.c` has these. A negative result is an error's number, negated.
unsafe extern "C" {
    fn ferral_file_open(path: *const c_char, size: *mut u64) -> i32;
    fn ferral_file_read(file: i32, bytes: *mut u8, room: usize, offset: u64) -> isize;
    fn close(file: i32) -> i32;
    safe fn strerror(number: i32) -> *const c_char;
}

/// What opening a folder or a pipe gives, for which there is no error number.
const NOT_REGULAR: i32 = i32::MIN;

pub struct PageFile {
    descriptor: i32,
    size: u64,
    offset: u64,
}

fn error_of(result: i32) -> io::Error {
    // SAFETY: the C library has a lasting text for any number.
    io::Error::other(unsafe { CStr::from_ptr(strerror(-result)) }.to_string_lossy())
}

impl PageFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let path = CString::new(path.as_os_str().as_encoded_bytes())?;
        let mut size = 0;
        // SAFETY: the call only borrows both.
        match unsafe { ferral_file_open(path.as_ptr(), &mut size) } {
            descriptor @ 0.. => Ok(Self { descriptor, size, offset: 0 }),
            NOT_REGULAR => Err(io::Error::other("it is not a regular file")),
            failure => Err(error_of(failure)),
        }
    }
}

impl Read for PageFile {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        // SAFETY: it writes no more than the room that it is told of.
        let result = unsafe { ferral_file_read(self.descriptor, out.as_mut_ptr(), out.len(), self.offset) };
        let count = usize::try_from(result).map_err(|_| error_of(result as i32))?;
        self.offset += count as u64;
        Ok(count)
    }
}

impl Seek for PageFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(distance) => self.size.checked_add_signed(distance),
            SeekFrom::Current(distance) => self.offset.checked_add_signed(distance),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}

impl Drop for PageFile {
    fn drop(&mut self) {
        // SAFETY: the descriptor is this one's own.
        unsafe { close(self.descriptor) };
    }
}
