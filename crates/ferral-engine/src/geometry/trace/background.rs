//! Large meshes whose BVHs are being built on another thread, so that tracing need not stop for them.

use super::instance::{Instance, Reuse};
use crate::geometry::{MeshBuild, MeshData};
use crate::lock;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};

/// The most triangles or boxes of a mesh that the tracer always builds itself. That takes some 15 ms, which is well
/// within the time for which a new sound waits to be traced.
pub const LARGEST_SMALL_MESH: usize = 1 << 15;

/// What the tracer and the building thread share. The thread's reference is weak until it begins, so a build that is
/// no longer wanted is skipped, and holds no triangles while it waits.
struct BuildOrder {
    mesh: MeshData,
    metres_per_unit: f32,
    outcome: Mutex<Option<std::thread::Result<Option<Instance>>>>,
}

impl BuildOrder {
    fn build(&self) {
        let build = || Instance::new(&self.mesh, self.metres_per_unit, None, Reuse::IfClose).inspect(Instance::prepare);
        let outcome = catch_unwind(AssertUnwindSafe(build));
        *lock(&self.outcome) = Some(outcome);
    }
}

struct PendingBuild {
    order: Arc<BuildOrder>,
    is_outdated: bool,
}

pub struct FinishedBuild {
    pub index: usize,
    pub instance: Option<Instance>,
    /// The mesh has changed again since the build was ordered.
    pub is_outdated: bool,
}

#[derive(Default)]
pub struct BackgroundBuilds {
    /// By the index of the mesh.
    pending: BTreeMap<usize, PendingBuild>,
    /// Those that have yet to be handed to the thread.
    pub unsent: Vec<MeshBuild>,
}

impl BackgroundBuilds {
    /// If the mesh is being built already, that build is finished first. Otherwise a mesh that changes faster than it
    /// can be built would never be heard.
    pub fn order(&mut self, index: usize, mesh: &MeshData, metres_per_unit: f32) {
        if let Some(pending) = self.pending.get_mut(&index).filter(|pending| pending.order.mesh.serial == mesh.serial) {
            pending.is_outdated = true;
            return;
        }
        let order = Arc::new(BuildOrder { mesh: mesh.clone(), metres_per_unit, outcome: Mutex::default() });
        let wanted = Arc::downgrade(&order);
        self.unsent.push(Box::new(move || {
            if let Some(order) = wanted.upgrade() {
                order.build();
            }
        }));
        self.pending.insert(index, PendingBuild { order, is_outdated: false });
    }

    pub fn cancel(&mut self, index: usize) {
        self.pending.remove(&index);
    }

    pub fn are_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// A panic in a build is raised here, as if the tracer had built the mesh itself.
    pub fn take_finished(&mut self) -> Vec<FinishedBuild> {
        let mut finished = Vec::new();
        self.pending.retain(|&index, pending| {
            let Some(outcome) = lock(&pending.order.outcome).take() else { return true };
            let instance = outcome.unwrap_or_else(|panic| resume_unwind(panic));
            finished.push(FinishedBuild { index, instance, is_outdated: pending.is_outdated });
            false
        });
        finished
    }
}
