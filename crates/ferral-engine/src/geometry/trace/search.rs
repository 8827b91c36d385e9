//! Looks for routes to a hidden source that are not known yet.
//!
//! Rays find the ways round a lone obstacle, however far off it is. Floods find the ways through a building. There are
//! two: the near one is cheap, and so can be renewed several times as often as the far one.

use super::emitter::{Emitter, Ends, SearchNeed};
use super::keeper::FloodKeeper;
use super::lattice::Lattice;
use super::level::Level;
use super::primitive::ray_between;
use super::rivals::{RIVALRY, Rivals};
use super::route::{TautRoute, ways_round};
use super::work::Allowance;
use glam::Vec3A;
use obvhs::aabb::Aabb;

/// The metres that each flood travels. The far one has the 30 that are promised, and what it may overestimate them by.
const NEAR_RANGE: f32 = 14.0;
const FAR_RANGE: f32 = 35.0;
/// A route that is fewer metres than this from straight leaves nothing for a flood to find.
const SLIGHT_DETOUR: f32 = 0.3;
/// The most ways round an obstacle that one search tightens.
const MOST_WAYS_ROUND: usize = 3;

pub struct Searcher {
    lattice: Lattice,
    near: FloodKeeper,
    far: FloodKeeper,
}

impl Default for Searcher {
    fn default() -> Self {
        Self {
            lattice: Lattice::default(),
            near: FloodKeeper::new(NEAR_RANGE, Allowance::new(1.0, 1.0), Allowance::new(1.5, 4.0)),
            far: FloodKeeper::new(FAR_RANGE, Allowance::new(0.6, 1.0), Allowance::new(1.0, 4.0)),
        }
    }
}

impl Searcher {
    pub fn notice(&mut self, changed: &Aabb) {
        self.lattice.forget(changed);
        self.near.notice(changed);
        self.far.notice(changed);
    }

    /// Begins a step: renews the floods that are due, and asks the sources that rely on them to search again.
    pub fn prepare(&mut self, level: &Level, listener: Vec3A, seconds: f32, emitters: &mut [Option<Emitter>]) {
        let hidden = || emitters.iter().flatten().filter(|emitter| emitter.is_hidden());
        let is_wanted = hidden().next().is_some();
        let has_new_sound = hidden().any(|emitter| emitter.is_new);
        let [near, far] = [&mut self.near, &mut self.far].map(|keeper| {
            keeper.earn(seconds);
            if is_wanted {
                keeper.prepare(level, &mut self.lattice, listener, has_new_sound);
            } else {
                keeper.rest();
            }
            keeper.take_announcement()
        });
        if near.max(far) != SearchNeed::None {
            for emitter in emitters.iter_mut().flatten() {
                let is_in_near_range = emitter.open.source.distance(listener) < NEAR_RANGE;
                emitter.ask_for_search(if is_in_near_range { near } else { SearchNeed::None });
                emitter.ask_for_search(if emitter.needs_far_flood { far } else { SearchNeed::None });
            }
        }
    }

    pub fn is_at_rest(&self, listener: Vec3A) -> bool {
        self.near.is_at_rest(listener) && self.far.is_at_rest(listener)
    }

    /// Adds what routes it can find to a source. Returns the work that went into floods, which pay for themselves.
    pub fn search(&mut self, level: &Level, emitter: &mut Emitter) -> u64 {
        Self::round_the_obstacle(level, emitter.open, &mut emitter.rivals);
        emitter.needs_far_flood = false;
        if emitter.rivals.shortest().is_none_or(|route| route.detour() > SLIGHT_DETOUR) {
            let is_found = Self::by_flood(level, &mut self.lattice, &mut self.near, emitter);
            let is_near = |route: &TautRoute| route.length() < 0.7 * NEAR_RANGE;
            emitter.needs_far_flood = !is_found && !emitter.rivals.shortest().is_some_and(is_near);
        }
        if emitter.needs_far_flood {
            Self::by_flood(level, &mut self.lattice, &mut self.far, emitter);
        }
        emitter.end_search();
        self.near.settle() + self.far.settle()
    }

    /// Tries all sides of what stands on the straight line.
    fn round_the_obstacle(level: &Level, Ends { listener, source }: Ends, rivals: &mut Rivals) {
        if rivals.shortest().is_some_and(|route| route.points().len() > 6) {
            return;
        }
        let (there, back) = (ray_between(listener, source), ray_between(source, listener));
        let centre =
            listener + there.direction * 0.5 * (level.free_length(there) + there.tmax - level.free_length(back));
        // A route that is no longer than the known one lies within an ellipse. Its corner may lie well outside.
        let longest =
            rivals.shortest().map_or(there.tmax + FAR_RANGE, |route| route.length() + route.detour().min(RIVALRY));
        let widest = 1.5 * (longest * longest - there.tmax * there.tmax).max(0.0).sqrt() + 0.4;

        let aside = |point: Vec3A| (point - listener).reject_from_normalized(there.direction);
        let mut tried = 0;
        for apex in ways_round(level, listener, source, centre, 0.15, widest.min(60.0)) {
            let side = aside(apex).normalize_or_zero();
            let is_on_this_side = |point: Vec3A| aside(point).dot(side) > 0.6 * aside(point).length() + 1e-3;
            if rivals.routes().any(|route| route.points().any(is_on_this_side)) {
                continue;
            }
            rivals.add(level, TautRoute::by(&[listener, apex, source]));
            tried += 1;
            if tried == MOST_WAYS_ROUND {
                return;
            }
        }
    }

    /// Asks a flood. Returns whether it knows of a way.
    fn by_flood(level: &Level, lattice: &mut Lattice, keeper: &mut FloodKeeper, emitter: &mut Emitter) -> bool {
        let Emitter { open: Ends { listener, source }, need, ref mut rivals, .. } = *emitter;
        // A flood overestimates, most of all in narrow passages.
        let longest = rivals.shortest().map_or(f32::INFINITY, |route| 1.3 * route.length() + RIVALRY);
        while !keeper.is_astray {
            let mut way = keeper.flood.way_to(level, lattice, source, longest);
            if way.is_none() && rivals.shortest().is_none() && keeper.flood.range == FAR_RANGE {
                way = keeper.flood.way_out(level, lattice, source);
            }
            let Some(mut chain) = way else { return false };
            chain.insert(0, listener);
            // Most often it is a route that is known, and need not be tightened again.
            if need == SearchNeed::Routine && rivals.routes().any(|route| route.runs_along(&chain, 0.8)) {
                return true;
            }
            if let Some(route) = TautRoute::along(level, &chain) {
                rivals.add(level, route);
                return true;
            }
            if !keeper.recover(level, lattice, listener, need) {
                break;
            }
        }
        false
    }
}
