//! Spherical harmonics, the conventions of B-format, and turning a sound field. Runs on any thread.
//!
//! Inside the library a field is always in ACN order with N3D scaling.

use super::{FIELD_CHANNELS, Orientation, Vec3};
use crate::pcm::{AmbisonicOrdering, AmbisonicScaling, Ambisonics};
use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

/// The highest order of B-format output.
pub const MAX_ORDER: usize = 4;
/// The highest order of a buffer that is heard.
pub const MAX_BUFFER_ORDER: usize = 3;

/// A weight for each component of a field.
pub type Harmonics = [f32; components(MAX_ORDER)];

pub const SILENCE: Harmonics = [0.0; components(MAX_ORDER)];

/// The peak of a first-order component.
pub const SQRT_3: f32 = 1.732_050_8;

/// The number of components up to and including an order.
pub const fn components(order: usize) -> usize {
    (order + 1) * (order + 1)
}

pub const fn order_of(component: usize) -> usize {
    component.isqrt()
}

/// Whether a component changes sign when left and right are swapped.
pub const fn is_lateral(component: usize) -> bool {
    component < order_of(component) * (order_of(component) + 1)
}

/// The first-order field of a sound from `direction`.
#[inline(always)]
pub const fn first_order(direction: Vec3) -> [f32; FIELD_CHANNELS] {
    [1.0, -SQRT_3 * direction.x, SQRT_3 * direction.y, -SQRT_3 * direction.z]
}

/// The first-order part of a field.
#[inline(always)]
pub fn first_order_of(field: &Harmonics) -> [f32; FIELD_CHANNELS] {
    std::array::from_fn(|component| field[component])
}

/// The direction that a first-order field points in, at the field's strength.
#[inline(always)]
pub fn heading(field: &Harmonics) -> Vec3 {
    Vec3::new(-field[1], field[2], -field[3]) * (1.0 / SQRT_3)
}

/// The field of a sound from `direction`, a unit vector.
#[inline]
pub const fn harmonics(direction: Vec3) -> Harmonics {
    let (x, y, z) = (-direction.z, -direction.x, direction.y);
    let (cos2, sin2, zz) = (x * x - y * y, 2.0 * x * y, z * z);
    let (cos3, sin3) = (cos2 * x - sin2 * y, sin2 * x + cos2 * y);
    let [_, left, up, ahead] = first_order(direction);
    [
        1.0,
        left,
        up,
        ahead,
        1.936_491_7 * sin2,
        3.872_983_3 * y * z,
        1.118_034 * (3.0 * zz - 1.0),
        3.872_983_3 * x * z,
        1.936_491_7 * cos2,
        2.091_65 * sin3,
        5.123_475_6 * sin2 * z,
        1.620_185_2 * y * (5.0 * zz - 1.0),
        1.322_875_6 * z * (5.0 * zz - 3.0),
        1.620_185_2 * x * (5.0 * zz - 1.0),
        5.123_475_6 * cos2 * z,
        2.091_65 * cos3,
        2.218_53 * 2.0 * sin2 * cos2,
        6.274_95 * sin3 * z,
        1.677_051 * sin2 * (7.0 * zz - 1.0),
        2.371_708_2 * y * z * (7.0 * zz - 3.0),
        0.375 * ((35.0 * zz - 30.0) * zz + 3.0),
        2.371_708_2 * x * z * (7.0 * zz - 3.0),
        1.677_051 * cos2 * (7.0 * zz - 1.0),
        6.274_95 * cos3 * z,
        2.218_53 * (cos2 * cos2 - sin2 * sin2),
    ]
}

/// Which component a channel of B-format holds, and the factor that brings it to N3D.
pub fn component_of(form: Ambisonics, channel: usize) -> (usize, f32) {
    const FUMA_ORDER: [usize; 16] = [0, 3, 1, 2, 6, 7, 5, 8, 4, 12, 13, 11, 14, 10, 15, 9];
    /// By order, then by how far the component is from the middle of its order.
    const FUMA_SCALES: [&[f32]; 4] = [
        &[SQRT_2],
        &[SQRT_3, SQRT_3],
        &[2.236_068, 1.936_491_7, 1.936_491_7],
        &[2.645_751_3, 2.231_093_4, 1.972_026_6, 2.091_65],
    ];
    let fuma = form.ordering == AmbisonicOrdering::FuMa;
    let component = if form.periphonic {
        FUMA_ORDER.get(channel).copied().filter(|_| fuma).unwrap_or(channel)
    } else {
        // Each order has a sine and a cosine, and FuMa puts the cosine first.
        let order = channel.div_ceil(2);
        if (channel % 2 == 1) == fuma { order * (order + 2) } else { order * order }
    };
    let order = order_of(component);
    let scale = match (form.scaling, FUMA_SCALES.get(order)) {
        (AmbisonicScaling::N3d, _) => 1.0,
        (AmbisonicScaling::FuMa, Some(scales)) => scales[component.abs_diff(order * (order + 1))],
        _ => (2.0 * order as f32 + 1.0).sqrt(),
    };
    (component, scale)
}

