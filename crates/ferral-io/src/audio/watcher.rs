//! One thread a driver that lists its devices whenever they may have changed, for as long as anyone listens.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::cards::Cards;
use super::census::DeviceList;
use super::threads;
use crate::os::{PerProcess, Process};
use crate::settings::Driver;

/// What a driver has, or why it cannot be reached.
pub type Survey = Result<Arc<DeviceList>, String>;

type Listener = Arc<dyn Fn(&Survey) + Send + Sync>;

/// What knows a driver's devices. Its calls may block.
pub trait Registrar {
    fn census(&mut self) -> Result<DeviceList, String>;
    /// How long a census stays good, unless `changed` is called first.
    fn rest(&mut self, changed: Box<dyn Fn() + Send>) -> Duration;
}

/// How long a call waits for one driver.
const PATIENCE: Duration = Duration::from_secs(2);

struct Watcher {
    driver: Driver,
    state: Mutex<State>,
    wake: Condvar,
}

#[derive(Default)]
struct State {
    listeners: Vec<Listener>,
    running: bool,
    /// Whether someone wants a survey that starts after now.
    hurried: bool,
    /// When the survey that is under way began.
    asking_since: Option<Instant>,
    latest: Option<Arc<DeviceList>>,
}

impl Watcher {
    fn of(driver: Driver) -> &'static Self {
        static WATCHERS: PerProcess<Vec<Watcher>> = PerProcess::empty();
        let watchers = WATCHERS.get(|| Driver::USUAL.iter().map(|&driver| Self::new(driver)).collect());
        watchers.iter().find(|watcher| watcher.driver == driver).expect("only this system's drivers can be chosen")
    }

    fn new(driver: Driver) -> Self {
        Self { driver, state: Mutex::default(), wake: Condvar::new() }
    }

    fn hurry(&self) {
        self.state.lock().hurried = true;
        self.wake.notify_one();
    }

    fn run(&'static self) {
        let mut registrar: Box<dyn Registrar> = match self.driver {
            #[cfg(all(unix, not(target_vendor = "apple")))]
            Driver::Pulse => Box::<super::pulse::Nodes>::default(),
            driver => Box::new(Cards(driver)),
        };
        let mut state = self.state.lock();
        while !state.listeners.is_empty() {
            (state.hurried, state.asking_since) = (false, Some(Instant::now()));
            let listeners = state.listeners.clone();
            let survey = MutexGuard::unlocked(&mut state, || catch_unwind(AssertUnwindSafe(|| registrar.census())));
            let survey = survey.unwrap_or_else(|_| Err("a fault in the driver".into())).map(Arc::new);
            (state.latest, state.asking_since) = (survey.clone().ok(), None);
            MutexGuard::unlocked(&mut state, || listeners.into_iter().for_each(|listener| listener(&survey)));
            // Most listeners want one list and then leave.
            let is_idle = |state: &mut State| !state.hurried && !state.listeners.is_empty();
            if self.wake.wait_while_for(&mut state, is_idle, Duration::from_millis(20)).timed_out() {
                let rest = MutexGuard::unlocked(&mut state, || registrar.rest(Box::new(|| self.hurry())));
                self.wake.wait_while_for(&mut state, is_idle, rest);
            }
        }
        state.running = false;
    }
}

/// While this lives, a listener hears each survey of a driver, on the watcher's thread. It must not block.
pub struct Subscription {
    watcher: &'static Watcher,
    listener: Listener,
    process: Process,
}

impl Subscription {
    /// The first survey starts at once.
    pub(super) fn new(driver: Driver, listener: impl Fn(&Survey) + Send + Sync + 'static) -> Result<Self, String> {
        let watcher = Watcher::of(driver);
        let subscription = Self { watcher, listener: Arc::new(listener), process: Process::current() };
        {
            let mut state = watcher.state.lock();
            if !state.running {
                threads::spawn("watcher", || watcher.run())?;
                state.running = true;
            }
            state.listeners.push(Arc::clone(&subscription.listener));
        }
        subscription.hurry();
        Ok(subscription)
    }

    /// Brings the next survey forward.
    pub(super) fn hurry(&self) {
        self.watcher.hurry();
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        if self.process.is_current() {
            self.watcher.state.lock().listeners.retain(|listener| !Arc::ptr_eq(listener, &self.listener));
            self.watcher.wake.notify_one();
        }
    }
}

/// A fresh survey; or, if the driver does not answer in time, what it said last.
pub fn survey(driver: Driver, deadline: Instant) -> Survey {
    let watcher = Watcher::of(driver);
    let (answer, answered) = mpsc::channel();
    let _subscription = Subscription::new(driver, move |survey| _ = answer.send(survey.clone()))?;
    // Programs poll the list, and need not each time wait for a server that is known to be frozen.
    let asked = watcher.state.lock().asking_since.unwrap_or_else(Instant::now);
    let wait = deadline.min(asked + PATIENCE).saturating_duration_since(Instant::now());
    answered.recv_timeout(wait).unwrap_or_else(|_| watcher.state.lock().latest.clone().ok_or("no answer".into()))
}
