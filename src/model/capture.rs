//! `ALC_EXT_CAPTURE`: a device that records. Runs on calling threads.

use super::device::Device;
use super::playback::choose;
use super::{DeviceHandle, Error, Result};
use crate::abi::*;
use ferral_dsp::pcm::{Encoding, SampleType};
use ferral_io::audio::{Direction, Input};
use std::ops::RangeInclusive;

const RATES: RangeInclusive<ALCuint> = 1_000..=768_000;
/// 46 minutes of mono at 48 kHz.
const MOST_SAMPLES: usize = 1 << 27;

pub struct Capture {
    pub input: Input,
    sample: SampleType,
    frame_bytes: usize,
}

impl Capture {
    /// One integer, if a capture device has it.
    pub fn integer(&self, name: ALCenum) -> Option<i64> {
        match name {
            ALC_MAJOR_VERSION | ALC_MINOR_VERSION => Some(1),
            ALC_CAPTURE_SAMPLES => Some(self.input.available() as i64),
            ALC_CONNECTED => Some(self.input.is_connected().into()),
            _ => None,
        }
    }
}

fn sample_type(encoding: Encoding) -> Option<SampleType> {
    match encoding {
        Encoding::U8 => Some(SampleType::U8),
        Encoding::I16 => Some(SampleType::I16),
        Encoding::I32 => Some(SampleType::I32),
        Encoding::F32 => Some(SampleType::F32),
        _ => None,
    }
}

impl DeviceHandle {
    pub fn open_capture(name: &[u8], rate: ALCuint, format: ALCenum, frames: ALCsizei) -> Result<Self> {
        if frames <= 0 {
            return refuse!(ALC_INVALID_VALUE, "the size {frames} is not above 0");
        }
        let layout = super::formats::layout_of(format).filter(|(channels, _)| !channels.speakers().is_empty());
        let Some((channels, sample)) = layout.and_then(|(channels, encoding)| Some((channels, sample_type(encoding)?)))
        else {
            return refuse!(ALC_INVALID_ENUM, "the format {format:#06x} cannot be recorded");
        };
        if !RATES.contains(&rate) {
            return refuse!(ALC_INVALID_VALUE, "the frequency {rate} is not in {RATES:?}");
        }
        // Voice chat asks for one packet, and then polls at its own pace.
        let frames = (frames as usize).max(rate as usize / 5);
        if frames > MOST_SAMPLES / channels.count() {
            return refuse!(ALC_OUT_OF_MEMORY, "{frames} frames are more than {MOST_SAMPLES} samples");
        }
        let input = Input::open(choose(Direction::Input, name, None)?, rate, channels, frames);
        let input = input.map_err(|cause| Error::new(ALC_OUT_OF_MEMORY, format_args!("{cause}")))?;
        let capture = Capture { input, sample, frame_bytes: channels.count() * sample.bytes() };
        Self::open(|handle| Device { capture: Some(capture), ..Device::new(handle) })
    }

    fn with_capture<T>(self, work: impl FnOnce(&mut Capture) -> Result<T>) -> Result<T> {
        self.with(|device| match &mut device.capture {
            Some(capture) => work(capture),
            None => refuse!(ALC_INVALID_DEVICE, "this is not a capture device"),
        })
    }

    pub fn close_capture(self) -> Result {
        self.with_capture(|_| Ok(()))?;
        self.close()
    }

    pub fn set_recording(self, recording: bool) -> Result {
        self.with_capture(|capture| {
            if recording && !capture.input.is_connected() {
                return refuse!(ALC_INVALID_DEVICE, "the device is disconnected");
            }
            capture.input.set_recording(recording);
            Ok(())
        })
    }

    /// Moves the oldest frames into the memory that `room` gives for a number of bytes.
    pub fn read_captured<'a>(self, frames: ALCsizei, room: impl FnOnce(usize) -> Result<&'a mut [u8]>) -> Result {
        self.with_capture(|capture| {
            let held = capture.input.available();
            let Some(frames) = usize::try_from(frames).ok().filter(|&frames| frames <= held) else {
                return refuse!(ALC_INVALID_VALUE, "{frames} frames are asked for, and {held} are there");
            };
            capture.input.read(capture.sample, room(frames * capture.frame_bytes)?);
            Ok(())
        })
    }
}
