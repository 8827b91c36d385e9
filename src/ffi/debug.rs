//! `AL_EXT_debug`.

use super::pointer;
use crate::abi::*;
use crate::api::debug::{DebugCallback, DebugMessage, Selector};
use ferral_engine::Result;
use std::ptr::with_exposed_provenance_mut;
use std::sync::Arc;

/// `length` bytes, or a terminated string if that is negative.
///
/// # Safety
/// `text` is null, or points at them for `'a`.
unsafe fn counted<'a>(text: *const ALchar, length: ALsizei) -> Result<&'a [u8]> {
    // SAFETY: the caller's promise.
    unsafe { if length < 0 { pointer::text(text) } else { pointer::slice(text.cast(), length) } }
}

fn terminated(text: &[u8]) -> impl Iterator<Item = ALchar> {
    text.iter().map(|byte| *byte as ALchar).chain([0])
}

/// Writes `items`, unless the program has passed null because it does not want them.
///
/// # Safety
/// `place` is null, or has room for them.
unsafe fn offer<T>(place: *mut T, items: impl IntoIterator<Item = T>) {
    for (at, item) in items.into_iter().enumerate().take_while(|_| !place.is_null()) {
        // SAFETY: the caller's promise.
        unsafe { place.add(at).write(item) };
    }
}

entry! {
    /// Sets the context's debug callback. Without one, messages are kept for `alGetDebugMessageLogEXT`.
    fn alDebugMessageCallbackEXT(context: LockedContext, callback: ALDEBUGPROCEXT, user_param: *mut ALvoid) {
        let user = user_param.expose_provenance();
        let handler = callback.map(|function| -> DebugCallback {
            Arc::new(move |message| {
                let DebugMessage { source, kind, id, severity, ref text } = *message;
                let (length, text) = (text.len() as ALsizei, terminated(text).collect::<Vec<_>>());
                // SAFETY: the program's callback is valid until it is replaced, and the text outlives the call.
                unsafe { function(source, kind, id, severity, length, text.as_ptr(), with_exposed_provenance_mut(user)) }
            })
        });
        context.set_debug_callback(handler, callback.map_or([0; 2], |function| [function as usize, user]));
        Ok(())
    }

    /// Makes a debug message of the program's own. A negative `length` means a terminated string.
    fn alDebugMessageInsertEXT(
        context: LockedContext, source: ALenum, message_type: ALenum, id: ALuint, severity: ALenum, length: ALsizei,
        message: *const ALchar => text(length)
    ) {
        // SAFETY: the program passes the text.
        let text = unsafe { counted(message, length) }?;
        context.insert_message(Selector { source, kind: message_type, severity }, id, text)
    }

    /// Lets through or holds back the messages of a source, type and severity: all of them, or those of `count` ids.
    fn alDebugMessageControlEXT(
        context: LockedContext, source: ALenum, message_type: ALenum, severity: ALenum, count: ALsizei, ids: *const ALuint => items(count),
        enable: ALboolean
    ) {
        // SAFETY: the program passes `count` ids.
        let ids = unsafe { pointer::slice(ids, count) }?;
        context.control_messages(Selector { source, kind: message_type, severity }, ids, enable != 0)
    }

    /// Opens a debug group, which starts with the filters of the one around it.
    fn alPushDebugGroupEXT(context: LockedContext, source: ALenum, id: ALuint, length: ALsizei, message: *const ALchar => text(length)) {
        // SAFETY: the program passes the text.
        context.push_debug_group(source, id, unsafe { counted(message, length) }?)
    }

    /// Closes a debug group, and returns to the filters of the one around it.
    fn alPopDebugGroupEXT(context: LockedContext) {
        context.pop_debug_group()
    }

    /// Takes up to `count` of the oldest logged messages, and returns how many. Any of the arrays may be null.
    fn alGetDebugMessageLogEXT(
        context: LockedContext, count: ALuint, log_size: ALsizei, sources: *mut ALenum, types: *mut ALenum, ids: *mut ALuint,
        severities: *mut ALenum, lengths: *mut ALsizei, log_text: *mut ALchar
    ) -> ALuint {
        let room = if log_text.is_null() { usize::MAX } else { pointer::count(log_size)? };
        let messages = context.take_messages(count as usize, room);
        // SAFETY: each array has room for `count` items, and the texts were taken to fit in `log_size`.
        unsafe {
            offer(sources, messages.iter().map(|message| message.source));
            offer(types, messages.iter().map(|message| message.kind));
            offer(ids, messages.iter().map(|message| message.id));
            offer(severities, messages.iter().map(|message| message.severity));
            offer(lengths, messages.iter().map(|message| message.text.len() as ALsizei + 1));
            offer(log_text, messages.iter().flat_map(|message| terminated(&message.text)));
        }
        Ok(messages.len() as ALuint)
    }

    /// Labels an object. A negative `length` means a terminated string.
    fn alObjectLabelEXT(context: LockedContext, identifier: ALenum, name: ALuint, length: ALsizei, label: *const ALchar => text(length)) {
        // SAFETY: the program passes the text.
        context.set_label(identifier, name, unsafe { counted(label, length) }?)
    }

    /// Reads as much of an object's label as fits in `size` bytes, and its length. With a size of 0, only the length.
    fn alGetObjectLabelEXT(
        context: LockedContext, identifier: ALenum, name: ALuint, size: ALsizei, length: *mut ALsizei, label: *mut ALchar
    ) {
        let room = pointer::count(size)?.checked_sub(1).filter(|_| !label.is_null());
        if room.is_none() {
            pointer::non_null(length)?;
        }
        let text = context.label(identifier, name)?;
        let text = &text[..text.len().min(room.unwrap_or(usize::MAX))];
        // SAFETY: `label` has room for `size` bytes, and `length` for a number.
        unsafe {
            offer(label, terminated(text).filter(|_| room.is_some()));
            offer(length, [text.len() as ALsizei]);
        }
        Ok(())
    }
}
