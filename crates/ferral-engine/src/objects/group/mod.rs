//! Groups of sources, effect slots and other groups. The mixer works out their gains, pitches, filters, ducking and
//! budgets from their rows. A pause and a stop are done here, to the members themselves.

mod deletion;
mod pause;
pub mod record;
mod slots;
pub mod view;
