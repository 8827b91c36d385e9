//! One triangle or box against one line. Each is grown by a margin, so that no ray slips through a seam.

use glam::Vec3A;
use obvhs::aabb::Aabb;
use obvhs::ray::Ray;

/// How far along `ray` it meets the triangle, from either side; infinity if it does not before `ray.tmax`.
#[inline(always)]
pub fn meet_triangle(ray: &Ray, [a, b, c]: [Vec3A; 3], margin: f32) -> f32 {
    let (ab, ac, to_a) = (b - a, c - a, a - ray.origin);
    let normal = ab.cross(ac);
    let slack = margin * margin * normal.length_squared();
    // An end that lies in the plane counts as through it, or two rays that met there would both be clear.
    let (approach, start) = (normal.dot(ray.direction), normal.dot(to_a));
    let end = start - approach * ray.tmax;
    if (start > 0.0) == (end > 0.0) && 16.0 * start.abs().min(end.abs()).powi(2) > slack {
        return f32::INFINITY;
    }
    let distance = (start / approach).max(0.0).min(ray.tmax * (1.0 - f32::EPSILON));
    // The bounds reject most misses, and keep the margin of a sharp corner from reaching far beyond it.
    let point = ray.direction * distance - to_a;
    let least = ab.min(ac).min(Vec3A::ZERO) - margin;
    let greatest = ab.max(ac).max(Vec3A::ZERO) + margin;
    if (point.cmplt(least) | point.cmpgt(greatest)).any() {
        return f32::INFINITY;
    }
    let is_outside = |edge: Vec3A, from_its_start: Vec3A| {
        let inward = normal.dot(edge.cross(from_its_start));
        inward < 0.0 && inward * inward > slack * edge.length_squared()
    };
    if is_outside(ab, point) || is_outside(ac - ab, point - ab) || is_outside(-ac, point) {
        return f32::INFINITY;
    }
    distance
}

/// How far along `ray` it enters and leaves the box. It misses if the first is past the second.
#[inline(always)]
pub fn cross_box(ray: &Ray, bounds: &Aabb) -> (f32, f32) {
    let to_least = (bounds.min - ray.origin) * ray.inv_direction;
    let to_greatest = (bounds.max - ray.origin) * ray.inv_direction;
    (to_least.min(to_greatest).max_element().max(0.0), to_least.max(to_greatest).min_element().min(ray.tmax))
}

#[inline(always)]
pub fn grown(bounds: Aabb, margin: f32) -> Aabb {
    Aabb::new(bounds.min - margin, bounds.max + margin)
}

/// The ray from one point to another. Its direction is a unit vector even if they are the same.
#[inline(always)]
pub fn ray_between(from: Vec3A, to: Vec3A) -> Ray {
    let (direction, length) = (to - from).normalize_and_length();
    ray_along(from, direction, length)
}

#[inline(always)]
pub fn ray_along(origin: Vec3A, direction: Vec3A, length: f32) -> Ray {
    let inv_direction = direction.recip().clamp(Vec3A::splat(-1e20), Vec3A::splat(1e20));
    Ray { origin, direction, inv_direction, tmin: 0.0, tmax: length }
}

/// A triangle, or one side of a box, in the world.
pub struct Face {
    /// In order round it. A triangle has its first corner again as the fourth.
    pub corners: [Vec3A; 4],
    /// That of its mesh.
    pub margin: f32,
}

impl Face {
    #[inline(always)]
    pub fn edges(&self) -> [(Vec3A, Vec3A); 4] {
        let [a, b, c, d] = self.corners;
        [(a, b), (b, c), (c, d), (d, a)]
    }

    /// Of any length, and toward the side from which the corners run anticlockwise.
    #[inline(always)]
    pub fn normal(&self) -> Vec3A {
        let [a, b, c, _] = self.corners;
        (b - a).cross(c - a)
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        let [a, b, c, d] = self.corners;
        Aabb::new(a.min(b).min(c.min(d)), a.max(b).max(c.max(d)))
    }
}
