//! The functions of `libasound.so.2` that are used.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::ptr::null_mut;

use crate::audio::devices::Direction;
use crate::os::dynamic_library;

/// Any of ALSA's opaque structures.
pub type AlsaPointer = *mut c_void;
type AlsaErrorHandler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);

pub const NONBLOCK: c_int = 1;

dynamic_library! {
    pub struct AlsaLibrary = "libasound.so.2";

    fn snd_strerror(c_int) -> *const c_char;
    fn snd_lib_error_set_local(AlsaErrorHandler) -> Option<AlsaErrorHandler>;

    fn snd_card_next(*mut c_int) -> c_int;
    fn snd_ctl_open(*mut AlsaPointer, *const c_char, c_int) -> c_int;
    fn snd_ctl_close(AlsaPointer) -> c_int;
    fn snd_ctl_card_info_sizeof() -> usize;
    fn snd_ctl_card_info(AlsaPointer, AlsaPointer) -> c_int;
    fn snd_ctl_card_info_get_id(AlsaPointer) -> *const c_char;
    fn snd_ctl_card_info_get_name(AlsaPointer) -> *const c_char;
    fn snd_ctl_pcm_next_device(AlsaPointer, *mut c_int) -> c_int;
    fn snd_ctl_pcm_info(AlsaPointer, AlsaPointer) -> c_int;
    fn snd_pcm_info_sizeof() -> usize;
    fn snd_pcm_info_set_device(AlsaPointer, c_uint);
    fn snd_pcm_info_set_stream(AlsaPointer, c_int);
    fn snd_pcm_info_get_name(AlsaPointer) -> *const c_char;

    fn snd_pcm_open(*mut AlsaPointer, *const c_char, c_int, c_int) -> c_int;
    fn snd_pcm_close(AlsaPointer) -> c_int;
    fn snd_pcm_hw_params_sizeof() -> usize;
    fn snd_pcm_hw_params_any(AlsaPointer, AlsaPointer) -> c_int;
    fn snd_pcm_hw_params_set_rate_resample(AlsaPointer, AlsaPointer, c_uint) -> c_int;
    fn snd_pcm_hw_params_set_access(AlsaPointer, AlsaPointer, c_int) -> c_int;
    fn snd_pcm_hw_params_set_format(AlsaPointer, AlsaPointer, c_int) -> c_int;
    fn snd_pcm_hw_params_set_channels(AlsaPointer, AlsaPointer, c_uint) -> c_int;
    fn snd_pcm_hw_params_set_channels_near(AlsaPointer, AlsaPointer, *mut c_uint) -> c_int;
    fn snd_pcm_hw_params_set_rate_near(AlsaPointer, AlsaPointer, *mut c_uint, *mut c_int) -> c_int;
    fn snd_pcm_hw_params_set_period_size_near(AlsaPointer, AlsaPointer, *mut c_ulong, *mut c_int) -> c_int;
    fn snd_pcm_hw_params_set_buffer_size_near(AlsaPointer, AlsaPointer, *mut c_ulong) -> c_int;
    fn snd_pcm_hw_params(AlsaPointer, AlsaPointer) -> c_int;
    fn snd_pcm_get_params(AlsaPointer, *mut c_ulong, *mut c_ulong) -> c_int;
    fn snd_pcm_sw_params_sizeof() -> usize;
    fn snd_pcm_sw_params_current(AlsaPointer, AlsaPointer) -> c_int;
    fn snd_pcm_sw_params_set_start_threshold(AlsaPointer, AlsaPointer, c_ulong) -> c_int;
    fn snd_pcm_sw_params(AlsaPointer, AlsaPointer) -> c_int;
    fn snd_pcm_start(AlsaPointer) -> c_int;
    fn snd_pcm_wait(AlsaPointer, c_int) -> c_int;
    fn snd_pcm_avail_update(AlsaPointer) -> c_long;
    fn snd_pcm_delay(AlsaPointer, *mut c_long) -> c_int;
    fn snd_pcm_writei(AlsaPointer, *const c_void, c_ulong) -> c_long;
    fn snd_pcm_readi(AlsaPointer, *mut c_void, c_ulong) -> c_long;
    fn snd_pcm_recover(AlsaPointer, c_int, c_int) -> c_int;
}

