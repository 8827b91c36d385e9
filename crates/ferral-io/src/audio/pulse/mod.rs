//! PulseAudio, and PipeWire by the same socket. Any of this can block, so it runs on watchers and holders.
//!
//! The protocol is spoken here rather than through cpal, whose streams force the server to its lowest latency and
//! cost several times the processor time. Each stream has a connection of its own, so shutting a socket ends it at once.

mod listing;
mod nodes;
mod socket;
mod stream;

pub use nodes::{Node, Nodes};
pub use stream::run;
