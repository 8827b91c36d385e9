//! Four band-passes in parallel, on each of eight signals. Run by the mixer.
//!
//! They are state-variable filters, whose states keep their meaning when the design changes.

use super::across::each_frame;
use super::{Block, Corner, denormals, level};
use crate::dispatch;
use fearless_simd::{f32x8, prelude::*};
use std::ops::Range;

/// One filter of each signal.
#[derive(Clone, Copy, Default)]
struct BandPass {
    /// What the first state adds to the band, and what the input less the second state does.
    from_state: [f32; 8],
    from_input: [f32; 8],
    /// What the band adds to the second state, and to the output.
    to_state: [f32; 8],
    to_output: [f32; 8],
    states: [[f32; 8]; 2],
}

/// Silent until it is tuned.
#[derive(Clone, Copy, Default)]
pub struct Formants([BandPass; 4]);

impl Formants {
    /// Gives one `formant` of these `signals` a `gain` at its `centre`, and keeps its states.
    pub fn tune(&mut self, signals: Range<usize>, formant: usize, Corner(centre): Corner, damping: f64, gain: f32) {
        let filter = &mut self.0[formant];
        let scale = (1.0 + centre * (centre + damping)).recip();
        for signal in signals {
            filter.from_state[signal] = scale as f32;
            filter.from_input[signal] = (centre * scale) as f32;
            filter.to_state[signal] = (2.0 * centre) as f32;
            filter.to_output[signal] = damping as f32 * gain;
        }
    }

    /// Replaces each signal by the sum of its four bands.
    #[inline(never)]
    pub fn run(&mut self, signals: &mut [Block; 8], frames: usize) {
        dispatch!(narrow level(), simd => self.run_with(simd, signals, frames));
    }

    #[inline(always)]
    fn run_with<S: Simd>(&mut self, simd: S, signals: &mut [Block; 8], frames: usize) {
        let zero = f32x8::splat(simd, 0.0);
        let mut states = [[zero; 2]; 4];
        for (states, BandPass { states: [first, second], .. }) in states.iter_mut().zip(&self.0) {
            *states = [f32x8::load_array_ref(simd, first), f32x8::load_array_ref(simd, second)];
        }
        each_frame(
            simd,
            signals,
            frames,
            #[inline(always)]
            |input| {
                let mut sum = zero;
                for (filter, [first, second]) in self.0.iter().zip(&mut states) {
                    let held = *first * f32x8::load_array_ref(simd, &filter.from_state);
                    let band = (input - *second).mul_add(filter.from_input, held);
                    *first = band.mul_sub(2.0, *first);
                    *second = band.mul_add(filter.to_state, *second);
                    sum = band.mul_add(filter.to_output, sum);
                }
                sum
            },
        );
        for (states, filter) in states.into_iter().zip(&mut self.0) {
            let [first, second] = denormals::flush_pair(states);
            filter.states = [first.to_array(), second.to_array()];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::{BLOCK, Section, StateVariableFilter};

    #[test]
    fn each_signal_is_the_sum_of_its_band_passes() {
        let design = |signal: usize, formant: usize| {
            (Corner::from(0.004 * (1 + signal + 9 * formant) as f32), 1.0 + formant as f32)
        };
        let input =
            |signal: usize| Block(std::array::from_fn(|frame| ((frame * frame + signal) % 23) as f32 / 23.0 - 0.5));
        let mut formants = Formants::default();
        for (signal, formant) in (0..8).flat_map(|signal| (0..4).map(move |formant| (signal, formant))) {
            let (centre, gain) = design(signal, formant);
            formants.tune(signal..signal + 1, formant, centre, 0.2, gain);
        }
        let mut signals = std::array::from_fn(input);
        formants.run(&mut signals, BLOCK - 1);
        for (signal, heard) in signals.iter().enumerate() {
            let bands: [_; 4] = std::array::from_fn(|formant| {
                let ((centre, gain), mut filter, mut band) =
                    (design(signal, formant), StateVariableFilter::default(), [Block::SILENT]);
                filter.tune(Section::band_pass(centre, 0.2).scaled(gain));
                filter.run(&[input(signal)], &mut band, 0..BLOCK);
                band
            });
            for frame in 0..BLOCK - 1 {
                assert!((heard[frame] - bands.iter().map(|[band]| band[frame]).sum::<f32>()).abs() < 1e-5);
            }
        }
    }
}
