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

    /// The name of an error code. The two halves give the same numbers different meanings.
    pub fn error_name(self, code: ALenum) -> &'static str {
        let (prefix, no_error) = if self == Self::Al { ("AL_", "AL_NO_ERROR") } else { ("ALC_", "ALC_NO_ERROR") };
        abi::name_of(code, prefix).filter(|_| code != AL_NO_ERROR).unwrap_or(no_error)
    }
}

/// The name of the code that `function` gives for `error`.
pub fn name_of_error(function: &str, error: &Error) -> &'static str {
    let api = Api::of(function);
    api.error_name(api.error_code(error))
}
