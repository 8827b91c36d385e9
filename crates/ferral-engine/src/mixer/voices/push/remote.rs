//! A push stream whose mixer is in another address space, and plays a copy of it.
//!
//! Frames stay in the program's ring until the copy is reported to have played them. So that ring answers every
//! question as it would with a mixer beside it, only a little later.

use super::{PushStream, Trail, lock};
use ringbuf::traits::Consumer;
use std::sync::atomic::Ordering::{Relaxed, Release};

/// What the program has done to its stream, apart from pushing.
#[derive(Clone, Copy)]
pub struct PushOrders {
    /// It has cleared the stream, and this many frames had been pushed by then.
    cleared_at: Option<u64>,
    target: u32,
    /// The last marked end.
    end: u64,
}

/// What the mixer has done to the copy.
#[derive(Clone, Copy)]
pub struct PushNews {
    taken: u64,
    underruns: u64,
    dropped: u64,
    was_cleared: bool,
}

/// What the copy of a stream has been told.
#[derive(Default)]
pub(crate) struct PushFeed {
    sent: u64,
    /// The frames that had left the ring when it was last looked at. If more have left since, it has been cleared.
    taken: u64,
    target: u32,
    end: u64,
}

impl PushFeed {
    /// The orders and the frames that the copy has yet to be given, if there are any.
    pub fn take_changes(&mut self, stream: &PushStream) -> Option<(PushOrders, Vec<u8>)> {
        let drain = lock(&stream.shared.drain);
        let cleared_at = (drain.taken != self.taken).then_some(drain.taken);
        self.taken = drain.taken;
        self.sent = self.sent.max(drain.taken);

        let frame_bytes = stream.format.block_bytes() as usize;
        let known = (self.sent - drain.taken) as usize * frame_bytes;
        let (older, newer) = drain.ring.as_slices();
        let frames = [&older[known.min(older.len())..], &newer[known.saturating_sub(older.len())..]].concat();
        self.sent += (frames.len() / frame_bytes) as u64;

        let target = stream.target();
        let is_new_target = std::mem::replace(&mut self.target, target) != target;
        let end = stream.shared.end.load(Relaxed);
        let is_new_end = std::mem::replace(&mut self.end, end) != end;
        let has_changed = cleared_at.is_some() || is_new_target || is_new_end || !frames.is_empty();
        has_changed.then_some((PushOrders { cleared_at, target, end }, frames))
    }

    pub fn receive(&mut self, stream: &PushStream, news: PushNews) {
        stream.shared.underruns.store(news.underruns, Relaxed);
        stream.shared.dropped.store(news.dropped, Relaxed);
        let mut drain = lock(&stream.shared.drain);
        // News from before a clearing is about frames that have gone anyway.
        if drain.taken == self.taken && news.taken >= drain.taken {
            let played = (news.taken - drain.taken) as usize;
            drain.ring.skip(played * stream.format.block_bytes() as usize);
            drain.taken = news.taken;
            drain.was_cleared = news.was_cleared;
            self.taken = news.taken;
            stream.shared.taken.store(news.taken, Release);
        }
    }
}

/// The copy's side.
impl PushStream {
    pub(crate) fn obey(&self, orders: PushOrders, frames: &[u8]) {
        if let Some(count) = orders.cleared_at {
            self.clear();
            // The count includes frames that were dropped before they were ever sent.
            lock(&self.shared.drain).taken = count;
            self.shared.taken.store(count, Release);
            self.pushed.store(count, Relaxed);
        }
        self.set_target(orders.target);
        self.push(frames);
        self.shared.end.store(orders.end, Release);
    }

    pub(crate) fn news(&self) -> PushNews {
        PushNews {
            taken: self.taken(),
            underruns: self.underruns(),
            dropped: self.dropped(),
            was_cleared: self.was_cleared(),
        }
    }
}

/// A point of the trail that the copy's voice has left.
#[derive(Clone, Copy)]
pub struct TrailStep((i64, u64, bool));

impl Trail {
    pub(crate) fn steps_after(&self, seen: &mut usize) -> impl Iterator<Item = TrailStep> {
        self.notes_after(seen).map(TrailStep)
    }

    pub(crate) fn follow(&self, TrailStep((played, pushed, runs)): TrailStep) {
        self.note(played, pushed, runs);
    }
}
