//! `ALC_FERRAL_info`: what the library can tell of itself, as lists of strings. Runs on calling threads.

use crate::abi::{self, *};
use ferral_dsp::kernels;
use ferral_io::settings;

/// The strings of the list `name`, if it is one of these. No string is empty, since that would end a list in C.
pub fn list(name: ALCenum) -> Option<Vec<String>> {
    let settings = settings::settings();
    let strings: Vec<String> = match name {
        ALC_VECTOR_LEVEL_FERRAL => vec![kernels::level_name().into()],
        ALC_SETTINGS_FERRAL => {
            let triple = |given: &settings::Given| [given.key.into(), given.text.clone(), given.origin.to_string()];
            settings.given.iter().flat_map(triple).collect()
        }
        ALC_IGNORED_SETTINGS_FERRAL => settings.complaints.clone(),
        ALC_BUFFER_FORMATS_FERRAL => {
            let is_taken = |format| format == AL_FORMAT_VORBIS_EXT || super::formats::layout_of(format).is_some();
            let formats = abi::names().filter(|(name, format)| name.starts_with("AL_FORMAT_") && is_taken(*format));
            formats.map(|(name, _)| name.into()).collect()
        }
        _ => return None,
    };
    Some(strings.iter().map(|text| text.replace('\0', "\u{fffd}")).collect())
}
