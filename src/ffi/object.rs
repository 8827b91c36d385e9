//! The entry points that every kind of object has: those that make, delete and recognise names, and the variants of
//! its setter and getter.

use super::pointer;
use crate::abi::ALenum;
use crate::api::properties::forms::Number;
use crate::api::properties::{MOST_NUMBERS, Properties};
use ferral_engine::Result;

/// Declares `alGen…`, `alDelete…` and `alIs…` for a kind of object, in a module `names`.
/// `names!(SOURCES: Source source, Sources sources)` makes `alGenSources(n, sources)` and `alIsSource(source)`. An
/// extension's suffix may follow.
macro_rules! names {
    ($KIND:ident: $One:ident $one:ident, $Many:ident $many:ident $(, $suffix:ident)?) => {
        pub mod names {
            use $crate::abi::*;
            use $crate::api::names::$KIND;
            use $crate::ffi::pointer;

            pastey::paste! {
                entry! {
                    #[doc = concat!(" Makes `n` ", stringify!($many), ", or none, and writes their names.")]
                    fn [<alGen $Many $($suffix)?>](context: ContextHandle, n: ALsizei, $many: *mut ALuint => items(n)) {
                        // SAFETY: the program has room for `n` names.
                        let (count, mut write) = unsafe { pointer::writer($many, n) }?;
                        $KIND.generate(context, count, &mut write)
                    }

                    #[doc = concat!(" Deletes `n` ", stringify!($many), ", or none if one of them cannot be.")]
                    fn [<alDelete $Many $($suffix)?>](context: ContextHandle, n: ALsizei, $many: *const ALuint => items(n)) {
                        // SAFETY: the program passes `n` names.
                        $KIND.delete(context, unsafe { pointer::slice($many, n) }?)
                    }

                    #[doc = concat!(" Whether a number is a valid ", stringify!($one), " name.")]
                    fn [<alIs $One $($suffix)?>](context: QuickContext, $one: ALuint) -> ALboolean {
                        Ok($KIND.is_name(context, $one).into())
                    }
                }
            }
        }
    };
}

/// Declares the setters and getters of one type of number in a module, from the context's method that gives the
/// object's `Properties`. `accessors!(floats: Source, source(source in SOURCES), ALfloat, f, triples)` makes `alSourcef`,
/// `alSourcefv`, `alSource3f` and their getters. The letter may be followed by an extension's suffix.
macro_rules! accessors {
    (@object) => { None };
    (@object $name:ident in $KIND:ident) => { Some((&$crate::api::names::$KIND, $name)) };
    ($module:ident: $Kind:ident, $find:ident($($name:ident in $KIND:ident)?), $number:ty, $letter:ident $($suffix:ident)?) => {
        accessors!(@module $module $Kind $find ($($name in $KIND)?) $number, $letter [$($suffix)?] {});
    };
    ($module:ident: $Kind:ident, $find:ident($($name:ident in $KIND:ident)?), $number:ty, $letter:ident $($suffix:ident)?, triples) => {
        pastey::paste! {
            accessors!(@module $module $Kind $find ($($name in $KIND)?) $number, $letter [$($suffix)?] {
                /// Sets a property that has three values.
                fn [<al $Kind 3 $letter $($suffix)?>](
                    context: QuickContext, $($name: ALuint,)? param: ALenum, value1: $number, value2: $number, value3: $number
                ) {
                    context.$find($($name)?)?.set(param, &[value1, value2, value3])
                }

                /// Reads a property that has three values.
                fn [<alGet $Kind 3 $letter $($suffix)?>](
                    context: QuickContext, $($name: ALuint,)? param: ALenum,
                    value1: *mut $number => ONE, value2: *mut $number => ONE, value3: *mut $number => ONE
                ) {
                    // SAFETY: each pointer has room for a value.
                    unsafe { object::get_each(context.$find($($name)?)?, param, [value1, value2, value3]) }
                }
            });
        }
    };
    (@module $module:ident $Kind:ident $find:ident ($($name:ident in $KIND:ident)?) $number:ty, $letter:ident [$($suffix:ident)?]
        { $($triples:tt)* }) => {
        pub mod $module {
            use $crate::abi::*;
            use $crate::ffi::object;
            use $crate::api::properties::Properties;

            pastey::paste! {
                entry! {
                    /// Sets a property that has one value.
                    fn [<al $Kind $letter $($suffix)?>](context: QuickContext, $($name: ALuint,)? param: ALenum, value: $number) {
                        context.$find($($name)?)?.set(param, &[value])
                    }

                    /// Sets a property from as many values as it has.
                    fn [<al $Kind $letter v $($suffix)?>](
                        context: QuickContext, $($name: ALuint,)? param: ALenum,
                        values: *const $number => numbers_of(accessors!(@object $($name in $KIND)?), param)
                    ) {
                        // SAFETY: the program passes as many values as the property has.
                        unsafe { object::set_all(context.$find($($name)?)?, param, values) }
                    }

                    /// Reads a property that has one value.
                    fn [<alGet $Kind $letter $($suffix)?>](
                        context: QuickContext, $($name: ALuint,)? param: ALenum, value: *mut $number => ONE
                    ) {
                        // SAFETY: the pointer has room for a value.
                        unsafe { object::get_each(context.$find($($name)?)?, param, [value]) }
                    }

                    /// Reads all the values of a property.
                    fn [<alGet $Kind $letter v $($suffix)?>](
                        context: QuickContext, $($name: ALuint,)? param: ALenum,
                        values: *mut $number => numbers_of(accessors!(@object $($name in $KIND)?), param)
                    ) {
                        // SAFETY: the program has room for as many values as the property has.
                        unsafe { object::get_all(context.$find($($name)?)?, param, values) }
                    }

                    $($triples)*
                }
            }
        }
    };
}

/// # Safety
/// `values` is null, or points at as many numbers as the property has.
#[inline(always)]
pub unsafe fn set_all<T: Number>(mut object: impl Properties, property: ALenum, values: *const T) -> Result {
    let values = pointer::non_null(values)?;
    // SAFETY: the caller's promise.
    object.set(property, unsafe { std::slice::from_raw_parts(values.as_ptr(), object.count(property)) })
}

/// # Safety
/// `values` is null, or has room for as many numbers as the property has.
#[inline(always)]
pub unsafe fn get_all<T: Number>(mut object: impl Properties, property: ALenum, values: *mut T) -> Result {
    pointer::non_null(values)?;
    let numbers = &mut [T::default(); MOST_NUMBERS][..object.count(property)];
    object.get(property, numbers)?;
    // SAFETY: the caller's promise.
    unsafe { pointer::write(values, numbers) }
}

/// # Safety
/// Each pointer is null, or has room for a number.
#[inline(always)]
pub unsafe fn get_each<T: Number, const N: usize>(
    mut object: impl Properties,
    property: ALenum,
    places: [*mut T; N],
) -> Result {
    for place in places {
        pointer::non_null(place)?;
    }
    let mut numbers = [T::default(); N];
    object.get(property, &mut numbers)?;
    for (place, number) in places.into_iter().zip(numbers) {
        // SAFETY: the caller's promise, and none is null.
        unsafe { place.write(number) };
    }
    Ok(())
}
