//! Services of the operating system and the processor.

mod float_mode;

pub use float_mode::FlushToZero;

pub mod memory;
