//! The strings that a program can ask for. Each lives as long as the process.

use super::extensions::Api;
use super::handles::DeviceHandle;
use crate::abi::*;
use ferral_dsp::kernels::Resampler;
use ferral_engine::Result;
use ferral_io::settings;
use std::ffi::{CStr, CString};
use std::sync::LazyLock;

/// The library's own text, unless a player has overridden it for a game that insists on another.
fn own_or(own: &str, setting: &Option<String>) -> CString {
    CString::new(setting.as_deref().unwrap_or(own).replace('\0', "")).unwrap_or_default()
}

static VENDOR: LazyLock<CString> = LazyLock::new(|| own_or("Ferral", &settings::settings().vendor_override));
/// Some games turn EFX on only if they find "OpenAL Soft" in it.
static RENDERER: LazyLock<CString> =
    LazyLock::new(|| own_or("Ferral (OpenAL Soft compatible)", &settings::settings().renderer_override));
/// Programs parse it: some for the leading version of the spec, some for the word `ALSOFT`.
static VERSION: LazyLock<CString> = LazyLock::new(|| {
    let own = concat!("1.1 Ferral ", env!("CARGO_PKG_VERSION"), " (ALSOFT compatible)");
    own_or(own, &settings::settings().version_override)
});

pub fn al_string(name: ALenum) -> Result<&'static CStr> {
    Ok(match name {
        AL_VENDOR => &VENDOR,
        AL_VERSION => &VERSION,
        AL_RENDERER => &RENDERER,
        AL_EXTENSIONS => Api::Al.extension_string(),
        AL_NO_ERROR => c"No Error",
        AL_INVALID_NAME => c"Invalid Name",
        AL_INVALID_ENUM => c"Invalid Enum",
        AL_INVALID_VALUE => c"Invalid Value",
        AL_INVALID_OPERATION => c"Invalid Operation",
        AL_OUT_OF_MEMORY => c"Out of Memory",
        AL_STACK_OVERFLOW_EXT => c"Stack Overflow",
        AL_STACK_UNDERFLOW_EXT => c"Stack Underflow",
        _ => return refuse!(Unsupported, "there is no string {name:#06x}"),
    })
}

pub fn resampler_name(list: ALenum, index: ALsizei) -> Result<&'static CStr> {
    if list != AL_RESAMPLER_NAME_SOFT {
        return refuse!(Unsupported, "there is no list of strings {list:#06x}");
    }
    match index.try_into().ok().and_then(Resampler::name_of) {
        Some(name) => Ok(name),
        None => refuse!(InvalidValue, "there is no resampler {index}"),
    }
}

/// The text of a string, with its terminator. A list of strings has one more.
pub fn alc_string(device: DeviceHandle, name: ALCenum) -> Result<&'static [u8]> {
    let text = match name {
        ALC_EXTENSIONS => Api::Alc.extension_string(),
        ALC_NO_ERROR => c"No Error",
        ALC_INVALID_DEVICE => c"Invalid Device",
        ALC_INVALID_CONTEXT => c"Invalid Context",
        ALC_INVALID_ENUM => c"Invalid Enum",
        ALC_INVALID_VALUE => c"Invalid Value",
        ALC_OUT_OF_MEMORY => c"Out of Memory",
        _ => return device.specifier(name),
    };
    Ok(text.to_bytes_with_nul())
}
