//! A wave that spreads from the listener through the lattice, and so finds the way to every source at once.
//!
//! Among surfaces it is the fast marching method, whose distances hardly depend on how the level is turned. A brick of
//! open air is a single node, which measures its distance along a ray from an earlier node, its *anchor*. The wave goes
//! only as far as it is asked to, and goes on when it is asked for more.

mod change;
mod wave;
mod ways;

pub use change::FloodChange;

use super::lattice::{self, CELLS, EDGE, Lattice, Links, STRIDES};
use super::level::Level;
use glam::{IVec3, Vec3A};
use obvhs::aabb::Aabb;
use rustc_hash::FxHashMap;

/// A brick's index times `CELLS`, plus a cell's number. A brick of air has only its cell 0.
type FloodNode = u32;
const ORIGIN: FloodNode = FloodNode::MAX;
const UNKNOWN: u32 = u32::MAX;
const OUTSIDE: u32 = u32::MAX - 1;

struct Brick {
    place: IVec3,
    /// The index of the brick on each side, `UNKNOWN` or `OUTSIDE`.
    neighbours: [u32; 6],
    /// A bit for each cell whose distance is final.
    reached: u64,
    content: BrickContent,
}

#[derive(Clone, Copy)]
enum BrickContent {
    /// An index into `Flood::cells`.
    Cells(u32),
    /// `parent` made the best offer so far, and stands in for `anchor` if that proves to be out of sight.
    Air { distance: f32, anchor: FloodNode, parent: FloodNode },
}

struct BrickCells {
    links: Links,
    fronts: [Front; CELLS],
    /// For each cell, a bit for each axis along which the wave came from the greater side, and `SEEDED`.
    sides: [u8; CELLS],
}

/// The cell is in sight of the origin, and has its exact distance.
const SEEDED: u8 = 8;

#[derive(Clone, Copy)]
struct Front {
    distance: f32,
    /// The distance of the neighbour from which the wave came, along each axis.
    upwind: [f32; 3],
}

impl Front {
    const UNREACHED: Self = Self { distance: f32::INFINITY, upwind: [f32::INFINITY; 3] };
}

#[derive(Default)]
pub struct Flood {
    pub origin: Vec3A,
    /// The metres that the wave travels.
    pub range: f32,
    /// The box that the wave stays in: nothing is gained by going far round the outside of the level.
    bounds: Aabb,
    first_brick: IVec3,
    last_brick: IVec3,
    indices: FxHashMap<IVec3, u32>,
    bricks: Vec<Brick>,
    cells: Vec<BrickCells>,
    buckets: Vec<Vec<FloodNode>>,
    /// The first bucket that has not been emptied.
    next_bucket: usize,
    reached: u32,
    /// A node of each brick that the wave reached near the end of its range.
    rim: Vec<(Vec3A, f32, FloodNode)>,
    /// What spreading has cost, and nobody has paid for yet.
    work: u64,
}

#[inline(always)]
fn cell_offset(cell: usize) -> IVec3 {
    IVec3::new(cell as i32 & 3, cell as i32 >> 2 & 3, cell as i32 >> 4)
}

#[inline(always)]
fn step_toward(side: usize) -> IVec3 {
    IVec3::AXES[side / 2] * (2 * (side as i32 & 1) - 1)
}

/// The number of the cell on one side of `cell`, and whether that is in the next brick.
#[inline(always)]
fn beside(cell: usize, side: usize) -> (usize, bool) {
    let stride = STRIDES[side / 2];
    let mask = 3 * stride;
    let (moved, edge) = if side & 1 == 0 { (cell.wrapping_sub(stride), 0) } else { (cell + stride, mask) };
    (cell & !mask | moved & mask, cell & mask == edge)
}

#[inline(always)]
fn node_of(brick: usize, cell: usize) -> FloodNode {
    (brick * CELLS + cell) as FloodNode
}

