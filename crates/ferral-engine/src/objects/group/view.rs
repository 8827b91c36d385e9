//! What can be done with a group. Its changes reach the mixer at once, or when deferred changes are applied.

use super::record::{GroupLife, GroupRecord};
use crate::Result;
use crate::mixer::{Curve, Duck, Filter, GroupProps, Ramped, Ramps};
use crate::objects::context::ContextView;
use crate::objects::ids::GroupId;
use crate::objects::source::schedule::{check_ramp, check_room};
use crate::objects::source::sends::check_filter;
use crate::objects::source::view::SourceView;
use crate::property::{AMOUNT, AnyValue, Rule, UNIT};
use std::ops::Range;
use std::time::Duration;

/// For all the contexts of an engine.
const MOST_GROUPS: usize = 1 << 16;
/// The most groups that lie one within the other.
const MOST_LEVELS: usize = 32;

/// Hands the table of a group's properties to the macro `$then`, after `$subject;`.
#[macro_export]
macro_rules! group_properties {
    ($then:ident, $subject:ty) => {
        $then! { $subject;
            /// A factor on the gain of all that is in it. 1 at first. Setting it ends its ramps.
            gain: f32 = AMOUNT, [custom];
            /// A factor on the pitch of all that is in it. 1 at first. Setting it ends its ramps.
            pitch: f32 = AMOUNT, [custom];
            /// Whether all that is in it stands still, with what is scheduled for it. Each source keeps its own state.
            paused: bool = AnyValue, [custom];
            /// The most sources in it that are really mixed; the others go virtual. 0, as at first, is no limit.
            voice_budget: u32 = AnyValue, [props.voice_budget];
        }
    };
}

/// A group. What has been changed is published when this is dropped.
pub struct GroupView<'a, 'b> {
    id: GroupId,
    is_changed: bool,
    context: &'a mut ContextView<'b>,
}

group_properties!(accessors, GroupView<'_, '_>);

impl Drop for GroupView<'_, '_> {
    fn drop(&mut self) {
        if self.is_changed {
            self.context.publish_group(self.id);
        }
    }
}

impl GroupView<'_, '_> {
    pub fn id(&self) -> GroupId {
        self.id
    }

    fn group(&self) -> &GroupRecord {
        self.context.shared.groups.get(self.id).expect("a view is of a group that exists")
    }

    fn group_mut(&mut self) -> &mut GroupRecord {
        self.is_changed = true;
        self.context.shared.groups.find(self.id).expect("a view is of a group that exists")
    }

    fn props(&self) -> &GroupProps {
        &self.group().props
    }

    fn props_mut(&mut self) -> &mut GroupProps {
        &mut self.group_mut().props
    }

    fn load_gain(&self) -> f32 {
        self.group().in_force(Ramped::Gain, self.context.shared.now())
    }

    fn load_pitch(&self) -> f32 {
        self.group().in_force(Ramped::Pitch, self.context.shared.now())
    }

    fn store_gain(&mut self, gain: f32) -> Result {
        self.group_mut().ramps.gain.0.clear();
        self.props_mut().gain = gain;
        Ok(())
    }

    fn store_pitch(&mut self, pitch: f32) -> Result {
        self.group_mut().ramps.pitch.0.clear();
        if std::mem::replace(&mut self.props_mut().pitch, pitch) != pitch {
            self.tell_files_of_speed();
        }
        Ok(())
    }

    fn tell_files_of_speed(&mut self) {
        // Few sources stream a file, and a group may have thousands of others.
        for id in self.context.context.file_players.clone() {
            if let Some(source) = self.context.find_any_source(id)
                && source.shared.groups.is_within(source.group(), self.id)
            {
                source.tell_file_of_speed();
            }
        }
    }

    fn load_paused(&self) -> bool {
        self.group().is_paused
    }

    fn store_paused(&mut self, is_paused: bool) -> Result {
        self.group_mut().is_paused = is_paused;
        self.context.follow_pause(self.id);
        Ok(())
    }

    /// The filter on the direct sound of its sources, and on what its slots return.
    pub fn filter(&self) -> Filter {
        self.props().filter
    }

    pub fn set_filter(&mut self, filter: Filter) -> Result {
        check_filter(filter)?;
        self.props_mut().filter = filter;
        Ok(())
    }

    /// The group that it lies within.
    pub fn parent(&self) -> Option<GroupId> {
        self.group().parent()
    }

    pub fn set_parent(&mut self, parent: Option<GroupId>) -> Result {
        let id = self.id;
        let groups = &mut self.context.shared.groups;
        groups.check_joinable(self.context.context.scene, parent)?;
        if groups.is_within(parent, id) {
            return refuse!(InvalidState, "would close a cycle");
        }
        for (outer, group) in groups.lineage(parent) {
            if let Some(by) = group.props.duck.by.map(GroupId::at)
                && groups.is_within(Some(by), id)
            {
                return refuse!(InvalidState, "would put {by} within {outer}, which would then duck itself");
            }
        }
        let old = groups.get(id)?.parent();
        let deepest = groups.tree(id, |_| true).pop();
        let own_levels = groups.lineage(deepest).count() - groups.lineage(old).count();
        if groups.lineage(parent).count() + own_levels > MOST_LEVELS {
            return refuse!(InvalidState, "would nest groups more than {MOST_LEVELS} deep");
        }
        if let Some(old) = old.and_then(|old| groups.find(old)) {
            old.children.remove(&id);
        }
        if let Some(new) = parent.and_then(|new| groups.find(new)) {
            new.children.insert(id);
        }
        self.props_mut().parent = parent.map(GroupId::place);
        self.context.follow_pause(id);
        self.tell_files_of_speed();
        Ok(())
    }

