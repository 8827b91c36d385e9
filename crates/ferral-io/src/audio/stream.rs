//! One stream of a driver. A thread of its own opens and closes it, because either can block for ever.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::choice::DeviceChoice;
use super::convert::FrameFormat;
use super::devices::Direction;
use super::health::{Pacing, StreamHealth};
use super::input::InputCallback;
use super::output_callback::OutputCallback;
use super::threads;
use ferral_dsp::pcm::{Channels, SampleType};

/// How long a stream is given to close.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(400);

/// What a driver calls on its audio thread. Each side takes interleaved samples or planar ones.
pub enum StreamCallback {
    Play(OutputCallback),
    Record(InputCallback),
}

/// What a device's streams should be like, as far as their drivers allow, and what they do.
pub struct StreamConfig {
    /// `None` for the device's own.
    pub rate: Option<u32>,
    pub channels: Channels,
    pub sample: SampleType,
    pub period: Duration,
    /// The periods in the buffer, before it has grown.
    pub periods: u32,
    pub pacing: Arc<Pacing>,
    /// Makes a callback that converts to or from the format that a stream turns out to have.
    pub make_callback: Box<dyn Fn(FrameFormat, SampleType) -> Result<StreamCallback, String> + Send + Sync>,
}

/// All that a driver needs to run one stream.
pub struct StreamRequest {
    pub choice: DeviceChoice,
    pub config: Arc<StreamConfig>,
    /// The length of the whole buffer at the start. `health` tells of changes.
    pub buffer: Duration,
    pub health: Arc<StreamHealth>,
}

impl StreamRequest {
    pub fn direction(&self) -> Direction {
        self.choice.direction
    }

    pub fn device_id(&self) -> &str {
        &self.choice.endpoint.id
    }

    /// The rate to ask for.
    pub fn rate(&self) -> u32 {
        self.config.rate.unwrap_or(self.choice.native.rate)
    }

    /// The callback for the format that has been agreed on.
    pub fn callback(&self, format: FrameFormat, sample: SampleType) -> Result<StreamCallback, String> {
        log::info!(
            "the {:?} stream has {} channels of {sample:?} at {} Hz, in periods of {:.1?}",
            self.direction(),
            format.channels,
            format.rate,
            self.config.period
        );
        (self.config.make_callback)(format, sample)
    }

    fn run(mut self) -> Result<(), String> {
        let mut driver = self.choice.driver.load()?;
        if self.choice.endpoint.native.is_none() {
            self.choice.native = driver.probe(self.device_id(), self.direction())?;
            self.health.note_probe(self.choice.native);
        }
        driver.run_stream(&self)
    }
}

/// The supervisor's handle on a stream.
pub struct DriverStream {
    pub health: Arc<StreamHealth>,
    closing: ClosingStream,
}

/// A stream on its way out.
pub struct ClosingStream(mpsc::Receiver<()>);

impl ClosingStream {
    pub fn wait(self) {
        _ = self.0.recv_timeout(CLOSE_TIMEOUT);
    }
}

impl DriverStream {
    /// Starts opening a stream, once the one before it has let go of the hardware.
    pub fn open(request: StreamRequest, previous: Option<ClosingStream>) -> Self {
        let health = Arc::clone(&request.health);
        let (alive, closed) = mpsc::channel();
        let thread = threads::spawn("stream", move || {
            let _alive = alive;
            let health = Arc::clone(&request.health);
            if let Some(previous) = previous {
                previous.wait();
            }
            if let Err(cause) = threads::guarded(|| request.run()) {
                health.fail(cause);
            }
        });
        if let Err(cause) = thread {
            health.fail(cause);
        }
        Self { health, closing: ClosingStream(closed) }
    }

    pub fn close(self) -> ClosingStream {
        self.health.retire();
        self.closing
    }
}
