//! The names of devices and of HRTFs, and the lists of them. Runs on calling threads.

use super::handles::DeviceHandle;
use super::info;
use crate::abi::*;
use ferral::device::{Capture, HrtfStatus};
use ferral_engine::Result;
use ferral_io::audio::{self, Direction};
use parking_lot::Mutex;
use std::collections::BTreeSet;

/// The one name that `ALC_ENUMERATION_EXT` has for playback, which is also that of loopback devices.
const OWN_NAME: &str = "Ferral";

/// Names as a list for C. Programs keep the pointers that they are given, so each different list is stored once and for
/// good.
fn lasting(names: &[&str]) -> &'static [u8] {
    static KEPT: Mutex<BTreeSet<&'static [u8]>> = Mutex::new(BTreeSet::new());
    let bytes = (names.join("\0") + "\0\0").into_bytes();
    let mut kept = KEPT.lock();
    let bytes = kept.get(&*bytes).copied().unwrap_or_else(|| bytes.leak());
    kept.insert(bytes);
    bytes
}

fn listed(direction: Direction, most: usize) -> &'static [u8] {
    let devices = audio::list(direction);
    let mut names = devices.names(direction);
    names.truncate(most);
    lasting(&names)
}

impl DeviceHandle {
    /// `alcGetStringiSOFT`.
    pub fn listed_string(self, list: ALCenum, index: ALCsizei) -> Result<&'static [u8]> {
        let device = self.device();
        let count = device.with(|device| Ok(device.hrtfs.count()))?;
        if list != ALC_HRTF_SPECIFIER_SOFT {
            return refuse!(Unsupported, "there is no list of strings {list:#06x}");
        }
        // A program may ask without having counted them.
        if count == 0 {
            device.list_hrtfs();
        }
        device.with(|device| match index.try_into().ok().and_then(|index| device.hrtfs.name(index)) {
            Some(name) => Ok(lasting(&[name])),
            None => refuse!(InvalidValue, "there is no HRTF {index}"),
        })
    }

    /// The string of a specifier: a device's own name, or without a device a list.
    pub(super) fn specifier(self, name: ALCenum) -> Result<&'static [u8]> {
        let input = || self.device().visit(|device| device.capture().map(Capture::name));
        Ok(match name {
            ALC_DEVICE_SPECIFIER | ALC_DEFAULT_DEVICE_SPECIFIER => lasting(&[OWN_NAME]),
            ALC_HRTF_SPECIFIER_SOFT => match self.device().with(|device| Ok(device.hrtf.clone()))? {
                HrtfStatus::On(name) => lasting(&[&name]),
                _ => lasting(&[]),
            },
            ALC_DEFAULT_ALL_DEVICES_SPECIFIER => listed(Direction::Output, 1),
            ALC_CAPTURE_DEFAULT_DEVICE_SPECIFIER => listed(Direction::Input, 1),
            ALC_ALL_DEVICES_SPECIFIER => match input() {
                None => listed(Direction::Output, usize::MAX),
                Some(None) => lasting(&[self.device().output_name().as_deref().unwrap_or(OWN_NAME)]),
                Some(Some(_)) => return refuse!(Unsupported, "a capture device has no name for playback"),
            },
            ALC_CAPTURE_DEVICE_SPECIFIER => match input() {
                None => listed(Direction::Input, usize::MAX),
                Some(Some(name)) => lasting(&[name.as_deref().unwrap_or(OWN_NAME)]),
                Some(None) => return refuse!(Unsupported, "this is not a capture device"),
            },
            _ => match info::list(name) {
                Some(list) => lasting(&list.iter().map(String::as_str).collect::<Vec<_>>()),
                None => return refuse!(Unsupported, "there is no string {name:#06x}"),
            },
        })
    }
}
