//! The device's clock, and changes that are scheduled on it.

use std::time::Duration;

const NANOS: u128 = 1_000_000_000;

/// Counts the frames rendered. The time is worked out from the count, so it never drifts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    /// The time at which the rate last changed.
    base: Duration,
    frames: u64,
    rate: u32,
}

impl Clock {
    pub fn new(base: Duration, rate: u32) -> Self {
        Self { base, frames: 0, rate }
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }

    pub fn advance(&mut self, frames: usize) {
        self.frames += frames as u64;
    }

    /// The time of the frame that lies `ahead` of the next one to be rendered.
    pub fn time(&self, ahead: usize) -> Duration {
        let frames = self.frames + ahead as u64;
        let rate = u64::from(self.rate);
        self.base + Duration::new(frames / rate, (frames % rate * NANOS as u64 / rate) as u32)
    }

    /// The frames from now to the one nearest to `time`: negative if that is past.
    pub fn frames_until(&self, time: Duration) -> i64 {
        let frames =
            |span: Duration| ((span.as_nanos() * u128::from(self.rate) + NANOS / 2) / NANOS).min(1 << 62) as i64;
        frames(time.saturating_sub(self.base)) - frames(self.base.saturating_sub(time)) - self.frames as i64
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curve {
    Linear,
    /// Equal ratios in equal times. An end at zero counts as `Ramp::FLOOR` times the other end until it is reached.
    Exponential,
}

/// A value that goes from `from` to `to`, neither of them negative, between two times of the device's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ramp {
    pub from: f32,
    pub to: f32,
    pub start: Duration,
    pub end: Duration,
    pub curve: Curve,
}

impl Ramp {
    /// -80 dB.
    pub const FLOOR: f32 = 1e-4;

    pub fn at(&self, time: Duration) -> f32 {
        if time >= self.end {
            return self.to;
        }
        if time <= self.start {
            return self.from;
        }
        self.along((time - self.start).div_duration_f32(self.end - self.start))
    }

    /// The value when `share` of the ramp, between 0 and 1, has passed.
    pub(crate) fn along(&self, share: f32) -> f32 {
        let floor = self.from.max(self.to) * Self::FLOOR;
        if self.curve == Curve::Linear || floor <= f32::MIN_POSITIVE {
            return self.from + (self.to - self.from) * share;
        }
        let from = self.from.max(floor);
        let to = self.to.max(floor);
        from * (to / from).powf(share)
    }
}
