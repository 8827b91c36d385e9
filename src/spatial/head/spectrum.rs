//! The spectra that a head is worked out in. Runs on the thread that loads one.

use super::RATE;
use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

const SIZE: usize = 512;
pub const BINS: usize = SIZE / 2 + 1;
pub const BIN_HZ: f32 = RATE / SIZE as f32;
/// Filters are short, so they are fitted at fewer frequencies.
pub const COARSE_SIZE: usize = 128;
pub const COARSE_BINS: usize = COARSE_SIZE / 2 + 1;
pub const COARSE_BIN_HZ: f32 = RATE / COARSE_SIZE as f32;

/// The natural logarithm of the gain in each bin.
pub type Levels = [f32; BINS];
pub type Coarse = [Complex32; COARSE_BINS];

/// What an ear does to the sound from one direction, without the delay.
#[derive(Clone)]
pub struct Response {
    fine: Vec<Complex32>,
    pub coarse: Coarse,
}

/// A real FFT and its inverse.
pub struct Transform {
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
}

impl Transform {
    pub fn new(size: usize) -> Self {
        let mut planner = RealFftPlanner::new();
        Self { forward: planner.plan_fft_forward(size), inverse: planner.plan_fft_inverse(size) }
    }

    /// The spectrum of `samples`, padded with silence.
    pub fn spectrum(&self, samples: &[f32]) -> Vec<Complex32> {
        let (mut input, mut output) = (self.forward.make_input_vec(), self.forward.make_output_vec());
        input[..samples.len()].copy_from_slice(samples);
        self.forward.process(&mut input, &mut output).expect("the plan made the buffers");
        output
    }

    pub fn coarse(&self, samples: &[f32]) -> Coarse {
        self.spectrum(samples).try_into().expect("the transform is of the coarse size")
    }

    pub fn samples(&self, spectrum: impl IntoIterator<Item = Complex32>) -> Vec<f32> {
        let mut output = self.inverse.make_output_vec();
        let mut input: Vec<_> = spectrum.into_iter().map(|bin| bin / output.len() as f32).collect();
        (input[0].im, input[output.len() / 2].im) = (0.0, 0.0);
        self.inverse.process(&mut input, &mut output).expect("the ends of the spectrum are real");
        output
    }
}

/// Fades the last `length` samples.
pub fn fade_out(samples: &mut [f32], length: usize) {
    for (step, sample) in samples.iter_mut().rev().take(length).enumerate() {
        *sample *= (FRAC_PI_2 * (step as f32 + 0.5) / length as f32).sin().powi(2);
    }
}

/// The responses with these levels that come soonest, found by folding the cepstrum.
pub fn minimum_phase(levels: &[Levels]) -> Vec<Response> {
    let (transform, short) = (Transform::new(SIZE), Transform::new(COARSE_SIZE));
    let response = |levels: &Levels| {
        let mut cepstrum = transform.samples(levels.iter().map(Complex32::from));
        cepstrum[1..SIZE / 2].iter_mut().for_each(|value| *value *= 2.0);
        let fine: Vec<_> = transform.spectrum(&cepstrum[..BINS]).into_iter().map(Complex32::exp).collect();
        let taps = &mut transform.samples(fine.iter().copied())[..COARSE_SIZE];
        fade_out(taps, COARSE_SIZE / 2);
        Response { coarse: short.coarse(taps), fine }
    };
    levels.iter().map(response).collect()
}

pub fn lag_of_pair(left: &Response, right: &Response) -> f32 {
    lag(&left.fine, &right.fine, BIN_HZ)
}

/// The seconds by which the left ear is late, in the band where hearing goes by that: the peak of the correlation.
pub fn lag(left: &[Complex32], right: &[Complex32], bin_hz: f32) -> f32 {
    const BAND_HZ: [f32; 2] = [200.0, 1500.0];
    const STEP: f32 = 25e-6;
    const REACH: usize = 48;
    let mut correlation = [0.0; 2 * REACH + 1];
    for bin in (BAND_HZ[0] / bin_hz).ceil() as usize..=(BAND_HZ[1] / bin_hz) as usize {
        let angle = TAU * bin as f32 * bin_hz * STEP;
        let turn = Complex32::cis(angle);
        let mut cross = left[bin] * right[bin].conj() * Complex32::cis(-angle * REACH as f32);
        for value in &mut correlation {
            *value += cross.re;
            cross *= turn;
        }
    }
    let peak = (1..2 * REACH).fold(REACH, |best, at| if correlation[at] > correlation[best] { at } else { best });
    let [before, at, after] = [correlation[peak - 1], correlation[peak], correlation[peak + 1]];
    let bend = before - 2.0 * at + after;
    let between = if bend < 0.0 { (0.5 * (before - after) / bend).clamp(-1.0, 1.0) } else { 0.0 };
    (peak as f32 - REACH as f32 + between) * STEP
}
