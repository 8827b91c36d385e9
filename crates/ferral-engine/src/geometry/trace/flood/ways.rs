//! Reads the way to a target off a flood, spreading the wave as far as that takes.

use super::{BrickContent, Flood, FloodNode, ORIGIN, SEEDED, beside, cells_round, node_of, split};
use crate::geometry::trace::lattice::Lattice;
use crate::geometry::trace::level::Level;
use crate::geometry::trace::work;
use glam::{IVec3, Vec3A};

impl Flood {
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
            if self.distance_covered() > longest || !self.spread(level, lattice) {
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
}
