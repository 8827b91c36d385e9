//! A recursive filter vectorises across signals, not along them. This turns blocks into vectors of one frame each, with a
//! signal in each lane, and back. It goes by *runs* of four frames.

use super::{BLOCK, Block, Floats, transpose_quads};
use fearless_simd::{Simd, f32x4, f32x8, prelude::*};

/// The frames of one run of as many signals as `V` has lanes.
#[inline(always)]
pub(super) fn load_run<S: Simd, V: Floats<S>>(simd: S, signals: &[Block], run: usize) -> [V; 4] {
    let mut rows = [V::splat(simd, 0.0); 4];
    for (k, row) in rows.iter_mut().enumerate() {
        *row = V::from_quads(
            #[inline(always)]
            |quad| f32x4::load_array_ref(simd, &signals[4 * quad + k].as_chunks().0[run]),
        );
    }
    transpose_quads(rows)
}

#[inline(always)]
pub(super) fn store_run<S: Simd, V: Floats<S>>(signals: &mut [Block], run: usize, frames: [V; 4]) {
    for (k, row) in transpose_quads(frames).into_iter().enumerate() {
        for quad in 0..V::LEN / 4 {
            row.quad(quad).store_array(&mut signals[4 * quad + k].as_chunks_mut().0[run]);
        }
    }
}

/// Replaces each of the first `frames` of eight signals, in turn, by what `filter` makes of it.
#[inline(always)]
pub(super) fn each_frame<S: Simd>(
    simd: S,
    signals: &mut [Block; 8],
    frames: usize,
    mut filter: impl FnMut(f32x8<S>) -> f32x8<S>,
) {
    let frames = frames.min(BLOCK);
    for run in 0..frames / 4 {
        let [a, b, c, d] = load_run(simd, signals, run);
        store_run(signals, run, [filter(a), filter(b), filter(c), filter(d)]);
    }
    if !frames.is_multiple_of(4) {
        let mut last = load_run(simd, signals, frames / 4);
        for frame in &mut last[..frames % 4] {
            *frame = filter(*frame);
        }
        store_run(signals, frames / 4, last);
    }
}
