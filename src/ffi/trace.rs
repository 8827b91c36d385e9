//! The call trace: a line for each call, written on the calling thread as the call returns. While there is no trace,
//! an entry point pays for `is_wanted` and nothing else here.

mod call;
pub mod extent;
mod value;

pub use value::{Traceable, Value};

use call::Call;
use extent::Extent;
use ferral_engine::Error;
use ferral_io::settings;
use std::cell::Cell;
use std::fs::File;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Instant;

/// True until the settings have been read and name no trace.
static WANTED: AtomicBool = AtomicBool::new(true);

thread_local! {
    /// The error of the call that is under way.
    static FAILURE: Cell<Option<Error>> = const { Cell::new(None) };
    /// Threads are numbered in the order of their first calls.
    static THREAD: u32 = {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        NEXT.fetch_add(1, Relaxed)
    };
}

struct Trace {
    file: File,
    began: Instant,
}

#[inline(always)]
pub fn is_wanted() -> bool {
    // A web page has no file to write it to.
    cfg!(not(target_family = "wasm")) && WANTED.load(Relaxed)
}

/// Keeps an error for the line of the call that raised it.
pub fn note(error: Error) {
    if is_wanted() {
        _ = FAILURE.try_with(|failure| failure.set(Some(error)));
    }
}

fn open() -> Option<Trace> {
    let path = settings::settings().trace_file.as_ref()?;
    // Appending lets a launcher and its game share the file.
    let file = File::options().create(true).append(true).open(path);
    let file = file.inspect_err(|error| log::error!("cannot write the trace to {}: {error}", path.display())).ok()?;
    Some(Trace { file, began: Instant::now() })
}

/// Writes the line of a call that has just been made. `signature` is its name, its result's type, and `name:type`
/// for each argument, all parted by `;`. `extents` are by the name of their argument.
///
/// # Safety
/// `arguments` met the call's contract.
#[cold]
#[inline(never)]
pub unsafe fn write(signature: &'static str, arguments: &[Value], extents: &[(&str, Extent)], result: Value) {
    static TRACE: OnceLock<Option<Trace>> = OnceLock::new();
    let _mode = ferral_dsp::NoTraps::enter();
    _ = catch_unwind(AssertUnwindSafe(|| {
        let failure = FAILURE.try_with(Cell::take).ok().flatten();
        // Programs look functions up, and only then set the variables that they want read.
        if !settings::are_read() && std::env::var_os("FERRAL_TRACE").is_none() {
            return;
        }
        let Some(Trace { file, began }) = TRACE.get_or_init(open) else { return WANTED.store(false, Relaxed) };
        // SAFETY: the caller's promise.
        let call = unsafe { Call::new(signature, arguments, extents, result, failure) };
        let (time, process, thread) = (began.elapsed().as_secs_f64(), std::process::id(), THREAD.with(|own| *own));
        // One write a line keeps threads apart, and loses nothing in a crash.
        if let Err(error) = (&*file).write_all(format!("{time:.6} {process}/{thread} {call}\n").as_bytes()) {
            WANTED.store(false, Relaxed);
            log::error!("the trace ends here: {error}");
        }
    }));
}
