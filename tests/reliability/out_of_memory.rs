//! A call whose data needs more memory than there is fails with `AL_OUT_OF_MEMORY`. An abort would end this whole program.

use crate::calls::api::*;
use crate::watch::{CAP, HELD, Watch};
use std::ptr::null;
use std::sync::atomic::Ordering::Relaxed;

const MANY: ALsizei = 50_000;

/// Makes `call` with 100 KB to spare, and then with a quarter more each time, until it works. It must fail at first.
fn squeeze(what: &str, mut call: impl FnMut()) {
    let usual = CAP.load(Relaxed);
    let mut spare = std::iter::successors(Some(100_000), |spare| Some(spare + spare / 4)).take(40);
    let refusals = spare.position(|spare: usize| {
        CAP.store(HELD.load(Relaxed) + spare, Relaxed);
        call();
        CAP.store(usual, Relaxed);
        // SAFETY: it takes no pointer.
        let error = unsafe { alGetError() };
        assert!([AL_NO_ERROR, AL_OUT_OF_MEMORY].contains(&error), "{what} gave {error:#x}");
        error == AL_NO_ERROR
    });
    assert!(refusals > Some(0), "{what} was refused {refusals:?} times");
}

#[test]
fn each_large_call_is_refused_until_there_is_memory_for_it() {
    let _watch = Watch::begin();
    let format = [ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT];
    let attributes = [&format[..], &[ALC_FREQUENCY, 48000, ALC_MONO_SOURCES, MANY + 9, 0]].concat();
    let header = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x80\xBB\0\0\0\0\0\0\x02\0\x10\0data\0\0\0\0";
    let (file, size) = ([&header[..], &vec![1; 4 << 20]].concat(), 4 << 20);
    let (data, mut names) = (file.as_ptr().cast(), vec![0; 20 * MANY as usize]);
    let out = names.as_mut_ptr();
    // SAFETY: each pointer has as much behind it as its count says.
    unsafe {
        let device = alcLoopbackOpenDeviceSOFT(null());
        alcMakeContextCurrent(alcCreateContext(device, attributes.as_ptr()));
        squeeze("making buffers", || alGenBuffers(MANY, out));
        squeeze("making effects", || alGenEffects(MANY, out));
        squeeze("making filters", || alGenFilters(MANY, out));
        squeeze("making sources", || alGenSources(MANY, out));
        squeeze("an upload", || alBufferData(1, AL_FORMAT_MONO16, data, size, 44100));
        squeeze("a conversion", || alBufferData(2, AL_FORMAT_MONO_DOUBLE_EXT, null(), 2 * size, 48000));
        squeeze("mappable storage", || alBufferStorageSOFT(3, AL_FORMAT_MONO16, data, size, 48000, 3));
        squeeze("a file", || alBufferFileDataFERRAL(5, data, size, AL_LOAD_FERRAL));
        squeeze("a streamed file", || alBufferFileDataFERRAL(6, data, size, AL_STREAM_FERRAL));
        squeeze("a push stream", || alBufferPushStreamFERRAL(7, AL_FORMAT_MONO16, 48000, size));

        alGenAuxiliaryEffectSlots(3, out);
        alEffecti(1, AL_EFFECT_TYPE, AL_EFFECT_CONVOLUTION_SOFT);
        alBufferData(8, AL_FORMAT_STEREO16, data, size / 4, 44100);
        alAuxiliaryEffectSloti(1, AL_EFFECTSLOT_EFFECT, 1);
        squeeze("a response for a convolution", || alAuxiliaryEffectSloti(1, AL_BUFFER, 8));
        alAuxiliaryEffectSloti(2, AL_BUFFER, 8);
        squeeze("a convolution for a response", || alAuxiliaryEffectSloti(2, AL_EFFECTSLOT_EFFECT, 1));
        alcCloseDevice(device);
    }
}

#[test]
fn a_debug_message_that_is_too_long_is_refused_before_it_is_copied() {
    let _watch = Watch::begin();
    let format = [ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT];
    let attributes = [&format[..], &[ALC_FREQUENCY, 48000, 0]].concat();
    let text: Vec<ALchar> = vec![1; 4 << 20];
    let (source, length) = (AL_DEBUG_SOURCE_APPLICATION_EXT, text.len() as ALsizei);
    // SAFETY: the list ends with 0, and the text has its length.
    let errors = unsafe {
        let device = alcLoopbackOpenDeviceSOFT(null());
        alcMakeContextCurrent(alcCreateContext(device, attributes.as_ptr()));
        let usual = CAP.swap(HELD.load(Relaxed) + (1 << 20), Relaxed);
        alPushDebugGroupEXT(source, 1, length, text.as_ptr());
        let of_push = alGetError();
        alDebugMessageInsertEXT(source, AL_DEBUG_TYPE_MARKER_EXT, 1, AL_DEBUG_SEVERITY_HIGH_EXT, length, text.as_ptr());
        let of_insert = alGetError();
        CAP.store(usual, Relaxed);
        alcCloseDevice(device);
        [of_push, of_insert]
    };
    assert_eq!(errors, [AL_INVALID_VALUE; 2]);
}
