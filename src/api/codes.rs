//! The error codes of the two halves of OpenAL.

use super::extensions::Api;
use crate::abi::{self, *};
use ferral_engine::{Error, ErrorKind};

impl Api {
    /// The half that a function belongs to.
    pub fn of(function: &str) -> Self {
        if function.starts_with("alc") { Self::Alc } else { Self::Al }
    }

    pub fn error_code(self, error: &Error) -> ALenum {
        let (al, alc) = match error.kind() {
            ErrorKind::UnknownObject => (AL_INVALID_NAME, ALC_INVALID_CONTEXT),
            ErrorKind::InvalidValue | ErrorKind::BadFile | ErrorKind::NoDevice => (AL_INVALID_VALUE, ALC_INVALID_VALUE),
            ErrorKind::InvalidState => (AL_INVALID_OPERATION, ALC_INVALID_DEVICE),
            ErrorKind::Unsupported => (AL_INVALID_ENUM, ALC_INVALID_ENUM),
            ErrorKind::OutOfMemory => (AL_OUT_OF_MEMORY, ALC_OUT_OF_MEMORY),
            ErrorKind::Overflow => (AL_STACK_OVERFLOW_EXT, ALC_OUT_OF_MEMORY),
            ErrorKind::Underflow => (AL_STACK_UNDERFLOW_EXT, ALC_INVALID_VALUE),
        };
        if self == Self::Al { al } else { alc }
    }
}

/// The name of the code that `function` gives for `error`.
pub fn name_of_error(function: &str, error: &Error) -> &'static str {
    abi::error_name(function, Api::of(function).error_code(error))
}
