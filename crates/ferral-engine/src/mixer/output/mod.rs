//! The output stage: from the buses to a device's samples.

mod crossfeed;
pub mod decoder;
mod ear_filters;
mod near_field;
mod speakers;
pub mod stage;
