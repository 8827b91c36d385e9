//! A wave that spreads from the listener through the lattice, and so finds the way to every source at once.
//!
//! Among surfaces it is the fast marching method, whose distances hardly depend on how the level is turned. A brick of
//! open air is a single node, which measures its distance along a ray from an earlier node, its *anchor*. The wave goes
//! only as far as it is asked to, and goes on when it is asked for more.

use super::lattice::{self, ALL_OPEN, CELLS, EDGE, Lattice, Links, SPACING, STRIDES};
use super::level::Level;
use super::primitive::grown;
use super::work;
use glam::{IVec3, Vec3A};
use obvhs::aabb::Aabb;
use rustc_hash::FxHashMap;

/// In a narrow passage the wave has to zigzag. So while it has reached few cells for each metre of its range, it goes
/// on for up to this many times that range.
const OVERRUN: f32 = 1.6;
const FEW_CELLS: f32 = 220.0;
/// The metres of distance that share a bucket of the queue. A cell is never nearer than this to one that it depends on.
const BUCKET: f32 = 0.3;
/// A brick of air is visited when the wave reaches its side, this many metres before its centre.
const AIR_LEAD: f32 = 1.2;
/// A new link that saves this many metres is a new way, and not just a better line.
const SHORTCUT: f32 = 2.5;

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

