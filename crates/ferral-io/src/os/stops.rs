//! Noticing that the whole process was stopped for a while, as by a debugger, a shell's job control or a freezer.

use std::time::{Duration, Instant};

/// A thread that wakes this much too late was not merely waiting for a processor.
const TOO_LATE: Duration = Duration::from_millis(100);

/// Watches the sleeps of one thread. A stop wakes every thread in order to halt it, so on Linux it shows as extra
/// context switches in a sleep, however short it was. Elsewhere it shows only if it delays the waking.
#[derive(Default)]
pub struct StopDetector {
    has_seen_stop: bool,
}

impl StopDetector {
    /// Runs `sleep`, which blocks at most `times`, and for at most `longest` in all.
    pub fn watch<T>(&mut self, times: u64, longest: Duration, sleep: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let switches = voluntary_switches();
        let outcome = sleep();
        self.has_seen_stop |=
            voluntary_switches() > switches + times || began.elapsed().saturating_sub(longest) > TOO_LATE;
        outcome
    }

    /// Whether there has been a stop since this was last asked.
    pub fn take_stop(&mut self) -> bool {
        std::mem::take(&mut self.has_seen_stop)
    }
}

#[cfg(target_os = "linux")]
fn voluntary_switches() -> u64 {
    // SAFETY: zeros are a valid `rusage`, which the call only borrows.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_THREAD, &mut usage);
        usage.ru_nvcsw as u64
    }
}

#[cfg(not(target_os = "linux"))]
fn voluntary_switches() -> u64 {
    0
}
