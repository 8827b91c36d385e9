//! Effect slots. A slot holds one effect, takes what sources send to it, and plays into the output or another slot.

pub mod order;
pub mod record;
pub mod view;
