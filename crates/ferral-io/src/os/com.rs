//! COM, for the threads that call WASAPI.
//!
//! cpal would give each thread a single-threaded apartment that ends with it, yet keeps objects that were made there
//! for other threads. In the multithreaded apartment they outlive their makers, whether or not the program uses COM.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::Once;

const MULTITHREADED: u32 = 0;

// MinGW's 32-bit import library lacks the first of these.
#[cfg_attr(target_arch = "x86", link(name = "ole32", kind = "raw-dylib", import_name_type = "undecorated"))]
#[cfg_attr(not(target_arch = "x86"), link(name = "ole32"))]
unsafe extern "system" {
    fn CoIncrementMTAUsage(cookie: *mut *mut c_void) -> i32;
    fn CoInitializeEx(reserved: *mut c_void, model: u32) -> i32;
    fn CoUninitialize();
}

/// Keeps the thread that made it in that apartment.
pub struct ComApartment(PhantomData<*const ()>);

impl ComApartment {
    /// Only for Ferral's own threads: the program's may have chosen another model.
    pub fn join() -> Result<Self, String> {
        static KEPT_ALIVE: Once = Once::new();
        // SAFETY: the cookie goes to a temporary, as the apartment is never let go.
        KEPT_ALIVE.call_once(|| _ = unsafe { CoIncrementMTAUsage(&mut std::ptr::null_mut()) });
        // SAFETY: a plain call, which `drop` undoes on the same thread.
        let code = unsafe { CoInitializeEx(std::ptr::null_mut(), MULTITHREADED) };
        if code < 0 { Err(format!("COM does not start: error {code:#x}")) } else { Ok(Self(PhantomData)) }
    }
}

impl Drop for ComApartment {
    fn drop(&mut self) {
        // SAFETY: this thread has joined, and the apartment outlives it.
        unsafe { CoUninitialize() };
    }
}
