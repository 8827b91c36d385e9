//! Work that has a thread of its own elsewhere, and here is done in the page's turns.

use ferral_io::os::page::{PageInstant, ask_for_turn};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;

/// The workers that have work, each with its rest, unless it has been woken since that began.
static BUSY: Mutex<Vec<(Arc<PageWorker>, Option<Rest>)>> = Mutex::new(Vec::new());

struct Rest {
    since: PageInstant,
    length: Duration,
}

pub(in crate::device) struct PageWorker {
    work: Box<dyn Fn() -> Option<Duration> + Send + Sync>,
}

impl PageWorker {
    /// Once it is woken, it does `work` again and again, for as long as that returns a time to rest in between.
    pub fn new(_name: &'static str, work: impl Fn() -> Option<Duration> + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self { work: Box::new(work) })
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
    for (worker, rest) in workers {
        let work = || (worker.work)().map(|length| Rest { since: PageInstant::now(), length });
        let Some(rest) = rest.filter(|rest| rest.since.elapsed() < rest.length).or_else(work) else { continue };
        ask_for_turn(rest.length);
        let mut busy = BUSY.lock();
        if !busy.iter().any(|(woken, _)| Arc::ptr_eq(woken, &worker)) {
            busy.push((worker, Some(rest)));
        }
    }
}
