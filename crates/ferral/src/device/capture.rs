//! A device that records. Runs on calling threads.

use super::lock::DeviceRef;
use super::loopback::RenderFormat;
use super::playback::choose;
use super::state::{Client, Device, DeviceIo};
use ferral_dsp::pcm::SampleType;
use ferral_engine::{Result, refuse};
use ferral_io::audio::{Direction, SupervisedInput};
use std::ops::RangeInclusive;

const RATES: RangeInclusive<u32> = 1_000..=768_000;
/// 46 minutes of mono at 48 kHz.
const MOST_SAMPLES: usize = 1 << 27;

pub struct Capture {
    input: SupervisedInput,
    sample: SampleType,
    frame_bytes: usize,
}

impl Capture {
    /// The frames that have been recorded and not read.
    pub fn available(&self) -> usize {
        self.input.available()
    }

    pub fn is_connected(&self) -> bool {
        self.input.is_connected()
    }

    /// The name of the input that it is on now.
    pub fn name(&self) -> Option<String> {
        self.input.choice().map(|choice| choice.name().into())
    }

    pub fn set_recording(&mut self, is_recording: bool) -> Result {
        if is_recording && !self.input.is_connected() {
            return refuse!(InvalidState, "the device is disconnected");
        }
        self.input.set_recording(is_recording);
        Ok(())
    }

    /// Moves the oldest frames into the memory that `room` gives for a number of bytes.
    pub fn read<'a>(&mut self, frames: usize, room: impl FnOnce(usize) -> Result<&'a mut [u8]>) -> Result {
        let held = self.input.available();
        if frames > held {
            return refuse!(InvalidValue, "{frames} frames are asked for, and {held} are there");
        }
        self.input.read(self.sample, room(frames * self.frame_bytes)?);
        Ok(())
    }
}

impl Device {
    pub fn capture(&self) -> Option<&Capture> {
        if let DeviceIo::Capture(capture) = &self.io { Some(capture) } else { None }
    }
}

impl DeviceRef {
    /// Opens the input of this name, or the default. It holds at least `frames`.
    pub fn open_capture(
        &self,
        name: Option<&str>,
        format: RenderFormat,
        frames: usize,
        client: Box<dyn Client>,
    ) -> Result {
        let RenderFormat { rate, channels, sample } = format;
        if !RATES.contains(&rate) {
            return refuse!(InvalidValue, "the frequency {rate} is not in {RATES:?}");
        }
        // Voice chat asks for one packet, and then polls at its own pace.
        let frames = frames.max(rate as usize / 5);
        if frames > MOST_SAMPLES / channels.count() {
            return refuse!(OutOfMemory, "{frames} frames are more than {MOST_SAMPLES} samples");
        }
        let input = match SupervisedInput::open(choose(Direction::Input, name, None)?, rate, channels, frames) {
            Ok(input) => input,
            Err(cause) => return refuse!(OutOfMemory, "{cause}"),
        };
        self.open(DeviceIo::Capture(Capture { input, sample, frame_bytes: channels.count() * sample.bytes() }), client);
        Ok(())
    }

    pub fn with_capture<T>(&self, work: impl FnOnce(&mut Capture) -> Result<T>) -> Result<T> {
        self.with(|device| match &mut device.io {
            DeviceIo::Capture(capture) => work(capture),
            _ => refuse!(InvalidState, "this is not a capture device"),
        })
    }
}
