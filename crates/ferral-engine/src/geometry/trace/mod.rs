//! Traces a level for one listener, and spends a fixed amount of work a second on what is near, loud or changed.
//!
//! There are three jobs, each rationed by `Allowance`s of its own:
//!
//! - To *follow* a source is cheap: count the `walls` on its straight line, and drag each known `route` along.
//! - To `search` for routes that are not known yet costs ten times as much, and needs a `flood` of the `lattice`.
//! - The `room` is surveyed again when the listener has moved or the level has changed.
//!
//! Inside this module, lengths are in metres.

mod background;
mod emitter;
mod flood;
mod footing;
mod instance;
mod keeper;
mod lattice;
mod level;
mod primitive;
mod region;
mod rivals;
mod room;
mod route;
mod search;
#[cfg(test)]
mod tests;
mod walls;
mod work;
mod wrap;

use super::{Arrivals, MeshBuild, MeshData, RoomAcoustics, TracedSource};
use background::{BackgroundBuilds, LARGEST_SMALL_MESH};
use emitter::{Emitter, Ends, SearchNeed};
use ferral_dsp::spatial::Vec3;
use glam::Vec3A;
use instance::{Crossing, Instance, MAX_EXTENT, Reuse};
use level::Level;
use obvhs::aabb::Aabb;
use primitive::grown;
use room::RoomWatch;
use search::Searcher;
use std::time::Duration;
use work::Allowance;

/// The work that one step spends on searches for new sounds, outside any allowance: 40 ms, or some two thousand sounds.
/// Any more start with what comes through the walls.
const MOST_FOR_NEW_SOUNDS: u64 = 40_000_000;
/// With more changes of the level than this in one step, every source is followed without asking which they touch.
const MOST_CHANGES: usize = 32;

/// Works out how a level sounds. It has no thread or clock of its own: tell it what has changed, then call `advance`,
/// about a hundred times a second. The same calls always give the same results.
///
/// Meshes and sources are known by indices, which should be dense. Positions are in the game's units.
pub struct Tracer {
    /// Whether it leaves the building of large meshes to its caller, who gets that work from `take_builds`.
    pub builds_in_background: bool,
    builds: BackgroundBuilds,
    level: Level,
    meshes: Vec<Option<MeshData>>,
    /// The indices of the meshes that the level has yet to take.
    unplaced: Vec<usize>,
    emitters: Vec<Option<Emitter>>,
    metres_per_unit: f32,
    listener: Vec3,
    /// Where the listener was in the last step: as given, and lifted out of surfaces.
    last_listener: Option<(Vec3A, Vec3A)>,
    searcher: Searcher,
    following: Allowance,
    searching: Allowance,
    urgent_searching: Allowance,
    room: RoomWatch,
    /// Scratch space: sources with their claims to a job, and the walls on one line.
    claims: Vec<(f32, usize)>,
    crossings: Vec<Crossing>,
}

impl Default for Tracer {
    fn default() -> Self {
        Self {
            builds_in_background: false,
            builds: BackgroundBuilds::default(),
            level: Level::default(),
            meshes: Vec::new(),
            unplaced: Vec::new(),
            emitters: Vec::new(),
            metres_per_unit: 1.0,
            listener: Vec3::ZERO,
            last_listener: None,
            searcher: Searcher::default(),
            following: Allowance::new(4.0, 1.5),
            searching: Allowance::new(1.5, 1.5),
            urgent_searching: Allowance::new(1.0, 6.0),
            room: RoomWatch::default(),
            claims: Vec::new(),
            crossings: Vec::new(),
        }
    }
}

fn entry<T>(table: &mut Vec<Option<T>>, index: usize) -> &mut Option<T> {
    if table.len() <= index {
        table.resize_with(index + 1, || None);
    }
    &mut table[index]
}

fn in_metres(position: Vec3, metres_per_unit: f32) -> Vec3A {
    let limit = Vec3A::splat(2.0 * MAX_EXTENT);
    (Vec3A::new(position.x, position.y, position.z) * metres_per_unit).clamp(-limit, limit)
}

impl Tracer {
    /// Adds, replaces or removes a mesh.
    pub fn set_mesh(&mut self, index: usize, mesh: Option<MeshData>) {
        *entry(&mut self.meshes, index) = mesh;
        self.unplaced.push(index);
    }

    pub fn set_listener(&mut self, position: Vec3, metres_per_unit: f32) {
        if metres_per_unit != self.metres_per_unit {
            self.unplaced.extend(0..self.meshes.len());
        }
        self.listener = position;
        self.metres_per_unit = metres_per_unit;
    }

