//! The resamplers and their filters. Tables are made on the thread that first asks for a resampler, never the mixer's.

use super::band_limiter::LowPass;
use super::periodic::PeriodicFilter;
use super::row::{COLUMN_ROWS, PHASE_BITS, column_phase, columns, middle_phase, quantised};
use super::{MAX_TAPS, Step};
use std::f64::consts::PI;
use std::ffi::CStr;
use std::sync::OnceLock;

/// The phases of a filter that is interpolated between them, as a power of two.
pub(super) const COARSE_PHASE_BITS: u32 = 6;
/// Data below this rate has much of its sound near its upper limit, and needs the default's longer filter.
const LOW_RATE: u32 = 32_000;
/// A sinc resampler has a filter for each quarter of an octave by which the step exceeds 1, up to a step of 8.
const BANDS: usize = 13;

/// Rows of taps, one for each phase, in both sample types.
#[derive(Clone, Copy)]
pub struct TapTable {
    pub(super) taps: usize,
    pub(super) floats: &'static [f32],
    pub(super) integers: &'static [i16],
    /// The same filter as AVX-512 reads it: see `row::columns`.
    pub(super) columns: &'static [i16],
}

/// Keeps each row within one cache line.
#[repr(align(64))]
struct Aligned<T: ?Sized>(T);

include!(concat!(env!("OUT_DIR"), "/default_filters.rs"));

