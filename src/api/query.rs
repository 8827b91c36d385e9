//! The integers that `alcGetIntegerv` and `alcGetInteger64vSOFT` give.

use super::attributes::{Attributes, MAX_AMBISONIC_ORDER};
use super::enums::{DEVICE_STATES, SPEAKERS};
use super::handles::DeviceHandle;
use super::properties::forms::Number;
use crate::abi::*;
use ferral::device::{Capture, Device, HrtfStatus};
use ferral_dsp::pcm::Channels;
use ferral_dsp::spatial::Layout;
use ferral_engine::mixer::MAX_SENDS;
use ferral_engine::{DeviceState, Engine, Result};
use std::time::Duration;

/// What `ALC_ALL_ATTRIBUTES` lists, of those that a device has.
const ATTRIBUTES: [ALCenum; 20] = [
    ALC_MAJOR_VERSION,
    ALC_MINOR_VERSION,
    ALC_EFX_MAJOR_VERSION,
    ALC_EFX_MINOR_VERSION,
    ALC_FREQUENCY,
    ALC_REFRESH,
    ALC_SYNC,
    ALC_FORMAT_CHANNELS_SOFT,
    ALC_FORMAT_TYPE_SOFT,
    ALC_AMBISONIC_LAYOUT_SOFT,
    ALC_AMBISONIC_SCALING_SOFT,
    ALC_AMBISONIC_ORDER_SOFT,
    ALC_MONO_SOURCES,
    ALC_STEREO_SOURCES,
    ALC_MAX_AUXILIARY_SENDS,
    ALC_HRTF_SOFT,
    ALC_HRTF_STATUS_SOFT,
    ALC_OUTPUT_LIMITER_SOFT,
    ALC_MAX_AMBISONIC_ORDER_SOFT,
    ALC_OUTPUT_MODE_SOFT,
];

/// The other integers that need a device.
const READINGS: &[ALCenum] = &[
    ALC_ATTRIBUTES_SIZE,
    ALC_ALL_ATTRIBUTES,
    ALC_CONNECTED,
    ALC_CAPTURE_SAMPLES,
    ALC_NUM_HRTF_SPECIFIERS_SOFT,
    ALC_DEVICE_CLOCK_SOFT,
    ALC_DEVICE_LATENCY_SOFT,
    ALC_DEVICE_CLOCK_LATENCY_SOFT,
    ALC_DEVICE_STATE_FERRAL,
    ALC_BASE_LATENCY_FERRAL,
    ALC_OUTPUT_LATENCY_FERRAL,
];

/// What the library says without a device.
fn library_integer(name: ALCenum) -> Option<i64> {
    Some(match name {
        ALC_MAJOR_VERSION | ALC_MINOR_VERSION | ALC_EFX_MAJOR_VERSION => 1,
        ALC_EFX_MINOR_VERSION => 0,
        ALC_MAX_AUXILIARY_SENDS => MAX_SENDS as i64,
        _ => return None,
    })
}

fn capture_integer(capture: &Capture, name: ALCenum) -> Option<i64> {
    match name {
        ALC_MAJOR_VERSION | ALC_MINOR_VERSION => Some(1),
        ALC_CAPTURE_SAMPLES => Some(capture.available() as i64),
        ALC_CONNECTED => Some(capture.is_connected().into()),
        _ => None,
    }
}

fn output_mode(layout: &Layout) -> ALCenum {
    match layout {
        Layout::Headphones(_) => ALC_STEREO_HRTF_SOFT,
        Layout::Channels(Channels::Stereo) => ALC_STEREO_BASIC_SOFT,
        Layout::Channels(Channels::Uhj(_)) => ALC_STEREO_UHJ_SOFT,
        Layout::Channels(channels) => SPEAKERS.name(*channels).unwrap_or(ALC_ANY_SOFT),
    }
}

fn hrtf_status(status: &HrtfStatus) -> ALCenum {
    match status {
        HrtfStatus::Off => ALC_HRTF_DISABLED_SOFT,
        HrtfStatus::On(_) => ALC_HRTF_ENABLED_SOFT,
        HrtfStatus::UnsupportedFormat => ALC_HRTF_UNSUPPORTED_FORMAT_SOFT,
    }
}

/// A device, with the attributes that it has been given.
struct DeviceQuery<'a> {
    device: &'a Device,
    asked: Attributes,
}

