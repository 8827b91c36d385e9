//! `ALC_FERRAL_meters`: a device's meters, and the tap on its final mix.

use super::pointer;
use crate::abi::*;
use crate::api::enums::METERS;

entry! {
    /// Reads one of a device's meters.
    fn alcGetMeterFERRAL(device: DeviceHandle, meter: ALCenum) -> ALCdouble {
        device.device().with(|device| {
            device.engine()?;
            device.meter(METERS.known("meter", meter)?)
        })
    }

    /// Starts copying the final mix into an empty ring of `frames`. 0 closes the tap.
    fn alcTapFERRAL(device: DeviceHandle, frames: ALCsizei) -> ALCboolean {
        device.device().set_tap(pointer::count(frames)?).map(|()| true.into())
    }

    /// Takes up to `frames` interleaved frames from the tap, and returns how many. It does not wait for more.
    fn alcReadTapFERRAL(device: DeviceHandle, samples: *mut ALCfloat, frames: ALCsizei) -> ALCsizei {
        // SAFETY: the program has room for so many frames of the tap's channels.
        let room = |channels| pointer::rows(samples, frames, channels).map(|mut room| unsafe { room.as_mut() });
        Ok(device.device().read_tap(room)? as ALCsizei)
    }
}
