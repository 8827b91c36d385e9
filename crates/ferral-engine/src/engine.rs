//! All the objects of one device, and the handle on its mixer.

use crate::mixer::{Mixer, MixerHandle, OutputConfig, SceneId};
use crate::objects::context::ContextView;
use crate::objects::events::{DeviceState, Event, EventHandler};
use crate::objects::ids::{ContextId, SourceId};
use crate::objects::source::record::SourceRecord;
use crate::objects::state::{ContextRecord, EngineConfig, Shared};
use crate::objects::tasks::{PostUnlockTasks, Prepared};
use crate::{Host, Pool, Result, Streamer};
use ferral_dsp::spatial::Layout;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

impl OutputConfig {
    /// An output that does nothing to the mix but lay it out, and dither it if its samples are narrow.
    pub fn new(rate: u32, layout: Layout) -> Self {
        Self { rate, layout, limiter: false, gain: 1.0, dither: Default::default(), speakers: Default::default() }
    }
}

/// How many objects an engine or a context has.
#[derive(Clone, Copy, Default)]
pub struct ObjectCounts {
    pub contexts: usize,
    pub sources: usize,
    pub effect_slots: usize,
    pub buffers: usize,
}

/// The side of a device that a program calls. A client with threads keeps it under one lock, which the mixer's thread
/// only ever tries. After each call it does what `tasks` holds, outside that lock.
pub struct Engine {
    pub(crate) contexts: Vec<ContextRecord>,
    /// One pool for all the contexts, so that a source's id gives its row in the mixer.
    pub(crate) sources: Pool<SourceId, SourceRecord>,
    pub(crate) shared: Shared,
    state: DeviceState,
}

impl Engine {
    pub const MOST_CONTEXTS: usize = 1024;

    /// An engine, and the mixer that renders what it plays.
    pub fn new(output: OutputConfig, config: EngineConfig, host: Arc<dyn Host>) -> (Self, Mixer) {
        let (handle, mixer) = MixerHandle::new(output);
        let shared = Shared {
            mixer: handle,
            tasks: PostUnlockTasks::default(),
            buffers: Pool::default(),
            slots: Pool::default(),
            groups: Pool::default(),
            config,
            is_connected: true,
            host,
            streamer: Streamer::default(),
            last_ticket: 0,
        };
        (Self { contexts: Vec::new(), sources: Pool::default(), shared, state: DeviceState::Suspended }, mixer)
    }

    /// Changes the output and the limits while sources play on.
    pub fn reconfigure(&mut self, output: OutputConfig, config: EngineConfig) {
        let is_new_rate = self.shared.mixer.output().rate != output.rate;
        let has_fewer_sends = config.sends < self.shared.config.sends;
        self.shared.mixer.set_output(output);
        self.shared.config = config;
        self.each_context(|context| {
            if is_new_rate {
                // Only a change of buffer can be refused.
                context.each_slot(|slot| _ = slot.follow_rate());
            }
            if has_fewer_sends {
                context.each_source(|source| source.keep_sends(config.sends));
            }
        });
    }

    pub fn config(&self) -> &EngineConfig {
        &self.shared.config
    }

    #[inline(always)]
    pub fn mixer(&self) -> &MixerHandle {
        &self.shared.mixer
    }

    /// For `Mixer::sync`, and for `MixerHandle::relay` whenever the lock is let go.
    #[inline(always)]
    pub fn mixer_mut(&mut self) -> &mut MixerHandle {
        &mut self.shared.mixer
    }

    pub fn streamer(&self) -> &Streamer {
        &self.shared.streamer
    }

    /// The time from the mixing of a frame until it is heard.
    pub fn latency(&self) -> Duration {
        self.shared.latency()
    }

    /// The clock, and the time until the frame at which it stands is heard.
    pub fn clock_and_latency(&self) -> (Duration, Duration) {
        let clock = self.shared.now();
        (clock, self.shared.latency_at(clock))
    }

    #[inline(always)]
    pub fn tasks(&mut self) -> &mut PostUnlockTasks {
        &mut self.shared.tasks
    }

    /// Finishes a call whose slow half was prepared outside the lock, and returns that call's outcome. If its context
    /// has been destroyed meanwhile, there is nothing to do.
    pub fn install(&mut self, prepared: &mut Prepared) -> Result {
        let outcome = match prepared {
            Prepared::Effect(built) => self.context(built.order.context).map(|mut view| view.install_effect(built)),
            Prepared::Starts(starts) => self.context(starts.context).map(|mut view| view.install_starts(starts)),
        };
        outcome.unwrap_or(Ok(()))
    }

