//! The spectra that an HRTF is worked out in. Runs on the thread that loads one.

use super::RATE;
use crate::kernels::Fft;
use num_complex::Complex32;
use std::f32::consts::{FRAC_PI_2, TAU};

const SIZE: usize = 512;
pub const BINS: usize = SIZE / 2 + 1;
pub const BIN_HZ: f32 = RATE / SIZE as f32;
/// Filters are short, so they are fitted at fewer frequencies.
pub const COARSE_SIZE: usize = 128;
pub const COARSE_BINS: usize = COARSE_SIZE / 2 + 1;
pub const COARSE_BIN_HZ: f32 = RATE / COARSE_SIZE as f32;

/// The natural logarithm of the gain in each bin.
pub type LogSpectrum = [f32; BINS];
pub type CoarseSpectrum = [Complex32; COARSE_BINS];

/// What an ear does to the sound from one direction, without the delay.
#[derive(Clone)]
pub struct EarResponse {
    pub fine: Vec<Complex32>,
    pub coarse: CoarseSpectrum,
}

/// The spectrum of a filter, by a transform of `COARSE_SIZE`.
pub fn coarse(transform: &Fft, taps: &[f32]) -> CoarseSpectrum {
    transform.spectrum(taps).try_into().expect("the transform is of the coarse size")
}

/// Fades the last `length` samples.
pub fn fade_out(samples: &mut [f32], length: usize) {
    for (step, sample) in samples.iter_mut().rev().take(length).enumerate() {
        *sample *= (FRAC_PI_2 * (step as f32 + 0.5) / length as f32).sin().powi(2);
    }
}

/// The minimum-phase responses that have these levels, found by folding the cepstrum.
pub fn minimum_phase(levels: &[LogSpectrum]) -> Vec<EarResponse> {
    let transform = Fft::new(SIZE);
    let short = Fft::new(COARSE_SIZE);
    let response = |levels: &LogSpectrum| {
        let mut cepstrum = transform.samples(levels.iter().map(Complex32::from));
        cepstrum[1..SIZE / 2].iter_mut().for_each(|value| *value *= 2.0);
        let fine: Vec<_> = transform.spectrum(&cepstrum[..BINS]).into_iter().map(Complex32::exp).collect();
        let taps = &mut transform.samples(fine.iter().copied())[..COARSE_SIZE];
        fade_out(taps, COARSE_SIZE / 2);
        EarResponse { coarse: coarse(&short, taps), fine }
    };
    levels.iter().map(response).collect()
}

/// Finds the ITD as the peak of the two ears' cross-correlation, in the band where hearing takes direction from it.
pub struct ItdEstimator {
    first_bin: usize,
    /// The cosines and sines of each bin at each lag that is tried.
    waves: Vec<[[f32; Self::LAGS]; 2]>,
}

impl ItdEstimator {
    const BAND_HZ: [f32; 2] = [200.0, 1500.0];
    /// The seconds between the lags that are tried, and how many there are each way.
    const STEP: f32 = 25e-6;
    const REACH: usize = 48;
    const LAGS: usize = 2 * Self::REACH + 1;

    pub fn new(bin_hz: f32) -> Self {
        let first_bin = (Self::BAND_HZ[0] / bin_hz).ceil() as usize;
        let angle = |bin: usize, lag: usize| TAU * bin as f32 * bin_hz * Self::STEP * (lag as f32 - Self::REACH as f32);
        let waves = |bin| [f32::cos, f32::sin].map(|wave| std::array::from_fn(|lag| wave(angle(bin, lag))));
        Self { first_bin, waves: (first_bin..=(Self::BAND_HZ[1] / bin_hz) as usize).map(waves).collect() }
    }

    /// The seconds by which the left ear is late.
    pub fn itd(&self, left: &[Complex32], right: &[Complex32]) -> f32 {
        let mut sums = [0.0; Self::LAGS];
        for (bin, [cosines, sines]) in (self.first_bin..).zip(&self.waves) {
            let cross = left[bin] * right[bin].conj();
            for lag in 0..Self::LAGS {
                sums[lag] += cross.re * cosines[lag] - cross.im * sines[lag];
            }
        }
        let peak = (1..Self::LAGS - 1).fold(Self::REACH, |best, at| if sums[at] > sums[best] { at } else { best });
        // A parabola through the three sums round the peak places it between two lags.
        let [before, at, after] = [sums[peak - 1], sums[peak], sums[peak + 1]];
        let bend = before - 2.0 * at + after;
        let between = if bend < 0.0 { (0.5 * (before - after) / bend).clamp(-1.0, 1.0) } else { 0.0 };
        (peak as f32 - Self::REACH as f32 + between) * Self::STEP
    }
}
