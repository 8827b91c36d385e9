//! The directions at which an HRTF is tabulated. Runs on any thread.
//!
//! The sphere is an octahedron with a corner at each ear, and each side of the head unfolds into a square. Finding a
//! direction takes one division, and the two ears share the result. The nodes are 4° to 8° apart.

use crate::spatial::Vec3;

const CELLS: usize = 24;
const ROW: usize = CELLS + 1;
const SIDE: usize = ROW * ROW;
/// The right side's nodes, then the left's. Those on the median plane are in both.
pub const NODES: usize = 2 * SIDE;

/// A value for each node.
pub fn table<T>(value: impl FnMut(usize) -> T) -> Box<[T; NODES]> {
    (0..NODES).map(value).collect::<Box<[T]>>().try_into().unwrap_or_else(|_| unreachable!())
}

/// The node that is the mirror image of this one, on the other side of the head.
pub fn mirrored(node: usize) -> usize {
    if node < SIDE { node + SIDE } else { node - SIDE }
}

fn on_octahedron(node: usize) -> Vec3 {
    let [u, v] = [node % SIDE / ROW, node % ROW].map(|step| (2 * step) as f32 / CELLS as f32 - 1.0);
    let across = 1.0 - u.abs().max(v.abs());
    Vec3::new(if node < SIDE { across } else { -across }, 0.5 * (u + v), 0.5 * (u - v))
}

pub fn direction(node: usize) -> Vec3 {
    on_octahedron(node).split().0
}

/// The share of the sphere that each node stands for.
pub fn areas() -> Box<[f32; NODES]> {
    let mut areas = table(|node| {
        let edges = [node % SIDE / ROW, node % ROW].map(|step| if step % CELLS == 0 { 0.5 } else { 1.0 });
        edges[0] * edges[1] / on_octahedron(node).split().1.powi(3)
    });
    let total: f32 = areas.iter().sum();
    areas.iter_mut().for_each(|area| *area /= total);
    areas
}

/// The triangle of nodes round a direction. The horizon runs along the edges of triangles, and not across them.
#[derive(Clone, Copy)]
pub struct GridCell {
    side: usize,
    /// Counted from `side`, the first node of that side of the head.
    nodes: [usize; 3],
    /// The weight of each node. They add up to 1.
    pub shares: [f32; 3],
}

impl GridCell {
    #[inline(always)]
    pub fn around(direction: Vec3) -> Self {
        const HALF: i32 = CELLS as i32 / 2;
        let Vec3 { x, y, z } = direction;
        let scale = HALF as f32 / (x.abs() + y.abs() + z.abs() + 1e-20);
        // Along one axis of the square: the whole cells out from the ear, the fraction of a cell that is left, and what
        // one cell adds to a node's index.
        let outward = |offset: f32, stride: i32| {
            let distance = offset.abs() * scale;
            let steps = (distance as i32).min(HALF - 1);
            (steps, distance - steps as f32, if offset < 0.0 { -stride } else { stride })
        };
        let (rows, down, row) = outward(y + z, ROW as i32);
        let (columns, along, column) = outward(y - z, 1);
        let inner = SIDE as i32 / 2 + rows * row + columns * column;
        let middle = inner + if down > along { row } else { column };
        let more = if down > along { down } else { along };
        let less = if down < along { down } else { along };
        Self {
            side: usize::from(x < 0.0) * SIDE,
            nodes: [inner as usize, middle as usize, (inner + row + column) as usize],
            shares: [1.0 - more, more - less, less],
        }
    }

    #[inline(always)]
    pub fn mirrored(self) -> Self {
        Self { side: SIDE - self.side, ..self }
    }

    #[inline(always)]
    pub fn corners<T>(self, table: &[T; NODES]) -> [&T; 3] {
        let [a, b, c] = self.nodes;
        [&table[self.side + a], &table[self.side + b], &table[self.side + c]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_nodes_of_a_cell_blend_to_its_direction(point in prop::array::uniform3(-1f32..1.0)) {
            let (wanted, nodes) = (Vec3::from(point).split().0, table(direction));
            let blend = |cell: GridCell| {
                cell.corners(&nodes).into_iter().zip(cell.shares).fold(Vec3::ZERO, |sum, (node, share)| sum + *node * share)
            };
            let cell = GridCell::around(wanted);
            prop_assert!((blend(cell) - wanted).split().1 < 0.01);
            prop_assert_eq!(blend(cell.mirrored()), Vec3 { x: -blend(cell).x, ..blend(cell) });
        }
    }
}
