//! Ducking: a factor on a group's gain that falls while another group has sound, and comes back afterwards.

use super::GroupIndex;

/// No attack or release is quicker than any other change of gain.
const SHORTEST_SECONDS: f32 = 0.01;

/// How a group is ducked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Duck {
    /// The group whose sound lowers it.
    pub by: Option<GroupIndex>,
    /// The factor that it is lowered to, from 0 to 1.
    pub gain: f32,
    /// The seconds of the whole way down, and of the whole way back.
    pub attack: f32,
    pub release: f32,
}

impl Duck {
    pub const NONE: Self = Self { by: None, gain: 1.0, attack: 0.0, release: 0.0 };
}

/// How far a group is lowered. The factor moves in a straight line.
#[derive(Default)]
pub(super) struct Ducker {
    /// The other group has sound.
    pub is_triggered: bool,
    /// By how much the factor is below 1, at the start and at the end of the next block.
    depth: f32,
    next_depth: f32,
    /// The change of depth that a whole attack or a whole release makes.
    span: f32,
}

impl Ducker {
    pub fn retune(&mut self, duck: &Duck) {
        self.span = self.next_depth.max(1.0 - duck.gain);
        self.is_triggered &= duck.by.is_some();
    }

    pub fn begin_block(&mut self) {
        self.depth = self.next_depth;
    }

    pub fn plan(&mut self, duck: &Duck, block_seconds: f32) {
        self.next_depth = self.depth_after(duck, block_seconds);
    }

    /// The factor so many seconds after the start of the next block.
    pub fn level_after(&self, duck: &Duck, seconds: f32) -> f32 {
        1.0 - self.depth_after(duck, seconds)
    }

    fn depth_after(&self, duck: &Duck, seconds: f32) -> f32 {
        let goal = if self.is_triggered { 1.0 - duck.gain } else { 0.0 };
        let covered = |whole_way: f32| self.span * seconds / whole_way.max(SHORTEST_SECONDS);
        if self.depth < goal {
            (self.depth + covered(duck.attack)).min(goal)
        } else {
            (self.depth - covered(duck.release)).max(goal)
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.next_depth == 0.0
    }
}
