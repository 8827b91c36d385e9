//! An open output.

use crate::device::{HrtfStatus, Meter};
use crate::options::Options;
use crate::session::{CONTEXT, Session, surely};
use ferral_dsp::pcm::Channels;
use ferral_engine::{DeviceState, Engine, Result};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// An open output, and the world that is heard on it. A clone is another handle on the same one.
///
/// The default output follows the system's, and comes back by itself when a device is unplugged or the sound server
/// restarts.
///
/// ```
/// # unsafe { std::env::set_var("FERRAL_DRIVERS", "null") };
/// use ferral::{Audio, Channels, SourceState};
///
/// let audio = Audio::open()?;
/// let tone: Vec<f32> = (0..2400).map(|frame| 0.2 * (frame as f32 * 0.06).sin()).collect();
/// let beep = audio.play(&audio.sound(&tone, Channels::Mono, 48_000)?)?;
/// while beep.state() == SourceState::Playing {
///     std::thread::sleep(std::time::Duration::from_millis(10));
/// }
/// assert!(audio.clock().as_millis() >= 50);
/// # Ok::<(), ferral::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Audio {
    pub(crate) session: Arc<Session>,
}

/// What an output has become.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OutputInfo {
    /// The name of the device that it is on now. An offline output has none.
    pub name: Option<String>,
    /// The frames a second that are mixed.
    pub rate: u32,
    /// What the channels of a frame stand for.
    pub channels: Channels,
    /// The name of the HRTF, if sound is rendered for headphones.
    pub hrtf: Option<String>,
    /// The blocks that are mixed each second. An offline output has no pace.
    pub blocks_per_second: Option<u32>,
    /// The most sources that can exist at once.
    pub sources: usize,
    /// How many effect slots each source can send to at once.
    pub sends: usize,
    /// Whether loud output is turned down instead of clipped.
    pub limiter: bool,
}

impl Audio {
    /// Opens the default output.
    pub fn open() -> Result<Self> {
        Self::open_with(&Options::new())
    }

    /// Opens an output.
    pub fn open_with(options: &Options) -> Result<Self> {
        let session = Session::new();
        let device = &session.device;
        device.open_playback(options.device.as_deref(), Box::new(()))?;
        device.reset_playback(&options.request_for(device)?)?;
        device.create_context(CONTEXT)?;
        Ok(Self { session })
    }

    /// Moves to another output, or changes this one's options, while everything plays on.
    pub fn reopen(&self, options: &Options) -> Result {
        let device = &self.session.device;
        device.reopen(options.device.as_deref(), &options.request_for(device)?)
    }

    /// Stops or restarts the mixer and the clock. Sources keep their state. An offline output cannot be paused.
    pub fn set_paused(&self, is_paused: bool) -> Result {
        self.session.device.set_paused(is_paused)
    }

    fn read<T>(&self, read: impl FnOnce(&Engine) -> T) -> T {
        surely(self.session.device.with(|device| Ok(read(device.engine()?))))
    }

    /// What the output has become.
    pub fn output(&self) -> OutputInfo {
        let name = self.session.device.output_name();
        surely(self.session.device.with(|device| {
            let hrtf = if let HrtfStatus::On(name) = &device.hrtf { Some(name.clone()) } else { None };
            let blocks_per_second = device.playback_format().map(|format| format.rate / format.period);
            let engine = device.engine()?;
            let output = engine.mixer().output();
            Ok(OutputInfo {
                name,
                rate: output.rate,
                channels: output.layout.channels(),
                hrtf,
                blocks_per_second,
                sources: engine.config().sources,
                sends: engine.config().sends,
                limiter: output.limiter,
            })
        }))
    }

    /// Whether the clock is running.
    pub fn state(&self) -> DeviceState {
        self.read(Engine::state)
    }

    /// The time of the next frame to be mixed. Starts, stops and ramps are scheduled on this clock.
    pub fn clock(&self) -> Duration {
        self.read(|engine| engine.mixer().status().clock())
    }

    /// The time from the mixing of a frame until it is heard.
    pub fn latency(&self) -> Duration {
        self.read(Engine::latency)
    }

    /// Reads a meter.
    pub fn meter(&self, meter: Meter) -> f64 {
        surely(self.session.device.with(|device| device.meter(meter)))
    }

    /// Starts copying the final mix into a ring of `frames`, for [`read_tap`](Self::read_tap). 0 ends that.
    pub fn set_tap(&self, frames: usize) -> Result {
        self.session.device.set_tap(frames)
    }

    /// Moves the tap's oldest interleaved frames into `out`, and returns how many. It does not wait for more.
    pub fn read_tap(&self, out: &mut [f32]) -> Result<usize> {
        self.session.device.read_tap(|_| Ok(out))
    }

    /// Runs `changes`, and has all the properties that are set meanwhile, on any thread, heard on one frame. If such
    /// calls nest or overlap, that is when the last of them ends.
    pub fn together<T>(&self, changes: impl FnOnce() -> T) -> T {
        let _batch = Batch::begin(&self.session);
        changes()
    }
}

/// Defers a session's changes while it, or any other batch, lives. So even a panic ends it.
struct Batch<'a>(&'a Session);

impl<'a> Batch<'a> {
    fn begin(session: &'a Session) -> Self {
        surely(session.with(|context| {
            session.open_batches.fetch_add(1, Relaxed);
            context.set_deferring(true);
            Ok(Self(session))
        }))
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        _ = self.0.with(|context| {
            if self.0.open_batches.fetch_sub(1, Relaxed) == 1 {
                context.set_deferring(false);
            }
            Ok(())
        });
    }
}
