//! What every handle shares: a device with one context, which is closed when the last handle is dropped.

use crate::device::DeviceRef;
use ferral_dsp::pcm::{Encoding, Sample, SampleType};
use ferral_engine::{ContextId, ContextView, Result, refuse};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

pub(crate) const CONTEXT: ContextId = ContextId(1);

pub(crate) struct Session {
    pub device: DeviceRef,
    /// The calls of `Audio::together` that are under way. It changes only under the device's lock.
    pub open_batches: AtomicUsize,
}

impl Session {
    /// For a device that is yet to be opened.
    pub fn new() -> Arc<Self> {
        Arc::new(Self { device: DeviceRef::with_own_lock(), open_batches: AtomicUsize::new(0) })
    }

    #[inline]
    pub fn with<T>(&self, work: impl FnOnce(&mut ContextView) -> Result<T>) -> Result<T> {
        self.device.with_context(CONTEXT, work)
    }

    /// Refuses a handle that belongs to `owner`, unless that is this session. Its id would name another object here.
    pub fn check_owns(&self, owner: &Self, noun: &str) -> Result {
        if std::ptr::eq(self, owner) { Ok(()) } else { refuse!(InvalidValue, "the {noun} is another output's") }
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Session").finish_non_exhaustive()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // The context goes first, so that it does not count as leaked. Either fails if it never opened.
        _ = self.device.destroy_context(CONTEXT);
        _ = self.device.close();
    }
}

/// The outcome of a call that only a missing object could make fail.
pub(crate) fn surely<T>(outcome: Result<T>) -> T {
    outcome.expect("a handle keeps its object and its device alive")
}

pub(crate) fn sample_type<T: Sample>() -> SampleType {
    if T::ENCODING == Encoding::F32 { SampleType::F32 } else { SampleType::I16 }
}
