//! The absorption filters of the tail's damped lines, which give each frequency its decay time. Run by the mixer.
//!
//! The filters are recursive, so they run across eight lines, one a lane, on four frames at a time.

use super::acoustics::{Acoustics, LoopPart};
use super::delay_line::Span;
use super::parameters;
use super::vibrato::Vibrato;
use crate::dispatch;
use crate::kernels::{BLOCK, Biquad, Floats, InstructionSet, boxed_array, denormals, level, transpose_quads};
use fearless_simd::{f32x4, f32x8, prelude::*};
use std::f32::consts::{PI, TAU};

/// The number of damped lines.
pub const LINES: usize = 8;
/// The frames that are transposed at a time, and the lines in a set.
const STEP: usize = 4;
/// The low-pass is fitted to the treble's loss at this many hertz, and at half as many.
const TREBLE: f32 = 12_000.0;

type PerLine = [f32; LINES];

/// One frame of the eight lines.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct AbsorbedFrame(PerLine);

/// What comes out of the filters in one block.
pub struct AbsorbedBlock(Box<[AbsorbedFrame; BLOCK]>);

impl AbsorbedBlock {
    pub fn silent() -> Self {
        Self(boxed_array(AbsorbedFrame([0.0; LINES])))
    }

    /// A vector from frame `at` on of each of the first four lines, or of the last four.
    #[inline(always)]
    pub fn set<S: InstructionSet>(&self, simd: S, set: usize, at: usize) -> [S::Floats; STEP] {
        let mut columns = [S::Floats::splat(simd, 0.0); STEP];
        for (frame, column) in columns.iter_mut().enumerate() {
            *column = S::Floats::from_quads(
                #[inline(always)]
                |quad| f32x4::from_slice(simd, &self.0[at + STEP * quad + frame].0[set * STEP..][..STEP]),
            );
        }
        transpose_quads(columns)
    }
}

/// For each of eight lines: a gain, a second-order high shelf for `DECAY_HFRATIO`, a first-order low-pass for the loss
/// that every room has in the treble, and a first-order low shelf for `DECAY_LFRATIO`.
///
/// The high shelf is the gain plus a filter of the sound's *slope*, the difference between two samples. That makes its
/// gain in the bass exact at any rate, which matters in a loop that loses only a hundredth of a decibel.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C, align(32))]
pub struct Absorption {
    gain: PerLine,
    shelf_zeros: [PerLine; 2],
    shelf_poles: [PerLine; 2],
    treble_zero: PerLine,
    treble_pole: PerLine,
    bass_gain: PerLine,
    bass_pole: PerLine,
}

/// The past values that the filters need, as `V`s: arrays between blocks, and vectors within one.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct AbsorptionState<V = PerLine> {
    input: V,
    slope: V,
    /// What the high shelf added to the last frame, and to the one before.
    shelf: [V; 2],
    /// The low-pass's last input and output.
    shelved: V,
    dulled: V,
    bass: V,
}

impl AbsorptionState {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> AbsorptionState<f32x8<S>> {
        AbsorptionState {
            input: f32x8::load_array(simd, self.input),
            slope: f32x8::load_array(simd, self.slope),
            shelf: [f32x8::load_array(simd, self.shelf[0]), f32x8::load_array(simd, self.shelf[1])],
            shelved: f32x8::load_array(simd, self.shelved),
            dulled: f32x8::load_array(simd, self.dulled),
            bass: f32x8::load_array(simd, self.bass),
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, state: AbsorptionState<f32x8<S>>) {
        let [newer, older] = denormals::flush_pair(state.shelf);
        *self = Self {
            input: state.input.to_array(),
            slope: state.slope.to_array(),
            shelf: [newer.to_array(), older.to_array()],
            shelved: state.shelved.to_array(),
            dulled: denormals::flush_lanes(state.dulled).to_array(),
            bass: denormals::flush_lanes(state.bass).to_array(),
        };
    }
}

/// The filter y = x + zero x1 + pole y1.
struct FirstOrderLowPass {
    zero: f32,
    pole: f32,
}

impl FirstOrderLowPass {
    /// Fits one to the share of power that is to be left at `top`, a fraction of the rate, and at half of that.
    fn fit(top: f32, power_at: impl Fn(f32) -> f32) -> Self {
        // With u = 1 - cos ω, the power against that at 0 Hz is (1 - a u) / (1 + b u). So each frequency gives one
        // equation, a + power b = (1 - power) / u.
        let equation = |frequency: f32| {
            let power = power_at(frequency).min(1.0);
            (power, (1.0 - power) / (1.0 - (TAU * frequency).cos()))
        };
        let (low_power, low_sum) = equation(0.5 * top);
        let (high_power, high_sum) = equation(top);
        let b = (low_sum - high_sum) / (low_power - high_power).max(1e-6);
        // At a = 1/2 the zero lies at half the rate, and can do no more. The pole then does the rest.
        let a = (low_sum - low_power * b).clamp(0.0, 0.49);
        let (power, sum) = equation(0.9 * top);
        let root = |factor: f32| {
            let half_rate_gain = (1.0 + 2.0 * factor).sqrt();
            (half_rate_gain - 1.0) / (half_rate_gain + 1.0)
        };
        Self { zero: -root(-a), pole: root(((sum - a) / power).max(-a)) }
    }

