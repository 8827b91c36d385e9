//! One play of a push stream: when it flows, waits and catches up. Runs on the mixer's thread.

use super::backlog::{Backlog, BacklogVerdict};
use super::drain::{Flow, RingDrain};
use super::drift::Drift;
use super::gap::GapFade;
use super::{PushShared, Trail};
use crate::mixer::{Producer, Supply};
use ferral_dsp::pcm::Format;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, MutexGuard};

/// A stream counts as dry once its ring has been empty for one part in this many of a second. A push that is a little
/// late should not cost it its place in a budget.
const GRACES_A_SECOND: u32 = 30;
/// The ring's lock is tried so many times, which takes some microseconds. A call holds it for about one.
const LOCK_TRIES: u32 = 500;

/// The ring, unless a call keeps it for too long, or a later play has taken it over.
fn try_drain(shared: &PushShared, play: u64) -> Option<MutexGuard<'_, RingDrain>> {
    let drain = (0..LOCK_TRIES).find_map(|_| shared.drain.try_lock().inspect_err(|_| std::hint::spin_loop()).ok());
    drain.filter(|drain| drain.play == play)
}

/// What the program has asked of the fill, as it is read once a block.
#[derive(Clone, Copy)]
struct FillGoal {
    /// The fill to hold, or 0.
    target: usize,
    /// The count of pushed frames at the last marked end.
    end: u64,
}

impl FillGoal {
    /// The frames before a marked end that is still to come.
    fn frames_to_end(self, drain: &RingDrain) -> Option<usize> {
        (self.end > drain.taken).then(|| (self.end - drain.taken) as usize)
    }

    /// The fill to wait for, or 0 to wait for a moment. A phrase that is complete has nothing to wait for.
    fn starting_fill(self, drain: &RingDrain) -> usize {
        if self.frames_to_end(drain).is_some() { 1 } else { self.target }
    }
}

/// The producer of one play.
pub(super) struct PushReader {
    shared: Arc<PushShared>,
    play: u64,
    trail: Arc<Trail>,
    frame_bytes: usize,
    /// The frames that it has written, silence included.
    made: i64,
    /// The value of `made` from which it counts as dry, unless more is pushed.
    dry_from: i64,
    grace_frames: i64,
    drift: Drift,
    backlog: Backlog,
    gap: GapFade,
}

impl PushReader {
    pub fn new(shared: Arc<PushShared>, play: u64, trail: Arc<Trail>, format: &Format) -> Self {
        Self {
            shared,
            play,
            trail,
            frame_bytes: format.block_bytes() as usize,
            made: 0,
            dry_from: 0,
            grace_frames: (format.rate / GRACES_A_SECOND).into(),
            drift: Drift::new(format.rate),
            backlog: Backlog::new(format.rate),
            gap: GapFade::new(format),
        }
    }

    /// Steers the fill toward the target, before `wanted` frames are played.
    fn steer(&mut self, drain: &mut RingDrain, goal: FillGoal, wanted: usize) {
        // The ring is meant to empty, and all that it holds to be heard.
        if goal.frames_to_end(drain).is_some() {
            return self.backlog.forget();
        }
        match self.backlog.watch(drain.available(), goal.target, wanted) {
            BacklogVerdict::Near => self.drift.follow(drain.available(), goal.target, wanted),
            BacklogVerdict::Suspected => self.drift.start_over(),
            BacklogVerdict::Drop(frames) => _ = self.shared.dropped.fetch_add(drain.skip_ahead(frames) as u64, Relaxed),
        }
    }

    /// Plays from the ring until `out` is full, a marked end is reached or the ring runs dry. Returns the frames.
    /// `now` is the number of the first of them, counted as `made` is.
    fn flow(&mut self, drain: &mut RingDrain, goal: FillGoal, now: i64, out: &mut [u8]) -> usize {
        let room = out.len() / self.frame_bytes;
        let to_end = goal.frames_to_end(drain);
        let frames = to_end.unwrap_or(drain.spare()).min(room);
        let played = &mut out[..frames * self.frame_bytes];
        self.trail.note(now, drain.taken, true);
        drain.take(played);
        if to_end == Some(frames) {
            self.drift.start_over();
            // The next phrase follows with no seam if it has its cushion already.
            if drain.spare() <= goal.target {
                drain.end_on(&played[played.len() - self.frame_bytes..]);
                self.trail.note(now + frames as i64, drain.taken, false);
            }
        } else if frames < room {
            drain.start_fade_out();
            self.drift.unsettle();
            self.shared.underruns.fetch_add(1, Relaxed);
        }
        frames
    }
}

impl Producer for PushReader {
    fn produce(&mut self, out: &mut [u8]) -> usize {
        let frame_bytes = self.frame_bytes;
        let wanted = out.len() / frame_bytes;
        let shared = Arc::clone(&self.shared);
        let goal = FillGoal { target: shared.target.load(Relaxed) as usize, end: shared.end.load(Acquire) };
        let first = self.made;
        let mut done = 0;
        self.made += wanted as i64;
        let Some(mut drain) = try_drain(&shared, self.play).filter(|_| !self.gap.is_fading()) else {
            self.trail.note(first, self.shared.taken.load(Relaxed), false);
            self.gap.fill(out);
            return wanted;
        };
        if self.gap.has_faded() {
            drain.resume_from_silence();
        }
        if drain.available() > 0 {
            self.dry_from = self.made + self.grace_frames;
        }
        if drain.flow == Flow::Fresh {
            let is_ready = drain.available() >= goal.starting_fill(&drain).max(1);
            drain.flow = if is_ready { Flow::Flowing } else { Flow::Waiting(0) };
        }
        if drain.was_cleared {
            self.drift.start_over();
        }
        if drain.flow == Flow::Flowing {
            self.steer(&mut drain, goal, wanted);
        }
        while done < wanted {
            let rest = &mut out[done * frame_bytes..];
            let now = first + done as i64;
            done += match drain.flow {
                _ if drain.has_bridge() => drain.play_bridge(rest),
                Flow::Waiting(waited) => {
                    self.trail.note(now, drain.taken, false);
                    self.backlog.forget();
                    let fill = goal.starting_fill(&drain);
                    drain.wait(waited, fill, rest)
                }
                Flow::Fresh | Flow::Flowing => self.flow(&mut drain, goal, now, rest),
            };
        }
        self.gap.follow(out);
        drain.was_cleared = false;
        self.shared.taken.store(drain.taken, Release);
        wanted
    }

    /// A program that has paused has stopped pushing, which is no underrun.
    fn produce_for_fade(&mut self, out: &mut [u8]) -> usize {
        let at_hand = try_drain(&self.shared, self.play).map_or(0, |drain| drain.bytes_at_hand()).min(out.len());
        if at_hand == 0 { 0 } else { self.produce(&mut out[..at_hand]) }
    }

    fn supply(&self) -> Supply {
        let is_empty = || self.shared.drain.try_lock().is_ok_and(|drain| drain.available() == 0);
        if self.made >= self.dry_from && is_empty() { Supply::Dry } else { Supply::Flowing }
    }

    fn speed(&self) -> f32 {
        self.drift.speed()
    }
}
