//! The output stage: from the buses to a device's samples.

pub mod decoder;
pub mod stage;
