//! A listener's head, in the form that makes HRTF cheap. HrtfList are loaded on calling threads and never change.
//!
//! Each ear's response in each direction is a delay and a weighted sum of `FILTERS` short minimum-phase filters. A
//! voice then costs only gains, and the convolution is paid once for the whole output.

mod field;
mod fit;
mod grid;
mod headphones;
mod mhr;
mod packed;
mod sofa;
mod spectrum;
mod survey;

pub(super) use headphones::BUSES;
pub use headphones::{Convolution, Headphones};

use super::ambisonics::{self, MAX_BUFFER_ORDER};
use std::fmt;
use std::sync::{Arc, OnceLock};
use survey::HrirSet;

/// The filters of an ear. The first passes sound unchanged, so that a source can lose its direction without a comb.
/// The mixer adds an ear's buses through one `Matrix`.
const FILTERS: usize = crate::kernels::Matrix::BUSES;
/// The rate of a head's filters, and their length at it.
const RATE: f32 = 48_000.0;
const TAPS: usize = 48;
/// The orders of sound field that have their own filters. The second order borrows from the third.
const FIELD_ORDERS: [usize; 2] = [1, MAX_BUFFER_ORDER];
const FIELD_FILTERS: usize = ambisonics::components(FIELD_ORDERS[0]) + ambisonics::components(FIELD_ORDERS[1]);
/// Field filters hold the delay between the ears too, and so are longer.
const FIELD_TAPS: usize = 2 * TAPS;
/// Each ear's gain in an equalised head, averaged over all directions. Stereo panning is about as loud, so turning
/// HRTF on keeps a game's balance between its sounds and its music.
const LEVEL: f32 = 0.64;

/// The weights of an ear's filters in one direction: a cache line.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
struct Weights([f32; FILTERS]);

/// A right ear, or a left ear seen in a mirror.
#[derive(PartialEq)]
struct Ear {
    filters: Vec<[f32; TAPS]>,
    weights: Box<[Weights; grid::NODES]>,
    /// One for each component of each of `FIELD_ORDERS`.
    fields: Vec<[f32; FIELD_TAPS]>,
}

#[derive(PartialEq)]
pub struct Hrtf {
    /// Left and right. A symmetric head has one ear twice.
    ears: [Arc<Ear>; 2],
    /// At each node of the grid, the seconds by which sound reaches the left ear after the right.
    lags: Box<[f32; grid::NODES]>,
    /// An ear's gain, averaged over all directions.
    level: f32,
}

/// Why a file is not a usable head, as words that can follow its name.
#[derive(Debug, PartialEq, Eq)]
pub struct HrtfError(String);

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
    /// The largest file that is read. Public sets with 16,000 directions are about 50 MB.
    pub const MAX_FILE_BYTES: u64 = 256 << 20;

    /// The head made from the MIT KEMAR measurements: see `data/README.md`.
    pub fn built_in() -> Arc<Self> {
        static HEAD: OnceLock<Arc<Hrtf>> = OnceLock::new();
        HEAD.get_or_init(|| Arc::new(packed::unpack(include_bytes!("../../../data/kemar.head")))).clone()
    }

    /// Makes a head from the contents of a SOFA or `.mhr` file.
    pub fn parse(bytes: &[u8]) -> Result<Self, HrtfError> {
        Self::fitted(survey(bytes)?)
    }

    /// Reads all of a file, but spares the fit.
    pub fn count_directions(bytes: &[u8]) -> Result<usize, HrtfError> {
        survey(bytes).map(|survey| survey.directions.len())
    }

    /// Finds the faults that take no unpacking or fitting to find, so that a long list of files is quick to vet.
    pub fn check(bytes: &[u8]) -> Result<(), HrtfError> {
        if is_sofa(bytes)? { sofa::check(bytes) } else { mhr::parse(bytes).map(drop) }
    }

    fn fitted(survey: HrirSet) -> Result<Self, HrtfError> {
        let survey::Nodes { levels: [left, right], lags, level } = survey.at_nodes()?;
        let symmetric = left.iter().flatten().zip(right.iter().flatten()).all(|(a, b)| (a - b).abs() < 0.01);
        let right = spectrum::minimum_phase(&right);
        let left = if symmetric { right.clone() } else { spectrum::minimum_phase(&left) };

        // A minimum-phase filter delays the bass a little by itself, and most at the shadowed ear.
        let correlator = spectrum::Correlator::new(spectrum::BIN_HZ);
        let lags = grid::table(|node| lags[node] - correlator.lag(&left[grid::mirrored(node)].fine, &right[node].fine));
        let ear = |responses: &[spectrum::Response], delay: &dyn Fn(usize) -> f32| {
            let (filters, weights) = fit::basis(responses);
            Arc::new(Ear { filters, weights, fields: field::filters(responses, delay) })
        };
        let right = ear(&right, &|node| -0.5 * lags[node]);
        let left = if symmetric { right.clone() } else { ear(&left, &|node| 0.5 * lags[grid::mirrored(node)]) };
        Ok(Self { ears: [left, right], lags, level })
    }

    /// The compact form that the built-in head is kept in. Only a symmetric, equalised head has one.
    pub fn packed(&self) -> Option<Vec<u8>> {
        (Arc::ptr_eq(&self.ears[0], &self.ears[1]) && self.level == LEVEL).then(|| packed::pack(self))
    }
}

fn survey(bytes: &[u8]) -> Result<HrirSet, HrtfError> {
    if is_sofa(bytes)? { sofa::parse(bytes) } else { mhr::parse(bytes) }
}

fn is_sofa(bytes: &[u8]) -> Result<bool, HrtfError> {
    match bytes {
        _ if bytes.starts_with(sofa::MAGIC) => Ok(true),
        _ if bytes.starts_with(mhr::MAGIC) => Ok(false),
        [] => Err(HrtfError("it is empty".into())),
        _ => Err(HrtfError("it starts like neither a SOFA nor an .mhr file".into())),
    }
}

#[cfg(test)]
mod tests;
