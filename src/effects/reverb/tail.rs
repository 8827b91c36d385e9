//! The tail: a feedback delay network of sixteen lines. Run by the mixer.
//!
//! The lines stand in a square. What comes out of them is absorbed, mixed along the rows and then along the columns,
//! and goes back in one place further on, together with the burst.

use super::absorption::{Absorption, Memory};
use super::acoustics::Acoustics;
use super::line::{Line, Rotation, Span, load, load_all, store};
use super::vibrato::Vibrato;
use crate::dsp::{Block, LANES, level, vectors};
use fearless_simd::dispatch;

pub const LINES: usize = 16;
/// In seconds, in the largest room. Together they give two resonances every three hertz.
const LENGTHS: [f32; LINES] = [
    0.02213, 0.06089, 0.03347, 0.04651, //
    0.05023, 0.03109, 0.06577, 0.02411, //
    0.03617, 0.04297, 0.02053, 0.07057, //
    0.05569, 0.02633, 0.03943, 0.02879,
];

#[derive(Clone, Default, PartialEq)]
struct Network {
    lengths: [usize; LINES],
    absorption: [Absorption; LINES / LANES],
    rotation: Rotation,
}

#[derive(Clone, Default)]
pub struct Tail {
    network: Network,
    memory: [Memory; LINES / LANES],
    vibrato: Vibrato,
    /// What `heard` gives in all, less the burst, against the energy of the burst.
    pub energy: f32,
}

impl Tail {
    pub fn lines(rate: f32) -> [Line; LINES] {
        LENGTHS.map(|seconds| Line::new((seconds * rate) as usize + 1 + Vibrato::widest(rate)))
    }

    /// The lines whose input is the tail that is heard, with the burst added to it.
    pub fn heard(lines: &[Line; LINES]) -> &[Line; 4] {
        lines.first_chunk().expect("there are more than four lines")
    }

    pub fn tune(&mut self, room: &Acoustics) {
        self.vibrato.tune(room);
        let lengths = LENGTHS.map(|seconds| room.frames(seconds * room.loop_scale).max(self.vibrato.reach() + 1));
        let seconds = lengths.map(|frames| frames as f32 / room.rate);
        let rotation = Rotation::new(room.diffusion);
        let absorption = std::array::from_fn(|half| {
            Absorption::new(room, &seconds[half * LANES..][..LANES], rotation.gain().powi(-2))
        });
        self.network = Network { lengths, absorption, rotation };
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

    pub fn run(
        &mut self,
        burst: [&Span; 4],
        lines: &mut [Line; LINES],
        scratch: &mut [[Block; LINES]; 2],
        frames: usize,
    ) {
        let (Network { lengths, absorption, rotation }, [absorbed, swung]) = (&self.network, scratch);
        let still = self.vibrato.is_still();
        if !still {
            self.vibrato.run(lines, lengths, swung, frames);
        }
        for (half, output) in absorbed.as_chunks_mut().0.iter_mut().enumerate() {
            let ends = std::array::from_fn(|lane| {
                let line = half * LANES + lane;
                if still { lines[line].past(lengths[line]) } else { &swung[line].0 }
            });
            absorption[half].run(&mut self.memory[half], *rotation, ends, output, frames);
        }
        feed_back(*rotation, absorbed, burst, lines, frames);
    }
}

#[inline(never)]
fn feed_back(
    rotation: Rotation,
    absorbed: &[Block; LINES],
    burst: [&Span; 4],
    lines: &mut [Line; LINES],
    frames: usize,
) {
    dispatch!(level(), simd => for column in 0..4 {
        let input = std::array::from_fn(|row| &absorbed[4 * row + (column + 3) % 4].0);
        let places = [column, column + 4, column + 8, column + 12];
        let output = lines.get_disjoint_mut(places).expect("the rows differ").map(Line::next);
        for at in vectors(frames) {
            let ([a, b, c, d], burst) = (rotation.apply(load_all(simd, input, at)), load(simd, burst[column], at));
            for (row, sound) in [d + burst, a - burst, b + burst, c + burst].into_iter().enumerate() {
                store(output[row], at, sound);
            }
        }
    });
}
