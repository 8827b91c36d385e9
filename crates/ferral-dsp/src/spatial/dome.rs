//! Panning on 7.1.4: a ring of speakers on the horizon, and one of four above. Built on a calling thread and used on
//! the mixer's.

use super::field_matrix::FieldMatrix;
use super::ring::Ring;
use super::{Gains, Vec3, place, speakers};
use crate::pcm::Channels;

/// The buses of the upper ring follow those of 7.1, in the order of quad's.
const FIRST_UPPER: usize = Channels::Surround71.count();
const UPPER: usize = Channels::Quad.count();
/// The upper ring's share of the power of a sound that has no direction.
const DIFFUSE_SHARE: f32 = 1.0 / 3.0;

pub struct Dome {
    pub lower: Ring,
    upper: Ring,
    pub fields: FieldMatrix,
}

impl Dome {
    pub fn new() -> Self {
        let mut dome = Self {
            lower: Ring::new(Channels::Surround714),
            upper: Ring::new(Channels::Quad),
            fields: FieldMatrix::default(),
        };
        let pan = |direction, gains: &mut Gains| dome.pan(direction, 0.0, 1.0, gains);
        dome.fields = FieldMatrix::with_height(FIRST_UPPER + UPPER, dome.lower.level(), &pan);
        dome
    }

    /// Pans a sound into `gains`, which must be clear. Its power moves to the upper ring as it rises to that height.
    pub fn pan(&self, direction: Vec3, spread: f32, gain: f32, gains: &mut Gains) {
        let [omni, sharp, ..] = place::blur(spread);
        let focus = (sharp / omni).powi(2);
        let risen = (direction.y / speakers::TOP_HEIGHT).clamp(0.0, 1.0);
        let share = focus * risen + (1.0 - focus) * DIFFUSE_SHARE;
        if share < 1.0 {
            self.lower.pan(direction, spread, gain * (1.0 - share).sqrt(), gains);
        }
        if share > 0.0 {
            let mut upper = Gains::SILENT;
            // A sound above the ring is panned to where its direction passes through the ring's plane.
            let through = direction * (speakers::TOP_HEIGHT / direction.y.max(speakers::TOP_HEIGHT));
            self.upper.pan(through, spread, 1.0, &mut upper);
            // A ring loses power as a sound leaves its plane. A sound overhead should not, so the gains are normalised.
            let wanted = share * omni * omni * (1.0 + focus) / 2.0;
            let upper: [f32; UPPER] = std::array::from_fn(|bus| upper.of(bus));
            let power: f32 = upper.iter().map(|gain| gain * gain).sum();
            gains.add_from(FIRST_UPPER, &upper, gain * self.lower.level() * (wanted / power).sqrt());
        }
    }
}
