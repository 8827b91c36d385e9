//! A push stream: a ring that a program fills from its own thread, and that a voice empties on the mixer's.

mod backlog;
mod drain;
mod drift;
mod gap;
mod reader;
#[cfg(target_family = "wasm")]
pub mod remote;
mod trail;

pub use trail::Trail;

use crate::mixer::StreamSource;
use drain::RingDrain;
use ferral_dsp::kernels::MAX_TAPS;
use ferral_dsp::pcm::{Encoding, Format, OutOfMemory};
use reader::PushReader;
use ringbuf::traits::{Producer, Split};
use ringbuf::{HeapProd, HeapRb};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The samples that are interleaved at a time.
const RUN: usize = 2048;
/// A stream that runs dry fades over one part in this many of a second.
const FADES_A_SECOND: u32 = 500;

pub struct PushStream {
    format: Format,
    /// In frames.
    length: usize,
    /// The writing end of the ring, which holds interleaved frames in the stream's own format.
    ring: Mutex<HeapProd<u8>>,
    pushed: AtomicU64,
    refused: AtomicU64,
    shared: Arc<PushShared>,
}

/// What a stream shares with the voices that play it.
struct PushShared {
    /// The mixer only tries this lock. Others hold it for a moment, to clear the stream or to start a play. If the
    /// mixer misses it, a `GapFade` hides the gap.
    drain: Mutex<RingDrain>,
    /// The frames that have left the ring: played, cleared or dropped.
    taken: AtomicU64,
    underruns: AtomicU64,
    /// The frames that have been skipped to catch up.
    dropped: AtomicU64,
    /// The count of pushed frames at the last marked end. It is stored after those frames are in the ring.
    end: AtomicU64,
    /// The fill that drift correction holds, or 0.
    target: AtomicU32,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn fade_frames(format: &Format) -> usize {
    format.rate.div_ceil(FADES_A_SECOND) as usize
}

/// Interleaves samples of `SIZE` bytes into the ring.
fn interleave<'a, const SIZE: usize>(
    ring: &mut HeapProd<u8>,
    frames: usize,
    channels: usize,
    plane: impl Fn(usize) -> &'a [[u8; SIZE]],
) {
    let mut run = [[0; SIZE]; RUN];
    for first in (0..frames).step_by(RUN / channels) {
        let run = &mut run[..(frames - first).min(RUN / channels) * channels];
        for channel in 0..channels {
            let samples = &plane(channel)[first..];
            run.chunks_exact_mut(channels).zip(samples).for_each(|(frame, sample)| frame[channel] = *sample);
        }
        ring.push_slice(run.as_flattened());
    }
}

impl PushStream {
    /// `format` is of floats or 16-bit samples, and `length` is not 0.
    pub fn new(format: Format, length: usize) -> Result<Self, OutOfMemory> {
        let (ring, rest) = HeapRb::try_new(length * format.block_bytes() as usize).map_err(|_| OutOfMemory)?.split();
        let drain = RingDrain::new(rest, &format, fade_frames(&format).min(length));
        let shared = PushShared {
            drain: drain.into(),
            taken: 0.into(),
            underruns: 0.into(),
            dropped: 0.into(),
            end: 0.into(),
            target: 0.into(),
        };
        Ok(Self { format, length, ring: ring.into(), pushed: 0.into(), refused: 0.into(), shared: shared.into() })
    }

    pub fn format(&self) -> &Format {
        &self.format
    }

    pub fn length(&self) -> usize {
        self.length
    }

    /// Takes as many interleaved frames as there is room for, and returns how many.
    pub fn push(&self, bytes: &[u8]) -> usize {
        let frame_bytes = self.format.block_bytes() as usize;
        self.admit(bytes.len() / frame_bytes, |ring, count| _ = ring.push_slice(&bytes[..count * frame_bytes]))
    }

