//! Which frame of a push stream lies at a frame of its feed. They part at each underrun and clearing. The mixer
//! writes it, and any thread reads it with no lock.

#[cfg(loom)]
use loom::sync::atomic;
#[cfg(not(loom))]
use std::sync::atomic;

use atomic::Ordering::{Acquire, Relaxed, Release};
use atomic::{AtomicI64, AtomicU64, AtomicUsize};

/// Enough for an underrun in every block of the longest output buffer.
const MARKS: usize = 128;

/// From this frame of the feed on, the stream stands at, or runs on from, a frame of its own.
#[derive(Default)]
struct Mark {
    in_feed: AtomicI64,
    /// Above a bit that says whether it runs.
    in_stream: AtomicU64,
}

impl Mark {
    fn runs(&self) -> bool {
        self.in_stream.load(Relaxed) & 1 != 0
    }

    fn frame_at(&self, in_feed: i64) -> u64 {
        let since = if self.runs() { (in_feed - self.in_feed.load(Relaxed)).max(0) as u64 } else { 0 };
        (self.in_stream.load(Relaxed) >> 1) + since
    }
}

pub struct Trail {
    marks: [Mark; MARKS],
    /// The number of the latest mark.
    latest: AtomicUsize,
}

impl Trail {
    pub(super) fn new(first: u64) -> Self {
        let trail = Self { marks: std::array::from_fn(|_| Mark::default()), latest: 0.into() };
        trail.marks[0].in_stream.store(first << 1, Relaxed);
        trail
    }

    /// Leaves a mark, unless the last one says as much.
    pub(super) fn note(&self, in_feed: i64, in_stream: u64, runs: bool) {
        let latest = self.latest.load(Relaxed);
        let (last, next) = (&self.marks[latest % MARKS], &self.marks[(latest + 1) % MARKS]);
        if (last.frame_at(in_feed), last.runs()) != (in_stream, runs) {
            next.in_feed.store(in_feed, Relaxed);
            next.in_stream.store(in_stream << 1 | u64::from(runs), Relaxed);
            self.latest.store(latest + 1, Release);
        }
    }

    /// The stream's frame at a frame of the feed, or the earliest that is remembered.
    pub fn frame_at(&self, in_feed: i64) -> u64 {
        // The oldest marks are left alone: they are the next to be overwritten.
        let latest = self.latest.load(Acquire);
        let oldest = latest.saturating_sub(MARKS * 3 / 4);
        let found = (oldest..=latest).rfind(|number| self.marks[number % MARKS].in_feed.load(Relaxed) <= in_feed);
        self.marks[found.unwrap_or(oldest) % MARKS].frame_at(in_feed)
    }
}
