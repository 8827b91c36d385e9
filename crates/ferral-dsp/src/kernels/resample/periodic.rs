//! Taps in the order of the outputs, for a step that is a simple fraction. Run by the mixer.
//!
//! Most sound is played at a pitch of 1, so its step is a ratio of two rates. From 44.1 to 48 kHz that is 147/160: every
//! 160 outputs, the *period*, the same phases come round again. With their taps laid out in that order, a kernel loads one
//! pair of taps for eight outputs at once, and has no lanes to add up.
//!
//! They are the very taps of the filter's own rows, so the output is the same to the bit. Whether a read finds such a
//! table therefore changes only its speed.

use super::Step;
use super::row::PHASE_BITS;
use super::tables::TapTable;
use crate::kernels::BLOCK;
use num_integer::Integer;

/// That of 22.05 kHz data at 48 kHz.
const LONGEST_PERIOD: usize = 320;
/// A multiple of the periods between the usual rates. 147 is that of 48 kHz data at 44.1 kHz.
const COMMON_PERIOD: u32 = 320 * 147;
/// The outputs that the kernel makes at once. It may start anywhere in a period, so a table goes on for as many more.
pub(super) const OUTPUTS: usize = 8;
/// One value for each output of a table, in whole cache lines.
type Column<T> = [T; (LONGEST_PERIOD + OUTPUTS).next_multiple_of(16)];
/// The samples that the kernel loads at once, and the taps that it uses each load for.
pub(super) const RUN_SAMPLES: usize = 8;
pub(super) const RUN_TAPS: usize = 4;

/// The tables that a mixer keeps. A game has a few rates, and mostly one `Period::offset` for each.
const MOST_TABLES: usize = 8;
/// When they are all taken, they are made anew after this many reads that found none. So those that are no longer used
/// make room, and a crowd that needs more than there are does not spend its time on making them.
const MOST_MISSES: u32 = 1024;

/// The outputs whose samples the kernel picks out of one load. Sixteen taps are for low rates, where the step is small.
pub(super) const fn outputs_a_run(taps: usize) -> usize {
    if taps == 8 { OUTPUTS / 2 } else { OUTPUTS }
}

/// How the phases of a read repeat: `outputs` of it pass `frames` of data.
///
/// Its positions then lie on a grid of `outputs` *points* to a frame, but for an offset that they all share. A step is
/// rounded to 2⁻³² frames, so that offset drifts: from 44.1 to 48 kHz, far enough to change some taps every 90 seconds.
#[derive(Clone, Copy)]
struct Period {
    step: Step,
    outputs: u32,
    frames: u32,
    /// The outputs that move a position on by one point, give or take whole frames.
    outputs_a_point: u32,
}

impl Period {
    /// Whether the step is a whole number of parts of `COMMON_PERIOD`, but for its rounding.
    #[inline(always)]
    fn may_exist(step: Step) -> bool {
        (step.0 as u32).wrapping_mul(COMMON_PERIOD).wrapping_add(COMMON_PERIOD) <= 2 * COMMON_PERIOD
    }

    /// For a step whose period `may_exist`. `None` if that is too long.
    fn of(step: Step) -> Option<Self> {
        let frames = ((step.0 * u64::from(COMMON_PERIOD) + (1 << 31)) >> 32) as i32;
        let euclid = frames.extended_gcd(&(COMMON_PERIOD as i32));
        let outputs = COMMON_PERIOD as i32 / euclid.gcd;
        (outputs as usize <= LONGEST_PERIOD).then(|| Self {
            step,
            outputs: outputs as u32,
            frames: (frames / euclid.gcd) as u32,
            outputs_a_point: euclid.x.rem_euclid(outputs) as u32,
        })
    }

    /// The point at or before a position, and how far past it that lies, in 2⁻³² of the way to the next.
    #[inline(always)]
    fn point(&self, fraction: u32) -> (u32, u32) {
        let points = u64::from(fraction) * u64::from(self.outputs);
        ((points >> 32) as u32, points as u32)
    }

    /// The offset of a read from this position on, without the bits that are too fine to change any output's phase.
    /// `None` if it drifts to another within a block.
    #[inline(always)]
    fn offset(&self, fraction: u32) -> Option<u32> {
        let fine_bits = 32 - PHASE_BITS + self.outputs.trailing_zeros();
        let [first, last] = [0, BLOCK].map(|frames| self.point(self.step.reach(fraction, frames).1).1 >> fine_bits);
        (first == last).then_some(first << fine_bits)
    }
}

