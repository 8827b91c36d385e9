//! What surrounds each call into the library in a page.
//!
//! The library is built without atomics, so that one build serves all programs. A program with threads lends it a
//! lock, under which the calls take turns.

use super::script;
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

/// What a C program shares with the library that is linked into it. `bindings/web/emscripten/ferral.c` fills it in.
#[repr(C)]
pub struct Embedder {
    /// Memory has to come from the program's own heap, which takes all that there is. Null if there is no room.
    pub allocate: extern "C" fn(size: usize, alignment: usize) -> *mut u8,
    pub free: unsafe extern "C" fn(*mut u8),
    /// A lock that its holder may take again.
    pub lock: extern "C" fn(),
    pub unlock: extern "C" fn(),
    /// A word of the calling thread's own.
    pub thread_word: extern "C" fn() -> *const Cell<usize>,
}

static EMBEDDER: OnceLock<&Embedder> = OnceLock::new();
/// The calls under way: a callback may make another.
static DEPTH: AtomicU32 = AtomicU32::new(0);
static HAS_ASKED_FOR_TURN: AtomicBool = AtomicBool::new(false);
static WANTS_SEND: AtomicBool = AtomicBool::new(false);

/// This comes before any other use of the library.
pub fn set_embedder(embedder: &'static Embedder) {
    _ = EMBEDDER.set(embedder);
}

#[inline(always)]
pub fn embedder() -> Option<&'static Embedder> {
    EMBEDDER.get().copied()
}

/// Has the changes sent to the mixers when the call under way ends. They usually wait for the end of the page's task,
/// but a sound must start even if the program goes on to load a level.
pub fn ask_for_send() {
    WANTS_SEND.store(true, Relaxed);
}

/// Has a turn run after `delay`, or sooner.
pub fn ask_for_turn(delay: Duration) {
    script::ferral_page_wake(delay.as_secs_f64() * 1000.0);
}

/// Marks the library as in use until it is dropped.
#[must_use]
pub struct PageCall {
    is_of_program: bool,
}

impl PageCall {
    /// For a call of the program's, which may leave work for a turn.
    #[inline(never)]
    pub fn enter() -> Self {
        Self::lock();
        Self { is_of_program: true }
    }

    /// For the library's own work.
    pub fn enter_quietly() -> Self {
        Self::lock();
        Self { is_of_program: false }
    }

    /// For the start of a turn, after which calls need another.
    pub fn begin_turn() -> Self {
        let call = Self::enter_quietly();
        HAS_ASKED_FOR_TURN.store(false, Relaxed);
        call
    }

    #[inline(always)]
    fn lock() {
        if let Some(embedder) = embedder() {
            (embedder.lock)();
        }
        DEPTH.fetch_add(1, Relaxed);
    }
}

impl Drop for PageCall {
    #[inline(never)]
    fn drop(&mut self) {
        let is_outermost = DEPTH.fetch_sub(1, Relaxed) == 1;
        let wants_send = is_outermost && WANTS_SEND.swap(false, Relaxed);
        let wants_turn = self.is_of_program && !HAS_ASKED_FOR_TURN.swap(true, Relaxed);
        if let Some(embedder) = embedder() {
            (embedder.unlock)();
        }
        if wants_send {
            script::ferral_page_hurry();
        }
        if wants_turn {
            ask_for_turn(Duration::ZERO);
        }
    }
}

/// The one word that is each thread's own. In this build, all threads share what Rust calls thread-local.
pub struct ThreadWord;

thread_local! {
    static ONLY_WORD: Cell<usize> = const { Cell::new(0) };
}

impl ThreadWord {
    fn with<T>(&self, work: impl FnOnce(&Cell<usize>) -> T) -> T {
        match embedder() {
            // SAFETY: the word lasts as long as this thread, and no other uses it.
            Some(embedder) => work(unsafe { &*(embedder.thread_word)() }),
            None => ONLY_WORD.with(work),
        }
    }

    pub fn get(&self) -> usize {
        self.with(Cell::get)
    }

    pub fn set(&self, value: usize) {
        self.with(|word| word.set(value));
    }
}
