//! The functions and structures of `libpipewire-0.3.so.0` that are used, as its headers declare them. A table of events
//! or methods is cut off after the last one that is needed, which version 0 of each allows.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::null_mut;
use std::sync::Once;

use crate::os::dynamic_library;

/// Any of the library's opaque objects, or the data that a callback is given.
pub type PwPointer = *mut c_void;
/// An event or method that is not used.
pub type PwUnused = Option<unsafe extern "C" fn()>;

dynamic_library! {
    pub struct PipeWireLibrary = "libpipewire-0.3.so.0";

    fn pw_init(*mut c_int, *mut *mut *mut c_char);
    fn pw_thread_loop_new(*const c_char, *const SpaDict) -> PwPointer;
    fn pw_thread_loop_destroy(PwPointer);
    fn pw_thread_loop_get_loop(PwPointer) -> PwPointer;
    fn pw_thread_loop_start(PwPointer) -> c_int;
    fn pw_thread_loop_stop(PwPointer);
    fn pw_thread_loop_lock(PwPointer);
    fn pw_thread_loop_unlock(PwPointer);
    fn pw_thread_loop_wait(PwPointer);
    fn pw_thread_loop_signal(PwPointer, bool);
    fn pw_context_new(PwPointer, *mut SpaDict, usize) -> PwPointer;
    fn pw_context_destroy(PwPointer);
    fn pw_context_connect(PwPointer, *mut SpaDict, usize) -> PwPointer;
    fn pw_core_disconnect(PwPointer) -> c_int;
    fn pw_proxy_add_object_listener(PwPointer, *mut SpaHook, *const c_void, PwPointer);
    fn pw_proxy_destroy(PwPointer);
    // A `pw_properties` starts with its dictionary.
    fn pw_properties_new_dict(*const SpaDict) -> *mut SpaDict;
    fn pw_properties_new_string(*const c_char) -> *mut SpaDict;
    fn pw_properties_free(*mut SpaDict);

    fn pw_stream_new(PwPointer, *const c_char, *mut SpaDict) -> PwPointer;
    fn pw_stream_destroy(PwPointer);
    fn pw_stream_add_listener(PwPointer, *mut SpaHook, *const PwStreamEvents, PwPointer);
    fn pw_stream_connect(PwPointer, c_int, u32, c_int, *const *const c_void, u32) -> c_int;
    fn pw_stream_update_properties(PwPointer, *const SpaDict) -> c_int;
    fn pw_stream_get_node_id(PwPointer) -> u32;
    fn pw_stream_dequeue_buffer(PwPointer) -> *mut PwBuffer;
    fn pw_stream_queue_buffer(PwPointer, *mut PwBuffer) -> c_int;
    // The newest of these, from 0.3.50. Without it the library does not load, and the PulseAudio socket is used.
    fn pw_stream_get_time_n(PwPointer, *mut PwTime, usize) -> c_int;
}

impl PipeWireLibrary {
    pub fn initialised() -> Result<&'static Self, String> {
        static INITIALISED: Once = Once::new();
        let library = Self::load()?;
        // SAFETY: it accepts null for its arguments. It is never undone, as the program may use PipeWire too.
        INITIALISED.call_once(|| unsafe { (library.pw_init)(null_mut(), null_mut()) });
        Ok(library)
    }

    /// Properties that the function they are passed to will own.
    pub fn properties(&self, pairs: &[(&CStr, &str)]) -> *mut SpaDict {
        // SAFETY: the dictionary is copied.
        SpaDict::lend(pairs, |dict| unsafe { (self.pw_properties_new_dict)(dict) })
    }

    /// A member of a JSON object.
    pub fn json_member(&self, json: &CStr, key: &str) -> Option<String> {
        // SAFETY: the properties are read before they are freed.
        unsafe {
            let properties = (self.pw_properties_new_string)(json.as_ptr());
            let value = properties.as_ref()?.get(key).map(Into::into);
            (self.pw_properties_free)(properties);
            value
        }
    }
}

#[repr(C)]
pub struct SpaDict {
    flags: u32,
    count: u32,
    /// Keys and values.
    items: *const [*const c_char; 2],
}

impl SpaDict {
    pub fn lend<T>(pairs: &[(&CStr, &str)], borrower: impl FnOnce(&Self) -> T) -> T {
        let values: Vec<_> = pairs.iter().map(|pair| CString::new(pair.1).unwrap_or_default()).collect();
        let items: Vec<_> = pairs.iter().zip(&values).map(|(pair, value)| [pair.0.as_ptr(), value.as_ptr()]).collect();
        borrower(&Self { flags: 0, count: items.len() as u32, items: items.as_ptr() })
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        // SAFETY: a dictionary is only ever the library's or `lend`'s, and has that many items of strings or nulls.
        unsafe {
            let mut items = (0..self.count as usize).map(|index| *self.items.add(index));
            let [_, value] = items.find(|item| text_at(item[0]) == Some(key))?;
            text_at(value)
        }
    }
}

/// # Safety
///
/// `pointer` is null, or a C string that lasts for as long as the result is used.
pub unsafe fn c_string_at<'a>(pointer: *const c_char) -> Option<&'a CStr> {
    // SAFETY: as the caller has promised.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) })
}

/// The same, if the string is UTF-8.
///
/// # Safety
///
/// As for `c_string_at`.
pub unsafe fn text_at<'a>(pointer: *const c_char) -> Option<&'a str> {
    // SAFETY: as the caller has promised.
    unsafe { c_string_at(pointer) }?.to_str().ok()
}

