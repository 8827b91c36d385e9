//! The forms in which a call passes a value: how many numbers of which types, and what they stand for.

use crate::abi::ALenum;
use crate::api::enums::{id_of, name_of};
use ferral_dsp::kernels::Resampler;
use ferral_engine::property::out_of_range;
use ferral_engine::{Id, Result};
use std::fmt::{Debug, Display};
use std::marker::PhantomData;

/// The variants of a call by their type of number, as bits.
pub const FLOAT: u8 = 1;
pub const DOUBLE: u8 = 2;
pub const INT: u8 = 4;
pub const INT64: u8 = 8;

/// What a variant of a call passes. Conversions round toward zero and saturate.
pub trait Number: Copy + Default + Display + Debug {
    const VARIANT: u8;
    /// Whether converting it to or from a float can overflow, which traps in a program that has traps on.
    const CAN_TRAP: bool = Self::VARIANT & (DOUBLE | INT64) != 0;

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

/// The whole part of a number. A cast alone would take NaN for 0, which is a valid flag, enum and count.
#[inline(always)]
fn whole_part<T: Number>(number: T) -> Result<i64> {
    if T::VARIANT & (FLOAT | DOUBLE) != 0 && !number.to_f64().is_finite() {
        return refuse!(InvalidValue, "{number} is not finite");
    }
    Ok(number.to_i64())
}

/// A form of value. `parse` and `show` are given at least `count` numbers.
pub trait ValueForm: Copy {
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

    fn parse<T: Number>(self, numbers: &[T]) -> Result<Self::Value>;
    fn show<T: Number>(self, value: Self::Value, numbers: &mut [T]);

    /// Hands the parsed value to `then`. This way a vector stays in registers, as it would not within a `Result`.
    #[inline(always)]
    fn parse_then<T: Number>(self, numbers: &[T], then: impl FnOnce(Self::Value) -> Result) -> Result {
        then(self.parse(numbers)?)
    }
}

/// A form that only some variants pass.
#[derive(Clone, Copy)]
pub struct Only<K>(pub u8, pub K);

pub const fn integers<K>(form: K) -> Only<K> {
    Only(INT | INT64, form)
}

impl<K: ValueForm> ValueForm for Only<K> {
    type Value = K::Value;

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

/// So many values of a form.
#[derive(Clone, Copy)]
pub struct Several<K, const N: usize>(pub K);

pub const fn pair<K>(form: K) -> Several<K, 2> {
    Several(form)
}

impl<K: ValueForm<Value: Copy + Default>, const N: usize> ValueForm for Several<K, N> {
    type Value = [K::Value; N];

    #[inline(always)]
    fn count(self) -> usize {
        N * self.0.count()
    }

    #[inline(always)]
    fn parse<T: Number>(self, numbers: &[T]) -> Result<Self::Value> {
        let mut parsed = [K::Value::default(); N];
        self.parse_then(numbers, |values| {
            parsed = values;
            Ok(())
        })?;
        Ok(parsed)
    }

    #[inline(always)]
    fn parse_then<T: Number>(self, numbers: &[T], then: impl FnOnce(Self::Value) -> Result) -> Result {
        let mut values = [K::Value::default(); N];
        for (at, value) in values.iter_mut().enumerate() {
            *value = self.0.parse(&numbers[at * self.0.count()..])?;
        }
        then(values)
    }

    #[inline(always)]
    fn show<T: Number>(self, values: Self::Value, numbers: &mut [T]) {
        for (at, value) in values.into_iter().enumerate() {
            self.0.show(value, &mut numbers[at * self.0.count()..]);
        }
    }
}

/// A float.
#[derive(Clone, Copy)]
pub struct Float;

pub const VECTOR: Several<Float, 3> = Several(Float);

impl ValueForm for Float {
    type Value = f32;

    #[inline(always)]
    fn parse<T: Number>(self, numbers: &[T]) -> Result<f32> {
        Ok(numbers[0].to_f32())
    }

