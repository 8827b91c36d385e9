//! The objects that a program works with. They are the truth for all that a getter returns, and tell the mixer of
//! what it needs to know.
//!
//! A *record* is the stored state of an object, and knows nothing of other objects but their ids. A *view* borrows a
//! record together with all that a call on it can reach, and has the methods.

pub mod buffer;
pub mod context;
pub mod events;
pub mod group;
pub mod ids;
pub mod listener;
pub mod mesh;
mod room_reverb;
pub mod slot;
pub mod source;
pub mod state;
pub mod tasks;
pub mod tracing;
