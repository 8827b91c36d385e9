//! The shared and the static library, which export the entry points of `ferral-openal`.
//!
//! This is a crate of its own because Cargo gives link-time optimisation only to one that is not also a Rust library.

extern crate ferral_openal;
