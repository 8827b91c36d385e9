//! The kinds of value that a property can have, and how each is read from and shown as a call's numbers.

use super::Result;
use crate::abi::{AL_INVALID_VALUE, ALenum, ALuint};
use ferral_dsp::spatial::{Orientation, Vec3};
use std::fmt::{Debug, Display};

/// The variants of a call by their type of number, as bits.
pub const FLOAT: u8 = 1;
pub const DOUBLE: u8 = 2;
pub const INT: u8 = 4;
pub const INT64: u8 = 8;

/// What a variant of a call passes. Conversions round toward zero and saturate.
pub trait Number: Copy + Default + Display + Debug {
    const VARIANT: u8;
    fn to_f32(self) -> f32;
    fn to_f64(self) -> f64;
    fn to_i64(self) -> i64;
    fn from_f64(value: f64) -> Self;
    fn from_i64(value: i64) -> Self;
}

macro_rules! numbers {
    ($($type:ty = $variant:expr),*) => {$(
        impl Number for $type {
            const VARIANT: u8 = $variant;

            #[inline(always)]
            fn to_f32(self) -> f32 {
                self as f32
            }

            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }

            #[inline(always)]
            fn to_i64(self) -> i64 {
                self as i64
            }

            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn from_i64(value: i64) -> Self {
                value.clamp(Self::MIN as i64, Self::MAX as i64) as Self
            }
        }
    )*};
}
numbers!(f32 = FLOAT, f64 = DOUBLE, i32 = INT, i64 = INT64);

/// A kind of value. `parse` and `show` are given `count` numbers.
pub trait Kind: Copy {
    type Value;

    #[inline(always)]
    fn count(self) -> usize {
        1
    }

    /// The variants that may pass it.
    #[inline(always)]
    fn variants(self) -> u8 {
        FLOAT | DOUBLE | INT | INT64
    }

    /// See `Properties::range`.
    fn range(self) -> Option<[f32; 2]> {
        None
    }

    fn parse<T: Number>(self, numbers: &[T]) -> Result<Self::Value>;
    fn show<T: Number>(self, value: Self::Value, numbers: &mut [T]);
}

/// A kind that only some variants pass.
#[derive(Clone, Copy)]
pub struct Only<K>(pub u8, pub K);

pub const fn integers<K>(kind: K) -> Only<K> {
    Only(INT | INT64, kind)
}

impl<K: Kind> Kind for Only<K> {
    type Value = K::Value;

    fn range(self) -> Option<[f32; 2]> {
        self.1.range()
    }

    #[inline(always)]
    fn count(self) -> usize {
        self.1.count()
    }

    #[inline(always)]
    fn variants(self) -> u8 {
        self.0
    }

    #[inline(always)]
    fn parse<T: Number>(self, numbers: &[T]) -> Result<K::Value> {
        self.1.parse(numbers)
    }

    #[inline(always)]
    fn show<T: Number>(self, value: K::Value, numbers: &mut [T]) {
        self.1.show(value, numbers);
    }
}

/// So many numbers of a kind.
#[derive(Clone, Copy)]
pub struct Several<K, const N: usize>(pub K);

pub const fn pair<K>(kind: K) -> Several<K, 2> {
    Several(kind)
}

impl<K: Kind<Value: Copy + Default>, const N: usize> Kind for Several<K, N> {
    type Value = [K::Value; N];

    #[inline(always)]
    fn count(self) -> usize {
        N
    }

    #[inline(always)]
    fn parse<T: Number>(self, numbers: &[T]) -> Result<Self::Value> {
        let mut values = [K::Value::default(); N];
        for at in 0..N {
            values[at] = self.0.parse(std::slice::from_ref(&numbers[at]))?;
        }
        Ok(values)
    }

    #[inline(always)]
    fn show<T: Number>(self, values: Self::Value, numbers: &mut [T]) {
        for at in 0..N {
            self.0.show(values[at], std::slice::from_mut(&mut numbers[at]));
        }
    }
}

#[cold]
#[inline(never)]
fn out_of_range<N: PartialOrd + Debug, V>(value: N, min: N, max: N) -> Result<V> {
    if value < min {
        refuse!(AL_INVALID_VALUE, "{value:?} is below {min:?}")
    } else if value > max {
        refuse!(AL_INVALID_VALUE, "{value:?} is above {max:?}")
    } else {
        refuse!(AL_INVALID_VALUE, "is not a number")
    }
}

/// A float from the first bound to the second. Where a bound allows infinity, that is stored as the greatest float.
#[derive(Clone, Copy)]
pub struct Float(pub f32, pub f32);

pub const FINITE: Float = Float(f32::MIN, f32::MAX);
pub const AMOUNT: Float = Float(0.0, f32::MAX);
pub const POSITIVE: Float = Float(f32::MIN_POSITIVE, f32::MAX);
pub const UNIT: Float = Float(0.0, 1.0);

impl Kind for Float {
    type Value = f32;

    fn range(self) -> Option<[f32; 2]> {
        Some([self.0, self.1])
    }

    #[inline(always)]
    fn parse<T: Number>(self, numbers: &[T]) -> Result<f32> {
        let (Self(min, max), value) = (self, numbers[0].to_f32());
        if !(min..=max).contains(&value) {
            return out_of_range(value, min, max);
        }
        Ok(if max.is_finite() { value } else { value.min(f32::MAX) })
    }

