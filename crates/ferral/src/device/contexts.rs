//! Making and destroying a device's contexts. A playback device mixes only while it has one.

use super::lock::DeviceRef;
use super::monitor;
use ferral_engine::{ContextId, Result, refuse};

impl DeviceRef {
    /// Refuses a new context before the reset that goes with it has changed anything.
    pub fn check_room_for_context(&self) -> Result {
        self.with(|device| device.engine.as_ref().map_or(Ok(()), |engine| engine.check_room_for_context()))
    }

    /// A reset must have given the device an output.
    pub fn create_context(&self, id: ContextId) -> Result {
        self.with(|device| device.engine()?.create_context(id))?;
        if let Err(error) = self.add_default_reverb(id) {
            log::warn!("there is no default reverb: {error}");
        }
        self.follow_contexts();
        Ok(())
    }

    /// As in OpenAL Soft, a loopback device has none: its program wants the samples that it asked for.
    fn add_default_reverb(&self, id: ContextId) -> Result {
        self.with(|device| {
            let reverb = device.settings.default_reverb().filter(|_| device.playback_format().is_some());
            match (reverb, device.context(id)) {
                (Some(reverb), Some((mut context, _))) => context.set_default_effect(&reverb),
                _ => Ok(()),
            }
        })
    }

    /// Its event handler is not running, and is not called again, once this returns.
    pub fn destroy_context(&self, id: ContextId) -> Result {
        let had_handler = self.with(|device| {
            let Some(had_handler) = device.context(id).map(|(context, _)| context.has_event_handler()) else {
                return refuse!(UnknownObject, "there is no such context");
            };
            monitor::context_ended(device.engine()?.destroy_context(id));
            Ok(had_handler)
        })?;
        if had_handler {
            self.await_event_handler();
        }
        self.follow_contexts();
        Ok(())
    }

    /// As in OpenAL Soft, after a reset the output goes on with all that has been set, deferred or not.
    pub(super) fn apply_deferred_changes(&self) -> Result {
        self.with(|device| {
            device.engine()?.each_context(|context| context.apply_deferred_changes());
            Ok(())
        })
    }
}
