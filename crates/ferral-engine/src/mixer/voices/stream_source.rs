//! Samples that are made while they play: callback buffers, push streams and streamed files.

use ferral_dsp::kernels::{BLOCK, MAX_TAPS};
use ferral_dsp::pcm::{Format, Sample, decode_channel};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The maker of a stream's samples. Its methods run on the mixer's thread: none may block, allocate or free.
pub trait Producer: Send {
    /// Writes the next frames in its stream's format, and returns how many. Fewer than `out` has room for ends the
    /// sound, so one that has merely run dry writes silence. `out` is aligned for its samples.
    fn produce(&mut self, out: &mut [u8]) -> usize;

    /// Like `produce`, for the fade after its source has paused or stopped. It gives only what it has at hand, which
    /// is kept for the resume, and that does not end the sound.
    fn produce_for_fade(&mut self, out: &mut [u8]) -> usize;

    /// A factor on the pitch, read once a block.
    fn speed(&self) -> f32 {
        1.0
    }

    /// Whether it has sound to give in the next block. Asked only for a budget of voices, and for ducking.
    fn supply(&self) -> Supply {
        Supply::Steady
    }
}

/// Whether a producer has sound to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supply {
    /// It has, until it ends.
    Steady,
    /// It has now, but may run dry.
    Flowing,
    /// It has run dry, and gives silence for now.
    Dry,
}

/// A producer, and the frames taken from it that have not been played yet.
pub struct StreamSource {
    staging: Mutex<Staging>,
    pub(crate) is_float: bool,
    /// It was closed from inside the mixer, so its producer is left for a calling thread to drop.
    is_shut: AtomicBool,
}

/// The frames that the producer has made, kept until the resampler is past them.
pub(crate) struct Staging {
    producer: Option<Box<dyn Producer>>,
    format: Format,
    frame_bytes: usize,
    /// The interleaved samples from frame `first` to frame `end`, which count from the first frame ever produced. They
    /// are bytes, kept in words so that they are aligned for floats.
    words: Box<[u32]>,
    first: i64,
    end: i64,
    /// The producer has said that the sound ends at `end`.
    exhausted: bool,
}

impl StreamSource {
    /// The most frames of a stream that are played for each frame of output.
    pub const MAX_STEP: usize = 32;
    /// The most frames that a producer is asked for in one block.
    pub const MOST_FRAMES: usize = BLOCK * Self::MAX_STEP + 2 * MAX_TAPS;

    /// `format` is of floats or 16-bit samples.
    pub fn new(producer: Box<dyn Producer>, format: Format) -> Self {
        let frame_bytes = format.block_bytes() as usize;
        let words = vec![0; (Self::MOST_FRAMES * frame_bytes).div_ceil(size_of::<u32>())].into();
        let staging =
            Staging { producer: Some(producer), format, frame_bytes, words, first: 0, end: 0, exhausted: false };
        Self { staging: Mutex::new(staging), is_float: format.encoding.is_float(), is_shut: false.into() }
    }

    /// The fence for a program's callback: waits for a call in progress, and no other follows. The callback may be
    /// waiting for the device's lock, so that must not be held.
    pub fn close(&self) {
        let producer = self.staging.lock().unwrap_or_else(PoisonError::into_inner).producer.take();
        drop(producer);
    }

    /// In place of `close`, for a callback that stops its own source and so would wait for itself. It is not asked
    /// again after this block.
    pub fn close_from_mixer(&self) {
        self.is_shut.store(true, Relaxed);
    }

    /// Fails only while the stream is being closed.
    pub(crate) fn try_open(&self) -> Option<MutexGuard<'_, Staging>> {
        self.staging.try_lock().ok().filter(|_| !self.is_shut.load(Relaxed))
    }
}

impl Staging {
    pub fn speed(&self) -> f32 {
        self.producer.as_ref().map_or(1.0, |producer| producer.speed())
    }

    pub fn supply(&self) -> Supply {
        self.producer.as_ref().map_or(Supply::Steady, |producer| producer.supply())
    }

    /// The first frame that a voice may start at: the resampler needs some frames before it.
    pub fn earliest_start(&self) -> i64 {
        if self.first == 0 { i64::MIN / 2 } else { self.first + MAX_TAPS as i64 / 2 }
    }

    /// The frames that can be read.
    pub fn range(&self) -> std::ops::Range<i64> {
        self.first..self.end
    }

    /// Whether the sound has ended before `frame`.
    pub fn is_over_at(&self, frame: i64) -> bool {
        (self.exhausted || self.producer.is_none()) && frame >= self.end
    }

    /// Takes frames from the producer up to `wanted.end`. Only the voice that is `playing` may drop earlier ones.
    pub fn stage(&mut self, wanted: std::ops::Range<i64>, playing: bool) {
        if playing {
            let first = wanted.start.clamp(self.first, self.end);
            let kept = self.index(first)..self.index(self.end);
            bytemuck::cast_slice_mut::<_, u8>(&mut self.words).copy_within(kept, 0);
            self.first = first;
        }
        let room =
            self.index(self.end)..self.index(wanted.end.clamp(self.end, self.first + StreamSource::MOST_FRAMES as i64));
        let Some(producer) = self.producer.as_mut() else { return };
        if !self.exhausted && !room.is_empty() {
            let asked = room.len() / self.frame_bytes;
            let out = &mut bytemuck::cast_slice_mut(&mut self.words)[room];
            let frames = if playing { producer.produce(out) } else { producer.produce_for_fade(out) }.min(asked);
            self.end += frames as i64;
            self.exhausted = playing && frames < asked;
        }
    }

    /// One channel of frames within `range`.
    #[inline(always)]
    pub fn read<T: Sample>(&self, channel: usize, first: i64, out: &mut [T]) {
        decode_channel(&self.format, bytemuck::cast_slice(&self.words), channel, (first - self.first) as usize, out);
    }

    /// The byte at which a frame lies.
    fn index(&self, frame: i64) -> usize {
        (frame - self.first) as usize * self.frame_bytes
    }
}
