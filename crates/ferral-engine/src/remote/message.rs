//! What passes between an engine and its remote mixer.

use crate::geometry::Arrivals;
use crate::mixer::{
    GroupIndex, GroupProps, ListenerProps, Motion, Position, Progress, Props, PushNews, PushOrders, Ramp, Ramped, Row,
    SceneId, SlotId, SlotProps, TrailStep,
};
use crate::streaming::remote::{FileNews, FileOrders, FilePlan};
use ferral_dsp::effects::convolution::FirstTick;
use ferral_dsp::pcm::{Channels, Format};
use ferral_dsp::spatial::Place;
use std::time::Duration;

/// From the engine to the mixer. Sources that have only moved are the entries.
pub type Updates = Message<Update, (Row, Motion)>;
/// From the mixer to the engine. Each entry is the progress of a voice, with the epoch of its play.
pub type Reports = Message<Report, (Row, u64, Progress)>;

pub struct Message<Record, Entry> {
    /// To be applied in order.
    pub records: Vec<Record>,
    /// There may be thousands of these, so they are kept apart from the far larger records. They apply after those.
    pub entries: Vec<Entry>,
    /// What the records' spans refer to.
    pub bytes: Vec<u8>,
}

impl<Record, Entry> Default for Message<Record, Entry> {
    fn default() -> Self {
        Self { records: Vec::new(), entries: Vec::new(), bytes: Vec::new() }
    }
}

impl<Record, Entry> Message<Record, Entry> {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.entries.is_empty()
    }

    pub fn clear(&mut self) {
        self.records.clear();
        self.entries.clear();
        self.bytes.clear();
    }

    /// Adds `length` bytes, which `fill` writes.
    pub(super) fn attach(&mut self, length: usize, fill: impl FnOnce(&mut [u8])) -> ByteSpan {
        let start = self.bytes.len();
        self.bytes.resize(start + length, 0);
        fill(&mut self.bytes[start..]);
        ByteSpan { start, length }
    }

    pub(super) fn attach_floats(&mut self, floats: &[f32]) -> ByteSpan {
        self.attach(size_of_val(floats), |bytes| bytes.copy_from_slice(bytemuck::cast_slice(floats)))
    }

    pub(super) fn bytes_of(&self, span: ByteSpan) -> &[u8] {
        &self.bytes[span.start..][..span.length]
    }

    pub(super) fn floats_of(&self, span: ByteSpan) -> Vec<f32> {
        bytemuck::pod_collect_to_vec(self.bytes_of(span))
    }
}

/// A part of a message's bytes.
#[derive(Clone, Copy)]
pub struct ByteSpan {
    start: usize,
    length: usize,
}

/// Names a clip, a push stream or a stream source on both sides. It is the address on the engine's side, which a weak
/// reference keeps from being reused until the mixer has been told to forget it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SoundKey(pub(super) usize);

#[derive(Clone, Copy)]
#[allow(clippy::large_enum_variant, reason = "a box could not be sent")]
pub enum Update {
    Output {
        rate: u32,
        channels: Channels,
        has_hrtf: bool,
        limiter: bool,
        gain: f32,
    },
    /// Opens a tap of so many samples, or for 0 closes it.
    Tap(usize),
    ListenerProps(SceneId, ListenerProps),
    Slot(SlotId, SlotProps),
    /// `kind` is an index into `KINDS`. With `is_new` it gets a processor: the convolution that has just been sent, or
    /// else one that is built for it.
    Effect {
        slot: SlotId,
        kind: usize,
        numbers: ByteSpan,
        is_new: bool,
    },
    /// One of the responses of the next `BeginConvolution`.
    Response(Place, FirstTick),
    /// With the frames of the longest response. The pieces of its tables follow.
    BeginConvolution(usize),
    ConvolutionTable(usize, ByteSpan),

    /// One of the ramps of the next `Group` or `Ramps`.
    Ramp(Ramped, Ramp),
    Group {
        group: GroupIndex,
        props: GroupProps,
        is_new: bool,
    },

    Source(Row, Props),
    Ramps(Row),
    Release(Row),
    /// The voice is among meshes, so it needs a second channel for what comes through walls.
    RoomForArrivals(Row),
    Arrivals(Row, Arrivals),
    /// The first node of the queue for the row's next play.
    FirstNode {
        row: Row,
        epoch: u64,
        sound: Option<SoundKey>,
        start: i64,
        loop_points: Option<[i64; 2]>,
    },
    NextNode {
        row: Row,
        sound: Option<SoundKey>,
    },
    /// A `Cue`, whose `node` is `skipped` nodes after the first.
    Play {
        row: Row,
        scene: SceneId,
        format: Format,
        skipped: usize,
        position: Position,
        fade_in: bool,
        start: Duration,
    },
    /// The nodes before the one that covers these positions have been unqueued.
    Front {
        row: Row,
        span: [i64; 2],
    },

    /// Its samples follow, and then `EndClip`.
    BeginClip {
        format: Format,
        frames: usize,
    },
    Samples(ByteSpan),
    EndClip(SoundKey),
    Rewrite {
        clip: SoundKey,
        first_frame: usize,
        samples: ByteSpan,
    },
    NewPushStream {
        stream: SoundKey,
        format: Format,
        length: usize,
    },
    Push {
        stream: SoundKey,
        orders: PushOrders,
        frames: ByteSpan,
    },
    PlayPushStream {
        play: SoundKey,
        stream: SoundKey,
    },
    PlayFile {
        play: SoundKey,
        plan: FilePlan,
    },
    FeedFile {
        play: SoundKey,
        orders: FileOrders,
        rings: [ByteSpan; 2],
    },
    Forget(SoundKey),

    /// Ends a batch, all of which is to be heard on one frame, and says whether the clock is to run.
    Commit {
        is_playing: bool,
    },
}

#[derive(Clone, Copy)]
pub enum Report {
    Status {
        clock: Duration,
        voices: (u32, u32),
        peak: f32,
        reduction_db: f32,
        tap_dropped: u64,
    },
    /// The frames that have been rendered since the last report, and the time that they took.
    Work {
        frames: usize,
        busy: Duration,
    },
    Tapped(ByteSpan),
    PushStream(SoundKey, PushNews),
    Trail(SoundKey, TrailStep),
    File(SoundKey, FileNews),
}
