//! The processor's floating-point mode, set for Ferral's own work on whichever thread does it.

use std::marker::PhantomData;

/// While this lives, its thread flushes denormals to zero, rounds to nearest and traps nothing.
///
/// Dropping it puts back all that the thread had, as a program may render on a thread whose mode it relies on.
#[must_use = "the mode lasts only as long as the guard"]
pub struct FlushToZero {
    saved: mode::Mode,
    /// The mode belongs to one thread.
    not_send: PhantomData<*const ()>,
}

impl FlushToZero {
    /// Switches this thread to the mixer's mode.
    pub fn enter() -> Self {
        let saved = mode::read();
        mode::write(mode::MIXING);
        Self { saved, not_send: PhantomData }
    }
}

impl Drop for FlushToZero {
    fn drop(&mut self) {
        mode::write(self.saved);
    }
}

/// While this lives, its thread rounds to nearest and traps nothing, as Rust code expects.
///
/// Delphi and Free Pascal programs, and the debug builds of many engines, call with traps on. Any other program only
/// pays for reading the mode. A thread that is started meanwhile inherits the mode without traps.
#[must_use = "the mode lasts only as long as the guard"]
pub struct NoTraps {
    _switched: Option<FlushToZero>,
}

impl NoTraps {
    #[inline(always)]
    pub fn enter() -> Self {
        #[cold]
        #[inline(never)]
        fn switch() -> FlushToZero {
            FlushToZero::enter()
        }
        Self { _switched: if mode::is_usual() { None } else { Some(switch()) } }
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod mode {
    use std::arch::asm;

    /// MXCSR, and the x87 control word, which 32-bit maths libraries obey and Direct3D 9 changes.
    pub type Mode = (u32, u16);

    /// Flush to zero, denormals are zero, all exceptions masked; and the x87's state at start-up.
    pub const MIXING: Mode = (0x9fc0, 0x037f);

    /// Whether every exception is masked, rounding is to nearest, and the x87 has at least double precision. A thread
    /// starts with double precision on Windows, and with extended precision elsewhere.
    #[inline(always)]
    pub fn is_usual() -> bool {
        let (sse, x87) = read();
        sse & 0x7f80 == 0x1f80 && x87 & 0x0e3f == 0x023f
    }

    #[inline(always)]
    pub fn read() -> Mode {
        let mut sse = 0;
        // SAFETY: stores the register in a local of its size.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut sse, options(nostack)) };
        (sse, read_x87())
    }

    #[inline(always)]
    fn read_x87() -> u16 {
        let mut x87 = 0;
        // SAFETY: stores the register in a local of its size.
        unsafe { asm!("fnstcw [{}]", in(reg) &raw mut x87, options(nostack)) };
        x87
    }

    pub fn write((sse, x87): Mode) {
        // SAFETY: the value is that of `MIXING` or came from `read`, so no reserved bit is set.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const sse, options(nostack)) };
        // Setting the x87 is slow, and few programs have changed it.
        if x87 == read_x87() {
            return;
        }
        // A flag raised while its exception was masked would trap once the program's own mask is back.
        if x87 & 0x3f != 0x3f {
            // SAFETY: clears the x87's exception flags and nothing else.
            unsafe { asm!("fnclex", options(nostack)) };
        }
        // SAFETY: as for the other register.
        unsafe { asm!("fldcw [{}]", in(reg) &raw const x87, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod mode {
    use std::arch::asm;

    /// FPCR and FPSR.
    pub type Mode = (u64, u64);

    /// The flush-to-zero bit alone.
    pub const MIXING: Mode = (1 << 24, 0);

    /// Whether every trap is off, and rounding is to nearest.
    #[inline(always)]
    pub fn is_usual() -> bool {
        read().0 & 0x00c0_9f00 == 0
    }

    #[inline(always)]
    pub fn read() -> Mode {
        let (control, status);
        // SAFETY: reads two registers that user code may read.
        unsafe { asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) control, out(reg) status, options(nostack)) };
        (control, status)
    }

    pub fn write((control, status): Mode) {
        // SAFETY: the values are `MIXING` or came from `read`, so no reserved bit is set.
        unsafe { asm!("msr fpcr, {}", "msr fpsr, {}", in(reg) control, in(reg) status, options(nostack)) };
    }
}

/// Other processors mix in the mode that they have.
#[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
mod mode {
    #[derive(Clone, Copy)]
    pub struct Mode;

    pub const MIXING: Mode = Mode;

    pub fn is_usual() -> bool {
        true
    }

    pub fn read() -> Mode {
        Mode
    }

    pub fn write(_: Mode) {}
}

#[cfg(all(test, any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
mod tests {
    use std::hint::black_box;

    use super::*;

    fn half_of_the_least_normal() -> u32 {
        black_box(black_box(f32::MIN_POSITIVE) * black_box(0.5)).to_bits()
    }

    #[test]
    fn denormals_vanish_only_under_the_guard() {
        let before = mode::read();
        let guard = FlushToZero::enter();
        assert_eq!(half_of_the_least_normal(), 0);
        drop(guard);
        assert_eq!(mode::read(), before);
        assert_ne!(half_of_the_least_normal(), 0);
    }

    #[test]
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    fn only_an_unusual_mode_is_switched() {
        let is_usual_with = |x87: u16| {
            let _restore = FlushToZero::enter();
            mode::write((0x1f80, x87));
            mode::is_usual()
        };
        assert!(is_usual_with(0x037f), "Linux's mode");
        assert!(is_usual_with(0x027f), "Windows' mode");
        assert!(!is_usual_with(0x007f), "Direct3D 9's single precision");
        assert!(!is_usual_with(0x1372), "Delphi's traps");
        assert!(!is_usual_with(0x0f7f), "rounding toward zero");
    }
}
