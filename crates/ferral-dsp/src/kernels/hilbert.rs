//! Shifts four signals a quarter turn against four others, at every audible frequency and with no latency. Run by the
//! mixer.

use super::across::each_frame;
use super::{Block, Corner, denormals, level};
use crate::dispatch;
use fearless_simd::{f32x8, prelude::*};

/// The first-order all-passes in each of the two chains. With ten, the unwanted sideband is about 75 dB down.
const STAGES: usize = 10;
/// The band that is served, in hertz.
const BAND: [f32; 2] = [20.0, 20_000.0];

/// The first four lanes are the leading chain, and the last four the lagging one.
#[derive(Clone, Copy)]
pub struct Hilbert {
    /// The `a` of each stage's y = a (x - y1) + x1.
    coefficients: [[f32; 8]; STAGES],
    /// The last input, then the last output of each stage.
    memory: [[f32; 8]; STAGES + 1],
}

impl Hilbert {
    pub fn new(rate: f32) -> Self {
        const CORNERS: usize = 2 * STAGES;
        let [Corner(low), Corner(high)] = BAND.map(|hertz| Corner::from(hertz / rate));
        // The equal-ripple corners are evenly spaced values of Jacobi's sc function. For a band this wide that is
        // the hyperbolic sine in the lower half, which the upper half mirrors. The chains take them by turns.
        let lower = |n: usize| low * ((4.0 * high / low).ln() * (n as f64 + 0.5) / CORNERS as f64).sinh();
        let corner = |n: usize| if n < CORNERS / 2 { lower(n) } else { low * high / lower(CORNERS - 1 - n) };
        let coefficients = std::array::from_fn(|stage| {
            let [lagging, leading] = [corner(2 * stage), corner(2 * stage + 1)].map(|c| ((c - 1.0) / (c + 1.0)) as f32);
            std::array::from_fn(|lane| if lane < 4 { leading } else { lagging })
        });
        Self { coefficients, memory: [[0.0; _]; _] }
    }

    /// Delays all eight by the same phase, and the last four by a quarter turn more: a cosine there becomes a sine.
    #[inline(never)]
    pub fn run(&mut self, signals: &mut [Block; 8], frames: usize) {
        dispatch!(narrow level(), simd => self.run_with(simd, signals, frames));
    }

    #[inline(always)]
    fn run_with<S: Simd>(&mut self, simd: S, signals: &mut [Block; 8], frames: usize) {
        let mut memory = [f32x8::splat(simd, 0.0); STAGES + 1];
        for (vector, row) in memory.iter_mut().zip(&self.memory) {
            *vector = f32x8::load_array_ref(simd, row);
        }
        each_frame(
            simd,
            signals,
            frames,
            #[inline(always)]
            |mut frame| {
                for stage in 0..STAGES {
                    let last_input = std::mem::replace(&mut memory[stage], frame);
                    frame = (frame - memory[stage + 1]).mul_add(self.coefficients[stage], last_input);
                }
                memory[STAGES] = frame;
                frame
            },
        );
        for (vector, row) in memory.into_iter().zip(&mut self.memory) {
            denormals::flush_lanes(vector).store_array(row);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_turns_forward_on_a_circle() {
        const FRAMES: usize = 511;
        for (rate, hertz) in [(48e3, 40.0), (48e3, 1000.0), (48e3, 19_000.0), (8000.0, 3000.0), (192e3, 40.0)] {
            let mut hilbert = Hilbert::new(rate as f32);
            let mut signals = [Block::SILENT; 8];
            for block in 0..rate as usize / 240 {
                let wave = |n| (std::f64::consts::TAU * hertz / rate * (block * FRAMES + n) as f64).cos() as f32;
                signals.fill(Block(std::array::from_fn(wave)));
                hilbert.run(&mut signals, FRAMES);
            }
            for (x, y) in signals[..4].iter().zip(&signals[4..]) {
                for n in 1..FRAMES {
                    assert!((x[n].hypot(y[n]) - 1.0).abs() < 1e-3, "{hertz} Hz has radius {}", x[n].hypot(y[n]));
                    assert!(x[n - 1] * y[n] > y[n - 1] * x[n], "{hertz} Hz turns backward");
                }
            }
        }
    }
}
