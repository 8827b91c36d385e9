//! Capturing: a device's callback converts what it records into a ring, which calling threads read.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use cpal::{FromSample, SizedSample};
use parking_lot::Mutex;
use ringbuf::traits::{Consumer, Observer, Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

use super::census::Direction;
use super::convert::{Converter, Shape};
use super::endpoint::DeviceChoice;
use super::line::{StreamCallback, StreamConfig};
use super::supervisor::{Duty, Supervisor};
use ferral_dsp::FlushToZero;
use ferral_dsp::pcm::{self, Channels, SampleType};

/// Sound arrives a period at a time, or from a card half a buffer.
const PERIOD: Duration = Duration::from_millis(10);
const BUFFER: Duration = Duration::from_millis(40);
/// The frames that are converted at a time.
const PIECE: usize = 256;

/// What the streams and the handle share.
struct Intake {
    rate: u32,
    channels: Channels,
    /// Whoever records only tries this lock.
    ring: Mutex<HeapProd<f32>>,
    recording: AtomicBool,
    connected: AtomicBool,
}

impl Intake {
    /// Keeps as many whole frames as there is room for.
    fn keep(&self, samples: &[f32]) {
        if let Some(mut ring) = self.ring.try_lock().filter(|_| self.recording.load(Relaxed)) {
            let count = samples.len().min(ring.vacant_len());
            ring.push_slice(&samples[..count - count % self.channels.count()]);
        }
    }
}

/// An open input. It holds the device only while it records.
pub struct Input {
    intake: Arc<Intake>,
    ring: HeapCons<f32>,
    supervisor: Supervisor,
}

impl Input {
    /// Opens an input that holds `frames`, after which newer sound is dropped.
    pub fn open(choice: DeviceChoice, rate: u32, channels: Channels, frames: usize) -> Result<Self, String> {
        let (filled, ring) = HeapRb::try_new(frames * channels.count()).map_err(|error| error.to_string())?.split();
        let (recording, connected) = (false.into(), true.into());
        let intake = Arc::new(Intake { rate, channels, ring: Mutex::new(filled), recording, connected });
        let (streamed, lost) = (Arc::clone(&intake), Arc::clone(&intake));
        let job = StreamConfig {
            direction: Direction::Input,
            // Drivers resample poorly, or not at all, or by changing the rate for every program.
            rate: None,
            channels,
            sample: SampleType::F32,
            period: PERIOD,
            pacing: Arc::default(),
            make_pump: Box::new(move |shape, sample| pump(Arc::clone(&streamed), shape, sample)),
        };
        let duty = Duty {
            job: Arc::new(job),
            buffer: BUFFER,
            buffer_may_grow: true,
            linger: Duration::ZERO,
            stand_in: None,
            lost: Box::new(move |_| lost.connected.store(false, Relaxed)),
        };
        Ok(Self { intake, ring, supervisor: Supervisor::start(choice, duty)? })
    }

    /// The choice, at the device that is in use now. `None` in a forked child.
    pub fn choice(&self) -> Option<DeviceChoice> {
        self.supervisor.choice()
    }

    /// False once a named device has gone. What it recorded can still be read.
    pub fn is_connected(&self) -> bool {
        self.intake.connected.load(Relaxed)
    }

    /// Starts, or stops. Once a stop returns, nothing more arrives.
    pub fn set_recording(&self, recording: bool) {
        if self.intake.recording.swap(recording, Relaxed) != recording && self.supervisor.is_here() {
            self.supervisor.want(recording);
            if !recording {
                drop(self.intake.ring.lock());
            }
        }
    }

    /// The frames that can be read.
    pub fn available(&self) -> usize {
        self.ring.occupied_len() / self.intake.channels.count()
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

fn pump(intake: Arc<Intake>, shape: Shape, sample: SampleType) -> Result<StreamCallback, String> {
    let mut converter = Converter::new(shape, Shape::new(intake.rate, intake.channels))?;
    let mut floats = vec![0.0; PIECE * shape.count];
    let decode = match sample {
        SampleType::I8 => decode::<i8>,
        SampleType::U8 => decode::<u8>,
        SampleType::I16 => decode::<i16>,
        SampleType::U16 => decode::<u16>,
        SampleType::I32 => decode::<i32>,
        SampleType::U32 => decode::<u32>,
        SampleType::F32 => decode::<f32>,
    };
    Ok(StreamCallback::Record(Box::new(move |bytes| {
        let _mode = FlushToZero::enter();
        for bytes in bytes.chunks(floats.len() * sample.bytes()) {
            let floats = &mut floats[..bytes.len() / sample.bytes()];
            decode(bytes, floats);
            converter.push(floats, |ready| intake.keep(ready));
        }
    })))
}

fn decode<T: SizedSample + bytemuck::Pod>(bytes: &[u8], floats: &mut [f32])
where
    f32: FromSample<T>,
{
    for (float, bytes) in floats.iter_mut().zip(bytes.chunks_exact(size_of::<T>())) {
        *float = pcm::tamed(bytemuck::pod_read_unaligned::<T>(bytes).to_sample());
    }
}
