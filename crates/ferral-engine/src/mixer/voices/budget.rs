//! Chooses the voices that are really mixed in a context with a budget. Runs on the mixer's thread.

use super::route::Setting;
use super::voice::{Phase, Voice};
use std::cmp::Reverse;

/// A voice that is being mixed counts as this much louder, so that two near equals do not keep changing places.
const INCUMBENCY: f32 = 1.25;

/// Priority first, then loudness: the bits of floats that are not negative order as the floats do.
fn rank(voice: &Voice) -> u64 {
    let loudness = voice.loudness * if voice.is_virtual { 1.0 } else { INCUMBENCY };
    u64::from(voice.priority as u32 ^ 1 << 31) << 32 | u64::from(loudness.to_bits())
}

/// Makes the best `budget` voices of a scene real and the others virtual, and routes those that change. Returns
/// whether it must be done again in the next block.
pub(crate) fn enforce(
    scene: usize,
    budget: usize,
    voices: &mut [Box<Voice>],
    ranks: &mut Vec<(u64, u32)>,
    setting: &Setting,
) -> bool {
    ranks.clear();
    let rivals =
        voices.iter().zip(0..).filter(|(voice, _)| voice.scene as usize == scene && voice.phase == Phase::Playing);
    // A voice that will not start in this block takes no other's place.
    let (horizon, mut stale) = (setting.horizon(), false);
    ranks.extend(rivals.map(|(voice, index)| {
        let is_waiting = voice.timed && voice.start > horizon;
        stale |= is_waiting;
        (if is_waiting { 0 } else { rank(voice) }, index << 1 | u32::from(voice.is_virtual))
    }));
    if budget < ranks.len() {
        ranks.select_nth_unstable_by_key(budget, |&(rank, index)| (Reverse(rank), index));
    }
    for (place, &(_, index)) in ranks.iter().enumerate() {
        if (place >= budget) != (index & 1 != 0) {
            let voice = &mut voices[index as usize >> 1];
            voice.is_virtual = place >= budget;
            voice.route(setting);
            stale |= voice.stale;
        }
    }
    stale
}
