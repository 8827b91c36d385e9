//! Adding many signals into the same sixteen buses, each of which then has a filter. Runs on the mixer's thread.
//!
//! The lanes of a vector are buses here, not frames. So the gains of several signals stay in registers, a sum is stored
//! once for them all, and a gentle ramp moves once in a *run* of eight frames: half the work of adding them one by one.

use super::bus_fir::BusFir;
use super::{BLOCK, Block, Glide, Prefetch, boxed_array};
use fearless_simd::{Simd, prelude::*};
use std::ops::Range;

const RUN: usize = 8;
/// The signals that wait, so that the sums are fetched into the cache once for all of them.
const BATCH: usize = 8;
/// All passes go over this many runs before any goes further, so that their sums, 12 KB, stay in the L1 cache.
const TILE: usize = 24;
/// The change of a gain in one frame up to which steps of eight cannot be heard: they stay under -70 dB.
const GENTLE: f32 = 4e-5;

/// A value for each bus.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub(super) struct BusRow(pub [f32; HrtfBuses::BUSES]);

impl BusRow {
    const SILENT: Self = Self([0.0; _]);

    /// One of the vectors that it takes.
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, index: usize) -> S::f32s {
        S::f32s::from_slice(simd, &self.0[index * S::f32s::LEN..][..S::f32s::LEN])
    }
}

/// A signal's gains before the block, and how they change.
#[derive(Clone, Copy)]
struct BusRamp {
    from: BusRow,
    per_frame: BusRow,
}

impl BusRamp {
    const SILENT: Self = Self { from: BusRow::SILENT, per_frame: BusRow::SILENT };
}

pub struct HrtfBuses {
    signals: Box<[Block; BATCH]>,
    ramps: [BusRamp; BATCH],
    waiting: usize,
    /// A row for each frame: those that the filters remember, then the block.
    sums: Box<[BusRow]>,
    filters: BusFir,
    /// Whether a signal has been added in this block.
    is_fed: bool,
    /// The frames for which the filters ring on without that.
    ringing: usize,
}

impl HrtfBuses {
    pub const BUSES: usize = 16;

    /// Takes the taps of each bus's filter.
    pub fn new(filters: &[Vec<f32>; Self::BUSES]) -> Self {
        let filters = BusFir::new(filters);
        Self {
            signals: boxed_array(Block::SILENT),
            ramps: [BusRamp::SILENT; _],
            waiting: 0,
            sums: vec![BusRow::SILENT; filters.memory() + BLOCK].into(),
            filters,
            is_fed: false,
            ringing: 0,
        }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        Prefetch::fetch_pages(&*self.signals);
        Prefetch::fetch_pages(&*self.sums);
        Prefetch::of(&self.ramps).fetch();
    }

    /// Where the next signal is to be written before `add`.
    #[inline(always)]
    pub fn signal(&mut self) -> &mut Block {
        &mut self.signals[self.waiting]
    }

