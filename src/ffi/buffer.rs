//! Buffers: their properties, and the ways of giving them samples.

use super::pointer;
use crate::abi::*;
use crate::api::ContextHandle;
use crate::api::buffers::{copied_storage, map_access};
use ferral_dsp::pcm::memory::Memory;
use ferral_engine::{BufferId, Result, SampleCallback, Storage};
use std::ptr::with_exposed_provenance_mut;
use std::sync::Arc;

names!(BUFFERS: Buffer buffer, Buffers buffers);
accessors!(floats: Buffer, buffer(buffer in BUFFERS), ALfloat, f, triples);
accessors!(integers: Buffer, buffer(buffer in BUFFERS), ALint, i, triples);

/// # Safety
/// `data` is null, or points at `size` bytes that last for `'a`.
unsafe fn copy_of<'a>(data: *const ALvoid, size: ALsizei, flags: ALbitfieldSOFT) -> Result<Storage<'a>> {
    // SAFETY: the caller's promise.
    let data = (!data.is_null()).then(|| unsafe { pointer::slice(data.cast(), size) }).transpose()?;
    Ok(copied_storage(pointer::count(size)?, data, flags))
}

/// # Safety
/// `place` is null, or has room for a pointer.
unsafe fn get_pointer(context: ContextHandle, buffer: ALuint, param: ALenum, place: *mut *mut ALvoid) -> Result {
    let address = context.with(|context| context.buffer_pointer(buffer, param))?;
    // SAFETY: the caller's promise.
    unsafe { pointer::write(place, &[with_exposed_provenance_mut(address)]) }
}

entry! {
    /// Fills a buffer with a copy of `size` bytes of samples, or with silence if `data` is null.
    fn alBufferData(
        context: ContextHandle, buffer: ALuint, format: ALenum, data: *const ALvoid, size: ALsizei, samplerate: ALsizei
    ) {
        // SAFETY: the program passes `size` bytes.
        context.fill_buffer(buffer, format, samplerate, unsafe { copy_of(data, size, 0) }?)
    }

    /// Like `alBufferData`, with flags for how the buffer may be mapped, and for keeping its old samples.
    fn alBufferStorageSOFT(
        context: ContextHandle, buffer: ALuint, format: ALenum, data: *const ALvoid, size: ALsizei, freq: ALsizei,
        flags: ALbitfieldSOFT
    ) {
        // SAFETY: the program passes `size` bytes.
        context.fill_buffer(buffer, format, freq, unsafe { copy_of(data, size, flags) }?)
    }

    /// Makes a buffer play the program's own memory, which must last until the buffer is deleted or refilled.
    fn alBufferDataStatic(
        context: ContextHandle, buffer: ALuint, format: ALenum, data: *mut ALvoid, size: ALsizei, freq: ALsizei
    ) {
        let size = pointer::count(size)?;
        // SAFETY: the program keeps the bytes until the buffer lets go of them, which revokes the memory.
        let memory = unsafe { Memory::lent(pointer::start(data.cast::<u8>(), size)?, size) };
        context.fill_buffer(buffer, format, freq, Storage::Lent(memory))
    }

    /// Makes a buffer ask `callback` for its samples while it plays.
    fn alBufferCallbackSOFT(
        context: ContextHandle, buffer: ALuint, format: ALenum, freq: ALsizei, callback: ALBUFFERCALLBACKTYPESOFT,
        userptr: *mut ALvoid
    ) {
        let Some(function) = callback else { return refuse!(InvalidValue, "the callback is null") };
        let user = userptr.expose_provenance();
        let fill = Arc::new(move |bytes: &mut [u8]| {
            let (start, size) = (bytes.as_mut_ptr().cast(), bytes.len() as ALsizei);
            // SAFETY: the program's callback writes at most `size` bytes, and is valid while its buffer plays.
            usize::try_from(unsafe { function(with_exposed_provenance_mut(user), start, size) }).unwrap_or(0)
        });
        let storage = Storage::Callback(SampleCallback { fill, tags: [function as usize, user] });
        context.fill_buffer(buffer, format, freq, storage)
    }

    /// Replaces `length` bytes of a buffer's samples from `offset` on, even while it plays.
    fn alBufferSubDataSOFT(
        context: ContextHandle, buffer: ALuint, format: ALenum, data: *const ALvoid, offset: ALsizei, length: ALsizei
    ) {
        // SAFETY: the program passes `length` bytes.
        context.write_buffer(buffer, format, pointer::count(offset)?, unsafe { pointer::slice(data.cast(), length) }?)
    }

    /// Gives a pointer to some bytes of a buffer that `alBufferStorageSOFT` filled.
    fn alMapBufferSOFT(
        context: LockedContext, buffer: ALuint, offset: ALsizei, length: ALsizei, access: ALbitfieldSOFT
    ) -> *mut ALvoid {
        Ok(context.engine.buffer(BufferId(buffer))?.map(offset.into(), length.into(), map_access(access))?.cast())
    }

    /// Ends the use of the pointer that `alMapBufferSOFT` gave.
    fn alUnmapBufferSOFT(context: LockedContext, buffer: ALuint) {
        context.engine.buffer(BufferId(buffer))?.unmap()
    }

    /// Makes sure that what was written to some mapped bytes is heard.
    fn alFlushMappedBufferSOFT(context: LockedContext, buffer: ALuint, offset: ALsizei, length: ALsizei) {
        context.engine.buffer(BufferId(buffer))?.flush_mapped(offset.into(), length.into())
    }

    /// Reads a buffer's callback, or the pointer that is passed to it.
    fn alGetBufferPtrSOFT(context: ContextHandle, buffer: ALuint, param: ALenum, ptr: *mut *mut ALvoid) {
        // SAFETY: the program has room for a pointer.
        unsafe { get_pointer(context, buffer, param, ptr) }
    }

    /// The same as `alGetBufferPtrSOFT`.
    fn alGetBufferPtrvSOFT(context: ContextHandle, buffer: ALuint, param: ALenum, ptr: *mut *mut ALvoid) {
        // SAFETY: the program has room for a pointer.
        unsafe { get_pointer(context, buffer, param, ptr) }
    }

    /// Reads a property that has three pointers, of which there are none.
    fn alGetBuffer3PtrSOFT(
        context: LockedContext, buffer: ALuint, param: ALenum, ptr0: *mut *mut ALvoid, ptr1: *mut *mut ALvoid,
        ptr2: *mut *mut ALvoid
    ) {
        context.buffer(buffer)?;
        [ptr0, ptr1, ptr2].into_iter().try_for_each(|place| pointer::non_null(place).map(drop))?;
        refuse!(Unsupported, "buffer {buffer} has no three pointers {param:#06x}")
    }
}
