//! The table of a source's properties.

use super::view::SourceView;
use crate::Result;
use crate::mixer::Spatialize;
use crate::property::{AMOUNT, AnyValue, FINITE, Rule, UNIT, Within};
use ferral_dsp::kernels::Resampler;
use ferral_dsp::spatial::{DirectChannels, DistanceModel};

/// Hands the table of a source's properties to the macro `$then`, after `$subject;`.
#[macro_export]
macro_rules! source_properties {
    ($then:ident, $subject:ty) => {
        $then! { $subject;
            /// Where it is. The origin at first.
            position: [f32; 3] = FINITE, [motion.position];
            /// Its units a second, which only the Doppler shift uses.
            velocity: [f32; 3] = FINITE, [motion.velocity];
            /// A factor on its samples. 1 at first. Setting it ends a ramp.
            gain: f32 = AMOUNT, [custom];
            /// A factor on its speed: 2 is an octave up. 1 at first. Setting it ends a ramp.
            pitch: f32 = AMOUNT, [custom];
            /// Whether it goes round its loop. Off at first.
            looping: bool = AnyValue, [custom];
            /// Whether its position and direction are in the listener's frame, and so move with it. Off at first.
            relative: bool = AnyValue, [props.relative];
            /// The least gain that distance and its cone leave it. 0 at first.
            min_gain: f32 = AMOUNT, [props.min_gain];
            /// The greatest gain that it has after distance and its cone. 1 at first.
            max_gain: f32 = AMOUNT, [props.max_gain];

            /// The distance at which it has its full gain. 1 at first.
            reference_distance: f32 = AMOUNT, [props.distance.reference];
            /// The distance past which it gets no weaker. There is none at first.
            max_distance: f32 = Within(0.0, f32::INFINITY), [props.distance.max];
            /// How fast it weakens with distance. 1 at first, and 0 is not at all.
            rolloff_factor: f32 = AMOUNT, [custom];
            /// How it weakens with distance, if the listener lets each source choose.
            distance_model: DistanceModel = AnyValue, [props.distance_model];
            /// A factor on its Doppler shift, from 0 to 10. 1 at first.
            doppler_factor: f32 = Within(0.0, 10.0), [props.doppler_factor];
            /// How much treble the air takes with distance, from 0 to 10. 0 at first, and 1 is real air.
            air_absorption_factor: f32 = Within(0.0, 10.0), [props.air_absorption_factor];
            /// How fast what it sends to effects weakens with distance, from 0 to 10. 0 at first.
            room_rolloff_factor: f32 = Within(0.0, 10.0), [props.room_rolloff_factor];

            /// The axis of its cone. With zeros, as at first, it sounds alike in all directions.
            direction: [f32; 3] = FINITE, [props.cone.direction];
            /// The width in degrees within which it has its full gain. 360 at first.
            cone_inner_angle: f32 = Within(0.0, 360.0), [props.cone.inner_angle];
            /// The width in degrees outside which it has the outer gains. 360 at first.
            cone_outer_angle: f32 = Within(0.0, 360.0), [props.cone.outer_angle];
            /// Its gain outside the cone, from 0 to 1. 0 at first.
            cone_outer_gain: f32 = UNIT, [props.cone.outer_gain];
            /// The gain of its treble outside the cone, from 0 to 1. 1 at first.
            cone_outer_gain_hf: f32 = UNIT, [props.cone.outer_gain_hf];
            /// Whether its cone dulls its direct sound. On at first.
            direct_gain_hf_auto: bool = AnyValue, [props.direct_gain_hf_auto];
            /// Whether distance and its cone weaken what it sends to effects. On at first.
            send_gain_auto: bool = AnyValue, [props.send_gain_auto];
            /// Whether its cone dulls what it sends to effects. On at first.
            send_gain_hf_auto: bool = AnyValue, [props.send_gain_hf_auto];

            /// How its sound is brought to the output's rate and to its pitch.
            resampler: Resampler = AnyValue, [props.resampler];
            /// Whether it is heard from its position. At first, only a mono sound is.
            spatialize: Spatialize = AnyValue, [props.spatialize];
            /// Its size: it surrounds a listener that is nearer than this. 0 at first.
            radius: f32 = AMOUNT, [props.spread.radius];
            /// The front and the top of a B-format sound.
            orientation: [[f32; 3]; 2] = FINITE, [props.spread.orientation];
            /// Where the left and the right of a stereo sound are heard, in radians to the left of ahead.
            stereo_angles: [f32; 2] = FINITE, [props.spread.stereo_angles];
            /// Whether each channel of its sound plays straight on the matching speaker. Off at first.
            direct_channels: DirectChannels = AnyValue, [props.spread.direct_channels];
            /// Whether a stereo sound is widened into a sound field. It cannot change during a play.
            super_stereo: bool = AnyValue, [custom];
            /// The width of that field, from 0 to 1.
            super_stereo_width: f32 = UNIT, [props.spread.super_stereo_width];
            /// Whether its pan counts. Off at first.
            panning_enabled: bool = AnyValue, [props.spread.panning_enabled];
            /// Its balance, from -1 at the left to 1 at the right.
            pan: f32 = Within(-1.0, 1.0), [props.spread.pan];

            /// Within a budget of voices, a higher priority wins over any loudness. 0 at first.
            priority: i32 = AnyValue, [props.priority];
            /// Whether meshes and the room's reverb affect it. On at first.
            use_geometry: bool = AnyValue, [props.use_geometry];
        }
    };
}

source_properties!(accessors, SourceView<'_>);

impl SourceView<'_> {
    fn load_looping(&self) -> bool {
        self.props().looping
    }

    /// What can be unqueued depends on it, so it is never deferred.
    fn store_looping(&mut self, looping: bool) -> Result {
        self.change_now(|props| props.looping = looping);
        if let Some(file) = &self.source.queue.file {
            file.set_looping(looping);
        }
        Ok(())
    }

    fn load_rolloff_factor(&self) -> f32 {
        self.source.own_rolloff
    }

    fn store_rolloff_factor(&mut self, rolloff: f32) -> Result {
        self.source.own_rolloff = rolloff;
        self.props_mut().distance.rolloff = rolloff + self.source.added_rolloff;
        Ok(())
    }

    /// A term from 0 to 10 that is added to `rolloff_factor`, which does not show it.
    #[inline]
    pub fn set_added_rolloff(&mut self, rolloff: f32) -> Result {
        self.source.added_rolloff = Within(0.0, 10.0).check(rolloff)?;
        self.store_rolloff_factor(self.source.own_rolloff)
    }

    fn load_super_stereo(&self) -> bool {
        self.props().spread.super_stereo
    }

    fn store_super_stereo(&mut self, super_stereo: bool) -> Result {
        self.check_idle()?;
        self.props_mut().spread.super_stereo = super_stereo;
        Ok(())
    }

    /// Whether it is playing outside the budget of voices, and so is not heard.
    pub fn is_virtual(&self) -> bool {
        self.shared.mixer.progress(self.id.row()).is_some_and(|progress| progress.is_virtual && !progress.ended)
    }
}
