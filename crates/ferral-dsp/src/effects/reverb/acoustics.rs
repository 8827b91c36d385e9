//! The room that a reverb's settings describe, in the terms that its stages share. Pure maths, run by the mixer.

use super::parameters;
use crate::effects::EffectSettings;
use crate::kernels::{Corner, Section};
use crate::spatial::SPEED_OF_SOUND;

/// Sizes move in steps, this many an octave. A change of length costs the tail a little of its energy, which would
/// add up if a game swept the density.
const SIZE_STEPS: f32 = 6.0;
/// The shortest decay time, in seconds, that has room for the burst of the largest room.
const SHORTEST_FULL_BURST: f32 = 0.25;
/// How many times a second the highs can fall 60 dB further than the middle. A deeper shelf would take the bass too.
const FASTEST_DULLING: f32 = 6.0;
/// Where the shelf of a decay that is longer in the highs has its corner, against the reference frequency.
const RISING_CORNER: f32 = 0.8;

pub struct Acoustics<'a> {
    /// Those of an EAX reverb.
    pub settings: &'a EffectSettings,
    pub rate: f32,
    pub diffusion: f32,
    /// The room's width against the largest: 0.1 to 1.
    pub size: f32,
    /// What feed-forward delays are scaled by: the size, in steps.
    pub scale: f32,
    /// The same for the burst, which has no decay of its own, and so must be short in a dead room.
    pub burst_scale: f32,
    /// What loops are scaled by. They shrink less than the room does, because short ones ring.
    pub loop_scale: f32,
    /// The seconds in which the lows, the middle and the highs fall by 60 dB.
    pub decay_times: [f32; 3],
    high_corner: Corner,
}

impl<'a> Acoustics<'a> {
    pub fn new(settings: &'a EffectSettings, rate: f32) -> Self {
        let size = settings.float(parameters::DENSITY).cbrt().max(0.1);
        let stepped = |size: f32| ((size.log2() * SIZE_STEPS).round() / SIZE_STEPS).exp2();
        let middle = settings.float(parameters::DECAY_TIME);
        let mut high = middle * settings.float(parameters::DECAY_HFRATIO);
        let air = settings.float(parameters::AIR_ABSORPTION_GAINHF);
        if settings.integer(parameters::DECAY_HFLIMIT) != 0 && air < 1.0 {
            high = high.min(-3.0 / (air.log10() * SPEED_OF_SOUND));
        }
        let corner = settings.float(parameters::HFREFERENCE) * if high > middle { RISING_CORNER } else { 1.0 };
        Self {
            settings,
            rate,
            diffusion: settings.float(parameters::DIFFUSION),
            size,
            scale: stepped(size),
            burst_scale: stepped(size.min(middle / SHORTEST_FULL_BURST)),
            loop_scale: stepped(size.powf(0.55)),
            decay_times: [middle * settings.float(parameters::DECAY_LFRATIO), middle, high],
            high_corner: (corner / rate).into(),
        }
    }

    pub fn frames(&self, seconds: f32) -> usize {
        (seconds * self.rate + 0.5) as usize
    }

    /// The gain of the middle frequencies after `seconds`.
    pub fn decay(&self, seconds: f32) -> f32 {
        fall(seconds / self.decay_times[1])
    }

    /// The same as a ratio of energies.
    pub fn remaining(&self, seconds: f32) -> f32 {
        self.decay(2.0 * seconds)
    }

    /// The gain of the lowest frequencies against the middle ones after `seconds`.
    pub fn low_gain(&self, seconds: f32) -> f32 {
        fall(seconds / self.decay_times[0] - seconds / self.decay_times[1])
    }

    /// What `seconds` do to the highs against the middle. A faster decay is met at the reference frequency and goes
    /// on falling, as it does in air. A slower one levels off at its target, so that no frequency can grow.
    pub fn high_shelf(&self, seconds: f32) -> Section {
        let gain = fall(seconds * (self.decay_times[2].recip() - self.decay_times[1].recip()).min(FASTEST_DULLING));
        Section::high_shelf(gain.min(gain.sqrt()), self.high_corner, if gain < 1.0 { 0.85 } else { 1.0 })
    }

    /// The energy of the late reverb in the middle band. OpenAL Soft evens out the energy of the whole spectrum, so a
    /// dull room is louder in the middle, and games were mixed that way. The constants are fitted to its output.
    pub fn late_energy(&self) -> f32 {
        let [low, high] =
            [parameters::LFREFERENCE, parameters::HFREFERENCE].map(|name| self.settings.float(name) / 20_000.0);
        let [low_time, middle_time, high_time] = self.decay_times;
        let mean_time = low * low_time + (high - low) * middle_time + (1.0 - high) * high_time;
        let spent = |time: f32| 1.0 - fall(0.312 * self.size / time);
        spent(mean_time) / spent(middle_time)
    }
}

/// The gain after this many times 60 dB.
fn fall(decays: f32) -> f32 {
    (-3.0 * std::f32::consts::LN_10 * decays).exp()
}
