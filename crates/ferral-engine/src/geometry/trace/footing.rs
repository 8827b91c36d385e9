//! Lifts a source or listener out of the surface that it sits on. Games put footsteps exactly on the floor, and torches
//! a little way into the wall.

use super::level::Level;
use super::primitive::{grown, ray_along};
use super::region::Region;
use glam::Vec3A;
use obvhs::aabb::Aabb;

/// How deep in a wall a point may be and still be lifted out, in metres.
const REACH: f32 = 0.05;
/// A space that is no deeper than this is taken for the inside of a wall, if the other side has twice the room.
const WALL: f32 = 0.6;
const MOST_SURFACES: usize = 4;

/// A point at or near `point` that is in the open air. On a bare sheet, it takes the side of `toward`.
pub fn in_the_open(level: &Level, point: Vec3A, toward: Vec3A) -> Vec3A {
    // Each is a unit normal that points to the side which `point` is on, its height, and the surface's margin.
    let mut surfaces: Vec<(Vec3A, f32, f32)> = Vec::new();
    level.faces(Region::Box(grown(Aabb::from_point(point), REACH)), |face| {
        let normal = face.normal().normalize_or_zero();
        let height = normal.dot(point - face.corners[0]);
        let is_over = |(from, to): (Vec3A, Vec3A)| {
            normal.dot((to - from).cross(point - from)) >= -face.margin * from.distance(to)
        };
        if height.abs() < REACH && normal != Vec3A::ZERO && face.edges().into_iter().all(is_over) {
            surfaces.push((normal * height.signum(), height.abs(), face.margin));
        }
    });
    surfaces.sort_by(|a, b| a.1.total_cmp(&b.1));
    for &(normal, height, margin) in surfaces.iter().take(MOST_SURFACES) {
        let foot = point - normal * height;
        let [here, across] = [normal, -normal].map(|side| foot + side * (8.0 * margin));
        let room_here = level.free_length(ray_along(here, normal, 3.0 * WALL));
        let room_across = level.free_length(ray_along(across, -normal, 3.0 * WALL));
        let is_wall = |room: f32, other: f32| room < WALL && other > 2.0 * room + margin;
        if is_wall(room_here, room_across) {
            return across;
        }
        if height < 4.0 * margin && room_here > 0.0 {
            let stays = is_wall(room_across, room_here) || normal.dot(toward - point) >= 0.0;
            return if stays { here } else { across };
        }
    }
    point
}
