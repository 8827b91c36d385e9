//! Holds a push stream's fill at a target by playing it a little faster or slower. Runs on the mixer's thread.
//!
//! It is a proportional-integral loop that starts quick, to catch a drift before the ring runs dry, and then slows,
//! so that the unevenness of the pushes is not heard as a wobble of pitch.

/// The most by which the speed differs from 1.
const MOST_CORRECTION: f32 = 0.01;
/// The loop's rate, in radians a second, is `QUICKNESS / (age + STARTING_AGE)`, down to `SLOWEST`.
const QUICKNESS: f32 = 3.0;
const STARTING_AGE: f32 = 5.0;
const SLOWEST: f32 = 0.12;
/// The fill is smoothed at this many times the loop's rate.
const SMOOTHING: f32 = 6.0;

pub(super) struct Drift {
    rate: f32,
    /// The seconds for which it has held the fill.
    age: f32,
    /// By how many seconds the fill is over the target.
    excess: f32,
    /// By how much the producer's clock is thought to be fast.
    estimate: f32,
    correction: f32,
}

impl Drift {
    pub fn new(rate: u32) -> Self {
        Self { rate: rate as f32, age: 0.0, excess: 0.0, estimate: 0.0, correction: 0.0 }
    }

    pub fn speed(&self) -> f32 {
        1.0 + self.correction
    }

    /// Makes it quick again, after an underrun.
    pub fn unsettle(&mut self) {
        self.age = 0.0;
    }

    /// Notes that `frames` are about to be taken from a ring that holds `fill`. A target of 0 turns it off.
    pub fn follow(&mut self, fill: usize, target: usize, frames: usize) {
        if target == 0 {
            *self = Self::new(self.rate as u32);
            return;
        }
        let seconds = frames as f32 / self.rate;
        let pace = (QUICKNESS / (self.age + STARTING_AGE)).max(SLOWEST);
        let excess = (fill as f32 - frames as f32 / 2.0 - target as f32) / self.rate;
        self.excess += (excess - self.excess) * (SMOOTHING * pace * seconds).min(1.0);
        let wanted = self.estimate + 2.0 * pace * self.excess;
        self.correction = wanted.clamp(-MOST_CORRECTION, MOST_CORRECTION);
        // While it is at its limit it learns nothing of the drift.
        if self.correction == wanted {
            self.estimate += 1.5 * pace * pace * self.excess * seconds;
            self.age += seconds;
        }
    }
}
