//! Starts a flood, and moves its wave on.

use super::{Brick, BrickContent, Flood, FloodNode, Front, ORIGIN, SEEDED};
use super::{beside, cell_offset, cells_round, node_of, split};
use crate::geometry::trace::lattice::{self, Lattice, SPACING, STRIDES};
use crate::geometry::trace::level::Level;
use crate::geometry::trace::primitive::grown;
use crate::geometry::trace::work;
use glam::Vec3A;
use obvhs::aabb::Aabb;

/// In a narrow passage the wave has to zigzag. So while it has reached few cells for each metre of its range, it goes
/// on for up to this many times that range.
const OVERRUN: f32 = 1.6;
const FEW_CELLS: f32 = 220.0;
/// The metres of distance that share a bucket of the queue. A cell is never nearer than this to one that it depends on.
const BUCKET: f32 = 0.3;
/// A brick of air is visited when the wave reaches its side, this many metres before its centre.
const AIR_LEAD: f32 = 1.2;

#[inline(always)]
fn bucket_of(distance: f32) -> usize {
    (distance * BUCKET.recip()) as u32 as usize
}

impl Front {
    /// The distance at which a plane wave that has passed the upwind neighbours gets here.
    #[inline(always)]
    fn solve(&self) -> f32 {
        let lesser = |a: f32, b: f32| if a < b { a } else { b };
        let [x, y, z] = self.upwind;
        let least = lesser(lesser(x, y), z);
        let [x, y, z] = [lesser(x - least, SPACING), lesser(y - least, SPACING), lesser(z - least, SPACING)];
        let greatest = if x > y { x } else { y };
        let greatest = if greatest > z { greatest } else { z };
        let middle = x + y + z - greatest;
        let by_two = 0.5 * (middle + (2.0 * SPACING * SPACING - middle * middle).sqrt());
        if by_two <= greatest {
            return least + by_two;
        }
        let sum = middle + greatest;
        let squares = middle * middle + greatest * greatest;
        least + (sum + (sum * sum + 3.0 * (SPACING * SPACING - squares)).sqrt()) * (1.0 / 3.0)
    }
}

impl Flood {
    pub fn new(range: f32) -> Self {
        Self { range, buckets: vec![Vec::new(); bucket_of(OVERRUN * range)], ..Self::default() }
    }

    pub fn restart(&mut self, level: &Level, lattice: &mut Lattice, origin: Vec3A) {
        self.origin = origin;
        self.bounds = grown(level.bounds().unwrap_or(Aabb::from_point(origin)), 2.0 * SPACING);
        (self.first_brick, self.last_brick) = lattice::bricks_touching(&self.bounds);
        self.indices.clear();
        self.bricks.clear();
        self.cells.clear();
        self.rim.clear();
        self.buckets.iter_mut().for_each(Vec::clear);
        self.next_bucket = 0;
        self.reached = 0;

        for place in cells_round(self.within_bounds(origin), 2) {
            let Some(brick) = self.brick_at(level, lattice, place >> 2) else { continue };
            let (node, point) = self.node_in(brick, place);
            if !level.is_clear(origin, point) {
                continue;
            }
            let distance = origin.distance(point);
            match self.bricks[brick].content {
                BrickContent::Air { .. } => self.offer_air(brick, ORIGIN, ORIGIN),
                BrickContent::Cells(index) => {
                    let (cells, cell) = (&mut self.cells[index as usize], split(node).1);
                    cells.fronts[cell].distance = distance;
                    cells.sides[cell] = SEEDED;
                    self.enqueue(node, distance);
                }
            }
        }
    }

    /// The distance that the wave has covered.
    pub(super) fn distance_covered(&self) -> f32 {
        self.next_bucket as f32 * BUCKET
    }

    /// Moves the wave on by one bucket. False if it can go no further.
    pub(super) fn spread(&mut self, level: &Level, lattice: &mut Lattice) -> bool {
        let distance = self.distance_covered();
        if self.next_bucket >= self.buckets.len()
            || (distance > self.range && self.reached as f32 > FEW_CELLS * self.range)
        {
            return false;
        }
        let (before, work_before, mut taken) = (self.reached, level.work.total(), 0);
        while let Some(&node) = self.buckets[self.next_bucket].get(taken) {
            taken += 1;
            let (brick, cell) = split(node);
            let Brick { reached, content, .. } = self.bricks[brick];
            if reached >> cell & 1 != 0 {
                continue;
            }
            self.bricks[brick].reached |= 1 << cell;
            self.reached += 1;
            match content {
                BrickContent::Cells(index) => self.leave_cell(level, lattice, brick, index as usize, cell),
                BrickContent::Air { anchor, parent, .. } => self.leave_air(level, lattice, brick, anchor, parent),
            }
            if reached == 0 && (self.range - 4.0..self.range).contains(&distance) {
                self.rim.push((self.point(node), self.distance(node), node));
            }
        }
        self.next_bucket += 1;
        level.work.add((self.reached - before) * work::CELL);
        self.work += level.work.since(work_before);
        true
    }

