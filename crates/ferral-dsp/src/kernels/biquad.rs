//! Second-order filters as direct-form coefficients, for kernels that run one filter a lane. Pure maths, for any
//! thread.

use super::{Corner, Section};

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
}
