//! Capturing: a driver's callback converts what it records into a ring, which calling threads read.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dasp_sample::{Sample, ToSample};
use ringbuf::traits::{Consumer, Observer, Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

use super::choice::DeviceChoice;
use super::convert::{FormatConverter, FrameFormat};
#[cfg(target_family = "wasm")]
use super::page::PageRecorder as Supervisor;
use super::stream::{StreamCallback, StreamConfig};
#[cfg(not(target_family = "wasm"))]
use super::supervisor::Supervisor;
use super::supervisor::{DeviceNews, SupervisorConfig};
use ferral_dsp::FlushToZero;
use ferral_dsp::pcm::{self, Channels, SampleType};

/// Sound arrives a period at a time, or with some drivers half a buffer.
const PERIOD: Duration = Duration::from_millis(10);
const PERIODS: u32 = 4;
/// The frames that are converted at a time.
const PIECE: usize = 256;

/// What an input's streams, supervisor and handle share.
struct InputShared {
    rate: u32,
    channels: Channels,
    /// The audio thread only tries this lock. It is `std`'s, whose unlocking never blocks.
    ring: Mutex<HeapProd<f32>>,
    is_recording: AtomicBool,
    is_connected: AtomicBool,
}

impl InputShared {
    /// Keeps as many whole frames as there is room for.
    fn keep(&self, samples: &[f32]) {
        if let Some(mut ring) = self.ring.try_lock().ok().filter(|_| self.is_recording.load(Relaxed)) {
            let count = samples.len().min(ring.vacant_len());
            ring.push_slice(&samples[..count - count % self.channels.count()]);
        }
    }
}

/// An open input. It holds the device only while it records.
pub struct SupervisedInput {
    shared: Arc<InputShared>,
    ring: HeapCons<f32>,
    supervisor: Supervisor,
}

impl SupervisedInput {
    /// Opens an input that holds `frames`, after which newer sound is dropped.
    pub fn open(choice: DeviceChoice, rate: u32, channels: Channels, frames: usize) -> Result<Self, String> {
        let (producer, ring) = HeapRb::try_new(frames * channels.count()).map_err(|error| error.to_string())?.split();
        let shared = Arc::new(InputShared {
            rate,
            channels,
            ring: Mutex::new(producer),
            is_recording: false.into(),
            is_connected: true.into(),
        });
        let streamed = Arc::clone(&shared);
        let stream = StreamConfig {
            // Drivers resample poorly, or not at all, or by changing the rate for every program.
            rate: None,
            channels,
            sample: SampleType::F32,
            period: PERIOD,
            periods: PERIODS,
            pacing: Arc::default(),
            make_callback: Box::new(move |device, sample| {
                InputCallback::new(Arc::clone(&streamed), device, sample).map(StreamCallback::Record)
            }),
        };
        let notified = Arc::clone(&shared);
        let config = SupervisorConfig {
            stream: Arc::new(stream),
            buffer_may_grow: true,
            linger: Duration::ZERO,
            output: None,
            notify: Box::new(move |news| {
                if let DeviceNews::Lost(_) = news {
                    notified.is_connected.store(false, Relaxed);
                }
            }),
        };
        Ok(Self { shared, ring, supervisor: Supervisor::start(choice, config)? })
    }

    /// The choice, at the device that is in use now. `None` in a forked child.
    pub fn choice(&self) -> Option<DeviceChoice> {
        self.supervisor.choice()
    }

    /// False once a named device has gone, or if its stream does not start. What it recorded can still be read.
    pub fn is_connected(&self) -> bool {
        self.shared.is_connected.load(Relaxed)
    }

    /// Starts, or stops. Once a stop returns, nothing more arrives.
    pub fn set_recording(&self, recording: bool) {
        if self.shared.is_recording.swap(recording, Relaxed) != recording && self.supervisor.is_here() {
            self.supervisor.want(recording);
            if !recording {
                drop(self.shared.ring.lock());
            }
        }
    }

    /// The frames that can be read.
    pub fn available(&self) -> usize {
        self.ring.occupied_len() / self.shared.channels.count()
    }

    /// Fills `out` with the oldest frames, of which there must be enough.
    pub fn read(&mut self, sample: SampleType, out: &mut [u8]) {
        let mut floats = [0.0; PIECE];
        for bytes in out.chunks_mut(PIECE * sample.bytes()) {
            let floats = &mut floats[..bytes.len() / sample.bytes()];
            self.ring.pop_slice(floats);
            pcm::encode(sample, floats, bytes);
        }
    }
}

/// Takes what one stream records, on its audio thread.
pub struct InputCallback {
    shared: Arc<InputShared>,
    converter: Box<FormatConverter>,
    sample: SampleType,
    /// Room for `PIECE` of the device's frames.
    floats: Vec<f32>,
}

impl InputCallback {
    fn new(shared: Arc<InputShared>, device: FrameFormat, sample: SampleType) -> Result<Self, String> {
        let converter = FormatConverter::new(device, FrameFormat::new(shared.rate, shared.channels))?.into();
        Ok(Self { shared, converter, sample, floats: vec![0.0; PIECE * device.channels] })
    }

    /// Takes whole interleaved frames.
    pub fn take(&mut self, bytes: &[u8]) {
        let _mode = FlushToZero::enter();
        let decode = match self.sample {
            SampleType::I8 => decode::<i8>,
            SampleType::U8 => decode::<u8>,
            SampleType::I16 => decode::<i16>,
            SampleType::U16 => decode::<u16>,
            SampleType::I32 => decode::<i32>,
            SampleType::U32 => decode::<u32>,
            SampleType::F32 => decode::<f32>,
        };
        for bytes in bytes.chunks(self.floats.len() * self.sample.bytes()) {
            let floats = &mut self.floats[..bytes.len() / self.sample.bytes()];
            decode(bytes, floats);
            self.converter.push(floats, |converted| self.shared.keep(converted));
        }
    }

    /// Takes floats with a buffer for each channel, all of one length.
    pub fn take_planar(&mut self, planes: &[&[f32]]) {
        let _mode = FlushToZero::enter();
        let frames = planes.first().map_or(0, |plane| plane.len());
        for start in (0..frames).step_by(PIECE) {
            let floats = &mut self.floats[..PIECE.min(frames - start) * planes.len()];
            for (channel, plane) in planes.iter().enumerate() {
                for (frame, &sample) in floats.chunks_exact_mut(planes.len()).zip(&plane[start..]) {
                    frame[channel] = pcm::sanitized(sample);
                }
            }
            self.converter.push(floats, |converted| self.shared.keep(converted));
        }
    }
}

fn decode<T: Sample + ToSample<f32> + bytemuck::Pod>(bytes: &[u8], floats: &mut [f32]) {
    for (float, bytes) in floats.iter_mut().zip(bytes.chunks_exact(size_of::<T>())) {
        *float = pcm::sanitized(bytemuck::pod_read_unaligned::<T>(bytes).to_sample());
    }
}
