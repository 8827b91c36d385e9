//! Playing: calls the render closure from a driver's callback, or from the supervisor while there is no stream.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::choice::DeviceChoice;
use super::health::Pacing;
use super::latency::OutputLatency;
use super::output_callback::OutputCallback;
use super::stream::{StreamCallback, StreamConfig};
use super::supervisor::{DeviceNews, OutputHooks, Supervisor, SupervisorConfig};
use ferral_dsp::FlushToZero;
use ferral_dsp::kernels::Prefetch;
use ferral_dsp::pcm::{Channels, DitherDepth, SampleType, duration_of};

/// A paused device keeps its stream for this long, then lets the hardware sleep.
const LINGER: Duration = Duration::from_secs(1);
/// The longest that closing waits for sound to be heard.
const LONGEST_DRAIN: Duration = Duration::from_millis(300);

/// What is rendered. It stays the same on whatever device it comes to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutputFormat {
    pub rate: u32,
    pub channels: Channels,
    /// What the device is sent, if it takes that.
    pub sample: SampleType,
    pub dither: DitherDepth,
    /// The frames that are rendered at a time. A driver's own pace can make it fewer, or up to half as many more.
    pub period: u32,
    /// The periods in the device's buffer.
    pub periods: u32,
    pub buffer_may_grow: bool,
}

impl OutputFormat {
    fn period_time(&self) -> Duration {
        duration_of(self.period as usize, self.rate)
    }
}

/// Fills interleaved frames, and returns the device's clock after them. It must not block, allocate or panic.
type RenderBlock = Box<dyn FnMut(&mut [f32]) -> Duration + Send>;

/// What an output's streams, supervisor and handle share.
pub(super) struct OutputShared {
    pub format: OutputFormat,
    /// Empty once the output is closed. Whoever renders only tries this lock. It is `std`'s because callers wait for
    /// it, and unlocking a parking_lot mutex that has a waiter can block.
    render: Mutex<Option<RenderBlock>>,
    render_hint: Prefetch,
    is_playing: AtomicBool,
    has_rendered: AtomicBool,
    pub latency: OutputLatency,
    born: Instant,
    /// When the last block that was not silent ends being heard, in nanoseconds since `born`.
    sound_ends: AtomicU64,
}

impl OutputShared {
    /// Renders a block and returns the clock after it; or, while paused, silences it.
    #[inline(always)]
    pub fn render(&self, block: &mut [f32]) -> Option<Duration> {
        let mut render = self.render.try_lock().ok();
        let Some(render) = render.as_deref_mut().and_then(Option::as_mut).filter(|_| self.is_playing.load(Relaxed))
        else {
            block.fill(0.0);
            return None;
        };
        self.has_rendered.store(true, Relaxed);
        Some(render(block))
    }

    /// What a callback should prefetch: this structure, its latency and its render closure.
    pub fn hints(&self) -> [Prefetch; 3] {
        [Prefetch::of(self), self.latency.hint(), self.render_hint]
    }

    pub fn has_rendered(&self) -> bool {
        self.has_rendered.load(Relaxed)
    }

    pub fn note_sound_until(&self, heard: Instant) {
        self.sound_ends.store(heard.saturating_duration_since(self.born).as_nanos() as u64, Relaxed);
    }

    /// The time until all that was rendered and is not silent has been heard.
    fn sound_left(&self) -> Duration {
        Duration::from_nanos(self.sound_ends.load(Relaxed)).saturating_sub(self.born.elapsed())
    }
}

/// A running output. Once it is dropped, the render closure is gone, and what it rendered has been heard.
pub struct SupervisedOutput {
    shared: Arc<OutputShared>,
    supervisor: Supervisor,
}

