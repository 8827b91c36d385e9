//! Opening and resetting playback and loopback devices, and the life of their contexts.

use super::attributes::Attributes;
use super::enums::{SAMPLE_TYPES, SPEAKERS};
use super::handles::{ContextHandle, DeviceHandle};
use super::state::AlContext;
use crate::abi::*;
use ferral_engine::Result;
use ferral_io::settings::OUTPUT_RATES;

/// The names that programs pass for the default device, the old Windows ones among them.
const DEFAULT_NAMES: [&str; 9] = [
    "",
    "Ferral",
    "OpenAL Soft",
    "openal-soft",
    "DirectSound3D",
    "DirectSound",
    "MMSYSTEM",
    "Generic Software",
    "Generic Hardware",
];

/// The system's name of the device that a program means by `name`, or `None` for the default.
pub(super) fn system_name(name: &[u8]) -> Option<String> {
    // The first OpenAL for Linux took a Lisp list of wishes, such as `'((sampling-rate 22050))`.
    let is_wish_list = name.starts_with(b"'(");
    if is_wish_list || DEFAULT_NAMES.iter().any(|default| default.as_bytes().eq_ignore_ascii_case(name)) {
        return None;
    }
    // Games save the names that OpenAL Soft gave them.
    Some(String::from_utf8_lossy(name.strip_prefix(b"OpenAL Soft on ").unwrap_or(name)).into())
}

impl DeviceHandle {
    pub fn open_playback(name: &[u8]) -> Result<Self> {
        Self::open(|device, client| device.open_playback(system_name(name).as_deref(), client))
    }

    pub fn open_loopback(name: &[u8]) -> Result<Self> {
        if let Some(name) = system_name(name) {
            return refuse!(NoDevice, "there is no loopback device {name:?}");
        }
        Self::open(|device, client| {
            device.open_loopback(client);
            Ok(())
        })
    }

    /// Closes any device but one that records.
    pub fn close_output(self) -> Result {
        if self.device().with(|device| Ok(device.capture().is_some()))? {
            return refuse!(InvalidState, "a capture device is closed by alcCaptureCloseDevice");
        }
        self.close()
    }

    /// Has `apply` give the device what holds when `attributes` follow those that it has had.
    fn with_attributes(self, attributes: &Attributes, apply: impl FnOnce(&Attributes) -> Result) -> Result {
        let asked = self.with(|device| attributes.after(&device.asked))?;
        apply(&asked)?;
        self.with(|device| device.asked = asked)
    }

    pub fn reset(self, attributes: &Attributes) -> Result {
        let device = self.device();
        self.with_attributes(attributes, |asked| {
            if device.with(|device| Ok(device.is_loopback()))? {
                device.reset_loopback(asked.render_format()?, &asked.request())
            } else {
                device.reset_playback(&asked.request())
            }
        })
    }

    pub fn reopen(self, name: &[u8], attributes: &Attributes) -> Result {
        self.with_attributes(attributes, |asked| self.device().reopen(system_name(name).as_deref(), &asked.request()))
    }

    pub fn supports_render_format(self, rate: ALCsizei, channels: ALCenum, sample_type: ALCenum) -> Result<bool> {
        self.device().check_loopback()?;
        if rate <= 0 {
            return refuse!(InvalidValue, "the frequency {rate} is not above 0");
        }
        let has_channels = channels == ALC_BFORMAT3D_SOFT || SPEAKERS.meaning(channels).is_some();
        Ok(has_channels && OUTPUT_RATES.contains(&(rate as u32)) && SAMPLE_TYPES.meaning(sample_type).is_some())
    }

    pub fn create_context(self, attributes: &Attributes) -> Result<ContextHandle> {
        self.device().check_room_for_context()?;
        self.reset(attributes)?;
        let context = self.new_context();
        let flags = attributes.context_flags.unwrap_or_default();
        self.with(|device| device.contexts.push(AlContext::new(context.id(), flags)))?;
        self.device().create_context(context.id()).inspect_err(|_| self.forget_context(context))?;
        Ok(context)
    }

    fn forget_context(self, context: ContextHandle) {
        _ = self.with(|device| {
            device.contexts.retain(|own| own.id != context.id());
            if let Some(eax) = &mut device.eax {
                eax.forget_context(context.id());
            }
        });
    }
}

impl ContextHandle {
    pub fn destroy(self) -> Result {
        let device = self.device()?;
        device.device().destroy_context(self.id())?;
        self.retire();
        device.forget_context(self);
        Ok(())
    }
}
