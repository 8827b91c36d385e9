//! What every device answers to, and loopback devices.

use super::pointer;
use crate::abi::*;
use crate::api::DeviceHandle;
use crate::api::properties::forms::Number;
use crate::api::strings::alc_string;
use ferral_engine::Result;
use std::ptr::without_provenance_mut;

/// # Safety
/// `values` is null, or has room for `size` numbers.
unsafe fn get_integers<T: Number>(device: DeviceHandle, name: ALCenum, size: ALCsizei, values: *mut T) -> Result {
    pointer::non_null(values)?;
    // SAFETY: the caller's promise, and no more than `size` numbers come back.
    unsafe { pointer::write(values, &device.integers(name, pointer::count(size)?)?) }
}

entry! {
    /// Closes a device, with any contexts and buffers that it still has.
    fn alcCloseDevice(device: DeviceHandle) -> ALCboolean {
        device.close_output().map(|()| true.into())
    }

    /// Gives a device new attributes while its sources play on.
    fn alcResetDeviceSOFT(device: DeviceHandle, attribs: *const ALCint => ATTRIBUTES) -> ALCboolean {
        // SAFETY: the program passes an attribute list.
        device.reset(&unsafe { pointer::attributes(attribs) }).map(|()| true.into())
    }

    /// Returns and clears a device's latest error or, for null, that of calls that had no device.
    fn alcGetError(device: DeviceHandle) -> ALCenum {
        Ok(device.take_error())
    }

    /// A string of a device, or for null one of the library, such as a list of devices.
    fn alcGetString(device: DeviceHandle, param: ALCenum) -> *const ALCchar {
        Ok(alc_string(device, param)?.as_ptr().cast())
    }

    /// One of a device's lists of strings: the names of its HRTFs.
    fn alcGetStringiSOFT(device: DeviceHandle, param: ALCenum, index: ALCsizei) -> *const ALCchar {
        Ok(device.listed_string(param, index)?.as_ptr().cast())
    }

    /// Reads up to `size` integers of a device, or for null of the library.
    fn alcGetIntegerv(device: DeviceHandle, param: ALCenum, size: ALCsizei, values: *mut ALCint => device_integers(param)) {
        // SAFETY: the program has room for `size` values.
        unsafe { get_integers(device, param, size, values) }
    }

    /// Like `alcGetIntegerv`, wide enough for the clock and the latency in nanoseconds.
    fn alcGetInteger64vSOFT(device: DeviceHandle, pname: ALCenum, size: ALCsizei, values: *mut ALCint64SOFT => device_integers(pname)) {
        // SAFETY: the program has room for `size` values.
        unsafe { get_integers(device, pname, size, values) }
    }

    /// Opens a device that plays only into `alcRenderSamplesSOFT`. Its first context gives its format.
    fn alcLoopbackOpenDeviceSOFT(name: *const ALCchar) -> *mut ALCdevice {
        // SAFETY: the program passes a string.
        Ok(without_provenance_mut(DeviceHandle::open_loopback(unsafe { pointer::text_or_empty(name) })?.0))
    }

    /// Whether a loopback device can render a format.
    fn alcIsRenderFormatSupportedSOFT(
        device: DeviceHandle, freq: ALCsizei, channels: ALCenum, sample_type: ALCenum
    ) -> ALCboolean {
        Ok(device.supports_render_format(freq, channels, sample_type)?.into())
    }

    /// Mixes the next `samples` frames of a loopback device into `buffer`, on the calling thread.
    fn alcRenderSamplesSOFT(device: DeviceHandle, buffer: *mut ALCvoid, samples: ALCsizei) {
        let device = device.device();
        let (render, mut room) = device.begin_render(|bytes| pointer::rows(buffer.cast::<u8>(), samples, bytes))?;
        // SAFETY: the program has room for so many frames of the device's format.
        render.fill(unsafe { room.as_mut() });
        Ok(())
    }
}
