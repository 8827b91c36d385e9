//! The real-time side. Each of its four jobs has a folder: the hand-over of state, voices, effect slots and the output
//! stage. `render` runs them in that order for each block, `groups` works out what groups do to voices and slots,
//! and the other files hold what they share.
//!
//! Nothing that a `Mixer` does sleeps on a lock, allocates or frees. What it needs is made by the `MixerHandle`, on
//! calling threads, and what it has finished with goes back there.

mod clock;
mod dry_path;
mod fader;
mod groups;
mod handover;
mod output;
mod props;
mod ramps;
mod render;
mod slots;
mod voices;

pub use groups::{Duck, GroupIndex, GroupProps};
pub use handover::handle::{Cue, Garbage, MixerHandle};
pub use handover::progress::{Position, Progress, Status};
pub use output::stage::OutputConfig;
pub use props::{
    AuxSend, Filter, GAIN_LIMIT, ListenerProps, MAX_SENDS, Motion, Props, Row, SceneId, SceneLevel, SlotId, SlotProps,
    Spatialize,
};
pub use ramps::{Curve, Ramp, RampQueue, Ramped, Ramps};
pub use render::Mixer;
pub(crate) use voices::arrivals::heard_position;
pub use voices::push::{PushStream, Trail};
pub use voices::queue::{NodeSound, QueueNode};
pub use voices::stream_source::{Producer, StreamSource, Supply};
#[cfg(target_family = "wasm")]
pub(crate) use {
    groups::GroupRow,
    handover::pending::{SlotRow, SourceRow},
    voices::push::remote::{PushFeed, PushNews, PushOrders, TrailStep},
};
