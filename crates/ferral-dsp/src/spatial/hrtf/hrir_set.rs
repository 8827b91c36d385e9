//! From measurements in any directions and at any rate to levels and ITDs on the grid. Runs on the loading thread.

use super::spectrum::{BIN_HZ, BINS, ItdEstimator, LogSpectrum};
use super::{HrtfError, LEVEL, grid};
use crate::kernels::Fft;
use crate::spatial::Vec3;
use std::collections::BTreeSet;
use std::f32::consts::PI;
use std::ops::RangeInclusive;

const RATES: RangeInclusive<f32> = 8000.0..=384_000.0;
const DIRECTIONS: RangeInclusive<usize> = 4..=65_536;
const TAPS: RangeInclusive<usize> = 1..=131_072;
/// The most directions that are analysed, which takes up to half a second. A denser set is thinned first.
const MOST_ANALYSED: usize = 4096;
/// The seconds of a response that are kept before its peak, and after it. What follows is the room's reflections.
const WINDOW: [f32; 2] = [0.003, 0.018];
/// No ear is further behind the other, in seconds.
const LONGEST_ITD: f32 = 0.002;
/// The loudspeakers of a measuring rig give out below this bin, 281 Hz.
const LOWEST_MEASURED: usize = 3;
/// The noise floor: the least power of a bin, relative to that of the loudest sample. It is -100 dB.
const FLOOR: f32 = 1e-10;

/// Head-related impulse responses (HRIRs), all from one distance.
pub struct HrirSet {
    pub rate: f32,
    pub taps: usize,
    pub directions: Vec<Vec3>,
    /// For each direction, the left ear's taps and then the right's.
    pub responses: Vec<f32>,
    /// For each direction, the frames by which the left ear is later than its taps show.
    pub itds: Vec<f32>,
    /// Whether the responses still have the colour of the rig and of the ear canal.
    pub raw: bool,
}

/// Measurements interpolated to the nodes of the grid.
pub struct GriddedHrirs {
    /// The spectra of the left ear, mirrored so that it looks like a right ear, and those of the right.
    pub levels: [Vec<LogSpectrum>; 2],
    /// In seconds.
    pub itds: Vec<f32>,
    /// An ear's gain, averaged over all directions.
    pub level: f32,
}

impl HrirSet {
    /// Refuses sizes that no HRTF has. A parser asks before it takes memory for them.
    pub fn check_sizes(rate: f32, directions: usize, taps: usize) -> Result<(), HrtfError> {
        fn within<T: PartialOrd + std::fmt::Display>(
            what: &str,
            value: T,
            range: RangeInclusive<T>,
        ) -> Result<(), HrtfError> {
            let cause = || HrtfError(format!("its {what} is {value}, and not {} to {}", range.start(), range.end()));
            range.contains(&value).then_some(()).ok_or_else(cause)
        }
        within("sample rate", rate, RATES)?;
        within("number of directions", directions, DIRECTIONS)?;
        within("filter length", taps, TAPS)
    }

    pub(super) fn at_nodes(mut self) -> Result<GriddedHrirs, HrtfError> {
        // What was never written reads as about 1e37 in a SOFA file.
        if !self.responses.iter().chain(&self.itds).all(|value| value.abs() < 1e30) {
            return Err(HrtfError("some of its numbers are missing or not finite".into()));
        }
        let peak = self.responses.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
        if !peak.is_normal() {
            return Err(HrtfError("its responses are silent".into()));
        }
        self.responses.iter_mut().for_each(|sample| *sample /= peak);
        self.thin();
        let (levels, itds) = self.analyse();

        // Most of an ITD follows from how far to the side the sound is. Only the rest is taken from neighbours, so
        // that it also holds where nothing was measured.
        let sides = self.directions.iter().map(|direction| direction.x);
        let slope = sides.clone().zip(&itds).map(|(side, itd)| side * itd).sum::<f32>()
            / sides.map(|side| side * side).sum::<f32>().max(1e-3);
        let mut nodes =
            GriddedHrirs { levels: [(); 2].map(|()| vec![[0.0; BINS]; grid::NODES]), itds: Vec::new(), level: LEVEL };
        for node in 0..grid::NODES {
            let direction = grid::direction(node);
            let mut itd = slope * direction.x;
            for (index, share) in self.neighbours(direction) {
                itd += share * (itds[index] - slope * self.directions[index].x);
                for (ear, node) in [grid::mirrored(node), node].into_iter().enumerate() {
                    let sums = nodes.levels[ear][node].iter_mut();
                    sums.zip(&levels[index][ear]).for_each(|(sum, level)| *sum += share * level);
                }
            }
            nodes.itds.push(itd.clamp(-LONGEST_ITD, LONGEST_ITD));
        }
        if self.raw {
            equalise(&mut nodes.levels);
        } else {
            nodes.levels.iter_mut().flatten().flatten().for_each(|level| *level += peak.ln());
            nodes.level = mean_gain(&nodes.levels);
        }
        Ok(nodes)
    }

