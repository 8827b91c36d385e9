//! A head-related transfer function (HRTF), in the form that is cheap to mix with. It is made on a calling thread and
//! never changes.
//!
//! Each ear's response in each direction is a delay and a weighted sum of `FILTERS` short minimum-phase filters. A
//! voice then costs only gains and the interaural time difference (ITD), and the convolution is paid once for the
//! whole output. `Hrtf::fit` finds those filters and weights from measured impulse responses (HRIRs).

mod field;
mod fit;
mod grid;
mod headphones;
mod hrir_set;
mod packed;
mod spectrum;

pub(super) use headphones::BUSES;
pub use headphones::{Convolution, Headphones};
pub use hrir_set::HrirSet;
pub use spectrum::ItdEstimator;

use super::ambisonics::{self, MAX_BUFFER_ORDER};
use std::fmt;
use std::sync::Arc;

/// The filters of an ear. The first passes sound unchanged, so that a source can lose its direction with no comb
/// filtering. The mixer adds an ear's buses through one `HrtfBuses`.
const FILTERS: usize = crate::kernels::HrtfBuses::BUSES;
/// The rate of an HRTF's filters, and their length at it.
const RATE: f32 = 48_000.0;
const TAPS: usize = 48;
/// The orders of sound field that have their own filters. The second order borrows from the third.
const FIELD_ORDERS: [usize; 2] = [1, MAX_BUFFER_ORDER];
const FIELD_FILTERS: usize = ambisonics::components(FIELD_ORDERS[0]) + ambisonics::components(FIELD_ORDERS[1]);
/// Field filters hold the delay between the ears too, and so are longer.
const FIELD_TAPS: usize = 2 * TAPS;
/// Each ear's gain in an equalised HRTF, averaged over all directions. Stereo panning is about as loud, so turning
/// HRTF on keeps a game's balance between its sounds and its music.
const LEVEL: f32 = 0.64;

/// The weights of an ear's filters in one direction: a cache line.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
struct FilterWeights([f32; FILTERS]);

/// A right ear, or a left ear seen in a mirror.
#[derive(PartialEq)]
struct Ear {
    filters: Vec<[f32; TAPS]>,
    weights: Box<[FilterWeights; grid::NODES]>,
    /// One for each component of each of `FIELD_ORDERS`.
    fields: Vec<[f32; FIELD_TAPS]>,
}

#[derive(PartialEq)]
pub struct Hrtf {
    /// Left and right. A symmetric HRTF has one ear twice.
    ears: [Arc<Ear>; 2],
    /// At each node of the grid, the ITD: the seconds by which sound reaches the left ear after the right.
    itds: Box<[f32; grid::NODES]>,
    /// An ear's gain, averaged over all directions.
    level: f32,
}

/// Why a file is not a usable HRTF, as words that can follow its name.
#[derive(Debug, PartialEq, Eq)]
pub struct HrtfError(pub String);

impl fmt::Display for HrtfError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for HrtfError {}

impl fmt::Debug for Hrtf {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Hrtf").finish_non_exhaustive()
    }
}

impl Hrtf {
    /// The HRTF made from the MIT KEMAR measurements: see `data/README.md`. Unpacking it takes microseconds.
    pub fn built_in() -> Arc<Self> {
        Arc::new(packed::unpack(include_bytes!("../../../data/kemar.hrtf")))
    }

    /// Fits filters to measured responses, which takes some tenths of a second.
    pub fn fit(measured: HrirSet) -> Result<Self, HrtfError> {
        let hrir_set::GriddedHrirs { levels: [left, right], itds, level } = measured.at_nodes()?;
        let symmetric = left.iter().flatten().zip(right.iter().flatten()).all(|(a, b)| (a - b).abs() < 0.01);
        let right = spectrum::minimum_phase(&right);
        let left = if symmetric { right.clone() } else { spectrum::minimum_phase(&left) };

        // A minimum-phase filter delays the bass a little by itself, and most at the shadowed ear.
        let estimator = spectrum::ItdEstimator::new(spectrum::BIN_HZ);
        let itds = grid::table(|node| itds[node] - estimator.itd(&left[grid::mirrored(node)].fine, &right[node].fine));
        let ear = |responses: &[spectrum::EarResponse], delay: &dyn Fn(usize) -> f32| {
            let (filters, weights) = fit::basis(responses);
            Arc::new(Ear { filters, weights, fields: field::filters(responses, delay) })
        };
        let right = ear(&right, &|node| -0.5 * itds[node]);
        let left = if symmetric { right.clone() } else { ear(&left, &|node| 0.5 * itds[grid::mirrored(node)]) };
        Ok(Self { ears: [left, right], itds, level })
    }

    /// The compact form that the built-in HRTF is kept in. Only a symmetric, equalised HRTF has one.
    pub fn packed(&self) -> Option<Vec<u8>> {
        (Arc::ptr_eq(&self.ears[0], &self.ears[1]) && self.level == LEVEL).then(|| packed::pack(self))
    }
}
