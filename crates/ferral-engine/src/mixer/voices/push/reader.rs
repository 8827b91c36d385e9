//! The end of a push stream that is played. Runs on the mixer's thread, but for clearing.
//!
//! The sound flows only while a fade's worth of frames is left behind it, so it always has its own samples to fade
//! out on.

use super::drift::Drift;
use super::{PushShared, Trail};
use crate::mixer::{Producer, Supply};
use ferral_dsp::pcm::{Encoding, Format};
use ringbuf::HeapCons;
use ringbuf::traits::{Consumer, Observer};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};

/// A stream counts as dry once its ring has been empty for one part in this many of a second. A push that is a little
/// late should not cost it its place in a budget.
const GRACES_A_SECOND: u32 = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    /// A play has begun, and nothing has been read.
    Fresh,
    Flowing,
    /// Silent, with the frames that have gone by since the ring was last empty.
    Waiting(usize),
}

/// The end of the ring that is read, with the fades that hide its running dry. It outlasts each play.
pub(super) struct RingDrain {
    ring: HeapCons<u8>,
    encoding: Encoding,
    frame_bytes: usize,
    /// The length of a fade, in frames.
    fade: usize,
    /// The number of the latest play.
    play: u64,
    flow: Flow,
    /// The frames of the fade in that have passed.
    faded_in: usize,
    /// The fade out, and its bytes that are still to be played.
    fade_out: Box<[u8]>,
    unplayed: std::ops::Range<usize>,
    pub taken: u64,
    pub was_cleared: bool,
}

/// From 0 to 1, level at both ends.
fn ease(done: usize, of: usize) -> f32 {
    let share = done as f32 / of as f32;
    share * share * (3.0 - 2.0 * share)
}

fn scale(encoding: Encoding, frame: &mut [u8], gain: f32) {
    if encoding == Encoding::I16 {
        for sample in frame.as_chunks_mut().0 {
            *sample = ((f32::from(i16::from_le_bytes(*sample)) * gain) as i16).to_le_bytes();
        }
    } else {
        for sample in frame.as_chunks_mut().0 {
            *sample = (f32::from_le_bytes(*sample) * gain).to_le_bytes();
        }
    }
}

impl RingDrain {
    pub fn new(ring: HeapCons<u8>, format: &Format, fade: usize) -> Self {
        let frame_bytes = format.block_bytes() as usize;
        Self {
            ring,
            encoding: format.encoding,
            frame_bytes,
            fade,
            play: 0,
            flow: Flow::Fresh,
            faded_in: fade,
            fade_out: vec![0; fade * frame_bytes].into(),
            unplayed: 0..0,
            taken: 0,
            was_cleared: false,
        }
    }

    /// Returns the number of a new play, and the frame that it starts at.
    pub fn start(&mut self) -> (u64, u64) {
        // A play that goes on in the middle of a sound fades in.
        self.faded_in = match self.flow {
            Flow::Fresh => self.faded_in,
            Flow::Flowing => 0,
            Flow::Waiting(_) => self.fade,
        };
        self.flow = Flow::Fresh;
        self.unplayed = 0..0;
        self.was_cleared = false;
        self.play += 1;
        (self.play, self.taken)
    }

    pub fn clear(&mut self) {
        match self.flow {
            Flow::Fresh => self.faded_in = self.fade,
            Flow::Flowing => self.start_fade_out(),
            Flow::Waiting(_) => {}
        }
        self.taken += (self.ring.skip(self.available() * self.frame_bytes) / self.frame_bytes) as u64;
        self.was_cleared = true;
    }

    fn available(&self) -> usize {
        self.ring.occupied_len() / self.frame_bytes
    }

    /// What can be played without running dry or waiting.
    fn bytes_at_hand(&self) -> usize {
        let flowing = if self.flow == Flow::Flowing { self.available().saturating_sub(self.fade) } else { 0 };
        self.unplayed.len() + flowing * self.frame_bytes
    }

    /// Fills `out` from a ring that holds as much.
    fn take(&mut self, out: &mut [u8]) {
        self.ring.pop_slice(out);
        self.taken += (out.len() / self.frame_bytes) as u64;
        for frame in out.chunks_exact_mut(self.frame_bytes).take(self.fade - self.faded_in) {
            self.faded_in += 1;
            scale(self.encoding, frame, ease(self.faded_in, self.fade));
        }
    }

    /// Makes the next frames into a fade out.
    fn start_fade_out(&mut self) {
        let mut fade_out = std::mem::take(&mut self.fade_out);
        let frames = self.available().min(self.fade);
        self.unplayed = 0..frames * self.frame_bytes;
        self.take(&mut fade_out[self.unplayed.clone()]);
        for (frame, left) in fade_out.chunks_exact_mut(self.frame_bytes).zip((0..frames).rev()) {
            scale(self.encoding, frame, ease(left, frames));
        }
        self.fade_out = fade_out;
        self.flow = Flow::Waiting(0);
    }

