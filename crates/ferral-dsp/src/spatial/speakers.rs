//! Where speakers stand, what stands in for a missing one, and the pan law of a stereo pair. Runs on any thread.

use super::Vec3;
use crate::pcm::{Channels, Speaker, Speaker::*};
use std::f32::consts::{FRAC_1_SQRT_2, TAU};

const COS_30: f32 = 0.866_025_4;
/// The sine of the elevation of the top speakers, 35°. They stand over those of quad.
pub const TOP_HEIGHT: f32 = 0.573_576_4;
/// How far they then are to the side, and ahead or behind.
const TOP_OFFSET: f32 = 0.579_228;

/// A direction on the horizon, by the sine and cosine of its angle clockwise from ahead.
pub const fn on_horizon(sine: f32, cosine: f32) -> Vec3 {
    Vec3::new(sine, 0.0, -cosine)
}

/// Directions at even steps, enough of them to stand for the whole horizon.
pub fn round_the_horizon() -> impl ExactSizeIterator<Item = Vec3> {
    const STEPS: u8 = 48;
    (0..STEPS).map(|step| {
        let (sine, cosine) = (TAU * f32::from(step) / f32::from(STEPS)).sin_cos();
        on_horizon(sine, cosine)
    })
}

pub fn mean_over_horizon(value: impl Fn(Vec3) -> f32) -> f32 {
    round_the_horizon().map(value).sum::<f32>() / round_the_horizon().len() as f32
}

/// Where a speaker usually stands. The LFE is nowhere.
pub const fn direction(speaker: Speaker) -> Vec3 {
    direction_in(Channels::Surround71, speaker)
}

/// Where a speaker of a given layout stands.
pub const fn direction_in(layout: Channels, speaker: Speaker) -> Vec3 {
    let side = if matches!(speaker, FrontLeft | BackLeft | SideLeft | TopFrontLeft | TopBackLeft) { -1.0 } else { 1.0 };
    match (speaker, layout) {
        (FrontLeft | FrontRight, Channels::Quad) => on_horizon(side * FRAC_1_SQRT_2, FRAC_1_SQRT_2),
        (BackLeft | BackRight, Channels::Quad) => on_horizon(side * FRAC_1_SQRT_2, -FRAC_1_SQRT_2),
        (SideLeft | SideRight, Channels::Surround51) => on_horizon(side * 0.939_692_6, -0.342_020_14),
        (FrontLeft | FrontRight, _) => on_horizon(side * 0.5, COS_30),
        (BackLeft | BackRight, _) => on_horizon(side * 0.5, -COS_30),
        (SideLeft | SideRight, _) => on_horizon(side, 0.0),
        (FrontCenter, _) => on_horizon(0.0, 1.0),
        (BackCenter, _) => on_horizon(0.0, -1.0),
        (TopFrontLeft | TopFrontRight, _) => Vec3::new(side * TOP_OFFSET, TOP_HEIGHT, -TOP_OFFSET),
        (TopBackLeft | TopBackRight, _) => Vec3::new(side * TOP_OFFSET, TOP_HEIGHT, TOP_OFFSET),
        (Lfe, _) => Vec3::ZERO,
    }
}

/// The speakers that can share a missing speaker's channel, best first, each set with the gain of its members.
pub const fn stand_ins(missing: Speaker) -> &'static [(&'static [Speaker], f32)] {
    const HALF_POWER: f32 = FRAC_1_SQRT_2;
    match missing {
        FrontCenter => &[(&[FrontLeft, FrontRight], HALF_POWER)],
        SideLeft => &[(&[BackLeft], 1.0), (&[FrontLeft], HALF_POWER)],
        SideRight => &[(&[BackRight], 1.0), (&[FrontRight], HALF_POWER)],
        BackLeft => &[(&[BackCenter, SideLeft], HALF_POWER), (&[SideLeft], 1.0), (&[FrontLeft], HALF_POWER)],
        BackRight => &[(&[BackCenter, SideRight], HALF_POWER), (&[SideRight], 1.0), (&[FrontRight], HALF_POWER)],
        BackCenter => &[
            (&[BackLeft, BackRight], HALF_POWER),
            (&[SideLeft, SideRight], HALF_POWER),
            (&[FrontLeft, FrontRight], 0.5),
        ],
        FrontLeft | FrontRight | Lfe | TopFrontLeft | TopFrontRight | TopBackLeft | TopBackRight => &[],
    }
}

/// The left and right gains of a sound whose omnidirectional part is `omni`, and whose directional part is `toward`.
#[inline(always)]
pub fn stereo_pair(omni: f32, toward: Vec3) -> [f32; 2] {
    let middle = 0.5 * omni - 0.0957 * toward.z;
    [middle - 0.5 * toward.x, middle + 0.5 * toward.x]
}

/// Multiplies the azimuth of a direction in front by 1.5, up to 90°, so that 60° is wholly in one of two speakers.
#[inline(always)]
pub fn widen(direction: Vec3) -> Vec3 {
    let (right, ahead) = (direction.x, -direction.z);
    if ahead <= 0.0 {
        return direction;
    }
    let length = (right * right + ahead * ahead).sqrt();
    if 2.0 * ahead <= length {
        return Vec3::new(length.copysign(right), direction.y, 0.0);
    }
    // (right, halfway) points along half the azimuth, and multiplying as complex numbers adds the angles.
    let halfway = ahead + length;
    let scale = (2.0 * length * halfway + f32::MIN_POSITIVE).sqrt().recip();
    Vec3::new(right * (halfway + ahead) * scale, direction.y, (right * right - ahead * halfway) * scale)
}

/// Triples the azimuth of a direction in front, up to 90°, so that a channel mixed for 30° is wholly in one speaker.
pub fn widen_channel(direction: Vec3) -> Vec3 {
    let (right, ahead) = (direction.x, -direction.z);
    let square = right * right + ahead * ahead;
    if ahead <= 0.0 {
        direction
    } else if ahead * ahead <= 0.750_001 * square {
        Vec3::new(square.sqrt().copysign(right), direction.y, 0.0)
    } else {
        let bend = 4.0 * right * right / square;
        Vec3::new(right * (3.0 - bend), direction.y, ahead * (bend - 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widening_multiplies_the_azimuth_in_front_and_keeps_the_elevation() {
        let toward = |azimuth: f32| {
            let (sine, cosine) = azimuth.to_radians().sin_cos();
            on_horizon(sine, cosine) * 0.8 + Vec3::UP * 0.6
        };
        for azimuth in (-179..180).step_by(2).map(|degrees| degrees as f32) {
            for (widened, factor) in [(widen(toward(azimuth)), 1.5), (widen_channel(toward(azimuth)), 3.0)] {
                let wanted = if azimuth.abs() < 90.0 { (azimuth * factor).clamp(-90.0, 90.0) } else { azimuth };
                assert!((widened - toward(wanted)).split().1 < 1e-5, "{azimuth}° times {factor}");
            }
        }
    }

    #[test]
    fn a_direction_almost_overhead_stays_finite() {
        for tiny in [1e-18, 1e-22, 1e-30, 1e-44] {
            let direction = Vec3::new(0.0, 1.0, -tiny);
            for widened in [widen(direction), widen_channel(direction)] {
                assert!((widened - Vec3::UP).split().1 < 1e-6, "{tiny}");
            }
        }
    }
}
