//! Where memory comes from: the heap of the program that the library is linked into, or else one of its own.

use ferral_io::os::page::embedder;
use std::alloc::{GlobalAlloc, Layout, System};

struct PageHeap;

#[global_allocator]
static HEAP: PageHeap = PageHeap;

// SAFETY: an embedder is set before the first allocation, so memory always goes back to the heap that gave it.
unsafe impl GlobalAlloc for PageHeap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match embedder() {
            Some(embedder) => (embedder.allocate)(layout.size(), layout.align()),
            // SAFETY: the caller's promise.
            None => unsafe { System.alloc(layout) },
        }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe {
            match embedder() {
                Some(embedder) => (embedder.free)(pointer),
                None => System.dealloc(pointer, layout),
            }
        }
    }
}

const ALIGNMENT: usize = 16;

/// Memory for the script's own use, or null.
#[unsafe(no_mangle)]
pub extern "C" fn ferral_allocate(size: usize) -> *mut u8 {
    match Layout::from_size_align(size.max(1), ALIGNMENT) {
        // SAFETY: the size is not 0.
        Ok(layout) => unsafe { std::alloc::alloc(layout) },
        Err(_) => std::ptr::null_mut(),
    }
}

/// Frees what `ferral_allocate` gave for this size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferral_free(pointer: *mut u8, size: usize) {
    // SAFETY: the layout is that of the allocation.
    unsafe { std::alloc::dealloc(pointer, Layout::from_size_align_unchecked(size.max(1), ALIGNMENT)) }
}
