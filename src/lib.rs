//! Ferral as OpenAL: the C API, translated onto the engine. `crates/libopenal` links this into the shared library.
//!
//! | module | job |
//! |---|---|
//! | [`ffi`] | the exported functions: read pointers, call `api`, keep the error, trace |
//! | [`api`] | handles, names and enums, turned into the engine's types; and the objects that only OpenAL has |
//! | [`eax`] | EAX and X-RAM, turned into the engine's properties |
//! | [`abi`] | C types and constants |

#![deny(unsafe_code)]
#![warn(clippy::undocumented_unsafe_blocks)]

#[macro_use(refuse)]
extern crate ferral_engine;

#[allow(unsafe_code)]
pub mod ffi;

pub mod api;

pub mod eax;

pub mod abi;
