//! What stands in for an operating system in a web page: functions that the page's script provides.
//!
//! The library has no threads there. What they do elsewhere is done in *turns*, which the script runs from the page's
//! event loop when the library asks for one, and whenever a worklet has sent something.

mod calls;
mod file;
mod port;

pub use calls::{Embedder, PageCall, ThreadWord, ask_for_send, ask_for_turn, embedder, set_embedder};
pub use file::PageFile;
pub use port::{PagePort, PortState};

use std::time::Duration;

/// `bindings/web/src/driver.ts` has the other side of these.
mod script {
    #[link(wasm_import_module = "env")]
    unsafe extern "C" {
        /// In milliseconds.
        pub safe fn ferral_page_now() -> f64;
        /// Has a turn run after `delay` milliseconds, or for 0 when the present task ends.
        pub safe fn ferral_page_wake(delay: f64);
        /// Has the changes sent at once, if this is the page's own thread.
        pub safe fn ferral_page_hurry();
        pub fn ferral_page_log(is_error: bool, text: *const u8, length: usize);

        pub safe fn ferral_page_open(is_input: bool) -> u32;
        pub safe fn ferral_page_close(port: u32);
        pub safe fn ferral_page_state(port: u32) -> u32;
        pub safe fn ferral_page_rate(port: u32) -> f64;
        /// In seconds: that of the browser's own buffer, or with `is_whole` all of it.
        pub safe fn ferral_page_latency(port: u32, is_whole: bool) -> f64;
        /// Writes why the port has failed, and returns the length.
        pub fn ferral_page_failure(port: u32, text: *mut u8, room: usize) -> usize;
        pub fn ferral_page_send(port: u32, bytes: *const u8, length: usize);
        /// The length of the oldest message from the port's worklet, or 0.
        pub safe fn ferral_page_waiting(port: u32) -> usize;
        pub fn ferral_page_receive(port: u32, bytes: *mut u8);
    }
}

/// A time of the page's clock, for which the standard library has none.
#[derive(Clone, Copy)]
pub struct PageInstant(f64);

impl PageInstant {
    pub fn now() -> Self {
        Self(script::ferral_page_now())
    }

    pub fn elapsed(&self) -> Duration {
        Duration::from_secs_f64((script::ferral_page_now() - self.0).max(0.0) / 1000.0)
    }
}

/// Gives the script a line of the log.
pub fn write_log(is_error: bool, text: &str) {
    // SAFETY: the script copies so many bytes before it returns.
    unsafe { script::ferral_page_log(is_error, text.as_ptr(), text.len()) }
}