    /// Keeps only the measurement nearest to each node, if there are far more than the grid can use.
    fn thin(&mut self) {
        if self.directions.len() <= MOST_ANALYSED {
            return;
        }
        let nearest = |node: usize| {
            let toward = grid::direction(node);
            let closeness = self.directions.iter().map(|direction| direction.dot(toward));
            closeness.enumerate().fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best }).0
        };
        let kept: BTreeSet<usize> = (0..grid::NODES).map(nearest).collect();
        let width = 2 * self.taps;
        for (to, &from) in kept.iter().enumerate() {
            self.directions[to] = self.directions[from];
            self.itds[to] = self.itds[from];
            self.responses.copy_within(from * width..(from + 1) * width, to * width);
        }
        self.directions.truncate(kept.len());
        self.itds.truncate(kept.len());
        self.responses.truncate(kept.len() * width);
    }

    /// The levels of both ears, and the ITD in seconds, of each measurement.
    fn analyse(&self) -> (Vec<[LogSpectrum; 2]>, Vec<f32>) {
        let [before, after] = WINDOW.map(|seconds| (seconds * self.rate) as usize);
        let size = (before + after).next_power_of_two();
        let transform = Fft::new(size);
        let bin_hz = self.rate / size as f32;
        let estimator = ItdEstimator::new(bin_hz);
        // Past its anti-aliasing filter a response says nothing, so the last good level is held.
        let highest = (0.45 * self.rate).min(20_000.0);
        let measure = |(pair, stated): (&[f32], &f32)| {
            let peak = (0..pair.len()).fold(0, |best, at| if pair[at].abs() > pair[best].abs() { at } else { best });
            let peak = peak % self.taps;
            let window = peak.saturating_sub(before)..(peak + after).min(self.taps);
            let ears = [0, 1].map(|ear| transform.spectrum(&pair[ear * self.taps..][window.clone()]));
            let levels = ears.each_ref().map(|ear| {
                std::array::from_fn(|bin| {
                    let at = (bin as f32 * BIN_HZ).min(highest) / bin_hz;
                    let (below, above) = (ear[at as usize].norm_sqr(), ear[at as usize + 1].norm_sqr());
                    0.5 * (below + (above - below) * at.fract() + FLOOR).ln()
                })
            });
            let itd = estimator.itd(&ears[0], &ears[1]) + stated / self.rate;
            (levels, itd.clamp(-LONGEST_ITD, LONGEST_ITD))
        };
        self.responses.chunks_exact(2 * self.taps).zip(&self.itds).map(measure).unzip()
    }

    /// The measurements near a direction, with their shares. The further the nearest is, the more are taken, so a
    /// gap such as the one under the head is filled smoothly from its rim.
    fn neighbours(&self, direction: Vec3) -> Vec<(usize, f32)> {
        let squares = self.directions.iter().map(|other| (*other - direction).dot(*other - direction));
        let spacing = (4.0 * PI / self.directions.len() as f32).sqrt();
        let reach = 1.5 * squares.clone().fold(f32::MAX, f32::min).sqrt() + 0.7 * spacing;
        let near = squares.enumerate().filter(|(_, square)| *square < reach * reach);
        let mut shares: Vec<_> = near.map(|(index, square)| (index, (reach - square.sqrt()).powi(2))).collect();
        let total: f32 = shares.iter().map(|(_, share)| share).sum();
        shares.iter_mut().for_each(|(_, share)| *share /= total);
        shares
    }
}

/// An ear's power in each bin, averaged over all directions.
fn diffuse_power(ear: &[LogSpectrum]) -> [f32; BINS] {
    let mut power = [0.0; BINS];
    for (levels, area) in ear.iter().zip(grid::areas().iter()) {
        power.iter_mut().zip(levels).for_each(|(sum, level)| *sum += area * (2.0 * level).exp());
    }
    power
}

/// The gain for pink noise from all round, from 200 Hz to 8 kHz.
fn mean_gain(ears: &[Vec<LogSpectrum>; 2]) -> f32 {
    let [left, right] = ears.each_ref().map(|ear| diffuse_power(ear));
    let bins = (200.0 / BIN_HZ) as usize..(8000.0 / BIN_HZ) as usize;
    let power: f32 = bins.clone().map(|bin| (left[bin] + right[bin]) / bin as f32).sum();
    (power / bins.map(|bin| 2.0 / bin as f32).sum::<f32>()).sqrt()
}

/// Diffuse-field equalisation: takes out what all directions have in common. It also restores the bass.
fn equalise(ears: &mut [Vec<LogSpectrum>; 2]) {
    for ear in ears {
        let common = diffuse_power(ear).map(|power| 0.5 * power.ln());
        for levels in ear {
            levels.iter_mut().zip(common).for_each(|(level, common)| *level -= common);
            // A head is too small to shadow long waves.
            for bin in 0..LOWEST_MEASURED - 1 {
                levels[bin] = levels[LOWEST_MEASURED] * bin as f32 / LOWEST_MEASURED as f32;
            }
            levels.iter_mut().for_each(|level| *level += LEVEL.ln());
        }
    }
}
