//! What a context tells its program of. Calls post events under the lock, and the host delivers them outside it.

use super::ids::SourceId;
use super::source::record::SourceState;
use crate::Host;
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

/// Beyond so many undelivered events, a handler is stuck, and later ones are dropped.
const MOST_PENDING: usize = 1 << 16;

/// Whether a device's clock is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceState {
    /// It is mixing.
    Running,
    /// It is paused, or has nothing to mix for.
    Suspended,
    /// Its output is lost.
    Disconnected,
}

pub enum Event {
    BuffersCompleted { source: SourceId, count: usize },
    StateChanged { source: SourceId, state: SourceState },
    Disconnected(Box<str>),
    DeviceChanged(DeviceState),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    BuffersCompleted,
    StateChanged,
    Disconnected,
    DeviceChanged,
}

impl Event {
    pub fn kind(&self) -> EventKind {
        match self {
            Self::BuffersCompleted { .. } => EventKind::BuffersCompleted,
            Self::StateChanged { .. } => EventKind::StateChanged,
            Self::Disconnected(_) => EventKind::Disconnected,
            Self::DeviceChanged(_) => EventKind::DeviceChanged,
        }
    }
}

pub type EventHandler = Arc<dyn Fn(&Event) + Send + Sync>;

/// The events of one context.
#[derive(Default)]
pub(crate) struct EventQueue {
    /// By `EventKind`.
    enabled: [bool; 4],
    pub handler: Option<EventHandler>,
    pending: VecDeque<Event>,
    /// The sources that are playing, while `follows_sources`. Only they can cause an event by themselves.
    pub playing: BTreeSet<SourceId>,
}

impl EventQueue {
    #[inline(always)]
    fn wants(&self, kind: EventKind) -> bool {
        self.handler.is_some() && self.enabled[kind as usize]
    }

    /// Whether the program wants to hear of what sources do by themselves.
    #[inline(always)]
    pub fn follows_sources(&self) -> bool {
        self.wants(EventKind::BuffersCompleted) || self.wants(EventKind::StateChanged)
    }

    /// Turning a kind off drops its events that have not been delivered.
    pub fn enable(&mut self, kind: EventKind, is_enabled: bool) {
        self.enabled[kind as usize] = is_enabled;
        self.pending.retain(|event| self.enabled[event.kind() as usize]);
    }

    pub fn set_handler(&mut self, handler: Option<EventHandler>) {
        if handler.is_none() {
            self.pending.clear();
        }
        self.handler = handler;
    }

    #[inline]
    pub fn post(&mut self, host: &dyn Host, event: Event) {
        if self.wants(event.kind()) && self.pending.len() < MOST_PENDING {
            self.pending.push_back(event);
            host.events_are_waiting();
        }
    }

    pub fn take(&mut self) -> Option<(Event, EventHandler)> {
        self.pending.pop_front().zip(self.handler.clone())
    }
}