/// A negative `errno`, as ALSA's functions return.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AlsaError(pub c_int);

/// The count that a function has returned, or its error.
pub fn check(code: impl Into<c_long>) -> Result<usize, AlsaError> {
    let code = code.into();
    usize::try_from(code).map_err(|_| AlsaError(code as c_int))
}

pub fn stream_of(direction: Direction) -> c_int {
    match direction {
        Direction::Output => 0,
        Direction::Input => 1,
    }
}

/// Zeroed memory for one of the structures whose size only the library knows.
pub struct AlsaStructure(Vec<Cell<u64>>);

impl AlsaStructure {
    pub fn new(size_of: unsafe extern "C" fn() -> usize) -> Self {
        // SAFETY: these functions only return a constant.
        Self(vec![Cell::new(0); unsafe { size_of() }.div_ceil(8)])
    }

    pub fn pointer(&self) -> AlsaPointer {
        self.0.as_ptr().cast_mut().cast()
    }
}

impl AlsaLibrary {
    /// Keeps the library from printing on this thread. Its failures also come back as codes.
    pub fn silence(&self) {
        extern "C" fn ignore(_: *const c_char, _: c_int, _: *const c_char, _: c_int, _: *const c_char, _: *mut c_void) {
        }
        // SAFETY: the handler reads none of its arguments, and stays mapped.
        unsafe { (self.snd_lib_error_set_local)(ignore) };
    }

    pub fn describe(&self, AlsaError(code): AlsaError) -> String {
        // SAFETY: every code has a static string.
        unsafe { CStr::from_ptr((self.snd_strerror)(code)) }.to_string_lossy().into()
    }

    /// The ALSA name and the description of each card's devices. Each name starts with `prefix`, such as `plughw:`.
    pub fn card_devices(&self, direction: Direction, prefix: &str) -> Vec<(String, String)> {
        let card_info = AlsaStructure::new(self.snd_ctl_card_info_sizeof);
        let pcm_info = AlsaStructure::new(self.snd_pcm_info_sizeof);
        let mut found = Vec::new();
        let mut card = -1;
        // SAFETY: the control is used between its opening and its closing, the structures have their sizes, and the
        // strings lie within them.
        unsafe {
            let text = |pointer| CStr::from_ptr(pointer).to_string_lossy().into_owned();
            while (self.snd_card_next)(&mut card) >= 0 && card >= 0 {
                let mut control = null_mut();
                if (self.snd_ctl_open)(&mut control, format!("hw:{card}\0").as_ptr().cast(), 0) < 0 {
                    continue;
                }
                let is_known = (self.snd_ctl_card_info)(control, card_info.pointer()) >= 0;
                let card_id = text((self.snd_ctl_card_info_get_id)(card_info.pointer()));
                let card_name = text((self.snd_ctl_card_info_get_name)(card_info.pointer()));
                let mut device = -1;
                while is_known && (self.snd_ctl_pcm_next_device)(control, &mut device) >= 0 && device >= 0 {
                    (self.snd_pcm_info_set_device)(pcm_info.pointer(), device as c_uint);
                    (self.snd_pcm_info_set_stream)(pcm_info.pointer(), stream_of(direction));
                    if (self.snd_ctl_pcm_info)(control, pcm_info.pointer()) >= 0 {
                        let name = text((self.snd_pcm_info_get_name)(pcm_info.pointer()));
                        found.push((format!("{prefix}CARD={card_id},DEV={device}"), format!("{card_name}, {name}")));
                    }
                }
                (self.snd_ctl_close)(control);
            }
        }
        found
    }
}
