//! The real FFT and its inverse. Plans are made on calling threads; only an `FftWorkspace` may run on the mixer's.

use super::LANES;
use num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use std::sync::Arc;

/// Transforms of an even number of samples, to and from half as many bins and one more.
pub struct Fft {
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
}

impl Fft {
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

    /// The way back.
    pub fn samples(&self, spectrum: impl IntoIterator<Item = Complex32>) -> Vec<f32> {
        let mut output = self.inverse.make_output_vec();
        let mut input: Vec<_> = spectrum.into_iter().map(|bin| bin / output.len() as f32).collect();
        self.invert(&mut input, &mut output, &mut self.inverse.make_scratch_vec());
        output
    }

    fn invert(&self, spectrum: &mut [Complex32], samples: &mut [f32], scratch: &mut [Complex32]) {
        (spectrum[0].im, spectrum[spectrum.len() - 1].im) = (0.0, 0.0);
        self.inverse
            .process_with_scratch(spectrum, samples, scratch)
            .expect("the lengths match, and the ends are real");
    }
}

/// An FFT with buffers of its own, so that it never allocates. Each way spoils its input, and there and back
/// multiplies by the size.
pub struct FftWorkspace {
    pub samples: Box<[f32]>,
    /// Padded with zeros to whole vectors.
    pub spectrum: Box<[Complex32]>,
    scratch: Box<[Complex32]>,
    fft: Fft,
}

impl FftWorkspace {
    pub fn new(size: usize) -> Self {
        let fft = Fft::new(size);
        let scratch = vec![Complex32::ZERO; fft.forward.get_scratch_len().max(fft.inverse.get_scratch_len())].into();
        let spectrum = vec![Complex32::ZERO; fft.forward.complex_len().next_multiple_of(LANES)].into();
        Self { samples: vec![0.0; size].into(), spectrum, scratch, fft }
    }

    pub fn bins(&self) -> usize {
        self.samples.len() / 2 + 1
    }

    /// From `samples` to `spectrum`.
    pub fn analyse(&mut self) {
        let bins = self.bins();
        let Self { samples, spectrum, scratch, fft } = self;
        fft.forward.process_with_scratch(samples, &mut spectrum[..bins], scratch).expect("the lengths match");
    }

    /// From `spectrum` to `samples`.
    pub fn synthesise(&mut self) {
        let bins = self.bins();
        self.fft.invert(&mut self.spectrum[..bins], &mut self.samples, &mut self.scratch);
    }
}
