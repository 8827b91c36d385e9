//! Ferral: OpenAL as a C library. A folder imports only from those listed after it.

#![deny(unsafe_code)]
#![warn(clippy::undocumented_unsafe_blocks)]

#[allow(unsafe_code)]
pub mod ffi;

pub mod model;

pub mod backend;

pub mod mixer;

pub mod effects;

pub mod spatial;

pub mod pcm;

#[allow(unsafe_code)]
pub mod dsp;

#[allow(unsafe_code)]
pub mod os;

pub mod abi;

pub mod config;
