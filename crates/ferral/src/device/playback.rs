//! A device that plays in real time: its format, and the life of its output. Runs on calling threads.
//!
//! Starting and stopping an output can take a while, so it is done under a lock of its own, which is taken before the
//! device's lock and which no call on a context needs.

use super::lock::DeviceRef;
use super::monitor;
use super::plan::MixTarget;
use super::renderer::Renderer;
use super::request::OutputRequest;
use super::state::{Client, Device, DeviceIo};
use ferral_dsp::pcm::SampleType;
use ferral_engine::mixer::Mixer;
use ferral_engine::{Host, Result, refuse};
use ferral_io::audio::{self, DeviceChoice, DeviceNews, Direction, OutputFormat, SupervisedOutput};
use ferral_io::os::ForkBarrier;
use ferral_io::settings::{OUTPUT_RATES, settings};
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// Frames at 48 kHz. PipeWire rounds a period down to a power of two, and then runs every program at that pace.
const USUAL_PERIOD: u32 = 512;
/// Periods a second. Only a request for more than this is heeded: old programs pass their frame rate.
const USUAL_REFRESH: u32 = 100;
const MOST_REFRESH: u32 = 500;
const USUAL_PERIODS: u32 = 3;

/// What a playback device keeps under its lock.
pub(super) struct Playback {
    format: OutputFormat,
    controls: Arc<Mutex<PlaybackControls>>,
}

struct PlaybackControls {
    /// The device that the output was last planned for, and where it goes when it next starts.
    choice: DeviceChoice,
    /// `None` until the first reset.
    output: Option<SupervisedOutput>,
    mixer: Option<Arc<std::sync::Mutex<Mixer>>>,
    is_paused: bool,
}

/// Finds the device of this name, or the default.
pub(super) fn choose(direction: Direction, name: Option<&str>, held: Option<&DeviceChoice>) -> Result<DeviceChoice> {
    let shown = name.unwrap_or("default");
    match audio::choose(direction, name, held) {
        Ok(choice) => {
            log::info!("the {direction:?} {shown:?} is {:?}", choice.name());
            Ok(choice)
        }
        Err(cause) => {
            log::error!("cannot open the {direction:?} {shown:?}: {cause}");
            refuse!(NoDevice, "there is no device {shown:?}")
        }
    }
}

/// The program's wishes come first, then the user's settings, then what suits the device.
fn format_for(choice: &DeviceChoice, request: &OutputRequest) -> OutputFormat {
    let settings = settings().for_output(choice.name());
    let native = choice.native;
    let rate = request.rate.or(settings.frequency).unwrap_or(native.rate);
    let rate = rate.clamp(*OUTPUT_RATES.start(), *OUTPUT_RATES.end());
    let refresh = request.refresh.unwrap_or(0).min(MOST_REFRESH);
    let is_hurried = refresh > USUAL_REFRESH && settings.period_size.is_none();
    let period = if is_hurried { rate / refresh } else { (rate * USUAL_PERIOD).div_ceil(48_000) };
    OutputFormat {
        rate,
        channels: request.channels(settings).or(settings.output_channels()).unwrap_or(native.channels),
        sample: settings.sample_type.unwrap_or(SampleType::F32),
        dither: settings.dither_depth(),
        period: settings.period_size.unwrap_or(period),
        periods: settings.periods.unwrap_or(if is_hurried { 2 } else { USUAL_PERIODS }),
        buffer_may_grow: settings.period_size.is_none() && settings.periods.is_none(),
    }
}

impl Playback {
    /// Ends the output. The mixer has stopped once this returns.
    pub fn close(&self) {
        self.controls.lock().output = None;
    }
}

impl Device {
    /// `None` unless it plays in real time.
    pub fn playback_format(&self) -> Option<&OutputFormat> {
        if let DeviceIo::Playback(playback) = &self.io { Some(&playback.format) } else { None }
    }

    /// The part of the latency that comes after the mixer.
    pub fn output_latency(&self) -> Duration {
        self.engine.as_ref().map_or(Duration::ZERO, |engine| self.host.output_latency(engine.mixer().status().clock()))
    }
}

