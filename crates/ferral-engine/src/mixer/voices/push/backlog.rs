//! Notices a fill that stays far above a push stream's target, as after a stall of the network. Drift correction would
//! take a minute to play that off. Runs on the mixer's thread.

/// A fill is far above its target when it is over by half of that, and by at least this many seconds.
const LEAST_MARGIN: f32 = 0.03;
/// A fill that has been far above for this many seconds is not just one large packet.
const SUSPECTED_AFTER: f32 = 0.1;
/// After this many seconds, frames are dropped.
const DROPPED_AFTER: f32 = 1.0;

pub(super) enum BacklogVerdict {
    /// The fill is near enough to the target.
    Near,
    /// It has been far above for a while, and may yet come down by itself.
    Suspected,
    /// This many of the oldest frames are to be dropped.
    Drop(usize),
}

/// What has been seen since the fill was last near the target.
pub(super) struct Backlog {
    rate: f32,
    /// The frames that have been played.
    frames: usize,
    mean_fill: f32,
    least_fill: usize,
}

impl Backlog {
    pub fn new(rate: u32) -> Self {
        Self { rate: rate as f32, frames: 0, mean_fill: 0.0, least_fill: usize::MAX }
    }

    pub fn forget(&mut self) {
        *self = Self::new(self.rate as u32);
    }

    /// Notes that `frames` are about to be taken from a ring that holds `fill`. With a target of 0, no fill is too
    /// high.
    pub fn watch(&mut self, fill: usize, target: usize, frames: usize) -> BacklogVerdict {
        let left = fill.saturating_sub(frames);
        let margin = (target / 2).max((LEAST_MARGIN * self.rate) as usize);
        if target == 0 || left <= target + margin {
            self.forget();
            return BacklogVerdict::Near;
        }
        self.frames += frames;
        self.mean_fill += ((left + frames / 2) as f32 - self.mean_fill) * frames as f32 / self.frames as f32;
        self.least_fill = self.least_fill.min(left);

        let seconds = self.frames as f32 / self.rate;
        if seconds < SUSPECTED_AFTER {
            return BacklogVerdict::Near;
        }
        if seconds < DROPPED_AFTER {
            return BacklogVerdict::Suspected;
        }
        // The mean comes down to the target, unless that would leave the lowest moments too near to running dry.
        let frames = (self.mean_fill as usize).saturating_sub(target).min(self.least_fill - target / 2);
        self.forget();
        BacklogVerdict::Drop(frames)
    }
}
