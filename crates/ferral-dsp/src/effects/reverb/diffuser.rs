//! The start of the late reverb: three rounds of delaying and mixing turn each sound into a dense burst, which is
//! heard itself and which feeds the tail. There is no feedback, so nothing here can ring. Run by the mixer.

use super::acoustics::Acoustics;
use super::delay_line::{DelayLine, MixMatrix, Span, load_all, next_spans, store, taps};
use super::parameters;
use crate::dispatch;
use crate::kernels::{level, vectors};
use fearless_simd::Simd;

pub const ROUNDS: usize = 3;
/// The seconds by which each round delays each channel, in the largest room.
const TIMES: [[f32; 4]; ROUNDS] =
    [[0.0000, 0.0029, 0.0013, 0.0043], [0.0047, 0.0000, 0.0141, 0.0097], [0.0000, 0.0293, 0.0439, 0.0137]];

#[derive(Clone, Default)]
pub struct Diffuser {
    delays: [[usize; 4]; ROUNDS],
    matrix: MixMatrix,
}

impl Diffuser {
    /// The lines that each round writes.
    pub fn lines(rate: f32) -> [[DelayLine; 4]; ROUNDS] {
        let next = |round: usize| TIMES.get(round + 1).copied().unwrap_or_default();
        std::array::from_fn(|round| next(round).map(|seconds| DelayLine::new((seconds * rate) as usize + 1)))
    }

    pub fn tune(&mut self, room: &Acoustics) {
        self.matrix = MixMatrix::new(room.diffusion);
        self.delays = TIMES.map(|round| round.map(|seconds| room.frames(seconds * room.burst_scale)));
        let wait =
            room.settings.float(parameters::REFLECTIONS_DELAY) + room.settings.float(parameters::LATE_REVERB_DELAY);
        self.delays[0].iter_mut().for_each(|delay| *delay += room.frames(wait));
    }

    #[inline(never)]
    pub fn run(&self, round: usize, input: &[DelayLine; 4], output: &mut [DelayLine; 4], frames: usize) {
        let (input, output) = (taps(input, self.delays[round], frames), next_spans(output));
        dispatch!(level(), simd => mix(simd, self.matrix, input, output, frames));
    }
}

#[inline(always)]
fn mix<S: Simd>(simd: S, matrix: MixMatrix, input: [&Span; 4], output: [&mut Span; 4], frames: usize) {
    let gain = matrix.gain().recip();
    for at in vectors(frames) {
        let mixed = matrix.apply(load_all(simd, input, at));
        for channel in 0..4 {
            store(output[channel], at, mixed[channel] * gain);
        }
    }
}
