//! What a program asks of a device's output, and how that is weighed against the user's settings.

use ferral_dsp::kernels::Resampler;
use ferral_dsp::pcm::Channels;
use ferral_dsp::spatial::Layout;
use ferral_engine::EngineConfig;
use ferral_engine::mixer::MAX_SENDS;
use ferral_io::hrtf::HrtfList;
use ferral_io::settings::{MOST_SOURCES, Settings, StereoEncoding};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputMode {
    Speakers(Channels),
    Stereo(StereoEncoding),
}

/// `None` leaves the choice to the settings or the device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OutputRequest {
    pub rate: Option<u32>,
    /// Periods a second.
    pub refresh: Option<u32>,
    pub mono_sources: Option<usize>,
    pub stereo_sources: Option<usize>,
    pub sends: Option<usize>,
    pub hrtf: Option<bool>,
    /// Its place in the device's list.
    pub hrtf_index: Option<usize>,
    pub mode: Option<OutputMode>,
    pub limiter: Option<bool>,
}

/// What a program is told of HRTF.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HrtfStatus {
    Off,
    /// With the name of the one in use.
    On(String),
    /// It was asked for, but the output is not stereo.
    UnsupportedFormat,
}

/// The sources of a context, as OpenAL counts them. Any source can play any sound.
#[derive(Clone, Copy)]
pub struct SourceQuota {
    pub mono: usize,
    pub stereo: usize,
}

impl OutputRequest {
    pub fn source_quota(&self, settings: &Settings) -> SourceQuota {
        let stereo = self.stereo_sources.unwrap_or(1).min(MOST_SOURCES);
        let wanted = self.mono_sources.unwrap_or(0).saturating_add(stereo);
        let usual = wanted.clamp(EngineConfig::default().sources, MOST_SOURCES);
        let all = settings.sources.map_or(usual, |most| most as usize);
        let stereo = stereo.min(all - 1);
        SourceQuota { mono: all - stereo, stereo }
    }

    /// The sends that the program gets for each source.
    pub fn send_count(&self, settings: &Settings) -> usize {
        let least = [self.sends, settings.sends.map(|most| most as usize)].into_iter().flatten().min();
        least.unwrap_or(EngineConfig::default().sends).min(MAX_SENDS)
    }

    pub(super) fn engine_config(&self, settings: &Settings) -> EngineConfig {
        let usual = EngineConfig::default();
        let quota = self.source_quota(settings);
        EngineConfig {
            sources: quota.mono + quota.stereo,
            effect_slots: settings.slots.map_or(usual.effect_slots, |most| most as usize),
            sends: self.send_count(settings),
            reverb_gain: settings.reverb_gain(),
            resampler: settings
                .resampler
                .and_then(|index| Resampler::from_index(index.into()))
                .unwrap_or(usual.resampler),
            reversed_axes: [settings.reverse_x, settings.reverse_y, settings.reverse_z].map(|axis| axis == Some(true)),
        }
    }

    /// The mode that the program asks for, unless the user has forced HRTF.
    fn mode_in_force(&self, settings: &Settings) -> Option<OutputMode> {
        if settings.force_hrtf == Some(true) { Some(OutputMode::Stereo(StereoEncoding::Hrtf)) } else { self.mode }
    }

    /// The program's own choice comes first, and then the user's settings.
    fn encoding(&self, settings: &Settings) -> Option<StereoEncoding> {
        if let Some(OutputMode::Stereo(encoding)) = self.mode_in_force(settings) {
            return Some(encoding);
        }
        let switched = |is_on| if is_on { StereoEncoding::Hrtf } else { StereoEncoding::Basic };
        let usual = settings.stereo_encoding.or(settings.hrtf.map(switched));
        match self.hrtf {
            Some(false) if usual == Some(StereoEncoding::Uhj) => usual,
            Some(is_on) => Some(switched(is_on)),
            None => usual,
        }
    }

    /// The channels to ask a real device for, if it matters.
    pub(super) fn channels(&self, settings: &Settings) -> Option<Channels> {
        match self.mode_in_force(settings) {
            Some(OutputMode::Speakers(channels)) => Some(channels),
            Some(OutputMode::Stereo(_)) => Some(Channels::Stereo),
            None => {
                self.encoding(settings).filter(|encoding| *encoding != StereoEncoding::Basic).map(|_| Channels::Stereo)
            }
        }
    }

    /// What comes of it on an output that has `channels`, and is or is not known to be `headphones`. This may load an
    /// HRTF.
    pub(super) fn layout(
        &self,
        settings: &Settings,
        channels: Channels,
        headphones: bool,
        hrtfs: &HrtfList,
    ) -> (Layout, HrtfStatus) {
        let detected = (headphones && channels == Channels::Stereo).then_some(StereoEncoding::Hrtf);
        match (self.encoding(settings).or(detected), channels) {
            (Some(StereoEncoding::Hrtf), Channels::Stereo) => {
                let (name, hrtf) = hrtfs.load(self.hrtf_index.unwrap_or(0), settings);
                log::info!("HRTF is on, with {name:?}");
                (Layout::Headphones(hrtf), HrtfStatus::On(name))
            }
            (Some(StereoEncoding::Hrtf), _) => {
                log::warn!("HRTF needs stereo output, and this is {channels:?}");
                (Layout::Channels(channels), HrtfStatus::UnsupportedFormat)
            }
            (Some(StereoEncoding::Uhj), Channels::Stereo) => (Layout::Channels(Channels::Uhj(2)), HrtfStatus::Off),
            _ => (Layout::Channels(channels), HrtfStatus::Off),
        }
    }
}
