//! A program may call from a thread with a stack of 64 KB, and some libraries build tables nearly as large on it.

use std::{io, panic, thread};

const STACK_BYTES: usize = 1 << 20;

/// Does `work` on a thread that lasts only that long, and waits for it. A panic is passed on.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    // A web page has no threads, and the Emscripten port gives its program a stack that is large enough.
    if cfg!(target_family = "wasm") {
        return Ok(work());
    }
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("ferral-setup".into()).stack_size(STACK_BYTES);
        Ok(builder.spawn_scoped(scope, work)?.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}
