//! What the engine needs of the program that it runs in, since it has no threads and no clock of its own.

use std::time::Duration;

/// The device that an engine plays on. Every method is called under the engine's lock, so none may wait. The
/// defaults suit an engine that is rendered by hand.
pub trait Host: Send + Sync {
    /// The time from now until the frame is heard that left the mixer when its clock read `_clock`.
    fn output_latency(&self, _clock: Duration) -> Duration {
        Duration::ZERO
    }

    /// The frames of the output's buffer, all of which it may ask for at once.
    fn buffer_frames(&self) -> usize {
        0
    }

    /// The most frames that have lately been rendered with no pause in which a program could have pushed more.
    fn largest_burst(&self) -> usize {
        0
    }

    /// A program feeds a source just in time, so the output should take its blocks at an even pace.
    fn ask_for_even_blocks(&self) {}

    /// `Engine::take_event` has something to give.
    fn events_are_waiting(&self) {}

    /// `Streamer::decode_ahead` has work, and will have more for as long as it says so.
    fn files_need_decoding(&self) {}

    /// `Engine::begin_tracing` has work that should not wait: a new level, a sound that is about to start in one, or
    /// a change to one that was idle.
    fn level_needs_tracing(&self) {}
}

/// The host of an engine that is rendered by hand.
pub struct NoHost;

impl Host for NoHost {}
