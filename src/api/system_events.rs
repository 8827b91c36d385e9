//! `ALC_SOFT_system_events`: tells the program, on a thread of the library, of devices that come and go.

use crate::abi::*;
use ferral_engine::Result;
use ferral_io::audio::{self, DeviceList, DeviceSubscription, Direction};
use ferral_io::os::PerProcess;
use parking_lot::ReentrantMutex;
use std::cell::RefCell;
use std::ffi::{CStr, CString};
use std::sync::Arc;

/// Takes the type of event, the type of device, and a message.
pub type SystemCallback = Arc<dyn Fn(ALCenum, ALCenum, &CStr) + Send + Sync>;

const TYPES: [ALCenum; 3] =
    [ALC_EVENT_TYPE_DEVICE_ADDED_SOFT, ALC_EVENT_TYPE_DEVICE_REMOVED_SOFT, ALC_EVENT_TYPE_DEFAULT_DEVICE_CHANGED_SOFT];
const KINDS: [(ALCenum, Direction); 2] =
    [(ALC_PLAYBACK_DEVICE_SOFT, Direction::Output), (ALC_CAPTURE_DEVICE_SOFT, Direction::Input)];

#[derive(Default)]
struct Listening {
    enabled: Vec<ALCenum>,
    callback: Option<SystemCallback>,
    /// Held while any type is enabled.
    subscription: Option<DeviceSubscription>,
}

/// Locked during a callback, so that a change waits for it to end; but the callback may itself make one.
fn listening() -> &'static ReentrantMutex<RefCell<Listening>> {
    static LISTENING: PerProcess<ReentrantMutex<RefCell<Listening>>> = PerProcess::empty();
    LISTENING.get(Default::default)
}

fn check_type(name: ALCenum) -> Result {
    if TYPES.contains(&name) { Ok(()) } else { refuse!(Unsupported, "there is no type of event {name:#06x}") }
}

pub fn system_event_support(name: ALCenum, kind: ALCenum) -> Result<ALCenum> {
    check_type(name)?;
    if KINDS.iter().all(|known| known.0 != kind) {
        return refuse!(Unsupported, "there is no type of device {kind:#06x}");
    }
    Ok(if audio::devices_can_change() { ALC_EVENT_SUPPORTED_SOFT } else { ALC_EVENT_NOT_SUPPORTED_SOFT })
}

pub fn enable_system_events(types: &[ALCenum], enable: ALCboolean) -> Result {
    if !matches!(enable, 0 | 1) {
        return refuse!(Unsupported, "{enable} is neither ALC_TRUE nor ALC_FALSE");
    }
    types.iter().copied().try_for_each(check_type)?;
    let lock = listening().lock();
    let Listening { enabled, subscription, .. } = &mut *lock.borrow_mut();
    let stays = |name: &ALCenum| if types.contains(name) { enable != 0 } else { enabled.contains(name) };
    *enabled = TYPES.into_iter().filter(stays).collect();
    *subscription = if enabled.is_empty() { None } else { subscription.take().or_else(|| audio::changes(report)) };
    Ok(())
}

pub fn set_system_callback(callback: Option<SystemCallback>) {
    listening().lock().borrow_mut().callback = callback;
}

fn report(before: &DeviceList, now: &DeviceList) {
    for (kind, direction) in KINDS {
        let (before, now) = (before.names(direction), now.names(direction));
        for name in now.iter().filter(|name| !before.contains(name)) {
            tell(ALC_EVENT_TYPE_DEVICE_ADDED_SOFT, kind, format!("Device added: {name}"));
        }
        for name in before.iter().filter(|name| !now.contains(name)) {
            tell(ALC_EVENT_TYPE_DEVICE_REMOVED_SOFT, kind, format!("Device removed: {name}"));
        }
        if let Some(name) = now.first().filter(|&name| Some(name) != before.first()) {
            tell(ALC_EVENT_TYPE_DEFAULT_DEVICE_CHANGED_SOFT, kind, format!("Default device changed: {name}"));
        }
    }
}

fn tell(name: ALCenum, kind: ALCenum, message: String) {
    let lock = listening().lock();
    let callback =
        Some(lock.borrow()).filter(|state| state.enabled.contains(&name)).and_then(|state| state.callback.clone());
    if let Some(callback) = callback {
        callback(name, kind, &CString::new(message).unwrap_or_default());
    }
}
