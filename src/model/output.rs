//! What a device's output becomes, from its channels, the program's attributes and the user's settings.

use super::Attributes;
use super::device::{Device, Shared};
use super::output_mode::Wish;
use super::value::{Choice, FLAG};
use crate::abi::*;
use crate::config::{self, MOST_SOURCES};
use crate::mixer::{Desk, MAX_SENDS, Mixer, Output};
use crate::pcm::Channels;

const DEFAULT_SOURCES: usize = 4096;
const DEFAULT_SENDS: usize = 2;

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
        let settings = config::settings();
        let count = |value: Option<ALCint>| value.map(|value| usize::try_from(value).unwrap_or(0).min(MOST_SOURCES));
        let stereo = count(asked.stereo_sources).unwrap_or(1);
        let wanted = (count(asked.mono_sources).unwrap_or(0) + stereo).clamp(DEFAULT_SOURCES, MOST_SOURCES);
        let sources = settings.sources.map_or(wanted, |most| most as usize);
        let sends = [count(asked.sends), settings.sends.map(|most| most as usize)].into_iter().flatten().min();
        Self { sources, stereo_sources: stereo.min(sources - 1), sends: sends.unwrap_or(DEFAULT_SENDS).min(MAX_SENDS) }
    }
}

impl Device {
    pub fn granted(&self) -> Granted {
        self.shared.as_ref().map_or_else(|| Granted::new(&self.asked), |shared| shared.granted)
    }

    /// Mixes for `sink` from now on. The first time, this makes the mixer, and returns it for the caller to run.
    pub fn configure(&mut self, sink: &Sink, asked: &Attributes) -> Option<Mixer> {
        let settings = config::settings();
        let limiter =
            settings.output_limiter.or(asked.limiter.and_then(|wish| FLAG.meaning(wish))).unwrap_or(sink.clips);
        let headphones = self.loopback.is_none() && settings.headphones.unwrap_or(sink.headphones);
        let layout;
        (layout, self.hrtf) = Wish::of(asked).grant(sink.channels, headphones, &self.heads);
        let output = Output { rate: sink.rate, layout, limiter, gain: settings.volume_gain() };
        let granted = Granted::new(asked);
        let Some(shared) = &mut self.shared else {
            let (desk, mixer) = Desk::new(output);
            self.shared = Some(Shared::new(self.handle, desk, granted));
            return Some(mixer);
        };
        let (is_new_rate, has_fewer_sends) =
            (shared.desk.output().rate != sink.rate, granted.sends < shared.granted.sends);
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
