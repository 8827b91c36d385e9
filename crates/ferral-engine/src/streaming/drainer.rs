//! The mixer's end of a stream's rings.
//!
//! If a ring runs dry, time runs on and the frames that come late are dropped. So files that were started together
//! stay together, and the frames played always tell the place in the file.

use super::ring::RingReader;
use super::stream::{FileStream, LOOP, TAIL};
use crate::mixer::Producer;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A stream that has run dry is heard through a one-pole low-pass with this coefficient, so its last frame dies away.
const DRY_COEFFICIENT: f32 = 1.0 / 128.0;
/// When samples come again, the coefficient rises by this much each frame, up to 1, which filters nothing.
const RECOVERY_STEP: f32 = 1.0 / 512.0;

pub(super) struct Drainer {
    stream: Arc<FileStream>,
    readers: [RingReader; 2],
    underruns: Arc<AtomicU64>,
    /// Copied from the stream for each block, but not once the voice fades out: the source may have changed since.
    looping: bool,
    played: u64,
    /// The frames until the end of the loop, or of the tail.
    left: u64,
    /// The samples that were due and had not come.
    late: usize,
    last_frame: Box<[f32]>,
    /// Of the low-pass that hides a gap: 1, unless the stream has just run dry.
    coefficient: f32,
}

impl Drainer {
    pub fn new(stream: Arc<FileStream>, underruns: Arc<AtomicU64>) -> Self {
        let end = if stream.has_left_loop() { stream.frames } else { stream.lap.end };
        Self {
            readers: Default::default(),
            underruns,
            looping: stream.looping.load(Ordering::Relaxed),
            played: 0,
            left: end.saturating_sub(stream.start),
            late: 0,
            last_frame: vec![0.0; stream.channels].into(),
            coefficient: 1.0,
            stream,
        }
    }

    /// Goes round the loop again, or on to the tail. False at the end of the sound.
    fn pass_loop_end(&mut self) -> bool {
        let stream = &self.stream;
        if stream.has_left_loop() {
            return false;
        }
        if self.looping {
            self.left = stream.lap.end - stream.lap.start;
        } else {
            stream.exit.store(self.played, Ordering::Relaxed);
            self.left = stream.frames - stream.lap.end;
            self.late = 0;
        }
        self.left > 0
    }

    /// Fills `out`, of which the first `real` samples came from the file, so that a gap in them does not click.
    fn smooth(&mut self, out: &mut [f32], real: usize) {
        let width = self.last_frame.len();
        let unfiltered = if self.coefficient < 1.0 { 0 } else { real };
        if let Some(frame) = out[..unfiltered].rchunks_exact(width).next() {
            self.last_frame.copy_from_slice(frame);
        }
        out[real..].fill(0.0);
        for (frame, at) in out[unfiltered..].chunks_exact_mut(width).zip((unfiltered..).step_by(width)) {
            self.coefficient = if at < real { (self.coefficient + RECOVERY_STEP).min(1.0) } else { DRY_COEFFICIENT };
            for (sample, last) in frame.iter_mut().zip(&mut self.last_frame) {
                *last += (*sample - *last) * self.coefficient;
                *sample = *last;
            }
        }
    }
}

impl Producer for Drainer {
    fn produce(&mut self, out: &mut [u8]) -> usize {
        self.looping = self.stream.looping.load(Ordering::Relaxed);
        self.produce_for_fade(out)
    }

    fn produce_for_fade(&mut self, out: &mut [u8]) -> usize {
        let out: &mut [f32] = bytemuck::cast_slice_mut(out);
        let width = self.stream.channels;
        let wanted = out.len() / width;
        let mut done = 0;
        while done < wanted && (self.left > 0 || self.pass_loop_end()) {
            let count = self.left.min((wanted - done) as u64) as usize;
            let part = &mut out[done * width..][..count * width];
            let has_failed = self.stream.has_failed.load(Ordering::Acquire);
            let which = if self.stream.has_left_loop() { TAIL } else { LOOP };
            let reader = &mut self.readers[which];
            let ring = &self.stream.rings[which];
            let was_on_time = self.late == 0;
            self.late -= reader.skip(ring, self.late);
            let real = if self.late == 0 { reader.pop(ring, part) } else { 0 };
            if has_failed && real < part.len() {
                done += real / width;
                break;
            }
            if was_on_time && real < part.len() && !self.stream.is_over.load(Ordering::Relaxed) {
                self.underruns.fetch_add(1, Ordering::Relaxed);
            }
            self.late = self.late.saturating_add(part.len() - real);
            self.smooth(part, real);
            self.played += count as u64;
            self.left -= count as u64;
            done += count;
        }
        // The program may never read its source's state, so the decoding is ended from here.
        if done < wanted {
            self.stream.end();
        }
        done
    }
}
