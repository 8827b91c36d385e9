//! Second-order filter designs, with the responses of Robert Bristow-Johnson's Audio EQ Cookbook. Pure maths, for
//! any thread.
//!
//! Frequencies are fractions of the sample rate. One at or past half the rate is taken as just below it.

use std::f64::consts::{LN_2, PI};

/// The highest frequency that a design is made for.
const HIGHEST: f32 = 0.49;
/// Past this a band is flat over all that can be heard, and its slow pole would outlast any sound.
const MOST_DAMPING: f64 = 256.0;

/// A frequency, prewarped for the bilinear transform. Shelves are redesigned whenever a source moves, at a corner
/// that stays, so it is worth keeping.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner(pub(super) f64);

impl From<f32> for Corner {
    fn from(frequency: f32) -> Self {
        Self((PI * f64::from(frequency.min(HIGHEST))).tan())
    }
}

impl Corner {
    /// The damping (1/Q) of a band around this frequency that is `octaves` wide.
    pub fn damping(self, octaves: f32) -> f64 {
        let warp = self.0.atan() * (self.0 + self.0.recip());
        (2.0 * (LN_2 / 2.0 * f64::from(octaves) * warp).sinh()).min(MOST_DAMPING)
    }
}

/// The bilinear transform of (high s² + band s + low) / (s² + damping s + 1), with s = j at `centre`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    pub(super) centre: Corner,
    pub(super) damping: f64,
    /// High, band and low.
    pub(super) mix: [f64; 3],
}

impl Section {
    /// The least gain of a shelf at its corner. A gain of 0 would put poles on the unit circle.
    pub const LEAST_GAIN: f32 = 0.001;

    /// 1 at 0 Hz, `gain` at the corner, `gain²` at half the rate. A `slope` of 1 is the steepest without overshoot.
    #[inline]
    pub fn high_shelf(gain: f32, corner: Corner, slope: f64) -> Self {
        let gain = f64::from(gain.max(Self::LEAST_GAIN));
        let damping = if slope < 1.0 { (gain + gain.recip()) * (slope.recip() - 1.0) + 2.0 } else { 2.0 }.sqrt();
        Self { centre: Corner(corner.0 * gain.sqrt()), damping, mix: [gain * gain, gain * damping, 1.0] }
    }

    /// The mirror image: `gain²` at 0 Hz, `gain` at the corner, 1 at half the rate.
    #[inline]
    pub fn low_shelf(gain: f32, corner: Corner, slope: f64) -> Self {
        let Self { centre, damping, mix: [far, band, near] } = Self::high_shelf(gain, corner, slope);
        Self { centre: Corner(corner.0 * corner.0 / centre.0), damping, mix: [near, band, far] }
    }

    /// A shelf with these `gains` at `lowest`, at 4 times and at 16 times that frequency. They are met if they rise or
    /// fall, by up to 16 dB a step. The greatest should be about 1.
    ///
    /// Its power goes from one level to another as `v y / (1 + v y)`, where `y = x² + 4x`, and `x` is the square of the
    /// frequency over `lowest`. The middle gain gives `v`, and the outer two then give the levels.
    #[inline]
    pub fn three_bands(gains: [f32; 3], lowest: Corner) -> Self {
        const KNEE: f64 = 4.0;
        const Y: [f64; 3] = [1.0 + KNEE, 16.0 * (16.0 + KNEE), 256.0 * (256.0 + KNEE)];
        let power = |band: usize| f64::from(gains[band]).powi(2);
        let [low, middle, high] = [power(0), power(1), power(2)];
        // The small terms give a steady `v` to gains that are nearly equal.
        let slight = 1e-3 * middle + 1e-12;
        let direction = (low - high).signum();
        let steps =
            (((low - middle) * direction).max(0.0) + slight) / (((middle - high) * direction).max(0.0) + slight);
        let ratio = steps * ((Y[2] - Y[1]) / (Y[1] - Y[0]));
        // Any lower, and the treble would have to fall to less than nothing.
        let least = (low - high) / (high * Y[2] - low * Y[0]).max(1e-12);
        // Any higher, and the bass below `lowest` would be raised by over 5 dB.
        let v = ((ratio - 1.0) / (Y[2] - ratio * Y[0]).max(1.0)).max(least).clamp(1.0 / Y[2], 2.0 / Y[0]);

        let at_low = v * Y[0] / (1.0 + v * Y[0]);
        let at_high = v * Y[2] / (1.0 + v * Y[2]);
        let rise = (high - low) / (at_high - at_low);
        let bass = (low - rise * at_low).max(0.0).sqrt();
        let treble = (high + rise * (1.0 - at_high)).max(0.0).sqrt();
        let knee = KNEE * v.sqrt();
        let band = (treble * treble * knee + 2.0 * bass * treble).sqrt();
        Self { centre: Corner(lowest.0 / v.sqrt().sqrt()), damping: (2.0 + knee).sqrt(), mix: [treble, band, bass] }
    }

