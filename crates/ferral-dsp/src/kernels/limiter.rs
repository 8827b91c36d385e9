//! A look-ahead limiter. Below full scale it only delays. Runs on the mixer's thread.

/// The time by which the gain starts down before a peak.
const LOOK_AHEAD: f32 = 0.001;
/// The time for which the gain stays down after one: longer than the lowest tone's period, so that it does not distort.
const HOLD: f32 = 0.04;
/// Decibels a second.
const RELEASE: f32 = 40.0;
/// A peak that comes this near to needing the present gain renews the hold. The release must take longer than the
/// look-ahead to cover it.
const NEAR: f32 = 1.02;
/// Nothing is turned down further, so that the sound is back within two seconds of any accident.
const LEAST_GAIN: f32 = 1e-4;

pub struct Limiter {
    /// The gains that the last frames asked for, whose mean is applied.
    asked: Box<[f32]>,
    oldest: usize,
    /// By how much those fall short of 1, together.
    shortfall: f64,
    gain: f32,
    hold: u32,
    hold_frames: u32,
    release: f32,
    /// The frames until all of `asked` is 1 again.
    busy: usize,
}

impl Limiter {
    pub fn new(rate: u32) -> Self {
        let frames = |seconds: f32| (seconds * rate as f32).round() as u32;
        Self {
            asked: vec![1.0; frames(LOOK_AHEAD) as usize + 1].into(),
            oldest: 0,
            shortfall: 0.0,
            gain: 1.0,
            hold: 0,
            hold_frames: frames(HOLD),
            release: 10f32.powf(RELEASE / 20.0 / rate as f32),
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

    /// `samples` are interleaved: `latency` frames held over from the last block, then new ones whose greatest
    /// magnitude is `peak`. As many from the front are made ready to leave. Returns the least gain applied.
    #[inline]
    pub fn limit(&mut self, samples: &mut [f32], channels: usize, peak: f32) -> f32 {
        match channels {
            _ if self.is_idle() && peak <= 1.0 => 1.0,
            2 => self.turn_down(samples, 2),
            _ => self.turn_down(samples, channels),
        }
    }

    #[inline(always)]
    fn turn_down(&mut self, samples: &mut [f32], channels: usize) -> f32 {
        let (held, mean) = (self.latency() * channels, (self.asked.len() as f64).recip());
        let Self { mut oldest, mut shortfall, mut gain, mut hold, mut busy, .. } = *self;
        let mut least = 1f32;
        for first in (0..samples.len() - held).step_by(channels) {
            let peak = samples[first + held..][..channels]
                .iter()
                .fold(0.0, |most, x| if x.abs() > most { x.abs() } else { most });
            if peak * gain * NEAR > 1.0 {
                hold = self.hold_frames;
                gain = if peak * gain > 1.0 { peak.recip().max(LEAST_GAIN) } else { gain };
            } else if hold > 0 {
                hold -= 1;
            } else {
                gain = (gain * self.release).min(1.0);
            }
            shortfall += f64::from(std::mem::replace(&mut self.asked[oldest], gain)) - f64::from(gain);
            oldest = if oldest + 1 == self.asked.len() { 0 } else { oldest + 1 };
            busy = if gain < 1.0 { self.asked.len() } else { busy.saturating_sub(1) };
            let applied = (1.0 - shortfall * mean) as f32;
            least = if applied < least { applied } else { least };
            samples[first..][..channels].iter_mut().for_each(|sample| *sample = (*sample * applied).clamp(-1.0, 1.0));
        }
        (self.oldest, self.shortfall, self.gain, self.hold, self.busy) = (oldest, shortfall, gain, hold, busy);
        least
    }
}
