//! The signals that a failed write raises.

/// Makes a write to a dead server or past a file size limit fail, where it would end the program. It acts on the
/// calling thread, and on threads that this one starts.
pub fn block_write_signals() {
    #[cfg(unix)]
    // SAFETY: the set is initialised by `sigemptyset` before it is read.
    unsafe {
        let mut signals = std::mem::zeroed();
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, libc::SIGPIPE);
        libc::sigaddset(&mut signals, libc::SIGXFSZ);
        libc::pthread_sigmask(libc::SIG_BLOCK, &signals, std::ptr::null_mut());
    }
}
