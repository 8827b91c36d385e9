//! An HRTF on the buses of one output. Built on a calling thread and used on the mixer's.
//!
//! The buses are one for each filter of the left ear, the same for the right, and then one for each field filter.

use super::grid::GridCell;
use super::{FIELD_FILTERS, FIELD_ORDERS, FIELD_TAPS, FILTERS, Hrtf, RATE};
use crate::spatial::ambisonics::{self, Harmonics};
use crate::spatial::{Gains, Vec3};
use std::f32::consts::PI;
use std::sync::Arc;

pub const BUSES: usize = 2 * FILTERS + FIELD_FILTERS;

/// The longest delay that a voice can hold, in frames.
const LONGEST_DELAY: f32 = 196.0;
/// Half the length of the windowed sinc that resamples an HRTF's filters, in frames of the lower rate.
const REACH: f32 = 8.0;

pub struct Headphones {
    hrtf: Arc<Hrtf>,
    rate: f32,
    first_bus: usize,
}

/// How one bus reaches the left and the right ear.
pub struct Convolution {
    pub bus: usize,
    pub taps: [Vec<f32>; 2],
}

impl Headphones {
    pub fn new(hrtf: Arc<Hrtf>, rate: u32, first_bus: usize) -> Self {
        Self { hrtf, rate: rate as f32, first_bus }
    }

    pub(in crate::spatial) fn ears(&self) -> [u64; 2] {
        [0, FILTERS].map(|ear| ((1 << FILTERS) - 1) << (self.first_bus + ear))
    }

    /// The gains at the ears of a sound in the middle of the head.
    #[inline(always)]
    pub(in crate::spatial) fn centred(&self) -> [f32; 2] {
        [self.hrtf.level; 2]
    }

    /// Pans a sound into `gains`, which must be clear. As `focus` falls from 1 to 0, it turns into the plain sound
    /// with the gains `plain` at the ears.
    #[inline]
    pub fn pan(&self, direction: Vec3, focus: f32, plain: [f32; 2], gain: f32, gains: &mut Gains) {
        let cell = GridCell::around(direction);
        let [p, q, r] = cell.shares;
        let weight = focus * gain;
        let buses = gains.values[self.first_bus..][..2 * FILTERS].as_chunks_mut::<FILTERS>().0;
        for (ear, cell) in [cell.mirrored(), cell].into_iter().enumerate() {
            let [a, b, c] = cell.corners(&self.hrtf.ears[ear].weights);
            let mut blend = [0.0; FILTERS];
            for (filter, blend) in blend.iter_mut().enumerate() {
                *blend = a.0[filter] * (p * weight) + b.0[filter] * (q * weight) + c.0[filter] * (r * weight);
            }
            buses[ear] = blend;
            if focus < 1.0 {
                buses[ear][0] += plain[ear] * (gain - weight);
            }
        }
        gains.mask = ((1 << (2 * FILTERS)) - 1) << self.first_bus;
        let [a, b, c] = cell.corners(&self.hrtf.itds);
        let itd = ((a * p + b * q + c * r) * (focus * self.rate)).clamp(-LONGEST_DELAY, LONGEST_DELAY);
        gains.delays = [itd.max(0.0), (-itd).max(0.0)];
    }

    /// Adds part of a field that was recorded at `order`.
    pub(in crate::spatial) fn decode(&self, field: &Harmonics, order: usize, gain: f32, gains: &mut Gains) {
        let skipped = if order > FIELD_ORDERS[0] { ambisonics::components(FIELD_ORDERS[0]) } else { 0 };
        gains.add_from(self.first_bus + 2 * FILTERS + skipped, &field[..ambisonics::components(order)], gain);
    }

    /// The frames by which the filters are late at this rate.
    pub fn latency(&self) -> usize {
        if self.rate == RATE { 0 } else { (REACH * (self.rate / RATE).max(1.0)).ceil() as usize }
    }

