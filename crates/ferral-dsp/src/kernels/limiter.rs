//! A look-ahead limiter. Below full scale it only delays. Runs on the mixer's thread.
//!
//! How it lets go depends on how long the overload has lasted. After one short peak, such as a shot, it holds for 10 ms
//! and is back in a few more, so that the music does not pump. As peaks keep coming it holds longer and releases more
//! slowly, so that the gain does not follow the waveform of loud bass and distort it.

use super::level;
use crate::dispatch;

/// The seconds by which the gain starts down before a peak.
const LOOK_AHEAD: f32 = 0.001;
/// The seconds for which the gain stays down after a lone peak, and at most. The second is longer than the period of the
/// lowest tone.
const SHORTEST_HOLD: f32 = 0.01;
const LONGEST_HOLD: f32 = 0.04;
/// Peaks that are no more seconds apart than this belong to one overload.
const LONGEST_GAP: f32 = 0.055;
/// Decibels a second, after a lone peak and after a long overload.
const FASTEST_RELEASE: f32 = 300.0;
const SLOWEST_RELEASE: f32 = 40.0;
/// The seconds of overload that halve the speed of the release.
const HALF_SPEED_AFTER: f32 = 0.12;
/// A peak that comes this near to needing the present gain renews the hold. Within the look-ahead, the mean gain cannot
/// rise by as much, so a peak that does not renew it stays under full scale.
const NEAR: f32 = 1.02;
/// Nothing is turned down further, so that the sound is back within two seconds of any accident.
const LEAST_GAIN: f32 = 1e-4;

/// The gain that the peaks so far ask for, before it is smoothed. Times are in frames.
#[derive(Clone, Copy)]
struct GainComputer {
    rate: f32,
    gain: f32,
    since_peak: u32,
    /// From the first peak of this overload to the latest.
    overload: u32,
    /// The hold, and the factor by which the gain rises in each frame after it. Both follow from `overload`.
    hold: u32,
    release: f32,
}

impl GainComputer {
    /// Takes the greatest magnitude in the next frame.
    #[inline(always)]
    fn step(&mut self, peak: f32) -> f32 {
        let level = peak * self.gain;
        if level * NEAR > 1.0 && (level > 1.0 || self.gain < 1.0) {
            self.renew_hold();
            if level > 1.0 {
                self.gain = peak.recip().max(LEAST_GAIN);
            }
        } else if self.since_peak > self.hold {
            self.gain = (self.gain * self.release).min(1.0);
        }
        self.since_peak = self.since_peak.saturating_add(1);
        self.gain
    }

    #[inline(always)]
    fn renew_hold(&mut self) {
        let continues = self.since_peak as f32 <= LONGEST_GAP * self.rate;
        self.overload = if continues { self.overload.saturating_add(self.since_peak) } else { 0 };
        self.since_peak = 0;
        let seconds = self.overload as f32 / self.rate;
        self.hold = ((SHORTEST_HOLD + 0.5 * seconds).min(LONGEST_HOLD) * self.rate) as u32;
        let decibels = (FASTEST_RELEASE / (1.0 + (seconds / HALF_SPEED_AFTER).powi(2))).max(SLOWEST_RELEASE);
        self.release = 1.0 + decibels * (std::f32::consts::LN_10 / 20.0) / self.rate;
    }
}

pub struct Limiter {
    computer: GainComputer,
    /// The gains that the last frames asked for, whose mean is applied.
    asked: Box<[f32]>,
    oldest: usize,
    /// By how much those fall short of 1, together.
    shortfall: f64,
    /// The frames until all of `asked` is 1 again.
    busy: usize,
}

impl Limiter {
    pub fn new(rate: u32) -> Self {
        let rate = rate as f32;
        Self {
            computer: GainComputer { rate, gain: 1.0, since_peak: u32::MAX, overload: 0, hold: 0, release: 1.0 },
            asked: vec![1.0; (LOOK_AHEAD * rate).round() as usize + 1].into(),
            oldest: 0,
            shortfall: 0.0,
            busy: 0,
        }
    }

    /// The frames by which it delays.
    pub fn latency(&self) -> usize {
        self.asked.len() - 1
    }

    pub fn is_idle(&self) -> bool {
        self.busy == 0
    }

    /// In place of `limit`, while it is idle and the sound is under full scale.
    #[inline]
    pub fn skip(&mut self, frames: usize) {
        self.computer.since_peak = self.computer.since_peak.saturating_add(frames as u32);
    }

    /// `samples` are interleaved: `latency` frames held over from the last block, then `frames` new ones whose greatest
    /// magnitude is `peak`. The first `frames` are limited in place. Returns the least gain applied.
    #[inline]
    pub fn limit(&mut self, samples: &mut [f32], channels: usize, frames: usize, peak: f32) -> f32 {
        if self.is_idle() && peak <= 1.0 {
            self.skip(frames);
            1.0
        } else {
            self.limit_loud(samples, channels, frames)
        }
    }

    #[inline(never)]
    fn limit_loud(&mut self, samples: &mut [f32], channels: usize, frames: usize) -> f32 {
        dispatch!(narrow level(), _simd => match channels {
            2 => self.turn_down(samples, 2, frames),
            _ => self.turn_down(samples, channels, frames),
        })
    }

    #[inline(always)]
    fn turn_down(&mut self, samples: &mut [f32], channels: usize, frames: usize) -> f32 {
        let held = self.latency() * channels;
        let mean = (self.asked.len() as f64).recip();
        // Copies stay in registers.
        let Self { mut computer, mut oldest, mut shortfall, mut busy, .. } = *self;
        let mut least = 1f32;
        for first in (0..frames).map(|frame| frame * channels) {
            let peak = samples[first + held..][..channels]
                .iter()
                .fold(0.0, |most, x| if x.abs() > most { x.abs() } else { most });
            let gain = computer.step(peak);
            shortfall += f64::from(std::mem::replace(&mut self.asked[oldest], gain)) - f64::from(gain);
            oldest = if oldest + 1 == self.asked.len() { 0 } else { oldest + 1 };
            busy = if gain < 1.0 { self.asked.len() } else { busy.saturating_sub(1) };
            let applied = (1.0 - shortfall * mean) as f32;
            least = if applied < least { applied } else { least };
            samples[first..][..channels].iter_mut().for_each(|sample| *sample = (*sample * applied).clamp(-1.0, 1.0));
        }
        self.computer = computer;
        self.oldest = oldest;
        self.shortfall = shortfall;
        self.busy = busy;
        least
    }
}
