//! `AL_FERRAL_geometry`: meshes, by which sources are muffled, come round corners, and ring in rooms.

use super::{object, pointer};
use crate::abi::*;
use crate::api::ContextHandle;
use crate::api::names::MESHES;
use ferral_engine::geometry::MeshShape;
use ferral_engine::{MeshId, Result, SourceId};

names!(MESHES: Mesh mesh, Meshes meshes, FERRAL);

/// Checks and copies the data outside the lock.
fn fill(context: ContextHandle, mesh: ALuint, shape: impl FnOnce() -> Result<MeshShape>) -> Result {
    let id = MeshId(mesh);
    context.with(|context| context.engine.mesh(id).map(drop))?;
    let shape = shape().map_err(|error| error.about(format_args!("{id}:")))?;
    context.with(|context| context.engine.mesh(id)?.set_shape(shape))
}

entry! {
    /// Replaces a mesh's data with a copy of triangles: three floats a vertex, and three indices a triangle, wound either
    /// way. Null indices mean 0, 1, 2 and so on.
    fn alMeshTrianglesFERRAL(
        context: ContextHandle, mesh: ALuint, vertices: *const ALfloat, vertex_count: ALsizei,
        indices: *const ALuint, triangle_count: ALsizei
    ) {
        fill(context, mesh, || {
            let count = pointer::count(triangle_count)?;
            MeshShape::check_counts(pointer::count(vertex_count)?, count)?;
            // SAFETY: the program passes three floats for each vertex.
            let vertices: &[[f32; 3]] = unsafe { pointer::slice(vertices.cast(), vertex_count) }?;
            if !indices.is_null() {
                // SAFETY: the program passes three indices for each triangle.
                return Ok(MeshShape::indexed(vertices, unsafe { pointer::slice(indices.cast(), triangle_count) }?)?);
            }
            match vertices.as_chunks().0.get(..count) {
                Some(triangles) => Ok(MeshShape::triangles(triangles)?),
                None => refuse!(InvalidValue, "{vertex_count} vertices are too few for {count} triangles"),
            }
        })
    }

    /// Replaces a mesh's data with a copy of solid boxes. Each is six floats: its least x, y and z, then its greatest.
    fn alMeshBoxesFERRAL(context: ContextHandle, mesh: ALuint, corners: *const ALfloat, box_count: ALsizei) {
        fill(context, mesh, || {
            MeshShape::check_counts(0, pointer::count(box_count)?)?;
            // SAFETY: the program passes six floats for each box.
            Ok(MeshShape::boxes(unsafe { pointer::slice(corners.cast(), box_count) }?)?)
        })
    }

    /// Sets a property of a mesh from as many values as it has.
    fn alMeshfvFERRAL(
        context: LockedContext, mesh: ALuint, param: ALenum,
        values: *const ALfloat => numbers_of(Some((&MESHES, mesh)), param)
    ) {
        // SAFETY: the program passes as many values as the property has.
        unsafe { object::set_all(context.mesh(mesh)?, param, values) }
    }

    /// Reads all the values of a property of a mesh.
    fn alGetMeshfvFERRAL(
        context: LockedContext, mesh: ALuint, param: ALenum,
        values: *mut ALfloat => numbers_of(Some((&MESHES, mesh)), param)
    ) {
        // SAFETY: the program has room for as many values as the property has.
        unsafe { object::get_all(context.mesh(mesh)?, param, values) }
    }

    /// Writes up to `room` points, of three floats each, of the open path from the listener to a hidden source, with
    /// both ends. Returns how many the path has, which is at most 32, and 0 in plain view or if there is no path.
    fn alGetSourcePathFERRAL(context: LockedContext, source: ALuint, room: ALsizei, points: *mut ALfloat) -> ALsizei {
        let path = context.engine.source(SourceId(source))?.heard_path();
        // SAFETY: the program has room for so many points.
        let (_, write) = unsafe { pointer::writer(points.cast::<[f32; 3]>(), room) }?;
        path.iter().copied().for_each(write);
        Ok(path.len() as ALsizei)
    }
}
