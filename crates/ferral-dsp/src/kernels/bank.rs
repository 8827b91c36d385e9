//! Eight second-order filters side by side, one a lane: a recursive filter vectorises across signals, not along them.

use super::shuffle::transpose_halves;
use super::{BLOCK, Biquad, Block, NEGLIGIBLE};
use fearless_simd::{Simd, f32x4, f32x8, prelude::*};
use std::ops::Range;

/// The filters that run side by side.
const FILTERS: usize = 8;

/// The last two inputs and outputs of a filter. This form takes a change of coefficients without a jump.
pub type FilterMemory = [f32; 4];

/// The filters of one block. Coefficients move from those at its start to those at its end.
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

    /// Filters `frames` of each signal in place. They start at a multiple of four.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, signals: &mut [Block; FILTERS], frames: Range<usize>) {
        let end = frames.end.min(BLOCK);
        let zero = f32x8::splat(simd, 0.0);
        let (mut terms, mut strides, mut memory) = ([zero; 5], [zero; 5], [zero; 4]);
        for k in 0..5 {
            terms[k] = f32x8::load_array_ref(simd, &self.from[k]);
            strides[k] =
                (f32x8::load_array_ref(simd, &self.to[k]) - terms[k]) * (frames.len().div_ceil(4) as f32).recip();
        }
        for (memory, row) in memory.iter_mut().zip(&self.memory) {
            *memory = f32x8::load_array_ref(simd, row);
        }
        for quad in frames.start / 4..end / 4 {
            four_frames(simd, signals, quad, 4, &mut terms, &strides, &mut memory);
        }
        if !end.is_multiple_of(4) {
            four_frames(simd, signals, end / 4, end % 4, &mut terms, &strides, &mut memory);
        }
        for (memory, row) in memory.iter().zip(&mut self.memory) {
            memory.abs().simd_lt(NEGLIGIBLE).select(zero, *memory).store_array(row);
        }
    }
}

/// Filters the first `count` frames of one run of four.
#[inline(always)]
fn four_frames<S: Simd>(
    simd: S,
    signals: &mut [Block; FILTERS],
    quad: usize,
    count: usize,
    terms: &mut [f32x8<S>; 5],
    strides: &[f32x8<S>; 5],
    memory: &mut [f32x8<S>; 4],
) {
    let mut rows = [terms[0]; 4];
    for (k, row) in rows.iter_mut().enumerate() {
        let (low, high) = (&signals[k].as_chunks().0[quad], &signals[k + 4].as_chunks().0[quad]);
        *row = f32x4::load_array_ref(simd, low).combine(f32x4::load_array_ref(simd, high));
    }
    for (term, stride) in terms.iter_mut().zip(strides) {
        *term += *stride;
    }
    let (mut frames, [b0, b1, b2, c1, c2]) = (transpose_halves(rows), *terms);
    for (index, frame) in frames.iter_mut().enumerate() {
        if index < count {
            // The newest output comes in last, so that one multiply-add separates it from the next.
            let [x1, x2, y1, y2] = *memory;
            let y = c1.mul_add(y1, c2.mul_add(y2, b0.mul_add(*frame, b1.mul_add(x1, b2 * x2))));
            (*memory, *frame) = ([*frame, x1, y, y1], y);
        }
    }
    for (k, row) in transpose_halves(frames).into_iter().enumerate() {
        let (low, high) = row.split();
        low.store_array(&mut signals[k].as_chunks_mut().0[quad]);
        high.store_array(&mut signals[k + 4].as_chunks_mut().0[quad]);
    }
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
            let mut signals = [Block::SILENT; _];
            dispatch!(crate::kernels::level(), simd => bank.run(simd, &mut signals, 0..BLOCK));
        }
        assert_eq!(bank.memory, [[0.0; _]; 4]);
    }

    #[test]
    fn each_lane_follows_its_own_recurrence_across_blocks() {
        let filter = |lane: usize| Biquad::from(Section::high_shelf(0.1 + 0.1 * lane as f32, 0.1.into(), 1.0));
        let input = |lane: usize, frame: usize| ((frame * frame + 7 * lane) % 23) as f32 / 23.0 - 0.5;
        for level in [crate::kernels::VectorLevel::best(), crate::kernels::VectorLevel::BASELINE] {
            let (mut bank, mut expected, mut done) = (FilterBank::PASSING, [[0.0; 4]; FILTERS], 0);
            (0..FILTERS).for_each(|lane| bank.load(lane, &filter(lane), &filter(lane), &[0.0; 4]));
            for frames in [1, 7, BLOCK, 30] {
                let mut signals =
                    std::array::from_fn(|lane| Block(std::array::from_fn(|frame| input(lane, done + frame))));
                dispatch!(level, simd => bank.run(simd, &mut signals, 0..frames));
                for (lane, frame) in (0..FILTERS).flat_map(|lane| (0..frames).map(move |frame| (lane, frame))) {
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
