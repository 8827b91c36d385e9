//! One play of a file: what its decoding end and its mixer's end share.

use super::ring::GrowingRing;
use crate::Result;
use crate::mixer::StreamSource;
use ferral_dsp::pcm::Format;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

/// The frames that are decoded at a time.
pub(super) const PIECE_FRAMES: usize = 2048;
/// The mixer cannot wake a thread without risking a wait, so the host looks for work this often.
pub const DECODE_INTERVAL: Duration = Duration::from_millis(40);
/// The most frames that are decoded ahead, however fast they are taken.
const MOST_FRAMES_AHEAD: usize = 1 << 22;

/// The indices of a stream's rings.
pub(super) const LOOP: usize = 0;
pub(super) const TAIL: usize = 1;

/// A decoder, which the engine is handed since it reads no files itself.
pub trait FileReader: Send + Sync {
    /// Another reader of the same file. It reads nothing until it is used.
    fn fork(&self) -> Box<dyn FileReader>;

    /// Fills `out` with the interleaved frames from `first` on, all of which the file has.
    fn read_at(&mut self, first: u64, out: &mut [f32]) -> Result;
}

/// A file that is decoded while it plays.
pub struct StreamedFile {
    pub format: Format,
    pub frames: u64,
    pub reader: Box<dyn FileReader>,
}

/// How many frames of a file must be decoded ahead of the mixer.
#[derive(Clone, Copy)]
pub(crate) struct ReadAhead {
    /// Before a play starts: enough to last until the host has decoded more.
    pub at_start: usize,
    pub steady: usize,
}

impl ReadAhead {
    /// For a file of which `speed` frames are played each second, on an output of `rate` that may take all its
    /// `buffer_frames` at once.
    pub fn new(speed: f64, rate: u32, buffer_frames: usize) -> Self {
        let speed = speed.min(f64::from(rate) * StreamSource::MAX_STEP as f64);
        let between_fills = buffer_frames as f64 / f64::from(rate) + DECODE_INTERVAL.as_secs_f64();
        let taken = (speed * between_fills) as usize;
        // The margin is for a Doppler shift, and for a decoder that is kept waiting. One block must always fit.
        let steady = (3 * taken).clamp(StreamSource::MOST_FRAMES, MOST_FRAMES_AHEAD);
        Self { at_start: taken.clamp(2 * PIECE_FRAMES, steady), steady }
    }
}

/// A play that is to be started.
pub(crate) struct FileRequest {
    pub file: Arc<StreamedFile>,
    pub start: u64,
    /// The frames that a looping source repeats: the whole file, if it has no loop points.
    pub lap: Range<u64>,
    pub looping: bool,
    pub read_ahead: ReadAhead,
}

pub(crate) struct FileStream {
    pub(super) start: u64,
    pub(super) lap: Range<u64>,
    pub(super) frames: u64,
    pub(super) channels: usize,
    pub(super) looping: AtomicBool,
    /// The frames that were played before the tail, or `u64::MAX` while the loop has not been left.
    pub(super) exit: AtomicU64,
    pub(super) has_failed: AtomicBool,
    pub(super) is_over: AtomicBool,
    /// The frames that each ring is to hold.
    pub(super) ahead: AtomicUsize,
    pub(super) rings: [GrowingRing; 2],
}

impl FileStream {
    pub(super) fn new(request: &FileRequest) -> Arc<Self> {
        Arc::new(Self {
            start: request.start,
            lap: request.lap.clone(),
            frames: request.file.frames,
            channels: request.file.format.channels.count(),
            looping: request.looping.into(),
            exit: if request.start < request.lap.end { u64::MAX } else { 0 }.into(),
            has_failed: false.into(),
            is_over: false.into(),
            ahead: request.read_ahead.steady.into(),
            rings: Default::default(),
        })
    }

    /// Ends the decoding. A voice that is fading out lives on what the rings hold.
    pub fn end(&self) {
        self.is_over.store(true, Relaxed);
    }

    pub fn set_looping(&self, looping: bool) {
        self.looping.store(looping, Relaxed);
    }

    /// Raises how far ahead the file is decoded, and says whether that is further than before.
    pub fn set_read_ahead(&self, read_ahead: ReadAhead) -> bool {
        self.keep_ahead(read_ahead.steady)
    }

    pub(super) fn keep_ahead(&self, frames: usize) -> bool {
        let frames = frames.min(MOST_FRAMES_AHEAD);
        self.ahead.fetch_max(frames, Relaxed) < frames
    }

    pub(super) fn ahead(&self) -> usize {
        self.ahead.load(Relaxed)
    }

    /// The frame of the file that comes after so many have been played.
    pub fn frame_after(&self, played: u64) -> u64 {
        match (played.checked_sub(self.exit.load(Relaxed)), (self.start + played).checked_sub(self.lap.end)) {
            (Some(in_tail), _) => (self.tail().start + in_tail).min(self.frames),
            (None, Some(beyond)) => self.lap.start + beyond % (self.lap.end - self.lap.start),
            (None, None) => self.start + played,
        }
    }

    /// The frames that follow the loop. A play that starts past the loop has only those from its start on.
    pub(super) fn tail(&self) -> Range<u64> {
        self.lap.end.max(self.start)..self.frames
    }

    pub(super) fn has_left_loop(&self) -> bool {
        self.exit.load(Relaxed) != u64::MAX
    }

    pub(super) fn frames_in(&self, ring: usize) -> usize {
        self.rings[ring].samples() / self.channels
    }
}
