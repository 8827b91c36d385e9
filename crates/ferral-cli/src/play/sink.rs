//! What makes the clock run: an output by itself, or rendering into a WAV file.

use crate::{Result, cannot_write, tell};
use hound::{SampleFormat, WavSpec, WavWriter};
use openal::abi::*;
use openal::ffi::client::Device;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::time::{Duration, Instant};

/// How far the clock runs between two moves of an orbit.
const STEP: Duration = Duration::from_millis(20);
/// A WAV file's sizes have 32 bits.
const MOST_SAMPLES: u32 = (u32::MAX - 1024) / 2;
/// The header is put right this often, in frames, so that a file is playable if the command is interrupted.
const FLUSH_FRAMES: u32 = 1 << 20;

pub enum Sink<'a> {
    Output,
    File(Rendering<'a>),
}

pub struct Rendering<'a> {
    path: &'a Path,
    rate: u32,
    /// `None` until there is sound, so that a file is not replaced for nothing.
    writer: Option<WavWriter<BufWriter<File>>>,
    /// The frames of the mixer's own delay that are still to be dropped.
    delay: usize,
    block: Vec<[i16; 2]>,
    began: Instant,
}

fn frames_in(time: Duration, rate: u32) -> usize {
    (time.as_secs_f64() * f64::from(rate)).round() as usize
}

impl Rendering<'_> {
    fn writer(&mut self) -> hound::Result<WavWriter<BufWriter<File>>> {
        let spec =
            WavSpec { channels: 2, sample_rate: self.rate, bits_per_sample: 16, sample_format: SampleFormat::Int };
        self.writer.take().map_or_else(|| WavWriter::create(self.path, spec), Ok)
    }

    fn write(&mut self, device: &Device, frames: usize) -> hound::Result<()> {
        let writer = self.writer()?;
        let writer = self.writer.insert(writer);
        self.block.resize(frames, [0; 2]);
        device.render(&mut self.block);
        let dropped = self.delay.min(frames);
        self.delay -= dropped;
        let samples = self.block[dropped..].as_flattened();
        if writer.len() + samples.len() as u32 > MOST_SAMPLES {
            return Err(std::io::Error::other("a WAV file holds 4 GiB at most").into());
        }
        let mut batch = writer.get_i16_writer(samples.len() as u32);
        samples.iter().for_each(|sample| batch.write_sample(*sample));
        batch.flush()?;
        if writer.duration() % FLUSH_FRAMES < frames as u32 { writer.flush() } else { Ok(()) }
    }
}

impl<'a> Sink<'a> {
    pub fn file(path: &'a Path, device: &Device) -> Self {
        let rate = device.integer(ALC_FREQUENCY) as u32;
        let delay = frames_in(device.time(ALC_DEVICE_LATENCY_SOFT), rate);
        Self::File(Rendering { path, rate, writer: None, delay, block: Vec::new(), began: Instant::now() })
    }

    /// How far ahead of the clock a start must be, to be on time.
    pub fn lead(&self) -> Duration {
        if matches!(self, Self::Output) { 3 * STEP } else { Duration::ZERO }
    }

    /// Has the clock run a step toward a time that is `left` away. False if it is there.
    pub fn advance(&mut self, device: &Device, left: Duration) -> Result<bool> {
        match self {
            Self::Output if left.is_zero() => return Ok(false),
            Self::Output if device.integer(ALC_CONNECTED) == 0 => return Err("the output has gone away".into()),
            Self::Output => std::thread::sleep(STEP),
            Self::File(rendering) => match frames_in(left.min(STEP), rendering.rate) {
                0 => return Ok(false),
                frames => rendering.write(device, frames).map_err(cannot_write(rendering.path))?,
            },
        }
        Ok(true)
    }

    pub fn finish(self) -> Result {
        let Self::File(mut rendering) = self else { return Ok(()) };
        let Rendering { path, rate, began, .. } = rendering;
        let writer = rendering.writer().map_err(cannot_write(path))?;
        let seconds = f64::from(writer.duration()) / f64::from(rate);
        writer.finalize().map_err(cannot_write(path))?;
        tell(format!("wrote {path:?}: {seconds:.1} s, at {:.0}x real time", seconds / began.elapsed().as_secs_f64()));
        Ok(())
    }
}
