//! EAX and X-RAM. Programs look these functions up; the library does not export them.

use super::{guard, pointer};
use crate::abi::*;
use crate::eax::{EaxCall, Guid, MOST_BYTES};
use ferral_engine::{Result, SourceId};
use std::ptr::NonNull;

/// What a call passes, as its entry point gets it.
#[derive(Clone, Copy)]
pub struct EaxArguments {
    pub set: *const ALvoid,
    pub property: ALuint,
    pub source: ALuint,
    pub value: *mut ALvoid,
    pub size: ALuint,
}

impl EaxArguments {
    /// What the call names, and as much of its value as can matter. A null pointer is no value at all.
    ///
    /// # Safety
    /// `set` is null or points at a GUID, which need not be aligned.
    pub unsafe fn read(self) -> Result<(EaxCall, NonNull<[u8]>)> {
        // SAFETY: the caller's promise; an array of bytes has no alignment.
        let set = Guid(unsafe { pointer::non_null(self.set.cast())?.read() });
        let value = match NonNull::new(self.value.cast::<u8>()) {
            Some(start) => NonNull::slice_from_raw_parts(start, MOST_BYTES.min(self.size as usize)),
            None => NonNull::slice_from_raw_parts(NonNull::dangling(), 0),
        };
        Ok((EaxCall { set, property: self.property, source: SourceId(self.source) }, value))
    }
}

/// EAX returns its failures, and leaves `alGetError` alone.
fn status(function: &'static str, outcome: Result) -> Result<ALenum> {
    Ok(outcome.map_err(|error| guard::report((), function, error)).map_or(AL_INVALID_OPERATION, |()| AL_NO_ERROR))
}

entry! {
    unexported;

    /// Sets a property from a value of `size` bytes.
    fn EAXSet(
        context: ContextHandle, set: *const ALvoid => eax(EaxArguments { set, property, source, value, size }),
        property: ALuint, source: ALuint, value: *mut ALvoid, size: ALuint
    ) -> ALenum {
        // SAFETY: the program passes a GUID, and `size` bytes.
        let read = unsafe { EaxArguments { set, property, source, value, size }.read().map(|(call, value)| (call, value.as_ref())) };
        status("EAXSet", read.and_then(|(call, value)| context.with(|context| call.set(context, value))))
    }

    /// Reads a property into room of `size` bytes.
    fn EAXGet(
        context: ContextHandle, set: *const ALvoid => eax(EaxArguments { set, property, source, value, size }),
        property: ALuint, source: ALuint, value: *mut ALvoid, size: ALuint
    ) -> ALenum {
        // SAFETY: the program passes a GUID, and has room for `size` bytes.
        let read = unsafe { EaxArguments { set, property, source, value, size }.read().map(|(call, mut room)| (call, room.as_mut())) };
        status("EAXGet", read.and_then(|(call, room)| context.with(|context| call.get(context, room))))
    }

    /// Says where `n` buffers are to be kept.
    fn EAXSetBufferMode(context: LockedContext, n: ALsizei, buffers: *const ALuint => items(n), mode: ALenum) -> ALboolean {
        // SAFETY: the program passes `n` names.
        context.set_storage_mode(unsafe { pointer::slice(buffers, n) }?, mode).map(|()| true.into())
    }

    /// Where a buffer is kept. `reserved` must be null.
    fn EAXGetBufferMode(context: LockedContext, buffer: ALuint, reserved: *mut ALint) -> ALenum {
        if !reserved.is_null() {
            return refuse!(InvalidValue, "the reserved pointer is not null");
        }
        context.storage_mode(buffer)
    }
}
