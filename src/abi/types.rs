//! The C types of the API.

#![allow(clippy::upper_case_acronyms)]

use std::ffi::{c_char, c_int, c_schar, c_short, c_uchar, c_uint, c_ushort, c_void};

pub type ALboolean = c_char;
pub type ALchar = c_char;
pub type ALbyte = c_schar;
pub type ALubyte = c_uchar;
pub type ALshort = c_short;
pub type ALushort = c_ushort;
pub type ALint = c_int;
pub type ALuint = c_uint;
pub type ALsizei = c_int;
pub type ALenum = c_int;
pub type ALfloat = f32;
pub type ALdouble = f64;
pub type ALvoid = c_void;
pub type ALint64SOFT = i64;
pub type ALuint64SOFT = u64;
pub type ALbitfieldSOFT = c_uint;

pub type ALCboolean = c_char;
pub type ALCchar = c_char;
pub type ALCbyte = c_schar;
pub type ALCubyte = c_uchar;
pub type ALCshort = c_short;
pub type ALCushort = c_ushort;
pub type ALCint = c_int;
pub type ALCuint = c_uint;
pub type ALCsizei = c_int;
pub type ALCenum = c_int;
pub type ALCfloat = f32;
pub type ALCdouble = f64;
pub type ALCvoid = c_void;
pub type ALCint64SOFT = i64;
pub type ALCuint64SOFT = u64;

/// An open device. The pointer is a handle, and points at nothing.
pub struct ALCdevice(());

/// A context. The pointer is a handle, and points at nothing.
pub struct ALCcontext(());

/// Writes up to `numbytes` of samples and returns how many bytes it wrote: fewer ends the sound. It runs on the
/// mixer's thread, so it must not block.
pub type ALBUFFERCALLBACKTYPESOFT =
    Option<unsafe extern "C" fn(userptr: *mut ALvoid, sampledata: *mut ALvoid, numbytes: ALsizei) -> ALsizei>;

/// Receives a context's events, on a thread of the library. It may call the library.
pub type ALEVENTPROCSOFT = Option<
    unsafe extern "C" fn(
        event_type: ALenum,
        object: ALuint,
        param: ALuint,
        length: ALsizei,
        message: *const ALchar,
        user_param: *mut c_void,
    ),
>;

/// Receives a context's debug messages, on the thread of the call that caused them. It may call the library.
pub type ALDEBUGPROCEXT = Option<
    unsafe extern "C" fn(
        source: ALenum,
        message_type: ALenum,
        id: ALuint,
        severity: ALenum,
        length: ALsizei,
        message: *const ALchar,
        user_param: *mut c_void,
    ),
>;

/// Receives news of the system's devices, on a thread of the library.
pub type ALCEVENTPROCTYPESOFT = Option<
    unsafe extern "C" fn(
        event_type: ALCenum,
        device_type: ALCenum,
        device: *mut ALCdevice,
        length: ALCsizei,
        message: *const ALCchar,
        user_param: *mut c_void,
    ),
>;
