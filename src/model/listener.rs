//! The properties of a context itself: its listener, its global state and its capabilities.

use super::debug::{MAX_GROUP_DEPTH, MAX_LENGTH, MAX_LOGGED};
use super::source::default_resampler;
use super::value::*;
use super::{LockedContext, Properties, Result};
use crate::abi::*;
use ferral_dsp::kernels::Resampler;
use ferral_dsp::spatial::DistanceModel;
use ferral_engine::mixer::{GAIN_LIMIT, Listener};
use std::fmt;
use std::ops::{Deref, DerefMut};

pub const DISTANCE_MODELS: Choice<DistanceModel> = Choice(&[
    (AL_NONE, DistanceModel::None),
    (AL_INVERSE_DISTANCE, DistanceModel::Inverse),
    (AL_INVERSE_DISTANCE_CLAMPED, DistanceModel::InverseClamped),
    (AL_LINEAR_DISTANCE, DistanceModel::Linear),
    (AL_LINEAR_DISTANCE_CLAMPED, DistanceModel::LinearClamped),
    (AL_EXPONENT_DISTANCE, DistanceModel::Exponent),
    (AL_EXPONENT_DISTANCE_CLAMPED, DistanceModel::ExponentClamped),
]);

/// Declares a view of a context that has a table of its own, and the method that gives it.
macro_rules! view {
    ($view:ident, $method:ident) => {
        struct $view<'a, 'b>(&'a mut LockedContext<'b>);

        impl LockedContext<'_> {
            #[inline(always)]
            pub fn $method(&mut self) -> Result<impl Properties> {
                Ok($view(self))
            }
        }

        impl<'b> Deref for $view<'_, 'b> {
            type Target = LockedContext<'b>;

            fn deref(&self) -> &LockedContext<'b> {
                self.0
            }
        }

        impl DerefMut for $view<'_, '_> {
            fn deref_mut(&mut self) -> &mut Self::Target {
                self.0
            }
        }

        impl fmt::Display for $view<'_, '_> {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str(stringify!($method))
            }
        }
    };
}

impl LockedContext<'_> {
    fn scene(&self) -> &Listener {
        self.context.listener_draft.as_ref().unwrap_or(self.shared.desk.listener(self.context.scene))
    }

    #[inline(always)]
    fn scene_mut(&mut self) -> &mut Listener {
        let (desk, scene) = (&mut self.shared.desk, self.context.scene);
        if self.context.deferring {
            return self.context.listener_draft.get_or_insert_with(|| *desk.listener(scene));
        }
        desk.listener_mut(scene)
    }
}

view!(ListenerView, listener);
properties! {
    impl ListenerView<'_, '_>, read_only = AL_INVALID_ENUM;
    AL_GAIN => AMOUNT, [scene.gain];
    AL_POSITION => Vector, [scene.position];
    AL_VELOCITY => Vector, [scene.velocity];
    AL_ORIENTATION => Facing, [scene.orientation];
    AL_METERS_PER_UNIT => Scale, [scene.meters_per_unit];
}

view!(StateView, state);
properties! {
    impl StateView<'_, '_>, read_only = AL_INVALID_ENUM;
    AL_DOPPLER_FACTOR => AMOUNT, [scene.doppler_factor];
    AL_DOPPLER_VELOCITY => AMOUNT, [scene.doppler_velocity];
    AL_SPEED_OF_SOUND => POSITIVE, [scene.speed_of_sound];
    AL_DISTANCE_MODEL => DISTANCE_MODELS, [scene.distance_model];
    AL_VOICE_BUDGET_FERRAL => NATURAL, [get: |state| state.scene().voice_budget.unwrap_or(0), set: Self::set_budget];
    AL_DEFERRED_UPDATES_SOFT => FLAG, [get: |state| state.context.deferring];
    AL_GAIN_LIMIT_SOFT => AMOUNT, [get: |_| GAIN_LIMIT];
    AL_NUM_RESAMPLERS_SOFT => WHOLE, [get: |_| Resampler::COUNT as i64];
    AL_DEFAULT_RESAMPLER_SOFT => WHOLE, [get: |_| default_resampler().index() as i64];
    AL_CONTEXT_FLAGS_EXT => WHOLE, [get: |state| state.context.flags.into()];
    AL_DEBUG_LOGGED_MESSAGES_EXT => WHOLE, [get: |state| state.context.debug.log.len() as i64];
    AL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH_EXT => WHOLE, [get: |state| state.context.debug.next_length() as i64];
    AL_MAX_DEBUG_MESSAGE_LENGTH_EXT => WHOLE, [get: |_| MAX_LENGTH as i64];
    AL_MAX_DEBUG_LOGGED_MESSAGES_EXT => WHOLE, [get: |_| MAX_LOGGED as i64];
    AL_MAX_DEBUG_GROUP_STACK_DEPTH_EXT => WHOLE, [get: |_| MAX_GROUP_DEPTH as i64];
    AL_MAX_LABEL_LENGTH_EXT => WHOLE, [get: |_| MAX_LENGTH as i64];
}

impl StateView<'_, '_> {
    fn set_budget(&mut self, voices: u32) -> Result {
        self.scene_mut().voice_budget = (voices > 0).then_some(voices);
        Ok(())
    }
}

view!(CapabilityView, capabilities);
properties! {
    impl CapabilityView<'_, '_>, read_only = AL_INVALID_ENUM;
    AL_SOURCE_DISTANCE_MODEL => FLAG, [scene.source_distance_model];
    AL_STOP_SOURCES_ON_DISCONNECT_SOFT => FLAG, [own.stops_on_disconnect];
    AL_DEBUG_OUTPUT_EXT => FLAG, [own.debug.enabled];
}

impl CapabilityView<'_, '_> {
    fn own(&self) -> &super::context::Context {
        self.context
    }

    fn own_mut(&mut self) -> &mut super::context::Context {
        self.context
    }
}
