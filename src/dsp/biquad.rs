//! Second-order filter designs, after Robert Bristow-Johnson's Audio EQ Cookbook. Pure maths, for any thread.
//!
//! Frequencies are fractions of the sample rate. One at or past half the rate is taken as just below it.

use std::f64::consts::{LN_2, SQRT_2, TAU};

/// The highest frequency that a design is made for.
const HIGHEST: f32 = 0.49;
/// The least gain of a shelf or peak at its corner. A gain of 0 would put poles on the unit circle.
const LEAST_GAIN: f32 = 0.001;

/// The filter y = b0 x + b1 x1 + b2 x2 - a1 y1 - a2 y2.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Biquad {
    pub b0: f32,
    pub b1: f32,
    pub b2: f32,
    pub a1: f32,
    pub a2: f32,
}

/// The sine and cosine of a frequency. Shelves are redesigned whenever a source moves, at a frequency that stays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    sin: f64,
    cos: f64,
}

impl From<f32> for Corner {
    fn from(frequency: f32) -> Self {
        let (sin, cos) = radians(frequency).sin_cos();
        Self { sin, cos }
    }
}

fn radians(frequency: f32) -> f64 {
    TAU * f64::from(frequency.min(HIGHEST))
}

/// The corner, and the cookbook's alpha, of a band that is `octaves` wide.
fn band(frequency: f32, octaves: f32) -> (Corner, f64) {
    let corner = Corner::from(frequency);
    (corner, corner.sin * (LN_2 / 2.0 * f64::from(octaves) * radians(frequency) / corner.sin).sinh())
}

impl Biquad {
    pub const IDENTITY: Self = Self { b0: 1.0, b1: 0.0, b2: 0.0, a1: 0.0, a2: 0.0 };

    fn normalised(b: [f64; 3], a: [f64; 3]) -> Self {
        let scale = a[0].recip();
        let [b0, b1, b2, a1, a2] = [b[0], b[1], b[2], a[1], a[2]].map(|term| (term * scale) as f32);
        Self { b0, b1, b2, a1, a2 }
    }

    /// The steepest shelf without overshoot: 1 at 0 Hz, `gain` at the corner, `gain²` at half the rate.
    pub fn high_shelf(gain: f32, corner: impl Into<Corner>) -> Self {
        Self::shelf(gain, corner.into(), 1.0)
    }

    /// The mirror image: `gain²` at 0 Hz, `gain` at the corner, 1 at half the rate.
    pub fn low_shelf(gain: f32, corner: impl Into<Corner>) -> Self {
        Self::shelf(gain, corner.into(), -1.0)
    }

    /// A `side` of -1 turns the frequency axis round.
    fn shelf(gain: f32, corner: Corner, side: f64) -> Self {
        let gain = f64::from(gain.max(LEAST_GAIN));
        let (sum, difference, cos) = (gain + 1.0, gain - 1.0, side * corner.cos);
        let damping = gain.sqrt() * corner.sin * SQRT_2;
        let (zeros, poles) = (sum + difference * cos, sum - difference * cos);
        Self::normalised(
            [zeros + damping, -2.0 * side * (difference + sum * cos), zeros - damping].map(|term| gain * term),
            [poles + damping, 2.0 * side * (difference - sum * cos), poles - damping],
        )
    }

    /// A bell with `gain²` at its centre, and `gain` at two frequencies that are `octaves` apart.
    pub fn peak(gain: f32, frequency: f32, octaves: f32) -> Self {
        let (gain, (Corner { cos, .. }, alpha)) = (f64::from(gain.max(LEAST_GAIN)), band(frequency, octaves));
        let terms = |alpha: f64| [1.0 + alpha, -2.0 * cos, 1.0 - alpha];
        Self::normalised(terms(alpha * gain), terms(alpha / gain))
    }

    /// 1 at the centre, and half the power at two frequencies that are `octaves` apart.
    pub fn band_pass(frequency: f32, octaves: f32) -> Self {
        let (Corner { cos, .. }, alpha) = band(frequency, octaves);
        Self::normalised([alpha, 0.0, -alpha], [1.0 + alpha, -2.0 * cos, 1.0 - alpha])
    }

    /// The gain at the corner is `q`.
    pub fn low_pass(frequency: f32, q: f32) -> Self {
        Self::pass(frequency.into(), q, 1.0)
    }

    /// The gain at the corner is `q`.
    pub fn high_pass(frequency: f32, q: f32) -> Self {
        Self::pass(frequency.into(), q, -1.0)
    }

    fn pass(Corner { sin, cos }: Corner, q: f32, side: f64) -> Self {
        let (alpha, outer) = (sin / f64::from(2.0 * q), (1.0 - side * cos) / 2.0);
        Self::normalised([outer, 2.0 * side * outer, outer], [1.0 + alpha, -2.0 * cos, 1.0 - alpha])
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

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_gains(filter: Biquad, points: &[(f32, f32)]) {
        for &(frequency, expected) in points {
            let gain = filter.gain_at(frequency);
            assert!((gain - expected).abs() < 2e-3, "{filter:?} has {gain} at {frequency}, not {expected}");
        }
    }

    #[test]
    fn a_shelf_has_its_gain_at_the_corner_and_the_square_beyond() {
        assert_gains(Biquad::high_shelf(0.5, 0.1), &[(0.0, 1.0), (0.1, 0.5), (0.5, 0.25)]);
        assert_gains(Biquad::low_shelf(0.5, 0.01), &[(0.0, 0.25), (0.01, 0.5), (0.5, 1.0)]);
    }

    #[test]
    fn bands_are_as_wide_as_asked() {
        let edge = 0.02 * std::f32::consts::SQRT_2;
        assert_gains(Biquad::peak(1.5, 0.02, 1.0), &[(0.0, 1.0), (0.02, 2.25), (edge, 1.5), (0.5, 1.0)]);
        assert_gains(Biquad::band_pass(0.02, 1.0), &[(0.0, 0.0), (0.02, 1.0), (edge, 0.707), (0.5, 0.0)]);
    }

    #[test]
    fn passes_have_q_at_the_corner() {
        assert_gains(Biquad::low_pass(0.1, 0.8), &[(0.0, 1.0), (0.1, 0.8), (0.5, 0.0)]);
        assert_gains(Biquad::high_pass(0.1, 0.8), &[(0.0, 0.0), (0.1, 0.8), (0.5, 1.0)]);
    }
}
