//! Where each channel of a source's buffer is heard.

use super::{FIELD_CHANNELS, Gains, Orientation, Panner, Place, Vec3};
use crate::pcm::Channels;

/// `AL_DIRECT_CHANNELS_SOFT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DirectChannels {
    Off,
    DropUnmatched,
    RemixUnmatched,
}

/// The properties of a source that say how its channels are laid out around its position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub radius: f32,
    pub direct_channels: DirectChannels,
    pub super_stereo: bool,
    pub panning_enabled: bool,
    pub pan: f32,
    pub super_stereo_width: f32,
    /// Radians, anticlockwise from ahead.
    pub stereo_angles: [f32; 2],
    pub orientation: Orientation,
}

impl Default for Spread {
    fn default() -> Self {
        Self {
            radius: 0.0,
            direct_channels: DirectChannels::Off,
            super_stereo: false,
            panning_enabled: false,
            pan: 0.0,
            super_stereo_width: 0.593,
            stereo_angles: [std::f32::consts::FRAC_PI_6, -std::f32::consts::FRAC_PI_6],
            orientation: Orientation::default(),
        }
    }
}

/// A source as the listener finds it.
pub struct Aim<'a> {
    pub channels: Channels,
    pub spread: &'a Spread,
    /// A unit vector, or zero if the source is at the listener or is not spatialised.
    pub direction: Vec3,
    pub distance: f32,
    /// The listener's right, up and back in the source's coordinates.
    pub axes: &'a [Vec3; 3],
}

impl Aim<'_> {
    /// The most channels of a buffer that are heard.
    pub const MAX_CHANNELS: usize = 16;

    /// The gains of one channel on the output, times `gain`.
    #[inline]
    pub fn dry(&self, _channel: usize, panner: &Panner, gain: f32, gains: &mut Gains) {
        panner.place(&self.place(), gain, gains);
    }

    /// The gains of one channel in an effect's input field, at unit gain.
    #[inline]
    pub fn wet(&self, _channel: usize, gains: &mut Gains<FIELD_CHANNELS>) {
        self.place().encode(1.0, gains);
    }

    fn place(&self) -> Place {
        let direction = if self.direction == Vec3::ZERO { Vec3::AHEAD } else { self.direction };
        Place::Toward { direction, spread: 0.0 }
    }
}
