//! Convolves one input with several responses, with no delay. Built by a calling thread, run by the mixer.
//!
//! The first tick of each response is applied directly. The rest is cut into partitions that grow as it goes on,
//! because the later a part is due, the more input can be gathered for it (Gardner, 1995).

use super::partitions::{Partitions, TICK, start_of};
use crate::dispatch;
use crate::kernels::{Block, Fir, level};
use std::collections::TryReserveError;

/// The sizes of partitions. A transform for a larger one would be a spike in the mixer's load.
const SIZES: [usize; 3] = [TICK, 8 * TICK, 64 * TICK];
/// A size pays for its transforms if it takes over more than this many partitions of the size before it.
const WORTH_A_SIZE: usize = 32;

pub struct Convolver {
    direct: Vec<Fir>,
    /// The past input that the direct filters need, then the tick in hand.
    line: Box<[f32]>,
    stretches: Vec<Partitions>,
    /// The rings that the stretches read, and add into.
    input: Box<[f32]>,
    outputs: Vec<Box<[f32]>>,
    /// The frames so far. It may wrap.
    now: usize,
}

/// The size of the partitions in each stretch of a response of `length` frames, and the frame at which it ends.
fn stretches_of(length: usize) -> impl Iterator<Item = (usize, usize)> {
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
        let stretches = stretches_of(length).map(|(size, end)| Partitions::unfilled(first_ticks.len(), size, end));
        let direct: Vec<Fir> = first_ticks.iter().map(|taps| Fir::new(taps)).collect();
        let largest = stretches_of(length).last().map_or(TICK, |(size, _)| size);
        let ring: Box<[f32]> = vec![0.0; 2 * largest].into();
        Ok(Self {
            line: vec![0.0; direct[0].memory() + TICK].into(),
            direct,
            stretches: stretches.collect::<Result<_, _>>()?,
            outputs: vec![ring.clone(); first_ticks.len()],
            input: ring,
            now: 0,
        })
    }

    /// Takes the rest of the responses. This is nearly all the work of building it.
    pub fn fill(&mut self, responses: &[Vec<f32>], length: usize) {
        for (stretch, (_, end)) in self.stretches.iter_mut().zip(stretches_of(length)) {
            stretch.fill(responses, end);
        }
    }

    /// All that `fill` writes.
    #[cfg(target_family = "wasm")]
    pub fn tables(&mut self) -> impl Iterator<Item = &mut Vec<super::partitions::Bins>> {
        self.stretches.iter_mut().flat_map(Partitions::tables)
    }

    /// The frames of silent input after which all its buffers are silent, for a response of `length`.
    pub fn memory(&self, length: usize) -> usize {
        length + 2 * self.input.len()
    }

    /// Writes a block for each response.
    pub fn run(&mut self, input: &[f32], outputs: &mut [Block]) {
        let (mask, memory, mut done) = (self.input.len() - 1, self.line.len() - TICK, 0);
        while done < input.len() {
            let offset = self.now % TICK;
            let piece = &input[done..input.len().min(done + TICK - offset)];
            self.line[memory + offset..][..piece.len()].copy_from_slice(piece);
            let due = (self.now - offset).wrapping_add(TICK) & mask;
            for ((fir, ring), output) in self.direct.iter().zip(&self.outputs).zip(&mut *outputs) {
                let mut sum = [*ring[due..].first_chunk().expect("a ring holds whole ticks")];
                apply(fir, &self.line, &mut sum);
                output[done..][..piece.len()].copy_from_slice(&sum[0][offset..][..piece.len()]);
            }
            if offset + piece.len() == TICK {
                self.outputs.iter_mut().for_each(|ring| ring[due..][..TICK].fill(0.0));
                self.input[(self.now - offset) & mask..][..TICK].copy_from_slice(&self.line[memory..]);
                self.line.copy_within(TICK.., 0);
                for stretch in &mut self.stretches {
                    stretch.tick(self.now.wrapping_add(piece.len()), &self.input, &mut self.outputs);
                }
            }
            (self.now, done) = (self.now.wrapping_add(piece.len()), done + piece.len());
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
