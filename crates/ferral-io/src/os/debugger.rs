//! Stopping in a debugger, for a developer who has asked for that.

/// With no debugger, this ends the process unless it handles `SIGTRAP`.
#[cfg(unix)]
pub fn break_into_debugger() {
    // SAFETY: a plain system call.
    unsafe { libc::raise(libc::SIGTRAP) };
}

/// Does nothing if there is no debugger.
#[cfg(windows)]
pub fn break_into_debugger() {
    // SAFETY: these are the signatures of Windows's own headers, and neither function has a precondition.
    unsafe extern "system" {
        safe fn IsDebuggerPresent() -> i32;
        safe fn DebugBreak();
    }
    if IsDebuggerPresent() != 0 {
        DebugBreak();
    }
}

/// A page has no debugger that a library can call.
#[cfg(not(any(unix, windows)))]
pub fn break_into_debugger() {}
