//! The *rows* of a polyphase filter, each of which has the taps for one phase. The build script shares this file.

/// The phases of a filter that is not interpolated, as a power of two.
pub const PHASE_BITS: u32 = 10;
/// What stands for 1 in a 16-bit tap.
pub const UNITY: f64 = 16384.0;

/// The taps scaled to pass 0 Hz unchanged, each as a float and in 16 bits. Rounding errors are carried to the next
/// tap, which keeps them out of the bass.
pub fn quantised(taps: &[f64]) -> impl Iterator<Item = (f32, i16)> {
    let (total, mut owed) = (taps.iter().sum::<f64>(), 0.0);
    taps.iter().map(move |tap| {
        owed += tap / total * UNITY;
        let rounded = owed.round();
        owed -= rounded;
        ((tap / total) as f32, rounded as i16)
    })
}

/// The *segments* of a frame, as a power of two. Within each, AVX-512's kernel takes a tap's weight to be a straight line.
pub const SEGMENT_BITS: u32 = 5;
/// That line fits best if it is exact this far from each end of the segment: at Gauss's two points.
pub const INSET: f64 = 0.2113;
/// The rows that `columns` are made from.
pub const COLUMN_ROWS: usize = 2 << SEGMENT_BITS;

/// The phase of one of those rows, from 0 to 1.
pub fn column_phase(row: usize) -> f64 {
    ((row / 2) as f64 + [INSET, 1.0 - INSET][row % 2]) / f64::from(1 << SEGMENT_BITS)
}

/// The phase of a row of a filter that is not interpolated: the middle of those that it stands for.
pub fn middle_phase(row: usize, bits: u32) -> f64 {
    (row as f64 + 0.5) / f64::from(1 << bits)
}

/// Turns `COLUMN_ROWS` of taps into a *column* for each pair of taps. A column has that pair's weights at the first point
/// of every segment, and then their changes to the second.
pub fn columns(rows: &[i16]) -> impl Iterator<Item = i16> {
    let taps = rows.len() / COLUMN_ROWS;
    (0..rows.len()).map(move |index| {
        let (column, place) = (index / 2 / COLUMN_ROWS, index / 2 % COLUMN_ROWS);
        let (is_change, segment) = (place >> SEGMENT_BITS == 1, place % (1 << SEGMENT_BITS));
        let early = 2 * segment * taps + 2 * column + index % 2;
        if is_change { rows[early + taps] - rows[early] } else { rows[early] }
    })
}