/// A listener's place in an object's list of them. The library fills it in.
#[repr(C)]
#[derive(Default)]
pub struct SpaHook {
    next: *mut SpaHook,
    previous: *mut SpaHook,
    callbacks: [usize; 2],
    removed: Option<unsafe extern "C" fn(*mut SpaHook)>,
    private: usize,
}

impl SpaHook {
    /// What the header's inline `spa_hook_remove` does.
    ///
    /// # Safety
    ///
    /// The hook is in a list, which no other thread is using.
    pub unsafe fn remove(hook: *mut Self) {
        // SAFETY: as the caller has promised. Only the two links of the neighbours are touched.
        unsafe {
            (*(*hook).previous).next = (*hook).next;
            (*(*hook).next).previous = (*hook).previous;
            if let Some(removed) = (*hook).removed {
                removed(hook);
            }
        }
    }
}

/// How every proxy starts.
#[repr(C)]
pub struct SpaInterface<Methods> {
    kind: *const c_char,
    version: u32,
    pub methods: *const Methods,
    /// The first argument of each method.
    pub object: PwPointer,
}

#[repr(C)]
pub struct PwCoreMethods {
    version: u32,
    add_listener_and_hello: [PwUnused; 2],
    pub sync: unsafe extern "C" fn(PwPointer, u32, c_int) -> c_int,
    pong_and_error: [PwUnused; 2],
    pub get_registry: unsafe extern "C" fn(PwPointer, u32, usize) -> PwPointer,
}

#[repr(C)]
pub struct PwRegistryMethods {
    version: u32,
    add_listener: PwUnused,
    pub bind: unsafe extern "C" fn(PwPointer, u32, *const c_char, u32, usize) -> PwPointer,
}

/// Those of a node and of a device start alike.
#[repr(C)]
pub struct PwParamMethods {
    version: u32,
    add_listener: PwUnused,
    pub subscribe_params: unsafe extern "C" fn(PwPointer, *mut u32, u32) -> c_int,
}

#[repr(C)]
pub struct PwCoreEvents {
    pub version: u32,
    pub info: PwUnused,
    pub done: unsafe extern "C" fn(PwPointer, u32, c_int),
    pub ping: PwUnused,
    pub error: unsafe extern "C" fn(PwPointer, u32, c_int, c_int, *const c_char),
    pub ids_and_memory: [PwUnused; 4],
}

#[repr(C)]
pub struct PwRegistryEvents {
    pub version: u32,
    pub global: unsafe extern "C" fn(PwPointer, u32, u32, *const c_char, u32, Option<&SpaDict>),
    pub global_remove: unsafe extern "C" fn(PwPointer, u32),
}

#[repr(C)]
pub struct PwMetadataEvents {
    pub version: u32,
    pub property: unsafe extern "C" fn(PwPointer, u32, *const c_char, *const c_char, *const c_char) -> c_int,
}

/// Those of a node, or of a device.
#[repr(C)]
pub struct PwObjectEvents<Info> {
    pub version: u32,
    pub info: unsafe extern "C" fn(PwPointer, &Info),
    pub param: unsafe extern "C" fn(PwPointer, c_int, u32, u32, u32, *const u32),
}

#[repr(C)]
pub struct PwNodeInfo {
    id_and_most_ports: [u32; 3],
    pub change_mask: u64,
    ports: [u32; 2],
    state: c_int,
    error: *const c_char,
    pub props: *const SpaDict,
}

#[repr(C)]
pub struct PwDeviceInfo {
    id: u32,
    pub change_mask: u64,
    pub props: *const SpaDict,
}

#[repr(C)]
pub struct PwStreamEvents {
    pub version: u32,
    pub destroy: PwUnused,
    pub state_changed: unsafe extern "C" fn(PwPointer, c_int, c_int, *const c_char),
    pub controls_params_and_buffers: [PwUnused; 5],
    pub process: unsafe extern "C" fn(PwPointer),
    pub drained: PwUnused,
}

#[repr(C)]
pub struct PwBuffer {
    pub buffer: *mut SpaBuffer,
    user_data: PwPointer,
    size: u64,
    /// The frames that this cycle needs, or 0.
    pub requested: u64,
}

#[repr(C)]
pub struct SpaBuffer {
    meta_count: u32,
    pub data_count: u32,
    metas: PwPointer,
    pub datas: *mut SpaData,
}

#[repr(C)]
pub struct SpaData {
    kind: u32,
    flags: u32,
    fd: i64,
    map_offset: u32,
    pub max_size: u32,
    pub data: *mut u8,
    pub chunk: *mut SpaChunk,
}

#[repr(C)]
pub struct SpaChunk {
    pub offset: u32,
    pub size: u32,
    pub stride: i32,
    pub flags: i32,
}

#[repr(C)]
#[derive(Default)]
pub struct PwTime {
    /// When the cycle began, in nanoseconds of `CLOCK_MONOTONIC`.
    pub now: i64,
    /// The seconds in a tick, as a fraction.
    pub tick: [u32; 2],
    pub ticks: u64,
    /// The ticks from `now` until the stream's next frame is heard.
    pub delay: i64,
    queued: u64,
    /// The stream's frames that the resampler holds.
    pub buffered: u64,
    buffer_counts: [u32; 2],
}
