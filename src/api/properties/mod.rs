//! Which of the engine's properties each enum stands for, and the form in which its value is passed.

#[macro_use]
pub mod table;

mod buffer;
mod context;
pub mod forms;
mod group;
mod mesh;
mod slot;
mod source;

pub use table::{MOST_NUMBERS, Properties};

use super::efx::{EffectId, FilterId};
use super::state::LockedContext;
use crate::abi::ALuint;
use ferral_engine::Result;

impl LockedContext<'_> {
    #[inline]
    pub fn filter(&mut self, name: ALuint) -> Result<impl Properties> {
        self.device.filters.view(FilterId(name))
    }

    #[inline]
    pub fn effect(&mut self, name: ALuint) -> Result<impl Properties> {
        self.device.effects.view(EffectId(name))
    }
}
