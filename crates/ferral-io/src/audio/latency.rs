//! An output's latency, which any thread can read with no lock.
//!
//! What is stored is when the device's clock was, or will be, heard to read zero. That hardly changes from block to
//! block, so it need not be read together with the clock: a position less the latency at the same clock is what is
//! being heard, however the reader and the mixer are interleaved.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use ferral_dsp::kernels::Prefetch;

const UNKNOWN: i64 = i64::MIN;

#[derive(Clone)]
pub struct OutputLatency(Arc<HeardClock>);

/// Times are in nanoseconds.
struct HeardClock {
    born: Instant,
    /// What to expect until the first block has been rendered.
    expected: i64,
    /// When the frame at clock 0 was heard, counted from `born`. `UNKNOWN` until the first block.
    zero_heard_at: AtomicI64,
    /// The furthest that any reader has been told the heard clock has got. A driver's estimates waver, and a new device
    /// may be slower, but the heard clock then waits rather than going back.
    furthest: AtomicI64,
}

fn nanoseconds(time: Duration) -> i64 {
    time.as_nanos() as i64
}

impl OutputLatency {
    pub(super) fn new(expected: Duration) -> Self {
        Self(Arc::new(HeardClock {
            born: Instant::now(),
            expected: nanoseconds(expected),
            zero_heard_at: UNKNOWN.into(),
            furthest: UNKNOWN.into(),
        }))
    }

    /// The time from now until the frame at `clock` is heard. The caller has just read that from the device's clock.
    pub fn at(&self, clock: Duration) -> Duration {
        let clock = nanoseconds(clock);
        let heard = match self.0.zero_heard_at.load(Relaxed) {
            UNKNOWN => clock - self.0.expected,
            zero_heard_at => clock.min(nanoseconds(self.0.born.elapsed()) - zero_heard_at),
        };
        let heard = heard.max(self.0.furthest.fetch_max(heard, Relaxed));
        Duration::from_nanos((clock - heard).max(0) as u64)
    }

    pub(super) fn hint(&self) -> Prefetch {
        Prefetch::of(&*self.0)
    }

    /// Notes that the frame at `clock` is `heard` at that time.
    pub(super) fn note(&self, clock: Duration, heard: Instant) {
        let heard = nanoseconds(heard.saturating_duration_since(self.0.born));
        self.0.zero_heard_at.store(heard - nanoseconds(clock), Relaxed);
    }
}