    /// A bell with `gain²` at its centre, and `gain` at the edges of the band that `damping` stands for.
    #[inline]
    pub fn peak(gain: f32, centre: Corner, damping: f64) -> Self {
        let gain = f64::from(gain);
        Self { centre, damping: damping / gain, mix: [1.0, damping * gain, 1.0] }
    }

    /// 1 at the centre.
    pub fn band_pass(centre: Corner, damping: f64) -> Self {
        Self { centre, damping, mix: [0.0, damping, 0.0] }
    }

    pub fn low_pass(centre: Corner, damping: f64) -> Self {
        Self { centre, damping, mix: [0.0, 0.0, 1.0] }
    }

    pub fn high_pass(centre: Corner, damping: f64) -> Self {
        Self { centre, damping, mix: [1.0, 0.0, 0.0] }
    }

    /// A first-order filter with a pole at `corner`, and these gains at 0 Hz and at half the rate.
    pub fn first_order(corner: Corner, bass: f32, treble: f32) -> Self {
        Self { centre: corner, damping: 2.0, mix: [treble, treble + bass, bass].map(f64::from) }
    }

    /// The same filter, times `gain`.
    pub fn scaled(self, gain: f32) -> Self {
        Self { mix: self.mix.map(|part| part * f64::from(gain)), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::Biquad;

    /// The gain for a steady tone.
    fn gain_at(filter: Biquad, frequency: f32) -> f32 {
        let (sin, cos) = (2.0 * PI * f64::from(frequency)).sin_cos();
        let size = |terms: [f32; 3]| {
            let [first, middle, last] = terms.map(f64::from);
            ((first + last) * cos + middle).hypot((first - last) * sin)
        };
        (size([filter.b0, filter.b1, filter.b2]) / size([1.0, filter.a1, filter.a2])) as f32
    }

    fn assert_gains(section: Section, points: &[(f32, f32)]) {
        for &(frequency, expected) in points {
            let gain = gain_at(section.into(), frequency);
            assert!((gain - expected).abs() < 2e-3, "{section:?} has {gain} at {frequency}, not {expected}");
        }
    }

    #[test]
    fn a_shelf_has_its_gain_at_the_corner_and_the_square_beyond() {
        for slope in [0.75, 1.0] {
            assert_gains(Section::high_shelf(0.5, 0.1.into(), slope), &[(0.0, 1.0), (0.1, 0.5), (0.5, 0.25)]);
            assert_gains(Section::low_shelf(0.5, 0.01.into(), slope), &[(0.0, 0.25), (0.01, 0.5), (0.5, 1.0)]);
        }
    }

    #[test]
    fn three_bands_have_their_gains() {
        for gains in
            [[1.0; 3], [1.0, 0.5, 0.25], [1.0, 0.25, 0.0625], [1.0, 0.6, 0.5], [1.0, 0.9, 0.3], [0.3, 0.5, 1.0]]
        {
            let points = [(0.001, gains[0]), (0.004, gains[1]), (0.016, gains[2])];
            assert_gains(Section::three_bands(gains, 0.001.into()), &points);
        }
    }

    #[test]
    fn bands_are_as_wide_as_asked() {
        let (centre, edge) = (Corner::from(0.02), 0.02 * std::f32::consts::SQRT_2);
        let octave = centre.damping(1.0);
        assert_gains(Section::peak(1.5, centre, octave), &[(0.0, 1.0), (0.02, 2.25), (edge, 1.5), (0.5, 1.0)]);
        assert_gains(Section::band_pass(centre, octave), &[(0.0, 0.0), (0.02, 1.0), (edge, 0.707), (0.5, 0.0)]);
    }

    #[test]
    fn passes_have_q_at_the_corner() {
        assert_gains(Section::low_pass(0.1.into(), 1.25), &[(0.0, 1.0), (0.1, 0.8), (0.5, 0.0)]);
        assert_gains(Section::high_pass(0.1.into(), 1.25), &[(0.0, 0.0), (0.1, 0.8), (0.5, 1.0)]);
    }
}
