//! All the meshes of a context, and the questions that can be asked of them. Lengths are in metres.

use super::instance::Instance;
use super::primitive::{Face, ray_between};
use super::region::Region;
use super::work::{self, WorkCounter};
use glam::Vec3A;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::ray::{Ray, RayHit};

#[derive(Default)]
pub struct Level {
    instances: Vec<Option<Instance>>,
    /// Over the instances' bounds.
    bvh: Bvh2,
    pub work: WorkCounter,
}

/// The first surface on a ray.
pub struct SurfaceHit<'a> {
    pub distance: f32,
    pub instance: &'a Instance,
    pub primitive: usize,
}

impl Level {
    pub fn get(&self, index: usize) -> Option<&Instance> {
        self.instances.get(index)?.as_ref()
    }

    /// Adds, replaces or removes the mesh at `index`. Returns the part of the world that has changed, if any.
    pub fn place(&mut self, index: usize, mut new: Option<Instance>) -> Option<Aabb> {
        if self.instances.len() <= index {
            self.instances.resize_with(index + 1, || None);
        }
        let mut old = self.instances[index].take();
        let changed = match (&mut old, &mut new) {
            (Some(old), Some(new)) => {
                new.inherit_bvh(old);
                self.bvh.move_primitive(new.bounds, index as u32);
                new.difference(old)
            }
            (None, Some(new)) => {
                self.bvh.insert_primitive(new.bounds, index as u32);
                Some(new.bounds)
            }
            (Some(old), None) => {
                self.bvh.remove_primitive(index as u32);
                if self.is_empty() {
                    self.bvh = Bvh2::default();
                }
                Some(old.bounds)
            }
            (None, None) => None,
        };
        self.instances[index] = new;
        changed
    }

    pub fn is_empty(&self) -> bool {
        self.bvh.nodes.is_empty()
    }

    pub fn bounds(&self) -> Option<Aabb> {
        self.bvh.nodes.first().map(|root| *root.aabb())
    }

    #[inline(always)]
    fn instance(&self, index: usize) -> &Instance {
        self.instances[index].as_ref().expect("the hierarchy holds only meshes that are in place")
    }

    /// The instance at a place of the hierarchy.
    #[inline(always)]
    fn leaf(&self, place: usize) -> &Instance {
        self.instance(self.bvh.primitive_indices[place] as usize)
    }

    /// Whether nothing stands between two points.
    pub fn is_clear(&self, from: Vec3A, to: Vec3A) -> bool {
        self.work.add(work::ANY_HIT);
        let meet = |ray: &Ray, place| if self.leaf(place).blocks(ray) { -1.0 } else { f32::INFINITY };
        self.bvh.ray_traverse_miss(ray_between(from, to), meet)
    }

    pub fn first_hit(&self, ray: Ray) -> Option<SurfaceHit<'_>> {
        self.work.add(work::FIRST_HIT);
        let mut first = None;
        self.bvh.ray_traverse(ray, &mut RayHit::none(), |ray, place| {
            let instance = self.leaf(place);
            let Some((distance, primitive)) = instance.first_hit(ray) else { return f32::INFINITY };
            first = Some(SurfaceHit { distance, instance, primitive });
            distance
        });
        first
    }

    /// How far a ray gets.
    pub fn free_length(&self, ray: Ray) -> f32 {
        self.first_hit(ray).map_or(ray.tmax, |hit| hit.distance)
    }

    /// Calls `visit` with each instance whose bounds a ray crosses, roughly in order, for as long as it returns true.
    pub fn instances_on(&self, ray: Ray, mut visit: impl FnMut(&Instance) -> bool) {
        self.bvh.ray_traverse_miss(ray, |_, place| if visit(self.leaf(place)) { f32::INFINITY } else { -1.0 });
    }

    /// Calls `visit` with every face that touches a region, and with some that are only near it.
    #[inline(always)]
    pub fn faces(&self, region: Region, mut visit: impl FnMut(&Face)) {
        let (mut faces, mut nodes) = (0, 0);
        let mut counted = |face: &Face| {
            faces += 1;
            visit(face);
        };
        let top_nodes = region.search(&self.bvh, |index| nodes += self.instance(index).faces(&region, &mut counted));
        self.work.add((top_nodes + nodes).saturating_mul(work::NODE).saturating_add(faces * work::FACE));
    }
}
