//! The stored state of a context, and what the contexts of an engine share.

use super::buffer::Buffers;
use super::events::EventQueue;
use super::group::record::GroupRecords;
use super::ids::{ContextId, EffectSlotId, GroupId, SourceId};
use super::mesh::LevelRecord;
use super::slot::record::SlotRecords;
use super::tasks::PostUnlockTasks;
use crate::mixer::{ListenerProps, MixerHandle, SceneId};
use crate::{Host, Id, Result, Streamer};
use ferral_dsp::kernels::Resampler;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

/// What a program may have, and what its sources start with.
#[derive(Clone, Copy)]
pub struct EngineConfig {
    /// For each context.
    pub sources: usize,
    /// For each context.
    pub effect_slots: usize,
    /// For each source.
    pub sends: usize,
    pub resampler: Resampler,
    /// A gain on the output of every reverb that is made from now on.
    pub reverb_gain: f32,
    /// Which of the listener's x, y and z are mirrored, for a program that has one the wrong way round.
    pub reversed_axes: [bool; 3],
}

impl Default for EngineConfig {
    fn default() -> Self {
        Self {
            sources: 4096,
            effect_slots: 64,
            sends: 2,
            resampler: Resampler::DEFAULT,
            reverb_gain: 1.0,
            reversed_axes: [false; 3],
        }
    }
}

/// What all the contexts of an engine share.
pub(crate) struct Shared {
    pub mixer: MixerHandle,
    pub tasks: PostUnlockTasks,
    pub buffers: Buffers,
    pub slots: SlotRecords,
    pub groups: GroupRecords,
    pub config: EngineConfig,
    pub is_connected: bool,
    pub host: Arc<dyn Host>,
    pub streamer: Streamer,
    /// The last serial number given to a start that waits for a file, or to a level. Work that was done outside the
    /// lock is used only if its object still has the ticket that the work was ordered with.
    pub last_ticket: u64,
}

impl Shared {
    /// The time of the next frame to be mixed.
    pub fn now(&self) -> Duration {
        self.mixer.status().clock()
    }

    /// The time from the mixing of a frame until it is heard.
    pub fn latency(&self) -> Duration {
        self.latency_at(self.now())
    }

    /// The time from now until the frame is heard that was mixed when the clock read `clock`.
    pub fn latency_at(&self, clock: Duration) -> Duration {
        self.mixer.latency() + self.host.output_latency(clock)
    }

    /// Has what the mixer has finished with freed, outside the lock.
    #[inline]
    pub fn collect_garbage(&mut self) {
        if let Some(garbage) = self.mixer.tidy() {
            self.tasks.discard(garbage);
        }
    }
}

/// The sounds of one context that were fired and forgotten, and may still be playing.
#[derive(Default)]
pub(crate) struct OneShots {
    pub sources: Vec<SourceId>,
    /// They are looked through for those that have ended once calls have done as much other work as that takes. So a
    /// call's share of it does not grow with their number.
    pub work_until_sweep: usize,
}

pub(crate) struct ContextRecord {
    pub id: ContextId,
    pub scene: SceneId,
    /// Changes to what is playing are held back, to be heard together.
    pub is_deferring: bool,
    pub stops_on_disconnect: bool,
    pub events: EventQueue,
    pub deferred_listener: Option<ListenerProps>,
    /// The sources that have deferred changes, and perhaps some that have been deleted since.
    pub deferred_sources: Vec<SourceId>,
    /// The number of its sources, without the one-shots.
    pub source_count: usize,
    pub deferred_groups: BTreeSet<GroupId>,
    pub one_shots: OneShots,
    /// The sources that have a file open, whose decoders must be told when a group's pitch changes.
    pub file_players: BTreeSet<SourceId>,
    pub slots: Vec<EffectSlotId>,
    /// The slots that the program cannot name. They are not among `slots`.
    pub private_slots: Vec<EffectSlotId>,
    /// The private slot that a first send plays into when the program has pointed it at nothing.
    pub default_slot: Option<EffectSlotId>,
    /// None while it has no mesh.
    pub level: Option<Box<LevelRecord>>,
}

impl ContextRecord {
    pub fn new(id: ContextId, scene: SceneId) -> Self {
        Self {
            id,
            scene,
            is_deferring: false,
            stops_on_disconnect: true,
            events: EventQueue::default(),
            deferred_listener: None,
            deferred_sources: Vec::new(),
            source_count: 0,
            deferred_groups: BTreeSet::new(),
            one_shots: OneShots::default(),
            file_players: BTreeSet::new(),
            slots: Vec::new(),
            private_slots: Vec::new(),
            default_slot: None,
            level: None,
        }
    }

    #[inline]
    pub fn check_private_slot(&self, id: EffectSlotId) -> Result {
        if self.private_slots.contains(&id) { Ok(()) } else { Err(id.unknown()) }
    }
}
