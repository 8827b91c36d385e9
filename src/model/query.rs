//! The integers that `alcGetIntegerv` and `alcGetInteger64vSOFT` give.

use super::device::Device;
use super::loopback::MAX_AMBISONIC_ORDER;
use super::output_mode::mode_of;
use super::{DeviceHandle, Number, Result};
use crate::abi::*;
use ferral_engine::mixer::MAX_SENDS;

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

impl Device {
    /// One integer, if this device has it.
    fn integer(&self, name: ALCenum) -> Option<i64> {
        if let Some(capture) = &self.capture {
            return if name == ALC_ATTRIBUTES_SIZE {
                Some(self.attribute_list().len() as i64)
            } else {
                capture.integer(name)
            };
        }
        let playback = self.playback.as_ref().map(|playback| &playback.format);
        let (shared, granted) = (self.shared.as_ref(), self.granted());
        let output = shared.map(|shared| shared.desk.output());
        let format = self.loopback.as_ref().map(|_| &self.asked);
        let field = format.filter(|asked| asked.channels == Some(ALC_BFORMAT3D_SOFT));
        Some(match name {
            ALC_FREQUENCY => output.map(|output| output.rate).or(playback.map(|format| format.rate))?.into(),
            ALC_REFRESH => (playback?.rate / playback?.period).into(),
            ALC_SYNC => playback.and(Some(0))?,
            ALC_FORMAT_CHANNELS_SOFT => format?.channels?.into(),
            ALC_FORMAT_TYPE_SOFT => format?.sample_type?.into(),
            ALC_AMBISONIC_LAYOUT_SOFT => field?.ambisonic_layout?.into(),
            ALC_AMBISONIC_SCALING_SOFT => field?.ambisonic_scaling?.into(),
            ALC_AMBISONIC_ORDER_SOFT => field?.ambisonic_order?.into(),
            ALC_MONO_SOURCES => (granted.sources - granted.stereo_sources) as i64,
            ALC_STEREO_SOURCES => granted.stereo_sources as i64,
            ALC_MAX_AUXILIARY_SENDS => granted.sends as i64,
            ALC_HRTF_SOFT => (self.hrtf.status == ALC_HRTF_ENABLED_SOFT).into(),
            ALC_HRTF_STATUS_SOFT => self.hrtf.status.into(),
            ALC_NUM_HRTF_SPECIFIERS_SOFT => self.heads.count() as i64,
            ALC_OUTPUT_LIMITER_SOFT => output.is_some_and(|output| output.limiter).into(),
            ALC_MAX_AMBISONIC_ORDER_SOFT => MAX_AMBISONIC_ORDER.into(),
            ALC_OUTPUT_MODE_SOFT => output.map_or(ALC_ANY_SOFT, |output| mode_of(&output.layout)).into(),
            ALC_ATTRIBUTES_SIZE => self.attribute_list().len() as i64,
            ALC_CONNECTED => self.is_connected().into(),
            ALC_DEVICE_CLOCK_SOFT => shared.map_or(0, |shared| shared.desk.status().clock().as_nanos() as i64),
            ALC_DEVICE_LATENCY_SOFT => shared.map_or(0, |shared| shared.latency().as_nanos() as i64),
            ALC_DEVICE_STATE_FERRAL => self.state as i64,
            ALC_BASE_LATENCY_FERRAL => shared.map_or(0, |shared| shared.desk.latency().as_nanos() as i64),
            ALC_OUTPUT_LATENCY_FERRAL => shared.map_or(0, |shared| shared.latency_of_output().as_nanos() as i64),
            _ => library_integer(name)?,
        })
    }

    /// Pairs of name and value, and a zero.
    fn attribute_list(&self) -> Vec<i64> {
        let recording = self.capture.iter().flat_map(|_| [ALC_CAPTURE_SAMPLES, ALC_CONNECTED]);
        let pairs = ATTRIBUTES.into_iter().chain(recording).filter_map(|name| Some([name.into(), self.integer(name)?]));
        pairs.flatten().chain([0]).collect()
    }

    fn integers(&self, name: ALCenum) -> Option<Vec<i64>> {
        match name {
            ALC_ALL_ATTRIBUTES => Some(self.attribute_list()),
            ALC_DEVICE_CLOCK_LATENCY_SOFT => {
                [ALC_DEVICE_CLOCK_SOFT, ALC_DEVICE_LATENCY_SOFT].map(|name| self.integer(name)).into_iter().collect()
            }
            _ => self.integer(name).map(|value| vec![value]),
        }
    }
}

impl DeviceHandle {
    /// The values of `name`, which must be no more than `room`.
    pub fn integers<T: Number>(self, name: ALCenum, room: usize) -> Result<Vec<T>> {
        if name == ALC_NUM_HRTF_SPECIFIERS_SOFT {
            self.list_heads();
        }
        let found = self.visit(|device| device.integers(name));
        match found.unwrap_or_else(|| library_integer(name).map(|value| vec![value])) {
            Some(values) if values.len() <= room => Ok(values.into_iter().map(T::from_i64).collect()),
            Some(values) => refuse!(ALC_INVALID_VALUE, "{name:#06x} has {} values, with room for {room}", values.len()),
            None if ATTRIBUTES.contains(&name) || READINGS.contains(&name) => {
                refuse!(ALC_INVALID_DEVICE, "{:#x} is not a device that has {name:#06x}", self.0)
            }
            None => refuse!(ALC_INVALID_ENUM, "there is no integer {name:#06x}"),
        }
    }
}