/// A 2D field stands for sounds on the horizon, and those also have some of the 3D components that it lacks. This gives
/// the one, up to the third order, that is a multiple of `component` there, and the factor between them.
pub fn implied_by(component: usize) -> Option<(usize, f32)> {
    const ON_THE_HORIZON: Harmonics = harmonics(Vec3::new(-FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2));
    let implied = match component {
        0 => 6,
        1 => 11,
        3 => 13,
        _ => return None,
    };
    Some((implied, ON_THE_HORIZON[implied] / ON_THE_HORIZON[component]))
}

/// One of each opposite pair of Lebedev's 26 points, with its weight and harmonics. They integrate a polynomial of
/// the seventh degree exactly, and so any product of two third-order harmonics.
const SAMPLES: [(Vec3, f32, Harmonics); 13] = {
    let mut samples = [(Vec3::ZERO, 0.0, SILENCE); 13];
    let mut index = 0;
    while index < samples.len() {
        // The first half of the points of a 3 × 3 × 3 cube.
        let (x, y, z) = ((index % 3) as f32 - 1.0, (index / 3 % 3) as f32 - 1.0, (index / 9) as f32 - 1.0);
        let (scale, weight) = match (x * x + y * y + z * z) as u8 {
            1 => (1.0, 1.0 / 21.0),
            2 => (FRAC_1_SQRT_2, 4.0 / 105.0),
            _ => (1.0 / SQRT_3, 9.0 / 280.0),
        };
        let point = Vec3::new(x * scale, y * scale, z * scale);
        samples[index] = (point, 2.0 * weight, harmonics(point));
        index += 1;
    }
    samples
};

/// The rotation of a recorded field, as its right, up and back axes in the listener's frame.
pub struct Rotation([Vec3; 3]);

impl Rotation {
    /// `axes` are the listener's right, up and back in the coordinates of `orientation`.
    pub fn new(orientation: Orientation, axes: &[Vec3; 3]) -> Self {
        let heard = |vector: Vec3| vector.split().0.along(axes);
        let ahead = heard(orientation.at);
        let up = heard(orientation.up);
        Self([ahead.cross(up).split().0, up, -ahead])
    }

    /// Adds what `weight` of one recorded component becomes for the listener. Turning keeps it within its order.
    pub fn add(&self, component: usize, weight: f32, field: &mut Harmonics) {
        let order = order_of(component);
        let mut turned = SILENCE;
        let range = order * order..components(order);
        match component {
            0 => turned[0] = 1.0,
            1..FIELD_CHANNELS => {
                let axis = [-self.0[0], self.0[1], -self.0[2]][component - 1];
                turned[..FIELD_CHANNELS].copy_from_slice(&first_order(axis * (1.0 / SQRT_3)));
            }
            _ => {
                for (point, share, there) in &SAMPLES {
                    let value = share * harmonics(point.along(&self.0))[component];
                    range.clone().for_each(|index| turned[index] += value * there[index]);
                }
            }
        }
        // Rounding errors are dropped, since any gain but 0 makes the mixer add to that bus.
        for index in range.filter(|&index| turned[index].abs() > 1e-5) {
            field[index] += weight * turned[index];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_order_has_the_same_power_in_every_direction() {
        for direction in [[0.3, -0.8, 0.5], [-1.0, 0.2, -0.4], [0.1, 0.1, 1.0]] {
            let field = harmonics(Vec3::from(direction).split().0);
            for order in 0..=MAX_ORDER {
                let power: f32 = field[order * order..components(order)].iter().map(|value| value * value).sum();
                assert!((power - (2 * order + 1) as f32).abs() < 1e-4, "order {order}: {power}");
            }
        }
    }

    #[test]
    fn a_turned_field_is_the_field_of_the_turned_sound() {
        let at = Vec3::new(0.5, 0.3, 0.8);
        let orientation = Orientation { at, up: at.cross(Vec3::new(1.0, -0.2, 0.1)) };
        let rotation = Rotation::new(orientation, &Vec3::AXES);
        let recorded = Vec3::new(-0.4, 0.7, -0.2).split().0;
        let [right, up, back] = rotation.0;
        let wanted = harmonics(right * recorded.x + up * recorded.y + back * recorded.z);
        let mut field = SILENCE;
        let heard = 0..components(MAX_BUFFER_ORDER);
        heard.clone().for_each(|index| rotation.add(index, harmonics(recorded)[index], &mut field));
        heard.for_each(|index| assert!((field[index] - wanted[index]).abs() < 1e-4, "component {index}"));
    }
}
