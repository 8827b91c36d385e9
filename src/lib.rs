//! Ferral: OpenAL as a C library.

#![deny(unsafe_code)]
#![warn(clippy::undocumented_unsafe_blocks)]

#[allow(unsafe_code)]
pub mod ffi;

pub mod model;

pub mod abi;
