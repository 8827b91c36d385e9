//! What the settings that change the sound ask of the mixer.

use super::Settings;
use crate::ambdec;
use ferral_dsp::pcm::{Channels, DitherDepth};
use ferral_dsp::spatial::{Crossfeed, NearField, SpeakerDecoder, SpeakerSetup};
use std::path::Path;
use std::sync::Arc;

/// The metres at which speakers can be taken to stand, for near-field compensation.
pub(super) const SPEAKER_DISTANCES: std::ops::RangeInclusive<f32> = 0.1..=10.0;

/// A gain in decibels as a factor.
pub(super) fn gain_of(decibels: Option<f32>) -> f32 {
    // The compiler would otherwise take the power of an unset value and drop it, which Valgrind reports.
    10f32.powf(std::hint::black_box(decibels.unwrap_or(0.0)) / 20.0)
}

impl Settings {
    /// `[reverb] boost` as a factor.
    pub fn reverb_gain(&self) -> f32 {
        gain_of(self.reverb_boost)
    }

    /// `dither` and `dither-depth` together.
    pub fn dither_depth(&self) -> DitherDepth {
        match (self.dither, self.dither_bits) {
            (Some(false), _) => DitherDepth::Off,
            (_, Some(bits @ 1..)) => DitherDepth::Bits(bits.max(2) as u8),
            _ => DitherDepth::OfSamples,
        }
    }

    /// What the user says of the speakers of an output. This reads its decoder's file, and logs why if that is of no use.
    pub fn speaker_setup(&self, channels: Channels) -> SpeakerSetup {
        let from_file = self.decoder_file(channels).and_then(|path| load_decoder(path, channels));
        let mut decoder = from_file.or_else(|| (channels == Channels::Surround3d71).then(SpeakerDecoder::octahedron));
        let distances: Vec<f32> =
            decoder.iter().flat_map(|decoder| &decoder.feeds).filter_map(|feed| feed.distance).collect();
        let speaker_distance = match distances.len() {
            0 => self.speaker_distance,
            count => Some(distances.iter().sum::<f32>() / count as f32),
        };
        if let Some(decoder) = &mut decoder {
            if self.decoder_two_bands == Some(false) {
                decoder.crossover = None;
            }
            if self.decoder_distances == Some(false) {
                decoder.feeds.iter_mut().for_each(|feed| feed.distance = None);
            }
        }
        let near_field = |distance: f32| NearField {
            speaker_distance: distance.clamp(*SPEAKER_DISTANCES.start(), *SPEAKER_DISTANCES.end()),
            metres_per_unit: self.near_field_scale.unwrap_or(1.0),
        };
        SpeakerSetup {
            crossfeed: self.crossfeed_level.filter(|&level| level > 0).map(|level| Crossfeed::LEVELS[level - 1]),
            decoder: decoder.map(Arc::new),
            near_field: speaker_distance.filter(|_| self.near_field == Some(true)).map(near_field),
        }
    }

    fn decoder_file(&self, channels: Channels) -> Option<&Path> {
        match channels {
            Channels::Quad => self.decoder_quad.as_deref(),
            Channels::Surround51 => self.decoder_51.as_deref(),
            Channels::Surround61 => self.decoder_61.as_deref(),
            Channels::Surround71 => self.decoder_71.as_deref(),
            Channels::Surround714 => self.decoder_714.as_deref(),
            Channels::Surround3d71 => self.decoder_3d71.as_deref(),
            _ => None,
        }
    }
}

fn load_decoder(path: &Path, channels: Channels) -> Option<SpeakerDecoder> {
    let decoder = ambdec::read(path, channels);
    match &decoder {
        Ok(decoder) => log::info!("decoding to {} speakers by {path:?}", decoder.feeds.len()),
        Err(cause) => log::warn!("skipped the speaker layout {path:?}: {cause}"),
    }
    decoder.ok()
}
