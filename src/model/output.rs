//! What a device's output becomes, from its channels, the program's attributes and the user's settings.

use super::device::{Device, Shared};
use super::error::check_memory;
use super::output_mode::{HrtfStatus, Wish};
use super::value::{Choice, FLAG};
use super::{Attributes, DeviceHandle, Result};
use crate::abi::*;
use ferral_dsp::pcm::Channels;
use ferral_engine::mixer::{MAX_SENDS, Mixer, MixerHandle, OutputConfig};
use ferral_io::settings::{self, MOST_SOURCES};

const DEFAULT_SOURCES: usize = 4096;
const DEFAULT_SENDS: usize = 2;
/// At most what a mixer and its output stage take, with the built-in head.
const MIXER_BYTES: usize = 3 << 20;

/// The layouts of speakers, which have the same names as loopback formats and as output modes.
pub const SPEAKERS: Choice<Channels> = Choice(&[
    (ALC_MONO_SOFT, Channels::Mono),
    (ALC_STEREO_SOFT, Channels::Stereo),
    (ALC_QUAD_SOFT, Channels::Quad),
    (ALC_5POINT1_SOFT, Channels::Surround51),
    (ALC_6POINT1_SOFT, Channels::Surround61),
    (ALC_7POINT1_SOFT, Channels::Surround71),
]);

/// Where the mix goes.
pub struct Sink {
    pub rate: u32,
    pub channels: Channels,
    /// Whether samples past full scale would clip there.
    pub clips: bool,
    /// Whether the system says that it is a pair of headphones.
    pub headphones: bool,
}

/// What the program was given of what it asked for.
#[derive(Clone, Copy)]
pub struct Granted {
    /// For each context, mono and stereo together.
    pub sources: usize,
    pub stereo_sources: usize,
    pub sends: usize,
}

impl Granted {
    fn new(asked: &Attributes) -> Self {
        let settings = settings::settings();
        let count = |value: Option<ALCint>| value.map(|value| usize::try_from(value).unwrap_or(0).min(MOST_SOURCES));
        let stereo = count(asked.stereo_sources).unwrap_or(1);
        let wanted = (count(asked.mono_sources).unwrap_or(0) + stereo).clamp(DEFAULT_SOURCES, MOST_SOURCES);
        let sources = settings.sources.map_or(wanted, |most| most as usize);
        let sends = [count(asked.sends), settings.sends.map(|most| most as usize)].into_iter().flatten().min();
        Self { sources, stereo_sources: stereo.min(sources - 1), sends: sends.unwrap_or(DEFAULT_SENDS).min(MAX_SENDS) }
    }
}

/// What a device is to become.
pub struct Plan {
    output: OutputConfig,
    hrtf: HrtfStatus,
    granted: Granted,
}

impl DeviceHandle {
    /// Loading a head takes a while, so this is worked out without the mutex.
    pub(super) fn plan_output(self, sink: &Sink, asked: &Attributes) -> Result<Plan> {
        let (heads, is_loopback, processors) = self.with(|device| {
            let at_old_rate = device.shared.as_ref().filter(|shared| shared.desk.output().rate != sink.rate);
            let processors = at_old_rate.map_or(0, |shared| shared.processor_bytes(sink.rate));
            Ok((device.heads.clone(), device.loopback.is_some(), processors))
        })?;
        let settings = settings::settings();
        let limiter =
            settings.output_limiter.or(asked.limiter.and_then(|wish| FLAG.meaning(wish))).unwrap_or(sink.clips);
        let headphones = !is_loopback && settings.headphones.unwrap_or(sink.headphones);
        if let Err(error) = check_memory(1, processors.saturating_add(MIXER_BYTES)) {
            return refuse!(ALC_OUT_OF_MEMORY, "{error}");
        }
        let (layout, hrtf) = Wish::of(asked).grant(sink.channels, headphones, &heads);
        let output = OutputConfig { rate: sink.rate, layout, limiter, gain: settings.volume_gain() };
        Ok(Plan { output, hrtf, granted: Granted::new(asked) })
    }
}

impl Device {
    pub fn granted(&self) -> Granted {
        self.shared.as_ref().map_or_else(|| Granted::new(&self.asked), |shared| shared.granted)
    }

    /// The first time, this makes the mixer, and returns it for the caller to run.
    pub fn configure(&mut self, Plan { output, hrtf, granted }: Plan) -> Option<Mixer> {
        self.hrtf = hrtf;
        let Some(shared) = &mut self.shared else {
            let (desk, mixer) = MixerHandle::new(output);
            self.shared = Some(Shared::new(self.handle, desk, granted));
            return Some(mixer);
        };
        let (is_new_rate, has_fewer_sends) =
            (shared.desk.output().rate != output.rate, granted.sends < shared.granted.sends);
        if is_new_rate || shared.desk.output().layout.channels().count() != output.layout.channels().count() {
            shared.close_tap();
        }
        shared.desk.set_output(output);
        shared.granted = granted;
        if is_new_rate {
            self.each_context(|current| current.rebuild_processors());
        }
        if has_fewer_sends {
            self.each_context(|current| current.each_source(|source| source.keep_sends(granted.sends)));
        }
        None
    }
}
