//! `AL_SOFT_events`. Calls post events under the mutex; one thread a device, started by the first callback, reads
//! the mixer's progress when its bell rings and calls the program with no lock of the model held.

use super::device::Device;
use super::device_state::DeviceState;
use super::source::{STATES, State};
use super::{Callback, DeviceHandle, LockedContext, Result};
use crate::abi::*;
use ferral_io::os::{ForkBarrier, Process};
use parking_lot::ReentrantMutex;
use std::collections::VecDeque;
use std::ffi::CString;
use std::sync::{Arc, OnceLock};
use std::thread::{self, Thread};

/// Beyond so many undelivered events, a callback is stuck, and later ones are dropped.
const MOST_PENDING: usize = 1 << 16;

const TYPES: [ALenum; 4] = [
    AL_EVENT_TYPE_BUFFER_COMPLETED_SOFT,
    AL_EVENT_TYPE_SOURCE_STATE_CHANGED_SOFT,
    AL_EVENT_TYPE_DISCONNECTED_SOFT,
    AL_EVENT_TYPE_DEVICE_STATE_FERRAL,
];

type EventCallback = Callback<dyn Fn(&Event) + Send + Sync>;

pub enum Event {
    BuffersCompleted { source: ALuint, count: usize },
    StateChanged { source: ALuint, state: State },
    Disconnected(Box<str>),
    DeviceChanged(DeviceState),
}

impl Event {
    /// The place of its type in `TYPES`.
    fn index(&self) -> usize {
        match self {
            Self::BuffersCompleted { .. } => 0,
            Self::StateChanged { .. } => 1,
            Self::Disconnected(_) => 2,
            Self::DeviceChanged(_) => 3,
        }
    }

    /// Its type, object, parameter and message, as a callback gets them.
    pub fn describe(&self) -> (ALenum, ALuint, ALuint, CString) {
        let (object, parameter, text) = match *self {
            Self::BuffersCompleted { source, count } => {
                (source, count as ALuint, format!("source {source} has finished {count} more of its buffers"))
            }
            Self::StateChanged { source, state } => {
                (source, STATES.name(state).unwrap_or_default() as ALuint, format!("source {source} is now {state}"))
            }
            Self::Disconnected(ref reason) => (0, 0, reason.replace('\0', "")),
            Self::DeviceChanged(state) => (0, state as ALuint, format!("the device is now {state:?}").to_lowercase()),
        };
        (TYPES[self.index()], object, parameter, CString::new(text).unwrap_or_default())
    }
}

/// The events of one context.
#[derive(Default)]
pub struct Events {
    enabled: [bool; TYPES.len()],
    callback: Option<EventCallback>,
    pending: VecDeque<Event>,
}

impl Events {
    pub fn callback(&self) -> Option<&EventCallback> {
        self.callback.as_ref()
    }

    /// Whether the program wants to hear of what sources do by themselves.
    #[inline(always)]
    pub fn follow_sources(&self) -> bool {
        self.callback.is_some() && (self.enabled[0] || self.enabled[1])
    }

    #[inline]
    pub fn post(&mut self, bell: &Bell, event: Event) {
        if self.callback.is_some() && self.enabled[event.index()] && self.pending.len() < MOST_PENDING {
            self.pending.push_back(event);
            bell.ring();
        }
    }

    fn take(&mut self) -> Option<(Event, EventCallback)> {
        self.pending.pop_front().zip(self.callback.clone())
    }
}

/// Wakes a device's event thread.
pub struct Bell {
    device: DeviceHandle,
    thread: OnceLock<(Thread, Process)>,
    /// Held from the taking of an event until its callback returns. The callback may itself change the callback.
    delivery: ReentrantMutex<()>,
}

impl Bell {
    pub fn new(device: DeviceHandle) -> Self {
        Self { device, thread: OnceLock::new(), delivery: ReentrantMutex::new(()) }
    }

    /// Never blocks, so the mixer's thread rings it after each render.
    pub fn ring(&self) {
        if let Some(thread) = self.running() {
            thread.unpark();
        }
    }

    fn running(&self) -> Option<&Thread> {
        self.thread.get().filter(|(_, process)| process.is_current()).map(|(thread, _)| thread)
    }

    fn start(self: &Arc<Self>) -> Result {
        if self.thread.get().is_none() {
            let bell = Arc::clone(self);
            match thread::Builder::new().name("ferral-events".into()).spawn(move || bell.serve()) {
                Ok(thread) => _ = self.thread.set((thread.thread().clone(), Process::current())),
                Err(error) => return refuse!(AL_OUT_OF_MEMORY, "the event thread cannot start: {error}"),
            }
        }
        Ok(())
    }

    /// The event thread, which ends with its device.
    fn serve(&self) {
        while self.visit(|device| device.each_context(|current| current.watch_sources())).is_some() {
            while self.deliver_one().is_some() {}
            thread::park();
        }
    }

    fn deliver_one(&self) -> Option<()> {
        let _delivery = self.delivery.lock();
        let (event, callback) =
            self.visit(|device| device.contexts.iter_mut().find_map(|context| context.events.take()))??;
        (callback.call)(&event);
        Some(())
    }

    fn visit<T>(&self, work: impl FnOnce(&mut Device) -> T) -> Option<T> {
        let _barrier = ForkBarrier::raise();
        self.device.visit(work)
    }
}

impl LockedContext<'_> {
    pub fn set_event_callback(&mut self, callback: Option<EventCallback>) -> Result {
        if callback.is_none() {
            self.end_events();
            return Ok(());
        }
        self.shared.bell.start()?;
        self.await_callback();
        self.change_events(|events| events.callback = callback);
        Ok(())
    }

    pub fn enable_events(&mut self, types: &[ALenum], enable: bool) -> Result {
        if let Some(unknown) = types.iter().find(|name| !TYPES.contains(name)) {
            return refuse!(AL_INVALID_ENUM, "there is no type of event {unknown:#06x}");
        }
        if !enable {
            self.await_callback();
        }
        self.change_events(|events| {
            for (name, enabled) in TYPES.iter().zip(&mut events.enabled) {
                *enabled = if types.contains(name) { enable } else { *enabled };
            }
            events.pending.retain(|event| events.enabled[event.index()]);
        });
        Ok(())
    }

    pub(super) fn end_events(&mut self) {
        self.await_callback();
        self.change_events(|events| (events.callback, events.pending) = Default::default());
    }

    /// Has the call return only when a callback that was running has: the program may then free what that used.
    fn await_callback(&mut self) {
        if self.context.events.callback.is_some() && self.shared.bell.running().is_some() {
            let bell = Arc::clone(&self.shared.bell);
            self.shared.chores.add(move || drop(bell.delivery.lock()));
        }
    }

    /// What sources did before the change is not reported after it.
    fn change_events(&mut self, change: impl FnOnce(&mut Events)) {
        self.each_source(|source| source.catch_up());
        change(&mut self.context.events);
    }

    /// Posts the events of what the mixer has played, if any are wanted.
    #[inline]
    pub(super) fn watch_sources(&mut self) {
        if self.context.events.follow_sources() {
            self.each_source(|source| source.catch_up());
        }
    }
}
