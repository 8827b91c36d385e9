//! Groups of sources. The mixer knows nothing of them: a group's gain and pitch are written into its members, and its
//! pause takes their voices away while their state stays as it is.

use super::context::ContextView;
use super::ids::{GroupId, SourceId};
use super::source::record::SourceState;
use super::source::view::SourceView;
use super::state::{GroupProps, GroupRecord};
use crate::Result;
use crate::property::{AMOUNT, AnyValue};

const MOST_GROUPS: usize = 1 << 16;

/// Hands the table of a group's properties to the macro `$then`, after `$subject;`.
#[macro_export]
macro_rules! group_properties {
    ($then:ident, $subject:ty) => {
        $then! { $subject;
            /// A factor on the gain of each member. 1 at first.
            gain: f32 = AMOUNT, [props.gain];
            /// A factor on the pitch of each member. 1 at first.
            pitch: f32 = AMOUNT, [props.pitch];
            /// Whether its members stand still. Each keeps its own state meanwhile.
            paused: bool = AnyValue, [props.is_paused];
        }
    };
}

/// A group. Its members take up what has been changed when this is dropped.
pub struct GroupView<'a, 'b> {
    id: GroupId,
    props: GroupProps,
    context: &'a mut ContextView<'b>,
}

group_properties!(accessors, GroupView<'_, '_>);

impl GroupView<'_, '_> {
    pub fn id(&self) -> GroupId {
        self.id
    }

    fn props(&self) -> &GroupProps {
        &self.props
    }

    fn props_mut(&mut self) -> &mut GroupProps {
        &mut self.props
    }
}

impl Drop for GroupView<'_, '_> {
    fn drop(&mut self) {
        let Some(group) = self.context.context.groups.find(self.id) else { return };
        let before = std::mem::replace(&mut group.props, self.props);
        if before == self.props {
            return;
        }
        let members: Vec<SourceId> = group.members.iter().copied().collect();
        if self.props.is_paused && !before.is_paused {
            self.context.take_voices_together(members.iter().copied());
        }
        for id in members {
            if let Some(mut source) = self.context.find_any_source(id) {
                source.conform(self.props);
            }
        }
    }
}

impl SourceView<'_> {
    pub fn group(&self) -> Option<GroupId> {
        self.source.group
    }

    pub fn set_group(&mut self, id: Option<GroupId>) -> Result {
        let props = match id.map(|id| (id, self.context.groups.find(id))) {
            None => GroupProps::default(),
            Some((_, Some(group))) => group.props,
            Some((id, None)) => return refuse!(InvalidValue, "there is no {id}"),
        };
        self.leave_group();
        if let Some(group) = id.and_then(|id| self.context.groups.find(id)) {
            group.members.insert(self.id);
        }
        self.source.group = id;
        self.conform(props);
        Ok(())
    }

    /// The source keeps the group's gain and pitch, for a voice that fades out.
    pub(crate) fn leave_group(&mut self) {
        if let Some(group) = self.source.group.take().and_then(|id| self.context.groups.find(id)) {
            group.members.remove(&self.id);
        }
    }

    fn conform(&mut self, group: GroupProps) {
        if self.props().group_gain != group.gain || self.props().group_pitch != group.pitch {
            let props = self.props_mut();
            props.group_gain = group.gain;
            props.group_pitch = group.pitch;
            self.tell_file_of_speed();
        }
        let was_held = std::mem::replace(&mut self.source.is_held, group.is_paused);
        if was_held != group.is_paused && self.state() == SourceState::Playing {
            if group.is_paused { self.take_voice() } else { self.resume() }
        }
    }
}

impl<'b> ContextView<'b> {
    pub fn group(&mut self, id: GroupId) -> Result<GroupView<'_, 'b>> {
        Ok(GroupView { id, props: self.context.groups.get(id)?.props, context: self })
    }

    pub fn reserve_groups(&mut self, count: usize) -> Result {
        let groups = &mut self.context.groups;
        groups.reserve(count, groups.count(), MOST_GROUPS)
    }

    pub fn create_group(&mut self) -> GroupId {
        self.context.groups.insert(GroupRecord::default())
    }

    pub fn check_group_deletable(&mut self, id: GroupId) -> Result {
        self.context.groups.get(id).map(drop)
    }

    /// Their members play on in no group.
    pub fn delete_groups(&mut self, ids: impl Iterator<Item = GroupId>) {
        for id in ids {
            for member in self.context.groups.remove(id).unwrap_or_default().members {
                if let Some(mut source) = self.find_any_source(member) {
                    source.source.group = None;
                    source.conform(GroupProps::default());
                }
            }
        }
    }
}
