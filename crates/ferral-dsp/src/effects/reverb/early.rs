//! The early reflections: taps on the sound that has entered the room. Run by the mixer.
//!
//! Each corner's first tap is on its own line, which keeps the source's direction. Its four later taps are on each
//! corner's line in turn, so they have no direction.

use super::acoustics::Acoustics;
use super::delay_line::{DelayLine, load};
use super::parameters;
use crate::dispatch;
use crate::effects::field::Field;
use crate::kernels::{level, vectors};
use fearless_simd::prelude::*;

const TAPS: usize = 5;
/// The seconds after the reflections' delay at which each corner sounds, in the largest room.
const TIMES: [[f32; TAPS]; 4] = [
    [0.0000, 0.0303, 0.0587, 0.0797, 0.1153],
    [0.0047, 0.0367, 0.0527, 0.0907, 0.1069],
    [0.0131, 0.0257, 0.0647, 0.0851, 0.1249],
    [0.0091, 0.0413, 0.0487, 0.0739, 0.1009],
];
const SIGNS: [[f32; TAPS]; 4] = [
    [1.0, 1.0, -1.0, 1.0, 1.0],
    [1.0, -1.0, 1.0, 1.0, -1.0],
    [1.0, 1.0, 1.0, -1.0, -1.0],
    [1.0, -1.0, -1.0, -1.0, 1.0],
];
/// No tap is later than this.
pub const LONGEST: f32 = 0.125;
/// The later reflections together have the energy that is left after this long, in the largest room.
const MEAN_PATH: f32 = 0.065;

#[derive(Clone, Copy, Default)]
pub struct EarlyReflections {
    delays: [[usize; TAPS]; 4],
    /// The gain of each corner's first tap is always 1.
    gains: [[f32; TAPS]; 4],
}

impl EarlyReflections {
    pub fn tune(&mut self, room: &Acoustics) {
        let first = room.settings.float(parameters::REFLECTIONS_DELAY);
        for corner in 0..4 {
            self.delays[corner] = TIMES[corner].map(|seconds| room.frames(first + seconds * room.early_scale));
            let mut gains = TIMES[corner].map(|seconds| room.decay(seconds * room.early_scale));
            let energy: f32 = gains[1..].iter().map(|gain| gain * gain).sum();
            let scale = (room.remaining(MEAN_PATH * room.size) / energy).sqrt();
            gains.iter_mut().zip(SIGNS[corner]).for_each(|(gain, sign)| *gain *= sign * scale);
            gains[0] = 1.0;
            self.gains[corner] = gains;
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, entered: &[DelayLine; 4]) {
        for (corner, delays) in self.delays.iter().enumerate() {
            entered[corner].prefetch(0);
            for (tap, &delay) in delays.iter().enumerate() {
                entered[(corner + tap) % 4].prefetch(delay);
            }
        }
    }

    #[inline(never)]
    pub fn run(&self, entered: &[DelayLine; 4], output: &mut Field, frames: usize) {
        dispatch!(level(), simd => for (corner, output) in output.iter_mut().enumerate() {
            let gains = self.gains[corner];
            let mut taps = [entered[corner].past(0); TAPS];
            for (tap, span) in taps.iter_mut().enumerate() {
                *span = entered[(corner + tap) % 4].past(self.delays[corner][tap] + frames);
            }
            for at in vectors(simd, frames) {
                let mut sum = load(simd, taps[0], at);
                for tap in 1..TAPS {
                    sum = load(simd, taps[tap], at).mul_add(gains[tap], sum);
                }
                output.store(at, sum);
            }
        });
    }
}
