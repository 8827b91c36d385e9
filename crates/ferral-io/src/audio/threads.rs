//! Starting the threads that call drivers.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use crate::os;

/// Runs `work` on a thread that is never joined, and on which a failed write raises no signal.
pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<(), String> {
    let thread = thread::Builder::new().name(format!("ferral-{name}")).spawn(|| {
        os::block_write_signals();
        work();
    });
    thread.map(drop).map_err(|error| format!("cannot start a thread: {error}"))
}

/// Runs `work`, which may block for ever, on a thread of its own, and waits for its result until the deadline.
pub fn with_deadline<T: Send + 'static>(
    deadline: Instant,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, String> {
    let (answer, answered) = mpsc::channel();
    spawn("probe", move || _ = answer.send(work()))?;
    answered.recv_timeout(deadline.saturating_duration_since(Instant::now())).map_err(|_| "no answer".into())
}

/// Turns a panic in a driver into an error.
pub fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("a fault in the driver".into()))
}
