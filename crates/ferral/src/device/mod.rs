//! A device: an engine joined to an output, under one lock, with the threads that serve it.
//!
//! The safe API of this crate and the C library are both thin layers on this module. It is public for the latter, and
//! may change in any version.

#![allow(missing_docs)]
#![cfg_attr(target_family = "wasm", allow(dead_code, reason = "a page has no use for what serves threads"))]

mod buffers;
mod capture;
mod contexts;
mod events;
mod host;
mod lock;
mod loopback;
mod meters;
mod monitor;
#[cfg(target_family = "wasm")]
pub mod page;
mod plan;
#[cfg(not(target_family = "wasm"))]
mod playback;
#[cfg(not(target_family = "wasm"))]
mod renderer;
mod request;
mod state;
mod tracing;
#[cfg(not(target_family = "wasm"))]
mod worker;

#[cfg(target_family = "wasm")]
use page::{playback, playback::PagePlayback as Playback, worker::PageWorker as Worker};
#[cfg(not(target_family = "wasm"))]
use {playback::Playback, worker::Worker};

pub use buffers::{FileMode, FileOrigin};
pub use capture::Capture;
pub use lock::{DeviceLock, DeviceRef};
pub use loopback::{LoopbackRender, RenderFormat};
pub use meters::Meter;
pub use monitor::count_error;
pub use request::{HrtfStatus, OutputMode, OutputRequest, SourceQuota};
pub use state::{Client, Device};
