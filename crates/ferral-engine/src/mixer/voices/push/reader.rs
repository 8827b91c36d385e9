//! The end of a push stream that is played. Runs on the mixer's thread, but for clearing.
//!
//! The sound flows only while a fade's worth of frames is left behind it, so it always has its own samples to fade
//! out on.

use super::drift::Drift;
use super::{Outflow, Trail};
use crate::mixer::Producer;
use ferral_dsp::pcm::{Encoding, Format};
use ringbuf::HeapCons;
use ringbuf::traits::{Consumer, Observer};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    /// A play has begun, and nothing has been read.
    Fresh,
    Flowing,
    /// Silent, with the frames that have gone by since the ring was last empty.
    Waiting(usize),
}

pub(super) struct Drain {
    ring: HeapCons<u8>,
    encoding: Encoding,
    /// The bytes of a frame.
    width: usize,
    /// The length of a fade, in frames.
    fade: usize,
    /// The number of the latest play.
    play: u64,
    flow: Flow,
    /// The frames of the fade in that have passed.
    risen: usize,
    /// The fade out, and its bytes that are still to be played.
    parting: Box<[u8]>,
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

impl Drain {
    pub fn new(ring: HeapCons<u8>, format: &Format, fade: usize) -> Self {
        let (encoding, width) = (format.encoding, format.block_bytes() as usize);
        let (flow, parting) = (Flow::Fresh, vec![0; fade * width].into());
        Self {
            ring,
            encoding,
            width,
            fade,
            play: 0,
            flow,
            risen: fade,
            parting,
            unplayed: 0..0,
            taken: 0,
            was_cleared: false,
        }
    }

    /// Returns the number of a new play, and the frame that it starts at.
    pub fn start(&mut self) -> (u64, u64) {
        // A play that goes on in the middle of a sound fades in.
        self.risen = match self.flow {
            Flow::Fresh => self.risen,
            Flow::Flowing => 0,
            Flow::Waiting(_) => self.fade,
        };
        (self.flow, self.unplayed, self.was_cleared) = (Flow::Fresh, 0..0, false);
        self.play += 1;
        (self.play, self.taken)
    }

    pub fn clear(&mut self) {
        match self.flow {
            Flow::Fresh => self.risen = self.fade,
            Flow::Flowing => self.part(),
            Flow::Waiting(_) => {}
        }
        self.taken += (self.ring.skip(self.available() * self.width) / self.width) as u64;
        self.was_cleared = true;
    }

    fn available(&self) -> usize {
        self.ring.occupied_len() / self.width
    }

    /// What can be played without running dry or waiting.
    fn bytes_at_hand(&self) -> usize {
        let flowing = if self.flow == Flow::Flowing { self.available().saturating_sub(self.fade) } else { 0 };
        self.unplayed.len() + flowing * self.width
    }

    /// Fills `out` from a ring that holds as much.
    fn take(&mut self, out: &mut [u8]) {
        self.ring.pop_slice(out);
        self.taken += (out.len() / self.width) as u64;
        for frame in out.chunks_exact_mut(self.width).take(self.fade - self.risen) {
            self.risen += 1;
            scale(self.encoding, frame, ease(self.risen, self.fade));
        }
    }

    /// Makes the next frames into a fade out.
    fn part(&mut self) {
        let (mut parting, frames) = (std::mem::take(&mut self.parting), self.available().min(self.fade));
        self.unplayed = 0..frames * self.width;
        self.take(&mut parting[self.unplayed.clone()]);
        for (frame, left) in parting.chunks_exact_mut(self.width).zip((0..frames).rev()) {
            scale(self.encoding, frame, ease(left, frames));
        }
        (self.parting, self.flow) = (parting, Flow::Waiting(0));
    }

    /// Writes silence until it is time to play again, and returns the frames. Holding back a little leaves a cushion,
    /// without which a program that pushes just what is played would run dry in every block.
    fn wait(&mut self, waited: usize, target: usize, out: &mut [u8]) -> usize {
        let (available, room) = (self.available(), out.len() / self.width);
        let left = if (1..=available).contains(&target) { 0 } else { target.max(2 * self.fade).saturating_sub(waited) };
        let frames = if available == 0 { room } else { left.min(room) };
        out[..frames * self.width].fill(0);
        (self.flow, self.risen) = match available {
            0 => (Flow::Waiting(0), 0),
            _ if frames < room => (Flow::Flowing, 0),
            _ => (Flow::Waiting(waited + frames), 0),
        };
        frames
    }
}

pub(super) struct Reader {
    outflow: Arc<Outflow>,
    play: u64,
    trail: Arc<Trail>,
    width: usize,
    /// The frames that it has written, silence included.
    made: i64,
    drift: Drift,
}

impl Reader {
    pub fn new(outflow: Arc<Outflow>, play: u64, trail: Arc<Trail>, format: &Format) -> Self {
        Self { outflow, play, trail, width: format.block_bytes() as usize, made: 0, drift: Drift::new(format.rate) }
    }
}

impl Producer for Reader {
    fn produce(&mut self, out: &mut [u8]) -> usize {
        let width = self.width;
        let (wanted, target) = (out.len() / width, self.outflow.target.load(Relaxed) as usize);
        let (first, mut done) = (self.made, 0);
        self.made += wanted as i64;
        let Some(mut drain) = self.outflow.drain.try_lock().ok().filter(|drain| drain.play == self.play) else {
            self.trail.note(first, self.outflow.taken.load(Relaxed), false);
            out.fill(0);
            return wanted;
        };
        if drain.flow == Flow::Fresh {
            let is_ready = drain.available() >= target.max(1);
            drain.flow = if is_ready { Flow::Flowing } else { Flow::Waiting(0) };
        }
        if drain.flow == Flow::Flowing {
            self.drift.follow(drain.available(), target, wanted);
        }
        while done < wanted {
            let (rest, now) = (&mut out[done * width..], first + done as i64);
            done += match drain.flow {
                _ if !drain.unplayed.is_empty() => {
                    let count = drain.unplayed.len().min(rest.len());
                    rest[..count].copy_from_slice(&drain.parting[drain.unplayed.start..][..count]);
                    drain.unplayed.start += count;
                    count / width
                }
                Flow::Waiting(waited) => {
                    self.trail.note(now, drain.taken, false);
                    drain.wait(waited, target, rest)
                }
                Flow::Fresh | Flow::Flowing => {
                    self.trail.note(now, drain.taken, true);
                    let frames = drain.available().saturating_sub(drain.fade).min(wanted - done);
                    drain.take(&mut rest[..frames * width]);
                    if done + frames < wanted {
                        drain.part();
                        self.drift.unsettle();
                        self.outflow.underruns.fetch_add(1, Relaxed);
                    }
                    frames
                }
            };
        }
        drain.was_cleared = false;
        self.outflow.taken.store(drain.taken, Release);
        wanted
    }

    /// A program that has paused has stopped pushing, which is no underrun.
    fn produce_for_fade(&mut self, out: &mut [u8]) -> usize {
        let drain = self.outflow.drain.try_lock().ok().filter(|drain| drain.play == self.play);
        let at_hand = drain.map_or(0, |drain| drain.bytes_at_hand()).min(out.len());
        if at_hand == 0 { 0 } else { self.produce(&mut out[..at_hand]) }
    }

    fn speed(&self) -> f32 {
        self.drift.speed()
    }
}
