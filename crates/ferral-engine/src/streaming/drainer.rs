//! The mixer's end of a stream's rings.
//!
//! If a ring runs dry, time runs on and the frames that come late are dropped. So files that were started together
//! stay together, and the frames played always tell the place in the file.

use super::ring::RingReader;
use super::stream::{FileStream, LOOP, TAIL};
use crate::mixer::Producer;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The share of the way to silence that a starved stream moves each frame. It opens again over 512 frames.
const FADE: f32 = 1.0 / 128.0;

pub(super) struct Drainer {
    stream: Arc<FileStream>,
    readers: [RingReader; 2],
    underruns: Arc<AtomicU64>,
    /// As the source had it in the last block that it played. A voice that fades out keeps its properties.
    looping: bool,
    played: u64,
    /// The frames until the end of the lap, or of the tail.
    left: u64,
    /// The samples that were due and had not come.
    late: usize,
    last_frame: Box<[f32]>,
    /// How closely the output follows the file: 1, unless it has just been starved.
    opening: f32,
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
            opening: 1.0,
            stream,
        }
    }

    /// Goes round the loop or on to the tail. False at the end of the sound.
    fn turn(&mut self) -> bool {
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
        let whole = if self.opening < 1.0 { 0 } else { real };
        if let Some(frame) = out[..whole].rchunks_exact(width).next() {
            self.last_frame.copy_from_slice(frame);
        }
        out[real..].fill(0.0);
        for (frame, at) in out[whole..].chunks_exact_mut(width).zip((whole..).step_by(width)) {
            self.opening = if at < real { (self.opening + FADE / 4.0).min(1.0) } else { FADE };
            for (sample, last) in frame.iter_mut().zip(&mut self.last_frame) {
                *last += (*sample - *last) * self.opening;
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
        let (wanted, mut done) = (out.len() / width, 0);
        while done < wanted && (self.left > 0 || self.turn()) {
            let count = self.left.min((wanted - done) as u64) as usize;
            let part = &mut out[done * width..][..count * width];
            let has_failed = self.stream.has_failed.load(Ordering::Acquire);
            let which = if self.stream.has_left_loop() { TAIL } else { LOOP };
            let (reader, ring) = (&mut self.readers[which], &self.stream.rings[which]);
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
        // The program may never ask after its source, and the decoding should not wait for that.
        if done < wanted {
            self.stream.end();
        }
        done
    }
}
