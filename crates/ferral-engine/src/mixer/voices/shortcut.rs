//! A short way through the pipeline for the usual block of the usual voice: a mono or stereo buffer that is
//! playing, with no schedule, far from a join or the end. Runs on the mixer's thread.
//!
//! It sounds exactly as the long way does. There is nothing to plan, and the voice stays in its node and its phase.

use super::cursor::{HISTORY, frames_ahead};
use super::filter_batch::ChannelsSoFar;
use super::pipeline::{ChannelMixer, Destination, Pipeline};
use super::playhead::SampleKind;
use super::route::PathUse;
use super::voice::Voice;
use crate::mixer::{NodeSound, Position};
use ferral_dsp::kernels::{Glide, InstructionSet, MAX_LANES, Prefetch, ResamplerInput, Step, resample};
use ferral_dsp::pcm::Sample;

/// Up to this step, a block's data fits a `Window`.
const GREATEST_STEREO_STEP: Step = Step(8 * Step::ONE.0);

/// Samples that need no decoding, and cannot change while they play.
#[derive(Clone, Copy)]
enum PlainData<'a, T> {
    Mono(&'a [T]),
    Stereo(&'a [[T; 2]]),
}

impl Pipeline {
    /// Renders one block of the voice if the shortcut applies to it. Returns whether it did.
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
        let data = match clip.mono::<T>() {
            Some(samples) => PlainData::Mono(samples),
            None => match clip.stereo::<T>() {
                Some(frames) if channels.len() == 2 && playhead.step <= GREATEST_STEREO_STEP => {
                    PlainData::Stereo(frames)
                }
                _ => return false,
            },
        };
        let Position { frame, fraction } = playhead.position;
        let step = playhead.step;
        let filter = self.filter_chooser.filter(props.resampler, playhead.next_read(to.frames));
        let ahead = frames_ahead(filter, step, fraction, to.frames);
        // A mono voice in a level may have a second channel, for what comes through the walls.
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
        let (next_first, next_count) = (first + passed - HISTORY, HISTORY + ahead + 2 * MAX_LANES);
        playhead.upcoming = match data {
            PlainData::Mono(samples) => Prefetch::of_part(samples, next_first, next_count),
            PlainData::Stereo(frames) => Prefetch::of_part(frames, next_first, next_count),
        };
        routing.mark_started();

        let start = first - filter.behind();
        let glide = Glide::take(&mut routing.ramp_left, to.frames);
        let is_plain = routing.path_use == PathUse::DirectOnly && !to.dry.has_hrtf();
        if let PlainData::Mono(samples) = data
            && is_plain
            && channels[0].direct.fader.mask().count_ones() == 2
        {
            let buses = channels[0].direct.fader.fan::<S, 2>(simd, &mut to.dry.buses, glide);
            resample(simd, filter, &samples[start..], fraction, step, 0..to.frames, buses);
            return true;
        }

        let ChannelMixer { window, filters } = &mut self.channel_mixer;
        let mut channels = ChannelsSoFar { earlier_voices: earlier, current_voice: channels };
        for (index, mask) in masks.into_iter().enumerate().filter(|(_, mask)| *mask != 0) {
            let samples = match data {
                PlainData::Mono(samples) => &samples[start..],
                PlainData::Stereo(frames) => {
                    pick_side(&frames[first - HISTORY..first + ahead], index, window.samples());
                    &window.samples()[HISTORY - filter.behind()..]
                }
            };
            let fader = &mut channels.current_voice[index].direct.fader;
            if is_plain && fader.mask().count_ones() == 1 {
                let bus = fader.fan::<S, 1>(simd, &mut to.dry.buses, glide);
                resample(simd, filter, samples, fraction, step, 0..to.frames, bus);
            } else {
                resample(simd, filter, samples, fraction, step, 0..to.frames, filters.signal_mut());
                filters.distribute(simd, index, routing.paths(mask, glide), routing.path_use, &mut channels, to);
            }
        }
        true
    }
}

/// Copies one channel of `frames`, of which there are at least a vector's, to the front of `out`.
#[inline(always)]
fn pick_side<T: Copy>(frames: &[[T; 2]], channel: usize, out: &mut [T]) {
    let pick = |frames: &[[T; 2]; MAX_LANES]| {
        if channel == 0 { frames.map(|[left, _]| left) } else { frames.map(|[_, right]| right) }
    };
    let out = &mut out[..frames.len()];
    for (out, frames) in out.as_chunks_mut().0.iter_mut().zip(frames.as_chunks().0) {
        *out = pick(frames);
    }
    // The last vector overlaps the one before it.
    if let (Some(out), Some(frames)) = (out.last_chunk_mut(), frames.last_chunk()) {
        *out = pick(frames);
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
