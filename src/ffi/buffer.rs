//! Buffers: their properties, and the ways of giving them samples.

use super::pointer::{self, AL};
use crate::abi::*;
use crate::model::{Callback, ContextHandle, Result, Storage, Upload, refuse};
use ferral_dsp::pcm::memory::Memory;
use std::ptr::with_exposed_provenance_mut;
use std::sync::Arc;

names!(Buffer, buffer);
accessors!(floats: Buffer, buffer(buffer), ALfloat, f, triples);
accessors!(integers: Buffer, buffer(buffer), ALint, i, triples);

/// # Safety
/// `data` is null, or points at `size` bytes that last for `'a`.
unsafe fn copy_of<'a>(data: *const ALvoid, size: ALsizei, flags: ALbitfieldSOFT) -> Result<Storage<'a>> {
    // SAFETY: the caller's promise.
    let data = (!data.is_null()).then(|| unsafe { pointer::slice(AL, data.cast(), size) }).transpose()?;
    Ok(Storage::Copy { size: pointer::count(AL, size)?, data, flags: flags as ALenum })
}

/// # Safety
/// `place` is null, or has room for a pointer.
unsafe fn get_pointer(context: ContextHandle, buffer: ALuint, param: ALenum, place: *mut *mut ALvoid) -> Result {
    let address = context.with(|context| context.buffer_pointer(buffer, param))?;
    // SAFETY: the caller's promise.
    unsafe { pointer::write(AL, place, &[with_exposed_provenance_mut(address)]) }
}

entry! {
    /// Fills a buffer with a copy of `size` bytes of samples, or with silence if `data` is null.
    fn alBufferData(
        context: ContextHandle, buffer: ALuint, format: ALenum, data: *const ALvoid, size: ALsizei, samplerate: ALsizei
    ) {
        // SAFETY: the program passes `size` bytes.
        context.fill_buffer(buffer, Upload { format, rate: samplerate, storage: unsafe { copy_of(data, size, 0) }? })
    }

    /// Like `alBufferData`, with flags for how the buffer may be mapped, and for keeping its old samples.
    fn alBufferStorageSOFT(
        context: ContextHandle, buffer: ALuint, format: ALenum, data: *const ALvoid, size: ALsizei, freq: ALsizei,
        flags: ALbitfieldSOFT
    ) {
        // SAFETY: the program passes `size` bytes.
        context.fill_buffer(buffer, Upload { format, rate: freq, storage: unsafe { copy_of(data, size, flags) }? })
    }

    /// Makes a buffer play the program's own memory, which must last until the buffer is deleted or refilled.
    fn alBufferDataStatic(
        context: ContextHandle, buffer: ALuint, format: ALenum, data: *mut ALvoid, size: ALsizei, freq: ALsizei
    ) {
        let size = pointer::count(AL, size)?;
        // SAFETY: the program keeps the bytes until the buffer lets go of them, which revokes the memory.
        let memory = unsafe { Memory::lent(pointer::start(AL, data.cast::<u8>(), size)?, size) };
        context.fill_buffer(buffer, Upload { format, rate: freq, storage: Storage::Lent(memory) })
    }

    /// Makes a buffer ask `callback` for its samples while it plays.
    fn alBufferCallbackSOFT(
        context: ContextHandle, buffer: ALuint, format: ALenum, freq: ALsizei, callback: ALBUFFERCALLBACKTYPESOFT,
        userptr: *mut ALvoid
    ) {
        let Some(function) = callback else { return refuse!(AL_INVALID_VALUE, "the callback is null") };
        let user = userptr.expose_provenance();
        let call = Arc::new(move |bytes: &mut [u8]| {
            let (start, size) = (bytes.as_mut_ptr().cast(), bytes.len() as ALsizei);
            // SAFETY: the program's callback writes at most `size` bytes, and is valid while its buffer plays.
            usize::try_from(unsafe { function(with_exposed_provenance_mut(user), start, size) }).unwrap_or(0)
        });
        let storage = Storage::Callback(Callback { call, function: function as usize, user });
        context.fill_buffer(buffer, Upload { format, rate: freq, storage })
    }

    /// Replaces `length` bytes of a buffer's samples from `offset` on, even while it plays.
    fn alBufferSubDataSOFT(
        context: ContextHandle, buffer: ALuint, format: ALenum, data: *const ALvoid, offset: ALsizei, length: ALsizei
    ) {
        // SAFETY: the program passes `length` bytes.
        context.write_buffer(buffer, format, pointer::count(AL, offset)?, unsafe { pointer::slice(AL, data.cast(), length) }?)
    }

    /// Gives a pointer to some bytes of a buffer that `alBufferStorageSOFT` filled.
    fn alMapBufferSOFT(
        context: LockedContext, buffer: ALuint, offset: ALsizei, length: ALsizei, access: ALbitfieldSOFT
    ) -> *mut ALvoid {
        Ok(context.map_buffer(buffer, offset, length, access as ALenum)?.cast())
    }

    /// Ends the use of the pointer that `alMapBufferSOFT` gave.
    fn alUnmapBufferSOFT(context: LockedContext, buffer: ALuint) {
        context.unmap_buffer(buffer)
    }

    /// Makes sure that what was written to some mapped bytes is heard.
    fn alFlushMappedBufferSOFT(context: LockedContext, buffer: ALuint, offset: ALsizei, length: ALsizei) {
        context.flush_mapped_buffer(buffer, offset, length)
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
        [ptr0, ptr1, ptr2].into_iter().try_for_each(|place| pointer::non_null(AL, place).map(drop))?;
        refuse!(AL_INVALID_ENUM, "buffer {buffer} has no three pointers {param:#06x}")
    }
}
