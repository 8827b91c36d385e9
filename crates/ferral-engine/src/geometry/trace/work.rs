//! Rations the tracer's work. It is counted, not timed, so that the same calls always give the same sound.
//!
//! The unit is about a nanosecond of a desktop processor.

use std::cell::Cell;

pub const ANY_HIT: u32 = 300;
pub const FIRST_HIT: u32 = 600;
/// Each wall that a ray goes through.
pub const CROSSING: u32 = 150;
/// Each node and each face that the search of a region meets.
pub const NODE: u32 = 12;
pub const FACE: u32 = 40;
/// Each cell that a flood reaches.
pub const CELL: u32 = 100;
/// Each bend of a route, in one step of the solver that slides them.
pub const BEND: u32 = 30;

/// The most seconds that it takes to pay off a debt.
const LONGEST_DEBT: f32 = 2.0;

/// All the work that has been done.
#[derive(Default)]
pub struct WorkCounter(Cell<u64>);

impl WorkCounter {
    #[inline(always)]
    pub fn add(&self, work: u32) {
        self.0.set(self.0.get() + u64::from(work));
    }

    pub fn total(&self) -> u64 {
        self.0.get()
    }

    pub fn since(&self, total: u64) -> u64 {
        self.total() - total
    }
}

/// The work that one kind of job may do. A job that has begun is finished, and what it overspends is owed.
pub struct Allowance {
    /// What is added in a second.
    rate: f32,
    /// The most that can be saved up.
    limit: f32,
    left: f32,
}

impl Allowance {
    /// Both are in milliseconds of work.
    pub fn new(each_second: f32, saved: f32) -> Self {
        Self { rate: each_second * 1e6, limit: saved * 1e6, left: saved * 1e6 }
    }

    pub fn earn(&mut self, seconds: f32) {
        self.left = (self.left + self.rate * seconds).min(self.limit);
    }

    pub fn spend(&mut self, work: u64) {
        // The first look at a level is dear, and must not hold everything up for long after.
        self.left = (self.left - work as f32).max(-LONGEST_DEBT * self.rate);
    }

    pub fn has_some(&self) -> bool {
        self.left > 0.0
    }
}
