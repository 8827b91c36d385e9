//! The stage that the late reverb is built of: four signals are delayed by different times, and mixed. Each stage
//! multiplies the number of echoes by four. Run by the mixer.

use super::acoustics::Acoustics;
use super::delay_line::{DelayLine, MixMatrix, load_all, next_spans, store, taps};
use crate::dispatch;
use crate::kernels::{level, vectors};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Scatter {
    delays: [usize; 4],
    /// The decay over each delay, divided by the gain of the matrix.
    gains: [f32; 4],
    matrix: MixMatrix,
    /// The share of a diffuse sound's energy that comes through, in the middle frequencies.
    pub energy: f32,
}

impl Scatter {
    /// `seconds` are the delays in the largest room.
    pub fn new(room: &Acoustics, seconds: [f32; 4]) -> Self {
        let delays = seconds.map(|seconds| room.frames(seconds * room.late_scale));
        let seconds = delays.map(|frames| frames as f32 / room.rate);
        let gains = seconds.map(|seconds| room.decay(seconds) / room.late_matrix.gain());
        Self { delays, gains, matrix: room.late_matrix, energy: room.mean_remaining(&seconds) }
    }

    /// Lengthens every delay, with no decay.
    pub fn postpone(&mut self, frames: usize) {
        self.delays.iter_mut().for_each(|delay| *delay += frames);
    }

    #[inline(always)]
    pub fn prefetch(&self, input: &[DelayLine; 4], output: &[DelayLine; 4]) {
        for line in 0..4 {
            input[line].prefetch(self.delays[line]);
            output[line].prefetch(0);
        }
    }

    /// Writes the next `frames` of `output`, from the lines of `input`, which have just been given as many.
    #[inline(never)]
    pub fn run(&self, input: &[DelayLine; 4], output: &mut [DelayLine; 4], frames: usize) {
        let Self { gains, matrix, .. } = *self;
        let input = taps(input, self.delays, frames);
        let output = next_spans(output);
        dispatch!(level(), move simd => for at in vectors(simd, frames) {
            let [a, b, c, d] = load_all(simd, input, at);
            let mixed = matrix.apply([a * gains[0], b * gains[1], c * gains[2], d * gains[3]]);
            for channel in 0..4 {
                store(output[channel], at, mixed[channel]);
            }
        });
    }
}
