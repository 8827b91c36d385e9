//! The end of the process.

/// Has `handler` run when the program exits, on whichever thread does that.
pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the C library runs the handler no later than it unloads the code.
    unsafe { libc::atexit(handler) };
}
