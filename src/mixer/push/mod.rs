//! A push stream: a ring that a program fills from its own thread, and that a feed empties on the mixer's.

mod drift;
mod reader;
mod trail;

pub use trail::Trail;

use super::Feed;
use crate::dsp::MAX_TAPS;
use crate::pcm::{Format, OutOfMemory, decode};
use reader::{Drain, Reader};
use ringbuf::traits::{Producer, Split};
use ringbuf::{HeapProd, HeapRb};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The samples that are converted at a time.
const RUN: usize = 2048;
/// A stream that runs dry fades over one part in this many of a second.
const FADES_A_SECOND: u32 = 500;

pub struct PushStream {
    format: Format,
    /// In frames.
    length: usize,
    inlet: Mutex<Inlet>,
    pushed: AtomicU64,
    refused: AtomicU64,
    outflow: Arc<Outflow>,
}

struct Inlet {
    ring: HeapProd<f32>,
    /// Interleaved samples, and those of one plane.
    frames: Box<[f32]>,
    plane: Box<[f32]>,
}

/// What a stream shares with the feeds that play it.
struct Outflow {
    /// The mixer only tries this lock. Others hold it for a moment, to clear the stream or to start a play.
    drain: Mutex<Drain>,
    /// The frames that have left the ring, played or cleared.
    taken: AtomicU64,
    underruns: AtomicU64,
    /// The fill that drift correction holds, or 0.
    target: AtomicU32,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn fade_frames(format: &Format) -> usize {
    format.rate.div_ceil(FADES_A_SECOND) as usize
}

impl PushStream {
    /// `format` has blocks of one frame, and `length` is not 0.
    pub fn new(format: Format, length: usize) -> Result<Self, OutOfMemory> {
        let channels = format.channels.count();
        let (ring, rest) = HeapRb::try_new(length * channels).map_err(|_| OutOfMemory)?.split();
        let run = (RUN / channels).min(length);
        let inlet = Inlet { ring, frames: vec![0.0; run * channels].into(), plane: vec![0.0; run].into() };
        let drain = Drain::new(rest, channels, fade_frames(&format).min(length));
        let outflow = Outflow { drain: drain.into(), taken: 0.into(), underruns: 0.into(), target: 0.into() };
        Ok(Self { format, length, inlet: inlet.into(), pushed: 0.into(), refused: 0.into(), outflow: outflow.into() })
    }

    pub fn format(&self) -> &Format {
        &self.format
    }

    pub fn length(&self) -> usize {
        self.length
    }

    /// Takes as many interleaved frames as there is room for, and returns how many.
    pub fn push(&self, bytes: &[u8]) -> usize {
        let width = self.format.block_bytes() as usize;
        self.admit(bytes.len() / width, |first, out, _| decode(&self.format, &bytes[first * width..], out))
    }

    /// The same, from `frames` samples of each channel.
    pub fn push_planes<'a>(&self, frames: usize, plane: impl Fn(usize) -> &'a [u8]) -> usize {
        let (channels, width) = (self.format.channels.count(), self.format.encoding.bits() as usize / 8);
        self.admit(frames, |first, out, samples| {
            for channel in 0..channels {
                decode(&self.format, &plane(channel)[first * width..], samples);
                out.chunks_exact_mut(channels).zip(&*samples).for_each(|(frame, sample)| frame[channel] = *sample);
            }
        })
    }

    /// `convert` is given the first frame of a run, the place for its samples, and room for one plane of them.
    fn admit(&self, offered: usize, convert: impl Fn(usize, &mut [f32], &mut [f32])) -> usize {
        let Inlet { ring, frames, plane } = &mut *lock(&self.inlet);
        let (count, channels) = (offered.min(self.room()), self.format.channels.count());
        for first in (0..count).step_by(plane.len()) {
            let run = plane.len().min(count - first);
            convert(first, &mut frames[..run * channels], &mut plane[..run]);
            ring.push_slice(&frames[..run * channels]);
        }
        self.pushed.store(self.pushed.load(Relaxed) + count as u64, Relaxed);
        self.refused.store(self.refused.load(Relaxed) + (offered - count) as u64, Relaxed);
        count
    }

    /// Drops all that is buffered. What is playing fades out.
    pub fn clear(&self) {
        let mut drain = lock(&self.outflow.drain);
        drain.clear();
        self.outflow.taken.store(drain.taken, Release);
    }

    /// Whether it has been cleared since a feed last read it.
    pub fn was_cleared(&self) -> bool {
        lock(&self.outflow.drain).was_cleared
    }

    /// The frames that have left the ring, played or cleared.
    pub fn taken(&self) -> u64 {
        self.outflow.taken.load(Acquire)
    }

    pub fn buffered(&self) -> usize {
        self.pushed.load(Relaxed).saturating_sub(self.taken()).min(self.length as u64) as usize
    }

    pub fn room(&self) -> usize {
        self.length - self.buffered()
    }

    pub fn underruns(&self) -> u64 {
        self.outflow.underruns.load(Relaxed)
    }

    pub fn refused(&self) -> u64 {
        self.refused.load(Relaxed)
    }

    /// The frames that must be buffered beyond those that a render plays: for the resampler, and for a fade.
    pub fn reserve(&self) -> usize {
        fade_frames(&self.format) + MAX_TAPS
    }

    pub fn target(&self) -> u32 {
        self.outflow.target.load(Relaxed)
    }

    pub fn set_target(&self, frames: u32) {
        self.outflow.target.store(frames, Relaxed);
    }

    /// The feed of a new play, which takes over from any other, and the record of what it plays when.
    pub fn start(&self) -> (Feed, Arc<Trail>) {
        let (play, taken) = lock(&self.outflow.drain).start();
        let trail = Arc::new(Trail::new(taken));
        let reader = Reader::new(Arc::clone(&self.outflow), play, Arc::clone(&trail), &self.format);
        (Feed::new(Box::new(reader), self.format.channels.count()), trail)
    }
}
