//! How a directed sound weakens away from its axis.

use super::Vec3;

/// Angles are in degrees, from one side of the cone to the other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Cone {
    pub inner_angle: f32,
    pub outer_angle: f32,
    pub direction: Vec3,
    pub outer_gain: f32,
    pub outer_gain_hf: f32,
}

impl Cone {
    /// The gain and the high-frequency gain for a listener in the unit direction `to_listener`.
    #[inline(always)]
    pub fn gains(&self, to_listener: Vec3) -> (f32, f32) {
        if self.inner_angle >= 360.0 || self.direction == Vec3::ZERO {
            return (1.0, 1.0);
        }
        let angle = 2.0 * self.direction.split().0.dot(to_listener).clamp(-1.0, 1.0).acos().to_degrees();
        let outside = if angle >= self.outer_angle {
            1.0
        } else if angle > self.inner_angle {
            (angle - self.inner_angle) / (self.outer_angle - self.inner_angle)
        } else {
            0.0
        };
        (1.0 + (self.outer_gain - 1.0) * outside, 1.0 + (self.outer_gain_hf - 1.0) * outside)
    }
}