    /// Starts, moves or ends the tracing of a source.
    pub fn set_source(&mut self, index: usize, source: Option<TracedSource>) {
        match (entry(&mut self.emitters, index), source) {
            (Some(emitter), Some(source)) if emitter.source.play == source.play => emitter.source = source,
            (emitter, source) => *emitter = source.map(Emitter::new),
        }
    }

    /// Does the work that `elapsed` has earned, and all that new sounds need. Calls `heard` with the index, the play
    /// and the arrivals of each source that is new or sounds different.
    ///
    /// Returns whether there is more to do even if nothing else changes.
    pub fn advance(&mut self, elapsed: Duration, mut heard: impl FnMut(usize, u64, Arrivals)) -> bool {
        let seconds = elapsed.as_secs_f32();
        let has_changed = self.place_meshes();
        let listener = in_metres(self.listener, self.metres_per_unit);
        let open_listener = match self.last_listener {
            Some((given, open)) if given == listener && !has_changed => open,
            Some((_, open)) => footing::in_the_open(&self.level, listener, open),
            None => footing::in_the_open(&self.level, listener, listener + Vec3A::Y),
        };
        self.last_listener = Some((listener, open_listener));

        self.follow(seconds, listener, open_listener);
        let mut is_busy = self.room.advance(&self.level, open_listener, has_changed, seconds);
        if self.room.has_finished {
            // A search also measures how much of a source gets into the room, which may now be another room.
            let with_routes = self.emitters.iter_mut().flatten().filter(|emitter| emitter.rivals.shortest().is_some());
            with_routes.for_each(|emitter| emitter.ask_for_search(SearchNeed::Routine));
        }
        is_busy |= self.search(seconds, listener, open_listener);

        let smoothing = Emitter::smoothing(seconds);
        for (index, emitter) in self.emitters.iter_mut().enumerate() {
            let Some(emitter) = emitter else { continue };
            if emitter.advance(seconds, smoothing) {
                heard(index, emitter.source.play, emitter.arrivals(self.metres_per_unit));
            }
            is_busy = is_busy || !emitter.is_at_rest(&ends_of(emitter, listener, self.metres_per_unit));
        }
        is_busy || self.builds.are_pending()
    }

    /// The builds that `advance` has ordered. Each mesh changes in the first step after its build has been run.
    pub fn take_builds(&mut self) -> Vec<MeshBuild> {
        std::mem::take(&mut self.builds.unsent)
    }

    /// The reverb of the listener's surroundings.
    pub fn room(&self) -> RoomAcoustics {
        self.room.acoustics
    }

    /// The points of the shortest open path from the listener to a hidden source, with both ends. Empty if it is in
    /// plain view or there is none.
    pub fn path(&self, index: usize) -> impl Iterator<Item = Vec3> {
        let route = self.emitters.get(index).and_then(|emitter| emitter.as_ref()?.rivals.shortest());
        route.into_iter().flat_map(|route| route.points()).map(|point| (point / self.metres_per_unit).to_array().into())
    }

    /// Hands the meshes that have changed to the level. Returns whether that made a difference.
    fn place_meshes(&mut self) -> bool {
        let finished = self.builds.take_finished();
        if self.unplaced.is_empty() && finished.is_empty() {
            return false;
        }
        let was_empty = self.level.is_empty();
        let mut parts = Vec::new();
        for build in finished {
            parts.extend(self.level.place(build.index, build.instance));
            if build.is_outdated {
                self.unplaced.push(build.index);
            }
        }
        for index in std::mem::take(&mut self.unplaced) {
            parts.extend(self.place_mesh(index));
        }
        // The margin takes in the bends that stand off a mesh's edges, and the sources that sit on it.
        let mut changes: Vec<Aabb> = parts.into_iter().map(|part| grown(part, 0.06)).collect();
        for changed in &changes {
            self.searcher.notice(changed);
        }
        if changes.len() > MOST_CHANGES {
            changes = vec![changes.iter().fold(Aabb::empty(), |all, changed| all.union(changed))];
        }
        for emitter in self.emitters.iter_mut().flatten() {
            if was_empty && !self.level.is_empty() {
                *emitter = Emitter::new(emitter.source);
            }
            changes.iter().for_each(|changed| emitter.notice(changed));
        }
        if was_empty != self.level.is_empty() {
            self.room = RoomWatch::default();
        }
        !changes.is_empty()
    }

