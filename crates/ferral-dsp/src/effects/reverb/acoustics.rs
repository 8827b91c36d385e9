//! The room that a reverb's settings describe, in the terms that its stages share. Pure maths, run by the mixer.

use super::delay_line::MixMatrix;
use super::parameters;
use crate::effects::EffectSettings;
use crate::kernels::{Corner, Section};
use crate::spatial::SPEED_OF_SOUND;
use std::f32::consts::{LN_10, TAU};

/// Sizes move in steps, this many an octave. A change of length costs the tail a little of its energy, which would
/// add up if a game swept the density.
const SIZE_STEPS: f32 = 6.0;
/// The late reverb of a room that decays faster than this, in seconds, shrinks so as to be dense before it has died.
const SHORTEST_FULL_DECAY: f32 = 0.3;
/// The least gain of one trip's shelf at its reference frequency. A deeper shelf would take the middle too.
const DEEPEST_SHELF: f32 = 0.12;
/// A shelf that boosts gives back part of what the middle frequencies lose on a trip. These are the greatest shares:
/// for the high shelf at its corner (far above that it is twice as much), and for the low shelf at 0 Hz. At no
/// frequency do they add up to 1, so the loop is stable.
const MOST_HIGH_RISE: f32 = 0.45;
const MOST_LOW_RISE: f32 = 0.65;
/// How many times a second the largest room applies the curve of `treble_gain`.
const TREBLE_LOSSES: f32 = 6.45;

/// The part of a feedback loop that one filter serves, in seconds. Sound may take paths of several lengths through it.
#[derive(Clone, Copy)]
pub struct LoopPart {
    /// The time for which a filter that cuts is designed, and one that boosts.
    pub cut: f32,
    pub boost: f32,
    /// The shortest path, whose loss a boost must never outweigh.
    pub shortest: f32,
}

impl LoopPart {
    pub fn one_line(seconds: f32) -> Self {
        Self { cut: seconds, boost: seconds, shortest: seconds }
    }
}

pub struct Acoustics<'a> {
    /// Always those of an EAX reverb: see `parameters::as_eax`.
    pub settings: &'a EffectSettings,
    pub rate: f32,
    pub diffusion: f32,
    /// The room's width as a fraction of the largest room's: 0.1 to 1.
    pub size: f32,
    /// What the times of the early reflections are scaled by: the size, in steps.
    pub early_scale: f32,
    /// The same for the late reverb. It shrinks less than the room does, because short loops ring.
    pub late_scale: f32,
    /// How the late reverb mixes its four channels.
    pub late_matrix: MixMatrix,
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
        let diffusion = settings.float(parameters::DIFFUSION);
        Self {
            settings,
            rate,
            diffusion,
            size,
            early_scale: stepped(size),
            late_scale: stepped(size.powf(0.55).min(middle / SHORTEST_FULL_DECAY)),
            // On this curve the tail is as dense as noise from a diffusion of about 0.6 up.
            late_matrix: MixMatrix::new(diffusion * (2.0 - diffusion)),
            decay_times: [middle * settings.float(parameters::DECAY_LFRATIO), middle, high],
            high_corner: (settings.float(parameters::HFREFERENCE) / rate).into(),
        }
    }

    pub fn frames(&self, seconds: f32) -> usize {
        (seconds * self.rate + 0.5) as usize
    }

    /// The gain of the middle frequencies after `seconds`.
    pub fn decay(&self, seconds: f32) -> f32 {
        fall(seconds / self.decay_times[1])
    }

    /// The share of their energy that remains after `seconds`.
    pub fn remaining(&self, seconds: f32) -> f32 {
        self.decay(2.0 * seconds)
    }

    /// The mean of `remaining` over several delays.
    pub fn mean_remaining(&self, delays: &[f32]) -> f32 {
        delays.iter().map(|&seconds| self.remaining(seconds)).sum::<f32>() / delays.len() as f32
    }

    /// The gain of the lowest frequencies relative to the middle ones, over this part of a loop.
    pub fn low_gain(&self, part: LoopPart) -> f32 {
        self.gain_against_middle(self.decay_times[0], part, MOST_LOW_RISE).max(DEEPEST_SHELF * DEEPEST_SHELF)
    }

    /// The shelf that gives the highs their decay time over this part of a loop. That time is met at the reference
    /// frequency. Far above it, the rate of decay differs from the middle's by twice as much.
    pub fn high_shelf(&self, part: LoopPart) -> Section {
        let gain = self.gain_against_middle(self.decay_times[2], part, MOST_HIGH_RISE).max(DEEPEST_SHELF);
        Section::high_shelf(gain, self.high_corner, 1.0)
    }

    fn gain_against_middle(&self, decay_time: f32, part: LoopPart, most_rise: f32) -> f32 {
        let middle = self.decay_times[1].recip();
        let extra = decay_time.recip() - middle;
        fall(if extra > 0.0 { extra * part.cut } else { (extra * part.boost).max(-most_rise * middle * part.shortest) })
    }

    /// How many more times a second the highs fall by 60 dB than the middle does.
    fn extra_high_decay(&self) -> f32 {
        let [_, middle, high] = self.decay_times.map(f32::recip);
        (high - middle).max(-MOST_HIGH_RISE * middle)
    }

    /// The one delay whose filter makes the treble decay as if each of these had its own. That is more than their mean:
    /// late in the tail, most of the treble that is left has come by the long paths, which meet the filter less often.
    pub fn as_one_delay(&self, delays: [f32; 4]) -> f32 {
        // The nepers a second by which the energy at 10 kHz falls faster than the middle's, within reason.
        let shelf = 2.0 * 6.0 * LN_10 * self.extra_high_decay();
        let loss = (shelf - 2.0 * self.treble_gain(10_000.0, 1.0).ln()).clamp(0.1, 30.0 / self.late_scale);
        (delays.iter().map(|seconds| (loss * seconds).exp()).sum::<f32>() / 4.0).ln() / loss
    }

    /// The seconds in which the slowest band falls by 60 dB.
    pub fn longest_decay(&self) -> f32 {
        let [low, middle, _] = self.decay_times;
        low.max(middle).max((middle.recip() + 2.0 * self.extra_high_decay()).recip())
    }

    /// The gain at `hertz` after `seconds`, from the loss that every room has in the treble whatever its settings.
    /// Without it a tail ends as hiss. The curve is fitted to OpenAL Soft, where it follows the rate. Games were tuned
    /// at 44.1 or 48 kHz, so all other rates get the curve of the nearer of those.
    pub fn treble_gain(&self, hertz: f32, seconds: f32) -> f32 {
        let each_time = (2.0 + (TAU * hertz / self.rate.clamp(44_100.0, 48_000.0)).cos()) / 3.0;
        each_time.powf(seconds * TREBLE_LOSSES / self.size)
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

/// The gain after a fall of 60 dB times `decays`.
fn fall(decays: f32) -> f32 {
    (-3.0 * LN_10 * decays).exp()
}
