//! One stream. A thread of its own, its holder, opens and closes it, because either can block for ever.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::census::{Access, Direction};
use super::convert::Shape;
use super::endpoint::DeviceChoice;
use super::{cards, threads};
use crate::{os, settings};
use ferral_dsp::pcm::{Channels, SampleType};

/// The first callbacks come unevenly, while the buffer fills and the device wakes.
const SETTLING_CALLS: u32 = 4;
/// How long a stream is given to close.
const CLOSING: Duration = Duration::from_millis(400);

/// Fills a buffer, given when its end will be heard.
pub type Fill = Box<dyn FnMut(&mut [u8], Instant) + Send>;
pub type Take = Box<dyn FnMut(&[u8]) + Send>;

/// What a stream calls on its audio thread.
pub enum StreamCallback {
    Play(Fill),
    Record(Take),
}

/// What a device's streams share with the model, for as long as it is open.
#[derive(Default)]
pub struct Pacing {
    /// The times that any of them has run out.
    pub underruns: AtomicU64,
    /// Whether something that is played has too little in hand for two blocks at once.
    needs_even_blocks: AtomicBool,
}

impl Pacing {
    #[inline]
    pub fn ask_for_even_blocks(&self) {
        self.needs_even_blocks.store(true, Relaxed);
    }

    /// Even blocks also keep the buffer fuller, which is worth their wake-ups once it has run out.
    pub fn is_even(&self) -> bool {
        self.needs_even_blocks.load(Relaxed) || self.underruns.load(Relaxed) > 0
    }
}

/// What a device's streams should be like, as far as their drivers allow, and what they do.
pub struct StreamConfig {
    pub direction: Direction,
    /// `None` for the device's own.
    pub rate: Option<u32>,
    pub channels: Channels,
    pub sample: SampleType,
    pub period: Duration,
    pub pacing: Arc<Pacing>,
    /// Makes the pump for what a stream turns out to be like.
    pub make_pump: Box<dyn Fn(Shape, SampleType) -> Result<StreamCallback, String> + Send + Sync>,
}

impl StreamConfig {
    pub fn pump(&self, shape: Shape, sample: SampleType) -> Result<StreamCallback, String> {
        let (Self { direction, period, .. }, Shape { count, rate, .. }) = (self, shape);
        log::info!(
            "the {direction:?} stream has {count} channels of {sample:?} at {rate} Hz, in periods of {period:.1?}"
        );
        (self.make_pump)(shape, sample)
    }
}

/// How a stream is doing, as its audio thread tells its supervisor.
pub struct StreamHealth {
    /// The length of the whole buffer that is asked for.
    pub buffer: Duration,
    born: Instant,
    retired: AtomicBool,
    /// Wakes the holder when the stream is given up.
    release: Mutex<Option<Box<dyn FnOnce() + Send>>>,
    /// Counts up to `SETTLING_CALLS`.
    calls: AtomicU32,
    /// In microseconds since `born`.
    last_call: AtomicU64,
    underran: AtomicBool,
    pub pacing: Arc<Pacing>,
    real_time: AtomicBool,
    priority_told: AtomicBool,
    failure: OnceLock<String>,
    wake_supervisor: Box<dyn Fn() + Send + Sync>,
}

impl StreamHealth {
    /// Notes a callback. False if the stream has been given up and must do nothing.
    pub fn beat(&self) -> bool {
        self.last_call.store(self.born.elapsed().as_micros() as u64, Relaxed);
        let calls = self.calls.load(Relaxed);
        if calls == 0 {
            os::silence_alsa();
            self.real_time.store(settings::settings().rt_prio != Some(false) && os::raise_priority(), Relaxed);
        }
        self.calls.store((calls + 1).min(SETTLING_CALLS), Relaxed);
        !self.retired.load(Relaxed)
    }

    pub fn note_underrun(&self) {
        if self.has_settled() {
            self.underran.store(true, Relaxed);
            self.pacing.underruns.fetch_add(1, Relaxed);
        }
    }

    pub fn fail(&self, cause: String) {
        if self.failure.set(cause).is_ok() {
            (self.wake_supervisor)();
        }
    }

    /// Has `release`, which must not block, called when the stream is given up; at once if it has been.
    pub fn on_retirement(&self, release: impl FnOnce() + Send + 'static) {
        let mut waiting = self.release.lock();
        if self.retired.load(Relaxed) { release() } else { *waiting = Some(Box::new(release)) }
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

pub struct Stream {
    pub vitals: Arc<StreamHealth>,
    closing: Closing,
}

/// A stream on its way out.
pub struct Closing(mpsc::Receiver<()>);

impl Closing {
    pub fn wait(self) {
        _ = self.0.recv_timeout(CLOSING);
    }
}

impl Stream {
    /// Starts opening a stream, once the one before it has let go of the hardware.
    pub fn open(
        choice: DeviceChoice,
        job: Arc<StreamConfig>,
        buffer: Duration,
        previous: Option<Closing>,
        wake_supervisor: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let vitals = Arc::new(StreamHealth {
            buffer,
            born: Instant::now(),
            retired: false.into(),
            release: Mutex::new(None),
            calls: 0.into(),
            last_call: 0.into(),
            underran: false.into(),
            pacing: Arc::clone(&job.pacing),
            real_time: false.into(),
            priority_told: false.into(),
            failure: OnceLock::new(),
            wake_supervisor: Box::new(wake_supervisor),
        });
        let ((alive, closed), held) = (mpsc::channel(), Arc::clone(&vitals));
        let holder = threads::spawn("stream", move || {
            let _alive = alive;
            previous.into_iter().for_each(Closing::wait);
            let outcome = match &choice.endpoint.access {
                Access::Clock => Ok(()),
                Access::Card(device) => cards::run(choice.endpoint.driver, device, &job, &held),
                #[cfg(all(unix, not(target_vendor = "apple")))]
                Access::Pulse(node) => {
                    super::pulse::run(node, choice.route == super::endpoint::Route::Default, &job, &held)
                }
            };
            outcome.unwrap_or_else(|cause| held.fail(cause));
        });
        holder.unwrap_or_else(|cause| vitals.fail(cause));
        Self { vitals, closing: Closing(closed) }
    }

    pub fn close(self) -> Closing {
        self.vitals.retired.store(true, Relaxed);
        self.vitals.release.lock().take().into_iter().for_each(|release| release());
        self.closing
    }
}
