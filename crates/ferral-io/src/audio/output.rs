//! Playing: calls the render closure from a device's callback, or from the supervisor while there is none.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::census::Direction;
use super::convert::{Converter, Shape};
use super::endpoint::DeviceChoice;
use super::line::{Pacing, StreamCallback, StreamConfig};
use super::supervisor::{Duty, Supervisor};
use super::wave::WaveFile;
use crate::settings::Driver;
use ferral_dsp::FlushToZero;
use ferral_dsp::pcm::{self, Channels, SampleType, duration_of};

/// A paused device keeps its stream for this long, then lets the hardware sleep.
const LINGER: Duration = Duration::from_secs(1);
/// The longest that closing waits for sound to be heard.
const LONGEST_DRAIN: Duration = Duration::from_millis(300);
/// The time constant, in seconds, with which the step at a pause or a resume dies away.
const STEP_DECAY: f32 = 0.002;

/// What is rendered. It stays the same on whatever device it comes to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutputFormat {
    pub rate: u32,
    pub channels: Channels,
    /// What the device is sent, if it takes that.
    pub sample: SampleType,
    /// The most frames that are rendered at a time.
    pub period: u32,
    /// The periods in the device's buffer.
    pub periods: u32,
    pub buffer_may_grow: bool,
}

impl OutputFormat {
    fn period_time(&self) -> Duration {
        duration_of(self.period as usize, self.rate)
    }

    fn block(&self) -> Vec<f32> {
        vec![0.0; self.period as usize * self.channels.count()]
    }
}

/// Fills interleaved frames. It must not block, allocate or panic.
type Render = Box<dyn FnMut(&mut [f32]) + Send>;

/// What the streams, the stand-in and the handle share.
struct Feed {
    format: OutputFormat,
    /// Empty once the output is closed. Whoever renders only tries this lock.
    render: Mutex<Option<Render>>,
    playing: AtomicBool,
    has_rendered: AtomicBool,
    latency: Latency,
    /// Of the last frame that was not silent.
    last_sound: Latency,
}

impl Feed {
    /// Renders a block; or silences it, and returns false.
    fn fill(&self, block: &mut [f32]) -> bool {
        let mut render = self.render.try_lock();
        let render = render.as_deref_mut().and_then(Option::as_mut).filter(|_| self.playing.load(Relaxed));
        let rendered = render.map(|render| render(block)).is_some();
        if rendered {
            self.has_rendered.store(true, Relaxed);
        } else {
            block.fill(0.0);
        }
        rendered
    }
}

/// A view of an output's latency that any thread can read, with no lock.
#[derive(Clone)]
pub struct Latency {
    born: Instant,
    /// When the last frame that was rendered will be heard, in nanoseconds since `born`.
    heard_at: Arc<AtomicU64>,
}

impl Latency {
    fn new(at_first: Duration) -> Self {
        Self { born: Instant::now(), heard_at: Arc::new((at_first.as_nanos() as u64).into()) }
    }

    /// The time until the last frame that was rendered is heard.
    pub fn now(&self) -> Duration {
        Duration::from_nanos(self.heard_at.load(Relaxed)).saturating_sub(self.born.elapsed())
    }

    fn note(&self, heard: Instant) {
        self.heard_at.store(heard.duration_since(self.born).as_nanos() as u64, Relaxed);
    }
}

/// A running output. Once it is dropped, the render closure is gone, and what it rendered has been heard.
pub struct Output {
    feed: Arc<Feed>,
    supervisor: Supervisor,
}

impl Output {
    /// Starts paused, without waiting for the device. `lost` is told why, on another thread, if a named device goes away.
    pub fn start(
        choice: DeviceChoice,
        format: OutputFormat,
        pacing: Arc<Pacing>,
        render: impl FnMut(&mut [f32]) + Send + 'static,
        lost: impl FnOnce(&str) + Send + 'static,
    ) -> Result<Self, String> {
        let buffer = format.period_time() * format.periods;
        let feed = Arc::new(Feed {
            format,
            render: Mutex::new(Some(Box::new(render))),
            playing: false.into(),
            has_rendered: false.into(),
            latency: Latency::new(buffer),
            last_sound: Latency::new(Duration::ZERO),
        });
        let mut file = (choice.endpoint.driver == Driver::Wave).then(|| WaveFile::create(&format)).transpose()?;
        let (timed, streamed, mut block) = (Arc::clone(&feed), Arc::clone(&feed), format.block());
        let stand_in = move || {
            let _mode = FlushToZero::enter();
            if timed.fill(&mut block) {
                timed.latency.note(Instant::now() + format.period_time());
                file.iter_mut().for_each(|file| file.append(&block));
            }
            format.period_time()
        };
        let duty = Duty {
            job: Arc::new(StreamConfig {
                direction: Direction::Output,
                rate: Some(format.rate),
                channels: format.channels,
                sample: format.sample,
                period: format.period_time(),
                pacing,
                make_pump: Box::new(move |shape, sample| pump(&streamed, shape, sample)),
            }),
            buffer,
            buffer_may_grow: format.buffer_may_grow,
            linger: LINGER,
            stand_in: Some(Box::new(stand_in)),
            lost: Box::new(lost),
        };
        Ok(Self { feed, supervisor: Supervisor::start(choice, duty)? })
    }

