//! Points, directions and orientations.

use std::ops::{Add, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl Vec3 {
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);
    pub const RIGHT: Self = Self::new(1.0, 0.0, 0.0);
    pub const UP: Self = Self::new(0.0, 1.0, 0.0);
    pub const AHEAD: Self = Self::new(0.0, 0.0, -1.0);
    /// The right, up and back of a listener in its own frame.
    pub const AXES: [Self; 3] = [Self::RIGHT, Self::UP, Self::new(0.0, 0.0, 1.0)];

    #[inline(always)]
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// Its coordinates in the frame that has these axes.
    #[inline(always)]
    pub fn along(self, axes: &[Self; 3]) -> Self {
        Self::new(axes[0].dot(self), axes[1].dot(self), axes[2].dot(self))
    }

    /// The unit vector and the length. A vector whose length is nearly 0, or overflows, gives `Vec3::ZERO`.
    #[inline(always)]
    pub fn split(self) -> (Self, f32) {
        let length = self.dot(self).sqrt();
        if length > f32::EPSILON && length < f32::INFINITY {
            (self * length.recip(), length)
        } else {
            (Self::ZERO, if length <= f32::EPSILON { 0.0 } else { f32::MAX })
        }
    }
}

impl From<[f32; 3]> for Vec3 {
    #[inline(always)]
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3> for [f32; 3] {
    #[inline(always)]
    fn from(vector: Vec3) -> Self {
        [vector.x, vector.y, vector.z]
    }
}

impl Add for Vec3 {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3 {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f32> for Vec3 {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl Neg for Vec3 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self * -1.0
    }
}

/// An "at" and an "up" vector as the program gave them: of any length, and not always at right angles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orientation {
    pub at: Vec3,
    pub up: Vec3,
}

impl Default for Orientation {
    fn default() -> Self {
        Self { at: Vec3::AHEAD, up: Vec3::UP }
    }
}

impl From<[[f32; 3]; 2]> for Orientation {
    #[inline]
    fn from([at, up]: [[f32; 3]; 2]) -> Self {
        Self { at: at.into(), up: up.into() }
    }
}

impl From<Orientation> for [[f32; 3]; 2] {
    #[inline]
    fn from(orientation: Orientation) -> Self {
        [orientation.at.into(), orientation.up.into()]
    }
}
