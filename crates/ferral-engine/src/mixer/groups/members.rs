//! Before a block, groups pass their changes on to their voices and slots, and find out which have sound, for ducking.

use super::GroupTree;
use super::group::GroupChange;
use crate::mixer::slots::slot::MixerSlot;
use crate::mixer::voices::budget::Presence;
use crate::mixer::voices::scene::Scene;
use crate::mixer::voices::voice::Voice;
use crate::mixer::{Filter, GAIN_LIMIT};
use ferral_dsp::spatial::Panner;
use std::time::Duration;

impl GroupTree {
    /// Asks for the voices of the groups that have changed to be routed.
    pub fn tell_voices(&self, voices: &mut [Box<Voice>], scenes: &[Scene]) {
        for voice in voices.iter_mut().filter(|voice| voice.is_playing()) {
            let Some(group) = voice.props.group else { continue };
            let has_other_change = scenes[voice.owner.scene as usize].has_had(voice.routing.follows);
            match self.get(group).total.change {
                GroupChange::None => {}
                GroupChange::Glide if !has_other_change => voice.routing.glide_on(self.block_frames),
                GroupChange::Glide | GroupChange::Jump => voice.routing.invalidate(),
            }
        }
    }

    /// Gives the slots the gains and filters of their groups.
    pub fn tell_slots(&self, slots: &mut [MixerSlot], panner: &Panner) {
        for index in 0..slots.len() {
            let slot = &slots[index];
            let Some(group) = slot.props().group else {
                slots[index].follow_group(Filter::NONE, false, panner, self.ramp_frames);
                continue;
            };
            let ahead = match self.get(group).total.change {
                GroupChange::None => continue,
                GroupChange::Glide => slot.ramp_left().max(self.block_frames),
                GroupChange::Jump => self.ramp_frames,
            };
            let (gain, filter) = self.on_way_to(group, slot.props().target, slots, ahead);
            let filter = filter.amplified(gain.min(GAIN_LIMIT));
            slots[index].follow_group(filter, self.get(group).props.is_held, panner, ahead);
        }
    }

    /// Whether `listen` could find a change though no voice has been routed.
    pub fn has_unsteady_members(&self) -> bool {
        self.has_unsteady_members
    }

    /// Finds the groups that have sound before `horizon`. Returns whether a duck has begun or ended.
    pub fn listen(&mut self, voices: &[Box<Voice>], horizon: Duration) -> bool {
        self.groups.iter().for_each(|group| group.voice_count.set(0));
        self.has_unsteady_members = false;
        for voice in voices.iter().filter(|voice| voice.is_playing()) {
            let Some(group) = voice.props.group else { continue };
            let presence = Presence::of(voice, horizon);
            self.has_unsteady_members |= presence.may_change;
            if !presence.is_silent && !voice.standing.is_virtual() {
                self.get(group).voice_count.update(|count| count + 1);
            }
        }
        for group in self.order.iter().rev().map(|&index| &self.groups[usize::from(index)]) {
            if let Some(parent) = group.props.parent {
                self.get(parent).voice_count.update(|count| count + group.voice_count.get());
            }
        }

        let mut has_changed = false;
        for index in self.order.iter().map(|&index| super::GroupIndex(index)) {
            let group = self.get(index);
            let Some(by) = group.props.duck.by else { continue };
            // A group that lies within the one that ducks it is not ducked by its own sound.
            let own_count = if self.is_within(index, by) { group.voice_count.get() } else { 0 };
            let is_triggered = self.get(by).voice_count.get() > own_count;
            has_changed |= is_triggered != group.ducker.is_triggered;
            self.groups[usize::from(index.0)].ducker.is_triggered = is_triggered;
        }
        has_changed
    }
}
