//! Two copies of a sound a quarter turn apart at every audible frequency, with no latency. Run by the mixer.

use super::{Block, Corner, Recursion, Section};

/// The sections in each of the two all-pass chains. With five, the unwanted sideband is about 75 dB down.
const SECTIONS: usize = 5;
/// The band that is served, in hertz.
const BAND: [f32; 2] = [20.0, 20_000.0];

type Chain<const CHANNELS: usize> = [Recursion<CHANNELS>; SECTIONS];

#[derive(Clone, Copy, Default)]
pub struct Hilbert<const CHANNELS: usize> {
    chains: [Chain<CHANNELS>; 2],
}

impl<const CHANNELS: usize> Hilbert<CHANNELS> {
    pub fn new(rate: f32) -> Self {
        let mut hilbert = Self::default();
        hilbert.tune(rate);
        hilbert
    }

    /// It is silent until this is called.
    pub fn tune(&mut self, rate: f32) {
        const CORNERS: usize = 4 * SECTIONS;
        let [Corner(low), Corner(high)] = BAND.map(|hertz| Corner::from(hertz / rate));
        // The equal-ripple corners are evenly spaced values of Jacobi's sc function. For a band this wide that is
        // the hyperbolic sine in the lower half, which the upper half mirrors.
        let lower = |n: usize| low * ((4.0 * high / low).ln() * (n as f64 + 0.5) / CORNERS as f64).sinh();
        let corner = |n: usize| Corner(if n < CORNERS / 2 { lower(n) } else { low * high / lower(CORNERS - 1 - n) });
        for (chain, first) in self.chains.iter_mut().zip([1, 0]) {
            for (n, filter) in chain.iter_mut().enumerate() {
                filter.tune(Section::all_pass(corner(4 * n + first), corner(4 * n + first + 2)));
            }
        }
    }

    /// A cosine in `sound` becomes a cosine there and a sine in `lagging`, both late by the same phase. `spare` is
    /// overwritten.
    pub fn split(
        &mut self,
        sound: &mut [Block; CHANNELS],
        lagging: &mut [Block; CHANNELS],
        spare: &mut [Block; CHANNELS],
        frames: usize,
    ) {
        let [leading_chain, lagging_chain] = &mut self.chains;
        lagging_chain[0].run(sound, lagging, 0..frames);
        Self::finish(lagging_chain, lagging, spare, frames);
        Self::run(leading_chain, sound, spare, frames);
    }

    /// The same for two different sounds: `lagging` falls a quarter turn behind `sound`.
    pub fn skew(
        &mut self,
        sound: &mut [Block; CHANNELS],
        lagging: &mut [Block; CHANNELS],
        spare: &mut [Block; CHANNELS],
        frames: usize,
    ) {
        for (chain, sound) in self.chains.iter_mut().zip([sound, lagging]) {
            Self::run(chain, sound, spare, frames);
        }
    }

    fn run(chain: &mut Chain<CHANNELS>, sound: &mut [Block; CHANNELS], spare: &mut [Block; CHANNELS], frames: usize) {
        chain[0].run(sound, spare, 0..frames);
        sound.swap_with_slice(spare);
        Self::finish(chain, sound, spare, frames);
    }

    /// Runs all but the first section, in place.
    fn finish(
        chain: &mut Chain<CHANNELS>,
        sound: &mut [Block; CHANNELS],
        spare: &mut [Block; CHANNELS],
        frames: usize,
    ) {
        for [there, back] in chain[1..].as_chunks_mut().0 {
            there.run(sound, spare, 0..frames);
            back.run(spare, sound, 0..frames);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::BLOCK;

    #[test]
    fn a_tone_turns_forward_on_a_circle() {
        for (rate, hertz) in [(48_000.0, 40.0), (48_000.0, 1000.0), (48_000.0, 19_000.0), (8000.0, 3000.0)] {
            let mut hilbert = Hilbert::new(rate as f32);
            let [mut cosine, mut sine, mut spare] = [const { [Block::SILENT] }; 3];
            for block in 0..200 {
                let wave = |n| (std::f64::consts::TAU * hertz / rate * (block * BLOCK + n) as f64).cos() as f32;
                cosine = [Block(std::array::from_fn(wave))];
                hilbert.split(&mut cosine, &mut sine, &mut spare, BLOCK);
            }
            let ([x], [y]) = (cosine, sine);
            for n in 1..BLOCK {
                assert!((x[n].hypot(y[n]) - 1.0).abs() < 1e-3, "{hertz} Hz has radius {}", x[n].hypot(y[n]));
                assert!(x[n - 1] * y[n] > y[n - 1] * x[n], "{hertz} Hz turns backward");
            }
        }
    }
}
