//! `ALC_FERRAL_device_state`: whether a device's clock is running, and the event when that changes.

use super::Event;
use super::device::Device;
use crate::abi::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum DeviceState {
    Running = ALC_RUNNING_FERRAL,
    Suspended = ALC_SUSPENDED_FERRAL,
    Disconnected = ALC_DISCONNECTED_FERRAL,
}

impl Device {
    /// Takes note of whether the device is connected and its mixer wanted, and tells its contexts of a change.
    pub(super) fn update_state(&mut self, is_wanted: bool) {
        let state = match (self.is_connected(), is_wanted) {
            (false, _) => DeviceState::Disconnected,
            (true, false) => DeviceState::Suspended,
            (true, true) => DeviceState::Running,
        };
        if std::mem::replace(&mut self.state, state) != state {
            self.each_context(|current| current.context.events.post(&current.shared.bell, Event::DeviceChanged(state)));
        }
    }
}
