//! All that a device keeps under its lock.

use super::Playback;
use super::capture::Capture;
use super::host::DeviceHost;
use super::loopback::Loopback;
use super::meters::Meters;
use super::request::{HrtfStatus, OutputRequest};
use ferral_engine::{ContextId, ContextView, Engine, Result, refuse};
use ferral_io::hrtf::HrtfList;
use ferral_io::settings::{Settings, settings};
use std::sync::Arc;

/// What the layer above keeps under a device's lock, so that a call needs no second one.
pub trait Client: Send {
    /// How many objects it has of its own kinds, for the report of leaks: effects, and filters.
    fn object_counts(&self) -> [usize; 2] {
        [0; 2]
    }
}

impl Client for () {}

/// Where a device's sound goes to or comes from.
pub(super) enum DeviceIo {
    Playback(Playback),
    Loopback(Loopback),
    Capture(Capture),
}

pub struct Device {
    /// Tells it from the other devices that its lock has held.
    pub(super) serial: usize,
    /// `None` until the first reset gives the device an output.
    pub engine: Option<Engine>,
    pub client: Box<dyn Client>,
    pub(super) io: DeviceIo,
    pub(super) host: Arc<DeviceHost>,
    pub(super) meters: Meters,
    /// What the program asked for at the last reset.
    pub request: OutputRequest,
    /// The user's settings, with those for the output that it is on.
    pub settings: &'static Settings,
    /// As they were last listed, which is what a program's indices refer to.
    pub hrtfs: HrtfList,
    pub hrtf: HrtfStatus,
}

impl Device {
    pub(super) fn new(serial: usize, io: DeviceIo, client: Box<dyn Client>) -> Self {
        Self {
            serial,
            engine: None,
            client,
            io,
            host: Arc::default(),
            meters: Meters::new(),
            request: OutputRequest::default(),
            settings: settings(),
            hrtfs: HrtfList::default(),
            hrtf: HrtfStatus::Off,
        }
    }

    pub fn is_connected(&self) -> bool {
        match &self.io {
            DeviceIo::Capture(capture) => capture.is_connected(),
            _ => self.engine.as_ref().is_none_or(Engine::is_connected),
        }
    }

    pub fn engine(&mut self) -> Result<&mut Engine> {
        match &mut self.engine {
            Some(engine) => Ok(engine),
            None => refuse!(InvalidState, "the device has had no context yet, or has no output"),
        }
    }

    /// One of its contexts, and beside it the client's own state.
    #[inline(always)]
    pub fn context(&mut self, id: ContextId) -> Option<(ContextView<'_>, &mut dyn Client)> {
        Some((self.engine.as_mut()?.context(id)?, &mut *self.client))
    }
}
