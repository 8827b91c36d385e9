//! Turns a buffer into the responses that are convolved, at the device's rate. Runs on a calling thread.

use crate::kernels::{Fft, MAX_TAPS, convert_rate};
use crate::pcm::{Channels, Clip, Format, Speaker};
use crate::spatial::{FIELD_CHANNELS, Place, ambisonics, speakers, uhj};
use num_complex::Complex32;

/// Where the output of one channel of a response is heard, and that channel's samples.
pub type ResponseChannel = (Place, Vec<f32>);

/// The channels that are not silent, without their trailing silence. A sound field gives its first order.
pub fn parts((clip, format): (&Clip, Format), rate: u32) -> Vec<ResponseChannel> {
    let read = |channel| {
        let mut samples = vec![0.0; clip.frames()];
        clip.read(channel, 0, &mut samples);
        samples.truncate(samples.iter().rposition(|&sample| sample != 0.0).map_or(0, |last| last + 1));
        if format.rate == rate || samples.is_empty() {
            return samples;
        }
        // Room for the converter's filter to ring out.
        samples.extend([0.0; MAX_TAPS]);
        convert_rate(&samples, format.rate, rate)
    };
    let channels = 0..format.channels.count();
    let mut parts: Vec<ResponseChannel> = match format.channels {
        Channels::Mono => vec![(Place::Inside, read(0))],
        Channels::Ambisonic(form) => channels
            .map(|channel| (channel, ambisonics::component_of(form, channel)))
            .filter(|(_, (component, _))| *component < FIELD_CHANNELS)
            .map(|(channel, (component, scale))| {
                (Place::Field(component as u8), read(channel).into_iter().map(|sample| sample * scale).collect())
            })
            .collect(),
        Channels::Uhj(_) => decode_uhj(channels.map(read).collect()),
        layout => channels
            .zip(layout.speakers())
            .filter(|(_, speaker)| **speaker != Speaker::Lfe)
            .map(|(channel, &speaker)| {
                let direction = speakers::direction_in(layout, speaker);
                (Place::Channel { speaker: Some(speaker), direction }, read(channel))
            })
            .collect(),
    };
    parts.retain(|(_, samples)| samples.iter().any(|&sample| sample != 0.0));
    parts
}

/// Decodes UHJ to a first-order field. The whole response is known, so the 90° shifts are made by FFT and add no delay.
fn decode_uhj(channels: Vec<Vec<f32>>) -> Vec<ResponseChannel> {
    /// The frames after the end in which the shifted bass dies away.
    const RINGING: usize = 2048;
    let length = channels.iter().map(Vec::len).max().unwrap_or(0) + RINGING;
    let size = (length + RINGING).next_power_of_two();
    let fft = Fft::new(size);
    let mut field = vec![vec![Complex32::ZERO; size / 2 + 1]; FIELD_CHANNELS];
    for (channel, samples) in channels.into_iter().enumerate() {
        let spectrum = fft.spectrum(&samples);
        let weights = uhj::decode(channel);
        for (component, sum) in field.iter_mut().enumerate() {
            let weight = Complex32::new(weights.plain[component], weights.shifted[component]);
            sum.iter_mut().zip(&spectrum).for_each(|(sum, bin)| *sum += bin * weight);
        }
    }
    let synthesise = |(component, spectrum)| {
        let mut samples = fft.samples(spectrum);
        samples.truncate(length);
        (Place::Field(component), samples)
    };
    (0..).zip(field).map(synthesise).collect()
}
