//! The reading end of a push stream's ring, and the fades that hide its gaps. Runs on the mixer's thread, except that a
//! calling thread clears it or starts a play.
//!
//! The sound flows only while a fade's worth of frames is left behind it, so it always has its own samples to fade
//! out on. Only at a marked end is the ring played to its last frame.

use ferral_dsp::pcm::{Encoding, Format};
use ringbuf::HeapCons;
use ringbuf::traits::{Consumer, Observer};
use std::ops::Range;

/// The crossfade over dropped frames is as long as this many fades: 10 ms.
const FADES_A_CROSSFADE: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    /// A play has begun, and nothing has been read.
    Fresh,
    Flowing,
    /// Silent, with the frames that have gone by since the ring was last empty.
    Waiting(usize),
}

/// The ring's consumer. It belongs to the stream and not to one play, so that a stop keeps what is buffered.
pub(super) struct RingDrain {
    pub ring: HeapCons<u8>,
    encoding: Encoding,
    frame_bytes: usize,
    /// The length of a fade, in frames.
    fade: usize,
    /// The number of the latest play.
    pub play: u64,
    pub flow: Flow,
    /// The frames of the fade in that have passed.
    faded_in: usize,
    /// The *bridge* is a fade out or a crossfade that has been made ahead. It is played before any more of the ring.
    bridge: Box<[u8]>,
    /// The bytes of the bridge that are still to be played.
    unplayed: Range<usize>,
    /// The frames that have left the ring: played, cleared or dropped.
    pub taken: u64,
    /// The stream has been cleared since a voice last read it.
    pub was_cleared: bool,
}

/// A smoothstep: it goes from 0 to 1, and is level at both ends.
pub(super) fn ease(done: usize, of: usize) -> f32 {
    let share = done as f32 / of as f32;
    share * share * (3.0 - 2.0 * share)
}

pub(super) fn scale(encoding: Encoding, frame: &mut [u8], gain: f32) {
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

/// Moves each sample of `frame` by `share` of the way to the next one that `ring` holds.
fn blend(encoding: Encoding, frame: &mut [u8], ring: &mut HeapCons<u8>, share: f32) {
    let mix = |old: f32, new: f32| old * (1.0 - share) + new * share;
    if encoding == Encoding::I16 {
        for sample in frame.as_chunks_mut().0 {
            let mut new = [0; 2];
            ring.pop_slice(&mut new);
            *sample = (mix(i16::from_le_bytes(*sample).into(), i16::from_le_bytes(new).into()) as i16).to_le_bytes();
        }
    } else {
        for sample in frame.as_chunks_mut().0 {
            let mut new = [0; 4];
            ring.pop_slice(&mut new);
            *sample = mix(f32::from_le_bytes(*sample), f32::from_le_bytes(new)).to_le_bytes();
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
            bridge: vec![0; FADES_A_CROSSFADE * fade * frame_bytes].into(),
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

    /// The voice has fallen silent by itself, so a fade out that was made ahead is dropped, and the sound fades in.
    pub fn resume_from_silence(&mut self) {
        self.unplayed = 0..0;
        self.faded_in = 0;
    }

    pub fn available(&self) -> usize {
        self.ring.occupied_len() / self.frame_bytes
    }

    /// The frames that can be played while enough are left to fade out on.
    pub fn spare(&self) -> usize {
        self.available().saturating_sub(self.fade)
    }

    /// What can be played without running dry or waiting.
    pub fn bytes_at_hand(&self) -> usize {
        let flowing = if self.flow == Flow::Flowing { self.spare() } else { 0 };
        self.unplayed.len() + flowing * self.frame_bytes
    }

    /// Fills `out`, and goes on with any fade in. The ring must hold that many frames.
    pub fn take(&mut self, out: &mut [u8]) {
        self.ring.pop_slice(out);
        self.taken += (out.len() / self.frame_bytes) as u64;
        for frame in out.chunks_exact_mut(self.frame_bytes).take(self.fade - self.faded_in) {
            self.faded_in += 1;
            scale(self.encoding, frame, ease(self.faded_in, self.fade));
        }
    }

    pub fn has_bridge(&self) -> bool {
        !self.unplayed.is_empty()
    }

    /// Writes as much of the bridge as fits, and returns the frames.
    pub fn play_bridge(&mut self, out: &mut [u8]) -> usize {
        let count = self.unplayed.len().min(out.len());
        out[..count].copy_from_slice(&self.bridge[self.unplayed.start..][..count]);
        self.unplayed.start += count;
        count / self.frame_bytes
    }

    /// Moves the next `frames` from the ring into the bridge.
    fn take_bridge(&mut self, frames: usize) {
        let mut bridge = std::mem::take(&mut self.bridge);
        self.unplayed = 0..frames * self.frame_bytes;
        self.take(&mut bridge[self.unplayed.clone()]);
        self.bridge = bridge;
    }

    /// Fades the bridge out, and waits after it.
    fn fade_bridge(&mut self) {
        let frames = self.unplayed.len() / self.frame_bytes;
        for (frame, left) in self.bridge.chunks_exact_mut(self.frame_bytes).zip((0..frames).rev()) {
            scale(self.encoding, frame, ease(left, frames));
        }
        self.flow = Flow::Waiting(0);
    }

    /// Makes the next frames into a fade out, or ends a crossfade that is under way with one.
    pub fn start_fade_out(&mut self) {
        if self.has_bridge() {
            self.bridge.copy_within(self.unplayed.clone(), 0);
            self.unplayed = 0..self.unplayed.len();
        } else {
            self.take_bridge(self.available().min(self.fade));
        }
        self.fade_bridge();
    }

    /// Lets the `last` frame before a marked end die away, as that of a buffer does.
    pub fn end_on(&mut self, last: &[u8]) {
        self.unplayed = 0..self.fade * self.frame_bytes;
        for frame in self.bridge[self.unplayed.clone()].chunks_exact_mut(self.frame_bytes) {
            frame.copy_from_slice(last);
        }
        self.fade_bridge();
    }

    /// Crossfades to the sound that lies up to `frames` further on, and returns by how many it has skipped.
    pub fn skip_ahead(&mut self, frames: usize) -> usize {
        let crossfade = FADES_A_CROSSFADE * self.fade;
        let frames = frames.min(self.spare().saturating_sub(crossfade));
        if frames < crossfade || self.has_bridge() {
            return 0;
        }
        self.take_bridge(crossfade);
        self.ring.skip((frames - crossfade) * self.frame_bytes);
        for (frame, done) in self.bridge.chunks_exact_mut(self.frame_bytes).zip(1..) {
            blend(self.encoding, frame, &mut self.ring, ease(done, crossfade));
        }
        self.taken += frames as u64;
        frames
    }

    /// Writes silence until it is time to play again, and returns the frames written. That time comes when the ring
    /// holds `target` frames, or has had some for as long as those take to play, and two fades at least. The wait
    /// leaves a cushion, without which a program that pushes just what is played would run dry in every block.
    pub fn wait(&mut self, waited: usize, target: usize, out: &mut [u8]) -> usize {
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