impl PlaybackControls {
    fn choice(&self) -> DeviceChoice {
        self.output.as_ref().and_then(SupervisedOutput::choice).unwrap_or_else(|| self.choice.clone())
    }

    /// Gives the device what `request` asks for, on a new choice or where it is now.
    fn apply(&mut self, device: &DeviceRef, new: Option<DeviceChoice>, request: &OutputRequest) -> Result {
        let is_new = new.is_some();
        let choice = new.unwrap_or_else(|| self.choice());
        self.configure(device, format_for(&choice, request), choice, is_new, request)?;
        // A server may have put the new stream elsewhere, such as where the user last had this program.
        let placed = self.choice();
        if placed.native != self.choice.native || placed.name() != self.choice.name() {
            self.configure(device, format_for(&placed, request), placed, false, request)?;
        }
        Ok(())
    }

    /// Has automatic HRTF follow the output to another device. The program keeps the rate that it was told, and the
    /// channels too, unless headphones are what it moves to or from.
    fn follow_move(&mut self, device: &DeviceRef) -> Result {
        let (request, is_connected) = device.with(|device| Ok((device.request, device.is_connected())))?;
        let Some(old) = self.output.as_ref().filter(|_| is_connected).map(|output| *output.format()) else {
            return Ok(());
        };
        let choice = self.choice();
        let involves_headphones = choice.native.headphones || self.choice.native.headphones;
        let channels = if involves_headphones { format_for(&choice, &request).channels } else { old.channels };
        self.configure(device, OutputFormat { channels, ..old }, choice, false, &request)
    }

    /// An output that is right already plays on without a gap.
    fn configure(
        &mut self,
        device: &DeviceRef,
        format: OutputFormat,
        choice: DeviceChoice,
        is_new_choice: bool,
        request: &OutputRequest,
    ) -> Result {
        let is_connected = device.with(|device| Ok(device.is_connected()))?;
        let settings = settings().for_output(choice.name());
        let headphones = choice.native.headphones;
        let target = MixTarget { rate: format.rate, channels: format.channels, clips: true, headphones, settings };
        let plan = device.plan_output(&target, request)?;
        let fits = |output: &SupervisedOutput| *output.format() == format && (!is_new_choice || output.adopt(&choice));
        if !(is_connected && self.output.as_ref().is_some_and(fits)) {
            self.output = None;
        }
        self.choice = choice;

        let configured = device.with(|device| {
            if let Some(mixer) = device.configure(plan) {
                self.mixer = Some(Arc::new(mixer.into()));
            }
            if let DeviceIo::Playback(playback) = &mut device.io {
                playback.format = format;
            }
            device.host.buffer_frames.store((format.period * format.periods) as usize, Relaxed);
            let engine = device.engine()?;
            engine.reconnect();
            engine.collect_garbage();
            Ok(())
        });
        // An effect that could not be built for a new rate must not keep the output from starting.
        if self.output.is_none() {
            self.start_output(device, format)?;
        }
        configured
    }

    fn start_output(&mut self, device: &DeviceRef, format: OutputFormat) -> Result {
        let host = device.with(|device| Ok(Arc::clone(&device.host)))?;
        let Some(mixer) = self.mixer.clone() else { return Ok(()) };
        let mut renderer = Renderer::new(device.clone(), mixer, Arc::clone(&host), monitor::recording(&format));
        let notified = device.clone();
        let notify = move |news: DeviceNews| notified.take_news(news);
        let pacing = Arc::clone(&host.pacing);
        match SupervisedOutput::start(self.choice.clone(), format, pacing, move |block| renderer.render(block), notify)
        {
            Ok(output) => {
                *host.latency.lock() = Some(self.output.insert(output).latency());
                self.play_if_wanted(device);
                Ok(())
            }
            Err(cause) => {
                device.disconnect(&cause);
                refuse!(InvalidState, "{cause}")
            }
        }
    }

    /// No output is playing. This also keeps a new one from finding the mixer in the old format.
    fn restart_mixer(&self, device: &mut Device) {
        let mixer = self.mixer.as_deref().and_then(ferral_engine::try_lock);
        if let (Some(mut mixer), Some(engine)) = (mixer, &mut device.engine) {
            mixer.restart(engine.mixer_mut());
            engine.collect_garbage();
        }
    }

