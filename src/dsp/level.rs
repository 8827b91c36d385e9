//! The vector instruction set that the kernels run on.

use fearless_simd::{Level, Simd};
use std::sync::atomic::{AtomicBool, Ordering};

static BASELINE_ONLY: AtomicBool = AtomicBool::new(false);

/// The best level that this processor has, unless it was limited.
#[inline]
pub fn level() -> Level {
    if BASELINE_ONLY.load(Ordering::Relaxed) { Level::baseline() } else { Level::new() }
}

/// Runs a kernel, an `#[inline(always)]` closure, in a function of its own at its caller's level. Inlined into a large
/// function, its loop would be left too few registers.
#[inline(never)]
pub fn apart<S: Simd, R>(simd: S, kernel: impl FnOnce() -> R) -> R {
    simd.vectorize(kernel)
}

/// Keeps the kernels to what every processor of this architecture has, so that this path can be tested and timed.
pub fn limit_to_baseline(limited: bool) {
    BASELINE_ONLY.store(limited, Ordering::Relaxed);
}

/// The level in force, as users know it.
pub fn level_name() -> &'static str {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return if level().as_avx2().is_some() { "AVX2" } else { "SSE2" };
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    return if cfg!(target_arch = "aarch64") { "NEON" } else { "scalar" };
}