    #[inline(always)]
    fn enqueue(&mut self, node: FloodNode, distance: f32) {
        if let Some(bucket) = self.buckets.get_mut(bucket_of(distance).max(self.next_bucket)) {
            bucket.push(node);
        }
    }

    #[inline(always)]
    fn leave_cell(&mut self, level: &Level, lattice: &mut Lattice, brick: usize, index: usize, cell: usize) {
        let distance = self.cells[index].fronts[cell].distance;
        let mut open = self.cells[index].links[cell];
        while open != 0 {
            let side = open.trailing_zeros() as usize;
            open &= open - 1;
            let (next, crosses) = beside(cell, side);
            if !crosses {
                self.offer_cell(brick, index, next, side, distance);
            } else if let Some(other) = self.neighbour(level, lattice, brick, side) {
                match self.bricks[other].content {
                    BrickContent::Cells(index) => self.offer_cell(other, index as usize, next, side, distance),
                    BrickContent::Air { .. } => self.offer_air(other, node_of(brick, cell), node_of(brick, cell)),
                }
            }
        }
    }

    fn leave_air(
        &mut self,
        level: &Level,
        lattice: &mut Lattice,
        brick: usize,
        mut anchor: FloodNode,
        parent: FloodNode,
    ) {
        let node = node_of(brick, 0);
        let centre = self.point(node);
        if anchor != parent {
            if !level.is_clear(self.point(anchor), centre) {
                anchor = parent;
            }
        } else if self.distance(node) < 1.1 * centre.distance(self.origin) + 1.0 && level.is_clear(self.origin, centre)
        {
            anchor = ORIGIN;
        }
        let (from, so_far) = (self.point(anchor), self.distance(anchor));
        self.bricks[brick].content = BrickContent::Air { distance: so_far + from.distance(centre), anchor, parent };
        level.work.add(4 * work::CELL);

        for side in 0..6 {
            let Some(other) = self.neighbour(level, lattice, brick, side) else { continue };
            let BrickContent::Cells(index) = self.bricks[other].content else {
                self.offer_air(other, anchor, node);
                continue;
            };
            // Each cell on this side of the air passes the wave to the one that faces it.
            let axis = side / 2;
            for n in 0..16 {
                let cell =
                    (side & 1) * 3 * STRIDES[axis] + n % 4 * STRIDES[(axis + 1) % 3] + n / 4 * STRIDES[(axis + 2) % 3];
                let point = centre + (cell_offset(cell).as_vec3a() - 1.5) * SPACING;
                self.offer_cell(other, index as usize, beside(cell, side).0, side, so_far + from.distance(point));
            }
        }
    }

    /// The wave comes to a cell, travelling toward `side`, from a neighbour at `distance`.
    #[inline(always)]
    fn offer_cell(&mut self, brick: usize, index: usize, cell: usize, side: usize, distance: f32) {
        if self.bricks[brick].reached >> cell & 1 != 0 {
            return;
        }
        let (cells, axis) = (&mut self.cells[index], side / 2);
        let front = &mut cells.fronts[cell];
        if distance >= front.upwind[axis] || cells.sides[cell] & SEEDED != 0 {
            return;
        }
        front.upwind[axis] = distance;
        cells.sides[cell] = cells.sides[cell] & !(1 << axis) | u8::from(side & 1 == 0) << axis;
        let before = front.distance;
        let now = front.solve();
        front.distance = now;
        if bucket_of(now) < bucket_of(before) {
            self.enqueue(node_of(brick, cell), now);
        }
    }

    fn offer_air(&mut self, brick: usize, anchor: FloodNode, parent: FloodNode) {
        if self.bricks[brick].reached != 0 {
            return;
        }
        let node = node_of(brick, 0);
        let distance = self.distance(anchor) + self.point(anchor).distance(self.point(node));
        if distance < self.distance(node) {
            self.bricks[brick].content = BrickContent::Air { distance, anchor, parent };
            self.enqueue(node, distance - AIR_LEAD);
        }
    }
}
