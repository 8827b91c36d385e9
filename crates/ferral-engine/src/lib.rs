//! Ferral's engine: the mixer.

#![forbid(unsafe_code)]

pub mod geometry;
pub mod mixer;
