//! What a trip along a line of the tail takes from each frequency. Run by the mixer.
//!
//! The filters are recursive, so they run across eight lines, one a lane, on four frames at a time.

use super::acoustics::Acoustics;
use super::delay_line::Span;
use super::parameters;
use crate::dispatch;
use crate::kernels::{BLOCK, Biquad, LANES, level, transpose_halves};
use fearless_simd::{f32x4, f32x8, prelude::*};
use std::f32::consts::PI;

const STEP: usize = 4;

type PerLine = [f32; LANES];

/// A block of eight lines, with a vector for each frame.
#[repr(align(64))]
pub struct AbsorbedBlock([PerLine; BLOCK]);

impl AbsorbedBlock {
    pub const SILENT: Self = Self([[0.0; LANES]; BLOCK]);

    /// A vector from frame `at` on of each of the first four lines, or of the last four.
    #[inline(always)]
    pub fn half<S: Simd>(&self, simd: S, half: usize, at: usize) -> [f32x8<S>; STEP] {
        let mut columns = [f32x8::splat(simd, 0.0); STEP];
        for (frame, column) in columns.iter_mut().enumerate() {
            let low = f32x4::from_slice(simd, &self.0[at + frame][half * STEP..][..STEP]);
            *column = low.combine(f32x4::from_slice(simd, &self.0[at + STEP + frame][half * STEP..][..STEP]));
        }
        transpose_halves(columns)
    }
}

/// A gain, a second-order high shelf and a first-order low shelf for each of eight lines.
///
/// The high shelf is the gain plus a filter of the sound's slope. That makes its gain in the bass exact at any rate,
/// which a loop that loses a hundredth of a decibel depends on.
#[derive(Clone, Default, PartialEq)]
#[repr(C, align(32))]
pub struct Absorption {
    gain: PerLine,
    zeros: [PerLine; 2],
    poles: [PerLine; 2],
    bass_gain: PerLine,
    bass_pole: PerLine,
}

/// The last sample and slope, the high shelf's last two values, and the bass.
#[derive(Clone, Default)]
#[repr(align(32))]
pub struct AbsorptionState([PerLine; 5]);

impl Absorption {
    /// For lines of these lengths in seconds, with a further `gain`.
    pub fn new(room: &Acoustics, lengths: &[f32], gain: f32) -> Self {
        let corner = (PI * (room.settings.float(parameters::LFREFERENCE) / room.rate).min(0.25)).tan();
        let mut lanes = Self::default();
        for (lane, &seconds) in lengths.iter().enumerate() {
            let low = room.low_gain(seconds).max(1e-4);
            let warped = corner / low.sqrt();
            let pole = (1.0 - warped) / (1.0 + warped);
            let direct = 1.0 + (low - 1.0) * (1.0 - pole) / 2.0;
            lanes.bass_pole[lane] = pole;
            lanes.bass_gain[lane] = (low / direct - 1.0) * (1.0 - pole);

            let gain = gain * direct * room.decay(seconds);
            let Biquad { b0, b2, a1, a2, .. } = room.high_shelf(seconds).into();
            lanes.gain[lane] = gain;
            (lanes.zeros[0][lane], lanes.zeros[1][lane]) = (gain * (b0 - 1.0), gain * (a2 - b2));
            (lanes.poles[0][lane], lanes.poles[1][lane]) = (-a1, -a2);
        }
        lanes
    }

    #[inline(never)]
    pub fn run(&self, memory: &mut AbsorptionState, input: [&Span; LANES], output: &mut AbsorbedBlock, frames: usize) {
        if self.bass_gain == [0.0; LANES] {
            memory.0[4] = [0.0; LANES];
            dispatch!(level(), simd => self.run_with::<_, false>(simd, memory, input, output, frames));
        } else {
            dispatch!(level(), simd => self.run_with::<_, true>(simd, memory, input, output, frames));
        }
    }

    #[inline(always)]
    fn run_with<S: Simd, const BASS: bool>(
        &self,
        simd: S,
        memory: &mut AbsorptionState,
        input: [&Span; LANES],
        output: &mut AbsorbedBlock,
        frames: usize,
    ) {
        let (filters, mut state) = (self.clone(), [f32x8::splat(simd, 0.0); 5]);
        for (state, lanes) in state.iter_mut().zip(&memory.0) {
            *state = f32x8::load_array_ref(simd, lanes);
        }
        let steps = frames.min(BLOCK) / STEP;
        for step in 0..steps {
            filters.step::<S, BASS>(&mut state, input, output, step * STEP, STEP);
        }
        if steps < BLOCK / STEP {
            filters.step::<S, BASS>(&mut state, input, output, steps * STEP, frames % STEP);
        }
        for (state, lanes) in state.iter().zip(&mut memory.0) {
            state.store_array(lanes);
        }
    }

    #[inline(always)]
    fn step<S: Simd, const BASS: bool>(
        &self,
        state: &mut [f32x8<S>; 5],
        input: [&Span; LANES],
        output: &mut AbsorbedBlock,
        at: usize,
        frames: usize,
    ) {
        let mut rows = [state[0]; STEP];
        for (line, row) in rows.iter_mut().enumerate() {
            let low = f32x4::from_slice(row.simd, &input[line][at..at + STEP]);
            *row = low.combine(f32x4::from_slice(row.simd, &input[line + STEP][at..at + STEP]));
        }
        let columns = transpose_halves(rows);
        for (frame, &column) in columns[..frames].iter().enumerate() {
            self.filter::<S, BASS>(state, column).store_array(&mut output.0[at + frame]);
        }
    }

    #[inline(always)]
    fn filter<S: Simd, const BASS: bool>(&self, state: &mut [f32x8<S>; 5], sample: f32x8<S>) -> f32x8<S> {
        let [last, last_slope, newer, older, bass] = *state;
        let slope = sample - last;
        let fed = slope.mul_add(self.zeros[0], last_slope * f32x8::load_array(sample.simd, self.zeros[1]));
        let shelf = newer.mul_add(self.poles[0], older.mul_add(self.poles[1], fed));
        let damped = sample.mul_add(self.gain, shelf);
        *state = [sample, slope, shelf, newer, if BASS { bass.mul_add(self.bass_pole, damped) } else { bass }];
        if BASS { bass.mul_add(self.bass_gain, damped) } else { damped }
    }
}
