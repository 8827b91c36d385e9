//! Filters the signals of several voices at once. Runs on the mixer's thread.
//!
//! A recursive filter cannot be vectorised along its signal, but it can across signals. So a signal that needs a filter
//! waits here until a `FilterBank` is full or the block ends, and only then reaches its buses.

use super::band_filter::BandStep;
use super::channel::{PathSet, ROOM_PATH, VoiceChannel};
use super::pipeline::Destination;
use super::route::PathUse;
use super::voice::Voice;
use crate::mixer::fader::bits;
use crate::mixer::{MAX_SENDS, SlotId};
use ferral_dsp::kernels::{Block, FilterBank, Glide, InstructionSet, Prefetch, boxed_array};
use std::ops::Range;

/// The channels that a waiting signal can belong to. Those of the voice that is being rendered are held apart, since
/// the rest of that voice is borrowed.
pub(crate) struct ChannelsSoFar<'a> {
    pub earlier_voices: &'a mut [Box<Voice>],
    pub current_voice: &'a mut [VoiceChannel],
}

impl ChannelsSoFar<'_> {
    #[inline(always)]
    fn of(&mut self, signal: &WaitingSignal) -> &mut VoiceChannel {
        match self.earlier_voices.get_mut(signal.voice) {
            Some(voice) => &mut voice.channels[signal.channel],
            None => &mut self.current_voice[signal.channel],
        }
    }
}

/// Whose a signal is, and where it goes once it is filtered.
#[derive(Clone, Copy)]
struct WaitingSignal {
    voice: usize,
    channel: usize,
    /// They all have the same filter.
    paths: PathSet,
}

impl WaitingSignal {
    /// The path whose filter is run. The others copy its state.
    #[inline(always)]
    fn first_path(&self) -> usize {
        self.paths.mask.trailing_zeros() as usize
    }
}

pub(crate) struct FilterBatch {
    count: usize,
    waiting: [WaitingSignal; FilterBank::FILTERS],
    /// Those that wait, and the next. So there is one more than a bank takes.
    signals: Box<[Block; FilterBank::FILTERS + 1]>,
    /// The tones that a level gives them, and a bit for each signal that has one.
    tones: FilterBank,
    toned: u32,
}

