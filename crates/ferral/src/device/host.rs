//! What a device's engine asks of the system: the output's latency and pace, and the threads for events, files and levels.

use super::Worker;
use ferral_engine::{DECODE_INTERVAL, Host, Streamer};
use ferral_io::audio::{OutputLatency, Pacing};
use ferral_io::os::Process;
use parking_lot::{Mutex, ReentrantMutex};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread::Thread;
use std::time::Duration;

#[derive(Default)]
pub(super) struct DeviceHost {
    pub pacing: Arc<Pacing>,
    /// `None` until a playback device's output has started.
    pub latency: Mutex<Option<OutputLatency>>,
    pub buffer_frames: AtomicUsize,
    pub largest_burst: AtomicUsize,
    /// With the process that it runs in: a forked child has no such thread.
    pub event_thread: OnceLock<(Thread, Process)>,
    /// Held from the taking of an event until its handler returns. The handler may itself change the handler.
    pub delivery: ReentrantMutex<()>,
    decoder: OnceLock<Arc<Worker>>,
    /// A loopback device has none, and traces as it renders.
    pub tracer: OnceLock<Arc<Worker>>,
}

impl DeviceHost {
    pub fn serve_files_of(&self, streamer: Streamer) {
        self.decoder.get_or_init(|| Worker::new("files", move || streamer.decode_ahead().then_some(DECODE_INTERVAL)));
    }

    fn running_event_thread(&self) -> Option<&Thread> {
        self.event_thread.get().filter(|(_, process)| process.is_current()).map(|(thread, _)| thread)
    }

    /// Returns once a handler that was running has returned: the program may then free what that used.
    pub fn await_event_handler(&self) {
        if self.running_event_thread().is_some() {
            drop(self.delivery.lock());
        }
    }

    /// Lets the event thread find that its device is closed.
    pub fn end_events(&self) {
        self.await_event_handler();
        self.events_are_waiting();
    }
}

impl Host for DeviceHost {
    fn output_latency(&self, clock: Duration) -> Duration {
        self.latency.lock().as_ref().map_or(Duration::ZERO, |latency| latency.at(clock))
    }

    fn buffer_frames(&self) -> usize {
        self.buffer_frames.load(Relaxed)
    }

    fn largest_burst(&self) -> usize {
        self.largest_burst.load(Relaxed)
    }

    fn ask_for_even_blocks(&self) {
        self.pacing.ask_for_even_blocks();
    }

    /// Never blocks, so the mixer's thread calls it after each render.
    fn events_are_waiting(&self) {
        if let Some(thread) = self.running_event_thread() {
            thread.unpark();
        }
    }

    fn files_need_decoding(&self) {
        if let Some(decoder) = self.decoder.get() {
            decoder.wake();
        }
    }

    fn level_needs_tracing(&self) {
        if let Some(tracer) = self.tracer.get() {
            tracer.wake();
        }
    }
}