    /// The mixer runs while the device has a context and is not paused.
    fn play_if_wanted(&self, device: &DeviceRef) {
        let Some(output) = &self.output else { return };
        let has_context = device.with(|device| Ok(device.engine()?.context_ids().len() > 0)).unwrap_or(false);
        let is_wanted = has_context && !self.is_paused;
        if is_wanted && !output.is_playing() {
            device.visit(|device| self.restart_mixer(device));
        }
        output.set_playing(is_wanted);
        _ = device.with(|device| device.engine().map(|engine| engine.set_running(is_wanted)));
    }
}

impl DeviceRef {
    /// Opens the output of this name, or the default. It starts with the first context.
    pub fn open_playback(&self, name: Option<&str>, client: Box<dyn Client>) -> Result {
        let choice = choose(Direction::Output, name, None)?;
        let settings = settings().for_output(choice.name());
        let format = format_for(&choice, &OutputRequest::default());
        let controls = Arc::new(Mutex::new(PlaybackControls { choice, output: None, mixer: None, is_paused: false }));
        self.open(DeviceIo::Playback(Playback { format, controls }), client);
        self.visit(|device| device.settings = settings);
        self.visit(|device| device.host.tracer.set(self.tracing_worker()));
        Ok(())
    }

    /// Runs `work` on the controls of a playback device.
    fn control<T>(&self, work: impl FnOnce(&mut PlaybackControls) -> Result<T>) -> Result<T> {
        let controls = self.with(|device| match &device.io {
            DeviceIo::Playback(playback) => Ok(Arc::clone(&playback.controls)),
            _ => refuse!(InvalidState, "this is not a playback device"),
        })?;
        work(&mut controls.lock())
    }

    /// Gives a playback device what `request` asks for, and connects it again if it was lost.
    pub fn reset_playback(&self, request: &OutputRequest) -> Result {
        self.control(|controls| {
            if self.with(|device| Ok(device.is_connected()))? {
                return controls.apply(self, None, request);
            }
            match choose(Direction::Output, Some(controls.choice().name()), None) {
                Ok(again) => controls.apply(self, Some(again), request),
                Err(_) => refuse!(InvalidState, "the device is still disconnected"),
            }
        })?;
        self.apply_deferred_changes()
    }

    /// Moves a playback device to another output. If there is none of that name, nothing changes.
    pub fn reopen(&self, name: Option<&str>, request: &OutputRequest) -> Result {
        self.control(|controls| {
            let held = controls.output.as_ref().and_then(SupervisedOutput::choice);
            controls.apply(self, Some(choose(Direction::Output, name, held.as_ref())?), request)
        })
    }

    pub fn set_paused(&self, is_paused: bool) -> Result {
        self.control(|controls| {
            controls.is_paused = is_paused;
            controls.play_if_wanted(self);
            Ok(())
        })
    }

    /// Starts or stops the mixer of a playback device whose contexts have changed.
    pub(super) fn follow_contexts(&self) {
        _ = self.control(|controls| {
            controls.play_if_wanted(self);
            Ok(())
        });
    }

    /// The name of the output that a playback device is on now.
    pub fn output_name(&self) -> Option<String> {
        self.control(|controls| Ok(controls.choice().name().into())).ok()
    }

    /// Runs on the output's supervisor, which must not wait for an HRTF to load, nor for a call that waits for it.
    fn take_news(&self, news: DeviceNews) {
        match news {
            DeviceNews::Lost(cause) => self.disconnect(cause),
            DeviceNews::Changed => {
                let device = self.clone();
                _ = audio::spawn("move", move || {
                    let _barrier = ForkBarrier::raise();
                    _ = device.control(|controls| controls.follow_move(&device));
                });
            }
        }
    }

    /// Reports a lost output, from one of the library's own threads.
    pub(super) fn disconnect(&self, cause: &str) {
        self.visit_engine(|engine| engine.disconnect(cause));
    }
}