    /// Adds that signal, and moves its gains on by one block.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        gains: &mut [f32; Self::BUSES],
        targets: &[f32; Self::BUSES],
        glide: Glide,
    ) {
        let width = S::f32s::LEN;
        let BusRamp { from, per_frame } = &mut self.ramps[self.waiting];
        from.0 = *gains;
        for first in (0..Self::BUSES / width).map(|index| index * width) {
            let gain = S::f32s::from_slice(simd, &gains[first..][..width]);
            let target = S::f32s::from_slice(simd, &targets[first..][..width]);
            ((target - gain) * glide.slope).store_slice(&mut per_frame.0[first..][..width]);
            glide.advanced(gain, target).store_slice(&mut gains[first..][..width]);
        }
        self.waiting += 1;
        if self.waiting == BATCH {
            self.flush(simd, glide.frames);
        }
    }

    #[inline(never)]
    fn flush<S: Simd>(&mut self, simd: S, frames: usize) {
        let count = std::mem::take(&mut self.waiting);
        self.is_fed = true;
        // The gains of a pass take eight registers.
        simd.vectorize(
            #[inline(always)]
            || match S::f32s::LEN {
                Self::BUSES if count > 4 => self.add_passes::<S, 8, 1>(simd, count, frames),
                Self::BUSES => self.add_passes::<S, 4, 1>(simd, count, frames),
                _ => self.add_passes::<S, 4, 2>(simd, count, frames),
            },
        );
    }

    /// Adds the first `count` signals, in passes of so many `SIGNALS` into so many `VECTORS` of buses.
    #[inline(always)]
    fn add_passes<S: Simd, const SIGNALS: usize, const VECTORS: usize>(
        &mut self,
        simd: S,
        count: usize,
        frames: usize,
    ) {
        let passes = count.div_ceil(SIGNALS);
        self.ramps[count..passes * SIGNALS].fill(BusRamp::SILENT);
        let sums = self.sums[self.filters.memory()..].as_chunks_mut().0;
        let runs = frames.div_ceil(RUN);
        for first in (0..runs).step_by(TILE) {
            for (signals, ramps) in self.signals.as_chunks().0.iter().zip(self.ramps.as_chunks().0).take(passes) {
                let pass = Pass::<SIGNALS, VECTORS> { signals, ramps };
                let tile = first..runs.min(first + TILE);
                // A ramp that is four times as steep makes the same steps if it is held for a quarter as long.
                match pass.steepest(simd) / GENTLE {
                    ..=1.0 => pass.add::<S, RUN>(simd, sums, tile),
                    ..=4.0 => pass.add::<S, { RUN / 4 }>(simd, sums, tile),
                    _ => pass.add::<S, 1>(simd, sums, tile),
                }
            }
        }
    }

    /// Ends a block: adds the sum of the filtered buses to `output`, unless all are silent. Returns whether it did.
    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S, frames: usize, output: &mut [f32; BLOCK]) -> bool {
        if self.waiting > 0 {
            self.flush(simd, frames);
        }
        let memory = self.filters.memory();
        if std::mem::take(&mut self.is_fed) {
            self.ringing = memory + frames;
        }
        if self.ringing == 0 {
            return false;
        }
        self.ringing = self.ringing.saturating_sub(frames);
        self.filters.add(simd, &self.sums, frames, output);
        self.sums.copy_within(frames..frames + memory, 0);
        self.sums[memory..][..frames.next_multiple_of(RUN)].fill(BusRow::SILENT);
        true
    }
}

/// The signals that are added together, `VECTORS` of buses at a time.
struct Pass<'a, const SIGNALS: usize, const VECTORS: usize> {
    signals: &'a [Block; SIGNALS],
    ramps: &'a [BusRamp; SIGNALS],
}

