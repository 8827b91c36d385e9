//! A buffer that asks the program for its samples while it plays, on the mixer's thread.

use crate::mixer::{Producer, StreamSource};
use ferral_dsp::pcm::{Format, decode};
use std::sync::Arc;

type FillBytes = dyn Fn(&mut [u8]) -> usize + Send + Sync;

#[derive(Clone)]
pub struct SampleCallback {
    /// Fills some bytes, and returns how many. Fewer than it is given end the sound.
    pub fill: Arc<FillBytes>,
    /// Two numbers that are kept with it, for the client.
    pub tags: [usize; 2],
}

pub const MOST_BLOCK_BYTES: u64 = 1 << 20;
/// The most frames that the program is asked for at once, unless a block is longer.
const ASKED_FRAMES: u32 = 2048;

struct CallbackReader {
    format: Format,
    callback: SampleCallback,
    /// In words, so that the program may cast the pointer to any sample type.
    bytes: Box<[u64]>,
    /// One decoded block, and how many of its samples have been handed on.
    block: Box<[f32]>,
    used: usize,
    ended: bool,
}

pub fn stream_source(format: Format, callback: SampleCallback) -> StreamSource {
    let channels = format.channels.count();
    let size = format.byte_at(ASKED_FRAMES.max(format.block_frames).into()) as usize;
    let (bytes, block) = (vec![0; size.div_ceil(8)], vec![0.0; format.block_frames as usize * channels]);
    let reader =
        CallbackReader { format, callback, used: block.len(), bytes: bytes.into(), block: block.into(), ended: false };
    StreamSource::new(Box::new(reader), format.in_floats())
}

impl CallbackReader {
    /// Asks for as many whole blocks as `out` holds, within reason, and returns the samples that came.
    fn ask(&mut self, out: &mut [f32]) -> usize {
        let (channels, bytes) = (self.format.channels.count(), bytemuck::cast_slice_mut(&mut self.bytes));
        let frames = (out.len() / channels).min(ASKED_FRAMES.max(self.format.block_frames) as usize);
        let asked = self.format.byte_at(frames as u64) as usize;
        let given = (self.callback.fill)(&mut bytes[..asked]).min(asked);
        self.ended = given < asked;
        let frames = self.format.frame_at(given as u64);
        let samples = frames as usize * channels;
        decode(&self.format, &bytes[..self.format.byte_at(frames) as usize], &mut out[..samples]);
        samples
    }
}

impl Producer for CallbackReader {
    fn produce(&mut self, out: &mut [u8]) -> usize {
        let out: &mut [f32] = bytemuck::cast_slice_mut(out);
        let mut filled = 0;
        while filled < out.len() {
            let (rest, left_over) = (&mut out[filled..], &self.block[self.used..]);
            if !left_over.is_empty() {
                let count = left_over.len().min(rest.len());
                rest[..count].copy_from_slice(&left_over[..count]);
                filled += count;
                self.used += count;
            } else if self.ended {
                break;
            } else if rest.len() >= self.block.len() {
                filled += self.ask(rest);
            } else {
                let mut block = std::mem::take(&mut self.block);
                self.used = block.len() - self.ask(&mut block);
                self.block = block;
            }
        }
        filled / self.format.channels.count()
    }

    /// The program may have freed what its callback uses.
    fn produce_for_fade(&mut self, _: &mut [u8]) -> usize {
        0
    }
}
