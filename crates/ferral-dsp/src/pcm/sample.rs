//! The two kinds of sample that the mixer works in, and the decoding of single samples to them.

use super::Encoding;

/// The largest float sample, 120 dB over full scale. Sums and filters of such samples stay far from overflow.
const LOUDEST: f32 = 1_048_576.0;
/// Adding this to a float within ±2²² leaves it, rounded, in the low bits. Unlike `as`, that vectorises.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// What the mixer reads samples as: 16-bit data stays 16-bit, because it multiplies twice as fast.
pub trait Sample: bytemuck::Pod + Default {
    const ENCODING: Encoding;

    /// Full scale is 1.
    fn to_f32(self) -> f32;
    fn from_f32(value: f32) -> Self;
    fn from_i16(value: i16) -> Self;
}

impl Sample for i16 {
    const ENCODING: Encoding = Encoding::I16;

    #[inline(always)]
    fn to_f32(self) -> f32 {
        f32::from(self) / 32768.0
    }

    #[inline(always)]
    fn from_f32(value: f32) -> Self {
        nearest((value * 32768.0).clamp(-32768.0, 32767.0))
    }

    #[inline(always)]
    fn from_i16(value: i16) -> Self {
        value
    }
}

impl Sample for f32 {
    const ENCODING: Encoding = Encoding::F32;

    #[inline(always)]
    fn to_f32(self) -> f32 {
        self
    }

    #[inline(always)]
    fn from_f32(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn from_i16(value: i16) -> Self {
        value.to_f32()
    }
}

/// Rounds a value within the range of `i16`.
#[inline(always)]
fn nearest(value: f32) -> i16 {
    (value + ROUNDER).to_bits() as i16
}

/// Silences NaN and infinity, and bounds the rest.
#[inline(always)]
pub fn sanitized(value: f32) -> f32 {
    let finite = if value.abs() <= f32::MAX { value } else { 0.0 };
    finite.clamp(-LOUDEST, LOUDEST)
}

#[inline(always)]
pub(super) fn from_u8(code: u8) -> i16 {
    i16::from((code ^ 0x80) as i8) << 8
}

#[inline(always)]
pub fn from_i32(value: i32) -> f32 {
    value as f32 / 2_147_483_648.0
}

/// A G.711 code is a small float: three bits of exponent and four of mantissa, standing for the middle of its step.
#[inline(always)]
fn g711_magnitude(code: u32) -> f32 {
    f32::from_bits(((code & 0x7F) << 19) + (134 << 23) + (1 << 18))
}

/// Both laws mark a positive sample by the top bit.
#[inline(always)]
fn g711_signed(magnitude: f32, code: u32) -> i16 {
    nearest(f32::from_bits(magnitude.to_bits() | (!code & 0x80) << 24))
}

#[inline(always)]
pub(super) fn from_mu_law(code: u8) -> i16 {
    let code = u32::from(code);
    g711_signed(g711_magnitude(!code) - 132.0, code)
}

#[inline(always)]
pub(super) fn from_a_law(code: u8) -> i16 {
    let code = u32::from(code) ^ 0x55;
    let magnitude = g711_magnitude(code);
    // The lowest segment has the steps of the next, and starts at zero.
    g711_signed(if magnitude < 256.0 { 2.0 * magnitude - 256.0 } else { magnitude }, code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn g711_codes_decode_as_the_standard_tabulates() {
        for code in 0..=255u8 {
            let sign = if code & 0x80 == 0 { -1 } else { 1 };
            let fields = |bits: u8| (i16::from(bits >> 4 & 7), i16::from(bits & 15));
            let (segment, step) = fields(!code);
            assert_eq!(from_mu_law(code), sign * 4 * (((2 * step + 33) << segment) - 33));
            let (segment, step) = fields(code ^ 0x55);
            let size = if segment == 0 { 2 * step + 1 } else { (2 * step + 33) << (segment - 1) };
            assert_eq!(from_a_law(code), sign * 8 * size);
        }
    }

    #[test]
    fn floats_become_finite_and_bounded() {
        let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e38, -1e38, -3.5];
        assert_eq!(wild.map(sanitized), [0.0, 0.0, 0.0, LOUDEST, -LOUDEST, -3.5]);
    }

    #[test]
    fn floats_round_and_saturate_to_16_bits() {
        assert_eq!([2.0, -2.0, 0.6 / 32768.0, -0.6 / 32768.0].map(i16::from_f32), [32767, -32768, 1, -1]);
    }
}
