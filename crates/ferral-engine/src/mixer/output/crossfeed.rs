//! Crossfeed of plain stereo, for headphones. Built on a calling thread and run on the mixer's.

use super::decoder::{RingOut, add_to};
use ferral_dsp::kernels::{Block, Buses, Section, StateVariableFilter, boxed_array};
use ferral_dsp::spatial::Crossfeed;

const SIDES: usize = 2;

pub struct CrossfeedFilter {
    /// From each side to its own ear, and to the other.
    own: StateVariableFilter<SIDES>,
    across: StateVariableFilter<SIDES>,
    /// The left of the two buses that go round the filters, for direct channels.
    first_direct: usize,
    ring_out: RingOut,
    scratch: Box<[Block; 2 * SIDES]>,
}

impl CrossfeedFilter {
    #[inline(never)]
    pub fn new(crossfeed: Crossfeed, first_direct: usize, rate: u32) -> Box<Self> {
        let filter = |hertz: f32, bass, treble| {
            let mut filter = StateVariableFilter::default();
            filter.tune(Section::first_order((hertz / rate as f32).into(), bass, treble));
            filter
        };
        Box::new(Self {
            own: filter(crossfeed.treble_corner, 1.0 - crossfeed.crossing, crossfeed.treble),
            across: filter(crossfeed.crossing_corner, crossfeed.crossing, 0.0),
            first_direct,
            // In 10 ms the slowest filter falls by 190 dB.
            ring_out: RingOut::new(rate as usize / 100),
            scratch: boxed_array(Block::SILENT),
        })
    }

    #[inline(never)]
    pub fn process(&mut self, buses: &mut Buses, frames: usize) {
        let [own, across] = self.scratch.as_chunks_mut().0 else { unreachable!("it holds two pairs") };
        if self.ring_out.sounds(buses.live & 0b11 != 0, frames) {
            let sides = buses.blocks.first_chunk().expect("stereo has two channels");
            self.own.run(sides, own, 0..frames);
            self.across.run(sides, across, 0..frames);
            for side in 0..SIDES {
                buses.blocks[side][..frames].copy_from_slice(&own[side][..frames]);
                add_to(buses, side, &across[1 - side][..frames], 1.0);
            }
        }
        for side in 0..SIDES {
            if buses.live >> (self.first_direct + side) & 1 == 1 {
                own[0].clone_from(&buses.blocks[self.first_direct + side]);
                add_to(buses, side, &own[0][..frames], 1.0);
            }
        }
    }
}
