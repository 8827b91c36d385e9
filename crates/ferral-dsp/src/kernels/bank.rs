//! Second-order filters side by side, one a lane.

use super::across::{load_run, store_run};
use super::{BLOCK, Biquad, Block, Floats, InstructionSet, MAX_LANES, NEGLIGIBLE};
use fearless_simd::{Simd, f32x8, prelude::*};
use std::ops::Range;

/// The most filters that run side by side.
const FILTERS: usize = MAX_LANES;

/// The last two inputs and outputs of a filter. Direct form I takes a change of coefficients without a jump.
pub type FilterMemory = [f32; 4];

/// The filters of one block. Coefficients move from those at its start to those at its end.
#[repr(align(64))]
pub struct FilterBank {
    from: [[f32; FILTERS]; 5],
    to: [[f32; FILTERS]; 5],
    memory: [[f32; FILTERS]; 4],
}

impl FilterBank {
    pub const FILTERS: usize = FILTERS;

    /// Every lane passes its signal unchanged.
    pub const PASSING: Self = {
        let mut terms = [[0.0; FILTERS]; 5];
        terms[0] = [1.0; FILTERS];
        Self { from: terms, to: terms, memory: [[0.0; FILTERS]; 4] }
    };

    #[inline(always)]
    pub fn load(&mut self, lane: usize, from: &Biquad, to: &Biquad, memory: &FilterMemory) {
        for (terms, filter) in [(&mut self.from, from), (&mut self.to, to)] {
            for (term, value) in terms.iter_mut().zip([filter.b0, filter.b1, filter.b2, -filter.a1, -filter.a2]) {
                term[lane] = value;
            }
        }
        for (row, value) in self.memory.iter_mut().zip(memory) {
            row[lane] = *value;
        }
    }

    #[inline(always)]
    pub fn memory(&self, lane: usize) -> FilterMemory {
        [self.memory[0][lane], self.memory[1][lane], self.memory[2][lane], self.memory[3][lane]]
    }

    /// Filters `frames` of the first `count` signals in place, and of those in the vector's spare lanes.
    /// The frames start at a multiple of four, and `count` is at most `S::LANES`.
    #[inline(always)]
    pub fn run<S: InstructionSet>(&mut self, simd: S, signals: &mut [Block], count: usize, frames: Range<usize>) {
        if S::LANES > 8 && count > 8 {
            self.run_lanes::<S, S::Floats>(simd, signals, frames);
        } else {
            self.run_lanes::<S, f32x8<S>>(simd, signals, frames);
        }
    }

    #[inline(always)]
    fn run_lanes<S: Simd, V: Floats<S>>(&mut self, simd: S, signals: &mut [Block], frames: Range<usize>) {
        let signals = &mut signals[..V::LEN];
        let end = frames.end.min(BLOCK);
        let zero = V::splat(simd, 0.0);
        let (mut terms, mut strides, mut memory) = ([zero; 5], [zero; 5], [zero; 4]);
        for k in 0..5 {
            terms[k] = V::load(simd, &self.from[k], 0);
            strides[k] = (V::load(simd, &self.to[k], 0) - terms[k]) * (frames.len().div_ceil(4) as f32).recip();
        }
        for (memory, row) in memory.iter_mut().zip(&self.memory) {
            *memory = V::load(simd, row, 0);
        }
        for run in frames.start / 4..end / 4 {
            four_frames(simd, signals, run, 4, &mut terms, &strides, &mut memory);
        }
        if !end.is_multiple_of(4) {
            four_frames(simd, signals, end / 4, end % 4, &mut terms, &strides, &mut memory);
        }
        for (memory, row) in memory.iter().zip(&mut self.memory) {
            memory.abs().simd_lt(NEGLIGIBLE).select(zero, *memory).store(row, 0);
        }
    }
}

/// Filters the first `count` frames of one run of four.
#[inline(always)]
fn four_frames<S: Simd, V: Floats<S>>(
    simd: S,
    signals: &mut [Block],
    run: usize,
    count: usize,
    terms: &mut [V; 5],
    strides: &[V; 5],
    memory: &mut [V; 4],
) {
    for (term, stride) in terms.iter_mut().zip(strides) {
        *term += *stride;
    }
    let (mut frames, [b0, b1, b2, c1, c2]) = (load_run::<S, V>(simd, signals, run), *terms);
    for (index, frame) in frames.iter_mut().enumerate() {
        if index < count {
            // The newest output comes in last, so that one multiply-add separates it from the next.
            let [x1, x2, y1, y2] = *memory;
            let y = c1.mul_add(y1, c2.mul_add(y2, b0.mul_add(*frame, b1.mul_add(x1, b2 * x2))));
            (*memory, *frame) = ([*frame, x1, y, y1], y);
        }
    }
    store_run(signals, run, frames);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dispatch;
    use crate::kernels::Section;

    #[test]
    fn a_filter_comes_to_exact_rest_with_no_flushing_to_zero() {
        let mut bank = FilterBank::PASSING;
        for (lane, gain) in [0.001, 0.1, 0.9, 3.16].into_iter().enumerate() {
            let high = Section::high_shelf(gain, 0.1.into(), 1.0).into();
            let low = Section::low_shelf(gain, 0.005.into(), 1.0).into();
            bank.load(lane, &high, &high, &[1.0, -1.0, 0.5, 0.3]);
            bank.load(lane + 4, &low, &low, &[1.0, -1.0, 0.5, 0.3]);
        }
        for _ in 0..10 {
            let mut signals = [Block::SILENT; 8];
            dispatch!(crate::kernels::level(), simd => bank.run(simd, &mut signals, 8, 0..BLOCK));
        }
        assert_eq!(bank.memory, [[0.0; _]; 4]);
    }

    #[inline(always)]
    fn run_all<S: InstructionSet>(
        simd: S,
        bank: &mut FilterBank,
        signals: &mut [Block; FILTERS],
        frames: usize,
    ) -> usize {
        bank.run(simd, signals, S::LANES, 0..frames);
        S::LANES
    }

    #[test]
    fn each_lane_follows_its_own_recurrence_across_blocks() {
        let filter = |lane: usize| Biquad::from(Section::high_shelf(0.1 + 0.1 * lane as f32, 0.1.into(), 1.0));
        let input = |lane: usize, frame: usize| ((frame * frame + 7 * lane) % 23) as f32 / 23.0 - 0.5;
        for level in crate::kernels::VectorLevel::all() {
            let (mut bank, mut expected, mut done) = (FilterBank::PASSING, [[0.0; 4]; FILTERS], 0);
            (0..FILTERS).for_each(|lane| bank.load(lane, &filter(lane), &filter(lane), &[0.0; 4]));
            for frames in [1, 7, BLOCK, 30] {
                let mut signals: [Block; FILTERS] =
                    std::array::from_fn(|lane| Block(std::array::from_fn(|frame| input(lane, done + frame))));
                let lanes = dispatch!(level, simd => run_all(simd, &mut bank, &mut signals, frames));
                for (lane, frame) in (0..lanes).flat_map(|lane| (0..frames).map(move |frame| (lane, frame))) {
                    let (Biquad { b0, b1, b2, a1, a2 }, [x1, x2, y1, y2]) = (filter(lane), expected[lane]);
                    let x = input(lane, done + frame);
                    let y = b0 * x + b1 * x1 + b2 * x2 - a1 * y1 - a2 * y2;
                    expected[lane] = [x, x1, y, y1];
                    assert!((signals[lane][frame] - y).abs() < 1e-5, "lane {lane}, frame {}", done + frame);
                }
                done += frames;
            }
        }
    }
}
