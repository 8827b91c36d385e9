//! What the tracer is told of a source, and what it finds, in the form in which the mixer takes it.

use super::Bands;
use ferral_dsp::spatial::Vec3;

/// The two ways by which a source reaches the listener: round the walls, and through them.
///
/// Lengths and directions are differences from the straight line. So they stay nearly right while things move, and the
/// mixer can use newer positions than were traced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrivals {
    /// The gain of what comes by the open path, apart from distance.
    pub round: Bands,
    /// The gain of what comes straight through the walls, apart from distance.
    pub through: Bands,
    /// The gain with which the open path feeds the room's reverb, in all bands. It is often more than `round`, since a
    /// sound fills the room even where the listener stands in its shadow.
    pub reverb_feed: f32,
    /// How much longer the open path is than the straight line, in the game's units.
    pub detour: f32,
    /// Added to the unit vector from the listener to the source, it points to the last opening. The sum is shorter than
    /// 1 where several openings are heard.
    pub arrival_turn: Vec3,
    /// Added to the unit vector from the source to the listener, it points to the first opening.
    pub departure_turn: Vec3,
}

impl Arrivals {
    pub const PLAIN_VIEW: Self = Self {
        round: [1.0; 3],
        through: [0.0; 3],
        reverb_feed: 1.0,
        detour: 0.0,
        arrival_turn: Vec3::ZERO,
        departure_turn: Vec3::ZERO,
    };
    pub const SILENT: Self = Self { round: [0.0; 3], reverb_feed: 0.0, ..Self::PLAIN_VIEW };
}

/// The reverb of the listener's surroundings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoomAcoustics {
    /// The seconds in which it falls by 60 dB.
    pub decay: Bands,
    /// Its energy, against that of the direct sound at 1 m.
    pub energy: Bands,
    /// The mean distance between two reflections, in metres.
    pub mean_free_path: f32,
}

impl RoomAcoustics {
    pub const OPEN_AIR: Self = Self { decay: [0.0; 3], energy: [0.0; 3], mean_free_path: 0.0 };
}

/// A source that is playing, and that the level affects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TracedSource {
    pub position: Vec3,
    /// Its gain in plain view. The louder it is, the more often it is traced.
    pub loudness: f32,
    /// Differs from one play to the next. A new play takes nothing over from the last.
    pub play: u64,
}
