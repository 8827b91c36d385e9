//! The promises of `docs/reliability.md` that only Rust can check: they need the allocator, or the mixer itself.

mod calls;
mod handover;
mod out_of_memory;
mod random_calls;
mod watch;
