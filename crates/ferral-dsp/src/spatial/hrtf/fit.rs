//! Finds the few filters whose weighted sums come nearest to an ear's responses. Runs on the loading thread.
//!
//! This is alternating least squares: the best weights for the filters, then the best filters for the weights. An
//! error counts by its size next to the response, as hearing does, so the quiet side of the head is as true as the
//! loud. Above the band where phase tells direction, only levels are fitted.

use super::spectrum::{COARSE_BIN_HZ, COARSE_BINS, COARSE_SIZE, CoarseSpectrum, EarResponse, coarse};
use super::{FILTERS, FilterWeights, TAPS, grid};
use crate::kernels::Fft;
use num_complex::Complex32;

const ROUNDS: usize = 12;
/// The rounds that fit phase everywhere, so that neighbouring directions start alike and blend without dips.
const PHASE_ROUNDS: usize = 2;
/// The passes over the filters in each round.
const SWEEPS: usize = 8;
const PHASE_UP_TO_HZ: f32 = 1500.0;

/// A number for each pair of filters.
type Pairs = [[f32; FILTERS]; FILTERS];

/// The response that is to be fitted at one node of the grid.
struct FitTarget {
    response: CoarseSpectrum,
    /// The cost of an error in each bin.
    costs: [f32; COARSE_BINS],
}

/// An ear's shared filters, and their weights at each node.
pub fn basis(responses: &[EarResponse]) -> (Vec<[f32; TAPS]>, Box<[FilterWeights; grid::NODES]>) {
    let transform = Fft::new(COARSE_SIZE);
    let mut targets: Vec<FitTarget> = responses.iter().map(|response| FitTarget::new(response.coarse)).collect();
    // The first guess is the responses at scattered nodes.
    let guess = |index: usize| transform.samples(targets[index * 467 % grid::NODES].response);
    let mut filters: Vec<[f32; TAPS]> = (0..FILTERS).map(guess).map(|taps| first_taps(&taps)).collect();
    filters[0] = std::array::from_fn(|tap| f32::from(tap == 0));
    let mut spectra: Vec<CoarseSpectrum> = filters.iter().map(|taps| coarse(&transform, taps)).collect();
    let mut weights = best_weights(&targets, &spectra);
    for round in 0..ROUNDS {
        if round >= PHASE_ROUNDS {
            targets.iter_mut().zip(weights.iter()).for_each(|(target, weights)| target.take_phase(weights, &spectra));
        }
        improve_filters(&targets, &weights[..], &mut filters, &mut spectra, &transform);
        weights = best_weights(&targets, &spectra);
    }
    (filters, weights)
}

fn first_taps(samples: &[f32]) -> [f32; TAPS] {
    std::array::from_fn(|tap| samples[tap])
}

impl FitTarget {
    fn new(response: CoarseSpectrum) -> Self {
        let power = response.map(|bin| bin.norm_sqr());
        let floor = 1e-3 * power.iter().sum::<f32>() / COARSE_BINS as f32;
        let costs = std::array::from_fn(|bin| {
            // A notch narrower than a third of an octave is not worth chasing.
            let band = &power[bin - bin / 9..(bin + bin / 9 + 1).min(COARSE_BINS)];
            let hertz = bin as f32 * COARSE_BIN_HZ;
            let importance = if hertz > 15_000.0 { 0.15 } else { 1.0 } / (1.0 + hertz / 700.0);
            importance / (band.iter().sum::<f32>() / band.len() as f32 + floor)
        });
        Self { response, costs }
    }

    /// Keeps the level of the treble, but takes the phase that the fit has come to.
    fn take_phase(&mut self, weights: &FilterWeights, spectra: &[CoarseSpectrum]) {
        for bin in (PHASE_UP_TO_HZ / COARSE_BIN_HZ) as usize + 1..COARSE_BINS {
            let fitted: Complex32 = spectra.iter().zip(weights.0).map(|(filter, weight)| filter[bin] * weight).sum();
            if fitted.norm_sqr().is_normal() {
                self.response[bin] = fitted * (self.response[bin].norm_sqr() / fitted.norm_sqr()).sqrt();
            }
        }
    }
}

fn add_scaled(sums: &mut Pairs, pairs: &Pairs, factor: f32) {
    sums.as_flattened_mut().iter_mut().zip(pairs.as_flattened()).for_each(|(sum, pair)| *sum += factor * pair);
}

