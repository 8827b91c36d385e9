//! A lattice over the world, whose neighbouring points are linked where nothing stands between them.
//!
//! A point of the lattice is a *cell*, and 4 × 4 × 4 cells are a *brick*. A brick is worked out when a flood first
//! reaches it, and is forgotten when a mesh changes there.

use super::level::Level;
use super::primitive::{Face, grown};
use super::region::Region;
use glam::{IVec3, Vec3A, Vec4};
use obvhs::aabb::Aabb;
use rustc_hash::FxHashMap;

/// The metres between cells. Any curve has a chain of linked cells within half a cell's diagonal of it, which is
/// 0.485 m. So the lattice passes through every opening 1 m wide, however that is turned.
pub const SPACING: f32 = 0.56;
/// Keeps the cells off the round numbers at which levels have their walls.
const ORIGIN: Vec3A = Vec3A::new(0.137, 0.211, 0.173);
/// The cells along an edge of a brick.
pub const EDGE: i32 = 4;
pub const CELLS: usize = 64;
/// The step of a cell's number within its brick, along each axis.
pub const STRIDES: [usize; 3] = [1, 4, 16];
/// The most bricks that are remembered: 5 MB of them, and several times what one flood reaches.
const MOST_BRICKS: usize = 50_000;

/// For each cell of a brick, a bit for each of its six links that is open. Bit `2 * axis` is the link toward less of
/// that axis, and the next bit the one toward more.
pub type Links = [u8; CELLS];
pub const ALL_OPEN: u8 = 0b11_1111;

/// A point's place in the lattice, in cells.
#[inline(always)]
pub fn to_cells(point: Vec3A) -> Vec3A {
    (point - ORIGIN) * SPACING.recip()
}

#[inline(always)]
pub fn to_world(cells: Vec3A) -> Vec3A {
    cells * SPACING + ORIGIN
}

/// The first and last bricks whose links may cross a box.
pub fn bricks_touching(bounds: &Aabb) -> (IVec3, IVec3) {
    let first = (to_cells(bounds.min) - 0.1).floor().as_ivec3();
    let last = (to_cells(bounds.max) + 0.1).ceil().as_ivec3();
    (first >> 2, last >> 2)
}

/// The keys of `bricks` whose links may cross a box, in the time that the fewer of the two take.
pub fn known_bricks_touching<T>(bricks: &FxHashMap<IVec3, T>, bounds: &Aabb) -> Vec<IVec3> {
    let (first, last) = bricks_touching(bounds);
    if (last - first + 1).as_vec3a().element_product() > bricks.len() as f32 {
        return bricks.keys().copied().filter(|brick| brick.cmpge(first).all() && brick.cmple(last).all()).collect();
    }
    let mut found = Vec::new();
    for z in first.z..=last.z {
        for y in first.y..=last.y {
            found.extend((first.x..=last.x).map(|x| IVec3::new(x, y, z)).filter(|brick| bricks.contains_key(brick)));
        }
    }
    found
}

#[derive(Default)]
pub struct Lattice {
    /// None for a brick of open air, which no surface comes near.
    bricks: FxHashMap<IVec3, Option<Links>>,
}

impl Lattice {
    /// The links of a brick. None if it is open air.
    pub fn links(&mut self, level: &Level, brick: IVec3) -> Option<Links> {
        if self.bricks.len() >= MOST_BRICKS {
            self.bricks.clear();
        }
        *self.bricks.entry(brick).or_insert_with(|| find_links(level, brick))
    }

    pub fn forget(&mut self, changed: &Aabb) {
        for brick in known_bricks_touching(&self.bricks, changed) {
            self.bricks.remove(&brick);
        }
    }
}

fn find_links(level: &Level, brick: IVec3) -> Option<Links> {
    let corner = to_world((brick * EDGE).as_vec3a());
    // The links of the outer cells reach one cell beyond the brick.
    let reach = grown(Aabb::new(corner - SPACING, corner + EDGE as f32 * SPACING), 0.01);
    let (mut links, mut is_air) = ([ALL_OPEN; CELLS], true);
    level.faces(Region::Box(reach), |face| {
        let normal = face.normal();
        let height = normal.dot(reach.center() - face.corners[0]);
        if face.bounds().intersect_aabb(&reach) && height.abs() < normal.abs().dot(reach.diagonal() * 0.5) {
            is_air = false;
            let corners = face.corners.map(|point| (point - corner) * SPACING.recip());
            // Twice the margin, so that a ray along an open link is sure to be clear.
            cut_links(&Face { corners, margin: 2.0 * face.margin / SPACING }, &mut links);
        }
    });
    (!is_air).then_some(links)
}

/// Closes the links that cross a face, which is given in cells from the brick's first. This draws the face on a screen
/// of 4 × 4 along each axis, which takes a tenth of the time of a ray for each link.
#[inline(always)]
fn cut_links(face: &Face, links: &mut Links) {
    let bounds = grown(face.bounds(), face.margin);
    let first = (bounds.min.clamp(Vec3A::splat(-0.5), Vec3A::splat(4.0)) + 1.0).as_ivec3();
    let last = (bounds.max.clamp(Vec3A::splat(-1.0), Vec3A::splat(3.5)) + 1.0).as_ivec3() - 1;
    let normal = face.normal();
    for axis in 0..3 {
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        if first[u] > last[u] || first[v] > last[v] || normal[axis].abs() <= 1e-6 * normal.abs().max_element() {
            continue;
        }
        // How far inside each of the four edges a line is: `per_u * u + per_v * v + base`, in lengths of that edge.
        let [a, b, c, d] = face.corners;
        let (starts_u, starts_v) = (Vec4::new(a[u], b[u], c[u], d[u]), Vec4::new(a[v], b[v], c[v], d[v]));
        let per_v = (Vec4::new(b[u], c[u], d[u], a[u]) - starts_u) * normal[axis].signum();
        let per_u = (starts_v - Vec4::new(b[v], c[v], d[v], a[v])) * normal[axis].signum();
        let base = (per_u.abs() + per_v.abs()) * face.margin - per_u * starts_u - per_v * starts_v;
        for at_v in first[v]..=last[v] {
            for at_u in first[u]..=last[u] {
                if (per_u * at_u as f32 + per_v * at_v as f32 + base).cmplt(Vec4::ZERO).any() {
                    continue;
                }
                let rise = normal[u] * (at_u as f32 - a[u]) + normal[v] * (at_v as f32 - a[v]);
                let depth = (a[axis] - rise / normal[axis]).max(bounds.min[axis]).min(bounds.max[axis]);
                let line = at_u as usize * STRIDES[u] + at_v as usize * STRIDES[v];
                cut_line(links, line, axis, depth - face.margin);
                cut_line(links, line, axis, depth + face.margin);
            }
        }
    }
}

/// Closes the link at `depth` cells along the line that starts at cell `line`.
#[inline(always)]
fn cut_line(links: &mut Links, line: usize, axis: usize, depth: f32) {
    if !(-1.0..EDGE as f32).contains(&depth) {
        return;
    }
    let after = ((depth + 1.0) as usize).min(EDGE as usize);
    if after > 0 {
        links[line + (after - 1) * STRIDES[axis]] &= !(2 << (2 * axis));
    }
    if after < EDGE as usize {
        links[line + after * STRIDES[axis]] &= !(1 << (2 * axis));
    }
}