    /// Writes silence until it is time to play again, and returns the frames. Holding back a little leaves a cushion,
    /// without which a program that pushes just what is played would run dry in every block.
    fn wait(&mut self, waited: usize, target: usize, out: &mut [u8]) -> usize {
        let available = self.available();
        let room = out.len() / self.frame_bytes;
        let left = if (1..=available).contains(&target) { 0 } else { target.max(2 * self.fade).saturating_sub(waited) };
        let frames = if available == 0 { room } else { left.min(room) };
        out[..frames * self.frame_bytes].fill(0);
        self.faded_in = 0;
        self.flow = match available {
            0 => Flow::Waiting(0),
            _ if frames < room => Flow::Flowing,
            _ => Flow::Waiting(waited + frames),
        };
        frames
    }
}

/// The producer of one play.
pub(super) struct PushReader {
    shared: Arc<PushShared>,
    play: u64,
    trail: Arc<Trail>,
    frame_bytes: usize,
    /// The frames that it has written, silence included.
    made: i64,
    /// The frame of those from which it counts as dry, unless more is pushed.
    dry_from: i64,
    grace_frames: i64,
    drift: Drift,
}

impl PushReader {
    pub fn new(shared: Arc<PushShared>, play: u64, trail: Arc<Trail>, format: &Format) -> Self {
        Self {
            shared,
            play,
            trail,
            frame_bytes: format.block_bytes() as usize,
            made: 0,
            dry_from: 0,
            grace_frames: (format.rate / GRACES_A_SECOND).into(),
            drift: Drift::new(format.rate),
        }
    }
}

impl Producer for PushReader {
    fn produce(&mut self, out: &mut [u8]) -> usize {
        let frame_bytes = self.frame_bytes;
        let wanted = out.len() / frame_bytes;
        let target = self.shared.target.load(Relaxed) as usize;
        let first = self.made;
        let mut done = 0;
        self.made += wanted as i64;
        let Some(mut drain) = self.shared.drain.try_lock().ok().filter(|drain| drain.play == self.play) else {
            self.trail.note(first, self.shared.taken.load(Relaxed), false);
            out.fill(0);
            return wanted;
        };
        if drain.available() > 0 {
            self.dry_from = self.made + self.grace_frames;
        }
        if drain.flow == Flow::Fresh {
            let is_ready = drain.available() >= target.max(1);
            drain.flow = if is_ready { Flow::Flowing } else { Flow::Waiting(0) };
        }
        if drain.flow == Flow::Flowing {
            self.drift.follow(drain.available(), target, wanted);
        }
        while done < wanted {
            let rest = &mut out[done * frame_bytes..];
            let now = first + done as i64;
            done += match drain.flow {
                _ if !drain.unplayed.is_empty() => {
                    let count = drain.unplayed.len().min(rest.len());
                    rest[..count].copy_from_slice(&drain.fade_out[drain.unplayed.start..][..count]);
                    drain.unplayed.start += count;
                    count / frame_bytes
                }
                Flow::Waiting(waited) => {
                    self.trail.note(now, drain.taken, false);
                    drain.wait(waited, target, rest)
                }
                Flow::Fresh | Flow::Flowing => {
                    self.trail.note(now, drain.taken, true);
                    let frames = drain.available().saturating_sub(drain.fade).min(wanted - done);
                    drain.take(&mut rest[..frames * frame_bytes]);
                    if done + frames < wanted {
                        drain.start_fade_out();
                        self.drift.unsettle();
                        self.shared.underruns.fetch_add(1, Relaxed);
                    }
                    frames
                }
            };
        }
        drain.was_cleared = false;
        self.shared.taken.store(drain.taken, Release);
        wanted
    }

    /// A program that has paused has stopped pushing, which is no underrun.
    fn produce_for_fade(&mut self, out: &mut [u8]) -> usize {
        let drain = self.shared.drain.try_lock().ok().filter(|drain| drain.play == self.play);
        let at_hand = drain.map_or(0, |drain| drain.bytes_at_hand()).min(out.len());
        if at_hand == 0 { 0 } else { self.produce(&mut out[..at_hand]) }
    }

    fn supply(&self) -> Supply {
        let is_empty = || self.shared.drain.try_lock().is_ok_and(|drain| drain.available() == 0);
        if self.made >= self.dry_from && is_empty() { Supply::Dry } else { Supply::Flowing }
    }

    fn speed(&self) -> f32 {
        self.drift.speed()
    }
}