fn pairs(product: impl Fn(usize, usize) -> f32) -> Pairs {
    std::array::from_fn(|row| std::array::from_fn(|column| product(row, column)))
}

/// Solves the normal equations at each node, for filters with these `spectra`.
fn best_weights(targets: &[FitTarget], spectra: &[CoarseSpectrum]) -> Box<[FilterWeights; grid::NODES]> {
    let overlap = |bin: usize| pairs(|a, b| (spectra[a][bin] * spectra[b][bin].conj()).re);
    let overlaps: Vec<Pairs> = (0..COARSE_BINS).map(overlap).collect();
    grid::table(|node| {
        let FitTarget { response, costs } = &targets[node];
        let mut matrix = [[0.0; FILTERS]; FILTERS];
        let mut wanted = [0.0; FILTERS];
        for (bin, overlap) in overlaps.iter().enumerate() {
            add_scaled(&mut matrix, overlap, costs[bin]);
            let target = response[bin].conj() * costs[bin];
            wanted.iter_mut().zip(spectra).for_each(|(sum, filter)| *sum += (filter[bin] * target).re);
        }
        FilterWeights(Cholesky::new(|row, column| matrix[row][column]).solve(wanted))
    })
}

/// Makes each filter but the first, in turn, the best one of its length for the weights and the other filters.
fn improve_filters(
    targets: &[FitTarget],
    weights: &[FilterWeights],
    filters: &mut [[f32; TAPS]],
    spectra: &mut [CoarseSpectrum],
    transform: &Fft,
) {
    let mut overlaps = vec![[[0.0; FILTERS]; FILTERS]; COARSE_BINS];
    let mut wanted = vec![[Complex32::ZERO; FILTERS]; COARSE_BINS];
    for (FitTarget { response, costs }, FilterWeights(weights)) in targets.iter().zip(weights) {
        let products = pairs(|a, b| weights[a] * weights[b]);
        for bin in 0..COARSE_BINS {
            add_scaled(&mut overlaps[bin], &products, costs[bin]);
            wanted[bin].iter_mut().zip(weights).for_each(|(sum, weight)| *sum += response[bin] * (costs[bin] * weight));
        }
    }
    let system = |filter: usize| {
        let correlation = transform.samples(overlaps.iter().map(|overlap| overlap[filter][filter].into()));
        Cholesky::<TAPS>::new(|row, column| correlation[row.abs_diff(column)])
    };
    let systems: Vec<_> = (0..FILTERS).map(system).collect();
    for filter in (0..SWEEPS).flat_map(|_| 1..FILTERS) {
        let missing = (0..COARSE_BINS).map(|bin| {
            let others = (0..FILTERS).filter(|other| *other != filter);
            wanted[bin][filter]
                - others.map(|other| spectra[other][bin] * overlaps[bin][filter][other]).sum::<Complex32>()
        });
        filters[filter] = systems[filter].solve(first_taps(&transform.samples(missing)));
        spectra[filter] = coarse(transform, &filters[filter]);
    }
}

/// The lower factor of a symmetric matrix.
struct Cholesky<const N: usize>(Box<[[f64; N]; N]>);

impl<const N: usize> Cholesky<N> {
    /// A little is added to the diagonal, so that a simple HRTF, which needs fewer filters, still has one answer.
    fn new(entry: impl Fn(usize, usize) -> f32) -> Self {
        let ridge = 1e-5 * (0..N).map(|row| f64::from(entry(row, row))).sum::<f64>() / N as f64 + 1e-20;
        let mut lower: Box<[_; N]> = crate::kernels::boxed_array([0.0; N]);
        for row in 0..N {
            for column in 0..=row {
                let known: f64 = (0..column).map(|inner| lower[row][inner] * lower[column][inner]).sum();
                let rest = f64::from(entry(row, column)) - known;
                lower[row][column] =
                    if row == column { (rest.max(0.0) + ridge).sqrt() } else { rest / lower[column][column] };
            }
        }
        Self(lower)
    }

    fn solve(&self, wanted: [f32; N]) -> [f32; N] {
        let lower = &self.0;
        let mut values = wanted.map(f64::from);
        for row in 0..N {
            let known: f64 = (0..row).map(|column| lower[row][column] * values[column]).sum();
            values[row] = (values[row] - known) / lower[row][row];
        }
        for row in (0..N).rev() {
            let known: f64 = (row + 1..N).map(|column| lower[column][row] * values[column]).sum();
            values[row] = (values[row] - known) / lower[row][row];
        }
        values.map(|value| value as f32)
    }
}
