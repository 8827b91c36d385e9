//! Brings an output's extra buses down to its channels: UHJ's phase shift, the HRTF filters, and what the user's
//! `SpeakerSetup` asks for.
//!
//! Built on a calling thread and run on the mixer's. Whatever is silent, and has rung out, costs nothing.

use super::crossfeed::CrossfeedFilter;
use super::ear_filters::EarFilters;
use super::near_field::NearFieldFilters;
use super::speakers::SpeakerFeeds;
use crate::mixer::dry_path::DryBuses;
use ferral_dsp::dispatch;
use ferral_dsp::kernels::{self, Block, Buses, Hilbert, boxed_array};
use ferral_dsp::spatial::{FIELD_CHANNELS, Gains, Headphones, Panner};

pub struct BusDecoder {
    shifters: [PhaseShifter; FIELD_CHANNELS / PhaseShifter::SIGNALS],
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
            shifters: std::array::from_fn(|index| {
                PhaseShifter::new(boxed_hilbert(rate), panner, index * PhaseShifter::SIGNALS, rate)
            }),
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
        for shifter in &mut self.shifters {
            if shifter.ring_out.sounds(buses.live & shifter.mask() != 0, frames) {
                shifter.process(buses, frames);
            }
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

#[inline(never)]
fn boxed_hilbert(rate: u32) -> Box<Hilbert<{ PhaseShifter::SIGNALS }>> {
    let mut hilbert = Box::<Hilbert<_>>::default();
    hilbert.tune(rate as f32);
    hilbert
}

/// Shifts two buses by 90° against two others, adds each to its partner, and passes the sums on.
struct PhaseShifter {
    first_bus: usize,
    ring_out: RingOut,
    hilbert: Box<Hilbert<{ PhaseShifter::SIGNALS }>>,
    routes: [Gains; PhaseShifter::SIGNALS],
    scratch: Box<[Block; 3 * PhaseShifter::SIGNALS]>,
}

impl PhaseShifter {
    const SIGNALS: usize = 2;

    #[inline(never)]
    fn new(hilbert: Box<Hilbert<{ Self::SIGNALS }>>, panner: &Panner, first_signal: usize, rate: u32) -> Self {
        Self {
            first_bus: panner.first_shifted_bus() + first_signal,
            // In half a second the lowest all-pass section has fallen by more than 100 dB.
            ring_out: RingOut::new(rate as usize / 2),
            hilbert,
            routes: std::array::from_fn(|signal| panner.after_shift((first_signal + signal) as u8)),
            scratch: boxed_array(Block::SILENT),
        }
    }

    #[inline(always)]
    fn mask(&self) -> u64 {
        (((1 << Self::SIGNALS) - 1) * (1 | 1 << FIELD_CHANNELS)) << self.first_bus
    }

    #[inline(never)]
    fn process(&mut self, buses: &mut Buses, frames: usize) {
        let [plain, shifted, spare] = self.scratch.as_chunks_mut().0 else { unreachable!("it holds three sets") };
        plain.clone_from_slice(&buses.blocks[self.first_bus..][..Self::SIGNALS]);
        shifted.clone_from_slice(&buses.blocks[self.first_bus + FIELD_CHANNELS..][..Self::SIGNALS]);
        self.hilbert.skew(plain, shifted, spare, frames);
        for (signal, route) in self.routes.iter().enumerate() {
            // A quarter turn behind, negated, is a quarter turn ahead.
            let sum = &mut plain[signal][..frames];
            sum.iter_mut().zip(shifted[signal].iter()).for_each(|(sum, lagging)| *sum -= lagging);
            for bus in (0..buses.blocks.len()).filter(|bus| route.mask >> bus & 1 == 1) {
                add_to(buses, bus, sum, route.values[bus]);
            }
        }
    }
}
