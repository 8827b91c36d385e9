//! A segment of a response, cut into equal partitions and applied by FFT. Built by a calling thread, run by the mixer.
//!
//! A tick is 64 frames, and a period is as long as a partition. The work on one period of input is spread over the
//! ticks of the next period, so that the cost is even. The result is ready only at the last of those ticks, so these
//! partitions can serve a response from two periods less a tick on: see `start_of`.

use crate::dispatch;
use crate::kernels::{FftWorkspace, Fir, level};
use fearless_simd::{f32x8, prelude::*};
use std::collections::TryReserveError;

/// The frames in a tick.
pub const TICK: usize = Fir::STRIDE;
/// About how many products of spectra take as long as one transform.
const TRANSFORM_COST: usize = 16;

/// Eight bins of a spectrum: their real parts, then their imaginary ones.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Bins(pub [[f32; Bins::COUNT]; 2]);

impl Bins {
    const COUNT: usize = 8;
    const ZERO: Self = Self([[0.0; Bins::COUNT]; 2]);
}

/// The frame of a response at which partitions of `size` frames can take over.
pub const fn start_of(size: usize) -> usize {
    2 * size - TICK
}

/// Puts the spectrum of the transform's samples into `bins`.
fn analyse(transform: &mut FftWorkspace, bins: &mut [Bins]) {
    transform.analyse();
    let parts = transform.real.as_chunks().0.iter().zip(transform.imaginary.as_chunks().0);
    dispatch!(narrow level(), _simd => for (bins, (real, imaginary)) in bins.iter_mut().zip(parts) {
        bins.0 = [*real, *imaginary];
    });
}

/// The inverse of `analyse`. It leaves `bins` zero, ready for the next sum.
fn synthesise(transform: &mut FftWorkspace, bins: &mut [Bins]) {
    let parts = transform.real.as_chunks_mut().0.iter_mut().zip(transform.imaginary.as_chunks_mut().0);
    dispatch!(narrow level(), _simd => for (bins, (real, imaginary)) in bins.iter_mut().zip(parts) {
        [*real, *imaginary] = std::mem::replace(bins, Bins::ZERO).0;
    });
    transform.synthesise();
}

pub struct Partitions {
    /// The frames in a partition, and in a period.
    size: usize,
    count: usize,
    /// It is two periods long, as overlap-save needs.
    transform: FftWorkspace,
    /// The spectra of the first channel's partitions, then those of the next.
    responses: Vec<Bins>,
    /// The spectra of the last `count` periods of input, as a ring that runs back in time from `newest`.
    inputs: Vec<Bins>,
    newest: usize,
    sum: Vec<Bins>,
    /// How far this period's work has come: the current channel, its next partition, and the cost so far, counted in
    /// products of spectra.
    channel: usize,
    partition: usize,
    spent: usize,
}

impl Partitions {
    /// For responses from `start_of(size)` to `end`. The two large tables have their memory, but are empty.
    pub fn unfilled(channels: usize, size: usize, end: usize) -> Result<Self, TryReserveError> {
        let count = (end - start_of(size)).div_ceil(size);
        let width = size / Bins::COUNT + 1;
        Ok(Self {
            size,
            count,
            transform: FftWorkspace::new(2 * size),
            responses: with_room(channels * count * width)?,
            inputs: with_room(count * width)?,
            newest: 0,
            sum: vec![Bins::ZERO; width],
            channel: channels,
            partition: 0,
            spent: 0,
        })
    }

    /// Fills the tables, which takes a transform for each partition of each channel.
    pub fn fill(&mut self, channels: &[Vec<f32>], end: usize) {
        let Self { size, count, .. } = *self;
        let width = self.sum.len();
        self.responses.resize(channels.len() * count * width, Bins::ZERO);
        for (index, bins) in self.responses.chunks_mut(width).enumerate() {
            let samples = channels[index / count].iter().take(end).skip(start_of(size) + index % count * size);
            self.transform.samples.fill(0.0);
            self.transform.samples[..size].iter_mut().zip(samples).for_each(|(to, from)| *to = *from);
            analyse(&mut self.transform, bins);
        }
        self.inputs.resize(count * width, Bins::ZERO);
    }

