//! Devices that play in real time, and the events of the system's devices.

use super::pointer;
use crate::abi::*;
use crate::api::{DeviceHandle, system_events};
use std::ffi::CStr;
use std::ptr::{null_mut, with_exposed_provenance_mut, without_provenance_mut};
use std::sync::Arc;

entry! {
    /// Opens an output by name, or for null the default, which follows the system's and outlives its faults.
    fn alcOpenDevice(devicename: *const ALCchar) -> *mut ALCdevice {
        // SAFETY: the program passes a string.
        Ok(without_provenance_mut(DeviceHandle::open_playback(unsafe { pointer::text_or_empty(devicename) })?.0))
    }

    /// Moves a device, with all its contexts, to another output. On failure it stays where it was.
    fn alcReopenDeviceSOFT(device: DeviceHandle, name: *const ALCchar, attribs: *const ALCint => ATTRIBUTES) -> ALCboolean {
        // SAFETY: the program passes a string and an attribute list.
        let (name, attributes) = unsafe { (pointer::text_or_empty(name), pointer::attributes(attribs)) };
        device.reopen(name, &attributes).map(|()| true.into())
    }

    /// Stops a device's mixer and clock. Its sources keep their state.
    fn alcDevicePauseSOFT(device: DeviceHandle) {
        device.device().set_paused(true)
    }

    /// Goes on from where a device was paused.
    fn alcDeviceResumeSOFT(device: DeviceHandle) {
        device.device().set_paused(false)
    }

    /// Whether a type of system event is reported for a type of device.
    fn alcEventIsSupportedSOFT(event_type: ALCenum, device_type: ALCenum) -> ALCenum {
        system_events::system_event_support(event_type, device_type)
    }

    /// Turns `count` types of system event on or off.
    fn alcEventControlSOFT(count: ALCsizei, events: *const ALCenum => items(count), enable: ALCboolean) -> ALCboolean {
        // SAFETY: the program passes `count` types.
        system_events::enable_system_events(unsafe { pointer::slice(events, count) }?, enable).map(|()| true.into())
    }

    /// Sets the callback for system events. The old one is not running, and is not called again, once this returns.
    fn alcEventCallbackSOFT(callback: ALCEVENTPROCTYPESOFT, user_param: *mut ALCvoid) {
        let user = user_param.expose_provenance();
        system_events::set_system_callback(callback.map(|function| {
            Arc::new(move |name, kind, message: &CStr| {
                let (length, user) = (message.count_bytes() as ALCsizei, with_exposed_provenance_mut(user));
                // SAFETY: the program's callback is valid until it is replaced, and the message outlives the call.
                unsafe { function(name, kind, null_mut(), length, message.as_ptr(), user) }
            }) as _
        }));
        Ok(())
    }
}
