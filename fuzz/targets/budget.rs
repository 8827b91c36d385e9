//! What one file may cost. `watch` caps the memory; time is the processor's, so that a busy machine fails no input.

#[path = "../../tests/reliability/watch.rs"]
mod watch;

const MOST_SECONDS: f64 = 2.0;

fn seconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes to `time` alone.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

pub fn within(work: impl FnOnce()) {
    let (_watch, start) = (watch::Watch::begin(), seconds());
    work();
    let spent = seconds() - start;
    assert!(spent < MOST_SECONDS, "this input took {spent:.1} s");
}
