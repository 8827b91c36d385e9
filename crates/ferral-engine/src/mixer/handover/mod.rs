//! The hand-over: how state reaches the mixer from calling threads, and how progress and used-up memory come back.

pub mod handle;
pub mod intrusive_stack;
mod level;
pub mod pending;
pub mod progress;
