//! Tables of properties. A row is the whole rule of a property, and serves every variant of its setter and getter.

use super::value::Kind;
use super::{Number, Result};
use crate::abi::{AL_INVALID_ENUM, ALenum};

/// The most numbers that a property has.
pub const MOST_NUMBERS: usize = 6;

/// An object with properties. A call that is refused changes nothing, and writes nothing.
pub trait Properties {
    /// How many numbers the property has, or 0 if there is no such property.
    fn count(&self, property: ALenum) -> usize;

    /// The least and the greatest value of a float or an enum. The limits in `efx.h` are written from this.
    fn range(&self, property: ALenum) -> Option<[f32; 2]>;
    fn set<T: Number>(&mut self, property: ALenum, numbers: &[T]) -> Result;
    fn get<T: Number>(&mut self, property: ALenum, numbers: &mut [T]) -> Result;
}

/// Implements `Properties` for a type, which `Display` names in errors. `read_only` is the error for setting what
/// cannot be set. A row is `ENUM => kind [place];`, and the place is one of:
///
/// - `part.field`: stored there, in what `self.part()` and `self.part_mut()` give;
/// - `get: f`, `set: g`, or `get: f, set: g`: with `f(&mut Self) -> Value` and `g(&mut Self, Value) -> Result`.
///
/// The rows within `often { }` are those that games use every frame: only they are inlined into each entry point.
macro_rules! properties {
    (impl $subject:ty, read_only = $read_only:expr;
        often { $($hot:ident => $hot_kind:expr, [$($hot_place:tt)+];)* }
        $($name:ident => $kind:expr, [$($place:tt)+];)*
    ) => {
        impl $crate::model::Properties for $subject {
            #[inline]
            fn count(&self, property: ALenum) -> usize {
                match property {
                    $($hot => $crate::model::value::Kind::count($hot_kind),)*
                    $($name => $crate::model::value::Kind::count($kind),)*
                    _ => 0,
                }
            }

            fn range(&self, property: ALenum) -> Option<[f32; 2]> {
                match property {
                    $($hot => $crate::model::value::Kind::range($hot_kind),)*
                    $($name => $crate::model::value::Kind::range($kind),)*
                    _ => None,
                }
            }

            #[inline(always)]
            fn set<T: $crate::model::Number>(&mut self, property: ALenum, numbers: &[T]) -> $crate::model::Result {
                let outcome = match property {
                    $($hot => properties!(@set self, numbers, $read_only, $hot_kind, $($hot_place)+),)*
                    _ => self.set_other(property, numbers),
                };
                outcome.map_err(|error| self.blame(property, error))
            }

            #[inline(always)]
            fn get<T: $crate::model::Number>(&mut self, property: ALenum, numbers: &mut [T]) -> $crate::model::Result {
                let outcome = match property {
                    $($hot => properties!(@get self, numbers, $hot_kind, $($hot_place)+),)*
                    _ => self.get_other(property, numbers),
                };
                outcome.map_err(|error| self.blame(property, error))
            }
        }

        impl $subject {
            #[inline(never)]
            fn set_other<T: $crate::model::Number>(&mut self, property: ALenum, numbers: &[T]) -> $crate::model::Result {
                match property {
                    $($name => properties!(@set self, numbers, $read_only, $kind, $($place)+),)*
                    _ => $crate::model::property::unknown(),
                }
            }

            #[inline(never)]
            fn get_other<T: $crate::model::Number>(&mut self, property: ALenum, numbers: &mut [T]) -> $crate::model::Result {
                match property {
                    $($name => properties!(@get self, numbers, $kind, $($place)+),)*
                    _ => $crate::model::property::unknown(),
                }
            }

            #[cold]
            #[inline(never)]
            fn blame(&self, property: ALenum, error: $crate::model::Error) -> $crate::model::Error {
                match property {
                    $($hot => error.about(format_args!("{self}: {}", stringify!($hot))),)*
                    $($name => error.about(format_args!("{self}: {}", stringify!($name))),)*
                    _ => error.about(format_args!("{self}: {property:#06x}")),
                }
            }
        }
    };
    (impl $subject:ty, read_only = $read_only:expr; $($rows:tt)*) => {
        properties!(impl $subject, read_only = $read_only; often {} $($rows)*);
    };

    (@set $self:ident, $numbers:ident, $read_only:expr, $kind:expr, get: $get:expr) => {
        refuse!($read_only, "is read-only")
    };
    (@set $self:ident, $numbers:ident, $read_only:expr, $kind:expr, $(get: $get:expr,)? set: $set:expr) => {
        $crate::model::property::set($self, $kind, $numbers, $set)
    };
    (@set $self:ident, $numbers:ident, $read_only:expr, $kind:expr, $part:ident $(.$field:ident)+) => {
        $crate::model::property::set($self, $kind, $numbers, #[inline(always)] |subject, value| {
            pastey::paste!(subject.[<$part _mut>]())$(.$field)+ = value;
            Ok(())
        })
    };

    (@get $self:ident, $numbers:ident, $kind:expr, set: $set:expr) => {
        refuse!($crate::abi::AL_INVALID_ENUM, "cannot be read")
    };
    (@get $self:ident, $numbers:ident, $kind:expr, get: $get:expr $(, set: $set:expr)?) => {
        $crate::model::property::get($self, $kind, $numbers, $get)
    };
    (@get $self:ident, $numbers:ident, $kind:expr, $part:ident $(.$field:ident)+) => {
        $crate::model::property::get($self, $kind, $numbers, #[inline(always)] |subject| subject.$part()$(.$field)+)
    };
}

#[cold]
pub fn unknown() -> Result {
    refuse!(AL_INVALID_ENUM, "is not one of its properties")
}

/// Refuses a variant that passes the wrong type or count of numbers for `kind`.
#[inline(always)]
fn check_variant<T: Number>(kind: impl Kind, numbers: &[T]) -> Result {
    #[cold]
    #[inline(never)]
    fn mismatch(given: usize, number: &str) -> Result {
        refuse!(AL_INVALID_ENUM, "is not {given} × {number}")
    }
    let fits = kind.variants() & T::VARIANT != 0 && numbers.len() == kind.count();
    if fits { Ok(()) } else { mismatch(numbers.len(), std::any::type_name::<T>()) }
}

/// Hands `numbers` to `store` if they are a value of `kind`.
#[inline(always)]
pub fn set<S, K: Kind, T: Number>(
    subject: &mut S,
    kind: K,
    numbers: &[T],
    store: impl FnOnce(&mut S, K::Value) -> Result,
) -> Result {
    check_variant(kind, numbers)?;
    store(subject, kind.parse(numbers)?)
}

/// Fills `numbers` with what `load` gives, if they can hold a value of `kind`.
#[inline(always)]
pub fn get<S, K: Kind, T: Number>(
    subject: &mut S,
    kind: K,
    numbers: &mut [T],
    load: impl FnOnce(&mut S) -> K::Value,
) -> Result {
    check_variant(kind, numbers)?;
    kind.show(load(subject), numbers);
    Ok(())
}
