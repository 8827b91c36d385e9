//! The one way from a voice's data to the buses: resample, filter, add. Runs on the mixer's thread.

use super::cursor::{ChannelReader, Cursor, ReadPlan, Window};
use super::filter_batch::{ChannelsSoFar, FilterBatch};
use super::route::{PathUse, Routing};
use super::schedule::{BlockSpan, Timing};
use super::voice::{DataLeft, Voice, VoicePhase};
use crate::mixer::clock::Clock;
use crate::mixer::dry_path::DryBuses;
use crate::mixer::slots::slot::MixerSlot;
use ferral_dsp::kernels::{Corner, DataRead, FilterChooser, Glide, InstructionSet, outlined};
use std::sync::Arc;

/// Where the signals of one block go, and what all voices need to know of that block.
pub(crate) struct Destination<'a> {
    pub dry: &'a mut DryBuses,
    pub slots: &'a mut [MixerSlot],
    /// Those of the high and the low shelf, at the output's rate.
    pub corners: &'a [Corner; 2],
    pub clock: &'a Clock,
    /// The frames that a change of gain takes.
    pub ramp_frames: u32,
    pub frames: usize,
}

/// One block of one voice, as far as it is the same for all its channels.
struct VoiceBlock<'a> {
    cursor: Cursor<'a>,
    plan: &'a ReadPlan<'a>,
    span: &'a BlockSpan,
    glide: Glide,
    routing: &'a Routing,
    timing: &'a Timing,
}

/// What all voices share.
pub(crate) struct Pipeline {
    pub(super) filter_chooser: FilterChooser,
    pub(super) channel_mixer: ChannelMixer,
}

/// The working memory in which one channel after another is mixed.
pub(super) struct ChannelMixer {
    pub window: Window,
    pub filters: FilterBatch,
}

impl Pipeline {
    pub fn new() -> Box<Self> {
        let channel_mixer = ChannelMixer { window: Window::new(), filters: FilterBatch::new() };
        Box::new(Self { filter_chooser: FilterChooser::default(), channel_mixer })
    }

    /// Renders one block of every voice. Returns whether the voices need routing before the next.
    #[inline(always)]
    pub fn run<S: InstructionSet>(&mut self, simd: S, voices: &mut [Box<Voice>], to: &mut Destination) -> bool {
        let mut needs_routing = false;
        for index in 0..voices.len() {
            prefetch(&voices[index + 1..]);
            let (earlier, rest) = voices.split_at_mut(index);
            let voice = &mut *rest[0];
            if voice.phase == VoicePhase::Done {
                continue;
            }
            if !self.try_shortcut(simd, voice, earlier, to) {
                outlined(
                    simd,
                    #[inline(always)]
                    || self.render(simd, voice, earlier, to),
                );
            }
            if voice.routing.is_stale() {
                needs_routing = true;
                // Only playing voices are routed, so any other would ask for ever.
                if !voice.is_playing() {
                    voice.routing.mark_current();
                }
            }
        }
        let filters = &mut self.channel_mixer.filters;
        if !filters.is_empty() {
            filters.flush(simd, &mut ChannelsSoFar { earlier_voices: voices, current_voice: &mut [] }, to);
        }
        needs_routing
    }

    /// Renders one block of one voice: its schedule first, then its sound, then what becomes of it.
    #[inline(always)]
    fn render<S: InstructionSet>(
        &mut self,
        simd: S,
        voice: &mut Voice,
        earlier: &mut [Box<Voice>],
        to: &mut Destination,
    ) {
        let span = voice.follow_schedule(to.clock, to.frames);
        if span.frames > 0 {
            let data = self.play(simd, voice, span, earlier, to);
            voice.advance_phase(data, span.frames, to.ramp_frames);
        }
        if span.stops {
            voice.stop();
        }
    }

