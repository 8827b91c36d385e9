//! A group's properties.

use super::Properties;
use super::forms::*;
use crate::abi::*;
use crate::api::state::LockedContext;
use ferral_engine::{GroupId, GroupView, Result};
use std::fmt;

struct AlGroup<'a, 'b> {
    view: GroupView<'a, 'b>,
}

properties! {
    impl AlGroup<'_, '_>, read_only = Unsupported;
    AL_GAIN => Float, [gain];
    AL_PITCH => Float, [pitch];
    AL_GROUP_PAUSED_FERRAL => FLAG, [paused];
}

impl fmt::Display for AlGroup<'_, '_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.view.id().fmt(out)
    }
}

impl LockedContext<'_> {
    pub fn group(&mut self, name: ALuint) -> Result<impl Properties> {
        Ok(AlGroup { view: self.engine.group(GroupId(name))? })
    }
}
