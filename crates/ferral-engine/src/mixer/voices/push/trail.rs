//! A map from the frames that a voice has played to the frames that the program has pushed, for
//! `AL_PUSH_HEARD_FERRAL`. The two counts move apart at each underrun, which plays silence, and at each clearing, which
//! drops frames. The mixer writes it, and any thread reads it with no lock.

#[cfg(loom)]
use loom::sync::atomic;
#[cfg(not(loom))]
use std::sync::atomic;

use atomic::Ordering::{Acquire, Relaxed, Release};
use atomic::{AtomicI64, AtomicU64, AtomicUsize};

/// Enough for an underrun in every block of the longest output buffer.
const POINTS: usize = 128;

/// At the frame `played`, the count of pushed frames was `pushed`. From there it either *runs* on with the played
/// frames, or stands still during silence.
#[derive(Default)]
struct TrailPoint {
    played: AtomicI64,
    /// The count, shifted left by one. The lowest bit says whether it runs.
    pushed: AtomicU64,
}

impl TrailPoint {
    fn runs(&self) -> bool {
        self.pushed.load(Relaxed) & 1 != 0
    }

    fn frame_at(&self, played: i64) -> u64 {
        let since = if self.runs() { (played - self.played.load(Relaxed)).max(0) as u64 } else { 0 };
        (self.pushed.load(Relaxed) >> 1) + since
    }
}

pub struct Trail {
    points: [TrailPoint; POINTS],
    /// The number of the latest point.
    latest: AtomicUsize,
}

impl Trail {
    pub(super) fn new(first: u64) -> Self {
        let trail = Self { points: std::array::from_fn(|_| TrailPoint::default()), latest: 0.into() };
        trail.points[0].pushed.store(first << 1, Relaxed);
        trail
    }

    /// Adds a point, unless it already follows from the last one.
    pub(super) fn note(&self, played: i64, pushed: u64, runs: bool) {
        let latest = self.latest.load(Relaxed);
        let last = &self.points[latest % POINTS];
        let next = &self.points[(latest + 1) % POINTS];
        if last.frame_at(played) != pushed || last.runs() != runs {
            next.played.store(played, Relaxed);
            next.pushed.store(pushed << 1 | u64::from(runs), Relaxed);
            self.latest.store(latest + 1, Release);
        }
    }

    /// The arguments of each `note` after the one numbered `seen`, which moves on to the latest.
    #[cfg(target_family = "wasm")]
    pub(super) fn notes_after(&self, seen: &mut usize) -> impl Iterator<Item = (i64, u64, bool)> {
        let latest = self.latest.load(Acquire);
        let first = std::mem::replace(seen, latest).max(latest.saturating_sub(POINTS)) + 1;
        let points = (first..=latest).map(|number| &self.points[number % POINTS]);
        points.map(|point| (point.played.load(Relaxed), point.pushed.load(Relaxed) >> 1, point.runs()))
    }

    /// The pushed frame at a played one, or the earliest that is remembered.
    pub fn frame_at(&self, played: i64) -> u64 {
        // The oldest points are left alone: they are the next to be overwritten.
        let latest = self.latest.load(Acquire);
        let oldest = latest.saturating_sub(POINTS * 3 / 4);
        let found = (oldest..=latest).rfind(|number| self.points[number % POINTS].played.load(Relaxed) <= played);
        self.points[found.unwrap_or(oldest) % POINTS].frame_at(played)
    }
}
