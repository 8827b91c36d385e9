//! What a user says about their own speakers or headphones. Made on a calling thread.

use super::ambisonics::{self, MAX_BUFFER_ORDER, SQRT_3};
use super::{FIELD_CHANNELS, Vec3};
use crate::pcm::Speaker;
use std::sync::Arc;

/// Each part applies only to the outputs that it suits. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SpeakerSetup {
    /// For plain stereo.
    pub crossfeed: Option<Crossfeed>,
    /// Takes the place of the built-in panning on surround speakers.
    pub decoder: Option<Arc<SpeakerDecoder>>,
    /// For an output with a `decoder`, or in B-format.
    pub near_field: Option<NearField>,
}

/// Lets each ear hear the bass of the other side, as it would from speakers: the circuit of Benjamin Bauer (1961).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossfeed {
    /// The share of the bass that crosses over, and the corner of its low-pass in hertz.
    pub crossing: f32,
    pub crossing_corner: f32,
    /// A side keeps the rest of its bass, and rises to this gain in the treble, around this corner.
    pub treble: f32,
    pub treble_corner: f32,
}

impl Crossfeed {
    /// Levels 1 to 6, as measured from OpenAL Soft: low, middle and high, and then a milder form of each.
    pub const LEVELS: [Self; 6] = [
        Self { crossing: 0.334, crossing_corner: 360.0, treble: 0.839, treble_corner: 501.0 },
        Self { crossing: 0.373, crossing_corner: 500.0, treble: 0.812, treble_corner: 711.0 },
        Self { crossing: 0.415, crossing_corner: 700.0, treble: 0.780, treble_corner: 1021.0 },
        Self { crossing: 0.275, crossing_corner: 360.0, treble: 0.871, treble_corner: 494.0 },
        Self { crossing: 0.304, crossing_corner: 500.0, treble: 0.856, treble_corner: 689.0 },
        Self { crossing: 0.334, crossing_corner: 700.0, treble: 0.839, treble_corner: 975.0 },
    ];
}

/// Near-field compensation: the bass of a field's directional components rises for a source that is nearer than the
/// speakers, and falls for one that is further, as the curve of its wavefront asks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NearField {
    /// In metres, from 0.1 up.
    pub speaker_distance: f32,
    /// What a source's distance is multiplied by to give metres.
    pub metres_per_unit: f32,
}

/// A weight for each component of a field up to the third order, in ACN order with N3D scaling.
pub type DecoderRow = [f32; ambisonics::components(MAX_BUFFER_ORDER)];

/// An ambisonic decoder: how much of each component of a sound field each speaker plays.
#[derive(Clone, Debug, PartialEq)]
pub struct SpeakerDecoder {
    pub feeds: Vec<SpeakerFeed>,
    /// The frequency in hertz below which the `low` rows are used. Without it, the `high` rows are used everywhere.
    pub crossover: Option<f32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SpeakerFeed {
    pub speaker: Speaker,
    /// In metres. Nearer speakers are delayed and turned down to match the furthest.
    pub distance: Option<f32>,
    pub low: DecoderRow,
    pub high: DecoderRow,
}

impl SpeakerDecoder {
    /// The decoder of 3D7.1, whose speakers stand at the corners of an octahedron. The centre speaker is not one of
    /// them.
    pub fn octahedron() -> Self {
        let toward = |azimuth: f32, elevation: f32| {
            let (across, ahead) = azimuth.to_radians().sin_cos();
            let (up, level) = elevation.to_radians().sin_cos();
            Vec3::new(across * level, up, -ahead * level)
        };
        let corners = [
            (Speaker::FrontLeft, Speaker::SideRight, toward(-50.77, 24.09)),
            (Speaker::FrontRight, Speaker::SideLeft, toward(50.77, 24.09)),
            (Speaker::BackLeft, Speaker::BackRight, toward(180.0, 54.74)),
        ];
        let feed = |speaker, direction| {
            let mut low = DecoderRow::default();
            low[..FIELD_CHANNELS].copy_from_slice(&ambisonics::first_order(direction).map(|part| part / 6.0));
            // The treble has max-rE weights, at unit power.
            let mut high = low;
            high[0] *= SQRT_3;
            SpeakerFeed { speaker, distance: None, low, high }
        };
        let opposites = corners.into_iter().flat_map(|(one, other, at)| [feed(one, at), feed(other, at * -1.0)]);
        Self { feeds: opposites.collect(), crossover: Some(400.0) }
    }

    /// The components that some speaker plays.
    pub fn components(&self) -> Vec<usize> {
        let plays = |feed: &SpeakerFeed, component: usize| feed.low[component] != 0.0 || feed.high[component] != 0.0;
        let all = 0..ambisonics::components(MAX_BUFFER_ORDER);
        all.filter(|&component| self.feeds.iter().any(|feed| plays(feed, component))).collect()
    }

    /// The mean power in the treble of sounds on the horizon, from a field that stops at `order`.
    pub(super) fn power(&self, order: usize) -> f32 {
        let gain = |feed: &SpeakerFeed, direction| -> f32 {
            let field = ambisonics::harmonics(direction);
            feed.high.iter().zip(field).take(ambisonics::components(order)).map(|(weight, part)| weight * part).sum()
        };
        super::speakers::mean_over_horizon(|direction| {
            self.feeds.iter().map(|feed| gain(feed, direction).powi(2)).sum()
        })
    }
}
