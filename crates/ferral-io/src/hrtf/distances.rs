//! Chooses among measurements that were made at several distances.
//!
//! Sources are rendered as plane waves, so the furthest measurement of a direction is the best. But a rig's outermost
//! loudspeakers need not go all round, and where they do not, nearer ones are far better than none.

use ferral_dsp::spatial::Vec3;
use std::collections::BTreeMap;

/// Measurements whose distance is within this share of the greatest are taken as one shell.
const SAME_SHELL: f32 = 0.9;
/// From so many metres on, an HRTF hardly changes with distance, and shells can be mixed freely.
const FAR_FIELD: f32 = 0.9;
/// A nearer shell only fills gaps: directions that are 15° or more from any other. This is the cosine.
const GAP: f32 = 0.966;
/// Directions within a cube of this size, about 2°, count as the same.
const SAME_DIRECTION: f32 = 0.035;

/// The indices of the measurements to keep, in order, given the direction and the distance of each.
pub fn furthest_in_each_direction(positions: &[(Vec3, f32)]) -> Vec<usize> {
    let cube = |Vec3 { x, y, z }: Vec3| [x, y, z].map(|part| (part / SAME_DIRECTION).round() as i32);
    let mut by_distance: Vec<usize> = (0..positions.len()).collect();
    by_distance.sort_by(|a, b| positions[*b].1.total_cmp(&positions[*a].1));

    let mut kept = Vec::new();
    // One direction for each cube that the further shells have reached.
    let mut covered: BTreeMap<[i32; 3], Vec3> = BTreeMap::new();
    let mut rest = &by_distance[..];
    while let Some(&furthest) = rest.first() {
        let distance = positions[furthest].1;
        let size = rest.partition_point(|&index| positions[index].1 >= SAME_SHELL * distance).max(1);
        let is_new = |index: &usize| {
            let direction = positions[*index].0;
            !covered.contains_key(&cube(direction))
                && (distance >= FAR_FIELD || covered.values().all(|other| other.dot(direction) < GAP))
        };
        let new: Vec<usize> = rest[..size].iter().copied().filter(is_new).collect();
        covered.extend(new.iter().map(|&index| (cube(positions[index].0), positions[index].0)));
        kept.extend(new);
        rest = &rest[size..];
    }
    kept.sort_unstable();
    kept
}
