//! The device's clock.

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

    /// The time of the frame before that one. A gain that is ramped over `ahead` frames reaches its target on this
    /// frame.
    pub fn time_before(&self, ahead: usize) -> Duration {
        Self { frames: (self.frames + ahead as u64).saturating_sub(1), ..*self }.time(0)
    }

    /// The frames from now to the one nearest to `time`: negative if that is past.
    pub fn frames_until(&self, time: Duration) -> i64 {
        let frames =
            |span: Duration| ((span.as_nanos() * u128::from(self.rate) + NANOS / 2) / NANOS).min(1 << 62) as i64;
        frames(time.saturating_sub(self.base)) - frames(self.base.saturating_sub(time)) - self.frames as i64
    }
}
