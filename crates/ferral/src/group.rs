//! Groups of sources.

use crate::audio::Audio;
use crate::session::{Session, surely};
use ferral_engine::mixer::{Curve, Filter};
use ferral_engine::{GroupId, GroupView, Ramped, Result};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

/// A bus: the gain, pitch, filter and pause of many sources, effects and other groups at once, such as a slider for
/// the music. When it is dropped, its members play on in its parent, or in no group.
///
/// ```
/// use ferral::{Channels, Offline};
///
/// let mut audio = Offline::new(48_000)?;
/// let music = audio.group()?;
/// let master = audio.group()?;
/// music.set_parent(Some(&master))?;
/// master.set_gain(0.5)?;
/// let song = audio.source(&audio.sound(&[0.5f32; 200], Channels::Stereo, 48_000)?)?;
/// song.set_group(Some(&music))?;
/// song.play()?;
///
/// let mut frames = [0.0f32; 2 * 64];
/// audio.render(&mut frames)?;
/// assert_eq!(frames[0], 0.25);
/// # Ok::<(), ferral::Error>(())
/// ```
#[derive(Debug)]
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
    pub(crate) fn id_in(&self, session: &Session) -> Result<GroupId> {
        session.check_owns(&self.session, "group").map(|()| self.id)
    }

    /// Puts it within another group, or within none. A cycle is refused.
    pub fn set_parent(&self, parent: Option<&Group>) -> Result {
        let id = parent.map(|parent| parent.id_in(&self.session)).transpose()?;
        self.with(|view| view.set_parent(id)).map_err(|error| error.about(format_args!("the parent")))
    }

    /// The filter on the direct sound of its sources, and on what its effects return.
    pub fn filter(&self) -> Filter {
        surely(self.with(|view| Ok(view.filter())))
    }

    /// Sets [`filter`](Self::filter).
    pub fn set_filter(&self, filter: Filter) -> Result {
        self.with(|view| view.set_filter(filter)).map_err(|error| error.about(format_args!("a filter's gain")))
    }

    /// Stops all that plays in it and below it: sources, fired sounds and the tails of effects.
    pub fn stop(&self) {
        surely(self.with(|view| {
            view.stop();
            Ok(())
        }))
    }

    /// Takes its gain or pitch to `target`, as [`Source::ramp`](crate::Source::ramp) does.
    pub fn ramp(&self, property: Ramped, curve: Curve, target: f32, times: Range<Duration>) -> Result {
        self.with(|view| view.ramp(property, curve, target, times))
    }

    /// Lowers it to `gain`, from 0 to 1, while the group `by` has sound: music under dialogue.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// let audio = ferral::Offline::<f32>::new(48_000)?;
    /// let music = audio.group()?;
    /// let dialogue = audio.group()?;
    /// music.duck(&dialogue, 0.3, Duration::from_millis(100), Duration::from_millis(600))?;
    /// assert!(music.duck(&music, 0.3, Duration::ZERO, Duration::ZERO).is_err());
    /// # Ok::<(), ferral::Error>(())
    /// ```
    pub fn duck(&self, by: &Group, gain: f32, attack: Duration, release: Duration) -> Result {
        let by = by.id_in(&self.session)?;
        self.with(|view| view.duck(by, gain, attack.as_secs_f32(), release.as_secs_f32()))
    }

    /// Ends its ducking. If it is lowered, it comes back over the release that it had.
    pub fn end_duck(&self) {
        surely(self.with(|view| {
            view.end_duck();
            Ok(())
        }))
    }
}

ferral_engine::group_properties!(handle_properties, Group);
