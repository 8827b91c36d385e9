//! Agreeing on a stream's format with a device. This can block, so it runs on the stream's holder.

use std::time::Duration;

use cpal::traits::DeviceTrait;
use cpal::{BufferSize, SampleFormat, SupportedBufferSize, SupportedStreamConfigRange};

use super::preferred;
use crate::audio::census::Direction;
use crate::audio::convert::Shape;
use crate::audio::line::StreamConfig;
use crate::settings::Driver;
use ferral_dsp::pcm::{Channels, SampleType, Speaker};

/// The samples that can be exchanged, best first.
const SAMPLES: [(SampleType, SampleFormat); 7] = [
    (SampleType::F32, SampleFormat::F32),
    (SampleType::I32, SampleFormat::I32),
    (SampleType::I16, SampleFormat::I16),
    (SampleType::U8, SampleFormat::U8),
    (SampleType::U32, SampleFormat::U32),
    (SampleType::U16, SampleFormat::U16),
    (SampleType::I8, SampleFormat::I8),
];

/// What a stream can be like.
pub struct Terms {
    pub config: cpal::StreamConfig,
    pub format: SampleFormat,
    pub sample: SampleType,
    pub shape: Shape,
}

/// The speaker of each channel of a driver's stream, or none if the driver gives that many channels no meaning.
pub fn speaker_order(driver: Driver, count: usize) -> &'static [Speaker] {
    use Speaker::*;
    match (driver, count) {
        (_, 1) => Channels::Mono.speakers(),
        (_, 2) => Channels::Stereo.speakers(),
        (_, 4) => Channels::Quad.speakers(),
        (Driver::Alsa, 6) => &[FrontLeft, FrontRight, BackLeft, BackRight, FrontCenter, Lfe],
        (Driver::Alsa, 7) => &[],
        (Driver::Alsa, 8) => &[FrontLeft, FrontRight, BackLeft, BackRight, FrontCenter, Lfe, SideLeft, SideRight],
        (Driver::CoreAudio, 8) => &[FrontLeft, FrontRight, FrontCenter, Lfe, SideLeft, SideRight, BackLeft, BackRight],
        (_, 6) => &[FrontLeft, FrontRight, FrontCenter, Lfe, BackLeft, BackRight],
        (_, 7) => Channels::Surround61.speakers(),
        (_, 8) => Channels::Surround71.speakers(),
        _ => &[],
    }
}

pub fn negotiate(
    driver: Driver,
    device: &cpal::Device,
    job: &StreamConfig,
    buffer: Duration,
) -> Result<Terms, cpal::Error> {
    let rate = job.rate.map_or_else(|| preferred(device, job.direction).map(|native| native.sample_rate()), Ok)?;
    let offers: Vec<_> = match job.direction {
        Direction::Output => device.supported_output_configs()?.collect(),
        Direction::Input => device.supported_input_configs()?.collect(),
    };
    let nearest_rate =
        |offer: &SupportedStreamConfigRange| rate.max(offer.min_sample_rate()).min(offer.max_sample_rate());
    let (wanted, for_speakers) = (job.channels.count(), !job.channels.speakers().is_empty());
    let (offer, rank) = offers
        .iter()
        .filter_map(|offer| Some((offer, SAMPLES.iter().position(|&(_, format)| format == offer.sample_format())?)))
        .min_by_key(|&(offer, rank)| {
            let count = usize::from(offer.channels());
            let meaningless = for_speakers && speaker_order(driver, count).is_empty();
            let channels = (meaningless, count < wanted, count.abs_diff(wanted));
            (channels, nearest_rate(offer).abs_diff(rate), SAMPLES[rank].0 != job.sample, rank)
        })
        .ok_or(cpal::ErrorKind::UnsupportedConfig)?;

    let (rate, count) = (nearest_rate(offer), usize::from(offer.channels()));
    // cpal's size is that of the whole buffer for WASAPI, and otherwise of half.
    let whole = driver == Driver::Wasapi;
    let mut frames = (buffer.as_secs_f64() * f64::from(rate) / if whole { 1.0 } else { 2.0 }).round() as u32;
    if let SupportedBufferSize::Range { min, max } = *offer.buffer_size()
        && !whole
    {
        frames = frames.max(min).min(max);
    }
    let config =
        cpal::StreamConfig { channels: offer.channels(), sample_rate: rate, buffer_size: BufferSize::Fixed(frames) };
    let (sample, format) = SAMPLES[rank];
    Ok(Terms { config, format, sample, shape: Shape { rate, count, speakers: speaker_order(driver, count) } })
}
