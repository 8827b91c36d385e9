//! Keeps a flood fit for use, and decides when it is worth starting again.

use super::emitter::SearchNeed;
use super::flood::{Flood, FloodChange};
use super::lattice::Lattice;
use super::level::Level;
use super::work::Allowance;
use glam::Vec3A;
use obvhs::aabb::Aabb;

/// The metres that the listener may move before the flood is due to be renewed, and before it can no longer be used.
const DRIFT: f32 = 0.4;
const GREATEST_DRIFT: f32 = 2.5;
/// The seconds between two looks at a level that keeps changing.
const LOOK_INTERVAL: f32 = 0.03;
/// With more changes than this waiting, the flood is renewed without a look at them.
const MOST_CHANGES: usize = 64;

pub struct FloodKeeper {
    pub flood: Flood,
    /// How the level has changed since the flood began. None if there is no flood.
    change: Option<FloodChange>,
    /// The parts of the level that have changed, and have not been compared with the flood.
    unassessed: Vec<Aabb>,
    since_look: f32,
    /// The listener has gone too far from the flood's origin, or out of sight of it.
    pub is_astray: bool,
    /// The flood began in this step of the tracer.
    is_fresh: bool,
    /// It could not wait, and so is paid for by `urgent`.
    is_urgent: bool,
    routine: Allowance,
    urgent: Allowance,
    /// What the sources that rely on it should be asked for, because the flood is new.
    announcement: SearchNeed,
}

impl FloodKeeper {
    pub fn new(range: f32, routine: Allowance, urgent: Allowance) -> Self {
        Self {
            flood: Flood::new(range),
            change: None,
            unassessed: Vec::new(),
            since_look: 0.0,
            is_astray: true,
            is_fresh: false,
            is_urgent: false,
            routine,
            urgent,
            announcement: SearchNeed::None,
        }
    }

    pub fn notice(&mut self, changed: &Aabb) {
        let is_like =
            |known: &&mut Aabb| known.union(changed).half_area() < 1.5 * known.half_area().max(changed.half_area());
        if let Some(known) = self.unassessed.iter_mut().find(is_like) {
            *known = known.union(changed);
        } else if self.unassessed.len() < MOST_CHANGES {
            self.unassessed.push(*changed);
        } else {
            self.change = self.change.and(Some(FloodChange::Opening));
        }
    }

    pub fn earn(&mut self, seconds: f32) {
        self.routine.earn(seconds);
        self.urgent.earn(seconds);
        self.since_look += seconds;
    }

    /// Begins a step in which some source is hidden. With `at_once`, a new sound is waiting, and nothing is put off.
    pub fn prepare(&mut self, level: &Level, lattice: &mut Lattice, listener: Vec3A, at_once: bool) {
        self.is_fresh = false;
        let Some(mut change) = self.change else {
            return self.restart(level, lattice, listener, true, SearchNeed::Urgent);
        };
        if !self.unassessed.is_empty() && (at_once || self.since_look >= LOOK_INTERVAL) {
            for changed in self.unassessed.drain(..) {
                if change != FloodChange::Opening {
                    change = change.max(self.flood.assess(level, lattice, &changed));
                }
            }
            self.change = Some(change);
            self.since_look = 0.0;
        }

        let drift = listener.distance(self.flood.origin);
        self.is_astray = drift > GREATEST_DRIFT || (drift > 0.0 && !level.is_clear(listener, self.flood.origin));
        let has_opened = change == FloodChange::Opening;
        // What a still listener hears after a change of the level is that change, and must not be faded in slowly.
        let need = if has_opened || drift == 0.0 { SearchNeed::Urgent } else { SearchNeed::Routine };
        if (has_opened || self.is_astray) && (at_once || self.urgent.has_some()) {
            self.restart(level, lattice, listener, true, need);
        } else if self.is_due(listener) && self.routine.has_some() {
            self.restart(level, lattice, listener, false, need);
        }
    }

    /// In place of `prepare`, when no source is hidden.
    pub fn rest(&mut self) {
        if !self.unassessed.is_empty() {
            self.unassessed.clear();
            self.change = None;
        }
    }

    /// A way of the flood has proved to be blocked. Starts another, if `need` is worth that, and returns whether it did.
    pub fn recover(&mut self, level: &Level, lattice: &mut Lattice, listener: Vec3A, need: SearchNeed) -> bool {
        // A flood that has just begun can only fail by rounding, and another would do no better.
        if self.is_fresh {
            return false;
        }
        if need == SearchNeed::First || (need == SearchNeed::Urgent && self.urgent.has_some()) {
            self.restart(level, lattice, listener, true, SearchNeed::Routine);
            return true;
        }
        if listener != self.flood.origin || !self.unassessed.is_empty() {
            self.change = self.change.max(Some(FloodChange::Slight));
        }
        false
    }

    fn is_due(&self, listener: Vec3A) -> bool {
        self.change != Some(FloodChange::None) || self.is_astray || listener.distance(self.flood.origin) > DRIFT
    }

    pub fn is_at_rest(&self, listener: Vec3A) -> bool {
        !self.is_due(listener) && self.unassessed.is_empty() && self.announcement == SearchNeed::None
    }

    fn restart(&mut self, level: &Level, lattice: &mut Lattice, listener: Vec3A, is_urgent: bool, need: SearchNeed) {
        let before = level.work.total();
        self.flood.restart(level, lattice, listener);
        self.change = Some(FloodChange::None);
        self.unassessed.clear();
        self.is_astray = false;
        self.is_fresh = true;
        self.is_urgent = is_urgent;
        self.announcement = self.announcement.max(need);
        self.pay(level.work.since(before));
    }

    pub fn take_announcement(&mut self) -> SearchNeed {
        std::mem::replace(&mut self.announcement, SearchNeed::None)
    }

    /// Pays for the spreading of the flood that searches have asked for, and returns how much that was.
    pub fn settle(&mut self) -> u64 {
        let work = self.flood.take_work();
        self.pay(work);
        work
    }

    fn pay(&mut self, work: u64) {
        let allowance = if self.is_urgent { &mut self.urgent } else { &mut self.routine };
        allowance.spend(work);
    }
}
