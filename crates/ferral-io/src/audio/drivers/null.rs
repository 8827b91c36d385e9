//! Plays in real time to nothing.

use super::{Driver, DriverRole, DriverRow};
use crate::audio::devices::{DeviceList, Endpoint, NativeFormat};

pub const ROW: DriverRow = DriverRow::new(&["null"], DriverRole::WithoutHardware, || Ok(Box::new(NullDriver)));

struct NullDriver;

impl Driver for NullDriver {
    fn devices(&mut self) -> Result<DeviceList, String> {
        let native = Some(NativeFormat::stereo(48_000));
        Ok(DeviceList::single_output(Endpoint { native, ..Endpoint::new("null", "No Output") }))
    }
}
