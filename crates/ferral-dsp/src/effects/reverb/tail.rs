//! The tail: a feedback delay network of sixteen lines, in a ring of four sets of four. Run by the mixer.
//!
//! ```text
//! burst →(+)→ first (damped) → mix → second → mix → third → mix ─┬→ last (damped) → mix ─┐
//!         ↑                                                      └→ heard                │
//!         └──────────────────────────────────────────────────────────────────────────────┘
//! ```
//!
//! All that goes round passes the four channels where the burst enters, and the four that are heard. So every resonance
//! is about as loud as every other, and the tail is not coloured. A network that is fed and heard at only a few of many
//! parallel lines has loud resonances and faint ones.
//!
//! The eight damped lines fill the lanes of one `Absorption`. The first set's filters also stand for the second and the
//! third, so those two *plain* sets need only a gain, and may be shorter than a block.

use super::absorption::{AbsorbedBlock, Absorption, AbsorptionState, LINES};
use super::acoustics::{Acoustics, LoopPart};
use super::delay_line::{DelayLine, MixMatrix, Span, load, next_spans, store};
use super::scatter::Scatter;
use super::vibrato::Vibrato;
use crate::dispatch;
use crate::kernels::{Block, denormals, level, vectors};

/// The lengths of the lines in seconds, in the largest room. They were chosen for an even flow of energy: with no
/// decay, the burst and the tail together stay within 1.5 dB. Together they give four resonances every five hertz.
const DAMPED: [[f32; 4]; 2] = [[0.04468, 0.10402, 0.03793, 0.01856], [0.07961, 0.03884, 0.07445, 0.06707]];
const PLAIN: [[f32; 4]; 2] = [[0.00459, 0.04588, 0.00912, 0.00287], [0.11627, 0.02096, 0.08964, 0.02601]];
/// With no decay, the flow is even if the burst is given the energy of this many seconds, and each trip round the ring
/// that of its mean length.
pub const BURST_SECONDS: f32 = 0.068;
pub const TRIP_SECONDS: f32 = 0.195;

pub struct TailLines {
    /// The first set and the second, which are written together.
    pub front: [[DelayLine; 4]; 2],
    pub third: [DelayLine; 4],
    /// What goes into these is heard.
    pub last: [DelayLine; 4],
}

