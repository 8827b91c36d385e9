//! What a stream and its supervisor tell each other.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::devices::NativeFormat;
use crate::os::{self, ThreadPriority};
use crate::settings;

/// The first callbacks come unevenly, while the buffer fills and the device wakes.
const SETTLING_CALLS: u32 = 4;

/// What a device's streams share with the rest of the library, for as long as it is open.
#[derive(Default)]
pub struct Pacing {
    /// The underruns of all of them, other than those while the whole process was stopped.
    pub underruns: AtomicU64,
    /// Whether something that is played, such as a short queue, has too little sound ready for two periods at once.
    needs_even_blocks: AtomicBool,
    /// Whether there has been an underrun lately. Even blocks keep the buffer fuller, which is then worth their cost.
    pub(super) ran_out_lately: AtomicBool,
}

impl Pacing {
    #[inline]
    pub fn ask_for_even_blocks(&self) {
        self.needs_even_blocks.store(true, Relaxed);
    }

    /// Whether a driver should render one period at a time, at a steady pace.
    pub(super) fn is_even(&self) -> bool {
        self.needs_even_blocks.load(Relaxed) || self.ran_out_lately.load(Relaxed)
    }
}

/// The news of a stream that is rare enough to be passed under a lock.
#[derive(Clone, Default)]
pub struct StreamReport {
    /// The id of the device that it is on, once it is open.
    pub placed_on: Option<String>,
    /// What a probe of its device found.
    pub probed: Option<NativeFormat>,
    pub failure: Option<String>,
}

/// Shared by one stream and its supervisor. What the audio thread writes for each buffer is in atomics.
pub struct StreamHealth {
    born: Instant,
    /// In microseconds since `born`.
    last_call: AtomicU64,
    /// Counts up to `SETTLING_CALLS`.
    calls: AtomicU32,
    underruns: AtomicU32,
    /// The length that the whole buffer should have, in microseconds.
    buffer: AtomicU32,
    /// Set once the supervisor wants the stream closed.
    is_retired: AtomicBool,
    priority: OnceLock<ThreadPriority>,
    report: Mutex<StreamReport>,
    wake_supervisor: Box<dyn Fn() + Send + Sync>,
    /// Set by `on_retirement`. `is_retired` and `buffer` change under this lock, and `changed` is then notified.
    interrupt: Mutex<Option<Box<dyn FnOnce() + Send>>>,
    changed: Condvar,
}

/// The driver's side.
impl StreamHealth {
    /// Notes a callback, on the audio thread. False if the stream has been retired, and must do nothing.
    pub fn note_callback(&self, now: Instant) -> bool {
        self.last_call.store(now.saturating_duration_since(self.born).as_micros() as u64, Relaxed);
        let calls = self.calls.load(Relaxed);
        if calls < SETTLING_CALLS {
            if calls == 0 && settings::settings().rt_prio != Some(false) {
                self.priority.get_or_init(os::raise_priority);
            }
            self.calls.store(calls + 1, Relaxed);
        }
        !self.is_retired()
    }

    pub fn note_underrun(&self) {
        if self.has_settled() {
            self.underruns.fetch_add(1, Relaxed);
        }
    }

    /// Says which device the stream is on: when it has opened, and again whenever the system moves it.
    pub fn note_device(&self, id: &str) {
        if self.report.lock().placed_on.replace(id.into()).as_deref() != Some(id) {
            (self.wake_supervisor)();
        }
    }

    pub fn note_probe(&self, native: NativeFormat) {
        self.report.lock().probed = Some(native);
    }

    /// The first cause is the one that is kept.
    pub fn fail(&self, cause: String) {
        self.report.lock().failure.get_or_insert(cause);
        (self.wake_supervisor)();
    }

    pub fn buffer(&self) -> Duration {
        Duration::from_micros(self.buffer.load(Relaxed).into())
    }

    pub fn is_retired(&self) -> bool {
        self.is_retired.load(Relaxed)
    }

    /// Has `interrupt`, which must not block, called when the stream is retired; at once if it has been.
    pub fn on_retirement(&self, interrupt: impl FnOnce() + Send + 'static) {
        let mut waiting = self.interrupt.lock();
        if self.is_retired() { interrupt() } else { *waiting = Some(Box::new(interrupt)) }
    }

    /// Sleeps until the stream is retired. Meanwhile `resize` gets each length of buffer other than the one `in_use`.
    pub fn hold(&self, mut in_use: Duration, mut resize: impl FnMut(Duration)) {
        let mut guard = self.interrupt.lock();
        while !self.is_retired() {
            if self.buffer() == in_use {
                self.changed.wait(&mut guard);
            } else {
                in_use = self.buffer();
                MutexGuard::unlocked(&mut guard, || resize(in_use));
            }
        }
    }
}

/// The supervisor's side.
impl StreamHealth {
    pub(super) fn new(buffer: Duration, wake_supervisor: impl Fn() + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self {
            born: Instant::now(),
            last_call: 0.into(),
            calls: 0.into(),
            underruns: 0.into(),
            buffer: (buffer.as_micros() as u32).into(),
            is_retired: false.into(),
            priority: OnceLock::new(),
            report: Mutex::default(),
            wake_supervisor: Box::new(wake_supervisor),
            interrupt: Mutex::new(None),
            changed: Condvar::new(),
        })
    }

    pub(super) fn resize(&self, buffer: Duration) {
        let _guard = self.interrupt.lock();
        self.buffer.store(buffer.as_micros() as u32, Relaxed);
        self.changed.notify_one();
    }

    pub(super) fn retire(&self) {
        let mut interrupt = self.interrupt.lock();
        self.is_retired.store(true, Relaxed);
        self.changed.notify_one();
        if let Some(interrupt) = interrupt.take() {
            interrupt();
        }
    }

    pub(super) fn report(&self) -> StreamReport {
        self.report.lock().clone()
    }

    /// The priority that the audio thread got, if it asked for one.
    pub(super) fn priority(&self) -> Option<ThreadPriority> {
        self.priority.get().copied()
    }

    pub(super) fn has_begun(&self) -> bool {
        self.calls.load(Relaxed) > 0
    }

    pub(super) fn has_settled(&self) -> bool {
        self.calls.load(Relaxed) >= SETTLING_CALLS
    }

    /// The time since the last callback, or since the stream was asked for.
    pub fn quiet_for(&self) -> Duration {
        self.born.elapsed().saturating_sub(Duration::from_micros(self.last_call.load(Relaxed)))
    }

    /// The underruns since this was last asked.
    pub(super) fn take_underruns(&self) -> u32 {
        self.underruns.swap(0, Relaxed)
    }
}
