//! The real FFT and its inverse. Plans are made on calling threads; only an `FftWorkspace` may run on the mixer's.

use super::MAX_LANES;
use num_complex::Complex32;
use phastft::options::Options;
use phastft::planner::PlannerR2c32;

/// Transforms `size` samples, a power of two from 4 up, to and from half as many bins and one more.
pub struct Fft {
    size: usize,
    plan: PlannerR2c32,
}

impl Fft {
    pub fn new(size: usize) -> Self {
        Self { size, plan: PlannerR2c32::new(size) }
    }

    fn bins(&self) -> usize {
        self.size / 2 + 1
    }

    /// The spectrum of `samples`, padded with silence.
    pub fn spectrum(&self, samples: &[f32]) -> Vec<Complex32> {
        let mut padded = vec![0.0; self.size];
        padded[..samples.len()].copy_from_slice(samples);
        let mut real = vec![0.0; self.bins()];
        let mut imaginary = vec![0.0; self.bins()];
        self.forward(&padded, &mut real, &mut imaginary);
        real.into_iter().zip(imaginary).map(|(re, im)| Complex32::new(re, im)).collect()
    }

    /// The inverse of [`Self::spectrum`].
    pub fn samples(&self, spectrum: impl IntoIterator<Item = Complex32>) -> Vec<f32> {
        let (real, mut imaginary): (Vec<f32>, Vec<f32>) = spectrum.into_iter().map(|bin| (bin.re, bin.im)).unzip();
        let mut samples = vec![0.0; self.size];
        self.inverse(&real, &mut imaginary, &mut samples, &mut vec![0.0; self.size]);
        samples
    }

    fn forward(&self, samples: &[f32], real: &mut [f32], imaginary: &mut [f32]) {
        let (real, imaginary) = (&mut real[..self.bins()], &mut imaginary[..self.bins()]);
        phastft::r2c_fft_f32_with_planner_and_opts(samples, real, imaginary, &self.plan, &Options::default());
    }

    fn inverse(&self, real: &[f32], imaginary: &mut [f32], samples: &mut [f32], scratch: &mut [f32]) {
        let (real, imaginary) = (&real[..self.bins()], &mut imaginary[..self.bins()]);
        // A real signal has no imaginary part at 0 Hz or at half the rate.
        imaginary[0] = 0.0;
        imaginary[self.size / 2] = 0.0;
        let (first, second) = scratch.split_at_mut(self.size / 2);
        let options = Options::default();
        phastft::c2r_fft_f32_with_planner_and_opts(real, imaginary, samples, &self.plan, &options, first, second);
    }
}

/// An FFT with buffers of its own, so that it never allocates. Analysis and then synthesis gives the same samples.
pub struct FftWorkspace {
    pub samples: Box<[f32]>,
    /// The two parts of each bin of the spectrum, padded with zeros to whole vectors.
    pub real: Box<[f32]>,
    pub imaginary: Box<[f32]>,
    scratch: Box<[f32]>,
    fft: Fft,
}

impl FftWorkspace {
    pub fn new(size: usize) -> Self {
        let fft = Fft::new(size);
        let zeros = |count: usize| vec![0.0; count].into_boxed_slice();
        let padded = fft.bins().next_multiple_of(MAX_LANES);
        Self { samples: zeros(size), real: zeros(padded), imaginary: zeros(padded), scratch: zeros(size), fft }
    }

    pub fn bins(&self) -> usize {
        self.fft.bins()
    }

    /// From `samples` to `real` and `imaginary`.
    pub fn analyse(&mut self) {
        self.fft.forward(&self.samples, &mut self.real, &mut self.imaginary);
    }

    /// From `real` and `imaginary` to `samples`.
    pub fn synthesise(&mut self) {
        self.fft.inverse(&self.real, &mut self.imaginary, &mut self.samples, &mut self.scratch);
    }
}
