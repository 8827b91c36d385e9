//! Work that has a thread of its own elsewhere, and here is done in the page's turns.

use ferral_io::os::page::{PageInstant, ask_for_turn};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;

/// The workers that have work, each with the time at which it last did some, unless it has been woken since.
static BUSY: Mutex<Vec<(Arc<Worker>, Option<PageInstant>)>> = Mutex::new(Vec::new());

pub(in crate::device) struct Worker {
    interval: Duration,
    work: Box<dyn Fn() -> bool + Send + Sync>,
}

impl Worker {
    /// Once it is woken, it does `work` every `interval`, for as long as that returns true.
    pub fn new(_name: &'static str, interval: Duration, work: impl Fn() -> bool + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self { interval, work: Box::new(work) })
    }

    /// Has the work done in the turn that follows this call.
    pub fn wake(self: &Arc<Self>) {
        let mut busy = BUSY.lock();
        busy.retain(|(worker, _)| !Arc::ptr_eq(worker, self));
        busy.push((Arc::clone(self), None));
    }
}

/// Does the work that is due. The mixers' reports bring most turns, and a timer sees to the rest.
pub(super) fn run_all() {
    let workers = std::mem::take(&mut *BUSY.lock());
    for (worker, last) in workers {
        let resting = last.filter(|last| last.elapsed() < worker.interval);
        if resting.is_none() && !(worker.work)() {
            continue;
        }
        ask_for_turn(worker.interval);
        let mut busy = BUSY.lock();
        if !busy.iter().any(|(woken, _)| Arc::ptr_eq(woken, &worker)) {
            busy.push((worker, Some(resting.unwrap_or_else(PageInstant::now))));
        }
    }
}