    pub fn format(&self) -> &OutputFormat {
        &self.feed.format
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
        self.feed.playing.load(Relaxed)
    }

    /// Resumes, or pauses. Once a pause returns, nothing is being rendered; what was still plays out.
    pub fn set_playing(&self, playing: bool) {
        if self.feed.playing.swap(playing, Relaxed) != playing && self.supervisor.is_here() {
            self.supervisor.want(playing);
            if !playing {
                drop(self.feed.render.lock());
            }
        }
    }

    pub fn latency(&self) -> Latency {
        self.feed.latency.clone()
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        if self.supervisor.is_here() {
            self.feed.render.lock().take();
            // The device's buffer plays out, with the period in which the sound dies away.
            let left = self.feed.last_sound.now();
            if !left.is_zero() {
                std::thread::sleep((left + self.feed.format.period_time()).min(LONGEST_DRAIN));
            }
        }
    }
}

fn pump(feed: &Arc<Feed>, shape: Shape, sample: SampleType) -> Result<StreamCallback, String> {
    let OutputFormat { rate, channels, period, .. } = feed.format;
    let converter = Converter::new(Shape::new(rate, channels), shape)?;
    let mut outlet = Outlet {
        feed: Arc::clone(feed),
        shape,
        sample,
        block: vec![0.0; converter.input_for(period as usize) * channels.count()],
        ready: Vec::with_capacity(period as usize * shape.count + converter.surplus()),
        converter,
        seam: Seam::new(rate, channels.count(), !feed.has_rendered.load(Relaxed)),
    };
    Ok(StreamCallback::Play(Box::new(move |bytes, heard| outlet.fill(bytes, heard))))
}

/// The way from the feed to one stream's buffers.
struct Outlet {
    feed: Arc<Feed>,
    /// The device's frames.
    shape: Shape,
    sample: SampleType,
    block: Vec<f32>,
    converter: Converter,
    /// Converted samples that the device has not yet taken.
    ready: Vec<f32>,
    seam: Seam,
}

impl Outlet {
    /// Fills a buffer whose end will be `heard` at that time.
    fn fill(&mut self, mut bytes: &mut [u8], heard: Instant) {
        let _mode = FlushToZero::enter();
        let (width, format) = (self.sample.bytes(), self.feed.format);
        while bytes.len() >= width {
            if self.ready.is_empty() {
                let wanted = bytes.len().div_ceil(width * self.shape.count).min(format.period as usize);
                let block = &mut self.block[..self.converter.input_for(wanted) * format.channels.count()];
                let rendered = self.feed.fill(block);
                if rendered && block.iter().any(|sample| *sample != 0.0) {
                    self.feed.last_sound.note(heard);
                }
                self.seam.smooth(block, rendered);
                self.converter.push(block, |ready| self.ready.extend_from_slice(ready));
            }
            let count = self.ready.len().min(bytes.len() / width);
            let (now, later) = bytes.split_at_mut(count * width);
            pcm::encode(self.sample, &self.ready[..count], now);
            self.ready.drain(..count);
            bytes = later;
            // After each block, as the clock moves with each.
            if self.seam.sounding {
                let held = self.ready.len() / self.shape.count + self.converter.delay();
                let [later, earlier] =
                    [held, bytes.len() / width / self.shape.count].map(|frames| duration_of(frames, self.shape.rate));
                self.feed.latency.note(heard + later - earlier);
            }
        }
    }
}

/// Takes the click out of a change between sound and silence, by adding the step's opposite and letting it die away.
struct Seam {
    sounding: bool,
    last: Vec<f32>,
    step: Vec<f32>,
    decay: f32,
}

impl Seam {
    /// Only an output's first stream is `sounding` from the start: a later one comes in on the middle of a sound.
    fn new(rate: u32, channels: usize, sounding: bool) -> Self {
        let decay = 1.0 - (STEP_DECAY * rate as f32).recip();
        Self { sounding, last: vec![0.0; channels], step: vec![0.0; channels], decay }
    }

    fn smooth(&mut self, block: &mut [f32], sounding: bool) {
        if std::mem::replace(&mut self.sounding, sounding) != sounding {
            for ((step, last), first) in self.step.iter_mut().zip(&self.last).zip(&*block) {
                *step = last - first;
            }
        }
        if self.step.iter().any(|step| step.abs() > 1e-6) {
            for frame in block.chunks_exact_mut(self.step.len()) {
                for (sample, step) in frame.iter_mut().zip(&mut self.step) {
                    *sample += *step;
                    *step *= self.decay;
                }
            }
        }
        self.last.copy_from_slice(&block[block.len() - self.step.len()..]);
    }
}
