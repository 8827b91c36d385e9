//! Where samples go to and come from.
//!
//! A sound server can block any call for ever, so cpal is only called on threads that nobody waits for long: a
//! driver's watcher lists its devices, and each stream has a holder. A device's supervisor never blocks. It gives the
//! device a stream, replaces one that fails, and keeps time while there is none.

mod census;
mod convert;
mod endpoint;
mod input;
mod line;
mod negotiate;
mod output;
mod streamer;
mod supervisor;
mod threads;
mod watcher;
mod wave;

pub use census::{Census, Direction};
pub use endpoint::{Choice, Native, changes, choose, devices_can_change, list};
pub use input::Input;
pub use output::{Latency, Output, OutputFormat};
pub use streamer::{FileStream, Streamer};
pub use watcher::Subscription;
