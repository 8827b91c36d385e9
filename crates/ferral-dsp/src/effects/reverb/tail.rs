//! The tail: a feedback delay network of sixteen lines. Run by the mixer.
//!
//! What comes out of the lines is absorbed, mixed in two sets of eight, and goes back in together with the burst.
//! Half of each set goes to the lines of the other, so that in two trips every line reaches every other.

use super::absorption::{AbsorbedBlock, Absorption, AbsorptionState};
use super::acoustics::Acoustics;
use super::delay_line::{DelayLine, MixMatrix, Span, load, store};
use super::vibrato::Vibrato;
use crate::dispatch;
use crate::kernels::{Block, LANES, level, vectors};
use fearless_simd::Simd;

pub const LINES: usize = 16;
/// In seconds, in the largest room. Together they give two resonances every three hertz.
const LENGTHS: [f32; LINES] = [
    0.02213, 0.06089, 0.03347, 0.04651, //
    0.05023, 0.03109, 0.06577, 0.02411, //
    0.03617, 0.04297, 0.02053, 0.07057, //
    0.05569, 0.02633, 0.03943, 0.02879,
];

/// Which of its eight lines each result of a mix goes to. With no diffusion this chains the lines into long loops,
/// on which every fourth is heard.
const ROUTE: [usize; LANES] = [2, 3, 4, 5, 6, 7, 1, 0];
/// The lines of a mix that take the burst upside down. The first two, which are heard, do not.
const INVERTED: [bool; LANES] = [false, false, true, false, false, true, false, true];

#[derive(Clone, Default, PartialEq)]
struct LoopTuning {
    lengths: [usize; LINES],
    absorption: [Absorption; LINES / LANES],
    matrix: MixMatrix,
}

#[derive(Clone, Default)]
pub struct LateTail {
    network: LoopTuning,
    memory: [AbsorptionState; LINES / LANES],
    vibrato: Vibrato,
    /// What `heard` gives in all, less the burst, against the energy of the burst.
    pub energy: f32,
}

impl LateTail {
    pub fn lines(rate: f32) -> [DelayLine; LINES] {
        LENGTHS.map(|seconds| DelayLine::new((seconds * rate) as usize + 1 + Vibrato::widest(rate)))
    }

    /// The lines whose input is the tail that is heard, with the burst added to it.
    pub fn heard(lines: &[DelayLine; LINES]) -> &[DelayLine; 4] {
        lines.first_chunk().expect("there are more than four lines")
    }

    pub fn tune(&mut self, room: &Acoustics) {
        self.vibrato.tune(room);
        let lengths = LENGTHS.map(|seconds| room.frames(seconds * room.loop_scale).max(self.vibrato.reach() + 1));
        let seconds = lengths.map(|frames| frames as f32 / room.rate);
        let matrix = MixMatrix::new(room.diffusion);
        let absorption = std::array::from_fn(|half| {
            Absorption::new(room, &seconds[half * LANES..][..LANES], matrix.gain().powf(-1.5))
        });
        self.network = LoopTuning { lengths, absorption, matrix };
        let kept = seconds.iter().map(|&seconds| room.remaining(seconds)).sum::<f32>() / LINES as f32;
        self.energy = kept / (1.0 - kept);
    }

    /// Whether there is nothing to fade between the two.
    pub fn sounds_like(&self, other: &Self) -> bool {
        self.network == other.network && self.vibrato.is_still() && other.vibrato.is_still()
    }

    /// The most frames that can be run at a time: more would need what they themselves put in the lines.
    pub fn longest_run(&self) -> usize {
        self.network.lengths.into_iter().fold(usize::MAX, usize::min) - self.vibrato.reach()
    }

    /// `swung` is scratch.
    pub fn run(
        &mut self,
        burst: [&Span; 4],
        lines: &mut [DelayLine; LINES],
        absorbed: &mut [AbsorbedBlock; 2],
        swung: &mut [Block; LINES],
        frames: usize,
    ) {
        let (LoopTuning { lengths, absorption, matrix }, still) = (&self.network, self.vibrato.is_still());
        if !still {
            self.vibrato.run(lines, lengths, swung, frames);
        }
        for (group, output) in absorbed.iter_mut().enumerate() {
            let mut ends = [burst[0]; LANES];
            for (end, line) in ends.iter_mut().zip(group * LANES..) {
                *end = if still { lines[line].past(lengths[line]) } else { &swung[line].0 };
            }
            absorption[group].run(&mut self.memory[group], ends, output, frames);
        }
        let [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = lines;
        let first = [a.next(), b.next(), e.next(), f.next(), i.next(), j.next(), m.next(), n.next()];
        let second = [c.next(), d.next(), g.next(), h.next(), k.next(), l.next(), o.next(), p.next()];
        dispatch!(level(), simd => {
            feed_back(simd, *matrix, absorbed, 0, [burst[0], burst[1]], first, frames);
            feed_back(simd, *matrix, absorbed, 1, [burst[2], burst[3]], second, frames);
        });
    }
}

/// Mixes one half of each group of eight lines into `output`.
#[inline(always)]
fn feed_back<S: Simd>(
    simd: S,
    matrix: MixMatrix,
    absorbed: &[AbsorbedBlock; 2],
    half: usize,
    burst: [&Span; 2],
    output: [&mut Span; LANES],
    frames: usize,
) {
    for at in vectors(frames) {
        let first = matrix.apply(absorbed[0].half(simd, half, at));
        let second = matrix.apply(absorbed[1].half(simd, half, at));
        let burst = [load(simd, burst[0], at), load(simd, burst[1], at)];
        for row in 0..4 {
            let pair = matrix.turn(first[row], second[row]);
            for (sound, place) in [(pair.0, ROUTE[row]), (pair.1, ROUTE[row + 4])] {
                let sound = if INVERTED[place] { sound - burst[place % 2] } else { sound + burst[place % 2] };
                store(output[place], at, sound);
            }
        }
    }
}
