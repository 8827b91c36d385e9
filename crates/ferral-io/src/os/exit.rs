//! The end of the process.

/// Has `handler` run when the program exits, on whichever thread does that.
#[cfg_attr(not(any(unix, windows)), expect(unused_variables, reason = "a page does not exit"))]
pub fn at_exit(handler: extern "C" fn()) {
    #[cfg(any(unix, windows))]
    // SAFETY: the C library runs the handler no later than it unloads the code.
    unsafe {
        libc::atexit(handler)
    };
}

/// Whether the system has killed every other thread, wherever it was and whatever lock it held. Windows does that
/// before it runs the destructors of DLLs, from which programs close their devices.
#[inline(always)]
pub fn other_threads_are_killed() -> bool {
    #[cfg(windows)]
    {
        #[link(name = "ntdll")]
        unsafe extern "system" {
            safe fn RtlDllShutdownInProgress() -> u8;
        }
        RtlDllShutdownInProgress() != 0
    }
    #[cfg(not(windows))]
    false
}
