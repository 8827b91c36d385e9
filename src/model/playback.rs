//! A device that plays in real time: its format, and the life of its output. Runs on calling threads.
//!
//! Starting and stopping an output can take a while, so it is done under a lock of its own, which is taken before the
//! device's mutex and which no AL call needs.

use super::device::{Device, means_default};
use super::output::Sink;
use super::output_mode::Wish;
use super::real_time::Renderer;
use super::{Attributes, DeviceHandle, Result, monitor};
use crate::abi::*;
use ferral_dsp::pcm::SampleType;
use ferral_engine::mixer::Mixer;
use ferral_io::audio::{self, DeviceChoice, Direction, Native, Output, OutputFormat};
use ferral_io::os::ForkBarrier;
use ferral_io::settings::{self, OUTPUT_RATES};
use parking_lot::Mutex;
use std::sync::Arc;

/// Frames at 48 kHz. PipeWire rounds a period down to a power of two, and then runs every program at that pace.
const USUAL_PERIOD: u32 = 512;
/// Periods a second. Only a request for more than this is heeded: old programs pass their frame rate.
const USUAL_REFRESH: u32 = 100;
const MOST_REFRESH: u32 = 500;
const USUAL_PERIODS: u32 = 3;

/// What a playback device keeps under its mutex.
pub struct Playback {
    pub format: OutputFormat,
    controls: Arc<Mutex<Controls>>,
}

struct Controls {
    /// Where the output goes when it next starts.
    choice: DeviceChoice,
    /// `None` until the first context or reset.
    output: Option<Output>,
    mixer: Option<Arc<Mutex<Mixer>>>,
    paused: bool,
}

/// Finds the device that a program means by `name`.
pub(super) fn choose(direction: Direction, name: &[u8], held: Option<&DeviceChoice>) -> Result<DeviceChoice> {
    let text = String::from_utf8_lossy(name);
    // Games save the names that OpenAL Soft gave them.
    let name = (!means_default(name)).then(|| text.strip_prefix("OpenAL Soft on ").unwrap_or(&text));
    match audio::choose(direction, name, held) {
        Ok(choice) => {
            log::info!("the {direction:?} {text:?} is {:?}", choice.name());
            Ok(choice)
        }
        Err(cause) => {
            log::error!("cannot open the {direction:?} {:?}: {cause}", name.unwrap_or("default"));
            refuse!(ALC_INVALID_VALUE, "there is no such device")
        }
    }
}

/// The program's wishes come first, then the user's settings, then what suits the device.
fn format_for(native: &Native, asked: &Attributes) -> OutputFormat {
    let settings = settings::settings();
    let positive = |value: Option<ALCint>| value.and_then(|value| u32::try_from(value).ok()).filter(|&value| value > 0);
    let rate = positive(asked.frequency).or(settings.frequency).unwrap_or(native.rate);
    let rate = rate.clamp(*OUTPUT_RATES.start(), *OUTPUT_RATES.end());
    let refresh = positive(asked.refresh).unwrap_or(0).min(MOST_REFRESH);
    let hurried = refresh > USUAL_REFRESH && settings.period_size.is_none();
    let period = if hurried { rate / refresh } else { (rate * USUAL_PERIOD).div_ceil(48_000) };
    OutputFormat {
        rate,
        channels: Wish::of(asked).channels().or(settings.output_channels()).unwrap_or(native.channels),
        sample: settings.sample_type.unwrap_or(SampleType::F32),
        period: settings.period_size.unwrap_or(period),
        periods: settings.periods.unwrap_or(if hurried { 2 } else { USUAL_PERIODS }),
        buffer_may_grow: settings.period_size.is_none() && settings.periods.is_none(),
    }
}

impl Playback {
    /// Ends the output. The mixer has stopped once this returns.
    pub fn close(self) {
        self.controls.lock().output = None;
    }
}

impl Controls {
    fn choice(&self) -> DeviceChoice {
        self.output.as_ref().and_then(Output::choice).unwrap_or_else(|| self.choice.clone())
    }

