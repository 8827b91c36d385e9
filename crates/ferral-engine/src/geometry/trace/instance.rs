//! A mesh in its place, ready for rays.
//!
//! Rays are traced in the mesh's *own space*: its coordinates scaled to metres, but neither turned nor shifted. So a
//! mesh moves for the price of a matrix, and a margin means the same along every axis.

use super::primitive::{Face, cross_box, grown, meet_triangle, ray_along};
use super::region::{Region, moved_bounds};
use crate::geometry::mesh::Primitives;
use crate::geometry::{Material, MeshData};
use glam::{Affine3A, Mat3A, Mat4, Vec3A};
use obvhs::aabb::Aabb;
use obvhs::bvh2::{Bvh2, leaf_collapser};
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};
use obvhs::ray::{Ray, RayHit};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::sync::Arc;

/// The metres by which surfaces are grown near the origin, which closes a crack of twice that.
pub const LEAST_MARGIN: f32 = 0.00055;
/// The metres from the origin beyond which a mesh is ignored. A float cannot place a wall out there.
pub const MAX_EXTENT: f32 = 1e6;
/// The most primitives for which a new shape is compared with the old one, to find the part that has changed.
const MOST_COMPARED: usize = 1 << 16;

/// The corners of each side of a box. Bits 0, 1 and 2 of a corner's number choose the greater x, y and z.
const SIDES: [[usize; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// When a mesh that has moved keeps the scale and margin that it had, and with them its BVH.
#[derive(Clone, Copy, PartialEq)]
pub enum Reuse {
    /// If they are close to those that it should have now.
    IfClose,
    /// However far off they are. This serves until a better BVH has been built.
    Always,
}

pub struct Instance {
    /// That of its mesh.
    pub serial: u64,
    pub material: Material,
    /// In the world.
    pub bounds: Aabb,
    pub margin: f32,
    primitives: Arc<Primitives>,
    /// In the mesh's coordinates.
    extent: Aabb,
    /// From the mesh's coordinates to its own space.
    scale: Vec3A,
    to_world: Affine3A,
    to_own: Affine3A,
    /// Unless `prepare` is called, it is built when the first ray comes near. So the far parts of a world cost
    /// next to nothing.
    bvh: OnceCell<Bvh2>,
}

/// Where a ray passes through a primitive.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub enters: f32,
    pub leaves: f32,
    /// For a box: the greatest share of its size, along any of its axes, that the ray covers inside it.
    pub depth: f32,
}

impl Instance {
    /// None for a mesh that is empty, shrunk to nothing or out of reach. `old` is what it is to replace.
    pub fn new(mesh: &MeshData, metres_per_unit: f32, old: Option<&Self>, reuse: Reuse) -> Option<Self> {
        if mesh.shape.is_empty() {
            return None;
        }
        let primitives = Arc::clone(&mesh.shape.0);
        let old = old.filter(|old| old.has_shape_of(mesh));
        let extent = old.map_or_else(|| extent_of(&primitives), |old| old.extent);
        let placing = Affine3A::from_mat4(Mat4::from_cols_array(&mesh.transform.columns()));
        let columns = placing.matrix3 * metres_per_unit;
        let exact = Vec3A::new(columns.x_axis.length(), columns.y_axis.length(), columns.z_axis.length());
        // A small change of scale is left to the matrix, which saves building the hierarchy again.
        let old = old.filter(|old| reuse == Reuse::Always || (exact - old.scale).abs().cmple(old.scale * 0.1).all());
        let scale = old.map_or(exact, |old| old.scale);
        let to_world =
            Affine3A { matrix3: unscaled(columns, scale)?, translation: placing.translation * metres_per_unit };

        let own_bounds = Aabb::new(extent.min * scale, extent.max * scale);
        let bounds = moved_bounds(&own_bounds, &to_world);
        let reach = [bounds.min, bounds.max, own_bounds.min, own_bounds.max].map(|corner| corner.length());
        if !reach.iter().all(|&reach| reach < MAX_EXTENT) {
            return None;
        }
        let margin = LEAST_MARGIN + 2.0 * f32::EPSILON * reach.into_iter().fold(0.0, f32::max);
        let old = old.filter(|old| reuse == Reuse::Always || (0.5 * old.margin..1.5 * old.margin).contains(&margin));
        let margin = old.map_or(margin, |old| old.margin);
        let bounds = grown(bounds, 3.0 * margin);
        let to_own = to_world.inverse();
        let MeshData { serial, material, .. } = *mesh;
        let bvh = OnceCell::new();
        Some(Self { serial, material, bounds, margin, primitives, extent, scale, to_world, to_own, bvh })
    }

    pub fn has_shape_of(&self, mesh: &MeshData) -> bool {
        Arc::ptr_eq(&self.primitives, &mesh.shape.0)
    }

    /// Whether it can follow a change of its mesh with the BVH that it has.
    pub fn can_follow(&self, mesh: &MeshData, metres_per_unit: f32) -> bool {
        self.has_shape_of(mesh)
            && Self::new(mesh, metres_per_unit, Some(self), Reuse::IfClose).is_none_or(|new| new.fits_bvh_of(self))
    }

    fn fits_bvh_of(&self, old: &Self) -> bool {
        Arc::ptr_eq(&self.primitives, &old.primitives) && self.scale == old.scale && self.margin == old.margin
    }

    /// Takes the BVH of the instance that it replaces, if that has one that fits.
    pub fn inherit_bvh(&mut self, old: &mut Self) {
        if self.fits_bvh_of(old) && old.bvh.get().is_some() {
            self.bvh = std::mem::take(&mut old.bvh);
        }
    }

    /// Builds its BVH now, so that the first ray need not.
    pub fn prepare(&self) {
        self.bvh();
    }

    /// The part of the world in which this differs from `old`, if any.
    pub fn difference(&self, old: &Self) -> Option<Aabb> {
        let is_in_place = self.to_world == old.to_world && self.scale == old.scale && self.material == old.material;
        if is_in_place && Arc::ptr_eq(&self.primitives, &old.primitives) {
            return None;
        }
        if !is_in_place || self.len().max(old.len()) > MOST_COMPARED || old.bvh.get().is_none() {
            return Some(self.bounds.union(&old.bounds));
        }
        let mut changed = Aabb::empty();
        for (one, other) in [(self, old), (old, self)] {
            let known: FxHashSet<u64> = (0..other.len()).map(|index| other.fingerprint(index)).collect();
            for index in (0..one.len()).filter(|&index| !known.contains(&one.fingerprint(index))) {
                changed = changed.union(&one.bounds_of(index));
            }
        }
        changed.valid().then(|| grown(moved_bounds(&changed, &self.to_world), 3.0 * self.margin))
    }

    fn fingerprint(&self, index: usize) -> u64 {
        let corners = match &*self.primitives {
            Primitives::Triangles(triangles) => triangles[index].as_flattened(),
            Primitives::Boxes(boxes) => boxes[index].as_flattened(),
        };
        FxBuildHasher.hash_one(bytemuck::cast_slice::<f32, u8>(corners))
    }

    fn len(&self) -> usize {
        match &*self.primitives {
            Primitives::Triangles(triangles) => triangles.len(),
            Primitives::Boxes(boxes) => boxes.len(),
        }
    }

    pub fn is_boxes(&self) -> bool {
        matches!(*self.primitives, Primitives::Boxes(_))
    }

    #[inline(always)]
    fn triangle(&self, &[a, b, c]: &[[f32; 3]; 3]) -> [Vec3A; 3] {
        [Vec3A::from(a) * self.scale, Vec3A::from(b) * self.scale, Vec3A::from(c) * self.scale]
    }

    #[inline(always)]
    fn solid(&self, &[least, greatest]: &[[f32; 3]; 2]) -> Aabb {
        Aabb::new(Vec3A::from(least) * self.scale, Vec3A::from(greatest) * self.scale)
    }

    fn bounds_of(&self, index: usize) -> Aabb {
        match &*self.primitives {
            Primitives::Triangles(triangles) => Aabb::from_points(&self.triangle(&triangles[index])),
            Primitives::Boxes(boxes) => self.solid(&boxes[index]),
        }
    }

    #[inline(always)]
    fn bvh(&self) -> &Bvh2 {
        self.bvh.get_or_init(|| self.build())
    }

    #[cold]
    fn build(&self) -> Bvh2 {
        // The builder merges one pair a pass among neighbours that tie, so a row of equal boxes would take quadratic
        // time. Uneven padding breaks the ties.
        let mut random = fastrand::Rng::with_seed(0);
        let padded = |index| grown(self.bounds_of(index), self.margin * (1.5 + 4.0 * random.f32()));
        let bounds: Vec<Aabb> = (0..self.len()).map(padded).collect();
        let indices = (0..bounds.len() as u32).collect();
        let mut bvh = PlocBuilder::new().build(PlocSearchDistance::Low, &bounds, indices, SortPrecision::U64, 2);
        drop(bounds);
        leaf_collapser::collapse(&mut bvh, 4, 1.5);
        bvh.nodes.shrink_to_fit();
        bvh
    }

    #[inline(always)]
    fn own_ray(&self, ray: &Ray) -> Ray {
        ray_along(self.to_own.transform_point3a(ray.origin), self.to_own.transform_vector3a(ray.direction), ray.tmax)
    }

    /// How far along a ray in the mesh's own space it meets the primitive at a place of the hierarchy.
    #[inline(always)]
    fn meet(&self, ray: &Ray, bvh: &Bvh2, place: usize) -> f32 {
        let index = bvh.primitive_indices[place] as usize;
        match &*self.primitives {
            Primitives::Triangles(triangles) => meet_triangle(ray, self.triangle(&triangles[index]), self.margin),
            Primitives::Boxes(boxes) => {
                let (enters, leaves) = cross_box(ray, &grown(self.solid(&boxes[index]), self.margin));
                if enters <= leaves { enters } else { f32::INFINITY }
            }
        }
    }

    pub fn blocks(&self, ray: &Ray) -> bool {
        let bvh = self.bvh();
        !bvh.ray_traverse_miss(self.own_ray(ray), |ray, place| self.meet(ray, bvh, place))
    }

    /// The distance to the first primitive on a ray, and its index.
    pub fn first_hit(&self, ray: &Ray) -> Option<(f32, usize)> {
        let (bvh, mut hit) = (self.bvh(), RayHit::none());
        bvh.ray_traverse(self.own_ray(ray), &mut hit, |ray, place| self.meet(ray, bvh, place))
            .then(|| (hit.t, bvh.primitive_indices[hit.primitive_id as usize] as usize))
    }

    /// The unit normal, to either side, of a primitive at a point of its surface in the world.
    pub fn normal(&self, index: usize, point: Vec3A) -> Vec3A {
        let normal = match &*self.primitives {
            Primitives::Triangles(triangles) => {
                let [a, b, c] = self.triangle(&triangles[index]);
                (b - a).cross(c - a)
            }
            Primitives::Boxes(boxes) => {
                let (solid, point) = (self.solid(&boxes[index]), self.to_own.transform_point3a(point));
                Vec3A::AXES[(solid.min - point).max(point - solid.max).max_position()]
            }
        };
        (self.to_own.matrix3.transpose() * normal).normalize_or(Vec3A::Y)
    }

    /// Adds the primitives on a ray to `found`, in no order, until it holds `most`.
    pub fn crossings(&self, ray: &Ray, found: &mut Vec<Crossing>, most: usize) {
        let bvh = self.bvh();
        bvh.ray_traverse_miss(self.own_ray(ray), |ray, place| {
            let enters = self.meet(ray, bvh, place);
            if enters < ray.tmax {
                let mut crossing = Crossing { enters, leaves: enters, depth: 0.0 };
                if let Primitives::Boxes(boxes) = &*self.primitives {
                    let solid = grown(self.solid(&boxes[bvh.primitive_indices[place] as usize]), self.margin);
                    crossing.leaves = cross_box(ray, &solid).1;
                    crossing.depth =
                        (ray.direction.abs() * (crossing.leaves - enters) / solid.diagonal()).max_element();
                }
                found.push(crossing);
            }
            if found.len() < most { f32::INFINITY } else { 0.0 }
        });
    }

    /// Calls `visit` with every face that may touch a region of the world. Returns the number of nodes tested.
    #[inline(always)]
    pub fn faces(&self, region: &Region, visit: &mut impl FnMut(&Face)) -> u32 {
        let margin = self.margin;
        region.moved(&self.to_own).search(self.bvh(), |index| match &*self.primitives {
            Primitives::Triangles(triangles) => {
                let [a, b, c] = self.triangle(&triangles[index]);
                let place = |corner| self.to_world.transform_point3a(corner);
                let first = place(a);
                visit(&Face { corners: [first, place(b), place(c), first], margin });
            }
            Primitives::Boxes(boxes) => {
                let solid = self.solid(&boxes[index]);
                let steps = self.to_world.matrix3 * Mat3A::from_diagonal(solid.diagonal().into());
                let mut corners = [self.to_world.transform_point3a(solid.min); 8];
                for axis in 0..3 {
                    for corner in 0..1 << axis {
                        corners[corner | 1 << axis] = corners[corner] + steps.col(axis);
                    }
                }
                for [a, b, c, d] in SIDES {
                    visit(&Face { corners: [corners[a], corners[b], corners[c], corners[d]], margin });
                }
            }
        })
    }
}

fn extent_of(primitives: &Primitives) -> Aabb {
    let corners = match primitives {
        Primitives::Triangles(triangles) => triangles.as_flattened(),
        Primitives::Boxes(boxes) => boxes.as_flattened(),
    };
    corners.iter().fold(Aabb::empty(), |bounds, &corner| bounds.union(&Aabb::from_point(corner.into())))
}

/// The columns of a matrix, each divided by its scale. One column of zeros, which flattens a mesh, is made to stand on
/// the other two. None if they still do not span space.
fn unscaled(columns: Mat3A, scale: Vec3A) -> Option<Mat3A> {
    let mut axes = [0, 1, 2].map(|axis| columns.col(axis) / scale[axis]);
    if let Some(flat) = (0..3).find(|&axis| scale[axis] == 0.0) {
        axes[flat] = axes[(flat + 1) % 3].cross(axes[(flat + 2) % 3]);
    }
    let matrix = Mat3A::from_cols(axes[0], axes[1], axes[2]);
    (matrix.is_finite() && matrix.determinant().abs() > 1e-3).then_some(matrix)
}
