//! Sees what no caller can: the process's memory, the mixer's use of it, and panics that the library has caught.
//! The fuzz targets share it.

use ferral_io::os::Mixing;
use std::alloc::{GlobalAlloc, Layout, System};
use std::backtrace::Backtrace;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// The bytes that the process may hold. An allocation past this fails, as one does on a machine that is full.
pub static CAP: AtomicUsize = AtomicUsize::new(1 << 30);
pub static HELD: AtomicUsize = AtomicUsize::new(0);

/// The first fault since `take_fault`.
static FAULT: Mutex<Option<String>> = Mutex::new(None);
/// Noting a fault allocates, which must not count as another.
static HAS_FAULT: AtomicBool = AtomicBool::new(false);

fn note(fault: std::fmt::Arguments) {
    if !HAS_FAULT.swap(true, Relaxed) {
        *FAULT.lock().unwrap() = Some(format!("{fault}\n{}", Backtrace::force_capture()));
    }
}

pub fn take_fault() -> Option<String> {
    FAULT.lock().unwrap().take().inspect(|_| HAS_FAULT.store(false, Relaxed))
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Books a block that goes from `old` bytes to `new`, and has `change` make it so unless that would pass the cap.
fn book(old: usize, new: usize, change: impl FnOnce() -> *mut u8) -> *mut u8 {
    if Mixing::is_here() {
        note(format_args!("the mixer took a block of memory from {old} bytes to {new}"));
    }
    if new > old && HELD.load(Relaxed).saturating_add(new - old) > CAP.load(Relaxed) {
        return std::ptr::null_mut();
    }
    HELD.fetch_add(new.wrapping_sub(old), Relaxed);
    change()
}

// SAFETY: each call goes to the system's allocator unchanged, or fails.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        book(0, layout.size(), || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        book(0, layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        book(layout.size(), size, || unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        book(layout.size(), 0, || block);
        unsafe { System.dealloc(block, layout) }
    }
}

/// The sole right to the library and to the counts above. It fails, when dropped, if there has been a fault.
pub struct Watch {
    _turn: MutexGuard<'static, ()>,
}

impl Watch {
    pub fn begin() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        static SET_UP: Once = Once::new();
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        SET_UP.call_once(|| {
            let usual = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                note(format_args!("{panic}"));
                usual(panic);
            }));
            // Away from the user's sound card, settings and HRTFs, and with many blocks a second.
            let nowhere = ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_DATA_DIRS"].map(|name| (name, "/nowhere"));
            for (name, value) in [("FERRAL_DRIVERS", "null"), ("FERRAL_PERIOD_SIZE", "64")].into_iter().chain(nowhere) {
                // SAFETY: every other thread waits for its turn, and the library has started none.
                unsafe { std::env::set_var(name, value) };
            }
        });
        take_fault();
        Self { _turn: turn }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some(fault) = take_fault().filter(|_| !std::thread::panicking()) {
            panic!("{fault}");
        }
    }
}
