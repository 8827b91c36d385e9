//! `AL_SOFT_events`: the engine's events in OpenAL's terms, and the addresses that come with a context's callbacks.

use super::enums::{DEVICE_STATES, EVENT_KINDS, STATES};
use super::handles::{ContextHandle, DeviceHandle};
use super::state::{CallbackAddresses, LockedContext};
use crate::abi::{self, *};
use ferral::device::DeviceRef;
use ferral_engine::{Event, EventHandler, Result};
use std::ffi::CString;

/// An event as a callback gets it.
pub struct EventReport {
    pub kind: ALenum,
    pub object: ALuint,
    pub parameter: ALuint,
    pub message: CString,
}

impl From<&Event> for EventReport {
    fn from(event: &Event) -> Self {
        let (object, parameter, text) = match *event {
            Event::BuffersCompleted { source, count } => {
                (source.0, count as ALuint, format!("{source} has finished {count} more of its buffers"))
            }
            Event::StateChanged { source, state } => {
                let state = STATES.name(state).unwrap_or_default();
                (
                    source.0,
                    state as ALuint,
                    format!("{source} is now {}", abi::name_of(state, "AL_").unwrap_or_default()),
                )
            }
            Event::Disconnected(ref reason) => (0, 0, reason.replace('\0', "")),
            Event::DeviceChanged(state) => {
                let name = DEVICE_STATES.name(state).unwrap_or_default();
                (0, name as ALuint, format!("the device is now {state:?}").to_lowercase())
            }
        };
        let kind = EVENT_KINDS.name(event.kind()).unwrap_or_default();
        Self { kind, object, parameter, message: CString::new(text).unwrap_or_default() }
    }
}

impl ContextHandle {
    fn own_device(self) -> Result<DeviceRef> {
        self.with(|context| Ok(DeviceHandle(context.device.handle).device()))
    }

    pub fn set_event_callback(self, handler: Option<EventHandler>, addresses: CallbackAddresses) -> Result {
        self.own_device()?.set_event_handler(self.id(), handler)?;
        self.with(|context| {
            context.own().event_callback = addresses;
            Ok(())
        })
    }

    pub fn enable_events(self, types: &[ALenum], is_enabled: bool) -> Result {
        let device = self.own_device()?;
        let kinds: Result<Vec<_>> = types.iter().map(|name| EVENT_KINDS.known("type of event", *name)).collect();
        device.enable_events(self.id(), &kinds?, is_enabled)
    }
}

impl LockedContext<'_> {
    /// An address that the program gave with a callback.
    pub fn pointer(&mut self, name: ALenum) -> Result<usize> {
        let own = self.own();
        match name {
            AL_EVENT_CALLBACK_FUNCTION_SOFT => Ok(own.event_callback[0]),
            AL_EVENT_CALLBACK_USER_PARAM_SOFT => Ok(own.event_callback[1]),
            AL_DEBUG_CALLBACK_FUNCTION_EXT => Ok(own.debug.addresses[0]),
            AL_DEBUG_CALLBACK_USER_PARAM_EXT => Ok(own.debug.addresses[1]),
            _ => refuse!(Unsupported, "there is no pointer {name:#06x}"),
        }
    }
}
