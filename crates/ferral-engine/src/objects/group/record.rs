//! The stored state of a group, and the tree that groups make.

use crate::mixer::{GroupIndex, GroupProps, Ramped, Ramps, SceneId};
use crate::objects::ids::{GroupId, SourceId};
use crate::{Id, Pool, Result};
use std::collections::BTreeSet;
use std::time::Duration;

/// The groups of all the contexts.
pub(crate) type GroupRecords = Pool<GroupId, GroupRecord>;

/// How a group stands with the mixer while changes are deferred.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GroupLife {
    /// It was made in this batch. Its changes need not wait, and a member that starts must hear them.
    New,
    Established,
    /// It was deleted in this batch, and keeps its id until the mixer has heard of that.
    Deleted,
}

pub(crate) struct GroupRecord {
    /// The context that owns it.
    pub scene: SceneId,
    pub life: GroupLife,
    /// While a property ramps, this has the value that it will end at.
    pub props: GroupProps,
    pub ramps: Ramps,
    pub is_paused: bool,
    /// The time at which its ramps stand still, while it or a group above it is paused.
    pub held_since: Option<Duration>,
    pub children: BTreeSet<GroupId>,
    pub sources: BTreeSet<SourceId>,
    /// The groups that it ducks.
    pub ducked: BTreeSet<GroupId>,
}

impl GroupRecord {
    pub fn new(scene: SceneId, life: GroupLife) -> Self {
        Self {
            scene,
            life,
            props: GroupProps::default(),
            ramps: Ramps::default(),
            is_paused: false,
            held_since: None,
            children: BTreeSet::new(),
            sources: BTreeSet::new(),
            ducked: BTreeSet::new(),
        }
    }

    pub fn parent(&self) -> Option<GroupId> {
        self.props.parent.map(GroupId::at)
    }

    pub fn plain_mut(&mut self, property: Ramped) -> &mut f32 {
        match property {
            Ramped::Gain => &mut self.props.gain,
            Ramped::Pitch => &mut self.props.pitch,
        }
    }

    pub fn in_force(&self, property: Ramped, now: Duration) -> f32 {
        let plain = if property == Ramped::Gain { self.props.gain } else { self.props.pitch };
        self.ramps.of(property).at(self.held_since.unwrap_or(now)).unwrap_or(plain)
    }

    /// If it is held, moves its ramps on so that they stand at `time` as they stood when it was.
    pub fn carry_ramps_to(&mut self, time: Duration) {
        if let Some(since) = &mut self.held_since {
            self.ramps.delay(time.saturating_sub(*since));
            *since = time;
        }
    }
}

impl GroupId {
    /// Its place in the mixer.
    pub(crate) fn place(self) -> GroupIndex {
        GroupIndex(self.index() as u16)
    }

    pub(crate) fn at(place: GroupIndex) -> Self {
        Self(u32::from(place.0) + 1)
    }
}

impl GroupRecords {
    /// One of a context's own groups.
    pub(crate) fn own(&self, scene: SceneId, id: GroupId) -> Result<&GroupRecord> {
        let group = self.get(id)?;
        if group.scene == scene && group.life != GroupLife::Deleted { Ok(group) } else { Err(id.unknown()) }
    }

    /// Refuses a group, as the value of a property, that is not the context's.
    pub(crate) fn check_joinable(&self, scene: SceneId, id: Option<GroupId>) -> Result {
        match id {
            Some(id) if self.own(scene, id).is_err() => refuse!(InvalidValue, "there is no {id}"),
            _ => Ok(()),
        }
    }

    /// A group, its parent, and so on.
    pub(crate) fn lineage(&self, id: Option<GroupId>) -> impl Iterator<Item = (GroupId, &GroupRecord)> {
        let find = |id: Option<GroupId>| Some((id?, self.get(id?).ok()?));
        std::iter::successors(find(id), move |(_, group)| find(group.parent()))
    }

    pub(crate) fn is_within(&self, inner: Option<GroupId>, outer: GroupId) -> bool {
        self.lineage(inner).any(|(id, _)| id == outer)
    }

    pub(crate) fn is_held(&self, id: Option<GroupId>) -> bool {
        self.lineage(id).next().is_some_and(|(_, group)| group.held_since.is_some())
    }

    /// A group and those below it, level by level. A child that `enters` refuses is left out, with all below it.
    pub(crate) fn tree(&self, root: GroupId, enters: impl Fn(&GroupRecord) -> bool) -> Vec<GroupId> {
        let mut tree = vec![root];
        let mut visited = 0;
        while let Some(group) = tree.get(visited).and_then(|id| self.get(*id).ok()) {
            tree.extend(group.children.iter().filter(|child| self.get(**child).is_ok_and(&enters)));
            visited += 1;
        }
        tree
    }

    pub(crate) fn sources_of(&self, groups: &[GroupId]) -> Vec<SourceId> {
        groups.iter().filter_map(|id| self.get(*id).ok()).flat_map(|group| &group.sources).copied().collect()
    }

    /// The factor on the pitch of a member of `id`.
    pub(crate) fn pitch_in_force(&self, id: Option<GroupId>, now: Duration) -> f64 {
        let factors = self.lineage(id).map(|(_, group)| f64::from(group.in_force(Ramped::Pitch, now)));
        factors.fold(1.0, |product, factor| (product * factor).min(f32::MAX.into()))
    }

    /// No less than that factor will be, as far as is scheduled.
    pub(crate) fn highest_pitch(&self, id: Option<GroupId>, now: Duration) -> f64 {
        let highest = |group: &GroupRecord| {
            group.ramps.pitch.highest(group.held_since.unwrap_or(now)..=Duration::MAX).max(group.props.pitch)
        };
        self.lineage(id).fold(1.0, |product, (_, group)| (product * f64::from(highest(group))).min(f32::MAX.into()))
    }
}
