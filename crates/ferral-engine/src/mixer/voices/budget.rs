//! Chooses the voices that are really mixed in a context with a budget. The others are *virtual*: they are silent, and
//! only move their position. Runs on the mixer's thread.

use super::route::RoutingContext;
use super::voice::Voice;
use std::cmp::Reverse;

/// A voice that is being mixed counts as this much louder, so that two near equals do not keep changing places.
const INCUMBENCY: f32 = 1.25;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Admission {
    #[default]
    Real,
    Virtual,
}

/// What a voice is ranked by, and where that has put it.
#[derive(Default)]
pub(crate) struct Standing {
    /// The greatest gain of any path.
    pub loudness: f32,
    /// That of its properties, kept here so that ranking thousands of voices reads less memory.
    pub priority: i32,
    admission: Admission,
}

impl Standing {
    pub fn new(has_budget: bool) -> Self {
        Self { admission: if has_budget { Admission::Virtual } else { Admission::Real }, ..Self::default() }
    }

    #[inline(always)]
    pub fn is_virtual(&self) -> bool {
        self.admission == Admission::Virtual
    }

    /// Priority first, then loudness: the bits of floats that are not negative order as the floats do.
    fn score(&self) -> u64 {
        let loudness = self.loudness * if self.is_virtual() { 1.0 } else { INCUMBENCY };
        u64::from(self.priority.abs_diff(i32::MIN)) << 32 | u64::from(loudness.to_bits())
    }
}

/// A voice in the contest for a place.
pub(crate) struct Contender {
    score: u64,
    /// Among the mixer's voices.
    index: u32,
    was_virtual: bool,
}

/// Makes the best `budget` voices of a scene real and the others virtual, and routes those that change. Returns
/// whether it must be done again before the next block.
pub(crate) fn enforce(
    scene: usize,
    budget: usize,
    voices: &mut [Box<Voice>],
    contenders: &mut Vec<Contender>,
    context: &RoutingContext,
) -> bool {
    let horizon = context.horizon();
    let mut again = false;
    contenders.clear();
    for (voice, index) in voices.iter().zip(0..) {
        if voice.owner.scene as usize != scene || !voice.is_playing() {
            continue;
        }
        // A voice that will not start in this block takes no other's place.
        let is_waiting = voice.routing.is_scheduled && voice.timing.start > horizon;
        again |= is_waiting;
        let score = if is_waiting { 0 } else { voice.standing.score() };
        contenders.push(Contender { score, index, was_virtual: voice.standing.is_virtual() });
    }
    if budget < contenders.len() {
        contenders.select_nth_unstable_by_key(budget, |contender| (Reverse(contender.score), contender.index));
    }
    for (place, contender) in contenders.iter().enumerate() {
        let is_virtual = place >= budget;
        if is_virtual != contender.was_virtual {
            let voice = &mut voices[contender.index as usize];
            voice.standing.admission = if is_virtual { Admission::Virtual } else { Admission::Real };
            voice.route(context);
            again |= voice.routing.is_stale();
        }
    }
    again
}
