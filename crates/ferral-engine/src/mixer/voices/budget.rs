//! Chooses the voices that are really mixed in a context with a budget. The others are *virtual*: they are silent, and
//! only move their position. Runs on the mixer's thread.
//!
//! Voices that make no sound come last. The others are ranked by priority, then by loudness, and then the newer wins.

use super::route::{RoutingContext, SILENCE};
use super::voice::Voice;
use crate::mixer::Supply;
use std::cmp::Reverse;

/// A voice that is being mixed counts as this much louder, so that two near equals do not keep changing places.
const INCUMBENCY: f32 = 1.25;
/// A sound that has just begun counts as louder by this share, 1 dB: the start of a shot matters more than the tail of
/// the last. It is less than what `INCUMBENCY` adds, so a voice does not lose its place again merely by ageing.
const NOVELTY: f32 = 0.12;
/// The seconds after which half of that is left.
const NOVELTY_SECONDS: f32 = 0.25;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Admission {
    #[default]
    Real,
    Virtual,
    /// Virtual, because it has made no sound yet. When it does, it meets the real voices on equal terms.
    Newcomer,
}

/// What a voice is ranked by, and where that has put it.
#[derive(Default)]
pub(crate) struct Standing {
    /// The greatest gain of any path.
    pub loudness: f32,
    /// That of its properties, kept here so that ranking thousands of voices reads less memory.
    pub priority: i32,
    /// When it was last a newcomer, in seconds of the device's clock.
    began: f64,
    admission: Admission,
    is_stream: bool,
}

impl Standing {
    pub fn new(has_budget: bool, is_stream: bool) -> Self {
        Self { admission: if has_budget { Admission::Newcomer } else { Admission::Real }, is_stream, ..Self::default() }
    }

    #[inline(always)]
    pub fn is_virtual(&self) -> bool {
        self.admission != Admission::Real
    }

    /// The score of a voice that makes sound. It is never 0.
    fn enter(&mut self, now: f64) -> u64 {
        let mut loudness = self.loudness;
        if self.admission != Admission::Virtual {
            loudness *= INCUMBENCY;
        }
        if self.admission == Admission::Newcomer {
            self.admission = Admission::Virtual;
            self.began = now;
        }
        loudness *= 1.0 + NOVELTY * NOVELTY_SECONDS / (NOVELTY_SECONDS + (now - self.began) as f32);
        // The bits of floats that are not negative order as the floats do.
        u64::from(self.priority.abs_diff(i32::MIN)) << 32 | u64::from(loudness.to_bits())
    }

    /// The score of a voice that makes none. It keeps a place only while no other wants it.
    fn stand_aside(&mut self) -> u64 {
        if self.admission == Admission::Virtual {
            self.admission = Admission::Newcomer;
        }
        0
    }
}

/// A voice in the contest for a place.
pub(crate) struct Contender {
    score: u64,
    serial: u64,
    /// Among the mixer's voices.
    index: u32,
    was_virtual: bool,
}

fn supply_of(voice: &Voice) -> Supply {
    if voice.standing.is_stream
        && let Some(queue) = &voice.playhead.queue
        && let Some(staging) = queue.node.open_stream()
    {
        return staging.supply();
    }
    Supply::Steady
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
    let now = context.now.as_secs_f64();
    let horizon = context.horizon();
    // Some voice may begin or cease to make sound, with no change of its properties.
    let mut may_change = false;
    contenders.clear();
    for (voice, index) in voices.iter_mut().zip(0..) {
        if voice.owner.scene as usize != scene || !voice.is_playing() {
            continue;
        }
        let is_waiting = voice.routing.is_scheduled && voice.timing.start > horizon;
        let supply = supply_of(voice);
        may_change |= is_waiting || supply != Supply::Steady;
        let standing = &mut voice.standing;
        let is_silent = is_waiting || supply == Supply::Dry || standing.loudness <= SILENCE;
        let score = if is_silent { standing.stand_aside() } else { standing.enter(now) };
        contenders.push(Contender { score, serial: voice.owner.serial, index, was_virtual: standing.is_virtual() });
    }

    let mut again = false;
    if budget < contenders.len() {
        contenders.select_nth_unstable_by_key(budget, |contender| Reverse((contender.score, contender.serial)));
        again = may_change;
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
