//! What a device's output becomes, from where the mix goes, the program's request and the user's settings.

use super::lock::DeviceRef;
use super::request::{HrtfStatus, OutputRequest};
use super::state::{Device, DeviceIo};
use ferral_dsp::pcm::Channels;
use ferral_dsp::spatial::SpeakerSetup;
use ferral_engine::mixer::{Mixer, OutputConfig};
use ferral_engine::{Engine, EngineConfig, Result};
use ferral_io::hrtf::HrtfList;
use ferral_io::settings::Settings;

/// Where the mix goes.
pub(super) struct MixTarget {
    pub rate: u32,
    pub channels: Channels,
    /// Whether samples past full scale would clip there.
    pub clips: bool,
    /// Whether the system says that it is a pair of headphones.
    pub headphones: bool,
    /// The user's settings for it.
    pub settings: &'static Settings,
}

/// What a device is to become.
pub(super) struct OutputPlan {
    request: OutputRequest,
    output: OutputConfig,
    hrtf: HrtfStatus,
    config: EngineConfig,
    settings: &'static Settings,
}

impl DeviceRef {
    /// Loading an HRTF takes a while, so this is worked out without the lock.
    pub(super) fn plan_output(&self, target: &MixTarget, request: &OutputRequest) -> Result<OutputPlan> {
        let (hrtfs, is_loopback) =
            self.with(|device| Ok((device.hrtfs.clone(), matches!(device.io, DeviceIo::Loopback(_)))))?;
        let settings = target.settings;
        let limiter = settings.output_limiter.or(request.limiter).unwrap_or(target.clips);
        let headphones = !is_loopback && settings.headphones.unwrap_or(target.headphones);
        let (layout, hrtf) = request.layout(settings, target.channels, headphones, &hrtfs);
        // What a loopback device renders is not bound for the user's speakers.
        let speakers = if is_loopback { SpeakerSetup::default() } else { settings.speaker_setup(layout.channels()) };
        let output = OutputConfig {
            rate: target.rate,
            layout,
            limiter,
            gain: settings.volume_gain(),
            dither: settings.dither_depth(),
            speakers,
        };
        Ok(OutputPlan { request: *request, output, hrtf, config: request.engine_config(settings), settings })
    }

    /// Lists the HRTFs afresh. The files are read outside the lock, which the mixer wants.
    pub fn list_hrtfs(&self) {
        if let Some(settings) = self.visit(|device| device.settings) {
            let hrtfs = HrtfList::find(settings);
            self.visit(|device| device.hrtfs = hrtfs);
        }
    }
}

impl Device {
    /// The first time, this makes the engine, and returns its mixer for the caller to run.
    pub(super) fn configure(&mut self, plan: OutputPlan) -> Option<Mixer> {
        self.request = plan.request;
        self.hrtf = plan.hrtf;
        self.settings = plan.settings;
        let Some(engine) = &mut self.engine else {
            let (engine, mixer) = Engine::new(plan.output, plan.config, self.host.clone());
            self.host.serve_files_of(engine.streamer().clone());
            self.engine = Some(engine);
            return Some(mixer);
        };
        let shape = |output: &OutputConfig| (output.rate, output.layout.channels().count());
        if shape(engine.mixer().output()) != shape(&plan.output) {
            self.meters.close_tap(engine);
        }
        engine.reconfigure(plan.output, plan.config);
        None
    }
}
