//! One cpal stream. A thread of its own opens, holds and drops it, because each of those can block for ever.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use cpal::ErrorKind;
use cpal::traits::StreamTrait;

use super::census::Endpoint;
use super::threads;
use crate::config::{self, Driver};
use crate::os;

/// Builds a stream on a device, with callbacks that report to the `Vitals`.
pub type Connect = dyn Fn(Driver, &cpal::Device, &Arc<Vitals>) -> Result<cpal::Stream, String> + Send + Sync;

/// The first callbacks come unevenly, while the buffer fills and the device wakes.
const SETTLING_CALLS: u32 = 4;
/// How long a stream is given to close.
const CLOSING: Duration = Duration::from_millis(400);

/// How a stream is doing, as its callbacks tell its supervisor.
pub struct Vitals {
    /// The length of the whole buffer that was asked for.
    pub buffer: Duration,
    born: Instant,
    retired: AtomicBool,
    /// Counts up to `SETTLING_CALLS`.
    calls: AtomicU32,
    /// In microseconds since `born`.
    last_call: AtomicU64,
    /// The longest time between callbacks that is no underrun, in microseconds. A device may insist on a longer
    /// period than was asked for.
    tolerance: AtomicU64,
    underran: AtomicBool,
    real_time: AtomicBool,
    priority_told: AtomicBool,
    failure: OnceLock<String>,
    wake_supervisor: Box<dyn Fn() + Send + Sync>,
}

impl Vitals {
    /// Notes a callback that moves sound of this length. False if the stream has been given up and must do nothing.
    pub fn beat(&self, length: Duration) -> bool {
        let now = self.born.elapsed().as_micros() as u64;
        let gap = now.saturating_sub(self.last_call.swap(now, Relaxed));
        let allowed = self.buffer.max(2 * length).as_micros() as u64;
        let allowed = self.tolerance.fetch_min(allowed, Relaxed).min(allowed);
        let calls = self.calls.load(Relaxed);
        if calls == 0 {
            os::silence_alsa();
            self.real_time.store(config::settings().rt_prio != Some(false) && os::raise_priority(), Relaxed);
        }
        if calls < SETTLING_CALLS {
            self.calls.store(calls + 1, Relaxed);
        } else if gap > allowed {
            // Only ALSA reports underruns; but after this long the buffer must have run out.
            self.underran.store(true, Relaxed);
        }
        !self.retired.load(Relaxed)
    }

    /// The stream's error callback.
    pub fn on_error(self: &Arc<Self>) -> impl FnMut(cpal::Error) + Send + use<> {
        let vitals = Arc::clone(self);
        move |error| match error.kind() {
            ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
            // ALSA repeats an error in a tight loop, on a real-time thread, until the stream is dropped.
            _ if vitals.failure.get().is_some() => std::thread::sleep(Duration::from_millis(2)),
            ErrorKind::Xrun => vitals.underran.store(true, Relaxed),
            _ => vitals.fail(error.to_string()),
        }
    }

    fn fail(&self, cause: String) {
        if self.failure.set(cause).is_ok() {
            (self.wake_supervisor)();
        }
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }

    /// Whether the callbacks run at real-time priority, the first time that this is asked.
    pub fn take_priority(&self) -> Option<bool> {
        (!self.priority_told.swap(true, Relaxed)).then(|| self.real_time.load(Relaxed))
    }

    pub fn has_begun(&self) -> bool {
        self.calls.load(Relaxed) > 0
    }

    pub fn has_settled(&self) -> bool {
        self.calls.load(Relaxed) >= SETTLING_CALLS
    }

    /// The time since the last callback, or since the stream was asked for.
    pub fn quiet_for(&self) -> Duration {
        self.born.elapsed().saturating_sub(Duration::from_micros(self.last_call.load(Relaxed)))
    }

    /// Whether the buffer has run out since this was last asked.
    pub fn take_underrun(&self) -> bool {
        self.underran.swap(false, Relaxed)
    }
}

pub struct Line {
    pub vitals: Arc<Vitals>,
    /// Dropping this tells the holder to drop the stream.
    _hold: mpsc::Sender<()>,
    closing: Closing,
}

/// A stream on its way out.
pub struct Closing(mpsc::Receiver<()>);

impl Closing {
    pub fn wait(self) {
        _ = self.0.recv_timeout(CLOSING);
    }
}

impl Line {
    /// Starts opening a stream, once the one before it has let go of the hardware.
    pub fn open(
        endpoint: &Endpoint,
        connect: &Arc<Connect>,
        buffer: Duration,
        previous: Option<Closing>,
        wake_supervisor: impl Fn() + Send + Sync + 'static,
    ) -> Option<Self> {
        let (driver, device, connect) = (endpoint.driver, endpoint.device.clone()?, Arc::clone(connect));
        let vitals = Arc::new(Vitals {
            buffer,
            born: Instant::now(),
            retired: false.into(),
            calls: 0.into(),
            last_call: 0.into(),
            tolerance: u64::MAX.into(),
            underran: false.into(),
            real_time: false.into(),
            priority_told: false.into(),
            failure: OnceLock::new(),
            wake_supervisor: Box::new(wake_supervisor),
        });
        let ((hold, released), (alive, closed)) = (mpsc::channel(), mpsc::channel());
        let reported = Arc::clone(&vitals);
        let holder = threads::spawn("stream", move || {
            let _alive = alive;
            previous.into_iter().for_each(Closing::wait);
            let stream = connect(driver, &device, &reported);
            match stream.and_then(|stream| stream.play().map(|()| stream).map_err(|error| error.to_string())) {
                Ok(_stream) => _ = released.recv(),
                Err(cause) => reported.fail(cause),
            }
        });
        holder.unwrap_or_else(|cause| vitals.fail(cause));
        Some(Self { vitals, _hold: hold, closing: Closing(closed) })
    }

    pub fn close(self) -> Closing {
        self.vitals.retired.store(true, Relaxed);
        self.closing
    }
}
