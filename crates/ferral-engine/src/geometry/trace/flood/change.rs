//! Judges whether a change of the level has made a flood out of date.

use super::{BrickContent, Flood, cell_offset, step_toward};
use crate::geometry::trace::lattice::{self, ALL_OPEN, CELLS, EDGE, Lattice};
use crate::geometry::trace::level::Level;
use crate::geometry::trace::primitive::grown;
use glam::IVec3;
use obvhs::aabb::Aabb;

/// A new link that saves this many metres is a new way, and not just a better line.
const SHORTCUT: f32 = 2.5;

/// What a change of the level means for a flood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FloodChange {
    None,
    /// Some links differ.
    Slight,
    /// A way has opened.
    Opening,
}

impl Flood {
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