/// What a change of the level means for a flood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FloodChange {
    None,
    /// Some links differ.
    Slight,
    /// A way has opened.
    Opening,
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

    fn within_bounds(&self, point: Vec3A) -> Vec3A {
        point.clamp(self.bounds.min, self.bounds.max)
    }

    /// The points of a way from the origin to `target`, each in sight of the next when the wave passed. None if the
    /// wave does not get there within `longest` metres, or within its range.
    pub fn way_to(&mut self, level: &Level, lattice: &mut Lattice, target: Vec3A, longest: f32) -> Option<Vec<Vec3A>> {
        let near = self.within_bounds(target);
        if near.distance(self.origin) > self.range {
            return None;
        }
        let mut waiting: Vec<IVec3> = cells_round(near, 1).collect();
        let last = loop {
            if let Some(node) = self.best_in_sight(level, target, &mut waiting) {
                break node;
            }
            if self.next_bucket as f32 * BUCKET > longest || !self.spread(level, lattice) {
                // A source in a nook may see none of the eight cells round it.
                break self.best_in_sight(level, target, &mut cells_round(near, 2).collect())?;
            }
        };
        Some(self.way_back(last, target))
    }

    /// For a target beyond the wave's range: a way to a place at the end of that range, and straight on from there.
    pub fn way_out(&mut self, level: &Level, lattice: &mut Lattice, target: Vec3A) -> Option<Vec<Vec3A>> {
        const TRIES: usize = 4;
        const APART: f32 = 8.0;
        while self.spread(level, lattice) {}
        level.work.add(self.rim.len() as u32 * work::NODE);
        let mut exits: Vec<(f32, Vec3A, FloodNode)> =
            self.rim.iter().map(|&(point, distance, node)| (distance + point.distance(target), point, node)).collect();
        for _ in 0..TRIES {
            let &(_, point, node) = exits.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
            if level.is_clear(point, target) {
                return Some(self.way_back(node, target));
            }
            exits.retain(|exit| exit.1.distance_squared(point) > APART * APART);
        }
        None
    }

    /// Takes the cells that the wave has reached out of `places`, and returns the one that gives the shortest way to
    /// `target`, among those in sight of it.
    fn best_in_sight(&self, level: &Level, target: Vec3A, places: &mut Vec<IVec3>) -> Option<FloodNode> {
        let mut reached = Vec::new();
        places.retain(|&place| {
            let Some(node) = self.reached_node(place) else { return true };
            reached.push((self.distance(node) + self.point(node).distance(target), node));
            false
        });
        reached.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        reached.dedup();
        reached.into_iter().map(|(_, node)| node).find(|&node| level.is_clear(self.point(node), target))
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

    /// Walks against the wave. Each axis gets steps in proportion to its slope, as in drawing a line.
    fn way_back(&self, mut node: FloodNode, target: Vec3A) -> Vec<Vec3A> {
        let (mut points, mut owed) = (vec![target], Vec3A::ZERO);
        while node != ORIGIN {
            points.push(self.point(node));
            let (brick, cell) = split(node);
            let cells = match self.bricks[brick].content {
                BrickContent::Cells(index) => &self.cells[index as usize],
                BrickContent::Air { anchor, .. } => {
                    node = anchor;
                    continue;
                }
            };
            if cells.sides[cell] & SEEDED != 0 {
                break;
            }
            let upwind = Vec3A::from(cells.fronts[cell].upwind);
            let slopes = (cells.fronts[cell].distance - upwind).max(Vec3A::ZERO);
            owed += slopes / slopes.element_sum().max(1e-6);
            let axis = Vec3A::select(slopes.cmpgt(Vec3A::ZERO), owed, Vec3A::NEG_INFINITY).max_position();
            owed[axis] -= 1.0;
            let side = 2 * axis + usize::from(cells.sides[cell] >> axis & 1);
            let (next, crosses) = beside(cell, side);
            let brick = if crosses { self.bricks[brick].neighbours[side] as usize } else { brick };
            let is_air = matches!(self.bricks[brick].content, BrickContent::Air { .. });
            node = node_of(brick, if is_air { 0 } else { next });
        }
        points.push(self.origin);
        points.reverse();
        points
    }

    /// Moves the wave on by one bucket. False if it can go no further.
    fn spread(&mut self, level: &Level, lattice: &mut Lattice) -> bool {
        let distance = self.next_bucket as f32 * BUCKET;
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

    /// What spreading has cost since this was last called.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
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

    /// Compares the links that the wave went by with those that a part of the level has now.
    pub fn assess(&self, level: &Level, lattice: &mut Lattice, changed: &Aabb) -> FloodChange {
        const MOST_COMPARED: usize = 200;
        let places = lattice::known_bricks_touching(&self.indices, changed);
        if places.len() > MOST_COMPARED {
            return FloodChange::Opening;
        }
        let in_range = changed.intersect_aabb(&grown(Aabb::from_point(self.origin), self.range));
        let outgrows = !self.bounds.contains_point(changed.min) || !self.bounds.contains_point(changed.max);
        let mut change = if in_range && outgrows { FloodChange::Slight } else { FloodChange::None };
        for place in places {
            let brick = &self.bricks[self.indices[&place] as usize];
            let old = match brick.content {
                BrickContent::Cells(index) => self.cells[index as usize].links,
                BrickContent::Air { .. } => [ALL_OPEN; CELLS],
            };
            let new = lattice.links(level, place).unwrap_or([ALL_OPEN; CELLS]);
            for cell in (0..CELLS).filter(|&cell| old[cell] != new[cell]) {
                change = FloodChange::Slight;
                let at = place * EDGE + cell_offset(cell);
                if new[cell] & !old[cell] != 0 && self.is_shortcut(at, new[cell]) {
                    return FloodChange::Opening;
                }
            }
        }
        change
    }

    /// Whether a cell's `links` join cells that the wave reached at very different distances, or only some of.
    fn is_shortcut(&self, place: IVec3, links: u8) -> bool {
        let distance_at = |place| self.reached_node(place).map(|node| self.distance(node));
        let linked = (0..6).filter(|side| links >> side & 1 != 0).map(|side| distance_at(place + step_toward(side)));
        let (mut least, mut greatest) = (f32::INFINITY, 0.0f32);
        // The cell itself may have been inside a door that has moved on, which opens nothing.
        for distance in linked.map(|distance| distance.unwrap_or(f32::INFINITY)).chain(distance_at(place)) {
            least = least.min(distance);
            greatest = greatest.max(distance);
        }
        greatest > least + SHORTCUT
    }
}

#[inline(always)]
fn bucket_of(distance: f32) -> usize {
    (distance * BUCKET.recip()) as u32 as usize
}
