//! Where a sound is to be heard, and the gains that put it there. Runs on the mixer's thread.

use super::Vec3;
use super::ambisonics::{self, MAX_ORDER};
use super::speakers;
use crate::kernels::MAX_BUSES;
use crate::pcm::Speaker;
use std::f32::consts::TAU;

/// The channels of the sound field that effects take in: first order, as ACN (W, Y, Z, X) with N3D scaling.
pub const FIELD_CHANNELS: usize = 4;

/// Where one channel of sound is to be heard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// From a direction, a unit vector. `spread` is the angle that the sound covers, 0 to 2π radians.
    Toward { direction: Vec3, spread: f32 },
    /// At the listener's own position: ahead on speakers, and uncoloured on headphones.
    Inside,
    /// From this speaker if the output has it; otherwise from where it would stand. A missing LFE is dropped.
    /// Headphones play the front three uncoloured. The front left and right are the sides of a stereo buffer.
    Speaker(Speaker),
    /// A channel of a recording that was mixed for a speaker in `direction`: from `speaker` if the output has it.
    Channel { speaker: Option<Speaker>, direction: Vec3 },
    /// As one channel of a first-order sound field: see `FIELD_CHANNELS`.
    Field(u8),
}

impl Place {
    /// The gains of this place in an effect's input field, times `gain`.
    #[inline]
    pub fn encode(&self, gain: f32, gains: &mut Gains<FIELD_CHANNELS>) {
        let (direction, spread) = match *self {
            Self::Toward { direction, spread } => (direction, spread),
            Self::Inside => (Vec3::AHEAD, 0.0),
            Self::Speaker(Speaker::Lfe) => return gains.clear(),
            Self::Speaker(speaker) => (speakers::direction(speaker), 0.0),
            Self::Channel { direction, .. } => (direction, 0.0),
            Self::Field(channel) => {
                gains.clear();
                return gains.add(channel.into(), gain);
            }
        };
        let [omni, sharp, ..] = blur(spread);
        let [_, y, z, x] = ambisonics::first_order(direction * (gain * sharp));
        gains.mask = 15;
        gains.values = [gain * omni, y, z, x];
    }
}

/// The gain of each ambisonic order, for a sound that covers an angle of `spread`.
#[inline(always)]
pub(super) fn blur(spread: f32) -> [f32; MAX_ORDER + 1] {
    if spread > 0.0 { blur_of_cap(spread) } else { [1.0; MAX_ORDER + 1] }
}

/// The harmonics of a spherical cap. A wide sound is raised by up to 3 dB, to make up for its weaker directional part.
fn blur_of_cap(spread: f32) -> [f32; MAX_ORDER + 1] {
    let rim = (spread / 2.0).cos();
    let omni = (1.0 + spread / TAU).sqrt();
    let first = omni * (1.0 + rim) / 2.0;
    [omni, first, first * rim, first * (5.0 * rim * rim - 1.0) / 4.0, first * rim * (7.0 * rim * rim - 3.0) / 4.0]
}

/// A gain for each bus. Only the buses in `mask` count: the other values are stale.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Gains<const BUSES: usize = MAX_BUSES> {
    pub mask: u64,
    /// On headphones, the frames by which the sound reaches the left and the right ear's buses late.
    pub delays: [f32; 2],
    pub values: [f32; BUSES],
}

impl<const BUSES: usize> Gains<BUSES> {
    pub const SILENT: Self = Self { mask: 0, delays: [0.0; 2], values: [0.0; BUSES] };

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.mask = 0;
        self.delays = [0.0; 2];
    }

    /// Adds to the gain of a bus. Zero leaves the bus out of the mask, where it costs nothing.
    #[inline(always)]
    pub(super) fn add(&mut self, bus: usize, gain: f32) {
        self.values[bus] = self.of(bus) + gain;
        self.mask |= u64::from(gain != 0.0) << bus;
    }

    /// Adds `gains` to a run of buses.
    #[inline(always)]
    pub(super) fn add_from(&mut self, first: usize, gains: &[f32], factor: f32) {
        for (bus, gain) in (first..).zip(gains) {
            self.add(bus, gain * factor);
        }
    }

    /// The gain of any bus.
    #[inline(always)]
    pub fn of(&self, bus: usize) -> f32 {
        if self.mask >> bus & 1 == 1 { self.values[bus] } else { 0.0 }
    }
}
