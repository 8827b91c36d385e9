//! The change of pitch between a source and a listener that move.

use super::Vec3;

/// In air, in metres a second: the default of `AL_SPEED_OF_SOUND`, and what EFX takes for every room.
pub const SPEED_OF_SOUND: f32 = 343.3;
/// The greatest factor by which motion raises a pitch. At the speed of sound the formula would give infinity.
const GREATEST_SHIFT: f32 = 10.0;

#[derive(Clone, Copy, Debug)]
pub struct Medium {
    pub speed_of_sound: f32,
    pub doppler_factor: f32,
}

/// The factor on the pitch. `to_listener` is a unit vector from the source.
#[inline(always)]
pub fn doppler_shift(to_listener: Vec3, source_velocity: Vec3, listener_velocity: Vec3, air: Medium) -> f32 {
    // The speeds at which the wave passes the listener, and at which it leaves the source.
    let passes_listener = air.speed_of_sound - air.doppler_factor * to_listener.dot(listener_velocity);
    let leaves_source = air.speed_of_sound - air.doppler_factor * to_listener.dot(source_velocity);
    if passes_listener == leaves_source {
        1.0
    } else if passes_listener <= 0.0 {
        0.0
    } else if passes_listener < leaves_source * GREATEST_SHIFT {
        passes_listener / leaves_source
    } else {
        GREATEST_SHIFT
    }
}
