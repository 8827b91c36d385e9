//! Groups of sources.

use crate::audio::Audio;
use crate::session::Session;
use ferral_engine::{GroupId, GroupView, Result, refuse};
use std::sync::Arc;

/// The gain, pitch and pause of many sources at once, such as a slider for the music. When it is dropped, its members
/// play on in no group.
///
/// ```
/// use ferral::{Channels, Offline};
///
/// let mut audio = Offline::new(48_000)?;
/// let music = audio.group()?;
/// music.set_gain(0.5)?;
/// let song = audio.source(&audio.sound(&[0.5f32; 200], Channels::Stereo, 48_000)?)?;
/// song.set_group(Some(&music))?;
/// song.play()?;
///
/// let mut frames = [0.0f32; 2 * 64];
/// audio.render(&mut frames)?;
/// assert_eq!(frames[0], 0.25);
/// # Ok::<(), ferral::Error>(())
/// ```
pub struct Group {
    session: Arc<Session>,
    id: GroupId,
}

impl Drop for Group {
    fn drop(&mut self) {
        _ = self.session.with(|context| {
            context.delete_groups([self.id].into_iter());
            Ok(())
        });
    }
}

/// Groups.
impl Audio {
    /// A group with no members.
    pub fn group(&self) -> Result<Group> {
        let id = self.session.with(|context| context.reserve_groups(1).map(|()| context.create_group()))?;
        Ok(Group { session: Arc::clone(&self.session), id })
    }
}

impl Group {
    fn with<T>(&self, work: impl FnOnce(&mut GroupView) -> Result<T>) -> Result<T> {
        self.session.with(|context| work(&mut context.group(self.id)?))
    }

    /// Its id, if it is one of this session's.
    pub(crate) fn id_in(&self, session: &Arc<Session>) -> Result<GroupId> {
        if Arc::ptr_eq(session, &self.session) {
            Ok(self.id)
        } else {
            refuse!(InvalidValue, "the group is another output's")
        }
    }
}

ferral_engine::group_properties!(handle_properties, Group);
