//! What this layer keeps under a device's lock, beside the engine.

use super::attributes::Attributes;
use super::debug::{DebugState, Labels};
use super::efx::param_sets::ParamSets;
use super::efx::{EffectId, FilterId};
use super::extensions::Api;
use crate::abi::*;
use crate::eax::EaxDevice;
use ferral::device::Client;
use ferral_engine::{ContextId, ContextView, Error};

/// The addresses of a callback and of the pointer that is passed to it, which the program can ask for again.
pub type CallbackAddresses = [usize; 2];

pub struct AlDevice {
    pub contexts: Vec<AlContext>,
    /// The value of its handle.
    pub handle: usize,
    /// The latest unread ALC error.
    pub error: ALenum,
    /// What the program has asked for, over all its contexts and resets.
    pub asked: Attributes,
    pub filters: ParamSets<FilterId>,
    pub effects: ParamSets<EffectId>,
    /// Of buffers, filters and effects.
    pub labels: Labels,
    /// `None` until the program calls EAX.
    pub eax: Option<Box<EaxDevice>>,
}

impl AlDevice {
    pub fn new(handle: usize) -> Self {
        Self {
            contexts: Vec::new(),
            handle,
            error: ALC_NO_ERROR,
            asked: Attributes::default(),
            filters: ParamSets::default(),
            effects: ParamSets::default(),
            labels: Labels::new(),
            eax: None,
        }
    }

    /// This layer's part of a context that the engine has.
    #[inline]
    pub fn context(&mut self, id: ContextId) -> &mut AlContext {
        let context = self.contexts.iter_mut().find(|context| context.id == id);
        context.expect("this layer adds a context before the engine does, and removes it after")
    }
}

impl Client for AlDevice {
    fn object_counts(&self) -> [usize; 2] {
        [self.effects.count(), self.filters.count()]
    }
}

pub struct AlContext {
    pub id: ContextId,
    /// The first unread error.
    pub error: ALenum,
    /// `AL_CONTEXT_FLAGS_EXT`.
    pub flags: ALint,
    pub event_callback: CallbackAddresses,
    pub debug: DebugState,
    /// Of sources and effect slots.
    pub labels: Labels,
}

impl AlContext {
    pub fn new(id: ContextId, flags: ALint) -> Self {
        let flags = flags & ALC_CONTEXT_DEBUG_BIT_EXT;
        let debug = DebugState::new(flags != 0);
        Self { id, error: AL_NO_ERROR, flags, event_callback: [0; 2], debug, labels: Labels::new() }
    }
}

/// The context of an AL call, with all that the call can reach.
pub struct LockedContext<'a> {
    pub engine: ContextView<'a>,
    pub device: &'a mut AlDevice,
}

impl LockedContext<'_> {
    /// This layer's part of the context.
    #[inline]
    pub fn own(&mut self) -> &mut AlContext {
        self.device.context(self.engine.id())
    }

    /// Keeps the error of `function` for `alGetError`, unless an earlier one is unread, and makes a debug message.
    pub fn record(&mut self, function: &str, error: &Error) {
        let code = Api::Al.error_code(error);
        if self.own().error == AL_NO_ERROR {
            self.own().error = code;
        }
        let text = format_args!("{function}: {error}");
        self.tell(AL_DEBUG_TYPE_ERROR_EXT, code as ALuint, AL_DEBUG_SEVERITY_HIGH_EXT, text);
    }
}