    /// Gives the device what `attributes` ask for, on a new choice or the one that it has. An output that is right
    /// already plays on without a gap.
    fn apply(&mut self, handle: DeviceHandle, new: Option<DeviceChoice>, attributes: &Attributes) -> Result {
        let (asked, connected) = handle.with(|device| Ok((attributes.after(&device.asked), device.is_connected())))?;
        let choice = new.clone().unwrap_or_else(|| self.choice());
        let format = format_for(&choice.native, &asked);
        let sink =
            Sink { rate: format.rate, channels: format.channels, clips: true, headphones: choice.native.headphones };
        let plan = handle.plan_output(&sink, &asked)?;
        let fits = |output: &Output| *output.format() == format && new.as_ref().is_none_or(|new| output.adopt(new));
        if !(connected && self.output.as_ref().is_some_and(fits)) {
            self.output = None;
        }
        self.choice = choice;

        let (bell, pacing) = handle.with(|device| {
            if let Some(mixer) = device.configure(plan) {
                self.mixer = Some(Arc::new(Mutex::new(mixer)));
            }
            device.asked = asked;
            device.playback.iter_mut().for_each(|playback| playback.format = format);
            let shared = device.shared.as_mut().expect("the device was just configured");
            shared.connected = true;
            shared.tidy();
            Ok((Arc::clone(&shared.bell), Arc::clone(&shared.meters.pacing)))
        })?;
        let (None, Some(mixer)) = (&self.output, &self.mixer) else { return Ok(()) };

        let mut renderer = Renderer::new(handle, Arc::clone(mixer), bell, monitor::recording(&format));
        let lost = move |cause: &str| handle.disconnect(cause);
        match Output::start(self.choice.clone(), format, pacing, move |block| renderer.render(block), lost) {
            Ok(output) => {
                let latency = self.output.insert(output).latency();
                handle.visit(|device| {
                    device.shared.iter_mut().for_each(|shared| shared.output_latency = Some(latency.clone()))
                });
                self.play_if_wanted(handle);
                Ok(())
            }
            Err(cause) => {
                handle.disconnect(&cause);
                refuse!(ALC_INVALID_DEVICE, "{cause}")
            }
        }
    }

    /// No output is playing. This also keeps a new one from finding the mixer in the old format.
    fn restart_mixer(&self, device: &mut Device) {
        if let (Some(mut mixer), Some(shared)) =
            (self.mixer.as_ref().and_then(|mixer| mixer.try_lock()), &mut device.shared)
        {
            mixer.restart(&mut shared.desk);
            shared.tidy();
        }
    }

    /// The mixer runs while the device has a context and is not paused.
    fn play_if_wanted(&self, handle: DeviceHandle) {
        if let Some(output) = &self.output {
            let is_wanted = !self.paused && handle.visit(|device| !device.contexts.is_empty()) == Some(true);
            if is_wanted && !output.is_playing() {
                handle.visit(|device| self.restart_mixer(device));
            }
            output.set_playing(is_wanted);
            handle.visit(|device| device.update_state(is_wanted));
        }
    }
}

impl DeviceHandle {
    pub fn open_playback(name: &[u8]) -> Result<Self> {
        let choice = choose(Direction::Output, name, None)?;
        let format = format_for(&choice.native, &Attributes::default());
        let controls = Arc::new(Mutex::new(Controls { choice, output: None, mixer: None, paused: false }));
        Self::open(|handle| Device { playback: Some(Playback { format, controls }), ..Device::new(handle) })
    }

    /// Runs `work` on the controls of a playback device. `None` for any other handle.
    fn control<T>(self, work: impl FnOnce(&mut Controls) -> T) -> Option<T> {
        let controls =
            self.visit(|device| device.playback.as_ref().map(|playback| Arc::clone(&playback.controls)))??;
        Some(work(&mut controls.lock()))
    }

    fn not_playback(self) -> Result {
        refuse!(ALC_INVALID_DEVICE, "{:#x} is not a playback device", self.0)
    }

    /// Resets a playback device, and connects it again if it was lost. `None` for any other handle.
    pub(super) fn reset_playback(self, attributes: &Attributes) -> Option<Result> {
        self.control(|controls| {
            let lost = self.visit(|device| !device.is_connected()) == Some(true);
            let again = lost.then(|| choose(Direction::Output, controls.choice().name().as_bytes(), None));
            match again.transpose() {
                Ok(again) => controls.apply(self, again, attributes),
                Err(_) => refuse!(ALC_INVALID_DEVICE, "the device is still disconnected"),
            }
        })
    }

    /// Moves a playback device to another output. If there is none of that name, nothing changes.
    pub fn reopen(self, name: &[u8], attributes: &Attributes) -> Result {
        let reopened = self.control(|controls| {
            let held = controls.output.as_ref().and_then(Output::choice);
            controls.apply(self, Some(choose(Direction::Output, name, held.as_ref())?), attributes)
        });
        reopened.unwrap_or_else(|| self.not_playback())
    }

    pub fn set_paused(self, paused: bool) -> Result {
        let set = self.control(|controls| {
            controls.paused = paused;
            controls.play_if_wanted(self);
        });
        set.map_or_else(|| self.not_playback(), Ok)
    }

    /// Starts or stops the mixer of a playback device whose contexts have changed.
    pub(super) fn follow_contexts(self) {
        self.control(|controls| controls.play_if_wanted(self));
    }

    /// The name of the output that a playback device is on now.
    pub(super) fn output_name(self) -> Option<String> {
        self.control(|controls| controls.choice().name().into())
    }

    /// Reports a lost output, from one of the library's own threads.
    pub(super) fn disconnect(self, cause: &str) {
        let _barrier = ForkBarrier::raise();
        self.visit(|device| device.disconnect(cause));
    }
}