    /// Has what the mixer has finished with freed.
    pub fn collect_garbage(&mut self) {
        self.shared.collect_garbage();
    }

    pub fn object_counts(&self) -> ObjectCounts {
        ObjectCounts {
            contexts: self.contexts.len(),
            sources: self.contexts.iter().map(|context| context.source_count).sum(),
            effect_slots: self.contexts.iter().map(|context| context.slots.len()).sum(),
            buffers: self.shared.buffers.count(),
        }
    }
}

/// Contexts.
impl Engine {
    #[inline(always)]
    pub fn context(&mut self, id: ContextId) -> Option<ContextView<'_>> {
        // Nearly every program has one context, and is spared the loop.
        let is_first = self.contexts.first()?.id == id;
        let index = if is_first { 0 } else { self.contexts.iter().position(|context| context.id == id)? };
        Some(ContextView {
            context: self.contexts.get_mut(index)?,
            sources: &mut self.sources,
            shared: &mut self.shared,
        })
    }

    pub fn context_ids(&self) -> impl ExactSizeIterator<Item = ContextId> {
        self.contexts.iter().map(|context| context.id)
    }

    pub fn each_context(&mut self, mut work: impl FnMut(&mut ContextView)) {
        for context in &mut self.contexts {
            work(&mut ContextView { context, sources: &mut self.sources, shared: &mut self.shared });
        }
    }

    pub fn check_room_for_context(&self) -> Result {
        if !self.shared.is_connected {
            return refuse!(InvalidState, "the device is disconnected");
        }
        if self.contexts.len() >= Self::MOST_CONTEXTS {
            return refuse!(OutOfMemory, "the device has {} contexts already", Self::MOST_CONTEXTS);
        }
        Ok(())
    }

    pub fn create_context(&mut self, id: ContextId) -> Result {
        self.check_room_for_context()?;
        let taken: BTreeSet<u32> = self.contexts.iter().map(|context| context.scene.0).collect();
        let scene = SceneId((0..).find(|scene| !taken.contains(scene)).expect("there are fewer contexts than numbers"));
        self.shared.mixer.add_scene(scene);
        self.shared.mixer.listener_mut(scene).reversed_axes = self.shared.config.reversed_axes;
        self.contexts.push(ContextRecord::new(id, scene));
        Ok(())
    }

    /// Deletes a context with all that it owns, and returns how much that was.
    pub fn destroy_context(&mut self, id: ContextId) -> ObjectCounts {
        let Some(mut view) = self.context(id) else { return ObjectCounts::default() };
        let counts = ObjectCounts {
            sources: view.context.source_count,
            effect_slots: view.context.slots.len(),
            ..ObjectCounts::default()
        };
        view.clear();
        self.contexts.retain(|context| context.id != id);
        counts
    }
}

/// The device's state, and events.
impl Engine {
    pub fn state(&self) -> DeviceState {
        self.state
    }

    pub fn is_connected(&self) -> bool {
        self.shared.is_connected
    }

    /// The output is lost: sources stop, unless their context holds them, and the program is told `reason`.
    pub fn disconnect(&mut self, reason: &str) {
        if std::mem::replace(&mut self.shared.is_connected, false) {
            self.each_context(|context| context.disconnect(reason));
            self.set_running(false);
        }
    }

    /// The device has an output again. `set_running` follows once that has started.
    pub fn reconnect(&mut self) {
        self.shared.is_connected = true;
    }

    /// Takes note of whether the mixer is being run, and tells the contexts of a change of state.
    pub fn set_running(&mut self, is_running: bool) {
        let state = match (self.shared.is_connected, is_running) {
            (false, _) => DeviceState::Disconnected,
            (true, false) => DeviceState::Suspended,
            (true, true) => DeviceState::Running,
        };
        if std::mem::replace(&mut self.state, state) != state {
            for context in &mut self.contexts {
                context.events.post(&*self.shared.host, Event::DeviceChanged(state));
            }
        }
    }

    /// Posts the events of what the mixer has played. A host calls it after each render, on any other thread.
    pub fn watch_sources(&mut self) {
        self.each_context(|context| context.watch_sources());
    }

    /// The oldest event of some context, and the handler that is to be given it outside the lock.
    pub fn take_event(&mut self) -> Option<(Event, EventHandler)> {
        self.contexts.iter_mut().find_map(|context| context.events.take())
    }
}
