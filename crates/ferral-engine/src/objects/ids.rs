//! The ids of the engine's objects.

ids! {
    SourceId = "source";
    BufferId = "buffer";
    GroupId = "group";
    MeshId = "mesh";
    EffectSlotId = "effect slot";
}

/// Names one context. The engine's client chooses it, and gives no two contexts the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContextId(pub usize);
