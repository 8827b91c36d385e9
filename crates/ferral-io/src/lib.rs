//! All that Ferral needs of the world outside the engine.
//!
//! | module | holds |
//! |---|---|
//! | [`audio`] | the drivers of sound systems, and the threads that keep a device playing or recording |
//! | [`files`] | decoders of sound files |
//! | [`hrtf`] | finding and reading HRTF files |
//! | [`ambdec`] | reading speaker layouts |
//! | [`settings`] | the user's settings, from files and the environment, and the log |
//! | [`os`] | priority, fork, exit and signals |

#![deny(unsafe_code)]
#![warn(clippy::undocumented_unsafe_blocks)]

pub mod ambdec;
pub mod audio;
pub mod files;
pub mod hrtf;
mod large_stack;
#[allow(unsafe_code)]
pub mod os;
pub mod settings;
mod text;
