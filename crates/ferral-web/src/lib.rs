//! Ferral as WebAssembly. This is built once, as a static library, and linked three ways by `bindings/web/build`:
//!
//! | into | with |
//! |---|---|
//! | the npm package's module, which runs both in the page and in its worklet | all of this crate, and a part of the C API |
//! | an Emscripten program | [`page`] and all of the C API |
//! | the module that such a program carries for its worklet | [`worklet`] |
//!
//! So both ends of a message always come from one compilation, and agree on how its data is laid out.

#![cfg(target_family = "wasm")]
#![warn(clippy::undocumented_unsafe_blocks)]
#![allow(clippy::missing_safety_doc, reason = "only the project's own scripts call these, as each one says")]

extern crate ferral_openal;

mod heap;
mod logger;
pub mod package;
pub mod page;
mod wire;
pub mod worklet;