impl TailLines {
    pub fn new(rate: f32) -> Self {
        let set = |lengths: [f32; 4], more| lengths.map(|seconds| DelayLine::new((seconds * rate) as usize + 1 + more));
        let [first, last] = DAMPED.map(|lengths| set(lengths, Vibrato::widest(rate)));
        let [second, third] = PLAIN.map(|lengths| set(lengths, 0));
        Self { front: [first, second], third, last }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct LoopTuning {
    /// The lengths of the damped lines, in frames.
    lengths: [usize; LINES],
    absorption: Absorption,
    matrix: MixMatrix,
    /// The delays, gains and mix by which each set of plain lines is read.
    plain: [Scatter; 2],
}

#[derive(Clone, Copy, Default)]
pub struct LateTail {
    tuning: LoopTuning,
    state: AbsorptionState,
    vibrato: Vibrato,
    /// The energy that is heard in all, relative to that of the burst.
    pub energy: f32,
}

/// The part of the loop that each damped line's filter serves: the line itself, and for the first set the plain lines
/// after it. `lengths` are in seconds.
fn loop_parts(room: &Acoustics, lengths: [f32; LINES]) -> [LoopPart; LINES] {
    let plain = PLAIN.map(|set| set.map(|seconds| seconds * room.late_scale));
    let typical: f32 = plain.iter().map(|&set| room.as_one_delay(set)).sum();
    let shortest: f32 = plain.iter().map(|set| set.iter().copied().fold(f32::MAX, f32::min)).sum();
    // To stay stable, a boost is designed for the shortest paths, and scaled up so that all lines make up a mean trip.
    let more = TRIP_SECONDS * room.late_scale / (lengths.iter().sum::<f32>() / 4.0 + shortest);
    std::array::from_fn(|line| {
        let beyond = if line < 4 { 1.0 } else { 0.0 };
        let shortest = lengths[line] + beyond * shortest;
        LoopPart { cut: lengths[line] + beyond * typical, boost: more * shortest, shortest }
    })
}

impl LateTail {
    pub fn tune(&mut self, room: &Acoustics) {
        self.vibrato.tune(room);
        let length = |line: usize| room.frames(DAMPED.as_flattened()[line] * room.late_scale);
        let lengths = std::array::from_fn(|line| length(line).max(self.vibrato.reach() + 1));
        let seconds = lengths.map(|frames| frames as f32 / room.rate);
        let absorption = Absorption::new(room, seconds, loop_parts(room, seconds), &self.vibrato);
        let plain = PLAIN.map(|seconds| Scatter::new(room, seconds));

        let until_heard = room.mean_remaining(&seconds[..4]) * plain[0].energy * plain[1].energy;
        self.energy = until_heard / (1.0 - until_heard * room.mean_remaining(&seconds[4..]));
        self.tuning = LoopTuning { lengths, absorption, matrix: room.late_matrix, plain };
    }

    /// Whether there is nothing to fade between the two.
    pub fn sounds_like(&self, other: &Self) -> bool {
        self.tuning == other.tuning && self.vibrato.is_still() && other.vibrato.is_still()
    }

    /// The most frames that can be run at a time. A longer run would read samples that it has yet to write.
    pub fn longest_run(&self) -> usize {
        self.tuning.lengths.into_iter().fold(usize::MAX, usize::min) - self.vibrato.reach()
    }

    /// The stage that reads the second set (0) or the third (1).
    pub fn plain(&self, set: usize) -> &Scatter {
        &self.tuning.plain[set]
    }

    #[inline(always)]
    pub fn prefetch(&self, TailLines { front: [first, second], third, last }: &TailLines) {
        for (line, &length) in first.iter().chain(last).zip(&self.tuning.lengths) {
            line.prefetch(length);
        }
        first.iter().chain(second).for_each(|line| line.prefetch(0));
        self.plain(0).prefetch(second, third);
        self.plain(1).prefetch(third, last);
    }

    /// Takes the ends of the damped lines to the sets that follow them: the first set's to the second, and the last
    /// set's, with the burst, to the first. `absorbed` and `modulated` are scratch.
    pub fn absorb(
        &mut self,
        [first, second]: &mut [[DelayLine; 4]; 2],
        last: &[DelayLine; 4],
        burst: [&Span; 4],
        absorbed: &mut AbsorbedBlock,
        modulated: &mut [Block],
        frames: usize,
    ) {
        let LoopTuning { lengths, absorption, matrix, .. } = &self.tuning;
        let damped: [&DelayLine; LINES] =
            std::array::from_fn(|line| if line < 4 { &first[line] } else { &last[line - 4] });
        let ends: [&Span; LINES] = if self.vibrato.is_still() {
            std::array::from_fn(|line| damped[line].past(lengths[line]))
        } else {
            self.vibrato.run(&damped, lengths, modulated, frames);
            std::array::from_fn(|line| &modulated[line].0)
        };
        absorption.run(&mut self.state, ends, absorbed, frames);

        let matrix = *matrix;
        let first = next_spans(first);
        let second = next_spans(second);
        dispatch!(level(), move simd => for at in vectors(simd, frames) {
            let onward = matrix.apply(absorbed.set(simd, 0, at));
            let back = matrix.apply(absorbed.set(simd, 1, at));
            for channel in 0..4 {
                store(second[channel], at, onward[channel]);
                store(first[channel], at, denormals::flush_lanes(back[channel] + load(simd, burst[channel], at)));
            }
        });
    }
}
