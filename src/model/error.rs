//! Why a call was refused: the code that a program reads, and the cause for the log.

use crate::abi::{AL_OUT_OF_MEMORY, ALenum};
use ferral_dsp::pcm::OutOfMemory;
use std::collections::TryReserveError;
use std::fmt;

pub type Result<T = ()> = std::result::Result<T, Error>;

/// Boxed, so that a call that succeeds returns in a register.
#[derive(Debug)]
pub struct Error(Box<(ALenum, String)>);

/// An `Err` with a code and a formatted cause.
macro_rules! refuse {
    ($code:expr, $($cause:tt)+) => {
        Err($crate::model::Error::new($code, format_args!($($cause)+)))
    };
}
pub(crate) use refuse;

impl Error {
    #[cold]
    #[inline(never)]
    pub fn new(code: ALenum, cause: fmt::Arguments) -> Self {
        Self(Box::new((code, cause.to_string())))
    }

    /// An `AL_` or `ALC_` error, as suits the call.
    pub fn code(&self) -> ALenum {
        self.0.0
    }

    /// The cause, with any control characters of the program's own text escaped.
    pub fn on_one_line(&self) -> String {
        let shown = |letter: char| if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() };
        self.0.1.chars().map(shown).collect()
    }

    /// Puts what the cause is about before it.
    #[cold]
    #[inline(never)]
    pub fn about(self, subject: fmt::Arguments) -> Self {
        Self::new(self.code(), format_args!("{subject} {self}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.1)
    }
}

/// Refuses a call whose many small allocations, any of which would abort if it failed, come to more than can be had.
#[inline]
pub fn check_memory(count: usize, bytes_each: usize) -> Result {
    #[cold]
    fn probe(bytes: usize) -> Result {
        // An allocation that is never used may be optimised away.
        Ok(std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes)?)
    }
    let bytes = count.saturating_mul(bytes_each);
    if bytes < 64 << 10 { Ok(()) } else { probe(bytes) }
}

impl From<OutOfMemory> for Error {
    fn from(_: OutOfMemory) -> Self {
        Self::new(AL_OUT_OF_MEMORY, format_args!("there is not enough memory"))
    }
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        OutOfMemory.into()
    }
}
