//! Sources. Their properties are stored in the mixer's handle, in the row that their id gives; the rest is in their
//! record.

mod deferred;
pub mod file;
mod offset;
pub mod one_shot;
mod properties;
mod push;
pub mod queue;
mod queueing;
pub mod record;
pub mod schedule;
pub mod sends;
pub mod transport;
pub mod view;
