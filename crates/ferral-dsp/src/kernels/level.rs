//! The vector instruction set that the kernels run on.
//!
//! Kernels are eight lanes wide, so on x86 only AVX2 and the SSE2 baseline earn their code size. The choice is made
//! here and not by compiler flags, so that every crate that depends on this one gets the same code.

use fearless_simd::Simd;
use std::sync::atomic::{AtomicBool, Ordering};

cfg_select! {
    any(target_arch = "x86", target_arch = "x86_64") => {
        type Baseline = fearless_simd::Sse2;
        // SAFETY: the target's own code is compiled with these instructions.
        const BASELINE: (Baseline, &str) = (unsafe { Baseline::assume_supported() }, "SSE2");
    }
    target_arch = "aarch64" => {
        type Baseline = fearless_simd::Neon;
        // SAFETY: the target's own code is compiled with these instructions.
        const BASELINE: (Baseline, &str) = (unsafe { Baseline::assume_supported() }, "NEON");
    }
    all(target_arch = "wasm32", target_feature = "simd128") => {
        type Baseline = fearless_simd::WasmSimd128;
        // SAFETY: the target's own code is compiled with these instructions.
        #[allow(unused_unsafe)]
        const BASELINE: (Baseline, &str) = (unsafe { Baseline::assume_supported() }, "WebAssembly SIMD");
    }
    _ => {
        type Baseline = fearless_simd::Fallback;
        const BASELINE: (Baseline, &str) = (Baseline::new(), "scalar");
    }
}

static BASELINE_ONLY: AtomicBool = AtomicBool::new(false);

/// An instruction set that the kernels are compiled for, with the proof that this processor has it.
#[derive(Clone, Copy, Debug)]
pub enum VectorLevel {
    /// What every processor of this architecture has.
    Baseline(Baseline),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(fearless_simd::Avx2),
}

impl VectorLevel {
    pub const BASELINE: Self = Self::Baseline(BASELINE.0);

    /// The best that this processor has.
    #[inline]
    pub fn best() -> Self {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
            return Self::Avx2(avx2);
        }
        Self::BASELINE
    }
}

/// `dispatch!(level, simd => kernel(simd))` compiles the expression once for each `VectorLevel`, and runs that of
/// `level`.
#[macro_export]
macro_rules! dispatch {
    (@run $token:ident, $simd:pat => $kernel:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $kernel)
    }};
    ($level:expr, $simd:pat => $kernel:expr) => {
        match $level {
            $crate::kernels::VectorLevel::Baseline(token) => $crate::dispatch!(@run token, $simd => $kernel),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::kernels::VectorLevel::Avx2(token) => $crate::dispatch!(@run token, $simd => $kernel),
        }
    };
}

/// The best level that this processor has, unless it was limited.
#[inline]
pub fn level() -> VectorLevel {
    if BASELINE_ONLY.load(Ordering::Relaxed) { VectorLevel::BASELINE } else { VectorLevel::best() }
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
    match level() {
        VectorLevel::Baseline(_) => BASELINE.1,
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        VectorLevel::Avx2(_) => "AVX2",
    }
}
