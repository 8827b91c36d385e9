//! The length of a device's buffer: it grows while the stream keeps running out, and comes back down afterwards.

use std::time::{Duration, Instant};

/// The buffer grows after this many underruns. Those within a second of the last that counted are not counted.
const UNDERRUNS_TO_GROW: u32 = 3;
/// After this long without an underrun, the count starts again.
const FORGOTTEN_AFTER: Duration = Duration::from_secs(20);
/// The factor by which the buffer grows or shrinks.
const STEP: f64 = 1.5;
const LARGEST: Duration = Duration::from_millis(250);
/// The time without underruns after which the buffer takes a step down. Each step down that has to be taken back
/// makes it four times as long, so that a machine that needs a long buffer is seldom tried with a short one.
const FIRST_CALM: Duration = Duration::from_secs(10);
const LONGEST_CALM: Duration = Duration::from_secs(640);
/// Where a step down would leave a gap in the sound, it waits this many times as long for a silence.
const WAITS_FOR_SILENCE: u32 = 6;

pub struct BufferTuner {
    shortest: Duration,
    may_change: bool,
    /// How often `shortest` has been lengthened by `STEP`.
    steps: i32,
    underruns: u32,
    last_counted: Option<Instant>,
    calm_since: Instant,
    calm_needed: Duration,
    last_step_was_down: bool,
}

impl BufferTuner {
    pub fn new(shortest: Duration, may_change: bool, now: Instant) -> Self {
        Self {
            shortest,
            may_change,
            steps: 0,
            underruns: 0,
            last_counted: None,
            calm_since: now,
            calm_needed: FIRST_CALM,
            last_step_was_down: false,
        }
    }

    pub fn length(&self) -> Duration {
        if self.steps == 0 { self.shortest } else { self.shortest.mul_f64(STEP.powi(self.steps)).min(LARGEST) }
    }

    /// Returns whether the buffer has grown.
    pub fn note_underrun(&mut self, now: Instant) -> bool {
        self.calm_since = now;
        let since_last = self.last_counted.map_or(Duration::MAX, |last| now - last);
        if since_last < Duration::from_secs(1) {
            return false;
        }
        self.underruns = if since_last < FORGOTTEN_AFTER { self.underruns + 1 } else { 1 };
        self.last_counted = Some(now);
        if self.underruns < UNDERRUNS_TO_GROW || !self.may_change || self.length() >= LARGEST {
            return false;
        }
        if std::mem::take(&mut self.last_step_was_down) {
            self.calm_needed = (4 * self.calm_needed).min(LONGEST_CALM);
        }
        self.underruns = 0;
        self.steps += 1;
        true
    }

    /// Returns whether the buffer has shrunk. `is_seamless` says that nobody would hear that.
    pub fn note_calm(&mut self, now: Instant, is_seamless: bool) -> bool {
        let needed = if is_seamless { self.calm_needed } else { WAITS_FOR_SILENCE * self.calm_needed };
        if self.steps == 0 || now - self.calm_since < needed {
            return false;
        }
        self.steps -= 1;
        self.calm_since = now;
        self.last_step_was_down = true;
        true
    }

    /// Whether all is as it was before any underrun.
    pub fn has_recovered(&self, now: Instant) -> bool {
        self.steps == 0 && now - self.calm_since > 3 * self.calm_needed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The buffer's milliseconds in each second, on a machine that runs out once a second below those that it `needs`.
    fn lengths(seconds: u64, is_seamless: bool, needs: impl Fn(u64) -> u128) -> Vec<u128> {
        let start = Instant::now();
        let mut tuner = BufferTuner::new(Duration::from_millis(32), true, start);
        let step = |second| {
            let now = start + Duration::from_secs(second);
            match tuner.length().as_millis() < needs(second) {
                true => tuner.note_underrun(now),
                false => tuner.note_calm(now, is_seamless),
            };
            tuner.length().as_millis()
        };
        (0..seconds).map(step).collect()
    }

    #[test]
    fn the_buffer_comes_back_down_after_a_busy_spell() {
        let busy_at_first = |second| if second < 30 { 1000 } else { 0 };
        let seamless = lengths(100, true, busy_at_first);
        assert_eq!([1, 2, 29, 99].map(|second| seamless[second]), [32, 48, 250, 32]);
        let audible = lengths(400, false, busy_at_first);
        assert_eq!([80, 399].map(|second| audible[second]), [250, 32]);
    }

    #[test]
    fn a_machine_that_needs_a_long_buffer_is_seldom_tried_with_a_short_one() {
        let hour = lengths(3600, true, |_| 60);
        assert!(hour.iter().filter(|&&length| length < 60).count() < 40);
    }
}
