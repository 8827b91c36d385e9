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
mod efx;
mod ferral;
mod types;

pub use al::*;
pub use alc::*;
pub use alext::*;
pub use efx::*;
pub use ferral::*;
pub use types::*;

/// Every constant with its name.
pub fn names() -> impl Iterator<Item = (&'static str, ALenum)> {
    [al::NAMES, alc::NAMES, alext::NAMES, efx::NAMES, ferral::NAMES].into_iter().flatten().copied()
}