    /// The same, from `frames` samples of each channel.
    pub fn push_planes<'a>(&self, frames: usize, plane: impl Fn(usize) -> &'a [u8]) -> usize {
        let channels = self.format.channels.count();
        self.admit(frames, |ring, count| match self.format.encoding {
            Encoding::I16 => interleave::<2>(ring, count, channels, |channel| plane(channel).as_chunks().0),
            _ => interleave::<4>(ring, count, channels, |channel| plane(channel).as_chunks().0),
        })
    }

    /// Has `write` put as many of the `offered` frames into the ring as it has room for.
    fn admit(&self, offered: usize, write: impl FnOnce(&mut HeapProd<u8>, usize)) -> usize {
        let mut ring = lock(&self.ring);
        let count = offered.min(self.room());
        write(&mut ring, count);
        self.pushed.store(self.pushed.load(Relaxed) + count as u64, Relaxed);
        self.refused.store(self.refused.load(Relaxed) + (offered - count) as u64, Relaxed);
        count
    }

    /// Marks the end of a phrase: what has been pushed plays out whole, and running dry there is no underrun.
    pub fn end(&self) {
        let _no_push = lock(&self.ring);
        self.shared.end.store(self.pushed.load(Relaxed), Release);
    }

    /// Drops all that is buffered. What is playing fades out.
    pub fn clear(&self) {
        let mut drain = lock(&self.shared.drain);
        drain.clear();
        self.shared.taken.store(drain.taken, Release);
    }

    /// Whether it has been cleared since a voice last read it.
    pub fn was_cleared(&self) -> bool {
        lock(&self.shared.drain).was_cleared
    }

    /// The frames that have left the ring: played, cleared or dropped.
    pub fn taken(&self) -> u64 {
        self.shared.taken.load(Acquire)
    }

    pub fn buffered(&self) -> usize {
        self.pushed.load(Relaxed).saturating_sub(self.taken()).min(self.length as u64) as usize
    }

    pub fn room(&self) -> usize {
        self.length - self.buffered()
    }

    pub fn underruns(&self) -> u64 {
        self.shared.underruns.load(Relaxed)
    }

    pub fn dropped(&self) -> u64 {
        self.shared.dropped.load(Relaxed)
    }

    pub fn refused(&self) -> u64 {
        self.refused.load(Relaxed)
    }

    /// The frames that must be buffered beyond those that a render plays: for the resampler, and for a fade.
    pub fn reserve(&self) -> usize {
        fade_frames(&self.format) + MAX_TAPS
    }

    pub fn target(&self) -> u32 {
        self.shared.target.load(Relaxed)
    }

    pub fn set_target(&self, frames: u32) {
        self.shared.target.store(frames, Relaxed);
    }

    /// Starts a new play, which takes over from any other. Returns its samples, and the `Trail` that it will leave.
    pub fn start(&self) -> (StreamSource, Arc<Trail>) {
        let (play, taken) = lock(&self.shared.drain).start();
        let trail = Arc::new(Trail::new(taken));
        let reader = PushReader::new(Arc::clone(&self.shared), play, Arc::clone(&trail), &self.format);
        (StreamSource::new(Box::new(reader), self.format), trail)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mixer::Producer;
    use ferral_dsp::pcm::Channels;

    #[test]
    fn a_block_that_meets_a_call_has_no_step() {
        const BLOCK: usize = 480;
        for is_clearing in [true, false] {
            let format = Format::new(Channels::Mono, Encoding::F32, 0, 48_000).unwrap();
            let stream = PushStream::new(format, 10 * BLOCK).unwrap();
            let push = || stream.push(bytemuck::cast_slice(&[0.5f32; 5 * BLOCK]));
            let (play, taken) = lock(&stream.shared.drain).start();
            let mut reader = PushReader::new(Arc::clone(&stream.shared), play, Arc::new(Trail::new(taken)), &format);
            let mut blocks = [[9.0f32; BLOCK]; 3];
            push();
            reader.produce(bytemuck::cast_slice_mut(&mut blocks[0]));

            let mut held = lock(&stream.shared.drain);
            if is_clearing {
                held.clear();
            }
            reader.produce(bytemuck::cast_slice_mut(&mut blocks[1]));
            drop(held);

            push();
            reader.produce(bytemuck::cast_slice_mut(&mut blocks[2]));
            let heard = blocks.as_flattened();
            assert!(heard.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.01), "clearing: {is_clearing}");
            assert_eq!(heard.last(), Some(&0.5));
        }
    }
}
