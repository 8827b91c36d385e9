//! Runs the tracing of a device's levels outside its lock: on a thread of its own for a playback device, and within the
//! render for a loopback device. A playback device builds large meshes on a second thread, so that tracing goes on.

use super::Worker;
use super::lock::DeviceRef;
use ferral_dsp::FlushToZero;
use ferral_engine::geometry::MeshBuild;
use ferral_engine::{Engine, TracingJob};
use parking_lot::Mutex;
use std::sync::Arc;

/// Builds large meshes one after another. It knows nothing of the device, which may be closed during a build.
struct MeshBuilder {
    waiting: Arc<Mutex<Vec<MeshBuild>>>,
    worker: Arc<Worker>,
}

impl MeshBuilder {
    fn new() -> Self {
        let waiting = Arc::<Mutex<Vec<MeshBuild>>>::default();
        let queue = Arc::clone(&waiting);
        let worker = Worker::new("meshes", move || {
            let _mode = FlushToZero::enter();
            let builds = std::mem::take(&mut *queue.lock());
            builds.into_iter().for_each(|build| build());
            None
        });
        Self { waiting, worker }
    }

    fn add(&self, builds: Vec<MeshBuild>) {
        if !builds.is_empty() {
            self.waiting.lock().extend(builds);
            self.worker.wake();
        }
    }
}

impl DeviceRef {
    /// Does the tracing that is due, with all the building of meshes that it needs, and then `after` in the same hold
    /// of the lock in which the results are handed over. None if the device is closed.
    pub(super) fn trace<T>(&self, after: impl FnOnce(&mut Engine) -> T) -> Option<T> {
        self.trace_with(TracingJob::run, after)
    }

    fn trace_with<T>(&self, run: impl Fn(&mut TracingJob), after: impl FnOnce(&mut Engine) -> T) -> Option<T> {
        let _mode = FlushToZero::enter();
        let mut jobs = self.visit_engine(Engine::begin_tracing)?;
        for job in &mut jobs {
            run(job);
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
        let interval = |engine: &mut Engine| engine.tracing_interval();
        if cfg!(target_family = "wasm") {
            // A page's workers all share one thread.
            return Worker::new("geometry", move || device.trace(interval)?);
        }
        let builder = MeshBuilder::new();
        Worker::new("geometry", move || {
            device.trace_with(|job| builder.add(job.run_without_large_builds()), interval)?
        })
    }
}
