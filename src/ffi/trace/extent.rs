//! How much lies behind a pointer, as an entry point declares it. The trace shows a pointer with no extent as an
//! address, unless it is a `*const ALchar`, which is a terminated string.

use crate::abi::*;
use crate::api::names::ObjectKind;
use crate::ffi::eax::EaxArguments;

#[derive(Clone, Copy)]
pub enum Extent {
    Items(ALsizei),
    /// As many numbers as a property has, of an object by its kind and name, or else of the listener.
    Numbers(Option<(&'static ObjectKind, ALuint)>, ALenum),
    /// Pairs of key and value, up to a key of 0.
    Attributes,
    /// So many bytes, or for a negative number a terminated string.
    Text(ALsizei),
    /// An EAX call's set, which also says what its property and its value are.
    Eax(EaxArguments),
}

pub(in crate::ffi) const ONE: Extent = Extent::Items(1);
pub(in crate::ffi) const ATTRIBUTES: Extent = Extent::Attributes;

pub const fn items(count: ALsizei) -> Extent {
    Extent::Items(count)
}

pub const fn numbers_of(object: Option<(&'static ObjectKind, ALuint)>, property: ALenum) -> Extent {
    Extent::Numbers(object, property)
}

pub const fn text(length: ALsizei) -> Extent {
    Extent::Text(length)
}

pub const fn eax(arguments: EaxArguments) -> Extent {
    Extent::Eax(arguments)
}

/// What `alcGetIntegerv` writes for a name.
pub const fn device_integers(name: ALCenum) -> Extent {
    match name {
        ALC_ALL_ATTRIBUTES => ATTRIBUTES,
        ALC_DEVICE_CLOCK_LATENCY_SOFT => items(2),
        _ => ONE,
    }
}