impl SupervisedOutput {
    /// Starts paused. It waits a moment for the stream, so that `choice` tells where the system has put it, or the
    /// error tells why it does not start. `notify` is called on another thread, and must not wait for this output.
    pub fn start(
        choice: DeviceChoice,
        format: OutputFormat,
        pacing: Arc<Pacing>,
        render: impl FnMut(&mut [f32]) -> Duration + Send + 'static,
        notify: impl Fn(DeviceNews) + Send + 'static,
    ) -> Result<Self, String> {
        let render = Box::new(render);
        let shared = Arc::new(OutputShared {
            format,
            render_hint: Prefetch::of(&*render),
            render: Mutex::new(Some(render)),
            is_playing: false.into(),
            has_rendered: false.into(),
            latency: OutputLatency::new(format.period_time() * format.periods),
            born: Instant::now(),
            sound_ends: 0.into(),
        });
        let streamed = Arc::clone(&shared);
        let stream = StreamConfig {
            rate: Some(format.rate),
            channels: format.channels,
            sample: format.sample,
            period: format.period_time(),
            periods: format.periods,
            pacing,
            make_callback: Box::new(move |device, sample| {
                OutputCallback::new(Arc::clone(&streamed), device, sample).map(StreamCallback::Play)
            }),
        };
        let config = SupervisorConfig {
            stream: Arc::new(stream),
            buffer_may_grow: format.buffer_may_grow,
            linger: LINGER,
            output: Some(hooks(&choice, &shared)?),
            notify: Box::new(notify),
        };
        let supervisor = Supervisor::start(choice, config)?;
        supervisor.try_open()?;
        Ok(Self { shared, supervisor })
    }

    pub fn format(&self) -> &OutputFormat {
        &self.shared.format
    }

    /// The choice, at the device that is in use now. `None` in a forked child.
    pub fn choice(&self) -> Option<DeviceChoice> {
        self.supervisor.choice()
    }

    /// Takes over a new choice without a gap, if that is of the device in use.
    pub fn adopt(&self, choice: &DeviceChoice) -> bool {
        self.supervisor.adopt(choice)
    }

    pub fn is_playing(&self) -> bool {
        self.shared.is_playing.load(Relaxed)
    }

    /// Resumes, or pauses. Once a pause returns, nothing is being rendered; what was still plays out.
    pub fn set_playing(&self, playing: bool) {
        if self.shared.is_playing.swap(playing, Relaxed) != playing && self.supervisor.is_here() {
            self.supervisor.want(playing);
            if !playing {
                drop(self.shared.render.lock());
            }
        }
    }

    pub fn latency(&self) -> OutputLatency {
        self.shared.latency.clone()
    }
}

impl Drop for SupervisedOutput {
    fn drop(&mut self) {
        if self.supervisor.is_here() {
            // The lock is not fair, so an overloaded mixer has to be kept from starting another block.
            self.shared.is_playing.store(false, Relaxed);
            self.shared.render.lock().unwrap_or_else(PoisonError::into_inner).take();
            // The device's buffer plays out, with the period in which the sound dies away.
            let left = self.shared.sound_left();
            if !left.is_zero() {
                std::thread::sleep((left + self.shared.format.period_time()).min(LONGEST_DRAIN));
            }
        }
    }
}

fn hooks(choice: &DeviceChoice, shared: &Arc<OutputShared>) -> Result<OutputHooks, String> {
    let format = shared.format;
    let mut consumer = if choice.driver.has_hardware() { None } else { choice.driver.load()?.consumer(&format)? };
    let mut block = vec![0.0; format.period as usize * format.channels.count()];
    let rendered = Arc::clone(shared);
    let render_without_stream = move |due: Instant| {
        let _mode = FlushToZero::enter();
        if let Some(clock) = rendered.render(&mut block) {
            rendered.latency.note(clock, due + format.period_time());
            if let Some(consume) = &mut consumer {
                consume(&block);
            }
        }
    };
    let listened_to = Arc::clone(shared);
    Ok(OutputHooks {
        render_without_stream: Box::new(render_without_stream),
        is_silent: Box::new(move || listened_to.sound_left().is_zero()),
    })
}
