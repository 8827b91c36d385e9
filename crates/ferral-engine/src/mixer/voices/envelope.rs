//! A voice's ramps of the gain, exact to the frame. Runs on the mixer's thread, only for voices that have any.
//!
//! The gains of a voice's paths move once a block and take 10 ms to arrive, which is too coarse for a ramp. So the
//! signal itself is multiplied, frame by frame, by an *envelope*. But the paths cannot simply be left at a gain of 1:
//! `AL_MAX_GAIN`, the test for silence and the budget all go by their gains. So the work is shared. Before each block
//! the paths are routed for the ramp's greatest value nearby, the *ceiling*, and the envelope is the ramp's share of
//! that. What is heard is their product.
//!
//! # A worked example
//!
//! A fade from 1 to 0 in a straight line over 100 ms, in blocks of 10 ms. "Nearby" is from 20 ms ago to the end of the
//! block, so in a fade the ceiling is the value of 20 ms ago.
//!
//! | block starts at | ramp | ceiling, the paths' gain | envelope | heard |
//! |---|---|---|---|---|
//! | 20 ms | 0.8 → 0.7 | 1.0 | 0.80 → 0.70 | 0.8 → 0.7 |
//! | 30 ms | 0.7 → 0.6 | 0.9 | 0.78 → 0.67 | 0.7 → 0.6 |
//! | 40 ms | 0.6 → 0.5 | 0.8 | 0.75 → 0.63 | 0.6 → 0.5 |
//!
//! At 30 ms the envelope jumps from 0.70 to 0.78. So that nothing is heard of that, the paths' present gains are
//! multiplied by 0.70 / 0.78 at the same moment, which puts them at the new ceiling with no ramp of their own. The
//! samples that filters remember were multiplied by the old envelope, so they are scaled the other way, by 0.78 / 0.70.
//!
//! Where an envelope would give the wrong sound (see `Voice::ceiling`) there is none. The paths are then routed for
//! the ramp's present value, and trail it by up to 10 ms.

use super::route::RoutingContext;
use super::voice::Voice;
use crate::mixer::clock::Clock;
use crate::mixer::{Curve, Props, Ramp, RampQueue};
use std::time::Duration;

/// How long a path's filters and its ITD go on putting out earlier samples.
pub(super) const PATH_MEMORY: Duration = Duration::from_millis(20);
/// How long the paths of a source that keeps moving take to arrive at a lower gain.
const SETTLING: Duration = Duration::from_millis(80);
/// A difference of this share of a gain is too small to count as a jump.
const SLIGHT: f32 = 0.02;
/// A rise by at most this factor in one block is not steep.
const GENTLE_RISE: f32 = 1.25;
/// The greatest factor on a filter's state when a ramp is cancelled, since that state may be from a louder moment.
const MOST_RAISE: f32 = 16.0;
/// A ramp of equal power is made of this many straight pieces, which stay within 2 × 10⁻⁵ of it.
const PIECES_OF_EQUAL_POWER: i64 = 128;

#[derive(Clone, Copy)]
pub(crate) struct GainEnvelope {
    /// The ramps' value at the start of the next block.
    pub value: f32,
    /// The source's gain at which `AL_MAX_GAIN` holds it back.
    limit: f32,
    /// `None` while the paths follow the ramp by themselves.
    ceiling: Option<f32>,
}

impl GainEnvelope {
    /// The factor on the signal at the start of the next block.
    fn present(&self) -> f32 {
        self.ceiling.map_or(1.0, |ceiling| self.value.min(self.limit) / ceiling)
    }

    /// Multiplies the block that is about to be rendered: by a constant up to each ramp, and then by that ramp.
    pub fn apply(&self, ramps: &RampQueue, block: &mut [f32], clock: &Clock) {
        let Some(ceiling) = self.ceiling else { return };
        let most = self.limit / ceiling;
        let length = block.len() as i64;
        let ramps = ramps.remaining(clock.time(0));
        let mut done = 0;
        for (index, ramp) in ramps.iter().enumerate() {
            // The ramp's ends in frames from the start of the block, and the part of it that lies within the block.
            let start = clock.frames_until(ramp.start);
            let end = clock.frames_until(ramp.end);
            let next_start = ramps.get(index + 1).map_or(length, |next| clock.frames_until(next.start));
            let first = start.clamp(done, length);
            let last = end.min(next_start).clamp(first, length);
            scale(&mut block[done as usize..first as usize], (ramp.from / ceiling).min(most));

            let value_at = |frame: i64| ramp.along((frame - start) as f32 / (end - start) as f32) / ceiling;
            let piece_frames = match ramp.curve {
                Curve::EqualPower => ((end - start) / PIECES_OF_EQUAL_POWER).clamp(1, length),
                Curve::Linear | Curve::Exponential => length,
            };
            for from in (first..last).step_by(piece_frames as usize) {
                let to = last.min(from + piece_frames);
                sweep(&mut block[from as usize..to as usize], [value_at(from), value_at(to)], ramp.curve, most);
            }
            done = last;
            if done == length {
                return;
            }
        }
        if let Some(last) = ramps.last() {
            scale(&mut block[done as usize..], (last.to / ceiling).min(most));
        }
    }
}

/// Multiplies samples by a gain that goes from one value toward another, and is held to `most`.
fn sweep(samples: &mut [f32], [mut gain, goal]: [f32; 2], curve: Curve, most: f32) {
    let frames = samples.len() as f32;
    // Each frame multiplies the gain by `factor` and adds `increment`. A curve needs only one of the two.
    let mut factor = 1.0;
    let mut increment = 0.0;
    if curve == Curve::Exponential && gain > 0.0 {
        factor = (goal / gain).powf(frames.recip());
    } else {
        increment = (goal - gain) / frames;
    }
    for sample in samples {
        *sample *= gain.min(most);
        gain = gain * factor + increment;
    }
}

