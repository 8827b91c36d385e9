//! A short way through the pipeline for the usual block of the usual voice: a mono buffer that is playing, with no
//! schedule, far from a join or the end. Runs on the mixer's thread.
//!
//! It sounds exactly as the long way does. There is nothing to plan, and the voice stays in its node and its phase.

use super::cursor::{HISTORY, frames_ahead};
use super::filter_batch::ChannelsSoFar;
use super::pipeline::{Destination, Pipeline};
use super::playhead::SampleKind;
use super::route::PathUse;
use super::voice::Voice;
use crate::mixer::{NodeSound, Position};
use ferral_dsp::kernels::{Glide, Hint, InstructionSet, MAX_LANES, ResamplerInput, resample};
use ferral_dsp::pcm::Sample;

impl Pipeline {
    /// Renders one block of the voice, if it is such a one. Returns whether it was.
    #[inline(always)]
    pub(super) fn try_shortcut<S: InstructionSet>(
        &mut self,
        simd: S,
        voice: &mut Voice,
        earlier: &mut [Box<Voice>],
        to: &mut Destination,
    ) -> bool {
        if !voice.is_playing() || voice.routing.is_scheduled {
            return false;
        }
        if voice.routing.is_silent {
            return skip(voice, to.frames);
        }
        match voice.playhead.sample_kind {
            SampleKind::I16 => self.mix_in_place::<S, i16>(simd, voice, earlier, to),
            SampleKind::F32 => self.mix_in_place::<S, f32>(simd, voice, earlier, to),
        }
    }

    #[inline(always)]
    fn mix_in_place<S: InstructionSet, T: ResamplerInput + Sample>(
        &mut self,
        simd: S,
        voice: &mut Voice,
        earlier: &mut [Box<Voice>],
        to: &mut Destination,
    ) -> bool {
        let Voice { playhead, channels, routing, props, .. } = voice;
        let Some(queue) = &playhead.queue else { return false };
        let NodeSound::Clip(clip) = &queue.node.sound else { return false };
        let Some(data) = clip.mono::<T>() else { return false };
        let Position { frame, fraction } = playhead.position;
        let step = playhead.step;
        let filter = props.resampler.filter(step, fraction, playhead.rate, &mut self.band_limiter);
        let ahead = frames_ahead(filter, step, fraction, to.frames);
        // In a level, there may be a second channel for what comes through the walls.
        let audible =
            |index: usize| channels.get(index).map_or(0, |channel| channel.audible_paths(routing.send_count.into()));
        let masks = [audible(0), audible(1)];
        if frame - (HISTORY as i64) < playhead.entry
            || frame + ahead as i64 > queue.node.exit(frame, props.looping)
            || masks == [0; 2]
        {
            return false;
        }

        let first = (frame - queue.node.start()) as usize;
        let (passed, next_fraction) = step.reach(fraction, to.frames);
        playhead.position = Position { frame: frame + passed as i64, fraction: next_fraction };
        // The resampler also reads a little before the position, and up to a register past what it uses.
        playhead.upcoming = Hint::of_part(data, first + passed - HISTORY, HISTORY + ahead + 2 * MAX_LANES);
        routing.mark_started();

        let samples = &data[first - filter.behind()..];
        let glide = Glide::take(&mut routing.ramp_left, to.frames);
        let fader = &mut channels[0].direct.fader;
        if routing.path_use == PathUse::DirectOnly && fader.mask().count_ones() == 2 && !to.dry.has_hrtf() {
            resample(
                simd,
                filter,
                samples,
                fraction,
                step,
                0..to.frames,
                fader.fan::<S, 2>(simd, &mut to.dry.buses, glide),
            );
        } else {
            let filters = &mut self.channel_mixer.filters;
            let mut channels = ChannelsSoFar { earlier_voices: earlier, current_voice: channels };
            for (index, &mask) in masks.iter().enumerate() {
                if mask != 0 {
                    resample(simd, filter, samples, fraction, step, 0..to.frames, filters.signal_mut());
                    filters.distribute(simd, index, routing.paths(mask, glide), routing.path_use, &mut channels, to);
                }
            }
        }
        true
    }
}

/// Moves a silent voice on by `frames`, unless it plays a stream or would leave its node. Returns whether it did.
#[inline(always)]
fn skip(voice: &mut Voice, frames: usize) -> bool {
    let Voice { playhead, routing, props, .. } = voice;
    let Some(queue) = &playhead.queue else { return false };
    let (passed, fraction) = playhead.step.reach(playhead.position.fraction, frames);
    let frame = playhead.position.frame + passed as i64;
    if !matches!(queue.node.sound, NodeSound::Clip(_))
        || frame >= queue.node.exit(playhead.position.frame, props.looping)
    {
        return false;
    }
    playhead.position = Position { frame, fraction };
    routing.ramp_left = routing.ramp_left.saturating_sub(frames as u32);
    routing.mark_started();
    true
}
