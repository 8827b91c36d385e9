//! The priority of a thread that mixes.

use std::fmt;

/// The `nice` value to ask for where real time is not to be had. It is what sound servers give themselves.
#[cfg(target_os = "linux")]
pub(super) const HIGH_NICE: libc::c_int = -11;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreadPriority {
    RealTime,
    /// A larger share of the processor.
    High,
    /// With the system's number for the thread.
    Ordinary {
        thread: u64,
    },
}

impl ThreadPriority {
    /// Asks the desktop to raise an ordinary thread. It can take a while, so it is not for that thread to call.
    pub fn ask_desktop_for_more(self) -> Self {
        #[cfg(target_os = "linux")]
        if let Self::Ordinary { thread } = self {
            match super::realtime_kit::make_high_priority(thread) {
                Ok(()) => return Self::High,
                Err(cause) => log::info!("RealtimeKit gives no priority: {cause}"),
            }
        }
        self
    }
}

impl fmt::Display for ThreadPriority {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::RealTime => "real-time",
            Self::High => "high",
            Self::Ordinary { .. } => "ordinary",
        })
    }
}

/// Gets the calling thread the best that the program's own limits allow.
#[cfg(target_os = "linux")]
pub fn raise_priority() -> ThreadPriority {
    // SAFETY: all zeros is a valid `rlimit` and `sched_param`, which the calls only borrow. On Linux, 0 names the
    // calling thread.
    unsafe {
        // A thread of JACK's has its level from the server.
        if matches!(libc::sched_getscheduler(0) & !libc::SCHED_RESET_ON_FORK, libc::SCHED_FIFO | libc::SCHED_RR) {
            return ThreadPriority::RealTime;
        }
        // Past this limit the kernel kills the program, and an overloaded mixer or a slow callback would reach it.
        let mut limit: libc::rlimit = std::mem::zeroed();
        let is_safe = libc::getrlimit(libc::RLIMIT_RTTIME, &mut limit) == 0 && limit.rlim_cur == libc::RLIM_INFINITY;
        // The lowest real-time level beats every ordinary thread and yields to the sound server.
        let mut level: libc::sched_param = std::mem::zeroed();
        level.sched_priority = 1;
        let policy = libc::SCHED_RR | libc::SCHED_RESET_ON_FORK;
        // The thread may have inherited a better `nice` value, which setting ours would take away.
        let is_high_already = libc::getpriority(libc::PRIO_PROCESS, 0) <= HIGH_NICE;
        if is_safe && libc::pthread_setschedparam(libc::pthread_self(), policy, &level) == 0 {
            ThreadPriority::RealTime
        } else if is_high_already || libc::setpriority(libc::PRIO_PROCESS, 0, HIGH_NICE) == 0 {
            ThreadPriority::High
        } else {
            ThreadPriority::Ordinary { thread: libc::syscall(libc::SYS_gettid) as u64 }
        }
    }
}

/// Has the calling thread join the multimedia scheduler (MMCSS), which it leaves when it ends. Where that service is
/// off, it takes the highest priority that needs no privilege.
#[cfg(windows)]
pub fn raise_priority() -> ThreadPriority {
    const TIME_CRITICAL: i32 = 15;
    #[link(name = "avrt")]
    unsafe extern "system" {
        fn AvSetMmThreadCharacteristicsA(task: *const std::ffi::c_char, index: *mut u32) -> isize;
    }
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetCurrentThread() -> isize;
        fn GetCurrentThreadId() -> u32;
        fn SetThreadPriority(thread: isize, priority: i32) -> i32;
    }
    // SAFETY: the calls borrow a text and an integer, and the handle of the current thread is always valid.
    unsafe {
        if AvSetMmThreadCharacteristicsA(c"Pro Audio".as_ptr(), &mut 0) != 0 {
            ThreadPriority::RealTime
        } else if SetThreadPriority(GetCurrentThread(), TIME_CRITICAL) != 0 {
            ThreadPriority::High
        } else {
            ThreadPriority::Ordinary { thread: GetCurrentThreadId().into() }
        }
    }
}

/// CoreAudio and AAudio call back on threads that they have raised already.
#[cfg(not(any(target_os = "linux", windows)))]
pub fn raise_priority() -> ThreadPriority {
    if cfg!(target_vendor = "apple") { ThreadPriority::RealTime } else { ThreadPriority::High }
}
