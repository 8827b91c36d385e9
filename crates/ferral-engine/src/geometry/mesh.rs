//! What a game hands over: triangles or boxes, their material and their place.

use super::Material;
use std::fmt;
use std::sync::Arc;

/// The most triangles or boxes of one mesh.
pub const MAX_PRIMITIVES: usize = 1 << 24;
/// The most vertices of one mesh.
pub const MAX_VERTICES: usize = 3 * MAX_PRIMITIVES;
/// The greatest size of a coordinate, or of a number in a transform.
pub const MAX_COORDINATE: f32 = 1e9;

/// Why a mesh's data was refused.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MeshError {
    TooLarge {
        count: usize,
        limit: usize,
    },
    /// A triangle names a vertex that is not there.
    BadIndex {
        index: u32,
        vertices: usize,
    },
    /// A number that is not finite, or is past `MAX_COORDINATE`.
    BadCoordinate(f32),
    /// A box, by its number, whose least corner lies beyond its greatest.
    InsideOut(usize),
    /// The last row of a transform is not 0, 0, 0, 1.
    NotAffine,
    /// An absorption or transmission outside 0 to 1.
    BadShare(f32),
    OutOfMemory,
}

impl fmt::Display for MeshError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLarge { count, limit } => write!(f, "a count of {count} is past the limit of {limit}"),
            Self::BadIndex { index, vertices } => write!(f, "index {index} is past the last of {vertices} vertices"),
            Self::BadCoordinate(value) => write!(f, "{value} is not a number within ±{MAX_COORDINATE:e}"),
            Self::InsideOut(index) => write!(f, "the least corner of box {index} lies beyond its greatest"),
            Self::NotAffine => write!(f, "the last row of the matrix, which is given by columns, is not 0, 0, 0, 1"),
            Self::BadShare(value) => write!(f, "{value} is not from 0 to 1"),
            Self::OutOfMemory => write!(f, "there is not enough memory"),
        }
    }
}

impl std::error::Error for MeshError {}

type Point = [f32; 3];

#[derive(Debug, PartialEq)]
#[cfg_attr(not(feature = "geometry"), allow(dead_code))]
pub(super) enum Primitives {
    Triangles(Vec<[Point; 3]>),
    /// The least corner of each, then the greatest.
    Boxes(Vec<[Point; 2]>),
}

/// Checked triangles or boxes, which are cheap to share. Making one takes time in proportion to their number, so do it
/// before taking a lock.
#[derive(Clone, Debug)]
pub struct MeshShape(pub(super) Arc<Primitives>);

impl Default for MeshShape {
    fn default() -> Self {
        Self(Arc::new(Primitives::Boxes(Vec::new())))
    }
}

impl MeshShape {
    /// Refuses counts that are past the limits, so that a caller can ask before it touches the data.
    pub fn check_counts(vertices: usize, primitives: usize) -> Result<(), MeshError> {
        for (count, limit) in [(vertices, MAX_VERTICES), (primitives, MAX_PRIMITIVES)] {
            if count > limit {
                return Err(MeshError::TooLarge { count, limit });
            }
        }
        Ok(())
    }

    /// Triangles that each name three of `vertices`, wound either way. Those with no area are left out.
    pub fn indexed(vertices: &[[f32; 3]], indices: &[[u32; 3]]) -> Result<Self, MeshError> {
        Self::check_counts(vertices.len(), indices.len())?;
        check_coordinates(vertices.as_flattened())?;
        if let Some(&index) = indices.as_flattened().iter().find(|&&index| index as usize >= vertices.len()) {
            return Err(MeshError::BadIndex { index, vertices: vertices.len() });
        }
        Self::of_triangles(indices.iter().map(|corners| corners.map(|index| vertices[index as usize])))
    }

    /// Triangles that each have three vertices of their own, wound either way. Those with no area are left out.
    pub fn triangles(triangles: &[[[f32; 3]; 3]]) -> Result<Self, MeshError> {
        Self::check_counts(0, triangles.len())?;
        check_coordinates(triangles.as_flattened().as_flattened())?;
        Self::of_triangles(triangles.iter().copied())
    }

    /// Solid boxes, each as its least corner and then its greatest. One may be flat; lines and points are left out.
    pub fn boxes(boxes: &[[[f32; 3]; 2]]) -> Result<Self, MeshError> {
        Self::check_counts(0, boxes.len())?;
        check_coordinates(boxes.as_flattened().as_flattened())?;
        let mut kept = room_for(boxes.len())?;
        for (index, &[least, greatest]) in boxes.iter().enumerate() {
            if (0..3).any(|axis| least[axis] > greatest[axis]) {
                return Err(MeshError::InsideOut(index));
            }
            if (0..3).filter(|&axis| least[axis] < greatest[axis]).count() >= 2 {
                kept.push([least, greatest]);
            }
        }
        Ok(Self(Arc::new(Primitives::Boxes(kept))))
    }

    fn of_triangles(triangles: impl ExactSizeIterator<Item = [Point; 3]>) -> Result<Self, MeshError> {
        let mut kept = room_for(triangles.len())?;
        kept.extend(triangles.filter(has_area));
        Ok(Self(Arc::new(Primitives::Triangles(kept))))
    }

    /// The number of triangles or boxes.
    pub fn len(&self) -> usize {
        match &*self.0 {
            Primitives::Triangles(triangles) => triangles.len(),
            Primitives::Boxes(boxes) => boxes.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

fn room_for<T>(count: usize) -> Result<Vec<T>, MeshError> {
    let mut list = Vec::new();
    list.try_reserve_exact(count).map_err(|_| MeshError::OutOfMemory)?;
    Ok(list)
}

fn check_coordinates(values: &[f32]) -> Result<(), MeshError> {
    match values.iter().find(|value| !(-MAX_COORDINATE..=MAX_COORDINATE).contains(*value)) {
        Some(&value) => Err(MeshError::BadCoordinate(value)),
        None => Ok(()),
    }
}

/// Whether the corners are further from one line than the rounding of their coordinates explains.
fn has_area(triangle: &[Point; 3]) -> bool {
    let [a, b, c] = triangle.map(|corner| corner.map(f64::from));
    let side = |to: [f64; 3]| [to[0] - a[0], to[1] - a[1], to[2] - a[2]];
    let square = |v: [f64; 3]| v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
    let (u, v) = (side(b), side(c));
    let normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
    square(normal) > square(u).max(square(v)) * square(a) * f64::from(f32::EPSILON).powi(2)
}

/// A mesh's place in the world: an affine matrix, by columns as in OpenGL.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform([f32; 16]);

impl Transform {
    pub const IDENTITY: Self = Self([1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1.]);

    pub fn new(columns: [f32; 16]) -> Result<Self, MeshError> {
        check_coordinates(&columns)?;
        // A game's matrices come from products and inverses, which round the last row.
        if [3, 7, 11, 15].into_iter().any(|index| (columns[index] - Self::IDENTITY.0[index]).abs() > 1e-3) {
            return Err(MeshError::NotAffine);
        }
        Ok(Self(columns))
    }

    pub fn columns(&self) -> [f32; 16] {
        self.0
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// A piece of the level, of one material. It starts empty, at the origin, and of plaster.
#[derive(Clone, Debug, Default)]
pub struct MeshData {
    /// Tells it from a deleted mesh that had the same index.
    pub serial: u64,
    pub shape: MeshShape,
    pub material: Material,
    pub transform: Transform,
}