/// The taps of each output of a period, from the one whose position is the first point of a frame.
#[repr(C, align(64))]
pub struct PeriodicTable {
    /// The indices of the bytes of each output's first two samples, counted from the table's start and wrapping.
    pub(super) picks: Column<[u8; 4]>,
    /// A column for each pair of taps.
    pub(super) pairs: [Column<[i16; 2]>; 8],
}

impl PeriodicTable {
    const EMPTY: Self = Self { picks: [[0; 4]; _], pairs: [[[0; 2]; _]; _] };

    fn fill(&mut self, key: &TableKey) {
        let TableKey { filter, period, offset } = *key;
        for output in 0..key.length() + OUTPUTS {
            let points = (output as u64 * u64::from(period.frames)) << 32 | u64::from(offset);
            // In the filter's phases, from the table's start.
            let position = (points >> (32 - PHASE_BITS)) as u32 / period.outputs;
            let (frame, phase) = position.div_rem(&(1 << PHASE_BITS));
            self.picks[output] = [0, 1, 2, 3].map(|byte| (2 * frame + byte) as u8);
            let row = &filter.integers[phase as usize * filter.taps..][..filter.taps];
            for (column, pair) in self.pairs.iter_mut().zip(row.as_chunks().0) {
                column[output] = *pair;
            }
        }
    }
}

/// What a table was made for.
#[derive(Clone, Copy)]
struct TableKey {
    filter: &'static TapTable,
    period: Period,
    offset: u32,
}

impl TableKey {
    #[inline(always)]
    fn serves(&self, filter: &TapTable, step: Step, fraction: u32) -> bool {
        self.period.step == step
            && std::ptr::eq(self.filter, filter)
            && self.period.offset(fraction) == Some(self.offset)
    }

    /// The outputs after which the kernel goes back to the table's start: whole periods, and no fewer than it makes at once.
    #[inline(always)]
    fn length(&self) -> usize {
        let outputs = self.period.outputs as usize;
        if outputs < OUTPUTS { OUTPUTS * outputs } else { outputs }
    }
}

/// A filter with a table for one read, of up to a block.
#[derive(Clone, Copy)]
pub struct PeriodicFilter<'a> {
    pub(super) filter: &'static TapTable,
    pub(super) table: &'a PeriodicTable,
    /// The output of the table that is the read's first.
    pub(super) first: usize,
    /// See `TableKey::length`.
    pub(super) length: usize,
}

impl<'a> PeriodicFilter<'a> {
    pub(super) fn pair_bytes(self) -> &'a [u8] {
        bytemuck::cast_slice(self.table.pairs[..self.filter.taps / 2].as_flattened())
    }
}

/// The tables that one mixer has in use. Built on a calling thread, with the capacity for all of them.
pub(super) struct PeriodicTables {
    keys: Vec<TableKey>,
    /// One for each key.
    tables: Vec<PeriodicTable>,
    misses: u32,
}

impl PeriodicTables {
    pub fn new() -> Self {
        Self { keys: Vec::with_capacity(MOST_TABLES), tables: Vec::with_capacity(MOST_TABLES), misses: 0 }
    }

