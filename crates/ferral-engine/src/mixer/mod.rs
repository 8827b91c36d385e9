//! The real-time side: the desk, voices, buses, the clock and the output stage.
//!
//! Nothing that a `Mixer` does sleeps on a lock, allocates or frees. What it needs is made by the `MixerHandle`, on calling
//! threads, and what it has finished with goes back there.

mod budget;
mod clock;
mod cursor;
mod decoder;
mod desk;
mod engine;
mod envelope;
mod fader;
mod feed;
mod outlet;
mod pile;
mod pipeline;
mod progress;
mod props;
mod push;
mod queue;
mod rack;
mod route;
mod scene;
mod schedule;
mod sheet;
mod stage;
mod strand;
mod tone;
mod voice;

pub use clock::{Curve, Ramp};
pub use desk::{Cue, Garbage, MixerHandle};
pub use engine::Mixer;
pub use feed::{Producer, StreamSource};
pub use progress::{Position, Progress, Status};
pub use props::{
    AuxSend, Filter, GAIN_LIMIT, Listener, MAX_SENDS, Motion, Props, Row, SceneId, Schedule, SlotId, SlotProps,
    Spatialize,
};
pub use push::{PushStream, Trail};
pub use queue::{QueueNode, Sound};
pub use stage::OutputConfig;
