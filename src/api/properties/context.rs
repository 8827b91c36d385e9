//! The properties of a context itself: its listener, its global state and its capabilities.

use super::Properties;
use super::forms::*;
use crate::abi::*;
use crate::api::debug::{MAX_GROUP_DEPTH, MAX_LENGTH, MAX_LOGGED};
use crate::api::enums::DISTANCE_MODELS;
use crate::api::state::{AlContext, AlDevice, LockedContext};
use crate::eax::{self, xram};
use ferral_dsp::kernels::Resampler;
use ferral_engine::mixer::GAIN_LIMIT;
use ferral_engine::{ContextView, Result};
use std::fmt;

/// Declares a part of a context that has a table of its own, and the method that gives it.
macro_rules! part {
    ($part:ident, $method:ident) => {
        struct $part<'a, 'b> {
            view: &'a mut ContextView<'b>,
            device: &'a mut AlDevice,
        }

        impl $part<'_, '_> {
            #[allow(dead_code)]
            fn own(&mut self) -> &mut AlContext {
                self.device.context(self.view.id())
            }
        }

        impl LockedContext<'_> {
            #[inline(always)]
            pub fn $method(&mut self) -> Result<impl Properties> {
                Ok($part { view: &mut self.engine, device: self.device })
            }
        }

        impl fmt::Display for $part<'_, '_> {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str(stringify!($method))
            }
        }
    };
}

part!(AlListener, listener);
properties! {
    impl AlListener<'_, '_>, read_only = Unsupported;
    often {
        AL_POSITION => VECTOR, [position];
        AL_VELOCITY => VECTOR, [velocity];
        AL_ORIENTATION => pair(VECTOR), [orientation];
    }
    AL_GAIN => Float, [gain];
    AL_METERS_PER_UNIT => Scale, [meters_per_unit];
    AL_ROOM_GAIN_FERRAL => Float, [room_gain];
    AL_ROOM_DECAY_FERRAL => VECTOR, [get: |listener| listener.view.room_decay()];
}

part!(AlGlobals, state);
properties! {
    impl AlGlobals<'_, '_>, read_only = Unsupported;
    AL_DOPPLER_FACTOR => Float, [doppler_factor];
    AL_DOPPLER_VELOCITY => Float, [doppler_velocity];
    AL_SPEED_OF_SOUND => Float, [speed_of_sound];
    AL_DISTANCE_MODEL => DISTANCE_MODELS, [distance_model];
    AL_VOICE_BUDGET_FERRAL => NATURAL, [voice_budget];
    AL_DEFERRED_UPDATES_SOFT => FLAG, [get: |state| state.view.is_deferring()];
    AL_GAIN_LIMIT_SOFT => Float, [get: |_| GAIN_LIMIT];
    AL_NUM_RESAMPLERS_SOFT => WHOLE, [get: |_| Resampler::COUNT as i64];
    AL_DEFAULT_RESAMPLER_SOFT => ResamplerIndex, [get: |state| state.view.config().resampler];
    AL_EAX_RAM_SIZE if eax::is_enabled() => WHOLE, [get: |_| xram::SIZE as i64];
    AL_EAX_RAM_FREE if eax::is_enabled() => WHOLE, [get: |state| state.device.free_xram() as i64];
    AL_CONTEXT_FLAGS_EXT => WHOLE, [get: |state| state.own().flags.into()];
    AL_DEBUG_LOGGED_MESSAGES_EXT => WHOLE, [get: |state| state.own().debug.log.len() as i64];
    AL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH_EXT => WHOLE, [get: |state| state.own().debug.next_length() as i64];
    AL_MAX_DEBUG_MESSAGE_LENGTH_EXT => WHOLE, [get: |_| MAX_LENGTH as i64];
    AL_MAX_DEBUG_LOGGED_MESSAGES_EXT => WHOLE, [get: |_| MAX_LOGGED as i64];
    AL_MAX_DEBUG_GROUP_STACK_DEPTH_EXT => WHOLE, [get: |_| MAX_GROUP_DEPTH as i64];
    AL_MAX_LABEL_LENGTH_EXT => WHOLE, [get: |_| MAX_LENGTH as i64];
}

part!(AlCapabilities, capabilities);
properties! {
    impl AlCapabilities<'_, '_>, read_only = Unsupported;
    AL_SOURCE_DISTANCE_MODEL => FLAG, [source_distance_model];
    AL_STOP_SOURCES_ON_DISCONNECT_SOFT => FLAG, [stops_on_disconnect];
    AL_DEBUG_OUTPUT_EXT => FLAG, [get: |state| state.own().debug.enabled, set: Self::set_debug_output];
}

impl AlCapabilities<'_, '_> {
    fn set_debug_output(&mut self, is_enabled: bool) -> Result {
        self.own().debug.enabled = is_enabled;
        Ok(())
    }
}
