//! C types and constants, by extension.

/// Declares enum constants, and the table in which their names are looked up.
macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: super::ALenum = $value;)*
        pub(super) const NAMES: &[(&str, super::ALenum)] = &[$((stringify!($name), $name)),*];
    };
}

mod al;
mod alc;
mod alext;
mod eax;
mod efx;
mod ferral;
mod types;

pub use al::*;
pub use alc::*;
pub use alext::*;
pub use eax::*;
pub use efx::*;
pub use ferral::*;
pub use types::*;

/// Every constant with its name.
pub fn names() -> impl Iterator<Item = (&'static str, ALenum)> {
    [al::NAMES, alc::NAMES, alext::NAMES, efx::NAMES, ferral::NAMES, eax::NAMES].into_iter().flatten().copied()
}

/// Whether a constant is one of X-RAM's.
pub fn is_of_xram(value: ALenum) -> bool {
    eax::NAMES.iter().any(|constant| constant.1 == value)
}

/// The first name of `value` that starts with `prefix`.
pub fn name_of(value: ALenum, prefix: &str) -> Option<&'static str> {
    // EFX's marks for the ends of a range share their values with real enums.
    let is_mark = |name: &str| name.ends_with("_FIRST_PARAMETER") || name.ends_with("_LAST_PARAMETER");
    names().find(|&(name, known)| known == value && name.starts_with(prefix) && !is_mark(name)).map(|(name, _)| name)
}
