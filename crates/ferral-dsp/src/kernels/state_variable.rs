//! A second-order filter that vectorises along time, for the few channels of an effect. Run by the mixer.
//!
//! Six samples and two states make one vector, and so do the six outputs and the next states: a step is one 8 × 8
//! matrix. The states are those of a state-variable filter, which keep their meaning when the design changes.

use super::{BLOCK, Block, Corner, MAX_LANES, Section, denormals, level};
use crate::dispatch;
use fearless_simd::{f32x8, prelude::*};
use std::ops::Range;

/// The rows and the columns of the matrix.
const ORDER: usize = 8;
/// The samples in a step.
const STEP: usize = ORDER - 2;

/// One design, run on `CHANNELS` channels.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct StateVariableFilter<const CHANNELS: usize> {
    /// What each of a step's samples and states adds to its outputs and next states.
    columns: [[f32; ORDER]; ORDER],
    /// The same for a single sample, by row.
    rows: [[f32; 3]; 3],
    states: [[f32; 2]; CHANNELS],
}

impl<const CHANNELS: usize> Default for StateVariableFilter<CHANNELS> {
    /// Silent until it is tuned.
    fn default() -> Self {
        Self { columns: [[0.0; ORDER]; ORDER], rows: [[0.0; 3]; 3], states: [[0.0; 2]; CHANNELS] }
    }
}

#[allow(clippy::needless_range_loop, reason = "loops of a constant count are unrolled in every profile")]
impl<const CHANNELS: usize> StateVariableFilter<CHANNELS> {
    /// Takes a new design, and keeps the states.
    pub fn tune(&mut self, section: Section) {
        self.rows = rows(section);
        self.columns = columns(&self.rows);
    }

    /// Filters a run of frames. The vector of `output` after it is silenced.
    #[inline(never)]
    pub fn run(&mut self, input: &[Block; CHANNELS], output: &mut [Block; CHANNELS], frames: Range<usize>) {
        dispatch!(narrow level(), simd => self.run_with(simd, input, output, frames));
    }

    #[inline(always)]
    fn run_with<S: Simd>(
        &mut self,
        simd: S,
        input: &[Block; CHANNELS],
        output: &mut [Block; CHANNELS],
        frames: Range<usize>,
    ) {
        let (at, end) = (frames.start.min(BLOCK), frames.end.min(BLOCK));
        let whole = at + end.saturating_sub(at) / STEP * STEP;
        let mut states = self.states;
        if CHANNELS == 1 {
            self.step_alone(simd, &input[0], &mut output[0], &mut states[0], at..whole);
        } else {
            self.step_together(simd, input, output, &mut states, at..whole);
        }
        for at in whole..end {
            for channel in 0..CHANNELS {
                (output[channel][at], states[channel]) = tick(&self.rows, input[channel][at], states[channel]);
            }
        }
        for channel in output {
            channel[end..end + MAX_LANES].fill(0.0);
        }
        self.states = states.map(|pair| pair.map(denormals::flush));
    }

    /// A copy cannot be changed by the stores to the output, so it stays in registers.
    #[inline(always)]
    fn column_vectors<S: Simd>(&self, simd: S) -> [f32x8<S>; ORDER] {
        let mut vectors = [f32x8::splat(simd, 0.0); ORDER];
        for column in 0..ORDER {
            vectors[column] = f32x8::load_array_ref(simd, &self.columns[column]);
        }
        vectors
    }

    /// What a step's even samples add to its outputs and next states, or with `half` 1 its odd ones.
    #[inline(always)]
    fn forced<S: Simd>(columns: &[f32x8<S>; ORDER], input: &Block, at: usize, half: usize) -> f32x8<S> {
        let mut sum = columns[half] * input[at + half];
        for lane in [half + 2, half + 4] {
            sum = columns[lane].mul_add(input[at + lane], sum);
        }
        sum
    }

    /// A step leaves its states in the last two lanes. Spreading them from there over a vector takes the fewest
    /// instructions, and the other channels hide its latency.
    #[inline(always)]
    fn step_together<S: Simd>(
        &self,
        simd: S,
        input: &[Block; CHANNELS],
        output: &mut [Block; CHANNELS],
        states: &mut [[f32; 2]; CHANNELS],
        Range { start: mut at, end }: Range<usize>,
    ) {
        let (columns, end) = (self.column_vectors(simd), end.min(BLOCK));
        let mut latest = [f32x8::splat(simd, 0.0); CHANNELS];
        for channel in 0..CHANNELS {
            let [first, second] = states[channel];
            latest[channel] = f32x8::load_array(simd, [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, first, second]);
        }
        while at + STEP <= end {
            for channel in 0..CHANNELS {
                let [.., first, second] = latest[channel].to_array();
                let mut halves = [f32x8::splat(simd, first), f32x8::splat(simd, second)];
                for half in 0..2 {
                    halves[half] =
                        halves[half].mul_add(columns[STEP + half], Self::forced(&columns, &input[channel], at, half));
                }
                latest[channel] = halves[0] + halves[1];
                output[channel].store(at, latest[channel]);
            }
            at += STEP;
        }
        for channel in 0..CHANNELS {
            let [.., first, second] = latest[channel].to_array();
            states[channel] = [first, second];
        }
    }