    #[inline(always)]
    fn show<T: Number>(self, value: f32, numbers: &mut [T]) {
        numbers[0] = T::from_f64(value.into());
    }
}

/// A positive float, which is not rounded down to 0 when it is read as an integer.
#[derive(Clone, Copy)]
pub struct Scale;

impl ValueForm for Scale {
    type Value = f32;

    fn parse<T: Number>(self, numbers: &[T]) -> Result<f32> {
        Float.parse(numbers)
    }

    fn show<T: Number>(self, value: f32, numbers: &mut [T]) {
        Float.show(if T::VARIANT & (INT | INT64) == 0 { value } else { value.max(1.0) }, numbers);
    }
}

/// A number at full precision.
#[derive(Clone, Copy)]
pub struct Double;

impl ValueForm for Double {
    type Value = f64;

    fn parse<T: Number>(self, numbers: &[T]) -> Result<f64> {
        Ok(numbers[0].to_f64())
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

impl<V: Copy + Into<i64> + TryFrom<i64>> ValueForm for Integer<V> {
    type Value = V;

    #[inline(always)]
    fn parse<T: Number>(self, numbers: &[T]) -> Result<V> {
        let (value, min, max) = (whole_part(numbers[0])?, self.0.into(), self.1.into());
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
pub struct EnumMap<V: 'static>(pub &'static [(ALenum, V)]);

pub const FLAG: EnumMap<bool> = EnumMap(&[(0, false), (1, true)]);

impl<V: Copy + PartialEq> EnumMap<V> {
    #[inline(always)]
    pub fn meaning(self, name: ALenum) -> Option<V> {
        self.0.iter().find(|choice| choice.0 == name).map(|choice| choice.1)
    }

    /// Like `meaning`, for an argument that is called `what` in errors.
    pub fn known(self, what: &str, name: ALenum) -> Result<V> {
        self.meaning(name).map_or_else(|| refuse!(Unsupported, "there is no {what} {name:#06x}"), Ok)
    }

    #[inline(always)]
    pub fn name(self, value: V) -> Option<ALenum> {
        self.0.iter().find(|choice| choice.1 == value).map(|choice| choice.0)
    }
}

impl<V: Copy + PartialEq> ValueForm for EnumMap<V> {
    type Value = V;

    #[inline(always)]
    fn parse<T: Number>(self, numbers: &[T]) -> Result<V> {
        let given = whole_part(numbers[0])?;
        match given.try_into().ok().and_then(|name| self.meaning(name)) {
            Some(value) => Ok(value),
            None => refuse!(InvalidValue, "{given} is not one of its values"),
        }
    }

    #[inline(always)]
    fn show<T: Number>(self, value: V, numbers: &mut [T]) {
        numbers[0] = T::from_i64(self.name(value).unwrap_or_default().into());
    }
}

/// The name of an object, or 0 for none.
#[derive(Clone, Copy)]
pub struct NameOf<I>(PhantomData<I>);

pub const fn name<I>() -> Only<NameOf<I>> {
    integers(NameOf(PhantomData))
}

impl<I: Id> ValueForm for NameOf<I> {
    type Value = Option<I>;

    #[inline(always)]
    fn parse<T: Number>(self, numbers: &[T]) -> Result<Option<I>> {
        NATURAL.parse(numbers).map(id_of)
    }

    #[inline(always)]
    fn show<T: Number>(self, id: Option<I>, numbers: &mut [T]) {
        NATURAL.show(name_of(id), numbers);
    }
}

/// A resampler by its index in `AL_SOFT_source_resampler`.
#[derive(Clone, Copy)]
pub struct ResamplerIndex;

impl ValueForm for ResamplerIndex {
    type Value = Resampler;

    fn parse<T: Number>(self, numbers: &[T]) -> Result<Resampler> {
        let index = Integer(0, Resampler::COUNT as u8 - 1).parse(numbers)?;
        Ok(Resampler::from_index(index.into()).unwrap_or(Resampler::DEFAULT))
    }

    fn show<T: Number>(self, resampler: Resampler, numbers: &mut [T]) {
        WHOLE.show(resampler.index() as i64, numbers);
    }
}