    #[cfg(target_family = "wasm")]
    pub fn tables(&mut self) -> [&mut Vec<Bins>; 2] {
        [&mut self.responses, &mut self.inputs]
    }

    /// Does the work of the tick at frame `now`. `input` and `outputs` are rings of a power of two, at least two
    /// periods long. An output's sample for a frame lies a tick after that frame's place, so that no period wraps.
    pub fn tick(&mut self, now: usize, input: &[f32], outputs: &mut [Box<[f32]>]) {
        let size = self.size;
        let mask = input.len() - 1;
        let width = self.sum.len();

        // A period begins by transforming the last two periods of input.
        let began = now & !(size - 1);
        if now == began {
            for (half, age) in self.transform.samples.chunks_mut(size).zip([2 * size, size]) {
                half.copy_from_slice(&input[began.wrapping_sub(age) & mask..][..size]);
            }
            self.newest = self.newest.checked_sub(1).unwrap_or(self.count - 1);
            analyse(&mut self.transform, &mut self.inputs[self.newest * width..][..width]);
            self.channel = 0;
            self.spent = TRANSFORM_COST;
        }

        // Then, channel by channel, the products are summed and transformed back, until this tick has done its share.
        let whole = TRANSFORM_COST + outputs.len() * (self.count + TRANSFORM_COST);
        let due = (whole * ((now - began) / TICK + 1)).div_ceil(size / TICK);
        while self.spent < due && self.channel < outputs.len() {
            if self.partition < self.count {
                let place = (self.newest + self.partition) % self.count;
                let run = (self.count - self.partition.max(place)).min(due - self.spent);
                let responses = &self.responses[(self.channel * self.count + self.partition) * width..][..run * width];
                multiply_add(&self.inputs[place * width..][..run * width], responses, &mut self.sum);
                self.partition += run;
                self.spent += run;
            } else {
                synthesise(&mut self.transform, &mut self.sum);
                add(&self.transform.samples[size..], &mut outputs[self.channel][began.wrapping_add(size) & mask..]);
                self.channel += 1;
                self.partition = 0;
                self.spent += TRANSFORM_COST;
            }
        }
    }
}

fn with_room(length: usize) -> Result<Vec<Bins>, TryReserveError> {
    let mut bins = Vec::new();
    bins.try_reserve_exact(length)?;
    Ok(bins)
}

/// Adds the product of each pair of spectra to `sum`.
#[inline(never)]
fn multiply_add(inputs: &[Bins], responses: &[Bins], sum: &mut [Bins]) {
    let width = sum.len();
    dispatch!(narrow level(), simd => for (input, response) in inputs.chunks_exact(width).zip(responses.chunks_exact(width)) {
        for at in 0..width {
            let ([a, b], [c, d], [real, imaginary]) = (&input[at].0, &response[at].0, &mut sum[at].0);
            let (a, b) = (f32x8::load_array_ref(simd, a), f32x8::load_array_ref(simd, b));
            let (c, d) = (f32x8::load_array_ref(simd, c), f32x8::load_array_ref(simd, d));
            (-b).mul_add(d, a.mul_add(c, *real)).store_array(real);
            b.mul_add(c, a.mul_add(d, *imaginary)).store_array(imaginary);
        }
    });
}

#[inline(never)]
fn add(samples: &[f32], sum: &mut [f32]) {
    dispatch!(narrow level(), simd => for (samples, sum) in samples.as_chunks().0.iter().zip(sum.as_chunks_mut().0) {
        (f32x8::load_array_ref(simd, samples) + f32x8::load_array_ref(simd, sum)).store_array(sum);
    });
}
