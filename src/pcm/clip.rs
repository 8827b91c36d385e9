//! The samples of a buffer. Filled by the threads that call the API, read by the mixer.

use super::Format;

/// What the mixer reads samples as: 16-bit data stays 16-bit, because it multiplies twice as fast.
pub trait Sample: Copy + Default + 'static {
    /// Full scale is 1.
    fn to_f32(self) -> f32;
    fn from_f32(value: f32) -> Self;
}

impl Sample for i16 {
    #[inline(always)]
    fn to_f32(self) -> f32 {
        f32::from(self) / 32768.0
    }

    #[inline(always)]
    fn from_f32(value: f32) -> Self {
        (value * 32768.0) as i16
    }
}

impl Sample for f32 {
    #[inline(always)]
    fn to_f32(self) -> f32 {
        self
    }

    #[inline(always)]
    fn from_f32(value: f32) -> Self {
        value
    }
}

pub struct Clip {
    format: Format,
}

impl Clip {
    pub fn format(&self) -> &Format {
        &self.format
    }
}
