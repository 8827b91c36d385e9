//! `AL_SOFT_events`, and the getters of the pointers that come with callbacks.

use super::pointer;
use crate::abi::*;
use crate::api::LockedContext;
use crate::api::events::EventReport;
use ferral_engine::{EventHandler, Result};
use std::ptr::with_exposed_provenance_mut;
use std::sync::Arc;

fn get_pointer(context: &mut LockedContext, name: ALenum) -> Result<*mut ALvoid> {
    context.pointer(name).map(with_exposed_provenance_mut)
}

entry! {
    /// Turns `count` types of event on or off.
    fn alEventControlSOFT(context: ContextHandle, count: ALsizei, types: *const ALenum => items(count), enable: ALboolean) {
        // SAFETY: the program passes `count` types.
        context.enable_events(unsafe { pointer::slice(types, count) }?, enable != 0)
    }

    /// Sets the context's event callback. The old one is not running, and is not called again, once this returns.
    fn alEventCallbackSOFT(context: ContextHandle, callback: ALEVENTPROCSOFT, user_param: *mut ALvoid) {
        let user = user_param.expose_provenance();
        let handler = callback.map(|function| -> EventHandler {
            Arc::new(move |event| {
                let EventReport { kind, object, parameter, message } = event.into();
                let (length, user) = (message.count_bytes() as ALsizei, with_exposed_provenance_mut(user));
                // SAFETY: the program's callback is valid until it is replaced, and the message outlives the call.
                unsafe { function(kind, object, parameter, length, message.as_ptr(), user) }
            })
        });
        context.set_event_callback(handler, callback.map_or([0; 2], |function| [function as usize, user]))
    }

    /// A callback of the context, or the pointer that is passed to it.
    fn alGetPointerSOFT(context: LockedContext, pname: ALenum) -> *mut ALvoid {
        get_pointer(context, pname)
    }

    /// The same as `alGetPointerSOFT`.
    fn alGetPointerEXT(context: LockedContext, pname: ALenum) -> *mut ALvoid {
        get_pointer(context, pname)
    }

    /// Reads a callback of the context, or the pointer that is passed to it.
    fn alGetPointervSOFT(context: LockedContext, pname: ALenum, values: *mut *mut ALvoid) {
        // SAFETY: the program has room for a pointer.
        unsafe { pointer::write(values, &[get_pointer(context, pname)?]) }
    }

    /// The same as `alGetPointervSOFT`.
    fn alGetPointervEXT(context: LockedContext, pname: ALenum, values: *mut *mut ALvoid) {
        // SAFETY: the program has room for a pointer.
        unsafe { pointer::write(values, &[get_pointer(context, pname)?]) }
    }
}