    /// One channel has nothing to hide that latency, so each state is worked out again in a whole vector of its own.
    #[inline(always)]
    fn step_alone<S: Simd>(
        &self,
        simd: S,
        input: &Block,
        output: &mut Block,
        state: &mut [f32; 2],
        Range { start: mut at, end }: Range<usize>,
    ) {
        let (columns, end) = (self.column_vectors(simd), end.min(BLOCK));
        let [.., from_first, from_second] = columns;
        let (mut first, mut second) = (f32x8::splat(simd, state[0]), f32x8::splat(simd, state[1]));
        while at + STEP <= end {
            let forced = Self::forced(&columns, input, at, 0) + Self::forced(&columns, input, at, 1);
            output.store(at, first.mul_add(from_first, second.mul_add(from_second, forced)));
            (first, second) = (
                first.mul_add(from_first[STEP], second.mul_add(from_second[STEP], forced[STEP])),
                first.mul_add(from_first[STEP + 1], second.mul_add(from_second[STEP + 1], forced[STEP + 1])),
            );
            at += STEP;
        }
        // The lanes are equal. Indexing one would make the compiler keep it apart, and spread it again in every step.
        *state = [first.reduce_max(), second.reduce_max()];
    }
}

/// The output and the next states, for one sample.
#[inline(always)]
fn tick(rows: &[[f32; 3]; 3], sample: f32, [first, second]: [f32; 2]) -> (f32, [f32; 2]) {
    let row = |n: usize| rows[n][0] * sample + rows[n][1] * first + rows[n][2] * second;
    (row(0), [row(1), row(2)])
}

/// Two trapezoidal integrators in a loop. Each signal in it is a weighting of the sample and the two states.
#[inline]
fn rows(Section { centre: Corner(gain), damping, mix }: Section) -> [[f32; 3]; 3] {
    let scale = (1.0 + gain * (damping + gain)).recip();
    let mut rows = [[0.0; 3]; 3];
    for (n, [sample, first, second]) in [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].into_iter().enumerate() {
        let high = scale * (sample - (damping + gain) * first - second);
        let band = gain * high + first;
        let low = gain * band + second;
        rows[0][n] = (mix[0] * high + mix[1] * band + mix[2] * low) as f32;
        rows[1][n] = (gain * high + band) as f32;
        rows[2][n] = (gain * band + low) as f32;
    }
    rows
}

/// The responses over a step to an impulse at each sample, and to each state.
#[inline]
fn columns(rows: &[[f32; 3]; 3]) -> [[f32; ORDER]; ORDER] {
    let mut columns = [[0.0; ORDER]; ORDER];
    let mut states = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
    for age in 0..STEP {
        let response;
        (response, states[0]) = tick(rows, f32::from(age == 0), states[0]);
        for start in 0..STEP - age {
            columns[start][start + age] = response;
        }
        columns[STEP - 1 - age][STEP..].copy_from_slice(&states[0]);
        for state in 0..2 {
            (columns[STEP + state][age], states[1 + state]) = tick(rows, 0.0, states[1 + state]);
        }
    }
    for state in 0..2 {
        columns[STEP + state][STEP..].copy_from_slice(&states[1 + state]);
    }
    columns
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::Biquad;

    #[test]
    fn it_is_the_direct_form_however_the_block_is_cut() {
        compare::<1>();
        compare::<4>();
    }

    fn compare<const CHANNELS: usize>() {
        let section = Section::peak(2.0, 0.03.into(), 0.4);
        let input = std::array::from_fn(|channel| Block(std::array::from_fn(|n| ((n * n + channel) as f32).sin())));
        let (mut filter, mut output) = (StateVariableFilter::default(), [Block::SILENT; CHANNELS]);
        filter.tune(section);
        for frames in [0..1, 1..7, 7..30, 30..BLOCK] {
            filter.run(&input, &mut output, frames);
        }

        let Biquad { b0, b1, b2, a1, a2 } = section.into();
        let [mut x1, mut x2, mut y1, mut y2] = [0.0; 4];
        for (&x, &heard) in input[CHANNELS - 1].iter().zip(&output[CHANNELS - 1][..BLOCK]) {
            let y = b0 * x + b1 * x1 + b2 * x2 - a1 * y1 - a2 * y2;
            assert!((heard - y).abs() < 1e-4, "{heard} is not {y}");
            [x1, x2, y1, y2] = [x, x1, y, y1];
        }
    }
}