impl FilterBatch {
    pub fn new() -> Self {
        let paths =
            PathSet { mask: 0, slots: [SlotId(0); MAX_SENDS], glide: Glide::take(&mut 0, 1), is_in_level: false };
        Self {
            count: 0,
            waiting: [WaitingSignal { voice: 0, channel: 0, paths }; _],
            signals: boxed_array(Block::SILENT),
            tones: FilterBank::PASSING,
            toned: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        Prefetch::of(&self.waiting).fetch();
        Prefetch::fetch_pages(&*self.signals);
    }

    /// Where a channel is to be resampled to, before `distribute`. If it needs a filter, it can then wait where it is.
    #[inline(always)]
    pub fn signal_mut(&mut self) -> &mut Block {
        &mut self.signals[self.count]
    }

    /// Sends that signal, a `channel` of the current voice, down its `paths`: at once where they have no filter, and
    /// else by one waiting signal for each different filter.
    #[inline(always)]
    pub fn distribute<S: InstructionSet>(
        &mut self,
        simd: S,
        channel: usize,
        mut paths: PathSet,
        path_use: PathUse,
        channels: &mut ChannelsSoFar,
        to: &mut Destination,
    ) {
        let current = &mut channels.current_voice[channel];
        let mut filtered = 0;
        let mut tone = None;
        if paths.is_in_level {
            paths.mask |= u8::from(current.room.mask() != 0) << ROOM_PATH;
            // The low shelf's corner is at the lowest band.
            tone = current.tone.step(to.corners[1], paths.glide, to.ramp_frames);
        }
        if tone.is_some() {
            filtered = paths.mask & !current.untoned_paths;
        }
        if path_use != PathUse::DirectOnly {
            for path in bits((paths.mask & !filtered).into()) {
                filtered |= u8::from(!current.filters[path].is_flat()) << path;
            }
        }
        if filtered != paths.mask {
            current.add(
                simd,
                &self.signals[self.count],
                &PathSet { mask: paths.mask & !filtered, ..paths },
                to.dry,
                to.slots,
            );
        }
        if filtered != 0 {
            self.enqueue(simd, channel, PathSet { mask: filtered, ..paths }, tone.as_ref(), channels, to);
        }
    }

    #[inline(never)]
    fn enqueue<S: InstructionSet>(
        &mut self,
        simd: S,
        channel: usize,
        paths: PathSet,
        tone: Option<&BandStep>,
        channels: &mut ChannelsSoFar,
        to: &mut Destination,
    ) {
        let voice = channels.earlier_voices.len();
        let toned_paths = if tone.is_some() { !channels.current_voice[channel].untoned_paths } else { 0 };
        let mut left = paths.mask;
        while left != 0 {
            let filters = &channels.current_voice[channel].filters;
            let first = left.trailing_zeros() as usize;
            let is_toned = toned_paths & 1 << first != 0;
            let same_tone = if is_toned { toned_paths } else { !toned_paths };
            let mut alike = 1 << first;
            for path in bits((left & same_tone).into()).skip(1) {
                alike |= u8::from(filters[path].matches(&filters[first])) << path;
            }
            left &= !alike;
            self.waiting[self.count] = WaitingSignal { voice, channel, paths: PathSet { mask: alike, ..paths } };
            if let Some(BandStep { from, to, memory }) = tone.filter(|_| is_toned) {
                self.tones.load(self.count, from, to, memory);
                self.toned |= 1 << self.count;
            }
            self.count += 1;
            // Filters work in place, so the next one needs a copy of the signal as it is now.
            if left != 0 {
                self.copy_signal(self.count - 1, self.count, to.frames);
            }
            if self.count == S::LANES {
                self.flush(simd, channels, to);
                if left != 0 {
                    self.copy_signal(S::LANES, 0, to.frames);
                }
            }
        }
    }

    fn copy_signal(&mut self, from: usize, to: usize, frames: usize) {
        let [from, to] = self.signals.get_disjoint_mut([from, to]).expect("they are two of the signals");
        to.copy_from(from, frames);
    }

    /// Filters the signals that wait, and adds them to their buses.
    #[inline(never)]
    pub fn flush<S: InstructionSet>(&mut self, simd: S, channels: &mut ChannelsSoFar, to: &mut Destination) {
        simd.vectorize(
            #[inline(always)]
            || {
                if self.toned != 0 {
                    self.apply_tones(simd, channels, to.frames);
                }
                let mut stride = to.frames;
                for waiting in &self.waiting[..self.count] {
                    stride = channels.of(waiting).filters[waiting.first_path()].design_stride(stride, to.ramp_frames);
                }
                for start in (0..to.frames).step_by(stride) {
                    self.filter(simd, start..to.frames.min(start + stride), channels, to);
                }
                for (waiting, signal) in self.waiting[..self.count].iter().zip(&*self.signals) {
                    let channel = channels.of(waiting);
                    for path in bits(waiting.paths.mask.into()).skip(1) {
                        channel.filters[path] = channel.filters[waiting.first_path()];
                    }
                    channel.add(simd, signal, &waiting.paths, to.dry, to.slots);
                }
                self.count = 0;
            },
        );
    }

    #[inline(always)]
    fn apply_tones<S: InstructionSet>(&mut self, simd: S, channels: &mut ChannelsSoFar, frames: usize) {
        self.tones.run(simd, &mut *self.signals, self.count, 0..frames);
        // Signals of one channel all started from the same memory, and so end with the same.
        for lane in bits(std::mem::take(&mut self.toned).into()) {
            channels.of(&self.waiting[lane]).tone.memory = self.tones.memory(lane);
        }
        self.tones = FilterBank::PASSING;
    }

    /// Filters some `frames` of each signal, with coefficients that move in a straight line over them.
    #[inline(always)]
    fn filter<S: InstructionSet>(
        &mut self,
        simd: S,
        frames: Range<usize>,
        channels: &mut ChannelsSoFar,
        to: &Destination,
    ) {
        // One bank of high shelves and one of low shelves. A bank that no signal needs is not run.
        let mut banks = [FilterBank::PASSING; 2];
        let mut needed = 0;
        for (lane, waiting) in self.waiting[..self.count].iter().enumerate() {
            let filter = &mut channels.of(waiting).filters[waiting.first_path()];
            let glide = waiting.paths.glide.part(frames.clone());
            needed |= filter.load(&mut banks, lane, to.corners, glide, to.ramp_frames);
        }
        for (index, bank) in banks.iter_mut().enumerate() {
            if needed >> index & 1 != 0 {
                bank.run(simd, &mut *self.signals, self.count, frames.clone());
            }
        }
        for (lane, waiting) in self.waiting[..self.count].iter().enumerate() {
            channels.of(waiting).filters[waiting.first_path()].unload(&banks, lane);
        }
    }
}
