//! Chooses the filter of each read, among those that all mixers share and those that one makes for itself.

use super::Step;
use super::band_limiter::BandLimiter;
use super::loaded::reads_periodic_tables;
use super::periodic::PeriodicTables;
use super::tables::{ResampleFilter, Resampler};
use crate::dispatch;
use crate::kernels::level;

/// A shorter read takes longer to find a periodic table than it gains by it.
const LEAST_PERIODIC_FRAMES: usize = 64;

/// What a filter is chosen for.
#[derive(Clone, Copy)]
pub struct DataRead {
    /// The data's frames a second.
    pub rate: u32,
    pub is_float: bool,
    pub step: Step,
    /// That of the first output's position.
    pub fraction: u32,
    /// Those of the output: up to a block.
    pub frames: usize,
}

/// Built on a calling thread, and used on the mixer's.
pub struct FilterChooser {
    band_limiter: BandLimiter,
    /// `None` if the processor would not gain by them.
    periodic_tables: Option<PeriodicTables>,
}

impl Default for FilterChooser {
    fn default() -> Self {
        let periodic_tables = dispatch!(level(), simd => reads_periodic_tables(simd)).then(PeriodicTables::new);
        Self { band_limiter: BandLimiter::default(), periodic_tables }
    }
}

impl FilterChooser {
    #[inline(always)]
    pub fn filter(&mut self, resampler: Resampler, read: DataRead) -> ResampleFilter<'_> {
        let DataRead { rate, is_float, step, fraction, frames } = read;
        if step > BandLimiter::HARMLESS && resampler == Resampler::DEFAULT && step < BandLimiter::HOPELESS {
            return ResampleFilter::LowPass(self.band_limiter.low_pass(step));
        }
        let filter = resampler.shared_filter(step, fraction, rate);
        if let ResampleFilter::Short(table) | ResampleFilter::Long(table) = filter
            && !is_float
            && frames >= LEAST_PERIODIC_FRAMES
            && let Some(tables) = &mut self.periodic_tables
            && let Some(periodic) = tables.filter(table, step, fraction)
        {
            return ResampleFilter::Periodic(periodic);
        }
        filter
    }
}
