//! Tables from enums to the engine's properties. A row serves every variant of a property's setter and getter.

use super::forms::{Number, ValueForm};
use crate::abi::ALenum;
use ferral_engine::Result;

/// The most numbers that a property has.
pub const MOST_NUMBERS: usize = 16;

/// An object with properties. A call that is refused changes nothing, and writes nothing.
pub trait Properties {
    /// How many numbers the property has, or 0 if there is no such property.
    fn count(&self, property: ALenum) -> usize;

    fn set<T: Number>(&mut self, property: ALenum, numbers: &[T]) -> Result;
    fn get<T: Number>(&mut self, property: ALenum, numbers: &mut [T]) -> Result;
}

/// Implements `Properties` for a type that has the engine's object as its `view`, and which `Display` names in errors.
/// `read_only` is the kind of error for setting what cannot be set. A row is `ENUM => form, [target];`, and the target
/// is one of:
///
/// - `name`: the engine's property of that name;
/// - `get: f`, `set: g`, or `get: f, set: g`: with `f(&mut Self) -> Value` and `g(&mut Self, Value) -> Result`.
///
/// `ENUM if condition => …` is a row that holds only then.
///
/// The rows within `often { }` are those that games use every frame. Only they are inlined into each entry point, and
/// they must do no arithmetic that could trap, since they are spared the check of the floating-point mode.
macro_rules! properties {
    (impl $subject:ty, read_only = $read_only:ident;
        often { $($hot:ident => $hot_form:expr, [$($hot_place:tt)+];)* }
        $($name:ident $(if $guard:expr)? => $form:expr, [$($place:tt)+];)*
    ) => {
        impl Properties for $subject {
            #[inline]
            fn count(&self, property: ALenum) -> usize {
                match property {
                    $($hot => $crate::api::properties::forms::ValueForm::count($hot_form),)*
                    $($name $(if $guard)? => $crate::api::properties::forms::ValueForm::count($form),)*
                    _ => 0,
                }
            }

            #[inline(always)]
            fn set<T: Number>(&mut self, property: ALenum, numbers: &[T]) -> Result {
                let _mode = T::CAN_TRAP.then(ferral_dsp::NoTraps::enter);
                let outcome = match property {
                    $($hot => properties!(@set self, numbers, $read_only, $hot_form, $($hot_place)+),)*
                    _ => self.set_other(property, numbers),
                };
                outcome.map_err(|error| self.blame(property, error))
            }

            #[inline(always)]
            fn get<T: Number>(&mut self, property: ALenum, numbers: &mut [T]) -> Result {
                let _mode = T::CAN_TRAP.then(ferral_dsp::NoTraps::enter);
                let outcome = match property {
                    $($hot => properties!(@get self, numbers, $hot_form, $($hot_place)+),)*
                    _ => self.get_other(property, numbers),
                };
                outcome.map_err(|error| self.blame(property, error))
            }
        }

        impl $subject {
            #[inline(never)]
            fn set_other<T: Number>(&mut self, property: ALenum, numbers: &[T]) -> Result {
                let _mode = ferral_dsp::NoTraps::enter();
                match property {
                    $($name $(if $guard)? => properties!(@set self, numbers, $read_only, $form, $($place)+),)*
                    _ => $crate::api::properties::table::unknown(),
                }
            }

            #[inline(never)]
            fn get_other<T: Number>(&mut self, property: ALenum, numbers: &mut [T]) -> Result {
                let _mode = ferral_dsp::NoTraps::enter();
                match property {
                    $($name $(if $guard)? => properties!(@get self, numbers, $form, $($place)+),)*
                    _ => $crate::api::properties::table::unknown(),
                }
            }

            #[cold]
            #[inline(never)]
            fn blame(&self, property: ALenum, error: ferral_engine::Error) -> ferral_engine::Error {
                match property {
                    $($hot => error.about(format_args!("{self}: {}", stringify!($hot))),)*
                    $($name $(if $guard)? => error.about(format_args!("{self}: {}", stringify!($name))),)*
                    _ => error.about(format_args!("{self}: {property:#06x}")),
                }
            }
        }
    };
    (impl $subject:ty, read_only = $read_only:ident; $($rows:tt)*) => {
        properties!(impl $subject, read_only = $read_only; often {} $($rows)*);
    };

    (@set $self:ident, $numbers:ident, $read_only:ident, $form:expr, get: $get:expr) => {
        refuse!($read_only, "is read-only")
    };
    (@set $self:ident, $numbers:ident, $read_only:ident, $form:expr, $(get: $get:expr,)? set: $set:expr) => {
        $crate::api::properties::table::set($self, $form, $numbers, $set)
    };
    (@set $self:ident, $numbers:ident, $read_only:ident, $form:expr, $target:ident) => {
        $crate::api::properties::table::set($self, $form, $numbers, #[inline(always)] |subject, value| {
            pastey::paste!(subject.view.[<set_ $target>](value))
        })
    };

    (@get $self:ident, $numbers:ident, $form:expr, set: $set:expr) => {
        refuse!(Unsupported, "cannot be read")
    };
    (@get $self:ident, $numbers:ident, $form:expr, get: $get:expr $(, set: $set:expr)?) => {
        $crate::api::properties::table::get($self, $form, $numbers, $get)
    };
    (@get $self:ident, $numbers:ident, $form:expr, $target:ident) => {
        $crate::api::properties::table::get($self, $form, $numbers, #[inline(always)] |subject| subject.view.$target())
    };
}

#[cold]
pub fn unknown() -> Result {
    refuse!(Unsupported, "is not one of its properties")
}

/// Refuses a variant that passes the wrong type or count of numbers for `form`.
#[inline(always)]
fn check_variant<T: Number>(form: impl ValueForm, numbers: &[T]) -> Result {
    #[cold]
    #[inline(never)]
    fn mismatch(given: usize, number: &str) -> Result {
        refuse!(Unsupported, "is not {given} × {number}")
    }
    let fits = form.variants() & T::VARIANT != 0 && numbers.len() == form.count();
    if fits { Ok(()) } else { mismatch(numbers.len(), std::any::type_name::<T>()) }
}

/// Hands `numbers` to `store` if they are a value of `form`.
#[inline(always)]
pub fn set<S, K: ValueForm, T: Number>(
    subject: &mut S,
    form: K,
    numbers: &[T],
    store: impl FnOnce(&mut S, K::Value) -> Result,
) -> Result {
    check_variant(form, numbers)?;
    form.parse_then(
        numbers,
        #[inline(always)]
        |value| store(subject, value),
    )
}

/// Fills `numbers` with what `load` gives, if they can hold a value of `form`.
#[inline(always)]
pub fn get<S, K: ValueForm, T: Number>(
    subject: &mut S,
    form: K,
    numbers: &mut [T],
    load: impl FnOnce(&mut S) -> K::Value,
) -> Result {
    check_variant(form, numbers)?;
    form.show(load(subject), numbers);
    Ok(())
}
