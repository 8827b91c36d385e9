//! Where samples go to and come from.
//!
//! A sound server can block any call for ever, so [drivers] are only called on threads that nobody waits for long:
//!
//! | thread | one for each | does |
//! |---|---|---|
//! | watcher | driver in use | lists its devices whenever they may have changed |
//! | stream | open stream | opens it, keeps it and closes it; with some drivers it is also the audio thread |
//! | supervisor | open device | replaces a stream that fails, and keeps time while there is none |

// Each driver uses only a part of what is offered to drivers.
#![cfg_attr(
    not(all(target_os = "linux", feature = "alsa", feature = "jack", feature = "pipewire", feature = "pulse")),
    allow(dead_code)
)]

mod buffer_tuner;
mod choice;
mod convert;
mod devices;
pub(crate) mod drivers;
mod health;
mod input;
mod latency;
mod output;
mod output_callback;
#[cfg(target_family = "wasm")]
pub mod page;
mod recorder;
mod routing;
mod stream;
mod supervisor;
mod threads;
mod watcher;
mod wave;

pub use choice::DeviceChoice;
#[cfg(not(target_family = "wasm"))]
pub use choice::{changes, choose, devices_can_change, list};
pub use devices::{DeviceList, Direction, NativeFormat};
pub use health::Pacing;
pub use input::SupervisedInput;
#[cfg(not(target_family = "wasm"))]
pub use latency::OutputLatency;
pub use output::{OutputFormat, SupervisedOutput};
#[cfg(target_family = "wasm")]
pub use page::{PageLatency as OutputLatency, changes, choose, devices_can_change, list};
pub use recorder::{Recorder, RecorderInput, claim_file};
pub use supervisor::DeviceNews;
pub use threads::spawn;
pub use watcher::DeviceSubscription;
