//! EAX 1 to 5 and X-RAM, translated onto the engine's properties.
//!
//! A call names a *set* by its GUID, which gives a version and a kind of object, and one of that set's properties by
//! its id. Each object keeps the values of each version apart. A *commit* turns those of the version that last set it
//! into an effect's settings, or into a source's filters and sends.
//!
//! | file | holds |
//! |---|---|
//! | `guids` | the sets, slots and effects |
//! | `field`, `rows` | each property as one row: its id in each version, its range, its default and its place |
//! | `sets` | the properties of each set, made from those rows, and their values as bytes |
//! | `rooms`, `levels` | from values to an effect's settings, and to a source's gains |
//! | `state`, `calls`, `commit` | a context's values, setting and getting them, and making them heard |
//! | `xram` | the bookkeeping of buffers in a sound card's memory |

mod calls;
mod commit;
mod field;
mod guids;
mod levels;
mod rooms;
mod rows;
mod sets;
mod state;
pub mod xram;

pub use calls::{EaxCall, MOST_BYTES};
pub use guids::{Guid, set_guids};
pub use rows::EFFECTS;
pub use state::EaxDevice;

/// Whether the user lets programs find EAX.
pub fn is_enabled() -> bool {
    ferral_io::settings::settings().eax != Some(false)
}