    /// Hands one mesh to the level, or orders its build. Returns the part of the world that has changed, if any.
    fn place_mesh(&mut self, index: usize) -> Option<Aabb> {
        let unit = self.metres_per_unit;
        let (mesh, old) = (self.meshes[index].as_ref(), self.level.get(index));
        let is_slow = |mesh: &&MeshData| {
            mesh.shape.len() > LARGEST_SMALL_MESH && !old.is_some_and(|old| old.can_follow(mesh, unit))
        };
        let Some(mesh) = mesh.filter(|mesh| self.builds_in_background && is_slow(mesh)) else {
            self.builds.cancel(index);
            let new = mesh.and_then(|mesh| Instance::new(mesh, unit, old, Reuse::IfClose));
            return self.level.place(index, new);
        };
        self.builds.order(index, mesh, unit);
        let meanwhile = match old.filter(|old| old.serial == mesh.serial) {
            // It has only been scaled or moved far, which its old BVH can follow well enough for now.
            Some(old) if old.has_shape_of(mesh) => Instance::new(mesh, unit, Some(old), Reuse::Always),
            // Its old triangles stay where they were, since its new transform may not be meant for them.
            Some(_) => return None,
            // It is new. Whatever is at its index has been deleted.
            None => None,
        };
        self.level.place(index, meanwhile)
    }

    /// Lists in `claims` the sources for which a job is worth more than 0, the greatest first.
    fn rank(&mut self, claim: impl Fn(&Emitter) -> f32) {
        self.claims.clear();
        for (index, emitter) in self.emitters.iter().enumerate() {
            if let Some(claim) = emitter.as_ref().map(&claim).filter(|&claim| claim > 0.0) {
                self.claims.push((claim, index));
            }
        }
        self.claims.sort_unstable_by_key(|&(claim, _)| std::cmp::Reverse(claim.to_bits()));
    }

    fn follow(&mut self, seconds: f32, listener: Vec3A, open_listener: Vec3A) {
        let unit = self.metres_per_unit;
        self.following.earn(seconds);
        self.rank(|emitter| match emitter.is_new {
            true => f32::INFINITY,
            false => emitter.claim_to_follow(&ends_of(emitter, listener, unit)),
        });
        for &(_, index) in &self.claims {
            let Some(emitter) = &mut self.emitters[index] else { continue };
            if !emitter.is_new && !self.following.has_some() {
                break;
            }
            let before = self.level.work.total();
            emitter.follow(&self.level, ends_of(emitter, listener, unit), open_listener, &mut self.crossings);
            if !emitter.is_new {
                self.following.spend(self.level.work.since(before));
            }
        }
    }

    /// Returns whether the floods have more to do.
    fn search(&mut self, seconds: f32, listener: Vec3A, open_listener: Vec3A) -> bool {
        self.searching.earn(seconds);
        self.urgent_searching.earn(seconds);
        self.searcher.prepare(&self.level, open_listener, seconds, &mut self.emitters);
        self.rank(|emitter| match emitter.need {
            SearchNeed::None => 0.0,
            SearchNeed::Routine => emitter.claim_to_search(),
            SearchNeed::Urgent => 10.0 * emitter.claim_to_search(),
            SearchNeed::First => 1e12 * emitter.claim_to_search(),
        });
        let mut for_new_sounds = 0;
        for &(_, index) in &self.claims {
            let Some(emitter) = &mut self.emitters[index] else { continue };
            let allowance = if emitter.is_new && for_new_sounds < MOST_FOR_NEW_SOUNDS {
                None
            } else if emitter.need == SearchNeed::Urgent && self.urgent_searching.has_some() {
                Some(&mut self.urgent_searching)
            } else if self.searching.has_some() {
                Some(&mut self.searching)
            } else {
                continue;
            };
            let (before, mut on_flood) = (self.level.work.total(), 0);
            let now = ends_of(emitter, listener, self.metres_per_unit);
            if !emitter.is_followed(&now) {
                emitter.follow(&self.level, now, open_listener, &mut self.crossings);
            }
            if emitter.is_hidden() {
                on_flood = self.searcher.search(&self.level, emitter);
                emitter.measure_into_room(&self.level, &self.room);
            }
            let work = self.level.work.since(before).saturating_sub(on_flood);
            match allowance {
                Some(allowance) => allowance.spend(work),
                None => for_new_sounds += work,
            }
        }
        self.emitters.iter().flatten().any(Emitter::is_hidden) && !self.searcher.is_at_rest(open_listener)
    }
}

fn ends_of(emitter: &Emitter, listener: Vec3A, metres_per_unit: f32) -> Ends {
    Ends { listener, source: in_metres(emitter.source.position, metres_per_unit) }
}
