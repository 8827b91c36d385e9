//! Finds what a bounding volume hierarchy holds in a part of space.

use super::primitive::grown;
use glam::{Affine3A, Mat3A, Vec3A};
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::fast_stack;
use obvhs::faststack::FastStack;

#[derive(Clone, Copy)]
pub enum Region {
    Box(Aabb),
    Triangle([Vec3A; 3]),
}

/// The bounds of a box that has been moved.
pub fn moved_bounds(bounds: &Aabb, transform: &Affine3A) -> Aabb {
    let centre = transform.transform_point3a(bounds.center());
    let reach = transform.matrix3.abs() * (bounds.diagonal() * 0.5);
    Aabb::new(centre - reach, centre + reach)
}

impl Region {
    /// A region that holds this one after it has been moved.
    pub fn moved(&self, transform: &Affine3A) -> Self {
        match self {
            Self::Box(bounds) => Self::Box(moved_bounds(bounds, transform)),
            Self::Triangle(corners) => Self::Triangle(corners.map(|corner| transform.transform_point3a(corner))),
        }
    }

    /// Calls `visit` with every primitive that may touch the region. Returns the number of nodes that were tested.
    #[inline(always)]
    pub fn search(&self, bvh: &Bvh2, mut visit: impl FnMut(usize)) -> u32 {
        let (bounds, triangle) = match self {
            Self::Box(bounds) => (*bounds, None),
            Self::Triangle(corners) => (grown(Aabb::from_points(corners), 0.001), Some(TrianglePlanes::new(corners))),
        };
        let mut tested = 0;
        if bvh.nodes.is_empty() {
            return tested;
        }
        fast_stack!(u32, (96, 192), bvh.max_depth + 1, stack, {
            stack.push(0);
            while let Some(index) = stack.pop() {
                let node = &bvh.nodes[index as usize];
                tested += 1;
                if !node.aabb().intersect_aabb(&bounds) || triangle.as_ref().is_some_and(|t| t.misses(node.aabb())) {
                    continue;
                }
                if node.is_leaf() {
                    for &primitive in &bvh.primitive_indices[node.first_index as usize..][..node.prim_count as usize] {
                        visit(primitive as usize);
                    }
                } else {
                    stack.push(node.first_index);
                    stack.push(node.first_index + 1);
                }
            }
        });
        tested
    }
}

/// The plane of a triangle, and the three that stand on its edges.
struct TrianglePlanes {
    corner: Vec3A,
    normal: Vec3A,
    /// Each row points out of one edge.
    outward: Mat3A,
    /// How far from `corner` each edge lies along its row.
    limits: Vec3A,
}

impl TrianglePlanes {
    fn new(&[a, b, c]: &[Vec3A; 3]) -> Self {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let rows = Mat3A::from_cols((b - a).cross(normal), (c - b).cross(normal), (a - c).cross(normal));
        Self { corner: a, normal, outward: rows.transpose(), limits: Vec3A::new(0.0, rows.y_axis.dot(b - a), 0.0) }
    }

    #[inline(always)]
    fn misses(&self, bounds: &Aabb) -> bool {
        let (centre, reach) = (bounds.center() - self.corner, bounds.diagonal() * 0.5);
        self.normal.dot(centre).abs() > self.normal.abs().dot(reach)
            || (self.outward * centre - self.outward.abs() * reach).cmpgt(self.limits).any()
    }
}
