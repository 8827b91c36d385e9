//! Runs the tracing of a device's levels outside its lock: on a thread of its own for a playback device, and within the
//! render for a loopback device.

use super::Worker;
use super::lock::DeviceRef;
use ferral_dsp::FlushToZero;
use ferral_engine::Engine;
use std::sync::Arc;

impl DeviceRef {
    /// Does the tracing that is due, and then `after` in the same hold of the lock in which the results are handed
    /// over. None if the device is closed.
    pub(super) fn trace<T>(&self, after: impl FnOnce(&mut Engine) -> T) -> Option<T> {
        let _mode = FlushToZero::enter();
        let mut jobs = self.visit_engine(Engine::begin_tracing)?;
        for job in &mut jobs {
            job.run();
        }
        self.visit_engine(|engine| {
            for job in jobs {
                engine.finish_tracing(job);
            }
            after(engine)
        })
    }

    /// A worker whose thread runs for as long as the device has a mesh.
    pub(super) fn tracing_worker(&self) -> Arc<Worker> {
        let device = self.clone();
        Worker::new("geometry", move || device.trace(|engine| engine.tracing_interval())?)
    }
}
