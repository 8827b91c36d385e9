//! Where samples go to and come from.
//!
//! A sound server can block any call for ever, so drivers are only called on threads that nobody waits for long: a
//! driver's watcher lists its devices, and each stream has a holder. A device's supervisor never blocks. It gives the
//! device a stream, replaces one that fails, and keeps time while there is none.

mod cards;
mod census;
mod convert;
mod endpoint;
mod input;
mod line;
mod output;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod pulse;
mod recorder;
mod supervisor;
mod threads;
mod watcher;
mod wave;

pub use census::{DeviceList, Direction, Native};
pub use endpoint::{DeviceChoice, changes, choose, devices_can_change, list};
pub use input::Input;
pub use line::Pacing;
pub use output::{Latency, Output, OutputFormat};
pub use recorder::{Recorder, RecorderInput, claim_file};
pub use threads::spawn;
pub use watcher::Subscription;
