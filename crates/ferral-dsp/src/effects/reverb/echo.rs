//! The EAX reverb's cyclic echo: the burst goes round a loop of four lines. Run by the mixer.

use super::acoustics::Acoustics;
use super::delay_line::{DelayLine, MixMatrix, Span, load, load_all, next_spans, spans, store};
use super::parameters;
use super::shelves::Shelves;
use crate::dispatch;
use crate::effects::field::Field;
use crate::kernels::{Section, level, vectors};
use fearless_simd::prelude::*;

/// The longest echo time, in seconds.
const LONGEST: f32 = 0.25;
/// The seconds by which each line differs from the echo time at full diffusion, which blurs each repeat further.
const BLUR: [f32; 4] = [-0.0023, 0.0007, -0.0009, 0.0025];
/// What a repeat loses against the tail at full diffusion.
const WASH: f32 = 0.35;

#[derive(Clone, Default)]
pub struct CyclicEcho {
    lengths: [usize; 4],
    shelves: Shelves,
    matrix: MixMatrix,
    feedback: f32,
    /// The energy that the repeats should have, against that of the whole late reverb.
    pub share: f32,
    /// The energy that they have in the lines, against that of the burst.
    pub energy: f32,
}

impl CyclicEcho {
    pub fn lines(rate: f32) -> [DelayLine; 4] {
        BLUR.map(|blur| DelayLine::new(((LONGEST + blur.max(0.0)) * rate) as usize + 1))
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
        let low = room.low_gain(period);
        self.shelves
            .tune([Some(room.high_shelf(period)), (low != 1.0).then(|| Section::low_shelf(low.sqrt(), corner, 1.0))]);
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
        // So the burst fades into the lines as an echo is turned on, or its first edge would come round as a click.
        if !self.is_heard() {
            return next_spans(lines).into_iter().for_each(|span| span.fill(0.0));
        }
        for ((end, line), length) in ends.iter_mut().zip(&*lines).zip(self.lengths) {
            end.0 = *line.past(length);
        }
        let (ends, output) = (spans(self.shelves.run(ends, scratch, frames)), next_spans(lines));
        dispatch!(level(), simd => for at in vectors(frames) {
            for (line, repeat) in self.matrix.apply(load_all(simd, ends, at)).into_iter().enumerate() {
                store(output[line], at, repeat.mul_add(self.feedback, load(simd, burst[line], at)));
            }
        });
    }
}
