//! The EAX reverb's cyclic echo: the burst goes round a loop of four lines. Run by the mixer.

use super::acoustics::{Acoustics, LoopPart};
use super::delay_line::{DelayLine, MixMatrix, Span, load, load_all, next_spans, spans, store};
use super::parameters;
use super::shelves::Shelves;
use crate::dispatch;
use crate::effects::field::Field;
use crate::kernels::{Block, InstructionSet, Section, denormals, level, vectors};
use fearless_simd::prelude::*;

/// The longest echo time, in seconds.
const LONGEST: f32 = 0.25;
/// The seconds by which each line differs from the echo time at full diffusion, which blurs each repeat further.
const BLUR: [f32; 4] = [-0.0023, 0.0007, -0.0009, 0.0025];
/// The share of its amplitude that each repeat loses at full diffusion, beyond the room's own decay.
const WASH: f32 = 0.35;

/// A symmetric low-pass of five taps, which gives the repeats the room's loss of treble as their lines are read.
#[derive(Clone, Copy, Default)]
struct TrebleLoss {
    /// The frames between taps: more than one at high rates, so that the loss stays at the same frequencies.
    spacing: usize,
    /// The weights of the middle tap, of its neighbours and of the outer two.
    weights: [f32; 3],
}

impl TrebleLoss {
    /// The loss is exact at this many hertz.
    const FITTED_AT: f32 = 10_000.0;

    fn spacing(rate: f32) -> usize {
        (rate / 48_000.0).round().max(1.0) as usize
    }

    /// It is the filter (side, 1 - 2 side, side) twice over, whose gain is 1 - 2 side (1 - cos ω).
    fn new(room: &Acoustics, seconds: f32) -> Self {
        let spacing = Self::spacing(room.rate);
        let hertz = Self::FITTED_AT.min(0.3 * room.rate);
        let angle = std::f32::consts::TAU * hertz / room.rate * spacing as f32;
        let side = ((1.0 - room.treble_gain(hertz, seconds).sqrt()) / (2.0 - 2.0 * angle.cos())).min(0.25);
        let middle = 1.0 - 2.0 * side;
        Self { spacing, weights: [middle * middle + 2.0 * side * side, 2.0 * side * middle, side * side] }
    }

    /// Reads `line` at a delay of `length`.
    #[inline(always)]
    fn read<S: InstructionSet>(self, simd: S, line: &DelayLine, length: usize, output: &mut Block, frames: usize) {
        let [middle, inner, outer] = self.weights;
        let tap = |place: usize| line.past(length + place * self.spacing - 2 * self.spacing);
        let taps = [tap(0), tap(1), tap(2), tap(3), tap(4)];
        for at in vectors(simd, frames) {
            let sum = (load(simd, taps[0], at) + load(simd, taps[4], at)) * outer;
            let sum = (load(simd, taps[1], at) + load(simd, taps[3], at)).mul_add(inner, sum);
            output.store(at, load(simd, taps[2], at).mul_add(middle, sum));
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct CyclicEcho {
    lengths: [usize; 4],
    treble: TrebleLoss,
    shelves: Shelves,
    matrix: MixMatrix,
    feedback: f32,
    /// The energy that the repeats should have, relative to that of the whole late reverb.
    pub share: f32,
    /// The energy that they have in the lines, relative to that of the burst.
    pub energy: f32,
}

impl CyclicEcho {
    pub fn lines(rate: f32) -> [DelayLine; 4] {
        BLUR.map(|blur| DelayLine::new(((LONGEST + blur.max(0.0)) * rate) as usize + 1 + 2 * TrebleLoss::spacing(rate)))
    }

    pub fn is_heard(&self) -> bool {
        self.share > 0.0
    }

    pub fn tune(&mut self, room: &Acoustics) {
        if !self.is_heard() {
            self.shelves = Shelves::default();
        }
        let period = room.settings.float(parameters::ECHO_TIME);
        let corner = (room.settings.float(parameters::LFREFERENCE) / room.rate).into();
        let part = LoopPart::one_line(period);
        let low = room.low_gain(part);
        self.shelves
            .tune([Some(room.high_shelf(part)), (low != 1.0).then(|| Section::low_shelf(low.sqrt(), corner, 1.0))]);
        self.treble = TrebleLoss::new(room, period);
        self.lengths = BLUR.map(|blur| room.frames(period + blur * room.diffusion));
        self.matrix = MixMatrix::new(room.diffusion);
        let kept = room.decay(period) * (1.0 - WASH * room.diffusion);
        self.feedback = kept / self.matrix.gain();
        self.energy = kept * kept / (1.0 - kept * kept);

        // At full depth the first repeat has as much energy as the tail has in the period that follows it.
        let left = room.remaining(period);
        self.share = room.settings.float(parameters::ECHO_DEPTH) * left * (1.0 - left) / (1.0 - kept * kept);
    }

    #[inline(never)]
    pub fn run(
        &mut self,
        burst: [&Span; 4],
        lines: &mut [DelayLine; 4],
        [ends, scratch @ ..]: &mut [Field; 3],
        frames: usize,
    ) {
        // Writing silence makes the burst fade into the lines when an echo is turned on. Otherwise its sudden start
        // would come round as a click.
        if !self.is_heard() {
            return next_spans(lines).into_iter().for_each(|span| span.fill(0.0));
        }
        dispatch!(level(), simd => for ((end, line), length) in ends.iter_mut().zip(&*lines).zip(self.lengths) {
            self.treble.read(simd, line, length, end, frames);
        });
        let ends = spans(self.shelves.run(ends, scratch, frames));
        let output = next_spans(lines);
        let Self { matrix, feedback, .. } = *self;
        dispatch!(level(), move simd => for at in vectors(simd, frames) {
            for (line, repeat) in matrix.apply(load_all(simd, ends, at)).into_iter().enumerate() {
                store(output[line], at, denormals::flush_lanes(repeat.mul_add(feedback, load(simd, burst[line], at))));
            }
        });
    }
}
