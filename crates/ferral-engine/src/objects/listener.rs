//! The properties of a context's listener, and of the world that it hears.

use super::context::ContextView;
use super::state::ContextRecord;
use crate::Result;
use crate::mixer::ListenerProps;
use crate::property::{AMOUNT, AnyValue, FINITE, POSITIVE, UNIT};
use ferral_dsp::spatial::DistanceModel;

/// Hands the table of the listener's properties to the macro `$then`, after `$subject;`.
#[macro_export]
macro_rules! listener_properties {
    ($then:ident, $subject:ty) => {
        $then! { $subject;
            /// A gain on all that is heard. 1 at first.
            gain: f32 = AMOUNT, [listener.gain];
            /// Where it is. +x is right, +y up and -z ahead, until it is turned.
            position: [f32; 3] = FINITE, [listener.position];
            /// Its units a second, which only the Doppler shift uses.
            velocity: [f32; 3] = FINITE, [listener.velocity];
            /// The direction in which it looks, and the one that is up for it.
            orientation: [[f32; 3]; 2] = FINITE, [listener.orientation];
            /// The length of one unit of the world, for air absorption and reverb. 1 at first.
            meters_per_unit: f32 = POSITIVE, [listener.meters_per_unit];
            /// Scales the velocities that cause Doppler shift. 1 at first, and 0 turns it off.
            doppler_factor: f32 = AMOUNT, [listener.doppler_factor];
            /// A further factor on both `meters_per_unit` and `doppler_factor`. 1 at first.
            distance_factor: f32 = POSITIVE, [listener.distance_factor];
            /// What a metre of air leaves of the treble at 5 kHz, from 0 to 1. 0.99426 at first.
            air_gain_hf: f32 = UNIT, [listener.air_gain_hf];
            /// A factor on the speed of sound. 1 at first.
            doppler_velocity: f32 = AMOUNT, [listener.doppler_velocity];
            /// In the units of velocities. 343.3 at first.
            speed_of_sound: f32 = POSITIVE, [listener.speed_of_sound];
            /// How sources weaken with distance.
            distance_model: DistanceModel = AnyValue, [listener.distance_model];
            /// Whether each source has a distance model of its own instead. Off at first.
            source_distance_model: bool = AnyValue, [listener.source_distance_model];
            /// The most sources that are really mixed, or 0 for no limit. The others only keep time.
            voice_budget: u32 = AnyValue, [custom];
            /// The level of the room's own reverb, while there are meshes. 1 at first.
            room_gain: f32 = AMOUNT, [listener.room_gain];
            /// Whether sources stop when the output is lost. On at first.
            stops_on_disconnect: bool = AnyValue, [record.stops_on_disconnect];
        }
    };
}

listener_properties!(accessors, ContextView<'_>);

impl ContextView<'_> {
    #[inline(always)]
    fn listener(&self) -> &ListenerProps {
        self.context.deferred_listener.as_ref().unwrap_or(self.shared.mixer.listener(self.context.scene))
    }

    #[inline(always)]
    fn listener_mut(&mut self) -> &mut ListenerProps {
        let mixer = &mut self.shared.mixer;
        let scene = self.context.scene;
        if self.context.is_deferring {
            return self.context.deferred_listener.get_or_insert_with(|| *mixer.listener(scene));
        }
        mixer.listener_mut(scene)
    }

    fn record(&self) -> &ContextRecord {
        self.context
    }

    fn record_mut(&mut self) -> &mut ContextRecord {
        self.context
    }

    fn load_voice_budget(&self) -> u32 {
        self.listener().voice_budget.unwrap_or(0)
    }

    fn store_voice_budget(&mut self, voices: u32) -> Result {
        self.listener_mut().voice_budget = (voices > 0).then_some(voices);
        Ok(())
    }
}
