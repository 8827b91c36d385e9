//! The stored state of a source.

use super::queue::BufferQueue;
use crate::mixer::{Position, Props, Ramps, SceneId};
use crate::objects::ids::GroupId;
use std::time::Duration;

/// Where a source stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceState {
    /// It has not been played since it was made or rewound.
    Initial,
    /// It is playing, or waits for the time at which it starts.
    Playing,
    /// It keeps its place.
    Paused,
    /// It has been stopped, or has come to its end.
    Stopped,
}

/// What an offset or a length is counted in.
#[derive(Clone, Copy, Debug)]
pub enum OffsetUnit {
    Seconds,
    Frames,
    Bytes,
}

/// A source's properties while its changes are deferred. Only one that is playing needs them, since no other is heard.
#[derive(Default)]
pub(crate) struct DeferredProps {
    /// Kept for reuse, because a game that defers does so every frame.
    pub props: Option<Box<Props>>,
    /// Whether `props` stands in for the source's row.
    pub is_open: bool,
    /// Whether it differs from the row in more than its `Motion`.
    pub beyond_motion: bool,
    /// Whether the source's ramps have changed too.
    pub has_ramps: bool,
    /// Whether the source is in its context's list of those with deferred changes.
    pub is_listed: bool,
}

/// In this order, so that what every call reads lies together.
#[repr(C)]
pub(crate) struct SourceRecord {
    /// The context that owns it.
    pub scene: SceneId,
    /// As last seen: a source that is playing may have ended since.
    pub state: SourceState,
    /// Its group is paused, so it has no voice even while it is playing.
    pub is_held: bool,
    /// It has had a stop or a ramp scheduled. Until then, calls need not look for one.
    pub is_scheduled: bool,
    /// Its buffer is a streamed file, whose decoder must be told of its pitch.
    pub streams_file: bool,
    /// It was fired and forgotten, and the program does not know of it.
    pub is_one_shot: bool,
    /// It has gone round its loop, so even the first frame is in the middle of its sound.
    pub has_lapped: bool,
    pub queue: BufferQueue,
    /// Where a source that is playing or paused was last seen.
    pub position: Position,
    /// The times that its voice had gone round its loop when it was last seen.
    pub laps: u32,
    /// The time on the device's clock before which it is not heard.
    pub start: Duration,
    /// Where the next play starts.
    pub seek: Option<(OffsetUnit, f64)>,
    /// The serial number of its start, while that waits for a file to be opened. Otherwise 0.
    pub ticket: u64,
    pub deferred: DeferredProps,
    pub group: Option<GroupId>,
    /// The mixer is given the sum of these two.
    pub own_rolloff: f32,
    pub added_rolloff: f32,
    /// The time at which its schedule stands still, while it `is_held`.
    pub held_since: Duration,
    pub ramps: Option<Box<Ramps>>,
}

impl SourceRecord {
    pub fn new(scene: SceneId) -> Self {
        Self {
            scene,
            state: SourceState::Initial,
            is_held: false,
            is_scheduled: false,
            streams_file: false,
            is_one_shot: false,
            has_lapped: false,
            queue: BufferQueue::default(),
            position: Position::default(),
            laps: 0,
            start: Duration::ZERO,
            seek: None,
            ticket: 0,
            deferred: DeferredProps::default(),
            group: None,
            own_rolloff: 1.0,
            added_rolloff: 0.0,
            held_since: Duration::ZERO,
            ramps: None,
        }
    }
}
