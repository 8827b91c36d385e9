//! The HRTF's filters: sums what every bus brings to each ear. Built on a calling thread and run on the mixer's.

use super::decoder::{RingOut, add_to};
use crate::mixer::dry_path::EarMixers;
use fearless_simd::Simd;
use ferral_dsp::kernels::{BLOCK, Buses, Fir, RunningFir, boxed_array, outlined};
use ferral_dsp::spatial::{Convolution, Headphones};

/// One bus of a sound field on its way to the ears.
struct FieldPath {
    bus: usize,
    filters: [Fir; 2],
    ring_out: RingOut,
    /// The latest input, as much as the longer filter needs.
    past: Box<[f32]>,
}

pub(super) struct EarFilters {
    paths: Vec<FieldPath>,
    /// A bit for the bus of each path, and how long any of them rings.
    field_mask: u64,
    field_ring_out: RingOut,
    /// A path's past and then its new input.
    line: Box<[f32]>,
    /// For each ear. Silent between blocks.
    sums: Box<[[f32; BLOCK]; 2]>,
    /// See `Headphones::interpolator`.
    interpolators: Option<[RunningFir; 2]>,
    ring_out: RingOut,
}

impl EarFilters {
    #[inline(never)]
    pub fn new(headphones: &Headphones) -> Self {
        let interpolators = headphones.interpolator().map(|taps| [RunningFir::new(&taps), RunningFir::new(&taps)]);
        let path = |Convolution { bus, taps }| {
            let filters = taps.map(|taps: Vec<f32>| Fir::new(&taps));
            let memory = filters[0].memory().max(filters[1].memory());
            FieldPath { bus, filters, ring_out: RingOut::new(memory), past: vec![0.0; memory].into() }
        };
        let paths: Vec<FieldPath> = headphones.convolutions().into_iter().map(path).collect();
        let longest = paths.iter().map(|path| path.past.len()).max().unwrap_or(0);
        Self {
            field_mask: paths.iter().fold(0, |mask, path| mask | 1 << path.bus),
            field_ring_out: RingOut::new(longest),
            paths,
            line: vec![0.0; longest + BLOCK].into(),
            sums: boxed_array([0.0; _]),
            ring_out: RingOut::new(interpolators.as_ref().map_or(0, |[left, _]| left.memory())),
            interpolators,
        }
    }

    #[inline(always)]
    pub fn process<S: Simd>(&mut self, simd: S, mixers: &mut EarMixers, buses: &mut Buses, frames: usize) {
        let mut is_fed = false;
        for (hrtf_buses, sum) in mixers.ear_buses.iter_mut().zip(&mut *self.sums) {
            is_fed |= hrtf_buses.finish(simd, frames, sum);
        }
        if self.field_ring_out.sounds(buses.live & self.field_mask != 0, frames) {
            is_fed = true;
            outlined(
                simd,
                #[inline(always)]
                || self.add_fields(simd, buses, frames),
            );
        }
        if !self.ring_out.sounds(is_fed, frames) {
            return;
        }
        for (ear, sum) in self.sums.iter_mut().enumerate() {
            let sum = &mut sum.as_chunks_mut().0[..frames.div_ceil(Fir::STRIDE)];
            if let Some(interpolators) = &mut self.interpolators {
                interpolators[ear].run(simd, sum, frames);
            }
            add_to(buses, ear, &sum.as_flattened()[..frames], 1.0);
            sum.fill([0.0; Fir::STRIDE]);
        }
    }

    #[inline(always)]
    fn add_fields<S: Simd>(&mut self, simd: S, buses: &Buses, frames: usize) {
        for FieldPath { bus, filters, ring_out, past } in &mut self.paths {
            if !ring_out.sounds(buses.live >> *bus & 1 == 1, frames) {
                continue;
            }
            let memory = past.len();
            self.line[..memory].copy_from_slice(past);
            self.line[memory..][..frames].copy_from_slice(&buses.blocks[*bus][..frames]);
            for (filter, sum) in filters.iter().zip(&mut *self.sums) {
                let sum = &mut sum.as_chunks_mut().0[..frames.div_ceil(Fir::STRIDE)];
                filter.add(simd, &self.line[memory - filter.memory()..], sum);
            }
            past.copy_from_slice(&self.line[frames..][..memory]);
        }
    }
}
