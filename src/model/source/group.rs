//! The groups of `AL_FERRAL_voices`. The mixer knows nothing of them: a group's gain and pitch are written into its
//! members, and its pause takes their voices away while their state stays as it is.

use super::{SourceView, State};
use crate::abi::*;
use crate::model::value::{AMOUNT, FLAG};
use crate::model::{LockedContext, Properties, Result};
use std::fmt;

const MOST_GROUPS: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Group {
    gain: f32,
    pitch: f32,
    is_paused: bool,
}

impl Group {
    /// A new group, and what a source in none has.
    const NEUTRAL: Self = Self { gain: 1.0, pitch: 1.0, is_paused: false };
}

impl SourceView<'_> {
    pub(super) fn join(&mut self, name: ALuint) -> Result {
        let group = match self.context.groups.find(name) {
            Some(group) => *group,
            None if name == 0 => Group::NEUTRAL,
            None => return refuse!(AL_INVALID_VALUE, "{name} is not a group"),
        };
        self.source.group = name;
        self.conform(group);
        Ok(())
    }

    fn conform(&mut self, group: Group) {
        if (self.props().group_gain, self.props().group_pitch) != (group.gain, group.pitch) {
            let props = self.props_mut();
            (props.group_gain, props.group_pitch) = (group.gain, group.pitch);
        }
        if std::mem::replace(&mut self.source.is_held, group.is_paused) != group.is_paused
            && self.state() == State::Playing
        {
            if group.is_paused { self.shared.desk.release(self.row()) } else { self.resume() }
        }
    }
}

struct GroupView<'a, 'b> {
    name: ALuint,
    group: Group,
    current: &'a mut LockedContext<'b>,
}

properties! {
    impl GroupView<'_, '_>, read_only = AL_INVALID_ENUM;
    AL_GAIN => AMOUNT, [get: |view| view.group.gain, set: |view, gain| view.change(Group { gain, ..view.group })];
    AL_PITCH => AMOUNT, [get: |view| view.group.pitch, set: |view, pitch| view.change(Group { pitch, ..view.group })];
    AL_GROUP_PAUSED_FERRAL => FLAG,
        [get: |view| view.group.is_paused, set: |view, is_paused| view.change(Group { is_paused, ..view.group })];
}

impl GroupView<'_, '_> {
    fn change(&mut self, group: Group) -> Result {
        *self.current.context.groups.get_mut(self.name)? = group;
        if group.is_paused && !self.group.is_paused {
            let mut members = Vec::new();
            self.current
                .each_source(|source| members.extend((source.source.group == self.name).then_some(source.name)));
            self.current.hold_together(&members);
        }
        self.current.each_source(|source| {
            if source.source.group == self.name {
                source.conform(group);
            }
        });
        Ok(())
    }
}

impl fmt::Display for GroupView<'_, '_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "group {}", self.name)
    }
}

impl LockedContext<'_> {
    pub fn group(&mut self, name: ALuint) -> Result<impl Properties> {
        Ok(GroupView { name, group: *self.context.groups.get(name)?, current: self })
    }

    pub fn is_group(&mut self, name: ALuint) -> bool {
        self.context.groups.find(name).is_some()
    }

    pub fn generate_groups(&mut self, count: usize, each: impl FnMut(ALuint)) -> Result {
        self.context.groups.generate(count, MOST_GROUPS, || Group::NEUTRAL, each)
    }

    /// Their members play on in no group.
    pub fn delete_groups(&mut self, names: &[ALuint]) -> Result {
        names.iter().try_for_each(|name| self.context.groups.get(*name).map(drop))?;
        names.iter().for_each(|name| _ = self.context.groups.remove(*name));
        self.each_source(|source| {
            if source.source.group != 0 && source.context.groups.find(source.source.group).is_none() {
                source.source.group = 0;
                source.conform(Group::NEUTRAL);
            }
        });
        Ok(())
    }
}
