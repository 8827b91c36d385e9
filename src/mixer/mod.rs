//! The real-time side: the desk, voices, buses, the clock and the output stage.

pub mod decoder;
