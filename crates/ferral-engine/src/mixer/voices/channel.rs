//! One channel of a voice, and its *paths*: path 0 is the direct one to the output, path `1 + n` is send `n`, and the
//! last feeds a level's own reverb. Each has a filter and gains. Runs on the mixer's thread.

use super::band_filter::BandFilter;
use super::cursor::HISTORY;
use super::route::{PathUse, Routing};
use super::shelf_pair::ShelfPair;
use crate::mixer::dry_path::{DryBuses, DryPath};
use crate::mixer::fader::{Fader, bits};
use crate::mixer::slots::slot::MixerSlot;
use crate::mixer::{MAX_SENDS, SlotId};
use ferral_dsp::kernels::{Block, Glide, InstructionSet, Prefetch};
use ferral_dsp::spatial::FIELD_CHANNELS;

pub(crate) const ROOM_PATH: usize = 1 + MAX_SENDS;
const PATHS: usize = ROOM_PATH + 1;

/// Some paths of a channel, and what is needed to add one block to their buses.
#[derive(Clone, Copy)]
pub(crate) struct PathSet {
    /// A bit for each path.
    pub mask: u8,
    /// The slot that each send leads to.
    pub slots: [SlotId; MAX_SENDS],
    /// How far the gains move in this block.
    pub glide: Glide,
    /// The channel may have a tone and feed the room's reverb.
    pub is_in_level: bool,
}

#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct VoiceChannel {
    pub direct: DryPath,
    pub sends: [Fader<FIELD_CHANNELS>; MAX_SENDS],
    pub filters: [ShelfPair; PATHS],
    /// The data just before the position, for the resampler, while that lies across a join or a loop point.
    pub history: [f32; HISTORY],
    /// What the level does to its paths, but for those that have a bit in `untoned_paths`.
    pub tone: BandFilter,
    pub untoned_paths: u8,
    /// The gain of the `ROOM_PATH`, into `room_slot`. Its filter follows that of the direct path.
    pub room: Fader<1>,
    pub room_slot: SlotId,
}

impl VoiceChannel {
    pub const SILENT: Self = Self {
        direct: DryPath::SILENT,
        sends: [Fader::SILENT; _],
        filters: [ShelfPair::FLAT; _],
        history: [0.0; _],
        tone: BandFilter::FLAT,
        untoned_paths: 0,
        room: Fader::SILENT,
        room_slot: SlotId(0),
    };

    /// Makes a used one silent.
    pub fn reset(&mut self) {
        self.direct.reset();
        self.cut_sends();
        self.filters.fill(ShelfPair::FLAT);
        self.history.fill(0.0);
        self.tone = BandFilter::FLAT;
    }

    pub fn cut_sends(&mut self) {
        self.sends.iter_mut().for_each(Fader::cut);
        self.room.cut();
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        Prefetch::of(&self.direct.fader.now.mask).fetch();
        Prefetch::of(&self.direct.fader.target.mask).fetch();
    }

    /// Asks for all that routing and mixing it will read.
    #[inline(always)]
    pub fn prefetch_in_use(&self, routing: &Routing, has_hrtf: bool) {
        if has_hrtf {
            self.direct.prefetch_with_past();
        } else {
            self.prefetch();
        }
        if routing.path_use != PathUse::DirectOnly {
            let sends = usize::from(routing.send_count);
            Prefetch::of(&self.sends[..sends]).fetch_ends();
            Prefetch::of(&self.filters[..=sends]).fetch();
        }
    }

    /// A bit for each path that is heard, among the direct one and the first `send_count` sends.
    #[inline(always)]
    pub fn audible_paths(&self, send_count: usize) -> u8 {
        let mut paths = u8::from(self.direct.fader.mask() != 0);
        for (send, fader) in self.sends[..send_count].iter().enumerate() {
            paths |= u8::from(fader.mask() != 0) << (1 + send);
        }
        paths
    }

    pub fn fade_out(&mut self, send_count: usize) {
        self.direct.fader.fade_out();
        self.sends[..send_count].iter_mut().for_each(Fader::fade_out);
        self.room.fade_out();
    }

    /// Makes every gain arrive at its target at once.
    pub fn snap(&mut self) {
        self.direct.snap();
        self.sends.iter_mut().for_each(Fader::snap);
        self.room.snap();
    }

    /// Multiplies the gains of the paths by one factor, and what they remember of the signal by another.
    pub fn rescale(&mut self, gains: f32, signal: f32) {
        self.direct.rescale(gains, signal);
        self.sends.iter_mut().for_each(|send| send.scale(gains));
        self.filters.iter_mut().for_each(|filter| filter.scale_memory(signal));
        self.room.scale(gains);
        self.tone.scale_memory(signal);
    }

    /// Adds a block of the signal, already filtered, to the buses of `paths`.
    #[inline(never)]
    pub fn add<S: InstructionSet>(
        &mut self,
        simd: S,
        signal: &Block,
        paths: &PathSet,
        dry: &mut DryBuses,
        slots: &mut [MixerSlot],
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                if paths.mask & 1 != 0 {
                    self.direct.add(simd, signal, dry, paths.glide);
                }
                if paths.mask & 1 << ROOM_PATH != 0 {
                    self.room.add(simd, signal, &mut slots[usize::from(self.room_slot.0)].input, paths.glide);
                }
                for send in bits(((paths.mask & !(1 << ROOM_PATH)) >> 1).into()) {
                    let slot = &mut slots[usize::from(paths.slots[send].0)];
                    self.sends[send].add(simd, signal, &mut slot.input, paths.glide);
                }
            },
        );
    }
}
