//! The filters of near-field compensation, which `NearFieldPanner` explains. Built on a calling thread and run on the
//! mixer's.

use super::decoder::RingOut;
use ferral_dsp::kernels::{Buses, denormals};
use ferral_dsp::spatial::{NearFieldBuses, NearFieldPanner, SPEED_OF_SOUND};

/// The coefficients a₁ to aₘ of the Bessel polynomial of each order.
const BESSEL: [&[f32]; 3] = [&[1.0], &[3.0, 3.0], &[6.0, 15.0, 15.0]];

struct ComponentFilter {
    buses: NearFieldBuses,
    /// A chain of integrators, of which the first gives the output. The one after the last stays 0.
    integrators: [f32; BESSEL.len() + 1],
    ring_out: RingOut,
}

pub struct NearFieldFilters {
    components: Vec<ComponentFilter>,
    /// The filters' corner, in radians a frame. It is so low that a plain sum makes a good integrator.
    step: f32,
}

impl NearFieldFilters {
    pub fn new(panner: &NearFieldPanner, rate: u32) -> Self {
        let step = SPEED_OF_SOUND / (panner.setup.speaker_distance * rate as f32);
        // In 14 time constants the slowest falls by 120 dB.
        let ringing = (14.0 / step) as usize;
        let filter = |&buses| ComponentFilter { buses, integrators: [0.0; _], ring_out: RingOut::new(ringing) };
        Self { components: panner.components.iter().map(filter).collect(), step }
    }

    /// Adds each component's extra buses to its own.
    #[inline(never)]
    pub fn process(&mut self, buses: &mut Buses, frames: usize) {
        for filter in &mut self.components {
            let NearFieldBuses { target, first, order } = filter.buses;
            if !filter.ring_out.sounds(buses.live >> first & ((1 << order) - 1) != 0, frames) {
                continue;
            }
            let (components, inputs) = buses.blocks.split_at_mut(first);
            let mut chain = filter.integrators;
            for (frame, sum) in components[target][..frames].iter_mut().enumerate() {
                let output = chain[0];
                for (link, coefficient) in BESSEL[order - 1].iter().enumerate() {
                    chain[link] += self.step * (coefficient * (inputs[link][frame] - output) + chain[link + 1]);
                }
                // The mean of the two takes out the half frame by which such an integrator is late.
                *sum += 0.5 * (output + chain[0]);
            }
            filter.integrators = chain.map(denormals::flush);
            buses.live |= 1 << target;
        }
    }
}
