//! An engine whose mixer runs in another address space, as in a browser: the objects are on the page's thread, the
//! mixer is in an audio worklet, and only messages pass between them.
//!
//! The cut is at the hand-over. A [`MixerLink`] takes the changes that a mixer would take, and writes them as
//! [`Updates`]. A [`RemoteMixer`] applies them to a handle of its own, renders, and writes [`Reports`] of what the
//! engine would have read from shared memory. No rule of the API runs twice.
//!
//! Messages hold plain data only, and the host carries them byte for byte. So a new field of `Props`, `ListenerProps`,
//! `SlotProps`, `GroupProps` or `Progress` crosses with no change here, as long as it holds no reference.

mod effects;
mod link;
mod message;
mod mixer;
mod sounds;

pub use link::MixerLink;
pub(crate) use link::Outbox;
pub use message::{Message, Reports, Updates};
pub use mixer::RemoteMixer;
