//! What surrounds the body of every entry point: no panic gets out, and an error is logged, counted and kept for the program.

use crate::api::codes::name_of_error;
use crate::api::extensions::Api;
use crate::api::{ContextHandle, DeviceHandle};
use ferral::device::count_error;
use ferral_engine::{Error, ErrorKind, Result};
use ferral_io::settings;
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Where the error of a call is kept until the program asks for it: in a context, or in a device.
pub trait Keeper: Copy {
    fn keep(self, function: &str, error: &Error);
}

impl Keeper for ContextHandle {
    fn keep(self, function: &str, error: &Error) {
        self.record(function, error);
    }
}

impl Keeper for DeviceHandle {
    fn keep(self, _: &str, error: &Error) {
        self.record(error);
    }
}

/// For a call that returns its failure.
impl Keeper for () {
    fn keep(self, _: &str, _: &Error) {}
}

#[inline(always)]
pub fn guard<K: Keeper, T: Default>(keeper: K, function: &'static str, body: impl FnOnce() -> Result<T>) -> T {
    #[cfg(target_family = "wasm")]
    let _call = ferral_io::os::page::PageCall::enter();
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(value)) => return value,
        Ok(Err(error)) => report(keeper, function, error),
        Err(panic) => report(keeper, function, fault(panic)),
    }
    T::default()
}

#[cold]
#[inline(never)]
fn fault(panic: Box<dyn Any + Send>) -> Error {
    let text = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
    Error::new(ErrorKind::InvalidState, format_args!("a fault in Ferral: {}", text.unwrap_or("a panic")))
}

#[cold]
#[inline(never)]
pub fn report(keeper: impl Keeper, function: &'static str, error: Error) {
    _ = catch_unwind(AssertUnwindSafe(|| {
        // The first use of the settings starts the log, and this may be the program's first call.
        let settings = settings::settings();
        log::warn!("{function}: {error}");
        count_error(function, || name_of_error(function, &error), &error);
        keeper.keep(function, &error);
        super::trace::note(error);
        let traps = if Api::of(function) == Api::Alc { settings.trap_alc_error } else { settings.trap_al_error };
        if traps == Some(true) {
            ferral_io::os::break_into_debugger();
        }
    }));
}