impl DeviceQuery<'_> {
    /// One integer, if this device has it.
    fn integer(&self, name: ALCenum) -> Option<i64> {
        let device = self.device;
        if name == ALC_ATTRIBUTES_SIZE {
            return Some(self.attribute_list().len() as i64);
        }
        if let Some(capture) = device.capture() {
            return capture_integer(capture, name);
        }
        let playback = device.playback_format();
        let engine = device.engine.as_ref();
        let output = engine.map(|engine| engine.mixer().output());
        let format = device.is_loopback().then_some(&self.asked);
        let field = format.filter(|asked| asked.channels == Some(ALC_BFORMAT3D_SOFT));
        let nanoseconds = |read: fn(&Engine) -> Duration| engine.map_or(0, |engine| read(engine).as_nanos() as i64);
        Some(match name {
            ALC_FREQUENCY => output.map(|output| output.rate).or(playback.map(|format| format.rate))?.into(),
            ALC_REFRESH => (playback?.rate / playback?.period).into(),
            ALC_SYNC => playback.and(Some(0))?,
            ALC_FORMAT_CHANNELS_SOFT => format?.channels?.into(),
            ALC_FORMAT_TYPE_SOFT => format?.sample_type?.into(),
            ALC_AMBISONIC_LAYOUT_SOFT => field?.ambisonic_layout?.into(),
            ALC_AMBISONIC_SCALING_SOFT => field?.ambisonic_scaling?.into(),
            ALC_AMBISONIC_ORDER_SOFT => field?.ambisonic_order?.into(),
            ALC_MONO_SOURCES => device.request.source_quota(device.settings).mono as i64,
            ALC_STEREO_SOURCES => device.request.source_quota(device.settings).stereo as i64,
            ALC_MAX_AUXILIARY_SENDS => device.request.send_count(device.settings) as i64,
            ALC_HRTF_SOFT => matches!(device.hrtf, HrtfStatus::On(_)).into(),
            ALC_HRTF_STATUS_SOFT => hrtf_status(&device.hrtf).into(),
            ALC_NUM_HRTF_SPECIFIERS_SOFT => device.hrtfs.count() as i64,
            ALC_OUTPUT_LIMITER_SOFT => output.is_some_and(|output| output.limiter).into(),
            ALC_MAX_AMBISONIC_ORDER_SOFT => MAX_AMBISONIC_ORDER.into(),
            ALC_OUTPUT_MODE_SOFT => output.map_or(ALC_ANY_SOFT, |output| output_mode(&output.layout)).into(),
            ALC_CONNECTED => device.is_connected().into(),
            ALC_DEVICE_CLOCK_SOFT => nanoseconds(|engine| engine.mixer().status().clock()),
            ALC_DEVICE_LATENCY_SOFT => nanoseconds(Engine::latency),
            ALC_DEVICE_STATE_FERRAL => DEVICE_STATES.name(engine.map_or(DeviceState::Suspended, Engine::state))?.into(),
            ALC_BASE_LATENCY_FERRAL => nanoseconds(|engine| engine.mixer().latency()),
            ALC_OUTPUT_LATENCY_FERRAL => device.output_latency().as_nanos() as i64,
            _ => library_integer(name)?,
        })
    }

    /// Pairs of name and value, and a zero.
    fn attribute_list(&self) -> Vec<i64> {
        let recording = self.device.capture().into_iter().flat_map(|_| [ALC_CAPTURE_SAMPLES, ALC_CONNECTED]);
        let pairs = ATTRIBUTES.into_iter().chain(recording).filter_map(|name| Some([name.into(), self.integer(name)?]));
        pairs.flatten().chain([0]).collect()
    }

    fn integers(&self, name: ALCenum) -> Option<Vec<i64>> {
        match name {
            ALC_ALL_ATTRIBUTES => Some(self.attribute_list()),
            ALC_DEVICE_CLOCK_LATENCY_SOFT => {
                self.integer(ALC_DEVICE_CLOCK_SOFT)?;
                let (clock, latency) = self.device.engine.as_ref().map(Engine::clock_and_latency).unwrap_or_default();
                Some(vec![clock.as_nanos() as i64, latency.as_nanos() as i64])
            }
            _ => self.integer(name).map(|value| vec![value]),
        }
    }
}

impl DeviceHandle {
    /// The values of `name`, which must be no more than `room`.
    pub fn integers<T: Number>(self, name: ALCenum, room: usize) -> Result<Vec<T>> {
        if name == ALC_NUM_HRTF_SPECIFIERS_SOFT {
            self.device().list_hrtfs();
        }
        let found = self.with_both(|own| own.asked, |device, asked| DeviceQuery { device, asked }.integers(name));
        match found.unwrap_or_else(|_| library_integer(name).map(|value| vec![value])) {
            Some(values) if values.len() <= room => Ok(values.into_iter().map(T::from_i64).collect()),
            Some(values) => refuse!(InvalidValue, "{name:#06x} has {} values, with room for {room}", values.len()),
            None if ATTRIBUTES.contains(&name) || READINGS.contains(&name) => {
                refuse!(InvalidState, "{:#x} is not a device that has {name:#06x}", self.0)
            }
            None => refuse!(Unsupported, "there is no integer {name:#06x}"),
        }
    }
}
