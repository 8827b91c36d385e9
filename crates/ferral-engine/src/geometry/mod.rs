//! Sound that knows the level: what walls let through, the paths round them, and the reverb of the room.
//!
//! A game describes its level as meshes ([`MeshData`]). A `Tracer` is told of them, the listener and the sources, and
//! gives back the [`Arrivals`] of each source and the [`RoomAcoustics`]. Only it needs the `geometry` feature.

mod heard;
mod material;
mod mesh;
#[cfg(feature = "geometry")]
mod trace;

pub use heard::{Arrivals, RoomAcoustics, TracedSource};
pub use material::{Bands, Material};
pub use mesh::{MAX_COORDINATE, MAX_PRIMITIVES, MAX_VERTICES, MeshData, MeshError, MeshShape, Transform};
#[cfg(feature = "geometry")]
pub use trace::Tracer;

/// The building of a large mesh's BVH, to be called on a thread that does not trace. The tracer that ordered it picks up
/// the result by itself.
pub type MeshBuild = Box<dyn FnOnce() + Send>;

/// Whether this build can trace. If not, no mesh can be made.
pub const IS_BUILT: bool = cfg!(feature = "geometry");
