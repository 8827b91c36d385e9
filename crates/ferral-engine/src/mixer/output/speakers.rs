//! A user's own decoder: from the components of a sound field to speakers, and then a delay and a gain for each speaker
//! that is nearer than the furthest. Built on a calling thread and run on the mixer's.

use super::decoder::{RingOut, add_to};
use ferral_dsp::kernels::{
    Block, Buses, Corner, Delay, InstructionSet, Section, StateVariableFilter, boxed_array, vectors,
};
use ferral_dsp::pcm::Channels;
use ferral_dsp::spatial::{SPEED_OF_SOUND, SpeakerDecoder};

/// One component on its way to the speakers.
struct ComponentFeed {
    bus: usize,
    /// The low band and the high one. They are in phase at every frequency: a Linkwitz-Riley pair.
    crossover: Option<Box<[StateVariableFilter<1>; 2]>>,
    /// A channel, with its gain for each band.
    gains: Vec<(usize, [f32; 2])>,
    ring_out: RingOut,
}

/// What makes one speaker seem as far away as the furthest.
struct DistanceMatch {
    channel: usize,
    line: Delay,
    delay: usize,
    gain: f32,
    ring_out: RingOut,
}

pub struct SpeakerFeeds {
    components: Vec<ComponentFeed>,
    distances: Vec<DistanceMatch>,
    bands: Box<[[Block; 1]; 2]>,
}

impl SpeakerFeeds {
    /// The decoder's components are on the buses from `first_bus` on. Speakers that `channels` lacks are left out.
    #[inline(never)]
    pub fn new(decoder: &SpeakerDecoder, channels: Channels, first_bus: usize, rate: u32) -> Self {
        let rate = rate as f32;
        let feeds = || decoder.feeds.iter().filter_map(|feed| Some((channels.index_of(feed.speaker)?, feed)));
        let crossover = |hertz: f32| {
            let corner = Corner::from(hertz / rate);
            let mut bands: Box<[StateVariableFilter<1>; 2]> = Box::default();
            bands[0].tune(Section::low_pass(corner, 2.0));
            bands[1].tune(Section::high_pass(corner, 2.0).scaled(-1.0));
            bands
        };
        let component = |(bus, component): (usize, usize)| ComponentFeed {
            bus,
            crossover: decoder.crossover.map(crossover),
            gains: feeds()
                .map(|(channel, feed)| (channel, [feed.low[component], feed.high[component]]))
                .filter(|(_, gains)| *gains != [0.0; 2])
                .collect(),
            // In three of its cycles the crossover falls by 130 dB.
            ring_out: RingOut::new(decoder.crossover.map_or(0, |hertz| (3.0 * rate / hertz) as usize)),
        };

        let furthest = feeds().filter_map(|(_, feed)| feed.distance).fold(0.0, f32::max);
        let mut distances = Vec::new();
        for (channel, feed) in feeds() {
            if let Some(distance) = feed.distance.filter(|distance| *distance < furthest) {
                let delay = ((furthest - distance) / SPEED_OF_SOUND * rate).round() as usize;
                let gain = distance / furthest;
                distances.push(DistanceMatch {
                    channel,
                    line: Delay::new(delay),
                    delay,
                    gain,
                    ring_out: RingOut::new(delay),
                });
            }
        }
        let components = (first_bus..).zip(decoder.components()).map(component).collect();
        Self { components, distances, bands: boxed_array([Block::SILENT]) }
    }

    #[inline(always)]
    pub fn process<S: InstructionSet>(&mut self, simd: S, buses: &mut Buses, frames: usize) {
        let [low, high] = &mut *self.bands;
        for ComponentFeed { bus, crossover, gains, ring_out } in &mut self.components {
            if !ring_out.sounds(buses.live >> *bus & 1 == 1, frames) {
                continue;
            }
            let input = std::array::from_ref(&buses.blocks[*bus]);
            if let Some(bands) = crossover {
                bands[0].run(input, low, 0..frames);
                bands[1].run(input, high, 0..frames);
            } else {
                high[0][..frames].copy_from_slice(&input[0][..frames]);
            }
            for &(channel, [low_gain, high_gain]) in &*gains {
                add_to(buses, channel, &high[0][..frames], high_gain);
                if crossover.is_some() {
                    add_to(buses, channel, &low[0][..frames], low_gain);
                }
            }
        }
        for DistanceMatch { channel, line, delay, gain, ring_out } in &mut self.distances {
            if !ring_out.sounds(buses.live >> *channel & 1 == 1, frames) {
                continue;
            }
            let block = &mut buses.blocks[*channel];
            let mut ring = line.block();
            for at in vectors(simd, frames) {
                ring.write(at, block.load(simd, at));
                block.store(at, ring.read(simd, at, *delay) * *gain);
            }
            line.advance(frames);
            buses.live |= 1 << *channel;
        }
    }
}
