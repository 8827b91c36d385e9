//! Second-order filters as direct-form coefficients, for kernels that run one filter a lane. Pure maths, for any
//! thread. Frequencies are fractions of the sample rate.

use super::{Corner, Section};
use std::f64::consts::TAU;

/// The filter y = b0 x + b1 x1 + b2 x2 - a1 y1 - a2 y2.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Biquad {
    pub b0: f32,
    pub b1: f32,
    pub b2: f32,
    pub a1: f32,
    pub a2: f32,
}

impl From<Section> for Biquad {
    #[inline]
    fn from(Section { centre: Corner(centre), damping, mix }: Section) -> Self {
        let terms = |[high, band, low]: [f64; 3]| {
            let (band, low) = (band * centre, low * centre * centre);
            [high + band + low, 2.0 * (low - high), high - band + low]
        };
        let (b, a) = (terms(mix), terms([1.0, damping, 1.0]));
        let scale = a[0].recip();
        let [b0, b1, b2, a1, a2] = [b[0], b[1], b[2], a[1], a[2]].map(|term| (term * scale) as f32);
        Self { b0, b1, b2, a1, a2 }
    }
}

impl Biquad {
    pub const IDENTITY: Self = Self { b0: 1.0, b1: 0.0, b2: 0.0, a1: 0.0, a2: 0.0 };

    /// The steepest shelf without overshoot: 1 at 0 Hz, `gain` at the corner, `gain²` at half the rate.
    pub fn high_shelf(gain: f32, corner: impl Into<Corner>) -> Self {
        Section::high_shelf(gain, corner.into(), 1.0).into()
    }

    /// The mirror image: `gain²` at 0 Hz, `gain` at the corner, 1 at half the rate.
    pub fn low_shelf(gain: f32, corner: impl Into<Corner>) -> Self {
        Section::low_shelf(gain, corner.into(), 1.0).into()
    }

    /// The gain for a steady tone.
    pub fn gain_at(&self, frequency: f32) -> f32 {
        let (sin, cos) = (TAU * f64::from(frequency)).sin_cos();
        let size = |terms: [f32; 3]| {
            let [first, middle, last] = terms.map(f64::from);
            ((first + last) * cos + middle).hypot((first - last) * sin)
        };
        (size([self.b0, self.b1, self.b2]) / size([1.0, self.a1, self.a2])) as f32
    }
}
