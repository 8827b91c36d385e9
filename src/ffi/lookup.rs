//! Extensions, entry points and enums, by name. The last two need no context.

use super::TABLES;
use super::pointer;
use crate::abi::{self, *};
use crate::api::extensions::Api;

fn address_of(name: &[u8]) -> *mut ALvoid {
    let is_of_eax = name.starts_with(b"EAX") && crate::eax::is_enabled();
    let tables = if is_of_eax { &[super::eax::ENTRIES] } else { TABLES };
    let entry = tables.iter().copied().flatten().find(|entry| entry.0.as_bytes() == name);
    entry.map_or(std::ptr::null_mut(), |entry| entry.1.cast_mut().cast())
}

fn value_of(name: &[u8]) -> ALenum {
    let value = abi::names().find(|constant| constant.0.as_bytes() == name).map_or(0, |constant| constant.1);
    if abi::is_of_xram(value) && !crate::eax::is_enabled() { 0 } else { value }
}

entry! {
    /// Whether the library has an AL extension. Letter case is ignored.
    fn alIsExtensionPresent(context: ContextHandle, extname: *const ALchar) -> ALboolean {
        // SAFETY: the program passes a string.
        context.with(|_| Ok(Api::Al.has_extension(unsafe { pointer::text(extname) }?).into()))
    }

    /// The address of an entry point, or null.
    fn alGetProcAddress(context: ContextHandle, fname: *const ALchar) -> *mut ALvoid {
        // SAFETY: the program passes a string.
        Ok(address_of(unsafe { pointer::text(fname) }?))
    }

    /// The value of an enum, or 0.
    fn alGetEnumValue(context: ContextHandle, ename: *const ALchar) -> ALenum {
        // SAFETY: the program passes a string.
        Ok(value_of(unsafe { pointer::text(ename) }?))
    }

    /// Whether the library has an ALC extension. Letter case is ignored.
    fn alcIsExtensionPresent(device: DeviceHandle, extname: *const ALCchar) -> ALCboolean {
        // SAFETY: the program passes a string.
        Ok(Api::Alc.has_extension(unsafe { pointer::text(extname) }?).into())
    }

    /// The address of an entry point, or null.
    fn alcGetProcAddress(device: DeviceHandle, funcname: *const ALCchar) -> *mut ALCvoid {
        // SAFETY: the program passes a string.
        Ok(address_of(unsafe { pointer::text(funcname) }?))
    }

    /// The same as `alcGetProcAddress`, under a name that no router between program and library takes over.
    fn alcGetProcAddress2(device: DeviceHandle, funcname: *const ALCchar) -> *mut ALCvoid {
        // SAFETY: the program passes a string.
        Ok(address_of(unsafe { pointer::text(funcname) }?))
    }

    /// The value of an enum, or 0.
    fn alcGetEnumValue(device: DeviceHandle, enumname: *const ALCchar) -> ALCenum {
        // SAFETY: the program passes a string.
        Ok(value_of(unsafe { pointer::text(enumname) }?))
    }

    /// Ferral's version, under the name that programs written for OpenAL Soft look for.
    fn alsoft_get_version() -> *const ALchar {
        Ok(concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast())
    }
}
