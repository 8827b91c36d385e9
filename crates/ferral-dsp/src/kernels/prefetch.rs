//! Prefetching. A voice reads too little at a time for the processor to see it coming.

const CACHE_LINE: usize = 64;
const PAGE: usize = 4096;

/// Memory that is likely to be read soon. It is only ever a hint, so it need not be valid.
#[derive(Clone, Copy, Default)]
pub struct Prefetch {
    address: usize,
    bytes: usize,
}

impl Prefetch {
    /// Beyond this many bytes in order, the hardware prefetcher has taken over.
    const MOST_BYTES: usize = 24 * CACHE_LINE;

    #[inline(always)]
    pub fn of<T: ?Sized>(value: &T) -> Self {
        Self { address: std::ptr::from_ref(value).addr(), bytes: size_of_val(value).min(Self::MOST_BYTES) }
    }

    /// With no limit on the size, for memory that is not read in order: the hardware prefetcher never takes that over.
    #[inline(always)]
    pub fn of_all(bytes: &[u8]) -> Self {
        Self { address: bytes.as_ptr().addr(), bytes: bytes.len() }
    }

    /// So many `values` from `first` on, whether or not they all exist.
    #[inline(always)]
    pub fn of_part<T>(values: &[T], first: usize, count: usize) -> Self {
        let address = values.as_ptr().wrapping_add(first).addr();
        Self { address, bytes: (count * size_of::<T>()).min(Self::MOST_BYTES) }
    }

    /// For a small value, which may still straddle two cache lines.
    #[inline(always)]
    pub fn fetch_ends(self) {
        fetch_line(self.address);
        fetch_line(self.address.wrapping_add(self.bytes).wrapping_sub(1));
    }

    /// For memory that is gone through in order. The processor follows that by itself, but only within a page.
    #[inline(always)]
    pub fn fetch_pages<T: ?Sized>(value: &T) {
        for offset in (0..size_of_val(value)).step_by(PAGE) {
            fetch_line(std::ptr::from_ref(value).addr().wrapping_add(offset));
        }
    }

    #[inline(always)]
    pub fn fetch(self) {
        for offset in (0..self.bytes).step_by(CACHE_LINE) {
            fetch_line(self.address.wrapping_add(offset));
        }
    }
}

#[inline(always)]
fn fetch_line(#[allow(unused_variables, reason = "other processors go without")] address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::without_provenance(address));
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch reads nothing and cannot fault.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{0}]", in(reg) address, options(nostack, preserves_flags, readonly));
    }
}
