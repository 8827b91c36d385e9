//! Convolves one input with several responses, with no delay. Built by a calling thread, run by the mixer.
//!
//! This is non-uniformly partitioned convolution (Gardner, 1995). The first *tick* of each response, 64 frames, is an
//! FIR filter. The rest is cut into up to three *segments*, each with larger partitions than the one before, because
//! the later a part of the response is due, the more input can be gathered for one FFT.

use super::partitions::{Partitions, TICK, start_of};
use crate::dispatch;
use crate::kernels::{Block, Fir, level};
use std::collections::TryReserveError;

/// The sizes of partitions. A transform for a larger one would be a spike in the mixer's load.
const SIZES: [usize; 3] = [TICK, 8 * TICK, 64 * TICK];
/// A larger size is worth its extra transforms only if it replaces more than this many partitions of the size before
/// it.
const WORTH_A_SIZE: usize = 32;

pub struct Convolver {
    direct: Vec<Fir>,
    /// The past input that the direct filters need, then that of the current tick.
    line: Box<[f32]>,
    segments: Vec<Partitions>,
    /// The ring buffer of input that the segments read, and for each response the one that they add into.
    input: Box<[f32]>,
    outputs: Vec<Box<[f32]>>,
    /// The frames so far. It may wrap.
    now: usize,
}

/// The size of the partitions in each segment of a response of `length` frames, and the frame at which it ends.
fn segments_of(length: usize) -> impl Iterator<Item = (usize, usize)> {
    let needed = |size: usize| length > start_of(size) + if size == TICK { 0 } else { WORTH_A_SIZE * size / 8 };
    let sizes = &SIZES[..SIZES.into_iter().take_while(|&size| needed(size)).count()];
    let ends = sizes.iter().skip(1).map(|&size| start_of(size)).chain([length]);
    sizes.iter().copied().zip(ends)
}

/// The part of a response that is applied directly.
pub fn first_tick(response: &[f32]) -> [f32; TICK] {
    std::array::from_fn(|tap| *response.get(tap).unwrap_or(&0.0))
}

impl Convolver {
    /// For one or more responses that begin with `first_ticks`, of which the longest has `length` frames. It cannot run
    /// until it has been filled.
    pub fn unfilled(first_ticks: &[[f32; TICK]], length: usize) -> Result<Self, TryReserveError> {
        let segments = segments_of(length).map(|(size, end)| Partitions::unfilled(first_ticks.len(), size, end));
        let direct: Vec<Fir> = first_ticks.iter().map(|taps| Fir::new(taps)).collect();
        let largest = segments_of(length).last().map_or(TICK, |(size, _)| size);
        let ring: Box<[f32]> = vec![0.0; 2 * largest].into();
        Ok(Self {
            line: vec![0.0; direct[0].memory() + TICK].into(),
            direct,
            segments: segments.collect::<Result<_, _>>()?,
            outputs: vec![ring.clone(); first_ticks.len()],
            input: ring,
            now: 0,
        })
    }

    /// Transforms the responses from their second tick on. This is nearly all the work of building a convolver.
    pub fn fill(&mut self, responses: &[Vec<f32>], length: usize) {
        for (segment, (_, end)) in self.segments.iter_mut().zip(segments_of(length)) {
            segment.fill(responses, end);
        }
    }

    /// The tables of spectra that `fill` writes.
    #[cfg(target_family = "wasm")]
    pub fn tables(&mut self) -> impl Iterator<Item = &mut Vec<super::partitions::Bins>> {
        self.segments.iter_mut().flat_map(Partitions::tables)
    }

    /// The frames of silent input after which all its buffers are silent, for a response of `length`.
    pub fn memory(&self, length: usize) -> usize {
        length + 2 * self.input.len()
    }

    /// Writes a block for each response.
    pub fn run(&mut self, input: &[f32], outputs: &mut [Block]) {
        let mask = self.input.len() - 1;
        let memory = self.line.len() - TICK;
        let mut done = 0;
        while done < input.len() {
            // Take the input up to the end of this tick, and add its direct part to what the segments have made.
            let offset = self.now % TICK;
            let piece = &input[done..input.len().min(done + TICK - offset)];
            self.line[memory + offset..][..piece.len()].copy_from_slice(piece);
            let due = (self.now - offset).wrapping_add(TICK) & mask;
            for ((fir, ring), output) in self.direct.iter().zip(&self.outputs).zip(&mut *outputs) {
                let mut sum = [*ring[due..].first_chunk().expect("a ring holds whole ticks")];
                apply(fir, &self.line, &mut sum);
                output[done..][..piece.len()].copy_from_slice(&sum[0][offset..][..piece.len()]);
            }
            // A tick that is complete goes to the segments, and its place in the output rings is cleared for reuse.
            if offset + piece.len() == TICK {
                self.outputs.iter_mut().for_each(|ring| ring[due..][..TICK].fill(0.0));
                self.input[(self.now - offset) & mask..][..TICK].copy_from_slice(&self.line[memory..]);
                self.line.copy_within(TICK.., 0);
                for segment in &mut self.segments {
                    segment.tick(self.now.wrapping_add(piece.len()), &self.input, &mut self.outputs);
                }
            }
            self.now = self.now.wrapping_add(piece.len());
            done += piece.len();
        }
    }
}

#[inline(never)]
fn apply(fir: &Fir, line: &[f32], sum: &mut [[f32; TICK]; 1]) {
    dispatch!(level(), simd => fir.add(simd, line, sum));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_sum_of_delayed_responses_at_every_length_and_in_any_blocks() {
        let clicks = [(0, 1.0), (63, -0.5), (700, 0.25), (4095, 0.7), (9001, -1.0)];
        for length in [1, 64, 65, 960, 3008, 3009, 8128, 24_512, 24_513, 40_000] {
            let response =
                |seed: usize, length| (0..length).map(|n| ((n * n + seed) % 1009) as f32 / 504.0 - 1.0).collect();
            let responses: [Vec<f32>; 2] = [response(1, length), response(500, length / 2)];
            let mut sound = vec![0.0; length + 20_000];
            clicks.iter().for_each(|&(frame, gain)| sound[frame] = gain);

            let first_ticks = responses.each_ref().map(|response| first_tick(response));
            let (mut convolver, mut blocks) = (Convolver::unfilled(&first_ticks, length).unwrap(), [Block::SILENT; 2]);
            convolver.fill(&responses, length);
            // The count of frames wraps on the way.
            convolver.now = 0usize.wrapping_sub(8192);
            let (mut done, mut cuts) = (0, [256, 1, 77, 64, 200].into_iter().cycle());
            while done < sound.len() {
                let piece = &sound[done..sound.len().min(done + cuts.next().unwrap())];
                convolver.run(piece, &mut blocks);
                for (response, block) in responses.iter().zip(&blocks) {
                    for (frame, heard) in (done..).zip(&block[..piece.len()]) {
                        let echo = |&(at, gain): &(usize, f32)| Some(gain * response.get(frame.checked_sub(at)?)?);
                        let wanted: f32 = clicks.iter().filter_map(echo).sum();
                        assert!((heard - wanted).abs() < 1e-4, "{heard} for {wanted} at {frame} of {length}");
                    }
                }
                done += piece.len();
            }
        }
    }
}