/// How output frames are made from data.
#[derive(Clone, Copy)]
pub enum ResampleFilter<'a> {
    /// They are the data.
    Copy,
    /// Each is the frame at or before its position.
    Nearest,
    /// Each lies on the line between two frames.
    Linear,
    /// Eight taps at the nearest phase.
    Short(&'static TapTable),
    /// Sixteen taps at the nearest phase.
    Long(&'static TapTable),
    /// Either of those two, with a table of its 16-bit taps in the order of one read's outputs.
    Periodic(PeriodicFilter<'a>),
    /// A multiple of sixteen taps, interpolated between two phases.
    Sinc(&'static TapTable),
    /// A multiple of sixteen taps at the nearest phase.
    LowPass(LowPass<'a>),
}

impl<'a> ResampleFilter<'a> {
    /// The same filter, for the kernels that go through its rows.
    #[inline(always)]
    pub(super) fn by_rows(self) -> Self {
        match self {
            Self::Periodic(PeriodicFilter { filter, .. }) if filter.taps == 8 => Self::Short(filter),
            Self::Periodic(PeriodicFilter { filter, .. }) => Self::Long(filter),
            other => other,
        }
    }

    /// The rows that it has for floats or for 16-bit data.
    pub(super) fn row_bytes(self, is_float: bool) -> &'a [u8] {
        match self {
            Self::Copy | Self::Nearest | Self::Linear => &[],
            Self::Short(table) | Self::Long(table) | Self::Sinc(table) if is_float => {
                bytemuck::cast_slice(table.floats)
            }
            Self::Short(table) | Self::Long(table) | Self::Sinc(table) => bytemuck::cast_slice(table.integers),
            Self::Periodic(periodic) => periodic.pair_bytes(),
            Self::LowPass(low_pass) => bytemuck::cast_slice(low_pass.rows),
        }
    }

    #[inline(always)]
    pub(super) fn columns(self) -> &'a [i16] {
        match self {
            Self::Copy | Self::Nearest | Self::Linear => &[],
            Self::Short(table) | Self::Long(table) | Self::Sinc(table) => table.columns,
            Self::Periodic(periodic) => periodic.filter.columns,
            Self::LowPass(low_pass) => low_pass.columns,
        }
    }

    /// The frames after the one at an output's position that it is made from.
    #[inline(always)]
    pub fn ahead(self) -> usize {
        match self {
            Self::Copy | Self::Nearest | Self::Linear => 1,
            Self::Short(_) => 4,
            Self::Long(_) => 8,
            Self::Sinc(table) => table.taps / 2,
            Self::Periodic(periodic) => periodic.filter.taps / 2,
            Self::LowPass(low_pass) => low_pass.taps / 2,
        }
    }

    /// The frames before it.
    #[inline(always)]
    pub fn behind(self) -> usize {
        self.ahead() - 1
    }
}

enum Design {
    /// A filter that needs no table to be made.
    Ready(ResampleFilter<'static>),
    /// The weight of a frame that lies this far after the output's position.
    Curve(fn(f64) -> f64),
    /// At least `taps`, with the stop band `attenuation` decibels down from `edge` times the lower of the two rates.
    Sinc {
        taps: usize,
        attenuation: f64,
        edge: f64,
    },
    Fitted,
}

const SINC12: Design = Design::Sinc { taps: 12, attenuation: 70.0, edge: 0.57 };
const SINC24: Design = Design::Sinc { taps: 24, attenuation: 74.0, edge: 0.54 };
const SINC48: Design = Design::Sinc { taps: 48, attenuation: 90.0, edge: 0.51 };

/// In the order of `AL_SOURCE_RESAMPLER_SOFT`. Games store these indices, so the first ten are the usual ones. A
/// "fast" sinc is its full twin, which is fast enough.
const DESIGNS: [(&CStr, Design); Resampler::COUNT] = [
    (c"Nearest", Design::Ready(ResampleFilter::Nearest)),
    (c"Linear", Design::Ready(ResampleFilter::Linear)),
    (c"Cubic Spline", Design::Curve(catmull_rom)),
    (c"4-point Gaussian", Design::Curve(|x| ((-1.26 * x * x).exp() - (-1.26 * 4f64).exp()).max(0.0))),
    (c"11th order Sinc (fast)", SINC12),
    (c"11th order Sinc", SINC12),
    (c"23rd order Sinc (fast)", SINC24),
    (c"23rd order Sinc", SINC24),
    (c"47th order Sinc (fast)", SINC48),
    (c"47th order Sinc", SINC48),
    (c"Ferral Polyphase", Design::Fitted),
];

/// Each resampler's one filter, or one for each band. The default's are not read from here.
static FILTERS: [OnceLock<Vec<ResampleFilter<'static>>>; Resampler::COUNT] =
    [const { OnceLock::new() }; Resampler::COUNT];

/// A resampler whose tables exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resampler(u8);

impl Resampler {
    pub const COUNT: usize = 11;
    pub const DEFAULT: Self = Self(10);

    pub fn from_index(index: usize) -> Option<Self> {
        FILTERS.get(index)?.get_or_init(|| DESIGNS[index].1.filters());
        Some(Self(index as u8))
    }

    pub(super) fn best() -> Self {
        Self::from_index(9).expect("the widest sinc is in the list")
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The name of a resampler, without making its tables.
    pub fn name_of(index: usize) -> Option<&'static CStr> {
        DESIGNS.get(index).map(|(name, _)| *name)
    }

    /// Of the filters that all mixers share, the one for data of `rate` that is read by `step` from a position with this
    /// `fraction`.
    #[inline(always)]
    pub(super) fn shared_filter(self, step: Step, fraction: u32, rate: u32) -> ResampleFilter<'static> {
        if step == Step::ONE && fraction == 0 {
            return ResampleFilter::Copy;
        }
        let filters = if self == Self::DEFAULT { None } else { FILTERS[self.index()].get() };
        match filters.map(Vec::as_slice) {
            Some([only]) => *only,
            Some(bands) => bands[band_of(step)],
            None if rate < LOW_RATE => ResampleFilter::Long(&DEFAULT_LONG),
            None => ResampleFilter::Short(&DEFAULT_SHORT),
        }
    }
}

/// The greatest step that a band's filter is made for: 1, 1.25, 1.5, 1.75, 2, 2.5, 3 and so on.
fn top_of(band: usize) -> f64 {
    f64::from((4 + band as u32 % 4) << (band / 4)) / 4.0
}

/// The first band whose top is not below `step`.
#[inline(always)]
fn band_of(step: Step) -> usize {
    // The exponent and the first two bits of a float's mantissa count the same quarters of an octave.
    let quarters = |ratio: f32| ratio.to_bits().div_ceil(1 << 21) as usize;
    quarters(step.0 as i64 as f32).saturating_sub(quarters(Step::ONE.0 as f32)).min(BANDS - 1)
}

impl Design {
    fn filters(&self) -> Vec<ResampleFilter<'static>> {
        match *self {
            Self::Ready(filter) => vec![filter],
            Self::Fitted => vec![ResampleFilter::Short(&DEFAULT_SHORT), ResampleFilter::Long(&DEFAULT_LONG)],
            Self::Curve(curve) => {
                let middles = (0..1 << PHASE_BITS).map(|row| middle_phase(row, PHASE_BITS));
                vec![ResampleFilter::Short(table(8, middles, curve))]
            }
            Self::Sinc { taps, attenuation, edge } => (0..BANDS)
                .map(|band| {
                    let widened = (taps as f64 * top_of(band).min(2.0)) as usize;
                    let taps = widened.next_multiple_of(16).min(MAX_TAPS);
                    ResampleFilter::Sinc(kaiser_sinc(taps, attenuation, edge / top_of(band)))
                })
                .collect(),
        }
    }
}

fn table(taps: usize, phases: impl Iterator<Item = f64>, curve: impl Fn(f64) -> f64) -> &'static TapTable {
    let row = |phase: f64| {
        let row: Vec<f64> = (0..taps).map(|tap| curve(tap as f64 - (taps / 2 - 1) as f64 - phase)).collect();
        quantised(&row).collect::<Vec<_>>()
    };
    let (floats, integers): (Vec<f32>, Vec<i16>) = phases.flat_map(row).unzip();
    let column_rows: Vec<i16> = (0..COLUMN_ROWS).map(column_phase).flat_map(row).map(|(_, integer)| integer).collect();
    let columns = aligned(&Vec::from_iter(columns(&column_rows)));
    Box::leak(Box::new(TapTable { taps, floats: aligned(&floats), integers: aligned(&integers), columns }))
}

/// A copy that lasts as long as the process, and starts on a cache line.
fn aligned<T: Copy + Default>(values: &[T]) -> &'static [T] {
    let memory = vec![T::default(); values.len() + align_of::<Aligned<()>>()].leak();
    let skip = memory.as_ptr().align_offset(align_of::<Aligned<()>>());
    let copy = &mut memory[skip..][..values.len()];
    copy.copy_from_slice(values);
    copy
}

