//! What the walls on a straight line let through.

use super::instance::Crossing;
use super::level::Level;
use super::primitive::ray_between;
use super::work;
use glam::Vec3A;

/// The most surfaces or boxes of one mesh that are looked at.
const MOST_CROSSINGS: usize = 48;
/// -100 dB, below which the mixer plays nothing.
const INAUDIBLE: f32 = 1e-5;

/// The gain by band of the walls between two points. None if there are none. `crossings` is scratch space.
pub fn transmission(level: &Level, from: Vec3A, to: Vec3A, crossings: &mut Vec<Crossing>) -> Option<Vec3A> {
    let (ray, mut gain) = (ray_between(from, to), None);
    level.work.add(work::ANY_HIT);
    level.instances_on(ray, |instance| {
        let each = Vec3A::from(instance.material.transmission());
        // Far into a solid level, the rest of the line need not be traced. A wall seldom has over four surfaces.
        let walls_to_silence = (INAUDIBLE.ln() / each.max_element().min(0.9).ln()).ceil() as usize;
        crossings.clear();
        instance.crossings(&ray, crossings, (4 * walls_to_silence).clamp(1, MOST_CROSSINGS));
        if crossings.is_empty() {
            return true;
        }
        level.work.add(crossings.len() as u32 * work::CROSSING);
        crossings.sort_unstable_by(|a, b| a.enters.total_cmp(&b.enters));
        let touching = 4.0 * instance.margin;
        let walls = if instance.is_boxes() {
            walls_of_boxes(crossings, touching)
        } else {
            walls_of_surfaces(crossings, touching)
        };
        let left = gain.unwrap_or(Vec3A::ONE) * each.powf(walls);
        let is_audible = left.max_element() > INAUDIBLE;
        gain = Some(if is_audible { left } else { Vec3A::ZERO });
        is_audible
    });
    gain
}

/// Each two surfaces are a wall, and so is a last single one. Triangles that the ray meets at one spot, because they
/// share an edge or are doubled, are one surface.
fn walls_of_surfaces(crossings: &[Crossing], touching: f32) -> f32 {
    let surfaces = 1 + crossings.windows(2).filter(|pair| pair[1].enters - pair[0].enters > touching).count();
    surfaces.div_ceil(2) as f32
}

/// Each box is a wall. Among boxes that touch, each counts by how much of it the ray crosses: a wall of blocks then
/// stays one wall as the ray moves over its seams, and a box that is given twice counts once.
fn walls_of_boxes(crossings: &[Crossing], touching: f32) -> f32 {
    let (mut walls, mut run, mut end) = (0.0, 0.0f32, crossings[0].enters);
    for crossing in crossings {
        if crossing.enters > end + touching {
            walls += run.max(1.0);
            run = 0.0;
        }
        let new_length = crossing.leaves - crossing.enters.max(end - touching);
        if crossing.leaves > end + touching {
            run += crossing.depth * new_length / (crossing.leaves - crossing.enters).max(touching);
        }
        end = end.max(crossing.leaves);
    }
    walls + run.max(1.0)
}