    /// Mixes the voice's next frames, unless it is silent, and moves its playhead past them.
    #[inline(always)]
    fn play<S: InstructionSet>(
        &mut self,
        simd: S,
        voice: &mut Voice,
        span: BlockSpan,
        earlier: &mut [Box<Voice>],
        to: &mut Destination,
    ) -> DataLeft {
        let Voice { playhead, channels, phase, routing, props, timing, .. } = voice;
        let Some(queue) = &playhead.queue else { return DataLeft::Nothing };

        // Plan the read. A stream's data has to be made first, and stays locked until it has been read.
        let mut cursor = Cursor::new(&queue.node, playhead);
        let mut staging = queue.node.open_stream();
        let step = match &staging {
            Some(staging) => cursor.follow_stream(staging, playhead.step),
            None => playhead.step,
        };
        let read = DataRead { step, fraction: cursor.position.fraction, ..playhead.next_read(span.frames) };
        let filter = self.filter_chooser.filter(props.resampler, read);
        let mut plan = ReadPlan::new(&queue.front, playhead, *phase, props.looping, filter, step);
        if let Some(staging) = &mut staging {
            staging.stage(cursor.frames_needed(&plan, span.frames), *phase == VoicePhase::Playing);
            plan.staging = Some(staging);
        }

        let glide = Glide::take(&mut routing.ramp_left, to.frames);
        if !routing.is_silent {
            let block = VoiceBlock { cursor, plan: &plan, span: &span, glide, routing, timing };
            let mut channels = ChannelsSoFar { earlier_voices: earlier, current_voice: channels };
            let mut is_heard = false;
            for channel in 0..channels.current_voice.len() {
                is_heard |= self.channel_mixer.mix(simd, &block, channel, &mut channels, to);
            }
            routing.is_silent = !is_heard;
        }
        routing.mark_started();

        // Move on.
        let data = cursor.finish_block(&plan, span.frames);
        if !routing.is_silent {
            playhead.upcoming = cursor.upcoming(&plan, span.frames);
        }
        playhead.position = cursor.position;
        playhead.entry = cursor.entry;
        playhead.laps = playhead.laps.wrapping_add(cursor.laps);
        let next_node = (!Arc::ptr_eq(cursor.node, &queue.node)).then(|| Arc::clone(cursor.node));
        drop(staging);
        if let Some(node) = next_node
            && let Some(queue) = &mut playhead.queue
        {
            queue.node = node;
        }
        data
    }
}

impl ChannelMixer {
    /// Sends one channel of the current voice down its paths. Returns whether any of them is audible.
    #[inline(always)]
    fn mix<S: InstructionSet>(
        &mut self,
        simd: S,
        block: &VoiceBlock,
        index: usize,
        channels: &mut ChannelsSoFar,
        to: &mut Destination,
    ) -> bool {
        let VoiceBlock { cursor, plan, span, glide, routing, timing } = *block;
        let channel = &mut channels.current_voice[index];
        let mask = channel.audible_paths(routing.send_count.into());
        if mask == 0 {
            return false;
        }
        // A voice in a level may have two channels for each of its data's.
        let data = index.checked_sub(routing.data_channels.into()).unwrap_or(index);
        let mut reader =
            ChannelReader { cursor, plan, channel: data, history: &mut channel.history, window: &mut self.window };

        // A channel that goes unfiltered to one or two speakers is added as it is resampled, and never stored.
        let is_plain = routing.path_use == PathUse::DirectOnly && !routing.is_scheduled && !to.dry.has_hrtf();
        if is_plain && span.frames <= plan.longest_read() {
            let fader = &mut channel.direct.fader;
            let buses = fader.mask().count_ones();
            if buses == 2 {
                reader.read(simd, 0..span.frames, fader.fan::<S, 2>(simd, &mut to.dry.buses, glide));
                return true;
            }
            if buses == 1 {
                reader.read(simd, 0..span.frames, fader.fan::<S, 1>(simd, &mut to.dry.buses, glide));
                return true;
            }
        }

        reader.fill(simd, span.frames, self.filters.signal_mut());
        if routing.is_scheduled {
            timing.shape(self.filters.signal_mut(), *span, !routing.starts_abruptly(), to);
        }
        self.filters.distribute(simd, index, routing.paths(mask, glide), routing.path_use, channels, to);
        true
    }
}

/// Asks the processor for what the next voices will read. A voice leads to its node, and that to its clip, so each of
/// those is asked for one voice later than the one before.
#[inline(always)]
fn prefetch(later: &[Box<Voice>]) {
    if let Some(third) = later.get(2) {
        third.prefetch();
    }
    if let Some(second) = later.get(1) {
        second.playhead.prefetch_node();
    }
    if let Some(first) = later.first()
        && !first.routing.is_silent
    {
        first.playhead.prefetch_data();
        if let Some(channel) = first.channels.first() {
            channel.prefetch();
        }
    }
}
