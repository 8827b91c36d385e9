//! Brings recursive filters and feedback loops to exact rest where the processor cannot flush denormals to zero, as in
//! WebAssembly. Left alone, a decaying value ends among the denormals, which are slow, and may stay there for ever.
//!
//! Where `FlushToZero` works, these functions compile to nothing.

use super::{Floats, NEGLIGIBLE};
use fearless_simd::prelude::*;

/// This crate's unit tests take the same path as WebAssembly, so that it is tested on every machine.
const IN_SOFTWARE: bool =
    cfg!(any(test, not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64"))));

/// The value, or zero if it is negligible.
#[inline(always)]
pub fn flush(value: f32) -> f32 {
    if IN_SOFTWARE && value.abs() < NEGLIGIBLE { 0.0 } else { value }
}

/// The same for each lane.
#[inline(always)]
pub fn flush_lanes<S: Simd, V: Floats<S>>(values: V) -> V {
    flush_pair([values, values])[0]
}

/// Zeroes the lanes in which both are negligible. This is for the two past outputs of a direct-form filter: zeroing one
/// alone would be a kick that keeps it ringing.
#[inline(always)]
pub fn flush_pair<S: Simd, V: Floats<S>>([first, second]: [V; 2]) -> [V; 2] {
    if !IN_SOFTWARE {
        return [first, second];
    }
    let negligible = first.abs().max(second.abs()).simd_lt(NEGLIGIBLE);
    let zero = V::splat(first.token(), 0.0);
    [negligible.select(zero, first), negligible.select(zero, second)]
}