#[allow(clippy::needless_range_loop, reason = "loops of a constant count are unrolled in every profile")]
impl<const SIGNALS: usize, const VECTORS: usize> Pass<'_, SIGNALS, VECTORS> {
    /// The vectors of a row from the `first` on.
    #[inline(always)]
    fn load<S: Simd>(simd: S, values: &BusRow, first: usize) -> [S::f32s; VECTORS] {
        let mut vectors = [S::f32s::splat(simd, 0.0); VECTORS];
        for index in 0..VECTORS {
            vectors[index] = values.vector(simd, first + index);
        }
        vectors
    }

    /// The most that a gain changes in one frame.
    #[inline(always)]
    fn steepest<S: Simd>(&self, simd: S) -> f32 {
        let mut most = S::f32s::splat(simd, 0.0);
        for ramp in self.ramps {
            for changes in ramp.per_frame.0.chunks_exact(S::f32s::LEN) {
                // WebAssembly's own maximum looks out for NaN, in eight instructions.
                let changes = S::f32s::from_slice(simd, changes).abs();
                most = most.simd_lt(changes).select(changes, most);
            }
        }
        most.reduce_max()
    }

    #[inline(always)]
    fn advance<S: Simd>(&self, simd: S, gains: &mut [[S::f32s; VECTORS]; SIGNALS], first: usize, frames: f32) {
        for signal in 0..SIGNALS {
            let per_frame = Self::load(simd, &self.ramps[signal].per_frame, first);
            for index in 0..VECTORS {
                gains[signal][index] = per_frame[index].mul_add(frames, gains[signal][index]);
            }
        }
    }

    /// Holds each gain for `HELD` frames, at its value in the middle of them.
    #[inline(always)]
    fn add<S: Simd, const HELD: usize>(&self, simd: S, sums: &mut [[BusRow; RUN]], runs: Range<usize>) {
        let width = S::f32s::LEN;
        for first in (0..HrtfBuses::BUSES / (VECTORS * width)).map(|part| part * VECTORS) {
            let mut gains = [[S::f32s::splat(simd, 0.0); VECTORS]; SIGNALS];
            for signal in 0..SIGNALS {
                gains[signal] = Self::load(simd, &self.ramps[signal].from, first);
            }
            self.advance(simd, &mut gains, first, (runs.start * RUN) as f32 + (HELD + 1) as f32 / 2.0);
            for run in runs.start..runs.end.min(sums.len()).min(BLOCK / RUN) {
                for frame in 0..RUN {
                    let mut sum = Self::load(simd, &sums[run][frame], first);
                    for signal in 0..SIGNALS {
                        let sample = S::f32s::splat(simd, self.signals[signal][run * RUN + frame]);
                        for index in 0..VECTORS {
                            sum[index] = sample.mul_add(gains[signal][index], sum[index]);
                        }
                    }
                    for index in 0..VECTORS {
                        sum[index].store_slice(&mut sums[run][frame].0[(first + index) * width..][..width]);
                    }
                    if (frame + 1) % HELD == 0 {
                        self.advance(simd, &mut gains, first, HELD as f32);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dispatch;

    #[test]
    fn the_output_is_the_signals_times_their_ramps_through_each_buss_filter() {
        const RAMP: u32 = 2 * BLOCK as u32;
        let sample = |signal: usize, frame: usize| ((signal * 31 + frame * frame) % 17) as f32 / 17.0;
        let target = |signal: usize, bus: usize| ((signal + 3 * bus) % 5) as f32;
        let cases = [
            (11, 100, RAMP, 1),
            (3, BLOCK, RAMP, 2),
            (5, BLOCK, 100 * RAMP, 1),
            (1, 7, RAMP, 4),
            (4, 90, 30 * RAMP, 1),
        ];
        let levels = crate::kernels::VectorLevel::all().into_iter();
        for (level, (count, frames, length, spacing)) in levels.flat_map(|level| cases.map(|case| (level, case))) {
            let tap = |bus: usize, age: usize| {
                if age.is_multiple_of(spacing) { ((bus + age * age) % 7) as f32 / 99.0 - 0.03 } else { 0.0 }
            };
            let filters: [Vec<f32>; _] = std::array::from_fn(|bus| (0..30 + bus).map(|age| tap(bus, age)).collect());
            let mut hrtf_buses = HrtfBuses::new(&filters);
            for signal in 0..count {
                let targets = std::array::from_fn(|bus| target(signal, bus));
                *hrtf_buses.signal() = Block(std::array::from_fn(|frame| sample(signal, frame)));
                dispatch!(level, simd => hrtf_buses.add(simd, &mut [1.0; _], &targets, Glide::take(&mut { length }, frames)));
            }
            // The blocks after the first have only its ringing.
            let mut heard = Vec::new();
            let mut output = [0.0; BLOCK];
            while dispatch!(level, simd => hrtf_buses.finish(simd, frames, &mut output)) {
                heard.extend_from_slice(&std::mem::replace(&mut output, [0.0; BLOCK])[..frames]);
            }
            assert!(heard.len() >= frames + 44 && hrtf_buses.sums.iter().all(|row| *row == BusRow::SILENT));

            let bus_at = |bus: usize, frame: usize| -> f32 {
                let held = match length / RAMP {
                    1 => 1,
                    30 => 2,
                    _ => RUN,
                };
                let moved = (frame / held * held) as f32 + (held + 1) as f32 / 2.0;
                let gain = |k: usize| 1.0 + (target(k, bus) - 1.0) * moved / length as f32;
                (0..count).filter(|_| frame < frames).map(|k| sample(k, frame) * gain(k)).sum()
            };
            for (frame, heard) in heard.into_iter().enumerate() {
                let filtered =
                    |bus: usize| (0..=frame.min(29 + bus)).map(move |age| tap(bus, age) * bus_at(bus, frame - age));
                assert!((heard - (0..HrtfBuses::BUSES).flat_map(filtered).sum::<f32>()).abs() < 1e-3, "frame {frame}");
            }
        }
    }
}
