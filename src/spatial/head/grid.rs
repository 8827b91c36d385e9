//! The directions at which a head is tabulated. Runs on any thread.
//!
//! The sphere is an octahedron with a corner at each ear, and each side of the head unfolds into a square. Finding a
//! direction takes one division, and the two ears share the result. The nodes are 4° to 8° apart.

use crate::spatial::Vec3;

const CELLS: usize = 24;
const ROW: usize = CELLS + 1;
const SIDE: usize = ROW * ROW;
/// The right side, then the left. Both have the nodes between them.
pub const NODES: usize = 2 * SIDE;

/// A value for each node.
pub fn table<T>(value: impl FnMut(usize) -> T) -> Box<[T; NODES]> {
    (0..NODES).map(value).collect::<Box<[T]>>().try_into().unwrap_or_else(|_| unreachable!())
}

/// The same node on the other side.
#[inline(always)]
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

/// The four nodes round a direction.
#[derive(Clone, Copy)]
pub struct Cell {
    first: usize,
    /// The share of each node.
    pub shares: [f32; 4],
}

impl Cell {
    #[inline(always)]
    pub fn around(direction: Vec3) -> Self {
        const MIDDLE: f32 = CELLS as f32 / 2.0;
        let Vec3 { x, y, z } = direction;
        let scale = MIDDLE / (x.abs() + y.abs() + z.abs() + f32::MIN_POSITIVE.sqrt());
        let [(row, down), (column, along)] = [y + z, y - z].map(|offset| {
            let position = offset * scale + MIDDLE;
            let step = (position as i32).clamp(0, CELLS as i32 - 1);
            (step as usize, position - step as f32)
        });
        let first = usize::from(x < 0.0) * SIDE + row * ROW + column;
        let shares = [(1.0 - down) * (1.0 - along), (1.0 - down) * along, down * (1.0 - along), down * along];
        Self { first, shares }
    }

    #[inline(always)]
    pub fn mirrored(self) -> Self {
        Self { first: mirrored(self.first), ..self }
    }

    #[inline(always)]
    pub fn corners<T>(self, table: &[T; NODES]) -> [&T; 4] {
        let rows = &table[self.first..self.first + ROW + 2];
        [&rows[0], &rows[1], &rows[ROW], &rows[ROW + 1]]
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
            let blend = |cell: Cell| {
                cell.corners(&nodes).into_iter().zip(cell.shares).fold(Vec3::ZERO, |sum, (node, share)| sum + *node * share)
            };
            let cell = Cell::around(wanted);
            prop_assert!((blend(cell) - wanted).split().1 < 0.03);
            prop_assert_eq!(blend(cell.mirrored()), Vec3 { x: -blend(cell).x, ..blend(cell) });
        }
    }
}