    fn gain_in_the_bass(&self) -> f32 {
        (1.0 + self.zero) / (1.0 - self.pole)
    }
}

impl Absorption {
    /// Designs the filters for lines of these `lengths` in seconds. A line's gain is the decay over its own length,
    /// divided by the gain of the matrix that follows. Its shelves and low-pass serve its whole part of the loop, and
    /// allow for the treble that the interpolation of `vibrato` loses.
    pub fn new(room: &Acoustics, lengths: PerLine, parts: [LoopPart; LINES], vibrato: &Vibrato) -> Self {
        let bass_corner = (PI * (room.settings.float(parameters::LFREFERENCE) / room.rate).min(0.25)).tan();
        let mut filters = Self::default();
        for (line, length) in lengths.into_iter().enumerate() {
            let part = parts[line];

            let low = room.low_gain(part);
            let warped = bass_corner / low.sqrt();
            let pole = (1.0 - warped) / (1.0 + warped);
            let direct = 1.0 + (low - 1.0) * (1.0 - pole) / 2.0;
            filters.bass_pole[line] = pole;
            filters.bass_gain[line] = (low / direct - 1.0) * (1.0 - pole);

            let treble = FirstOrderLowPass::fit((TREBLE / room.rate).min(0.3), |frequency| {
                (room.treble_gain(frequency * room.rate, part.cut) / vibrato.mean_gain(frequency)).powi(2)
            });
            filters.treble_zero[line] = treble.zero;
            filters.treble_pole[line] = treble.pole;

            let gain = room.decay(length) * direct / (treble.gain_in_the_bass() * room.late_matrix.gain());
            let Biquad { b0, b2, a1, a2, .. } = room.high_shelf(part).into();
            filters.gain[line] = gain;
            filters.shelf_zeros[0][line] = gain * (b0 - 1.0);
            filters.shelf_zeros[1][line] = gain * (a2 - b2);
            filters.shelf_poles[0][line] = -a1;
            filters.shelf_poles[1][line] = -a2;
        }
        filters
    }

    #[inline(never)]
    pub fn run(&self, state: &mut AbsorptionState, input: [&Span; LINES], output: &mut AbsorbedBlock, frames: usize) {
        let output = &mut *output.0;
        if self.bass_gain == [0.0; LINES] {
            state.bass = [0.0; LINES];
            dispatch!(narrow level(), simd => self.run_with::<_, false>(simd, state, input, output, frames));
        } else {
            dispatch!(narrow level(), simd => self.run_with::<_, true>(simd, state, input, output, frames));
        }
    }

    #[inline(always)]
    fn run_with<S: Simd, const BASS: bool>(
        &self,
        simd: S,
        stored: &mut AbsorptionState,
        input: [&Span; LINES],
        output: &mut [AbsorbedFrame; BLOCK],
        frames: usize,
    ) {
        // A copy cannot be changed by the stores to `output`, so it may stay in registers.
        let filters = *self;
        let mut state = stored.load(simd);
        let steps = frames.min(BLOCK) / STEP;
        for step in 0..steps {
            filters.step::<S, BASS>(&mut state, input, output, step * STEP, STEP);
        }
        if steps < BLOCK / STEP {
            filters.step::<S, BASS>(&mut state, input, output, steps * STEP, frames % STEP);
        }
        stored.store(state);
    }

    #[inline(always)]
    fn step<S: Simd, const BASS: bool>(
        &self,
        state: &mut AbsorptionState<f32x8<S>>,
        input: [&Span; LINES],
        output: &mut [AbsorbedFrame; BLOCK],
        at: usize,
        frames: usize,
    ) {
        let mut rows = [state.input; STEP];
        for (line, row) in rows.iter_mut().enumerate() {
            let low = f32x4::from_slice(row.simd, &input[line][at..at + STEP]);
            *row = low.combine(f32x4::from_slice(row.simd, &input[line + STEP][at..at + STEP]));
        }
        let columns = transpose_quads(rows);
        for (frame, &column) in columns[..frames].iter().enumerate() {
            self.filter::<S, BASS>(state, column).store_array(&mut output[at + frame].0);
        }
    }

    #[inline(always)]
    fn filter<S: Simd, const BASS: bool>(&self, state: &mut AbsorptionState<f32x8<S>>, input: f32x8<S>) -> f32x8<S> {
        let last = *state;
        let slope = input - last.input;
        let fed = slope.mul_add(self.shelf_zeros[0], last.slope * f32x8::load_array(input.simd, self.shelf_zeros[1]));
        let shelf = last.shelf[0].mul_add(self.shelf_poles[0], last.shelf[1].mul_add(self.shelf_poles[1], fed));
        let shelved = input.mul_add(self.gain, shelf);
        let dulled = last.dulled.mul_add(self.treble_pole, last.shelved.mul_add(self.treble_zero, shelved));
        let bass = if BASS { last.bass.mul_add(self.bass_pole, dulled) } else { last.bass };
        *state = AbsorptionState { input, slope, shelf: [shelf, last.shelf[0]], shelved, dulled, bass };
        if BASS { last.bass.mul_add(self.bass_gain, dulled) } else { dulled }
    }
}
