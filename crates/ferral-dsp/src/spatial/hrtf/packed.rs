//! The compact form of the built-in HRTF. Runs on the first thread that wants it.
//!
//! Four tables follow one another: filters, weights, field filters and ITDs. Each is a scale as a 32-bit float, and
//! then the 16-bit integers that it multiplies, all little-endian.

use super::{Ear, FIELD_FILTERS, FIELD_TAPS, FILTERS, FilterWeights, Hrtf, LEVEL, TAPS, grid};
use std::sync::Arc;

/// Packs the right ear and the ITDs. The left ear must be its mirror image.
pub fn pack(hrtf: &Hrtf) -> Vec<u8> {
    let ear = &hrtf.ears[1];
    let weights: Vec<f32> = ear.weights.iter().flat_map(|weights| weights.0).collect();
    let mut bytes = Vec::new();
    for table in [ear.filters.as_flattened(), &weights, ear.fields.as_flattened(), &hrtf.itds[..]] {
        // A power of two keeps the first filter exactly one.
        let peak = table.iter().fold(f32::MIN_POSITIVE, |peak, value| peak.max(value.abs()));
        let unit = (peak / f32::from(i16::MAX)).log2().ceil().exp2();
        bytes.extend(unit.to_le_bytes());
        bytes.extend(table.iter().flat_map(|value| ((value / unit).round() as i16).to_le_bytes()));
    }
    bytes
}

/// Takes a table off the front of `bytes`, and returns a function that reads one of its rows.
fn table<'a, const N: usize>(bytes: &mut &'a [u8], rows: usize) -> impl Fn(usize) -> [f32; N] + use<'a, N> {
    let (unit, rest) = bytes.split_first_chunk().expect("the built-in HRTF is whole");
    let (values, rest) = rest.split_at(2 * N * rows);
    *bytes = rest;
    let unit = f32::from_le_bytes(*unit);
    let rows = values.as_chunks().0.as_chunks::<N>().0;
    move |row| rows[row].map(|value| unit * f32::from(i16::from_le_bytes(value)))
}

pub fn unpack(mut bytes: &[u8]) -> Hrtf {
    let filters = (0..FILTERS).map(table::<TAPS>(&mut bytes, FILTERS)).collect();
    let weights = table::<FILTERS>(&mut bytes, grid::NODES);
    let fields = (0..FIELD_FILTERS).map(table::<FIELD_TAPS>(&mut bytes, FIELD_FILTERS)).collect();
    let itds = table::<1>(&mut bytes, grid::NODES);
    let ear = Arc::new(Ear { filters, weights: grid::table(|node| FilterWeights(weights(node))), fields });
    Hrtf { ears: [ear.clone(), ear], itds: grid::table(|node| itds(node)[0]), level: LEVEL }
}
