//! The one way of placing a sound: from a `Place` to a gain for each bus of an output.

use super::Vec3;
use crate::dsp::MAX_BUSES;
use crate::pcm::{Channels, Speaker};

/// The channels of the sound field that effects take in: first order, as ACN (W, Y, Z, X) with N3D scaling.
pub const FIELD_CHANNELS: usize = 4;

/// What an output's channels are for.
#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    /// Loudspeakers, B-format, or `Channels::Uhj(2)`.
    Channels(Channels),
}

impl Layout {
    pub fn channels(&self) -> Channels {
        match self {
            Self::Channels(channels) => *channels,
        }
    }
}

/// Where one channel of sound is to be heard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// From a direction, a unit vector. `spread` is the angle that the sound covers, 0 to 2π radians.
    Toward { direction: Vec3, spread: f32 },
    /// From this speaker if the output has it; otherwise from where it would stand. A missing LFE is dropped.
    Speaker(Speaker),
    /// As one channel of a first-order sound field: see `FIELD_CHANNELS`.
    Field(u8),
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
}

/// Places sounds on the buses of one output. The output's own channels are the first buses.
pub struct Panner {
    layout: Layout,
}

impl Panner {
    pub fn new(layout: Layout, _rate: u32) -> Self {
        Self { layout }
    }

    /// The number of buses.
    pub fn buses(&self) -> usize {
        self.layout.channels().count()
    }

    /// The buses that take the left and the right ear's delayed signal, as masks.
    pub fn ears(&self) -> [u64; 2] {
        [0; 2]
    }

    /// The gains of `place` on this output, times `gain`.
    #[inline]
    pub fn place(&self, place: &Place, gain: f32, gains: &mut Gains) {
        let (side, front) = match *place {
            Place::Toward { direction, .. } => (direction.x, -direction.z),
            _ => (0.0, 1.0),
        };
        gains.mask = 3;
        gains.values[0] = gain * (0.5 - 0.5 * side + 0.0957 * front);
        gains.values[1] = gain * (0.5 + 0.5 * side + 0.0957 * front);
    }
}

impl Place {
    /// The gains of this place in an effect's input field, times `gain`.
    #[inline]
    pub fn encode(&self, gain: f32, gains: &mut Gains<FIELD_CHANNELS>) {
        let direction = if let Self::Toward { direction, .. } = *self { direction } else { Vec3::AHEAD };
        let first = gain * 3f32.sqrt();
        gains.mask = 15;
        gains.values = [gain, -first * direction.x, first * direction.y, -first * direction.z];
    }
}
