//! `ALC_FERRAL_meters`: a device's meters, and the tap on its final mix.

use super::pointer::{self, ALC};
use crate::abi::*;

entry! {
    /// Reads one of a device's meters.
    fn alcGetMeterFERRAL(device: DeviceHandle, meter: ALCenum) -> ALCdouble {
        device.meter(meter)
    }

    /// Starts copying the final mix into an empty ring of `frames`. 0 closes the tap.
    fn alcTapFERRAL(device: DeviceHandle, frames: ALCsizei) -> ALCboolean {
        device.set_tap(pointer::count(ALC, frames)?).map(|()| true.into())
    }

    /// Takes up to `frames` interleaved frames from the tap, and returns how many. It does not wait for more.
    fn alcReadTapFERRAL(device: DeviceHandle, samples: *mut ALCfloat, frames: ALCsizei) -> ALCsizei {
        // SAFETY: the program has room for so many frames of the tap's channels.
        let room = |channels| pointer::rows(ALC, samples, frames, channels).map(|mut room| unsafe { room.as_mut() });
        Ok(device.read_tap(room)? as ALCsizei)
    }
}
