//! Software pipelining, for the resampler's loops.
//!
//! An output takes a long chain of instructions: loads, multiplications, then sums. If each turn of a loop runs one whole
//! chain, the processor's queues fill with instructions that cannot run yet. So a turn puts one result, finishes the next
//! and starts a third, none of which waits for another.

use fearless_simd::{Simd, SimdBase};
use std::ops::Range;

/// Does what `for turn in turns { put(turn, finish(start())) }` does. The three must be `#[inline(always)]` closures.
#[inline(always)]
pub(super) fn pipelined<S: Simd, Started, Finished>(
    _: S,
    turns: Range<usize>,
    mut start: impl FnMut() -> Started,
    mut finish: impl FnMut(Started) -> Finished,
    mut put: impl FnMut(usize, Finished),
) {
    // Only AVX2 gains. Narrower or fewer registers would not hold what is carried from turn to turn.
    if !cfg!(target_arch = "x86_64") || S::f32s::LEN != 8 {
        for turn in turns {
            put(turn, finish(start()));
        }
        return;
    }
    if turns.is_empty() {
        return;
    }
    let mut started = start();
    if turns.len() > 1 {
        let mut finished = finish(started);
        started = start();
        for turn in turns.start..turns.end - 2 {
            put(turn, finished);
            finished = finish(started);
            started = start();
        }
        put(turns.end - 2, finished);
    }
    put(turns.end - 1, finish(started));
}
