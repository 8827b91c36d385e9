//! Devices in a web page, which has no threads for them. A playback device's mixer is in an audio worklet, and the
//! work of the other threads is done in turns of the page's event loop.

pub(super) mod playback;
pub(super) mod worker;

pub use playback::MessageCarrier;

use super::lock::DeviceRef;
use ferral_engine::Engine;
use ferral_io::os::page::PageCall;
use parking_lot::Mutex;

/// The open devices that play, or have a handler for events.
static DEVICES: Mutex<Vec<DeviceRef>> = Mutex::new(Vec::new());

/// Has a device visited in each turn, until it is closed.
pub(super) fn serve(device: &DeviceRef) {
    let mut devices = DEVICES.lock();
    if !devices.contains(device) {
        devices.push(device.clone());
    }
}

fn open_devices() -> Vec<DeviceRef> {
    let mut devices = DEVICES.lock();
    devices.retain(|device| device.visit(|_| ()).is_some());
    devices.clone()
}

/// Sends the mixers what cannot wait for the next turn.
pub fn send_changes(carrier: &MessageCarrier) {
    let _call = PageCall::enter_quietly();
    for device in open_devices() {
        device.visit(|device| device.send_updates(carrier, false));
    }
}

/// Takes what the worklets have sent, does the workers' work, sends all that has changed, and delivers events.
pub fn take_turn(carrier: &MessageCarrier) {
    let devices = {
        let _call = PageCall::begin_turn();
        let devices = open_devices();
        ferral_io::audio::page::take_recordings();
        for device in &devices {
            device.visit(|device| device.take_reports(carrier));
            device.visit_engine(Engine::watch_sources);
        }
        worker::run_all();
        for device in &devices {
            device.visit(|device| device.send_updates(carrier, true));
        }
        devices
    };
    devices.iter().for_each(deliver_events);
    let _call = PageCall::enter_quietly();
    drop(devices);
}

/// A handler may wait for another thread that is calling the library, so it runs outside any call.
fn deliver_events(device: &DeviceRef) {
    loop {
        let call = PageCall::enter_quietly();
        let Some(Some((event, handler))) = device.visit_engine(Engine::take_event) else { return };
        drop(call);
        handler(&event);
        let _call = PageCall::enter_quietly();
        drop(handler);
    }
}
