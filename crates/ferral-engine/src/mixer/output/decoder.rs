//! Brings an output's extra buses down to its channels: UHJ's phase shift, the HRTF filters, and what the user's
//! `SpeakerSetup` asks for.
//!
//! Built on a calling thread and run on the mixer's. Whatever is silent, and has rung out, costs nothing.

use super::crossfeed::CrossfeedFilter;
use super::ear_filters::EarFilters;
use super::near_field::NearFieldFilters;
use super::speakers::SpeakerFeeds;
use crate::mixer::dry_path::DryBuses;
use crate::mixer::fader::bits;
use ferral_dsp::dispatch;
use ferral_dsp::kernels::{self, Block, Buses, Hilbert, boxed_array};
use ferral_dsp::spatial::{FIELD_CHANNELS, Gains, Headphones, Panner};

pub struct BusDecoder {
    shifter: Box<PhaseShifter>,
    /// A bit for each of its buses.
    shifted_mask: u64,
    shifter_ring_out: RingOut,
    ears: Option<EarFilters>,
    near_field: Option<NearFieldFilters>,
    speakers: Option<SpeakerFeeds>,
    crossfeed: Option<Box<CrossfeedFilter>>,
    latency: usize,
}

impl BusDecoder {
    /// The parts are built by functions that are not inlined, so that their stack frames do not add up.
    pub fn new(panner: &Panner, rate: u32) -> Self {
        Self {
            shifter: PhaseShifter::new(panner, rate),
            shifted_mask: ((1 << (2 * FIELD_CHANNELS)) - 1) << panner.first_shifted_bus(),
            // In half a second the lowest all-pass has fallen by more than 100 dB.
            shifter_ring_out: RingOut::new(rate as usize / 2),
            ears: panner.headphones().map(EarFilters::new),
            near_field: panner.near_field().map(|near_field| NearFieldFilters::new(near_field, rate)),
            speakers: panner
                .decoder()
                .map(|decoder| SpeakerFeeds::new(decoder, panner.channels(), panner.first_own_bus(), rate)),
            crossfeed: panner
                .crossfeed()
                .map(|crossfeed| CrossfeedFilter::new(crossfeed, panner.first_own_bus(), rate)),
            latency: panner.headphones().map_or(0, Headphones::latency),
        }
    }

    /// The frames by which it delays a positioned sound.
    pub fn latency(&self) -> usize {
        self.latency
    }

    /// Adds the other buses into the first ones, the output's channels.
    #[inline(always)]
    pub fn process(&mut self, DryBuses { buses, ears: mixers }: &mut DryBuses, frames: usize) {
        if self.shifter_ring_out.sounds(buses.live & self.shifted_mask != 0, frames) {
            self.shifter.process(buses, frames);
        }
        if let (Some(ears), Some(mixers)) = (&mut self.ears, mixers) {
            dispatch!(kernels::level(), simd => ears.process(simd, mixers, buses, frames));
        }
        if let Some(near_field) = &mut self.near_field {
            near_field.process(buses, frames);
        }
        if let Some(speakers) = &mut self.speakers {
            dispatch!(kernels::level(), simd => speakers.process(simd, buses, frames));
        }
        if let Some(crossfeed) = &mut self.crossfeed {
            crossfeed.process(buses, frames);
        }
    }
}

/// Counts down the frames for which a filter rings after its input ends.
pub(super) struct RingOut {
    length: usize,
    left: usize,
}

impl RingOut {
    pub fn new(length: usize) -> Self {
        Self { length, left: 0 }
    }

    /// Whether the next `frames` need to be worked out.
    #[inline(always)]
    pub fn sounds(&mut self, fed: bool, frames: usize) -> bool {
        let rings = self.left > 0;
        self.left = if fed { self.length } else { self.left.saturating_sub(frames) };
        fed || rings
    }
}

/// Adds `gain` of `samples` to a bus.
#[inline(always)]
pub(super) fn add_to(buses: &mut Buses, bus: usize, samples: &[f32], gain: f32) {
    buses.blocks[bus].iter_mut().zip(samples).for_each(|(sum, sample)| *sum += gain * sample);
    buses.live |= 1 << bus;
}

/// Shifts the buses of one sound field by 90° against those of another, adds each to its partner, and passes the sums on.
struct PhaseShifter {
    hilbert: Hilbert,
    first_bus: usize,
    routes: [Gains; FIELD_CHANNELS],
    scratch: Box<[Block; 2 * FIELD_CHANNELS]>,
}

impl PhaseShifter {
    #[inline(never)]
    fn new(panner: &Panner, rate: u32) -> Box<Self> {
        Box::new(Self {
            hilbert: Hilbert::new(rate as f32),
            first_bus: panner.first_shifted_bus(),
            routes: std::array::from_fn(|signal| panner.after_shift(signal as u8)),
            scratch: boxed_array(Block::SILENT),
        })
    }

    #[inline(never)]
    fn process(&mut self, buses: &mut Buses, frames: usize) {
        for (copy, bus) in self.scratch.iter_mut().zip(&buses.blocks[self.first_bus..]) {
            copy.copy_from(bus, frames);
        }
        self.hilbert.run(&mut self.scratch, frames);
        let (plain, shifted) = self.scratch.split_at_mut(FIELD_CHANNELS);
        for (signal, route) in self.routes.iter().enumerate() {
            // A quarter turn behind, negated, is a quarter turn ahead.
            let sum = &mut plain[signal][..frames];
            sum.iter_mut().zip(shifted[signal].iter()).for_each(|(sum, lagging)| *sum -= lagging);
            for bus in bits(route.mask) {
                add_to(buses, bus, sum, route.values[bus]);
            }
        }
    }
}
