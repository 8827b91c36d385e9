//! What every handle shares: a device with one context, which is closed when the last handle is dropped.

use crate::device::DeviceRef;
use ferral_dsp::pcm::{Encoding, Sample, SampleType};
use ferral_engine::{ContextId, ContextView, Result};
use std::sync::Arc;

pub(crate) const CONTEXT: ContextId = ContextId(1);

pub(crate) struct Session {
    pub device: DeviceRef,
}

impl Session {
    /// For a device that is yet to be opened.
    pub fn new() -> Arc<Self> {
        Arc::new(Self { device: DeviceRef::with_own_lock() })
    }

    #[inline]
    pub fn with<T>(&self, work: impl FnOnce(&mut ContextView) -> Result<T>) -> Result<T> {
        self.device.with_context(CONTEXT, work)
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
