//! The names of devices, and the lists of them. Runs on calling threads.

use super::{DeviceHandle, Result, strings};
use crate::abi::*;
use ferral_io::audio::{self, Direction};

/// The one name that `ALC_ENUMERATION_EXT` has for playback, which is also that of loopback devices.
const OWN_NAME: &str = "Ferral";

/// Names as a list for C.
fn lasting(names: &[&str]) -> &'static [u8] {
    strings::kept((names.join("\0") + "\0\0").into_bytes())
}

fn listed(direction: Direction, most: usize) -> &'static [u8] {
    let census = audio::list(direction);
    let mut names = census.names(direction);
    names.truncate(most);
    lasting(&names)
}

impl DeviceHandle {
    /// The string of a specifier: a device's own name, or without a device a list.
    pub(super) fn specifier(self, name: ALCenum) -> Result<&'static [u8]> {
        let input = || self.visit(|device| device.capture.as_ref().map(|capture| capture.input.choice()));
        Ok(match name {
            ALC_DEVICE_SPECIFIER | ALC_DEFAULT_DEVICE_SPECIFIER => lasting(&[OWN_NAME]),
            ALC_DEFAULT_ALL_DEVICES_SPECIFIER => listed(Direction::Output, 1),
            ALC_CAPTURE_DEFAULT_DEVICE_SPECIFIER => listed(Direction::Input, 1),
            ALC_ALL_DEVICES_SPECIFIER => match input() {
                None => listed(Direction::Output, usize::MAX),
                Some(None) => lasting(&[self.output_name().as_deref().unwrap_or(OWN_NAME)]),
                Some(Some(_)) => return refuse!(ALC_INVALID_ENUM, "a capture device has no name for playback"),
            },
            ALC_CAPTURE_DEVICE_SPECIFIER => match input() {
                None => listed(Direction::Input, usize::MAX),
                Some(Some(choice)) => lasting(&[choice.as_ref().map_or(OWN_NAME, |choice| choice.name())]),
                Some(None) => return refuse!(ALC_INVALID_ENUM, "this is not a capture device"),
            },
            _ => match super::info::list(name) {
                Some(list) => lasting(&list.iter().map(String::as_str).collect::<Vec<_>>()),
                None => return refuse!(ALC_INVALID_ENUM, "there is no string {name:#06x}"),
            },
        })
    }
}
