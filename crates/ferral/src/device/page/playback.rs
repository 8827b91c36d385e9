//! A device that plays in a web page. The browser chooses its rate and when it may run, and it is always stereo.

use crate::device::lock::DeviceRef;
use crate::device::plan::MixTarget;
use crate::device::request::OutputRequest;
use crate::device::state::{Client, Device, DeviceIo};
use ferral_dsp::pcm::{Channels, SampleType};
use ferral_engine::remote::{MixerLink, Reports, Updates};
use ferral_engine::{Error, ErrorKind, Result, refuse};
use ferral_io::audio::{self, DeviceChoice, Direction, OutputFormat, OutputLatency};
use ferral_io::os::page::{PagePort, PortState, ask_for_send};
use ferral_io::settings::{OUTPUT_RATES, settings};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// The frames that a worklet is asked for at a time.
const BLOCK_FRAMES: u32 = 128;

/// Carries messages through a port. Reading plain data back from bytes is unsafe, so another crate provides this.
pub struct MessageCarrier {
    pub send: fn(&PagePort, &Updates),
    pub receive: fn(&PagePort) -> Option<Reports>,
}

pub(in crate::device) struct PagePlayback {
    port: PagePort,
    choice: DeviceChoice,
    format: OutputFormat,
    /// `None` until the first reset.
    link: Option<Box<MixerLink>>,
    is_paused: bool,
}

/// Finds the device of this name, or the default.
pub(in crate::device) fn choose(
    direction: Direction,
    name: Option<&str>,
    held: Option<&DeviceChoice>,
) -> Result<DeviceChoice> {
    audio::choose(direction, name, held).map_err(|cause| Error::new(ErrorKind::NoDevice, format_args!("{cause}")))
}

impl PagePlayback {
    /// The worklet fades out and ends when its port is dropped.
    pub fn close(&self) {}
}

impl Device {
    /// `None` unless it plays in real time.
    pub fn playback_format(&self) -> Option<&OutputFormat> {
        if let DeviceIo::Playback(playback) = &self.io { Some(&playback.format) } else { None }
    }

    /// The part of the latency that comes after the mixer.
    pub fn output_latency(&self) -> Duration {
        self.host.latency.lock().as_ref().map_or(Duration::ZERO, |latency| latency.0)
    }

    fn playback(&mut self) -> Result<&mut PagePlayback> {
        match &mut self.io {
            DeviceIo::Playback(playback) => Ok(playback),
            _ => refuse!(InvalidState, "this is not a playback device"),
        }
    }

    /// The clock runs while the device has a context, is not paused, and is let run by the browser.
    fn follow_browser(&mut self) {
        let (DeviceIo::Playback(playback), Some(engine)) = (&self.io, &mut self.engine) else { return };
        *self.host.latency.lock() = Some(OutputLatency(playback.port.latency()));
        let is_wanted = engine.context_ids().len() > 0 && !playback.is_paused;
        match playback.port.state() {
            PortState::Suspended => engine.set_running(false),
            PortState::Running => engine.set_running(is_wanted),
            PortState::Failed(cause) if engine.is_connected() => {
                log::error!("the output is lost: {cause}");
                engine.disconnect(&cause);
            }
            PortState::Failed(_) => {}
        }
    }

    pub(super) fn take_reports(&mut self, carrier: &MessageCarrier) {
        self.follow_browser();
        while let (DeviceIo::Playback(PagePlayback { port, link: Some(link), format, .. }), Some(engine)) =
            (&mut self.io, &mut self.engine)
            && let Some(reports) = (carrier.receive)(port)
        {
            let (frames, busy) = link.receive(engine, &reports);
            // By the time that the program can act on a report, the browser may have taken another buffer.
            let burst = frames + (format.period * format.periods) as usize;
            self.note_render(frames, self.meters.is_timing.then_some(busy), burst);
        }
    }

    pub(super) fn send_updates(&mut self, carrier: &MessageCarrier, is_thorough: bool) {
        if let (DeviceIo::Playback(PagePlayback { port, link: Some(link), is_paused, .. }), Some(engine)) =
            (&mut self.io, &mut self.engine)
        {
            let is_playing = engine.context_ids().len() > 0 && !*is_paused;
            link.send(engine, is_playing, is_thorough, &mut |updates| (carrier.send)(port, updates));
        }
    }
}

impl DeviceRef {
    /// Opens the page's output. It starts with the first context, once the browser lets it.
    pub fn open_playback(&self, name: Option<&str>, client: Box<dyn Client>) -> Result {
        let choice = choose(Direction::Output, name, None)?;
        let port = PagePort::open(false).or_else(|cause| {
            log::error!("cannot open the output: {cause}");
            refuse!(NoDevice, "{cause}")
        })?;
        let rate = port.rate();
        if !OUTPUT_RATES.contains(&rate) {
            return refuse!(NoDevice, "the browser plays at {rate} Hz, which is not in {OUTPUT_RATES:?}");
        }
        let buffer_frames = (port.buffer().as_secs_f64() * f64::from(rate)) as u32;
        let format = OutputFormat {
            rate,
            channels: Channels::Stereo,
            sample: SampleType::F32,
            dither: Default::default(),
            period: BLOCK_FRAMES,
            // A browser that does not tell its buffer has one of about 10 ms.
            periods: buffer_frames.max(rate / 100).div_ceil(BLOCK_FRAMES),
            buffer_may_grow: false,
        };
        self.open(DeviceIo::Playback(PagePlayback { port, choice, format, link: None, is_paused: false }), client);
        self.visit(|device| device.host.tracer.set(self.tracing_worker()));
        super::serve(self);
        Ok(())
    }

    /// Gives a playback device what `request` asks for, as far as a browser allows.
    pub fn reset_playback(&self, request: &OutputRequest) -> Result {
        let format = self.with(|device| {
            let playback = device.playback()?;
            match playback.port.state() {
                PortState::Failed(cause) => refuse!(InvalidState, "{cause}"),
                _ => Ok(playback.format),
            }
        })?;
        let target = MixTarget {
            rate: format.rate,
            channels: format.channels,
            clips: true,
            headphones: false,
            settings: settings(),
        };
        let plan = self.plan_output(&target, request)?;
        self.with(|device| {
            // The mixer that comes with a new engine is not needed: the worklet has its own.
            if device.configure(plan).is_some() {
                let link = MixerLink::new(device.engine()?, ask_for_send);
                device.playback()?.link = Some(Box::new(link));
            }
            device.host.buffer_frames.store((format.period * format.periods) as usize, Relaxed);
            Ok(())
        })?;
        self.apply_deferred_changes()
    }

    /// There is no other output to move to, so this is a reset.
    pub fn reopen(&self, name: Option<&str>, request: &OutputRequest) -> Result {
        choose(Direction::Output, name, None)?;
        self.reset_playback(request)
    }

    pub fn set_paused(&self, is_paused: bool) -> Result {
        self.with(|device| {
            device.playback()?.is_paused = is_paused;
            device.follow_browser();
            ask_for_send();
            Ok(())
        })
    }

    /// Starts or stops the clock of a playback device whose contexts have changed.
    pub(in crate::device) fn follow_contexts(&self) {
        self.visit(Device::follow_browser);
    }

    /// The name of a playback device's output.
    pub fn output_name(&self) -> Option<String> {
        self.with(|device| Ok(device.playback()?.choice.name().into())).ok()
    }
}