    /// Ramps its gain or pitch, by the rules of a source's ramps.
    pub fn ramp(&mut self, property: Ramped, curve: Curve, target: f32, times: Range<Duration>) -> Result {
        let now = self.context.shared.now();
        let times = check_ramp([target].into_iter(), times, now)?;
        let id = self.id;
        let group = self.group_mut();
        group.carry_ramps_to(now);
        let plain = *group.plain_mut(property);
        let queue = group.ramps.of_mut(property);
        check_room(id, queue, &times, now)?;
        *group.plain_mut(property) = queue.add(plain, curve, target, times);
        if property == Ramped::Pitch {
            self.tell_files_of_speed();
        }
        Ok(())
    }

    /// Lowers it to `gain` while the group `by` has sound. `attack` and `release` are in seconds.
    pub fn duck(&mut self, by: GroupId, gain: f32, attack: f32, release: f32) -> Result {
        let id = self.id;
        let groups = &self.context.shared.groups;
        groups.own(self.context.context.scene, by)?;
        UNIT.check(gain).map_err(|error| error.about(format_args!("the gain:")))?;
        AMOUNT.check([attack, release]).map_err(|error| error.about(format_args!("the attack or release:")))?;
        if groups.is_within(Some(by), id) {
            return refuse!(InvalidState, "{by} lies within {id}, so it would duck itself");
        }
        self.end_duck();
        self.context.shared.groups.get_mut(by)?.ducked.insert(id);
        self.props_mut().duck = Duck { by: Some(by.place()), gain, attack, release };
        Ok(())
    }

    /// If it is lowered, it comes back over the release that it had.
    pub fn end_duck(&mut self) {
        let by = self.props_mut().duck.by.take();
        if let Some(by) = by.and_then(|by| self.context.shared.groups.find(GroupId::at(by))) {
            by.ducked.remove(&self.id);
        }
    }

    /// Stops the sources in it and below it, fired sounds included, and ends the tails of the effects there.
    pub fn stop(&mut self) {
        let id = self.id;
        self.context.each_source_within(id, |source| source.stop_if_active());
        self.context.end_tails_within(id);
    }
}

impl SourceView<'_> {
    pub fn group(&self) -> Option<GroupId> {
        self.source.group
    }

    pub fn set_group(&mut self, id: Option<GroupId>) -> Result {
        if id == self.source.group {
            return Ok(());
        }
        self.shared.groups.check_joinable(self.context.scene, id)?;
        self.leave_group();
        if let Some(group) = id.and_then(|id| self.shared.groups.find(id)) {
            group.sources.insert(self.id);
        }
        self.source.group = id;
        self.props_mut().group = id.map(GroupId::place);
        self.tell_file_of_speed();
        self.set_held(self.shared.groups.is_held(id), self.shared.now());
        Ok(())
    }

    /// Leaves its row as it is: a voice that fades out keeps the gains that it has.
    pub(crate) fn leave_group(&mut self) {
        if let Some(group) = self.source.group.take().and_then(|id| self.shared.groups.find(id)) {
            group.sources.remove(&self.id);
        }
    }
}

impl<'b> ContextView<'b> {
    pub fn group(&mut self, id: GroupId) -> Result<GroupView<'_, 'b>> {
        self.shared.groups.own(self.context.scene, id)?;
        Ok(GroupView { id, is_changed: false, context: self })
    }

    pub fn reserve_groups(&mut self, count: usize) -> Result {
        let groups = &mut self.shared.groups;
        groups.reserve(count, groups.count(), MOST_GROUPS)
    }

    pub fn create_group(&mut self) -> GroupId {
        let life = if self.context.is_deferring { GroupLife::New } else { GroupLife::Established };
        let id = self.shared.groups.insert(GroupRecord::new(self.context.scene, life));
        self.shared.mixer.reset_group(id.place());
        self.publish_group(id);
        id
    }

    /// Does `work` on each source in a group or below it, one-shots included.
    fn each_source_within(&mut self, root: GroupId, mut work: impl FnMut(&mut SourceView)) {
        let groups = &self.shared.groups;
        for id in groups.sources_of(&groups.tree(root, |_| true)) {
            if let Some(mut source) = self.find_any_source(id) {
                work(&mut source);
            }
        }
    }

    /// Tells the mixer how a group stands, unless that has to wait with other deferred changes.
    pub(super) fn publish_group(&mut self, id: GroupId) {
        let now = self.shared.now();
        let Some(group) = self.shared.groups.find(id) else { return };
        if self.context.is_deferring {
            self.context.deferred_groups.insert(id);
            if group.life != GroupLife::New {
                return;
            }
        } else if group.life == GroupLife::Deleted {
            self.shared.groups.remove(id);
            return self.shared.mixer.reset_group(id.place());
        } else {
            group.life = GroupLife::Established;
        }
        if group.held_since.is_none() {
            return self.shared.mixer.set_group(id.place(), group.props, &group.ramps);
        }
        let gain = group.in_force(Ramped::Gain, now);
        let pitch = group.in_force(Ramped::Pitch, now);
        let standing_still = GroupProps { gain, pitch, is_held: true, ..group.props };
        self.shared.mixer.set_group(id.place(), standing_still, &Ramps::default());
    }

    pub(crate) fn apply_deferred_groups(&mut self) {
        while let Some(id) = self.context.deferred_groups.pop_first() {
            self.publish_group(id);
        }
    }
}
