//! Living through `fork`, which copies our memory and locks but none of our threads. Any thread may call this.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

/// The forks between the first process and this one.
static GENERATION: AtomicU32 = AtomicU32::new(0);
/// The threads that are in `fork` now.
static FORKING: AtomicU32 = AtomicU32::new(0);
/// The living `ForkBarrier`s.
static BARRIERS: AtomicU32 = AtomicU32::new(0);

/// The time between looks at a fork or a barrier that is being waited for.
const PAUSE: Duration = Duration::from_micros(100);

/// The process in which something was made, and so the only one in which its threads run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Process(u32);

impl Process {
    /// This process. The first call starts watching for forks.
    pub fn current() -> Self {
        #[cfg(unix)]
        handlers::install();
        Self(generation())
    }

    /// False in a forked child, and on Windows once the process is exiting: either way its threads are gone.
    pub fn is_current(self) -> bool {
        self.0 == generation()
    }
}

fn generation() -> u32 {
    GENERATION.load(SeqCst) + u32::from(super::other_threads_are_killed())
}

/// A value that a forked child makes anew, because its parent's depends on threads that the child lacks.
///
/// It is a chain with a link for each generation: the process that made the value, the value, and that of its child.
pub struct PerProcess<T>(OnceLock<Box<(Process, T, PerProcess<T>)>>);

impl<T> PerProcess<T> {
    pub const fn empty() -> Self {
        Self(OnceLock::new())
    }

    pub fn get(&self, make: fn() -> T) -> &T {
        let (owner, value, childs) = &**self.0.get_or_init(|| Box::new((Process::current(), make(), Self::empty())));
        if owner.is_current() { value } else { childs.get(make) }
    }
}

/// Holds off `fork`. The library's own threads have one while they hold a lock that calls take, so that a child
/// never inherits it locked.
pub struct ForkBarrier(());

impl ForkBarrier {
    /// Never waits: gives `None` while a fork is under way.
    pub fn try_raise() -> Option<Self> {
        BARRIERS.fetch_add(1, SeqCst);
        let barrier = Self(());
        (FORKING.load(SeqCst) == 0).then_some(barrier)
    }

    /// Waits for a fork that is under way.
    pub fn raise() -> Self {
        loop {
            match Self::try_raise() {
                Some(barrier) => return barrier,
                None => std::thread::sleep(PAUSE),
            }
        }
    }
}

impl Drop for ForkBarrier {
    fn drop(&mut self) {
        BARRIERS.fetch_sub(1, SeqCst);
    }
}

#[cfg(unix)]
mod handlers {
    use std::sync::Once;
    use std::time::Instant;

    use super::*;

    /// A fork waits no longer for the barriers, since their holders may be waiting for the forking thread.
    const BARRIER_TIMEOUT: Duration = Duration::from_secs(1);

    pub fn install() {
        static INSTALLED: Once = Once::new();
        // SAFETY: the handlers stay mapped, as the library is never unloaded, and the child's only touches atomics.
        INSTALLED.call_once(|| _ = unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) });
    }

    extern "C" fn before() {
        FORKING.fetch_add(1, SeqCst);
        let start = Instant::now();
        while BARRIERS.load(SeqCst) != 0 && start.elapsed() < BARRIER_TIMEOUT {
            std::thread::sleep(PAUSE);
        }
    }

    extern "C" fn in_parent() {
        FORKING.fetch_sub(1, SeqCst);
    }

    extern "C" fn in_child() {
        FORKING.store(0, SeqCst);
        BARRIERS.store(0, SeqCst);
        GENERATION.fetch_add(1, SeqCst);
    }
}
