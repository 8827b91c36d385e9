//! What comes back from the mixer: written on its thread after each render, read on any other, with no lock.

#[cfg(loom)]
use loom::{sync::atomic, thread::yield_now};
#[cfg(not(loom))]
use std::{sync::atomic, thread::yield_now};

use atomic::{AtomicBool, AtomicI64, AtomicU32, AtomicU64, Ordering, fence};
use std::time::Duration;

/// A place in a queue. It is negative before a start that was put off by a negative offset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub frame: i64,
    /// In 2⁻³² frames.
    pub fraction: u32,
}

impl Position {
    /// Enough of the fraction to resume by, leaving 2⁴³ frames: five years at 48 kHz.
    const PACKED_BITS: u32 = 20;

    pub const fn at(frame: i64) -> Self {
        Self { frame, fraction: 0 }
    }

    fn pack(self) -> i64 {
        self.frame << Self::PACKED_BITS | i64::from(self.fraction >> (32 - Self::PACKED_BITS))
    }

    fn unpack(packed: i64) -> Self {
        Self { frame: packed >> Self::PACKED_BITS, fraction: (packed as u32) << (32 - Self::PACKED_BITS) }
    }
}

/// How far a play has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The next frame to be mixed. Every node that ends at or before it has been played.
    pub position: Position,
    /// The times that the voice has gone back to the start of a loop. It wraps. Read while the mixer publishes, it
    /// may be a render older than `position`, but never newer.
    pub laps: u32,
    /// The voice has run out of data, or has reached its scheduled stop.
    pub ended: bool,
    /// The voice is outside its context's budget.
    pub is_virtual: bool,
}

/// The progress of one row's voice.
#[derive(Default)]
pub(crate) struct ProgressReport {
    position: AtomicI64,
    laps: AtomicU32,
    /// The epoch of the play that is reported on, shifted left by two. Bit 1 is `is_virtual`, and bit 0 is `ended`.
    state: AtomicU64,
}

impl ProgressReport {
    #[inline]
    pub fn publish(&self, epoch: u64, progress: Progress) {
        self.position.store(progress.position.pack(), Ordering::Relaxed);
        self.laps.store(progress.laps, Ordering::Release);
        self.state
            .store(epoch << 2 | u64::from(progress.is_virtual) << 1 | u64::from(progress.ended), Ordering::Release);
    }

    /// The reader holds the handle, so no later play than `epoch` exists, and an earlier one has published its last.
    #[inline]
    pub fn read(&self, epoch: u64) -> Option<Progress> {
        let state = self.state.load(Ordering::Acquire);
        (state >> 2 == epoch).then(|| Progress {
            laps: self.laps.load(Ordering::Acquire),
            position: Position::unpack(self.position.load(Ordering::Relaxed)),
            ended: state & 1 != 0,
            is_virtual: state & 2 != 0,
        })
    }
}

/// The device's clock and meters.
#[derive(Default)]
pub struct Status {
    /// The counter of a seqlock: it is odd while the mixer publishes.
    turn: AtomicU32,
    nanoseconds: AtomicU64,
    real_voices: AtomicU32,
    virtual_voices: AtomicU32,
    /// The bits of floats that are not negative, which order as the floats do.
    peak: AtomicU32,
    reduction: AtomicU32,
    pub(crate) tap_dropped: AtomicU64,
    /// The mixer could not get at the handle, and asks the next caller to leave the changes in the mailbox.
    pub(crate) missed: AtomicBool,
}

impl Status {
    /// The time of the next frame to be rendered.
    pub fn clock(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.load(Ordering::Relaxed))
    }

    /// What `read` finds of the voices' progress, and the clock of the same render.
    pub fn with_clock<T>(&self, mut read: impl FnMut() -> T) -> (T, Duration) {
        loop {
            let turn = self.turn.load(Ordering::Acquire);
            let found = (read(), self.clock());
            fence(Ordering::Acquire);
            if turn.is_multiple_of(2) && turn == self.turn.load(Ordering::Relaxed) {
                return found;
            }
            yield_now();
        }
    }

    /// The playing voices that are mixed, and those that are outside a budget.
    pub fn voices(&self) -> (u32, u32) {
        (self.real_voices.load(Ordering::Relaxed), self.virtual_voices.load(Ordering::Relaxed))
    }

    /// The greatest magnitude in the output since the last call, after the limiter.
    pub fn take_peak(&self) -> f32 {
        f32::from_bits(self.peak.swap(0, Ordering::Relaxed))
    }

    /// The most decibels by which the limiter has turned the output down since the last call.
    pub fn take_reduction(&self) -> f32 {
        20.0 * f32::from_bits(self.reduction.swap(0, Ordering::Relaxed)).max(1.0).log10()
    }

    /// The frames for which a tap has had no room.
    pub fn tap_dropped(&self) -> u64 {
        self.tap_dropped.load(Ordering::Relaxed)
    }

    /// Publishes the clock together with what `report` publishes, which returns the real and virtual voices.
    pub(crate) fn publish(&self, clock: Duration, report: impl FnOnce() -> (u32, u32)) {
        let turn = self.turn.load(Ordering::Relaxed);
        self.turn.store(turn | 1, Ordering::Relaxed);
        fence(Ordering::Release);
        self.nanoseconds.store(clock.as_nanos() as u64, Ordering::Relaxed);
        let (real, outside) = report();
        self.turn.store((turn | 1).wrapping_add(1), Ordering::Release);
        self.real_voices.store(real, Ordering::Relaxed);
        self.virtual_voices.store(outside, Ordering::Relaxed);
    }

    /// Notes a block's peak, and the factor by which the limiter divided it.
    pub(crate) fn meter(&self, peak: f32, reduction: f32) {
        for (meter, value) in [(&self.peak, peak), (&self.reduction, reduction)] {
            if value.to_bits() > meter.load(Ordering::Relaxed) {
                meter.fetch_max(value.to_bits(), Ordering::Relaxed);
            }
        }
    }
}
