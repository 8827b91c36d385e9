//! A group's pause. It takes its sources' voices away while their state stays as it is, and time stands still for
//! what is scheduled: afterwards, every start, stop and ramp is later by the length of the pause.

use crate::objects::context::ContextView;
use crate::objects::ids::GroupId;
use crate::objects::source::record::SourceState;
use crate::objects::source::view::SourceView;
use ferral_dsp::pcm::duration_of;
use std::time::Duration;

impl ContextView<'_> {
    /// Holds or releases a group and all below it, after its pause or its parent has changed.
    pub(super) fn follow_pause(&mut self, root: GroupId) {
        let groups = &self.shared.groups;
        let is_held = groups.lineage(Some(root)).any(|(_, group)| group.is_paused);
        if is_held == groups.is_held(Some(root)) {
            return;
        }
        // A group that is paused by itself is held either way.
        let tree = groups.tree(root, |group| !group.is_paused);
        let sources = groups.sources_of(&tree);
        let time = if is_held { self.take_voices_together(sources.iter().copied()) } else { self.time_to_resume() };
        for id in tree {
            if let Some(group) = self.shared.groups.find(id) {
                group.carry_ramps_to(time);
                group.held_since = is_held.then_some(time);
            }
            self.publish_group(id);
        }
        for id in sources {
            if let Some(mut source) = self.find_any_source(id) {
                source.set_held(is_held, time);
            }
        }
    }

    /// The first time that the mixer has surely not reached. It may be rendering now, and a sound that it resumed a
    /// block late would be out of step with its schedule.
    fn time_to_resume(&self) -> Duration {
        self.shared.now() + duration_of(self.shared.host.buffer_frames(), self.shared.mixer.output().rate)
    }
}

impl SourceView<'_> {
    /// Makes it stand still from `time`, or go on at that time.
    pub(super) fn set_held(&mut self, is_held: bool, time: Duration) {
        if is_held == self.source.is_held {
            return;
        }
        let is_playing = self.state() == SourceState::Playing;
        self.carry_schedule_to(time);
        self.source.is_held = is_held;
        self.source.held_since = time;
        if is_playing && is_held {
            self.take_voice();
        } else if is_playing {
            if time > self.shared.now() {
                self.source.start = self.source.start.max(time);
            }
            self.resume();
        }
    }
}
