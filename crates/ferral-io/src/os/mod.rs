//! Services of the operating system.

#[cfg(windows)]
mod com;
mod debugger;
#[cfg(target_os = "linux")]
mod dynamic;
mod exit;
mod fork;
mod mixing;
#[cfg(target_family = "wasm")]
pub mod page;
mod path;
#[cfg(windows)]
mod pin;
mod priority;
#[cfg(target_os = "linux")]
mod realtime_kit;
#[cfg(unix)]
pub mod signals;
#[cfg(target_os = "linux")]
mod socket;
mod stops;
mod write_signals;

#[cfg(windows)]
pub use com::ComApartment;
pub use debugger::break_into_debugger;
#[cfg(target_os = "linux")]
pub(crate) use dynamic::dynamic_library;
pub use exit::{at_exit, other_threads_are_killed};
pub use fork::{ForkBarrier, PerProcess, Process};
pub use mixing::Mixing;
pub use path::path_of;
pub use priority::{ThreadPriority, raise_priority};
#[cfg(target_os = "linux")]
pub use socket::{send_credentials, wait_to_read};
pub use stops::StopDetector;
pub use write_signals::block_write_signals;