fn catmull_rom(x: f64) -> f64 {
    match x.abs() {
        x @ ..1.0 => (1.5 * x - 2.5) * x * x + 1.0,
        x @ ..2.0 => ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0,
        _ => 0.0,
    }
}

/// A low-pass by Kaiser's formulas. Where the taps are too few for the edge, the pass band is kept.
fn kaiser_sinc(taps: usize, attenuation: f64, edge: f64) -> &'static TapTable {
    let (transition, beta) = ((attenuation - 7.95) / (14.36 * taps as f64), 0.1102 * (attenuation - 8.7));
    let cutoff = (edge - transition / 2.0).max(0.7 * edge);
    let phases = 1 << COARSE_PHASE_BITS;
    table(taps, (0..=phases).map(|phase| f64::from(phase) / f64::from(phases)), |x| {
        let angle = 2.0 * PI * cutoff * x;
        let sinc = if angle == 0.0 { 1.0 } else { angle.sin() / angle };
        // Without its pedestal the window ends at zero, so that the last phase is the first moved by a frame.
        sinc * (bessel_i0(beta * (1.0 - (2.0 * x / taps as f64).powi(2)).max(0.0).sqrt()) - 1.0)
    })
}

fn bessel_i0(x: f64) -> f64 {
    (1..=20).rev().fold(1.0, |sum, k| 1.0 + sum * (x * x / f64::from(4 * k * k)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_gets_the_narrowest_band_that_holds_it() {
        for hundredths in 1..=800 {
            let ratio = f64::from(hundredths) / 100.0;
            let band = band_of(Step::of(ratio));
            assert!(top_of(band) >= ratio && (band == 0 || top_of(band - 1) < ratio), "{ratio} is in band {band}");
        }
    }
}
