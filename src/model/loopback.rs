//! `ALC_SOFT_loopback`: a device whose mixer runs on the thread that asks for samples.

use super::buffer::{MOST_FUMA_ORDER, ORDERINGS, SCALINGS, is_defined};
use super::device::{Device, means_default};
use super::output::{SPEAKERS, Sink};
use super::streamer::Streamer;
use super::value::Choice;
use super::{Attributes, DeviceHandle, Result};
use crate::abi::*;
use ferral_dsp::FlushToZero;
use ferral_dsp::pcm::{Ambisonics, Channels, SampleType};
use ferral_dsp::spatial::ambisonics;
use ferral_engine::mixer::Mixer;
use ferral_io::os::Mixing;
use ferral_io::settings::OUTPUT_RATES;
use std::time::Instant;

pub const MAX_AMBISONIC_ORDER: u8 = ambisonics::MAX_ORDER as u8;

const SAMPLE_TYPES: Choice<SampleType> = Choice(&[
    (ALC_BYTE_SOFT, SampleType::I8),
    (ALC_UNSIGNED_BYTE_SOFT, SampleType::U8),
    (ALC_SHORT_SOFT, SampleType::I16),
    (ALC_UNSIGNED_SHORT_SOFT, SampleType::U16),
    (ALC_INT_SOFT, SampleType::I32),
    (ALC_UNSIGNED_INT_SOFT, SampleType::U32),
    (ALC_FLOAT_SOFT, SampleType::F32),
]);

pub struct Loopback {
    /// `None` before the first reset, and while a render has it.
    mixer: Option<Box<Mixer>>,
    sample: SampleType,
}

fn output_rate(frequency: ALCint) -> Option<u32> {
    frequency.try_into().ok().filter(|rate| OUTPUT_RATES.contains(rate))
}

/// The sink and the samples that a loopback device's attributes describe.
fn render_format(asked: &Attributes) -> Result<(Sink, SampleType)> {
    let Some(rate) = asked.frequency.and_then(output_rate) else {
        return refuse!(ALC_INVALID_VALUE, "a loopback device needs an ALC_FREQUENCY in {OUTPUT_RATES:?}");
    };
    let Some(sample) = asked.sample_type.and_then(|name| SAMPLE_TYPES.meaning(name)) else {
        return refuse!(ALC_INVALID_VALUE, "ALC_FORMAT_TYPE_SOFT is missing or unknown");
    };
    let channels = match asked.channels {
        Some(ALC_BFORMAT3D_SOFT) => Channels::Ambisonic(ambisonics(asked)?),
        name => match name.and_then(|name| SPEAKERS.meaning(name)) {
            Some(channels) => channels,
            None => return refuse!(ALC_INVALID_VALUE, "ALC_FORMAT_CHANNELS_SOFT is missing or unknown"),
        },
    };
    Ok((Sink { rate, channels, clips: sample != SampleType::F32, headphones: false }, sample))
}

fn ambisonics(asked: &Attributes) -> Result<Ambisonics> {
    let described = || {
        Some(Ambisonics {
            order: asked.ambisonic_order?.try_into().ok().filter(|order| (1..=MAX_AMBISONIC_ORDER).contains(order))?,
            periphonic: true,
            ordering: ORDERINGS.meaning(asked.ambisonic_layout?)?,
            scaling: SCALINGS.meaning(asked.ambisonic_scaling?)?,
        })
    };
    match described().filter(is_defined) {
        Some(ambisonics) => Ok(ambisonics),
        None => refuse!(
            ALC_INVALID_VALUE,
            "B-format needs a layout, a scaling, and an order from 1 to {MAX_AMBISONIC_ORDER} ({MOST_FUMA_ORDER} for FuMa)"
        ),
    }
}

impl Device {
    fn loopback(&mut self) -> Result<&mut Loopback> {
        match &mut self.loopback {
            Some(loopback) => Ok(loopback),
            None => refuse!(ALC_INVALID_DEVICE, "this is not a loopback device"),
        }
    }
}