fn scale(samples: &mut [f32], factor: f32) {
    for sample in samples {
        *sample *= factor;
    }
}

impl Voice {
    /// Sets the gain to route for, when there is no ramp.
    #[inline(always)]
    pub fn follow_plain_gain(&mut self, context: &RoutingContext) {
        let gain = self.props.motion.gain;
        if gain < (1.0 - SLIGHT) * self.routing.gain {
            self.timing.settles = context.now + SETTLING;
        }
        self.routing.gain = gain;
    }

    /// Sets the gain to route for and the envelope of the next block, while there is a ramp and once more after it.
    /// `attenuation` multiplies the direct path. Returns whether the paths may jump to their targets.
    pub fn follow_gain_ramp(&mut self, context: &RoutingContext, attenuation: f32) -> bool {
        let now = context.now;
        if let Some(ramps) = &mut self.timing.ramps
            && let Some(settled) = now.checked_sub(PATH_MEMORY)
            && let Some(gain) = ramps.gain.finish(settled)
        {
            self.props.motion.gain = gain;
        }
        let ramps = self.timing.ramps.as_ref().map(|ramps| &ramps.gain).filter(|ramps| !ramps.is_empty());
        let value = ramps.and_then(|ramps| ramps.at(now));
        let limit = (self.props.max_gain / attenuation).min(f32::MAX);
        let wanted = value.unwrap_or(self.props.motion.gain);

        // Where the last block left off. A ramp that is new, replaced or cancelled may start from somewhere else.
        let old_gain = self.routing.gain.min(limit);
        let old_envelope = self.timing.envelope.map_or(1.0, |envelope| envelope.present());
        let is_other_ramp = value != self.timing.envelope.map(|envelope| envelope.value);
        let difference = (old_gain * old_envelope - wanted.min(limit)).abs();
        let has_jumped = is_other_ramp && difference > SLIGHT * wanted + Ramp::FLOOR;
        if has_jumped && !self.routing.is_silent {
            self.timing.settles = now + SETTLING;
        }

        // Share the next block's gain between the paths and the envelope.
        let ceiling = ramps.and_then(|ramps| self.ceiling(ramps, context, limit, old_envelope));
        self.routing.gain = ceiling.unwrap_or(wanted);
        self.timing.envelope = value.map(|value| GainEnvelope { value, limit, ceiling });
        let new_envelope = self.timing.envelope.map_or(1.0, |envelope| envelope.present());

        // Silent paths have no sound to keep smooth. If the envelope rises from nothing, it is all the fade they need.
        if ceiling.is_some() && (self.routing.is_silent || old_gain == 0.0) {
            return new_envelope <= 2.0 * Ramp::FLOOR;
        }
        let factor = if new_envelope > 0.0 { old_envelope / new_envelope } else { self.routing.gain / old_gain };
        self.rescale_paths(factor, if has_jumped { MOST_RAISE } else { f32::INFINITY });
        false
    }

    /// Makes up for a jump of the envelope: multiplies the paths' present gains by `factor`, and divides what they
    /// remember of the signal by it, raising that by at most `most_raise`.
    fn rescale_paths(&mut self, factor: f32, most_raise: f32) {
        if factor == 1.0 || !factor.is_finite() {
            return;
        }
        let raise = if factor > f32::MIN_POSITIVE { factor.recip().min(most_raise) } else { 0.0 };
        for channel in &mut self.channels {
            channel.rescale(factor, raise);
        }
    }

    /// The ceiling for the next block, or `None` if an envelope would give the wrong sound.
    fn ceiling(&self, ramps: &RampQueue, context: &RoutingContext, limit: f32, old_envelope: f32) -> Option<f32> {
        let earlier = ramps.highest(context.now.saturating_sub(PATH_MEMORY)..=context.now);
        let later = ramps.highest(context.now..=context.horizon());
        let highest = earlier.max(later);
        let ceiling = highest.min(limit);
        if ceiling <= f32::MIN_POSITIVE || self.is_bounded_unevenly(highest, limit) {
            return None;
        }

        // The paths may still be on their way down from an earlier, higher gain, which a steep rise of the envelope
        // would raise too. That cannot happen if they are silent or have settled, or if the rise is gentle.
        let present = ramps.at(context.now)?.min(limit);
        let had_no_envelope = self.timing.envelope.is_some_and(|last| last.ceiling.is_none());
        let paths_trail_a_steep_rise = had_no_envelope && self.routing.gain > 0.0 && 4.0 * present < ceiling;
        let has_settled = context.now >= self.timing.settles && !paths_trail_a_steep_rise;
        let is_silent = self.routing.is_silent || old_envelope == 0.0;
        let is_gentle = present > 0.0 && later.min(limit) <= GENTLE_RISE * present;
        (is_silent || has_settled || is_gentle).then_some(ceiling)
    }

    /// Whether the source's bounds on its gain make its paths follow a ramp up to `highest` differently, which one
    /// factor on the signal cannot do.
    fn is_bounded_unevenly(&self, highest: f32, limit: f32) -> bool {
        let Props { min_gain, max_gain, sends, .. } = &self.props;
        // A send is not attenuated as the direct path is, so it meets `AL_MAX_GAIN` at another gain of the source.
        let has_sends = sends.iter().any(|send| send.slot.is_some());
        let has_two_limits = has_sends && (limit - max_gain).abs() > SLIGHT * max_gain;
        *min_gain > 0.0 || (has_two_limits && highest > limit.min(*max_gain))
    }
}
