//! A context, and the view of its device that an AL call works on.

use super::callback::addresses;
use super::debug::Debug;
use super::device::Shared;
use super::events::{Event, Events};
use super::names::Names;
use super::source::{Group, OneShots, Source};
use super::{ContextHandle, Error, Result};
use crate::abi::*;
use ferral_engine::mixer::{Listener, SceneId};

pub struct Context {
    pub handle: ContextHandle,
    pub scene: SceneId,
    /// Changes to what is playing are drafted, to be heard together.
    pub deferring: bool,
    pub listener_draft: Option<Listener>,
    /// The sources that have a draft.
    pub drafted_sources: Vec<ALuint>,
    pub source_count: usize,
    pub groups: Names<Group>,
    pub forgotten: OneShots,
    /// The names of its effect slots.
    pub slots: Vec<ALuint>,
    pub stops_on_disconnect: bool,
    /// The first unread error.
    error: ALenum,
    /// `AL_CONTEXT_FLAGS_EXT`.
    pub flags: ALint,
    pub events: Events,
    pub debug: Debug,
}

impl Context {
    pub fn new(handle: ContextHandle, scene: SceneId, flags: ALint) -> Self {
        let flags = flags & ALC_CONTEXT_DEBUG_BIT_EXT;
        Self {
            handle,
            scene,
            deferring: false,
            listener_draft: None,
            drafted_sources: Vec::new(),
            source_count: 0,
            groups: Names::new("group"),
            forgotten: OneShots::default(),
            slots: Vec::new(),
            stops_on_disconnect: true,
            error: AL_NO_ERROR,
            flags,
            events: Events::default(),
            debug: Debug::new(flags != 0),
        }
    }
}

/// The context of a call, with all that the call can reach.
pub struct LockedContext<'a> {
    pub(super) context: &'a mut Context,
    pub(super) sources: &'a mut Names<Source>,
    pub(super) shared: &'a mut Shared,
}

impl LockedContext<'_> {
    /// Keeps the error of `function` for `alGetError`, unless an earlier one is unread, and makes a debug message.
    pub fn record(&mut self, function: &str, error: &Error) {
        if self.context.error == AL_NO_ERROR {
            self.context.error = error.code();
        }
        self.tell(
            AL_DEBUG_TYPE_ERROR_EXT,
            error.code() as ALuint,
            AL_DEBUG_SEVERITY_HIGH_EXT,
            format_args!("{function}: {error}"),
        );
    }

    pub fn take_error(&mut self) -> ALenum {
        std::mem::take(&mut self.context.error)
    }

    /// Starts drafting changes, or applies the drafts: in one hold of the mutex, and so on one frame.
    pub fn set_deferring(&mut self, deferring: bool) {
        self.context.deferring = deferring;
        if !deferring {
            self.apply_drafts();
        }
    }

    pub(super) fn apply_drafts(&mut self) {
        let deferring = std::mem::take(&mut self.context.deferring);
        if let Some(draft) = self.context.listener_draft.take() {
            *self.shared.desk.listener_mut(self.context.scene) = draft;
        }
        self.apply_source_drafts();
        self.each_slot(|_| {});
        self.context.deferring = deferring;
    }

    /// An address that the program gave with a callback.
    pub fn pointer(&self, name: ALenum) -> Result<usize> {
        let (events, debug) =
            (addresses(self.context.events.callback()), addresses(self.context.debug.callback.as_ref()));
        match name {
            AL_EVENT_CALLBACK_FUNCTION_SOFT => Ok(events.0),
            AL_EVENT_CALLBACK_USER_PARAM_SOFT => Ok(events.1),
            AL_DEBUG_CALLBACK_FUNCTION_EXT => Ok(debug.0),
            AL_DEBUG_CALLBACK_USER_PARAM_EXT => Ok(debug.1),
            _ => refuse!(AL_INVALID_ENUM, "there is no pointer {name:#06x}"),
        }
    }

    pub(super) fn disconnect(&mut self, reason: &str) {
        self.context.events.post(&self.shared.bell, Event::Disconnected(reason.into()));
        if self.context.stops_on_disconnect {
            self.each_source(|source| source.stop_if_playing());
        }
    }

    /// Deletes all that the context owns, before it is destroyed.
    pub(super) fn clear(&mut self) {
        self.end_events();
        self.delete_all_sources();
        self.delete_all_slots();
    }
}
