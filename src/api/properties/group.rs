//! A group's properties.

use super::Properties;
use super::forms::*;
use crate::abi::*;
use crate::api::state::{AlDevice, LockedContext};
use ferral_engine::{GroupId, GroupView, Result};
use std::fmt;

struct AlGroup<'a, 'b> {
    view: GroupView<'a, 'b>,
    device: &'a AlDevice,
}

properties! {
    impl AlGroup<'_, '_>, read_only = Unsupported;
    AL_GAIN => Float, [gain];
    AL_PITCH => Float, [pitch];
    AL_GROUP_PAUSED_FERRAL => FLAG, [paused];
    AL_VOICE_BUDGET_FERRAL => NATURAL, [voice_budget];
    AL_GROUP_FERRAL => name::<GroupId>(), [parent];
    AL_DIRECT_FILTER => integers(NATURAL), [set: Self::set_filter];
}

impl AlGroup<'_, '_> {
    fn set_filter(&mut self, filter: ALuint) -> Result {
        self.view.set_filter(self.device.filters.gains(filter)?)
    }
}

impl fmt::Display for AlGroup<'_, '_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.view.id().fmt(out)
    }
}

impl LockedContext<'_> {
    pub fn group(&mut self, name: ALuint) -> Result<impl Properties> {
        Ok(AlGroup { view: self.engine.group(GroupId(name))?, device: self.device })
    }
}
