//! Chooses the voices that are really mixed where a context or a group has a budget. The others are *virtual*: they
//! are silent, and only move their position. Runs on the mixer's thread.
//!
//! Voices that make no sound come last. The others are ranked by priority, then by loudness, and then the newer wins.

use super::route::{RoutingContext, SILENCE};
use super::voice::Voice;
use crate::mixer::Supply;
use crate::mixer::groups::GroupTree;
use std::cmp::Reverse;
use std::time::Duration;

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
    /// A copy of `Props::priority`, kept here so that ranking thousands of voices reads less memory.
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

    /// Enters a voice that makes sound in the contest, and returns its score. That is never 0.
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

    /// Returns the score of a silent voice, which keeps a place only while no other wants it.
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

impl Contender {
    /// The best comes first.
    fn rank(&self) -> Reverse<(u64, u64)> {
        Reverse((self.score, self.serial))
    }
}

/// Whether a voice that is playing would be heard if it had a place.
pub(crate) struct Presence {
    pub is_silent: bool,
    /// It may begin or cease to make sound, with no change of its properties.
    pub may_change: bool,
}

impl Presence {
    /// A voice that starts before `horizon`, the end of the next block, counts as started.
    #[inline(always)]
    pub fn of(voice: &Voice, horizon: Duration) -> Self {
        let is_waiting = voice.routing.is_scheduled && voice.timing.start >= horizon;
        let supply = supply_of(voice);
        Self {
            is_silent: is_waiting || supply == Supply::Dry || voice.standing.loudness <= SILENCE,
            may_change: is_waiting || supply != Supply::Steady,
        }
    }
}

/// Moves the contenders for which the budgets of their groups have no place to the end, and returns how many are left.
#[inline(never)]
fn admit_to_groups(contenders: &mut [Contender], voices: &[Box<Voice>], groups: &GroupTree) -> usize {
    let budgets_over = |contender: &Contender| {
        let own = voices[contender.index as usize].props.group.filter(|group| groups.is_limited(*group));
        let lineage = own.into_iter().flat_map(|group| groups.lineage(group));
        lineage.map(|(_, group)| group).filter(|group| group.props.voice_budget > 0)
    };
    let mut admitted = 0;
    for place in 0..contenders.len() {
        let mut is_limited = false;
        for group in budgets_over(&contenders[place]) {
            group.voice_count.set(0);
            is_limited = true;
        }
        if !is_limited {
            contenders.swap(admitted, place);
            admitted += 1;
        }
    }
    // From the best down, each takes a place in every budget over it, if all of them have one left.
    let first_limited = admitted;
    contenders[first_limited..].sort_unstable_by_key(Contender::rank);
    for place in first_limited..contenders.len() {
        if budgets_over(&contenders[place]).all(|group| group.voice_count.get() < group.props.voice_budget) {
            budgets_over(&contenders[place]).for_each(|group| group.voice_count.update(|count| count + 1));
            contenders.swap(admitted, place);
            admitted += 1;
        }
    }
    admitted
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

/// Makes the best `budget` voices of a scene real, as far as their groups allow, and the others virtual, and routes
/// those that change. Returns whether it must be done again before the next block.
pub(crate) fn enforce(
    scene: usize,
    budget: usize,
    voices: &mut [Box<Voice>],
    contenders: &mut Vec<Contender>,
    context: &RoutingContext,
) -> bool {
    let now = context.now.as_secs_f64();
    let horizon = context.horizon();
    let mut may_change = false;
    contenders.clear();
    for (voice, index) in voices.iter_mut().zip(0..) {
        if voice.owner.scene as usize != scene || !voice.is_playing() {
            continue;
        }
        let presence = Presence::of(voice, horizon);
        may_change |= presence.may_change;
        let standing = &mut voice.standing;
        let score = if presence.is_silent { standing.stand_aside() } else { standing.enter(now) };
        contenders.push(Contender { score, serial: voice.owner.serial, index, was_virtual: standing.is_virtual() });
    }

    let has_group_budgets = context.groups.has_budgets;
    let admitted =
        if has_group_budgets { admit_to_groups(contenders, voices, context.groups) } else { contenders.len() };
    if budget < admitted {
        contenders[..admitted].select_nth_unstable_by_key(budget, Contender::rank);
    }
    let budget = budget.min(admitted);
    let mut again = may_change && budget < contenders.len();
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
