//! What is known of a push stream only through the source that plays it. All else is on `PushStream` itself, which
//! needs no lock.

use super::content::{PushedSamples, SampleSupply};
use crate::Result;
use crate::mixer::PushStream;
use crate::objects::context::ContextView;
use crate::objects::ids::BufferId;

/// What a burst is taken to be before the first.
const USUAL_BURST: usize = 512;

impl PushStream {
    /// Has drift correction hold a fill of `frames`. 0 turns it off.
    pub fn aim_for(&self, frames: usize) -> Result {
        if frames >= self.length() {
            return refuse!(InvalidValue, "the target {frames} is not below the stream's {} frames", self.length());
        }
        self.set_target(frames as u32);
        Ok(())
    }
}

impl ContextView<'_> {
    fn pushed(&mut self, id: BufferId) -> Result<&mut PushedSamples> {
        match &mut self.shared.buffers.get_mut(id)?.content.supply {
            SampleSupply::Pushed(pushed) => Ok(pushed),
            _ => refuse!(InvalidState, "{id} is not a push stream"),
        }
    }

    /// The frame of a push stream that is coming out of the speakers. It never goes back.
    pub fn pushed_frame_heard(&mut self, id: BufferId) -> Result<u64> {
        let play = self.pushed(id)?.play.clone();
        let frame = play.and_then(|(source, trail)| Some(trail.frame_at(self.player_of(id, source)?.heard_frame()?)));
        let pushed = self.pushed(id)?;
        pushed.heard = pushed.heard.max(frame.unwrap_or_else(|| pushed.stream.taken()));
        Ok(pushed.heard)
    }

    /// The frames that a push stream must hold so as not to run dry on this output, at its source's pitch.
    pub fn push_safe_fill(&mut self, id: BufferId) -> Result<u64> {
        let pushed = self.pushed(id)?;
        let source = pushed.play.as_ref().map(|play| play.0);
        let rate = f64::from(pushed.stream.format().rate);
        let reserve = pushed.stream.reserve() as u64;
        let pitch = source.and_then(|source| self.player_of(id, source)).map_or(1.0, |source| source.pitch_in_force());
        let burst = match self.shared.host.largest_burst() {
            0 => USUAL_BURST,
            frames => frames,
        };
        let seconds = burst as f64 / f64::from(self.shared.mixer.output().rate);
        Ok(((seconds * rate * pitch).ceil() as u64).saturating_add(reserve))
    }
}
