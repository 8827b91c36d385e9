//! Effect slots: from what the voices send to them, through an effect, to the output or another slot.

pub mod instance;
pub mod return_filter;
pub mod slot;