    /// The filters of each ear's own buses, at this output's rate.
    pub fn ear_filters(&self) -> [[Vec<f32>; FILTERS]; 2] {
        let at_rate = self.rate_conversion();
        self.hrtf.ears.each_ref().map(|ear| std::array::from_fn(|filter| at_rate(&ear.filters[filter])))
    }

    /// The filters from each bus of a sound field to the ears, at this output's rate.
    pub fn convolutions(&self) -> Vec<Convolution> {
        let [left, right] = &self.hrtf.ears;
        let at_rate = self.rate_conversion();
        let components = FIELD_ORDERS.into_iter().flat_map(|order| 0..ambisonics::components(order));
        let convolution = |(index, component): (usize, usize)| {
            // The left ear is kept as its mirror image.
            let sign = if ambisonics::is_lateral(component) { -1.0 } else { 1.0 };
            let taps = [at_rate(&left.fields[index].map(|tap| tap * sign)), at_rate(&right.fields[index])];
            Convolution { bus: self.first_bus + 2 * FILTERS + index, taps }
        };
        components.enumerate().map(convolution).collect()
    }

    /// Takes a filter from the HRTF's rate to this output's.
    fn rate_conversion(&self) -> impl Fn(&[f32]) -> Vec<f32> {
        let multiple = self.rate_multiple();
        let kernel = if multiple.is_some() { None } else { self.resampling(FIELD_TAPS) };
        move |taps| {
            let taps = &taps[..taps.iter().rposition(|tap| *tap != 0.0).map_or(0, |last| last + 1)];
            match (&kernel, multiple) {
                (_, Some(multiple)) => spaced(taps, multiple),
                (Some(kernel), None) => resampled(taps, kernel),
                (None, None) => taps.to_vec(),
            }
        }
    }

    /// The interpolation filter for each ear's total, if the output's rate is a multiple of the HRTF's. The HRTF's
    /// filters are then only spaced out with zeros, which cost nothing, and this fills the gaps once for all of them.
    pub fn interpolator(&self) -> Option<Vec<f32>> {
        self.rate_multiple()?;
        Some(resampled(&[1.0], &self.resampling(1)?))
    }

    fn rate_multiple(&self) -> Option<usize> {
        [2, 4, 8].into_iter().find(|&multiple| self.rate == multiple as f32 * RATE)
    }

    /// The matrix that resamples a filter of `length` taps, or `None` at the HRTF's own rate. It has a row for each new
    /// tap: the index of the first old tap that it is made from, and the weights from there on.
    fn resampling(&self, length: usize) -> Option<Vec<(usize, Vec<f32>)>> {
        let ratio = self.rate / RATE;
        let lead = self.latency();
        let band = ratio.min(1.0);
        let row = |tap: usize| {
            let time = (tap as f32 - lead as f32) / ratio;
            let first = (time - REACH / band).ceil().max(0.0) as usize;
            let weight = |source: usize| {
                let angle = PI * band * (time - source as f32);
                let sinc = if angle.abs() < 1e-4 { 1.0 } else { angle.sin() / angle };
                sinc * (0.5 + 0.5 * (angle / REACH).cos()) * band / ratio
            };
            (first, (first..=(time + REACH / band) as usize).map(weight).collect())
        };
        (lead > 0).then(|| (0..).map(row).take_while(|(first, _)| *first < length).collect())
    }
}

/// `taps` at another rate, by a kernel from `Headphones::resampling`.
fn resampled(taps: &[f32], kernel: &[(usize, Vec<f32>)]) -> Vec<f32> {
    let rows = kernel.iter().take_while(|(first, _)| *first < taps.len());
    rows.map(|(first, row)| row.iter().zip(&taps[*first..]).map(|(a, b)| a * b).sum()).collect()
}

/// `taps` at every `spacing`th place, with zeros between.
fn spaced(taps: &[f32], spacing: usize) -> Vec<f32> {
    (0..taps.len() * spacing).map(|at| if at.is_multiple_of(spacing) { taps[at / spacing] } else { 0.0 }).collect()
}
