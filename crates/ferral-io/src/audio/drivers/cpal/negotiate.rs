//! What to ask of a device, among the formats that cpal says it offers.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::audio::convert::FrameFormat;
use ferral_dsp::pcm::{Channels, SampleType, Speaker};

/// The samples that can be exchanged, best first.
const SAMPLES: [SampleType; 7] = {
    use SampleType::*;
    [F32, I32, I16, U8, U32, U16, I8]
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CpalSystem {
    Wasapi,
    CoreAudio,
    AAudio,
}

/// A range of formats that a device takes.
pub struct CpalOffer {
    pub channels: usize,
    pub rates: RangeInclusive<u32>,
    pub sample: SampleType,
    /// The frames in a callback, if their limits are known.
    pub periods: Option<RangeInclusive<u32>>,
}

/// A format and a length of buffer.
#[derive(Clone, Copy)]
pub struct CpalWish {
    pub rate: u32,
    pub channels: Channels,
    pub sample: SampleType,
    pub buffer: Duration,
}

#[derive(Debug, PartialEq, Eq)]
pub struct CpalTerms {
    pub format: FrameFormat,
    pub sample: SampleType,
    /// What cpal calls the buffer's size.
    pub frames: u32,
}

impl CpalSystem {
    /// The layout to mix for on a device with so many channels.
    pub fn native_channels(self, count: usize) -> Channels {
        match (self, count) {
            (_, 1) => Channels::Mono,
            // Windows has as many channels as the user has said there are speakers. Elsewhere nothing labels them, and
            // they are as likely to be the sockets of an interface.
            (Self::Wasapi, 4 | 5) => Channels::Quad,
            (Self::Wasapi, 6) => Channels::Surround51,
            (Self::Wasapi, 7) => Channels::Surround61,
            (Self::Wasapi, 8) => Channels::Surround71,
            _ => Channels::Stereo,
        }
    }

    /// The speaker of each channel, or none if the system gives that many channels no meaning.
    fn speaker_order(self, count: usize) -> &'static [Speaker] {
        use Speaker::*;
        match (self, count) {
            (_, 1) => Channels::Mono.speakers(),
            (_, 2) => Channels::Stereo.speakers(),
            (_, 4) => Channels::Quad.speakers(),
            (_, 6) => &[FrontLeft, FrontRight, FrontCenter, Lfe, BackLeft, BackRight],
            (_, 7) => Channels::Surround61.speakers(),
            (Self::CoreAudio, 8) => {
                &[FrontLeft, FrontRight, FrontCenter, Lfe, SideLeft, SideRight, BackLeft, BackRight]
            }
            (_, 8) => Channels::Surround71.speakers(),
            (_, 12) => Channels::Surround714.speakers(),
            _ => &[],
        }
    }

    /// The best of the `offers` of a device that now runs at `own_rate` with `own_channels`.
    pub fn negotiate(
        self,
        offers: &[CpalOffer],
        own_rate: u32,
        own_channels: usize,
        wish: CpalWish,
    ) -> Option<CpalTerms> {
        // On CoreAudio cpal sets the hardware to a stream's format, for every program. So it is asked for the one that
        // the hardware has, and the mix is converted.
        let (rate, count, sample) = match self {
            Self::CoreAudio => (own_rate, own_channels, SampleType::F32),
            _ => (wish.rate, wish.channels.count(), wish.sample),
        };
        let nearest_rate = |offer: &CpalOffer| rate.max(*offer.rates.start()).min(*offer.rates.end());
        let needs_speakers = self != Self::CoreAudio && !wish.channels.speakers().is_empty();
        let offer = offers.iter().min_by_key(|offer| {
            let is_meaningless = needs_speakers && self.speaker_order(offer.channels).is_empty();
            let channels = (is_meaningless, offer.channels < count, offer.channels.abs_diff(count));
            let rank = SAMPLES.iter().position(|known| *known == offer.sample);
            (channels, nearest_rate(offer).abs_diff(rate), offer.sample != sample, rank)
        })?;

        let rate = nearest_rate(offer);
        // A mix that is not surround goes to the first two channels, as does any where the channels have no meaning.
        let speakers = match self.speaker_order(offer.channels) {
            order if order.is_empty() || offer.channels > 2 && wish.channels.count() <= 2 => self.speaker_order(2),
            order => order,
        };
        // cpal's size is that of the whole buffer for WASAPI, and otherwise of one callback.
        let whole = (wish.buffer.as_secs_f64() * f64::from(rate)).round() as u32;
        let frames = match (self, &offer.periods) {
            (Self::Wasapi, _) => whole,
            (_, None) => whole / 2,
            (_, Some(periods)) => (whole / 2).max(*periods.start()).min(*periods.end()),
        };
        Some(CpalTerms {
            format: FrameFormat { rate, channels: offer.channels, speakers },
            sample: offer.sample,
            frames,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::CpalSystem::*;
    use super::*;

    /// A device that takes the usual rates, with any of these counts of channels, and now runs at 96 kHz with the last.
    fn agreed(system: CpalSystem, counts: &[usize], channels: Channels) -> CpalTerms {
        let mut offers = Vec::new();
        for &channels in counts {
            for (rate, sample) in [44_100, 96_000].into_iter().flat_map(|rate| SAMPLES.map(|sample| (rate, sample))) {
                offers.push(CpalOffer { channels, rates: rate..=rate, sample, periods: Some(15..=1024) });
            }
        }
        let wish = CpalWish { rate: 44_100, channels, sample: SampleType::I16, buffer: Duration::from_millis(30) };
        system.negotiate(&offers, 96_000, counts[counts.len() - 1], wish).unwrap()
    }

    #[test]
    fn coreaudio_is_never_asked_to_change_the_hardware() {
        for count in [2, 4, 6, 8, 18] {
            let format = FrameFormat { rate: 96_000, channels: count, speakers: Channels::Stereo.speakers() };
            let terms = CpalTerms { format, sample: SampleType::F32, frames: 1024 };
            assert_eq!(agreed(CoreAudio, &[2, count], Channels::Stereo), terms);
        }
    }

    #[test]
    fn the_others_get_the_programs_format() {
        let terms =
            |frames| CpalTerms { format: FrameFormat::new(44_100, Channels::Stereo), sample: SampleType::I16, frames };
        assert_eq!(agreed(Wasapi, &[2, 8], Channels::Stereo), terms(1323));
        assert_eq!(agreed(AAudio, &[2, 8], Channels::Stereo), terms(661));
    }

    #[test]
    fn only_windows_tells_of_surround_speakers_and_each_system_has_its_order() {
        assert_eq!([4, 6, 8].map(|count| CoreAudio.native_channels(count)), [Channels::Stereo; 3]);
        assert_eq!(Wasapi.native_channels(6), Channels::Surround51);
        assert_eq!(agreed(Wasapi, &[8], Channels::Surround71).format.speakers[4], Speaker::BackLeft);
        assert_eq!(agreed(CoreAudio, &[8], Channels::Surround71).format.speakers[4], Speaker::SideLeft);
    }
}
