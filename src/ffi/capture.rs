//! Devices that record.

use super::pointer;
use crate::abi::*;
use crate::api::DeviceHandle;
use std::ptr::without_provenance_mut;

entry! {
    /// Opens an input by name, or for null the default. It holds at least `buffersize` frames.
    fn alcCaptureOpenDevice(
        devicename: *const ALCchar, frequency: ALCuint, format: ALCenum, buffersize: ALCsizei
    ) -> *mut ALCdevice {
        // SAFETY: the program passes a string.
        let name = unsafe { pointer::text_or_empty(devicename) };
        Ok(without_provenance_mut(DeviceHandle::open_capture(name, frequency, format, buffersize)?.0))
    }

    /// Closes a capture device.
    fn alcCaptureCloseDevice(device: DeviceHandle) -> ALCboolean {
        device.close_capture().map(|()| true.into())
    }

    /// Starts recording.
    fn alcCaptureStart(device: DeviceHandle) {
        device.device().with_capture(|capture| capture.set_recording(true))
    }

    /// Stops recording. What was recorded can still be read.
    fn alcCaptureStop(device: DeviceHandle) {
        device.device().with_capture(|capture| capture.set_recording(false))
    }

    /// Moves the oldest `samples` frames into `buffer`. `ALC_CAPTURE_SAMPLES` says how many there are.
    fn alcCaptureSamples(device: DeviceHandle, buffer: *mut ALCvoid, samples: ALCsizei) {
        device.device().with_capture(|capture| {
            capture.read(pointer::count(samples)?, |size| {
                let start = pointer::start(buffer.cast::<u8>(), size)?;
                // SAFETY: the program has room for so many frames of the device's format.
                Ok(unsafe { std::slice::from_raw_parts_mut(start.as_ptr(), size) })
            })
        })
    }
}
