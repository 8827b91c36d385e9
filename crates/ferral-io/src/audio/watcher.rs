//! One thread a driver that lists its devices whenever they may have changed, for as long as anyone subscribes.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::devices::DeviceList;
use super::drivers::{Driver, DriverId};
use super::threads;
use crate::os::{PerProcess, Process};

/// What a driver has, or why it cannot be reached.
pub type ListResult = Result<Arc<DeviceList>, String>;

type ListCallback = Arc<dyn Fn(&ListResult) + Send + Sync>;

/// How long a call waits for one driver.
const LIST_TIMEOUT: Duration = Duration::from_secs(2);
/// Most subscribers want one list and then leave. Only for one that stays this long is the driver asked to watch.
const BRIEF_VISIT: Duration = Duration::from_millis(20);
/// The time between attempts at a driver whose library cannot be loaded.
const RETRY_INTERVAL: Duration = Duration::from_secs(10);

struct DeviceWatcher {
    driver: DriverId,
    state: Mutex<WatcherState>,
    wake: Condvar,
}

#[derive(Default)]
struct WatcherState {
    subscribers: Vec<ListCallback>,
    is_running: bool,
    /// Whether someone wants a listing that starts after now.
    is_hurried: bool,
    /// When the listing that is under way began.
    asking_since: Option<Instant>,
    /// The result of the last listing, if that succeeded.
    latest: Option<Arc<DeviceList>>,
}

impl DeviceWatcher {
    fn of(driver: DriverId) -> &'static Self {
        static WATCHERS: PerProcess<Vec<DeviceWatcher>> = PerProcess::empty();
        &WATCHERS.get(|| DriverId::all().map(Self::new).collect())[driver.index()]
    }

    fn new(driver: DriverId) -> Self {
        Self { driver, state: Mutex::default(), wake: Condvar::new() }
    }

    fn hurry(&self) {
        self.state.lock().is_hurried = true;
        self.wake.notify_one();
    }

    fn list(&self, loaded: &mut Option<Box<dyn Driver>>) -> ListResult {
        threads::guarded(|| {
            let mut driver = loaded.take().map_or_else(|| self.driver.load(), Ok)?;
            let devices = driver.devices();
            *loaded = Some(driver);
            devices.map(Arc::new)
        })
    }

    fn run(&'static self) {
        let mut loaded = None;
        let mut state = self.state.lock();
        while !state.subscribers.is_empty() {
            state.is_hurried = false;
            state.asking_since = Some(Instant::now());
            let subscribers = state.subscribers.clone();
            let list = MutexGuard::unlocked(&mut state, || self.list(&mut loaded));
            state.latest = list.clone().ok();
            state.asking_since = None;
            MutexGuard::unlocked(&mut state, || subscribers.into_iter().for_each(|subscriber| subscriber(&list)));

            // Sleeps until someone asks for a list, all subscribers have left, or the last list is too old to trust.
            let is_idle = |state: &mut WatcherState| !state.is_hurried && !state.subscribers.is_empty();
            if self.wake.wait_while_for(&mut state, is_idle, BRIEF_VISIT).timed_out() {
                let watch = || loaded.as_mut().map_or(RETRY_INTERVAL, |driver| driver.watch(Box::new(|| self.hurry())));
                let trusted_for = MutexGuard::unlocked(&mut state, watch);
                self.wake.wait_while_for(&mut state, is_idle, trusted_for);
            }
        }
        state.is_running = false;
        // The driver may wait for a thread of its own that is calling `hurry`.
        drop(state);
        drop(loaded);
    }
}

/// While this lives, a callback gets each list of a driver's devices, on the watcher's thread. It must not block.
pub struct DeviceSubscription {
    watcher: &'static DeviceWatcher,
    callback: ListCallback,
    process: Process,
}

impl DeviceSubscription {
    /// The first listing starts at once.
    pub(super) fn new(
        driver: DriverId,
        callback: impl Fn(&ListResult) + Send + Sync + 'static,
    ) -> Result<Self, String> {
        let watcher = DeviceWatcher::of(driver);
        let subscription = Self { watcher, callback: Arc::new(callback), process: Process::current() };
        {
            let mut state = watcher.state.lock();
            if !state.is_running {
                threads::spawn("watcher", || watcher.run())?;
                state.is_running = true;
            }
            state.subscribers.push(Arc::clone(&subscription.callback));
        }
        subscription.hurry();
        Ok(subscription)
    }

    /// Brings the next listing forward.
    pub(super) fn hurry(&self) {
        self.watcher.hurry();
    }
}

impl Drop for DeviceSubscription {
    fn drop(&mut self) {
        if self.process.is_current() {
            self.watcher.state.lock().subscribers.retain(|subscriber| !Arc::ptr_eq(subscriber, &self.callback));
            self.watcher.wake.notify_one();
        }
    }
}

/// A fresh list; or, if the driver does not answer in time, its last one.
pub fn list_now(driver: DriverId, deadline: Instant) -> ListResult {
    let watcher = DeviceWatcher::of(driver);
    let (answer, answered) = mpsc::channel();
    let _subscription = DeviceSubscription::new(driver, move |list| _ = answer.send(list.clone()))?;
    // Programs poll the list, and need not each time wait for a server that is known to be frozen.
    let asked = watcher.state.lock().asking_since.unwrap_or_else(Instant::now);
    let wait = deadline.min(asked + LIST_TIMEOUT).saturating_duration_since(Instant::now());
    answered.recv_timeout(wait).unwrap_or_else(|_| watcher.state.lock().latest.clone().ok_or("no answer".into()))
}
