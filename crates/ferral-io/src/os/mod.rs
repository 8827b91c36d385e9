//! Services of the operating system.

mod audio_thread;
mod exit;
mod fork;
mod mixing;
mod path;
#[cfg(windows)]
mod pin;
#[cfg(unix)]
pub mod signals;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod socket;

pub use audio_thread::{block_write_signals, raise_priority, silence_alsa};
pub use exit::at_exit;
pub use fork::{ForkBarrier, PerProcess, Process};
pub use mixing::Mixing;
pub use path::path_of;
#[cfg(all(unix, not(target_vendor = "apple")))]
pub use socket::{send_credentials, wait_to_read};
