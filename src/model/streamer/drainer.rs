//! The mixer's end of a stream's rings.
//!
//! If a ring runs dry, time runs on and the frames that come late are dropped. So files that were started together
//! stay together, and the frames played always tell the place in the file.

use super::{FileStream, LOOP, TAIL};
use ferral_engine::mixer::Producer;
use ringbuf::HeapCons;
use ringbuf::traits::Consumer;
use std::sync::Arc;
use std::sync::atomic::Ordering;

/// The share of the way to silence that a starved stream moves each frame. It opens again over 512 frames.
const FADE: f32 = 1.0 / 128.0;

pub(super) struct Drainer {
    stream: Arc<FileStream>,
    rings: [HeapCons<f32>; 2],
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
    pub fn new(stream: Arc<FileStream>) -> Self {
        let left = if stream.has_left_loop() { stream.frames } else { stream.lap.end }.saturating_sub(stream.start);
        let (rings, last_frame) = (stream.rings.clone().map(HeapCons::new), vec![0.0; stream.channels].into());
        Self { stream, rings, played: 0, left, late: 0, last_frame, opening: 1.0 }
    }

    /// Goes round the loop or on to the tail. False at the end of the sound.
    fn turn(&mut self) -> bool {
        let stream = &self.stream;
        if stream.has_left_loop() {
            return false;
        }
        if stream.looping.load(Ordering::Relaxed) {
            self.left = stream.lap.end - stream.lap.start;
        } else {
            stream.exit.store(self.played, Ordering::Relaxed);
            (self.left, self.late) = (stream.frames - stream.lap.end, 0);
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
        let out: &mut [f32] = bytemuck::cast_slice_mut(out);
        let width = self.stream.channels;
        let (wanted, mut done) = (out.len() / width, 0);
        while done < wanted && (self.left > 0 || self.turn()) {
            let count = self.left.min((wanted - done) as u64) as usize;
            let part = &mut out[done * width..][..count * width];
            let has_failed = self.stream.has_failed.load(Ordering::Acquire);
            let ring = &mut self.rings[if self.stream.has_left_loop() { TAIL } else { LOOP }];
            self.late -= ring.skip(self.late);
            let real = if self.late == 0 { ring.pop_slice(part) } else { 0 };
            if has_failed && real < part.len() {
                done += real / width;
                break;
            }
            self.late = self.late.saturating_add(part.len() - real);
            self.smooth(part, real);
            (self.played, self.left, done) = (self.played + count as u64, self.left - count as u64, done + count);
        }
        // The program may never ask after its source, and the decoding thread should not wait for that.
        if done < wanted {
            self.stream.end();
        }
        done
    }

    fn produce_for_fade(&mut self, out: &mut [u8]) -> usize {
        self.produce(out)
    }
}
