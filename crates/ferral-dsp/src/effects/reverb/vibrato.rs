//! The EAX reverb's modulation: the tail's damped lines stretch and shrink together. Run by the mixer.

use super::acoustics::Acoustics;
use super::delay_line::{DelayLine, load};
use super::parameters;
use crate::dispatch;
use crate::kernels::{Block, Floats, Oscillator, Wave, level, vectors};
use fearless_simd::prelude::*;

/// The most seconds by which a line strays from its length.
const WIDEST: f32 = 0.0015;
/// The same as a fraction of the modulation's period. It bends the pitch by 6% a line, so that within a vector the
/// delay changes by less than a frame.
const STEEPEST: f32 = 0.009;
/// The four taps of a cubic, and one more for the lanes whose delay has passed a whole frame.
const TAPS: usize = 5;

#[derive(Clone, Copy, Default)]
pub struct Vibrato {
    oscillator: Oscillator,
    /// How far each line's delay goes to either side of its length, in frames.
    swing: f32,
}

impl Vibrato {
    /// The most frames to either side of its length at which a line is ever read.
    pub fn widest(rate: f32) -> usize {
        (WIDEST * rate) as usize + TAPS
    }

    pub fn tune(&mut self, room: &Acoustics) {
        let period = room.settings.float(parameters::MODULATION_TIME);
        self.oscillator.tune(Wave::Sine, (period * room.rate).recip(), 1.0);
        self.swing = room.settings.float(parameters::MODULATION_DEPTH) * WIDEST.min(STEEPEST * period) * room.rate;
    }

    pub fn is_still(&self) -> bool {
        self.swing == 0.0
    }

    /// The most frames to either side of its length at which a line is read now.
    pub fn reach(&self) -> usize {
        if self.is_still() { 0 } else { self.swing as usize + TAPS }
    }

    /// The gain of the interpolation at `frequency`, a fraction of the sample rate, averaged over the sweep.
    pub fn mean_gain(&self, frequency: f32) -> f32 {
        let angle = std::f32::consts::PI * frequency;
        let halfway = (9.0 * angle.cos() - (3.0 * angle).cos()) / 8.0;
        // The loss is greatest halfway between two samples, and its mean over a whole frame is 8/15 of that.
        halfway.powf(8.0 / 15.0 * self.swing.min(1.0))
    }

    /// Reads the ends of lines of these lengths.
    #[inline(never)]
    pub fn run(&mut self, lines: &[&DelayLine], lengths: &[usize], output: &mut [Block], frames: usize) {
        let mut wave = Block::SILENT;
        let reach = self.reach();
        self.oscillator.fill(0.0, &mut wave, frames);
        self.oscillator.advance(frames);
        dispatch!(level(), simd => for at in vectors(simd, frames) {
            // Where each lane reads, in frames after the oldest place that the sweep can reach.
            let places = wave.load(simd, at).mul_add(self.swing, reach as f32);
            let first = places.reduce_min() as usize - 1;
            let mut weights = [places; TAPS];
            for (tap, weight) in weights.iter_mut().enumerate() {
                *weight = catmull_rom((places - (first + tap) as f32).abs());
            }
            for ((line, length), output) in lines.iter().zip(lengths).zip(&mut *output) {
                let samples = line.past(length + reach - first - at);
                let mut sum = load(simd, samples, 0) * weights[0];
                for (tap, &weight) in weights.iter().enumerate().skip(1) {
                    sum = load(simd, samples, tap).mul_add(weight, sum);
                }
                output.store(at, sum);
            }
        });
    }
}

/// The weight of a sample at a distance in frames. The interpolation's gain is never above 1.
#[inline(always)]
fn catmull_rom<S: Simd, V: Floats<S>>(distance: V) -> V {
    let rest = (-distance + 2.0).max(0.0);
    let near = distance.mul_add(1.5, -2.5).mul_add(distance * distance, 1.0);
    distance.simd_lt(1.0).select(near, rest * rest * rest.mul_add(0.5, -0.5))
}
