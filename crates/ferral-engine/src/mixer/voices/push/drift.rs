//! Holds a push stream's fill at a target by playing it a little faster or slower. Runs on the mixer's thread.
//!
//! It is a proportional-integral loop that starts quick, to catch a drift before the ring runs dry, and then slows,
//! so that the unevenness of the pushes is not heard as a wobble of pitch.
//!
//! A stream starts on the arrival of a packet, so its mean fill starts about half a packet off the target. That is no
//! drift, and a loop that took it for one would start each phrase out of tune. So this *offset* is measured first.
//! The loop answers only to what changes from there, and the offset is worked off too slowly to be heard.

/// The most by which the speed differs from 1.
const MOST_CORRECTION: f32 = 0.01;
/// The loop's rate, in radians a second, is `QUICKNESS / (age + STARTING_AGE)`, down to `SLOWEST`.
const QUICKNESS: f32 = 3.0;
const STARTING_AGE: f32 = 5.0;
const SLOWEST: f32 = 0.12;
/// The rate is also at most this divided by the target in seconds: a large target means uneven packets, and no hurry.
const URGENCY: f32 = 0.015;
/// The fill is smoothed at this many times the loop's rate.
const SMOOTHING: f32 = 6.0;

/// The offset is measured for this many times the target, which is several packets.
const MEASURED_TARGETS: f32 = 10.0;
/// The time constant with which the offset is worked off, in seconds.
const EASING_SECONDS: f32 = 8.0;
/// Working it off changes the speed by at most this much for each second since the start, up to `MOST_EASING`: 5 cents.
const EASING_GROWTH: f32 = 0.0004;
const MOST_EASING: f32 = 0.003;

#[derive(Default)]
pub(super) struct Drift {
    rate: f32,
    /// The seconds for which it has held the fill.
    age: f32,
    /// The seconds since the sound last started.
    flowed: f32,
    /// By how many seconds the fill is still over the target because of how it started.
    offset: f32,
    /// By how many more seconds it is over, smoothed. This is the loop's error.
    excess: f32,
    /// By how much the producer's clock is thought to be fast. This is the loop's integral term.
    estimate: f32,
    /// What is added to a speed of 1.
    correction: f32,
}

impl Drift {
    pub fn new(rate: u32) -> Self {
        Self { rate: rate as f32, ..Self::default() }
    }

    pub fn speed(&self) -> f32 {
        1.0 + self.correction
    }

    /// Makes it quick again, after an underrun.
    pub fn unsettle(&mut self) {
        self.age = 0.0;
        self.start_over();
    }

    /// The fill has jumped, and says nothing of the drift. It plays at the producer's pace, and measures a new offset.
    pub fn start_over(&mut self) {
        self.flowed = 0.0;
        self.offset = 0.0;
        self.excess = 0.0;
        self.correction = self.estimate.clamp(-MOST_CORRECTION, MOST_CORRECTION);
    }

    /// Notes that `frames` are about to be taken from a ring that holds `fill`. A target of 0 turns it off.
    pub fn follow(&mut self, fill: usize, target: usize, frames: usize) {
        if target == 0 {
            *self = Self::new(self.rate as u32);
            return;
        }
        let seconds = frames as f32 / self.rate;
        let target_seconds = target as f32 / self.rate;
        let over_target = (fill as f32 - frames as f32 / 2.0) / self.rate - target_seconds;
        let is_measuring = self.flowed < MEASURED_TARGETS * target_seconds.min(0.1);
        self.flowed += seconds;
        if is_measuring {
            self.offset += (over_target - self.offset) * seconds / self.flowed;
            return;
        }

        let most_easing = (EASING_GROWTH * self.flowed).min(MOST_EASING);
        let easing = (self.offset / EASING_SECONDS).clamp(-most_easing, most_easing);
        self.offset -= easing * seconds;

        let pace = (QUICKNESS / (self.age + STARTING_AGE)).min(URGENCY / target_seconds).max(SLOWEST);
        self.excess += (over_target - self.offset - self.excess) * (SMOOTHING * pace * seconds).min(1.0);
        let wanted = self.estimate + easing + 2.0 * pace * self.excess;
        self.correction = wanted.clamp(-MOST_CORRECTION, MOST_CORRECTION);
        // Anti-windup: the integral stands still while the correction is at its limit.
        if self.correction == wanted {
            self.estimate += 1.5 * pace * pace * self.excess * seconds;
            self.age += seconds;
        }
    }
}
