//! A thread that exists only while it has work.

use parking_lot::{Condvar, Mutex};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

#[derive(Default)]
struct WorkerFlags {
    is_running: bool,
    /// It has been woken since it last began its work.
    has_news: bool,
}

pub(super) struct Worker {
    name: &'static str,
    work: Box<dyn Fn() -> Option<Duration> + Send + Sync>,
    flags: Mutex<WorkerFlags>,
    woken: Condvar,
}

impl Worker {
    /// Once it is woken, it does `work` again and again, for as long as that returns a time to rest in between.
    pub fn new(name: &'static str, work: impl Fn() -> Option<Duration> + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self { name, work: Box::new(work), flags: Mutex::default(), woken: Condvar::new() })
    }

    /// Has the work done soon, and starts the thread if need be.
    pub fn wake(self: &Arc<Self>) {
        let mut flags = self.flags.lock();
        flags.has_news = true;
        if flags.is_running {
            self.woken.notify_one();
            return;
        }
        let worker = Arc::clone(self);
        match ferral_io::audio::spawn(self.name, move || worker.run()) {
            Ok(()) => flags.is_running = true,
            Err(cause) => log::error!("{cause}"),
        }
    }

    fn run(&self) {
        loop {
            self.flags.lock().has_news = false;
            // A panic counts as the end of the work, so the next `wake` starts it again.
            let rest = catch_unwind(AssertUnwindSafe(&self.work)).unwrap_or_else(|_| {
                log::error!("a fault in Ferral has interrupted its {} thread", self.name);
                None
            });
            let mut flags = self.flags.lock();
            if flags.has_news {
                continue;
            }
            let Some(rest) = rest else {
                flags.is_running = false;
                return;
            };
            self.woken.wait_for(&mut flags, rest);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_can_be_woken_after_a_panic() {
        let (began, beginnings) = std::sync::mpsc::channel();
        let worker = Worker::new("test", move || {
            _ = began.send(());
            panic!("on purpose");
        });
        for _ in 0..3 {
            worker.wake();
            beginnings.recv_timeout(Duration::from_secs(15)).unwrap();
        }
    }
}
