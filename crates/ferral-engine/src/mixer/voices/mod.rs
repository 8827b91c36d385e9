//! Voices: from a source's properties and data to the buses.

pub mod arrivals;
pub mod band_filter;
pub mod budget;
pub mod channel;
pub mod cursor;
pub mod envelope;
pub mod filter_batch;
pub mod pipeline;
pub mod playhead;
pub mod push;
pub mod queue;
pub mod route;
pub mod scene;
pub mod schedule;
pub mod shelf_pair;
pub mod shortcut;
pub mod stream_source;
pub mod voice;
pub mod warm_up;
