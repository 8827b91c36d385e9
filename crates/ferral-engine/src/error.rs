//! Why a call was refused: a kind for the program, and a cause for people.

use ferral_dsp::pcm::OutOfMemory;
use std::collections::TryReserveError;
use std::fmt;

/// The outcome of a call that can be refused.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// What was wrong with a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ErrorKind {
    /// An object that the call names does not exist.
    UnknownObject,
    /// A value is out of its range, or does not fit the others.
    InvalidValue,
    /// The call is not allowed in the state that the object or the device is in.
    InvalidState,
    /// There is no such property or format, or not for this object.
    Unsupported,
    /// The memory cannot be had, or a limit on the number of objects would be passed.
    OutOfMemory,
    /// A sound file cannot be read or decoded.
    BadFile,
    /// The system has no such device.
    NoDevice,
    /// A stack is full.
    Overflow,
    /// A stack is empty.
    Underflow,
}

/// A call that was refused, and has changed nothing. It displays as its cause.
// Boxed, so that a call that succeeds returns in a register.
#[derive(Debug)]
pub struct Error(Box<(ErrorKind, String)>);

/// An `Err` of an `ErrorKind`, with a formatted cause.
#[macro_export]
macro_rules! refuse {
    ($kind:ident, $($cause:tt)+) => {
        Err($crate::Error::new($crate::ErrorKind::$kind, format_args!($($cause)+)))
    };
}

impl Error {
    #[doc(hidden)]
    #[cold]
    #[inline(never)]
    pub fn new(kind: ErrorKind, cause: fmt::Arguments) -> Self {
        Self(Box::new((kind, cause.to_string())))
    }

    /// What was wrong, for a program to act on.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// The cause, with any control characters of the program's own text escaped.
    pub fn on_one_line(&self) -> String {
        let shown = |letter: char| if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() };
        self.0.1.chars().map(shown).collect()
    }

    /// Puts what the cause is about before it.
    #[doc(hidden)]
    #[cold]
    #[inline(never)]
    pub fn about(self, subject: fmt::Arguments) -> Self {
        Self::new(self.kind(), format_args!("{subject} {self}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.1)
    }
}

impl std::error::Error for Error {}

impl From<OutOfMemory> for Error {
    #[cold]
    fn from(_: OutOfMemory) -> Self {
        Self::new(ErrorKind::OutOfMemory, format_args!("there is not enough memory"))
    }
}

impl From<TryReserveError> for Error {
    #[cold]
    fn from(_: TryReserveError) -> Self {
        OutOfMemory.into()
    }
}
