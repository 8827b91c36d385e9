//! Services of the operating system and the processor.

mod audio_thread;
mod float_mode;
mod fork;

pub use audio_thread::{raise_priority, silence_alsa};
pub use float_mode::FlushToZero;

pub mod memory;
pub use fork::{ForkBarrier, Process};
