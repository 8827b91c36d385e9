//! Follows how loud a sound is. Run by the mixer.
//!
//! The level moves once a period, which lets the samples in between be taken a vector at a time. Periods run on
//! across blocks.

use super::{Block, Floats, InstructionSet, denormals, level};
use crate::dispatch;
use fearless_simd::prelude::*;
use std::ops::Range;

#[derive(Clone, Copy, Default)]
pub struct EnvelopeFollower {
    level: f32,
    /// What a sample's distance above the level, and below it, adds to the next level.
    attack: f32,
    release: f32,
    /// The change that is due at the end of the period.
    due: f32,
    /// The length of a period, and how much of this one has passed, in frames.
    period: usize,
    elapsed: usize,
}

impl EnvelopeFollower {
    /// The short period and the long one, in frames: whole vectors, and whole steps of a `StateVariableFilter`.
    const PERIODS: [usize; 2] = [48, 96];
    /// The long period is used when both time constants are at least this many long periods.
    const SLOW: f32 = 20.0;

    /// Takes the time constants, in frames.
    pub fn tune(&mut self, attack: f32, release: f32) {
        let period = Self::PERIODS[usize::from(attack.min(release) >= Self::SLOW * Self::PERIODS[1] as f32)];
        if period != self.period {
            (self.period, self.elapsed, self.due) = (period, 0, 0.0);
        }
        let period = period as f32;
        [self.attack, self.release] = [attack, release].map(|frames| -(-period / frames).exp_m1() / period);
    }

    pub fn level(&self) -> f32 {
        self.level
    }

    pub fn period(&self) -> usize {
        self.period
    }

    /// The frames of this period that have been followed.
    pub fn elapsed(&self) -> usize {
        self.elapsed
    }

    /// Follows `frames` as far as the end of the period, and returns those that it took.
    pub fn follow(&mut self, samples: &Block, frames: Range<usize>) -> Range<usize> {
        let taken = frames.start..frames.end.min(frames.start + self.period - self.elapsed);
        self.due += dispatch!(level(), simd => self.pull(simd, samples, taken.clone()));
        self.elapsed += taken.len();
        if self.elapsed == self.period {
            *self = Self { level: denormals::flush(self.level + self.due).max(0.0), due: 0.0, elapsed: 0, ..*self };
        }
        taken
    }

    #[inline(always)]
    fn pull<S: InstructionSet>(&self, simd: S, samples: &Block, frames: Range<usize>) -> f32 {
        let (lanes, zero) = (S::Floats::counting(simd), S::Floats::splat(simd, 0.0));
        let (mut sum, mut left) = (zero, S::Floats::splat(simd, frames.len() as f32));
        for at in frames.step_by(S::LANES) {
            let distance = lanes.simd_lt(left).select(samples.load(simd, at).abs() - self.level, zero);
            sum += distance.max(0.0).mul_add(self.attack, distance.min(0.0) * self.release);
            left -= S::LANES as f32;
        }
        sum.reduce_sum()
    }
}