    /// For a `filter` of 8 or 16 taps, and a read by `step` from a position with this `fraction`.
    #[inline(always)]
    pub fn filter(&mut self, filter: &'static TapTable, step: Step, fraction: u32) -> Option<PeriodicFilter<'_>> {
        if !Period::may_exist(step) {
            return None;
        }
        let mut index = 0;
        while self.keys.get(index).is_some_and(|key| !key.serves(filter, step, fraction)) {
            index += 1;
        }
        if index == self.keys.len() {
            index = self.make_table(filter, step, fraction)?;
        }
        let key = &self.keys[index];
        let first = key.period.point(fraction).0 * key.period.outputs_a_point % key.period.outputs;
        Some(PeriodicFilter { filter, table: &self.tables[index], first: first as usize, length: key.length() })
    }

    /// Returns its index. It takes a few microseconds.
    #[cold]
    #[inline(never)]
    fn make_table(&mut self, filter: &'static TapTable, step: Step, fraction: u32) -> Option<usize> {
        // Even from the end of a frame, the last output of a run must start early enough for its taps to lie within it.
        if step.reach(u32::MAX, outputs_a_run(filter.taps) - 1).0 > RUN_SAMPLES - RUN_TAPS {
            return None;
        }
        let is_full = self.keys.len() == MOST_TABLES;
        if is_full && self.misses < MOST_MISSES {
            self.misses += 1;
            return None;
        }
        let period = Period::of(step)?;
        let key = TableKey { filter, period, offset: period.offset(fraction)? };
        if is_full {
            self.keys.clear();
            self.misses = 0;
        }
        let index = self.keys.len();
        if index == self.tables.len() {
            self.tables.push(PeriodicTable::EMPTY);
        }
        self.tables[index].fill(&key);
        self.keys.push(key);
        Some(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dispatch;
    use crate::kernels::{Block, ResampleFilter, Resampler, VectorLevel, resample};
    use proptest::prelude::*;

    /// The rates of data and of output.
    const RATES: [(u32, u32); 10] = [
        (44100, 48000),
        (22050, 48000),
        (48000, 44100),
        (44100, 96000),
        (24000, 44100),
        (22050, 44100),
        (32000, 48000),
        (8000, 48000),
        (48000, 48000),
        (24000, 42000),
    ];

    fn table_for((data, output): (u32, u32)) -> (&'static TapTable, Step) {
        let step = Step::of(f64::from(data) / f64::from(output));
        match Resampler::DEFAULT.shared_filter(step, 1, data) {
            ResampleFilter::Short(table) | ResampleFilter::Long(table) => (table, step),
            _ => unreachable!(),
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 400, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn the_output_is_that_of_the_rows_to_the_bit(
            samples in proptest::collection::vec(any::<i16>(), 640),
            rates in proptest::sample::select(&RATES),
            // The second kind lies close to where the offset changes.
            mut fraction in prop_oneof![any::<u32>(), (0..1024u32, -600..600i32).prop_map(|(row, by)| (row << 22).wrapping_add_signed(by))],
            blocks in proptest::collection::vec(1..=BLOCK, 12),
        ) {
            let (filter, step) = table_for(rates);
            let mut tables = PeriodicTables::new();
            let mut misses = 0;
            for frames in blocks {
                if let Some(periodic) = tables.filter(filter, step, fraction).map(ResampleFilter::Periodic) {
                    for level in VectorLevel::all() {
                        let [mut by_period, mut by_rows] = [Block::SILENT; 2];
                        dispatch!(level, simd => {
                            resample(simd, periodic, &samples, fraction, step, 0..frames, &mut by_period);
                            resample(simd, periodic.by_rows(), &samples, fraction, step, 0..frames, &mut by_rows);
                        });
                        prop_assert_eq!(&by_period[..frames], &by_rows[..frames]);
                    }
                } else {
                    misses += frames;
                }
                fraction = step.reach(fraction, frames).1;
            }
            // Only the reads that start within a block of the one change go without.
            prop_assert!(misses <= 2 * BLOCK);
        }
    }

    #[test]
    fn a_pitch_has_no_table_and_nor_has_a_step_too_great_for_a_run() {
        let mut tables = PeriodicTables::new();
        let (short, long) = (table_for(RATES[0]).0, table_for(RATES[1]).0);
        for (filter, ratio) in [(short, 0.9371), (short, 1.5), (long, 0.6), (long, 147.0 / 640.0)] {
            assert!(tables.filter(filter, Step::of(ratio), 1 << 20).is_none(), "{ratio}");
        }
    }

    #[test]
    fn tables_that_are_no_longer_used_make_room_in_the_same_memory() {
        let (filter, step) = table_for((22050, 44100));
        let mut tables = PeriodicTables::new();
        let memory = (tables.keys.as_ptr(), tables.tables.as_ptr());
        for row in 0..MOST_TABLES as u32 {
            assert!(tables.filter(filter, step, row << 22).is_some());
        }
        let misses = (0..2 * MOST_MISSES).filter(|_| tables.filter(filter, step, 100 << 22).is_none()).count();
        assert_eq!(misses, MOST_MISSES as usize);
        assert_eq!((tables.keys.as_ptr(), tables.tables.as_ptr()), memory);
    }
}
