//! Filters the signals of several voices at once. Runs on the mixer's thread.
//!
//! A recursive filter cannot be vectorised along its signal, but it can across signals. So a signal that needs a filter
//! waits here until a `FilterBank` is full or the block ends, and only then reaches its buses.

use super::channel::{PathSet, VoiceChannel};
use super::pipeline::Destination;
use super::voice::Voice;
use crate::mixer::fader::bits;
use crate::mixer::{MAX_SENDS, SlotId};
use fearless_simd::Simd;
use ferral_dsp::kernels::{Block, FilterBank, Glide, boxed_array};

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
    signals: Box<[Block; FilterBank::FILTERS]>,
}

impl FilterBatch {
    pub fn new() -> Self {
        let paths = PathSet { mask: 0, slots: [SlotId(0); MAX_SENDS], glide: Glide::take(&mut 0, 1) };
        Self {
            count: 0,
            waiting: [WaitingSignal { voice: 0, channel: 0, paths }; _],
            signals: boxed_array(Block::SILENT),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Takes a copy of `signal`, a channel of the current voice, for each different filter among `paths`. Returns the
    /// mask of those paths that need no filter.
    #[inline(always)]
    pub fn submit<S: Simd>(
        &mut self,
        simd: S,
        signal: &Block,
        channel: usize,
        paths: PathSet,
        channels: &mut ChannelsSoFar,
        to: &mut Destination,
    ) -> u8 {
        let mut left = paths.mask;
        let mut unfiltered = 0;
        while left != 0 {
            let filters = &channels.current_voice[channel].filters;
            let filter = &filters[left.trailing_zeros() as usize];
            let mut alike = 0;
            for path in bits(left.into()) {
                alike |= u8::from(filters[path].matches(filter)) << path;
            }
            left &= !alike;
            if filter.is_flat() {
                unfiltered |= alike;
                continue;
            }
            let voice = channels.earlier_voices.len();
            self.signals[self.count].copy_from(signal, to.frames);
            self.waiting[self.count] = WaitingSignal { voice, channel, paths: PathSet { mask: alike, ..paths } };
            self.count += 1;
            if self.count == FilterBank::FILTERS {
                self.flush(simd, channels, to);
            }
        }
        unfiltered
    }

    /// Filters the signals that wait, and adds them to their buses.
    #[inline(never)]
    pub fn flush<S: Simd>(&mut self, simd: S, channels: &mut ChannelsSoFar, to: &mut Destination) {
        simd.vectorize(
            #[inline(always)]
            || {
                self.filter(simd, channels, to);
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
    fn filter<S: Simd>(&mut self, simd: S, channels: &mut ChannelsSoFar, to: &Destination) {
        // One bank of high shelves and one of low shelves. A bank that no signal needs is not run.
        let mut banks = [FilterBank::PASSING; 2];
        let mut needed = [false; 2];
        for (lane, waiting) in self.waiting[..self.count].iter().enumerate() {
            let filter = &mut channels.of(waiting).filters[waiting.first_path()];
            let [high, low] = filter.load(&mut banks, lane, to.corners, waiting.paths.glide, 2 * to.ramp_frames);
            needed[0] |= high;
            needed[1] |= low;
        }
        for (bank, is_needed) in banks.iter_mut().zip(needed) {
            if is_needed {
                bank.run(simd, &mut self.signals, to.frames);
            }
        }
        for (lane, waiting) in self.waiting[..self.count].iter().enumerate() {
            channels.of(waiting).filters[waiting.first_path()].unload(&banks, lane);
        }
    }
}