#[inline(always)]
fn split(node: FloodNode) -> (usize, usize) {
    (node as usize / CELLS, node as usize % CELLS)
}

/// The cells round a point, `reach` of them to each side along each axis.
fn cells_round(point: Vec3A, reach: i32) -> impl Iterator<Item = IVec3> {
    let (first, size) = (lattice::to_cells(point).floor().as_ivec3() + 1 - reach, 2 * reach);
    (0..size.pow(3)).map(move |n| first + IVec3::new(n % size, n / size % size, n / (size * size)))
}

impl Flood {
    /// What spreading has cost since this was last called.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    fn within_bounds(&self, point: Vec3A) -> Vec3A {
        point.clamp(self.bounds.min, self.bounds.max)
    }

    fn reached_node(&self, place: IVec3) -> Option<FloodNode> {
        let brick = *self.indices.get(&(place >> 2))? as usize;
        let node = self.node_in(brick, place).0;
        (self.bricks[brick].reached >> split(node).1 & 1 != 0).then_some(node)
    }

    /// The node of `brick` that stands for the cell at `place`, and its point.
    fn node_in(&self, brick: usize, place: IVec3) -> (FloodNode, Vec3A) {
        let cell = match self.bricks[brick].content {
            BrickContent::Cells(_) => (place & 3).dot(IVec3::new(1, 4, 16)) as usize,
            BrickContent::Air { .. } => 0,
        };
        (node_of(brick, cell), self.point(node_of(brick, cell)))
    }

    fn point(&self, node: FloodNode) -> Vec3A {
        if node == ORIGIN {
            return self.origin;
        }
        let (brick, cell) = split(node);
        let first = self.bricks[brick].place * EDGE;
        lattice::to_world(match self.bricks[brick].content {
            BrickContent::Cells(_) => (first + cell_offset(cell)).as_vec3a(),
            BrickContent::Air { .. } => first.as_vec3a() + 1.5,
        })
    }

    fn distance(&self, node: FloodNode) -> f32 {
        if node == ORIGIN {
            return 0.0;
        }
        let (brick, cell) = split(node);
        match self.bricks[brick].content {
            BrickContent::Cells(index) => self.cells[index as usize].fronts[cell].distance,
            BrickContent::Air { distance, .. } => distance,
        }
    }

    #[inline(always)]
    fn neighbour(&mut self, level: &Level, lattice: &mut Lattice, brick: usize, side: usize) -> Option<usize> {
        if self.bricks[brick].neighbours[side] == UNKNOWN {
            let other = self.brick_at(level, lattice, self.bricks[brick].place + step_toward(side));
            self.bricks[brick].neighbours[side] = other.map_or(OUTSIDE, |other| other as u32);
            if let Some(other) = other {
                self.bricks[other].neighbours[side ^ 1] = brick as u32;
            }
        }
        let other = self.bricks[brick].neighbours[side];
        (other != OUTSIDE).then_some(other as usize)
    }

    /// The index of the brick at a place, which is added if it is new. None outside the bounds.
    #[inline(never)]
    fn brick_at(&mut self, level: &Level, lattice: &mut Lattice, place: IVec3) -> Option<usize> {
        if place.cmplt(self.first_brick).any() || place.cmpgt(self.last_brick).any() {
            return None;
        }
        let index = self.indices.entry(place).or_insert_with(|| {
            let content = match lattice.links(level, place) {
                None => BrickContent::Air { distance: f32::INFINITY, anchor: ORIGIN, parent: ORIGIN },
                Some(links) => {
                    self.cells.push(BrickCells { links, fronts: [Front::UNREACHED; CELLS], sides: [0; CELLS] });
                    BrickContent::Cells(self.cells.len() as u32 - 1)
                }
            };
            self.bricks.push(Brick { place, neighbours: [UNKNOWN; 6], reached: 0, content });
            self.bricks.len() as u32 - 1
        });
        Some(*index as usize)
    }
}