    #[inline(always)]
    fn show<T: Number>(self, value: f32, numbers: &mut [T]) {
        numbers[0] = T::from_f64(value.into());
    }
}

/// A positive float, which is not rounded down to 0 when it is read as an integer.
#[derive(Clone, Copy)]
pub struct Scale;

impl Kind for Scale {
    type Value = f32;

    fn range(self) -> Option<[f32; 2]> {
        POSITIVE.range()
    }

    fn parse<T: Number>(self, numbers: &[T]) -> Result<f32> {
        POSITIVE.parse(numbers)
    }

    fn show<T: Number>(self, value: f32, numbers: &mut [T]) {
        POSITIVE.show(if T::VARIANT & (INT | INT64) == 0 { value } else { value.max(1.0) }, numbers);
    }
}

/// Any finite number, at full precision.
#[derive(Clone, Copy)]
pub struct Double;

impl Kind for Double {
    type Value = f64;

    fn parse<T: Number>(self, numbers: &[T]) -> Result<f64> {
        let value = numbers[0].to_f64();
        if value.is_finite() { Ok(value) } else { refuse!(AL_INVALID_VALUE, "{value} is not finite") }
    }

    #[inline(always)]
    fn show<T: Number>(self, value: f64, numbers: &mut [T]) {
        numbers[0] = T::from_f64(value);
    }
}

/// A whole number from the first bound to the second.
#[derive(Clone, Copy)]
pub struct Integer<V>(pub V, pub V);

pub const WHOLE: Integer<i64> = Integer(i64::MIN, i64::MAX);
pub const NATURAL: Integer<u32> = Integer(0, i32::MAX as u32);
/// The name of an object, or 0.
pub const NAME: Only<Integer<ALuint>> = integers(NATURAL);

impl<V: Copy + Into<i64> + TryFrom<i64>> Kind for Integer<V> {
    type Value = V;

    #[inline(always)]
    fn parse<T: Number>(self, numbers: &[T]) -> Result<V> {
        let (value, min, max) = (numbers[0].to_i64(), self.0.into(), self.1.into());
        match V::try_from(value) {
            Ok(narrow) if (min..=max).contains(&value) => Ok(narrow),
            _ => out_of_range(value, min, max),
        }
    }

    #[inline(always)]
    fn show<T: Number>(self, value: V, numbers: &mut [T]) {
        numbers[0] = T::from_i64(value.into());
    }
}

/// One of some enums, each with what it stands for.
#[derive(Clone, Copy)]
pub struct Choice<V: 'static>(pub &'static [(ALenum, V)]);

pub const FLAG: Choice<bool> = Choice(&[(0, false), (1, true)]);

impl<V: Copy + PartialEq> Choice<V> {
    #[inline(always)]
    pub fn meaning(self, name: ALenum) -> Option<V> {
        self.0.iter().find(|choice| choice.0 == name).map(|choice| choice.1)
    }

    #[inline(always)]
    pub fn name(self, value: V) -> Option<ALenum> {
        self.0.iter().find(|choice| choice.1 == value).map(|choice| choice.0)
    }
}

impl<V: Copy + PartialEq> Kind for Choice<V> {
    type Value = V;

    fn range(self) -> Option<[f32; 2]> {
        let names = self.0.iter().map(|choice| choice.0);
        Some([names.clone().min()? as f32, names.max()? as f32])
    }

    #[inline(always)]
    fn parse<T: Number>(self, numbers: &[T]) -> Result<V> {
        let given = numbers[0].to_i64();
        match given.try_into().ok().and_then(|name| self.meaning(name)) {
            Some(value) => Ok(value),
            None => refuse!(AL_INVALID_VALUE, "{given} is not one of its values"),
        }
    }

    #[inline(always)]
    fn show<T: Number>(self, value: V, numbers: &mut [T]) {
        numbers[0] = T::from_i64(self.name(value).unwrap_or_default().into());
    }
}

/// Three finite floats.
#[derive(Clone, Copy)]
pub struct Vector;

impl Kind for Vector {
    type Value = Vec3;

    #[inline(always)]
    fn count(self) -> usize {
        3
    }

    #[inline(always)]
    fn parse<T: Number>(self, numbers: &[T]) -> Result<Vec3> {
        Several(FINITE).parse(numbers).map(|[x, y, z]| Vec3::new(x, y, z))
    }

    #[inline(always)]
    fn show<T: Number>(self, value: Vec3, numbers: &mut [T]) {
        Several(FINITE).show([value.x, value.y, value.z], numbers);
    }
}

/// An "at" vector and an "up" vector.
#[derive(Clone, Copy)]
pub struct Facing;

impl Kind for Facing {
    type Value = Orientation;

    #[inline(always)]
    fn count(self) -> usize {
        6
    }

    fn parse<T: Number>(self, numbers: &[T]) -> Result<Orientation> {
        Ok(Orientation { at: Vector.parse(numbers)?, up: Vector.parse(&numbers[3..])? })
    }

    fn show<T: Number>(self, value: Orientation, numbers: &mut [T]) {
        Vector.show(value.at, numbers);
        Vector.show(value.up, &mut numbers[3..]);
    }
}
