//! The vector instruction set that the kernels run on.
//!
//! On x86 those are the SSE2 baseline, AVX2 and AVX-512: the sets between them do not earn their code size. The choice is
//! made here and not by compiler flags, so that every crate that depends on this one gets the same code.

use super::vector::Floats;
use fearless_simd::{Simd, SimdBase, f32x8};
use std::sync::atomic::{AtomicU8, Ordering};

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

/// What a kernel is generic over. A value of it proves that the processor has these instructions.
pub trait InstructionSet: Simd {
    /// The vector in which frames are worked on. With registers of four lanes it takes two, which halves the cost of
    /// going round a loop.
    type Floats: Floats<Self>;
    const LANES: usize = <Self::Floats as SimdBase<Self>>::LEN;
}

/// As many integers as an `S::Floats` has floats.
pub type Ints<S> = <<S as InstructionSet>::Floats as Floats<S>>::Ints;

impl InstructionSet for Baseline {
    type Floats = f32x8<Self>;
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
impl InstructionSet for fearless_simd::Avx2 {
    type Floats = f32x8<Self>;
}

/// A 32-bit program could use only eight of AVX-512's registers, so it stays with AVX2.
#[cfg(target_arch = "x86_64")]
impl InstructionSet for fearless_simd::Avx512 {
    type Floats = fearless_simd::f32x16<Self>;
}

/// An instruction set that the kernels are compiled for, with the proof that this processor has it.
#[derive(Clone, Copy, Debug)]
pub enum VectorLevel {
    /// What every processor of this architecture has.
    Baseline(Baseline),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(fearless_simd::Avx2),
    /// That of Ice Lake, Zen 4 and later. The processors before them slow down when they use it.
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
}

/// The most that the kernels may use, so that the lower levels can be tested and timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LevelLimit {
    Baseline,
    Avx2,
    None,
}

static LIMIT: AtomicU8 = AtomicU8::new(LevelLimit::None as u8);

impl LevelLimit {
    /// Applies it to the whole process.
    pub fn impose(self) {
        LIMIT.store(self as u8, Ordering::Relaxed);
    }
}

impl VectorLevel {
    /// The best that this processor has within a `LevelLimit`.
    #[inline]
    fn within(#[allow(unused_variables, reason = "only x86 has a choice")] limit: u8) -> Self {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            let detected = fearless_simd::Level::new();
            #[cfg(target_arch = "x86_64")]
            if let Some(avx512) = detected.as_avx512().filter(|_| limit == LevelLimit::None as u8) {
                return Self::Avx512(avx512);
            }
            if let Some(avx2) = detected.as_avx2().filter(|_| limit != LevelLimit::Baseline as u8) {
                return Self::Avx2(avx2);
            }
        }
        Self::Baseline(BASELINE.0)
    }

    /// Its `InstructionSet::LANES`.
    #[inline]
    pub fn lanes(self) -> usize {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => fearless_simd::Avx512::LANES,
            _ => Baseline::LANES,
        }
    }

    /// Each level that this processor has, some of them perhaps twice.
    #[cfg(test)]
    pub fn all() -> [Self; 3] {
        [LevelLimit::Baseline, LevelLimit::Avx2, LevelLimit::None].map(|limit| Self::within(limit as u8))
    }
}

/// `dispatch!(level, simd => kernel(simd))` compiles the expression once for each `VectorLevel`, and runs that of
/// `level`. `dispatch!(narrow level, …)` is for a kernel that gains nothing from AVX-512, and runs that of AVX2 there.
///
/// `dispatch!(level, move simd => …)` captures by value, as a `move` closure does. A loop that stores needs that to keep
/// its pointers and gains in registers: what it only borrows might be changed by each store, and is loaded again.
#[macro_export]
macro_rules! dispatch {
    (@run $token:ident, [$($capture:tt)?] $simd:pat => $kernel:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] $($capture)? || $kernel)
    }};
    // The baseline could be inlined, but would then lie in the way of the code that most processors run.
    (@baseline $token:ident, [$($capture:tt)?] $simd:pat => $kernel:expr) => {{
        let $simd = $token;
        $crate::kernels::outlined($token, #[inline(always)] $($capture)? || $kernel)
    }};
    (@each $level:expr, $($kernel:tt)*) => {
        match $level {
            $crate::kernels::VectorLevel::Baseline(token) => $crate::dispatch!(@baseline token, $($kernel)*),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::kernels::VectorLevel::Avx2(token) => $crate::dispatch!(@run token, $($kernel)*),
            #[cfg(target_arch = "x86_64")]
            $crate::kernels::VectorLevel::Avx512(token) => $crate::dispatch!(@run token, $($kernel)*),
        }
    };
    (narrow $level:expr, $simd:pat => $kernel:expr) => {
        match $level {
            $crate::kernels::VectorLevel::Baseline(token) => $crate::dispatch!(@baseline token, [] $simd => $kernel),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            level => {
                let token = level.avx2();
                $crate::dispatch!(@run token, [] $simd => $kernel)
            }
        }
    };
    ($level:expr, move $simd:pat => $kernel:expr) => { $crate::dispatch!(@each $level, [move] $simd => $kernel) };
    ($level:expr, $simd:pat => $kernel:expr) => { $crate::dispatch!(@each $level, [] $simd => $kernel) };
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
impl VectorLevel {
    /// # Panics
    /// For the baseline.
    #[inline(always)]
    pub fn avx2(self) -> fearless_simd::Avx2 {
        match self {
            Self::Baseline(_) => None,
            Self::Avx2(avx2) => Some(avx2),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(avx512) => avx512.level().as_avx2(),
        }
        .expect("every level above the baseline has AVX2")
    }
}

/// The best level that this processor has, unless it was limited.
#[inline]
pub fn level() -> VectorLevel {
    VectorLevel::within(LIMIT.load(Ordering::Relaxed))
}

/// Runs a kernel, an `#[inline(always)]` closure, in a function of its own at its caller's level. Inlined into a large
/// function, its loop would be left too few registers.
#[inline(never)]
pub fn outlined<S: Simd, R>(simd: S, kernel: impl FnOnce() -> R) -> R {
    simd.vectorize(kernel)
}

/// The level in force, as users know it.
pub fn level_name() -> &'static str {
    match level() {
        VectorLevel::Baseline(_) => BASELINE.1,
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        VectorLevel::Avx2(_) => "AVX2",
        #[cfg(target_arch = "x86_64")]
        VectorLevel::Avx512(_) => "AVX-512",
    }
}