/// A loopback device's mixer, out of the mutex for one render. It goes back when this is dropped, even by a panic.
pub struct Render {
    device: DeviceHandle,
    mixer: Option<Box<Mixer>>,
    sample: SampleType,
    frame_bytes: usize,
    streamer: Streamer,
    /// When it began, if it is timed, and the bytes that it has filled.
    began: Option<Instant>,
    filled: usize,
}

impl Render {
    /// It never outruns the decoding of files that stream.
    pub fn fill(mut self, out: &mut [u8]) {
        let _mode = FlushToZero::enter();
        self.filled = out.len();
        if let Some(mixer) = &mut self.mixer {
            let _mixing = Mixing::enter();
            mixer.render_prepared(out, self.sample, &|| {
                let _between_blocks = Mixing::leave();
                self.streamer.prepare_block()
            });
        }
        // A stream that is stopped now fades out on what it holds, which must not depend on the decoding thread.
        self.streamer.prepare_block();
    }
}

impl Drop for Render {
    fn drop(&mut self) {
        let (frames, busy) = (self.filled / self.frame_bytes, self.began.map(|began| began.elapsed()));
        self.device.visit(|device| {
            device.loopback.iter_mut().for_each(|loopback| loopback.mixer = self.mixer.take());
            device.each_context(|current| current.watch_sources());
            if let Some(shared) = &mut device.shared {
                shared.meters.note(frames, shared.desk.output().rate, busy, frames);
                shared.note_voices();
                shared.tidy();
            }
        });
    }
}

impl DeviceHandle {
    pub fn open_loopback(name: &[u8]) -> Result<Self> {
        if !means_default(name) {
            return refuse!(ALC_INVALID_VALUE, "there is no loopback device \"{}\"", name.escape_ascii());
        }
        Self::open(|handle| Device {
            loopback: Some(Loopback { mixer: None, sample: SampleType::F32 }),
            ..Device::new(handle)
        })
    }

    /// Gives the device the output that `attributes` ask for. With none, it keeps the one it has.
    pub(super) fn reset_loopback(self, attributes: &Attributes) -> Result {
        let asked = self.with(|device| device.loopback().map(drop).map(|()| attributes.after(&device.asked)))?;
        let (sink, sample) = render_format(&asked)?;
        let plan = self.plan_output(&sink, &asked)?;
        self.with(|device| {
            let mixer = device.configure(plan);
            let loopback = device.loopback()?;
            loopback.sample = sample;
            if let Some(mixer) = mixer {
                loopback.mixer = Some(Box::new(mixer));
            }
            device.update_state(true);
            device.asked = asked;
            Ok(())
        })
    }

    pub fn supports_render_format(self, rate: ALCsizei, channels: ALCenum, sample_type: ALCenum) -> Result<bool> {
        self.with(|device| device.loopback().map(drop))?;
        if rate <= 0 {
            return refuse!(ALC_INVALID_VALUE, "the frequency {rate} is not above 0");
        }
        let has_channels = channels == ALC_BFORMAT3D_SOFT || SPEAKERS.meaning(channels).is_some();
        Ok(has_channels && output_rate(rate).is_some() && SAMPLE_TYPES.meaning(sample_type).is_some())
    }

    /// Hands the mixer all that has changed, and takes it for a render, unless `room` refuses frames of so many bytes.
    pub fn begin_render<T>(self, room: impl FnOnce(usize) -> Result<T>) -> Result<(Render, T)> {
        self.with(|device| {
            device.loopback()?;
            let (Some(Loopback { mixer: place @ Some(_), sample }), Some(shared)) =
                (&mut device.loopback, &mut device.shared)
            else {
                return refuse!(ALC_INVALID_DEVICE, "the device has had no context yet, or is rendering already");
            };
            let frame_bytes = shared.desk.output().layout.channels().count() * sample.bytes();
            let room = room(frame_bytes)?;
            let began = shared.meters.is_timing.then(Instant::now);
            let mixing = Mixing::enter();
            place.iter_mut().for_each(|mixer| mixer.sync(&mut shared.desk));
            drop(mixing);
            let (mixer, streamer) = (place.take(), shared.streamer.clone());
            Ok((Render { device: self, mixer, sample: *sample, frame_bytes, streamer, began, filled: 0 }, room))
        })
    }
}
