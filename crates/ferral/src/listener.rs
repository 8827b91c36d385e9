//! The listener.

use crate::audio::Audio;
use crate::session::Session;
use ferral_dsp::spatial::DistanceModel;
use ferral_engine::{ContextView, Result};
use std::sync::Arc;

/// The ears of the player, usually at the camera. An output has one, and this is a handle on it.
///
/// ```
/// let audio = ferral::Offline::<f32>::new(48_000)?;
/// let listener = audio.listener();
/// listener.set_position([10.0, 1.8, 4.0])?;
/// listener.set_orientation([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])?;
/// assert_eq!(audio.listener().position(), [10.0, 1.8, 4.0]);
/// # Ok::<(), ferral::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Listener {
    session: Arc<Session>,
}

/// The listener.
impl Audio {
    /// The listener.
    pub fn listener(&self) -> Listener {
        Listener { session: Arc::clone(&self.session) }
    }
}

impl Listener {
    #[inline]
    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut ContextView) -> Result<T>) -> Result<T> {
        self.session.with(work)
    }
}

ferral_engine::listener_properties!(handle_properties, Listener);
