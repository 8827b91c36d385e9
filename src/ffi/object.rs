//! The entry points that every kind of object has: those that make, delete and recognise names, and the variants of
//! its setter and getter.

use super::pointer::{self, AL};
use crate::abi::ALenum;
use crate::model::{MOST_NUMBERS, Number, Properties, Result};

/// Declares `alGen…s`, `alDelete…s` and `alIs…` in a module `names`, from the context's `generate_…s`, `delete_…s`
/// and `is_…`. `names!(Source, source)` makes `alGenSources(n, sources)`.
macro_rules! names {
    ($Kind:ident, $kind:ident) => {
        pub mod names {
            use $crate::abi::*;
            use $crate::ffi::pointer::{self, AL};

            pastey::paste! {
                entry! {
                    #[doc = concat!(" Makes `n` ", stringify!($kind), "s, or none, and writes their names.")]
                    fn [<alGen $Kind s>](context: LockedContext, n: ALsizei, [<$kind s>]: *mut ALuint) {
                        // SAFETY: the program has room for `n` names.
                        let (count, write) = unsafe { pointer::writer(AL, [<$kind s>], n) }?;
                        context.[<generate_ $kind s>](count, write)
                    }

                    #[doc = concat!(" Deletes `n` ", stringify!($kind), "s, or none if one of them cannot be.")]
                    fn [<alDelete $Kind s>](context: LockedContext, n: ALsizei, [<$kind s>]: *const ALuint) {
                        // SAFETY: the program passes `n` names.
                        context.[<delete_ $kind s>](unsafe { pointer::slice(AL, [<$kind s>], n) }?)
                    }

                    #[doc = concat!(" Whether a number is a valid ", stringify!($kind), " name.")]
                    fn [<alIs $Kind>](context: LockedContext, $kind: ALuint) -> ALboolean {
                        Ok(context.[<is_ $kind>]($kind).into())
                    }
                }
            }
        }
    };
}

/// Declares the setters and getters of one type of number in a module, from the context's method that gives the
/// object's `Properties`. `accessors!(floats: Source, source(source), ALfloat, f, triples)` makes `alSourcef`,
/// `alSourcefv`, `alSource3f` and their getters. The letter may be followed by an extension's suffix.
macro_rules! accessors {
    ($module:ident: $Kind:ident, $find:ident($($name:ident)?), $number:ty, $letter:ident $($suffix:ident)?) => {
        accessors!(@module $module $Kind $find ($($name)?) $number, $letter [$($suffix)?] {});
    };
    ($module:ident: $Kind:ident, $find:ident($($name:ident)?), $number:ty, $letter:ident $($suffix:ident)?, triples) => {
        pastey::paste! {
            accessors!(@module $module $Kind $find ($($name)?) $number, $letter [$($suffix)?] {
                /// Sets a property that has three values.
                fn [<al $Kind 3 $letter $($suffix)?>](
                    context: LockedContext, $($name: ALuint,)? param: ALenum, value1: $number, value2: $number, value3: $number
                ) {
                    context.$find($($name)?)?.set(param, &[value1, value2, value3])
                }

                /// Reads a property that has three values.
                fn [<alGet $Kind 3 $letter $($suffix)?>](
                    context: LockedContext, $($name: ALuint,)? param: ALenum,
                    value1: *mut $number, value2: *mut $number, value3: *mut $number
                ) {
                    // SAFETY: each pointer has room for a value.
                    unsafe { object::get_each(context.$find($($name)?)?, param, [value1, value2, value3]) }
                }
            });
        }
    };
    (@module $module:ident $Kind:ident $find:ident ($($name:ident)?) $number:ty, $letter:ident [$($suffix:ident)?]
        { $($triples:tt)* }) => {
        pub mod $module {
            use $crate::abi::*;
            use $crate::ffi::object;
            use $crate::model::Properties;

            pastey::paste! {
                entry! {
                    /// Sets a property that has one value.
                    fn [<al $Kind $letter $($suffix)?>](context: LockedContext, $($name: ALuint,)? param: ALenum, value: $number) {
                        context.$find($($name)?)?.set(param, &[value])
                    }

                    /// Sets a property from as many values as it has.
                    fn [<al $Kind $letter v $($suffix)?>](
                        context: LockedContext, $($name: ALuint,)? param: ALenum, values: *const $number
                    ) {
                        // SAFETY: the program passes as many values as the property has.
                        unsafe { object::set_all(context.$find($($name)?)?, param, values) }
                    }

                    /// Reads a property that has one value.
                    fn [<alGet $Kind $letter $($suffix)?>](
                        context: LockedContext, $($name: ALuint,)? param: ALenum, value: *mut $number
                    ) {
                        // SAFETY: the pointer has room for a value.
                        unsafe { object::get_each(context.$find($($name)?)?, param, [value]) }
                    }

                    /// Reads all the values of a property.
                    fn [<alGet $Kind $letter v $($suffix)?>](
                        context: LockedContext, $($name: ALuint,)? param: ALenum, values: *mut $number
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
    let values = pointer::non_null(AL, values)?;
    // SAFETY: the caller's promise.
    object.set(property, unsafe { std::slice::from_raw_parts(values.as_ptr(), object.count(property)) })
}

/// # Safety
/// `values` is null, or has room for as many numbers as the property has.
#[inline(always)]
pub unsafe fn get_all<T: Number>(mut object: impl Properties, property: ALenum, values: *mut T) -> Result {
    pointer::non_null(AL, values)?;
    let numbers = &mut [T::default(); MOST_NUMBERS][..object.count(property)];
    object.get(property, numbers)?;
    // SAFETY: the caller's promise.
    unsafe { pointer::write(AL, values, numbers) }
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
        pointer::non_null(AL, place)?;
    }
    let mut numbers = [T::default(); N];
    object.get(property, &mut numbers)?;
    for (place, number) in places.into_iter().zip(numbers) {
        // SAFETY: the caller's promise, and none is null.
        unsafe { place.write(number) };
    }
    Ok(())
}
