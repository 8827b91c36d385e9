//! Setting up a thread that talks to sound hardware. Each function acts on the thread that calls it.

/// Asks for real-time scheduling, or failing that for a larger share of the processor. Returns whether the first
/// was granted.
#[cfg(target_os = "linux")]
pub fn raise_priority() -> bool {
    // SAFETY: all zeros is a valid `rlimit` and `sched_param`, which the calls only borrow. On Linux, 0 names the
    // calling thread.
    unsafe {
        let (mut limit, mut level): (libc::rlimit, libc::sched_param) = std::mem::zeroed();
        // Past this limit the kernel kills the program, and an overloaded mixer or a slow callback would reach it.
        let is_safe = libc::getrlimit(libc::RLIMIT_RTTIME, &mut limit) == 0 && limit.rlim_cur == libc::RLIM_INFINITY;
        // The lowest real-time level beats every ordinary thread and yields to the sound server.
        level.sched_priority = 1;
        let policy = libc::SCHED_RR | libc::SCHED_RESET_ON_FORK;
        let granted = is_safe && libc::pthread_setschedparam(libc::pthread_self(), policy, &level) == 0;
        if !granted {
            libc::setpriority(libc::PRIO_PROCESS, 0, -11);
        }
        granted
    }
}

/// Asks for the highest priority that needs no privilege. Returns whether it was granted.
#[cfg(windows)]
pub fn raise_priority() -> bool {
    const TIME_CRITICAL: i32 = 15;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetCurrentThread() -> isize;
        fn SetThreadPriority(thread: isize, priority: i32) -> i32;
    }
    // SAFETY: the handle of the current thread is always valid.
    unsafe { SetThreadPriority(GetCurrentThread(), TIME_CRITICAL) != 0 }
}

/// CoreAudio calls back on threads that are real-time already.
#[cfg(not(any(target_os = "linux", windows)))]
pub fn raise_priority() -> bool {
    cfg!(target_vendor = "apple")
}

/// Keeps ALSA's library from printing to the program's standard error. Its failures also come back as codes.
pub fn silence_alsa() {
    #[cfg(target_os = "linux")]
    {
        use std::ffi::{c_char, c_int, c_void};

        type Handler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);
        #[link(name = "asound")]
        unsafe extern "C" {
            fn snd_lib_error_set_local(handler: Handler) -> Option<Handler>;
        }
        extern "C" fn ignore(_: *const c_char, _: c_int, _: *const c_char, _: c_int, _: *const c_char, _: *mut c_void) {
        }
        // SAFETY: the handler reads none of its arguments, and stays mapped.
        unsafe { snd_lib_error_set_local(ignore) };
    }
}

/// Makes a write to a dead server or past a file size limit fail, where it would end the program. Threads that this
/// one starts inherit that.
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
