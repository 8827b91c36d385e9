//! Pure maths: distance, cone, Doppler, panning, HRTF sets and ambisonics.
//!
//! Directions are in the listener's frame, as in OpenAL: +x right, +y up, -z ahead.

mod aim;
mod panner;
mod vector;

pub use aim::{Aim, DirectChannels, Spread};
pub use panner::{FIELD_CHANNELS, Gains, Layout, Panner, Place};
pub use vector::{Orientation, Vec3};
