//! Tables of properties. A row is all that there is to a property: its meaning, its type, the values that it takes
//! and where it is stored. The engine's accessors and those of the Rust API are both made from it.

use crate::Result;
use ferral_dsp::effects::Parameter;

/// Implements a getter and a setter for each row of a table, and `RANGES`. A row is `name: Type = rule, [place];`,
/// and the place is one of:
///
/// - `part.field`: stored there, in what `self.part()` and `self.part_mut()` give;
/// - `custom`: read by `self.load_name()`, and written by `self.store_name(value)` once it has been checked.
macro_rules! accessors {
    ($subject:ty; $($(#[$doc:meta])* $name:ident: $type:ty = $rule:expr, [$($place:tt)+];)*) => {
        pastey::paste! {
            #[allow(clippy::useless_conversion)]
            impl $subject {
                /// Each property by its name, with its least and greatest value if it is a float.
                pub const RANGES: &'static [(&'static str, Option<[f32; 2]>)] =
                    &[$((stringify!($name), $rule.range())),*];

                $(
                    $(#[$doc])*
                    #[inline(always)]
                    pub fn $name(&self) -> $type {
                        accessors!(@load self, [<load_ $name>], $($place)+)
                    }

                    #[inline(always)]
                    pub fn [<set_ $name>](&mut self, mut value: $type) -> $crate::Result {
                        $crate::property::Rule::check_in_place($rule, &mut value)?;
                        accessors!(@store self, value, [<store_ $name>], $($place)+)
                    }
                )*
            }
        }
    };
    (@load $self:ident, $load:ident, custom) => { $self.$load() };
    (@load $self:ident, $load:ident, $part:ident $(.$field:ident)+) => { $self.$part()$(.$field)+.into() };
    (@store $self:ident, $value:ident, $store:ident, custom) => { $self.$store($value) };
    (@store $self:ident, $value:ident, $store:ident, $part:ident $(.$field:ident)+) => {{
        pastey::paste!($self.[<$part _mut>]())$(.$field)+ = $value.into();
        Ok(())
    }};
}

/// Which values of a type a property takes.
pub trait Rule<T: Copy>: Copy {
    /// The value as it is to be stored, or why it is refused.
    fn check(self, value: T) -> Result<T>;

    /// The same, for setters. A vector that passes through a `Result` is packed and unpacked in memory, which takes a
    /// third of a setter's time.
    #[inline(always)]
    fn check_in_place(self, value: &mut T) -> Result {
        *value = self.check(*value)?;
        Ok(())
    }
}

/// Every value of the type.
#[derive(Clone, Copy)]
pub struct AnyValue;

impl AnyValue {
    pub const fn range(self) -> Option<[f32; 2]> {
        None
    }
}

impl<T: Copy> Rule<T> for AnyValue {
    #[inline(always)]
    fn check(self, value: T) -> Result<T> {
        Ok(value)
    }
}

/// Floats from the first bound to the second, alone or in arrays. Where a bound allows infinity, that is stored as
/// the greatest float.
#[derive(Clone, Copy)]
pub struct Within(pub f32, pub f32);

pub const FINITE: Within = Within(f32::MIN, f32::MAX);
pub const AMOUNT: Within = Within(0.0, f32::MAX);
pub const POSITIVE: Within = Within(f32::MIN_POSITIVE, f32::MAX);
pub const UNIT: Within = Within(0.0, 1.0);

impl Within {
    pub const fn range(self) -> Option<[f32; 2]> {
        Some([self.0, self.1])
    }
}

impl Rule<f32> for Within {
    #[inline(always)]
    fn check(self, value: f32) -> Result<f32> {
        let Self(min, max) = self;
        if !(min..=max).contains(&value) {
            return out_of_range(value, min, max);
        }
        Ok(if max.is_finite() { value } else { value.min(f32::MAX) })
    }
}

impl<T: Copy, const N: usize> Rule<[T; N]> for Within
where
    Self: Rule<T>,
{
    #[inline(always)]
    fn check(self, mut values: [T; N]) -> Result<[T; N]> {
        Rule::<[T; N]>::check_in_place(self, &mut values)?;
        Ok(values)
    }

    #[inline(always)]
    fn check_in_place(self, values: &mut [T; N]) -> Result {
        for value in values {
            Rule::<T>::check_in_place(self, value)?;
        }
        Ok(())
    }
}

/// Refuses numbers that a parameter of an effect cannot have.
#[inline]
pub fn check_parameter(parameter: &Parameter, numbers: &[f32]) -> Result {
    numbers.iter().try_for_each(|number| Within(parameter.min, parameter.max).check(*number).map(drop))
}

/// The error for a value that does not lie from `min` to `max`.
#[cold]
#[inline(never)]
pub fn out_of_range<N: PartialOrd + std::fmt::Debug, T>(value: N, min: N, max: N) -> Result<T> {
    if value < min {
        refuse!(InvalidValue, "{value:?} is below {min:?}")
    } else if value > max {
        refuse!(InvalidValue, "{value:?} is above {max:?}")
    } else {
        refuse!(InvalidValue, "is not a number")
    }
}
