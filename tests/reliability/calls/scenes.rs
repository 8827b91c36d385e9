//! The steps that games take, each a few calls that fit together, so that a random program has something playing.

use super::api::*;
use super::objects::{LAST_NAME, Object};
use super::{Mode, Program};
use ferral_dsp::effects::Shape;
use ferral_openal::api::efx::types::{EFFECT_TYPES, FILTER_TYPES};
use std::ptr::{null, null_mut};

/// The commoner ones are listed more than once.
pub const STEPS: &[fn(&mut Program)] = &[
    render, render, render, render, play, play, play, tune, tune, tune, stream, effect, send, push, ramp, seldom, eax,
    wall,
];

/// Opens a device in place of the first, with a context and some objects of each kind.
pub fn open(p: &mut Program) {
    close(p, 1);
    p.devices.swap(0, 1);
    p.devices[0] = if p.mode == Mode::Live {
        call!(p, alcOpenDevice(null()))
    } else {
        call!(p, alcLoopbackOpenDeviceSOFT(null()))
    };
    for _ in 0..8 {
        if add_context(p) {
            break;
        }
    }
}

fn add_context(p: &mut Program) -> bool {
    let context = call!(p, alcCreateContext(p.devices[0], p.attributes()));
    if !context.is_null() {
        p.contexts = [context, p.contexts[0], p.contexts[1]];
        call!(p, alcMakeContextCurrent(context));
        let count = LAST_NAME as ALsizei;
        call!(p, alGenSources(count, p.out()));
        call!(p, alGenBuffers(count, p.out()));
        call!(p, alGenEffects(count, p.out()));
        call!(p, alGenFilters(count, p.out()));
        call!(p, alGenAuxiliaryEffectSlots(count, p.out()));
        call!(p, alGenGroupsFERRAL(count, p.out()));
    }
    !context.is_null()
}

pub fn close(p: &mut Program, index: usize) {
    call!(p, alcCloseDevice(p.devices[index]));
}

fn eax(p: &mut Program) {
    if p.one_in(8) { super::eax::set_storage_mode(p) } else { super::eax::set_property(p) }
}

fn seldom(p: &mut Program) {
    match p.below(8) {
        0 => p.read_everything(),
        1 => _ = add_context(p),
        2 => record(p),
        3 => map(p),
        _ => _ = call!(p, alcResetDeviceSOFT(p.devices[0], p.attributes())),
    }
}

pub fn render(p: &mut Program) {
    // SAFETY: any handle may be passed.
    let device = unsafe { (alcGetContextsDevice(alcGetCurrentContext()), alcGetError(null_mut())).0 };
    if device.is_null() {
        return open(p);
    }
    if p.mode == Mode::Live {
        return std::thread::sleep(std::time::Duration::from_micros(300));
    }
    // Instrumented code mixes slowly, so the fuzzer keeps to one block.
    let (frames, mut sample_type) = (if cfg!(fuzzing) { p.frames().min(512) } else { p.frames() }, 0);
    call!(p, alcGetIntegerv(device, ALC_FORMAT_TYPE_SOFT, 1, &raw mut sample_type));
    call!(p, alcRenderSamplesSOFT(device, p.output(frames), frames));
    let words = p.memory.pop().expect("the output was drawn last");
    p.see(&words);
    if p.mode == Mode::Polling {
        p.read_everything();
    }
    if sample_type == ALC_FLOAT_SOFT {
        let samples: &[f32] = bytemuck::cast_slice(&words);
        assert!(samples.iter().all(|sample| sample.is_finite()), "the output is not finite");
        p.record.audible_renders += usize::from(samples.iter().any(|sample| sample.abs() > 1e-3));
    }
}

fn fill(p: &mut Program, buffer: ALuint) {
    match p.below(12) {
        0 => call!(p, alBufferCallbackSOFT(buffer, p.format(), p.rate(), p.sample_callback(), p.user())),
        1 => call!(p, alBufferDataStatic(buffer, p.format(), p.lent(), p.size(), p.rate())),
        2 => call!(p, alBufferFileDataFERRAL(buffer, p.file(), p.count as ALsizei, AL_STREAM_FERRAL)),
        _ => call!(p, alBufferData(buffer, p.format(), p.samples(), p.size(), p.rate())),
    }
}

/// A source that has stopped and let go of its buffers, and one of the same name.
fn emptied(p: &mut Program) -> ALuint {
    let source = p.name();
    call!(p, alSourceStop(source));
    call!(p, alSourcei(source, AL_BUFFER, 0));
    source
}

fn play(p: &mut Program) {
    let name = emptied(p);
    fill(p, name);
    if p.one_in(4) {
        call!(p, alBufferiv(name, AL_LOOP_POINTS_SOFT, p.numbers()));
    }
    call!(p, alSourcei(name, AL_BUFFER, name as ALint));
    call!(p, alSourcei(name, AL_LOOPING, p.flag().into()));
    call!(p, alSourcePlay(name));
}

/// Puts up walls, and moves a source and the listener among them.
fn wall(p: &mut Program) {
    let mut mesh = p.name();
    if call!(p, alIsMeshFERRAL(mesh)) == 0 {
        call!(p, alGenMeshesFERRAL(1, &raw mut mesh));
    }
    if p.one_in(2) {
        call!(p, alMeshBoxesFERRAL(mesh, p.coordinates(), 2));
    } else {
        call!(p, alMeshTrianglesFERRAL(mesh, p.coordinates(), 12, null(), 4));
    }
    call!(p, alSourcefv(p.name(), AL_POSITION, p.coordinates()));
    call!(p, alListenerfv(AL_POSITION, p.numbers()));
}

fn tune(p: &mut Program) {
    let (source, often) = (p.name(), [AL_POSITION, AL_VELOCITY, AL_GAIN, AL_PITCH, AL_SAMPLE_OFFSET, AL_GROUP_FERRAL]);
    let property = if p.one_in(2) { p.pick(&often) } else { p.property(Object::Source) };
    if p.one_in(2) {
        call!(p, alSourcefv(source, property, p.numbers()));
    } else {
        call!(p, alSourceiv(source, property, p.numbers()));
    }
}

fn stream(p: &mut Program) {
    let (source, mut processed, mut state) = (if p.one_in(4) { emptied(p) } else { 1 }, 0, 0);
    call!(p, alGetSourcei(source, AL_BUFFERS_PROCESSED, &raw mut processed));
    call!(p, alSourceUnqueueBuffers(source, processed.min(1000), p.out()));
    for _ in 0..=p.below(3) {
        let buffer = p.name();
        call!(p, alBufferData(buffer, AL_FORMAT_MONO16, p.samples(), p.frames() & !1, 44100));
        call!(p, alSourceQueueBuffers(source, 1, &raw const buffer));
    }
    call!(p, alGetSourcei(source, AL_SOURCE_STATE, &raw mut state));
    if state != AL_PLAYING {
        call!(p, alSourcePlay(source));
    }
}

/// Gives a slot an effect with settings from all over its table, and has a source play into it.
fn effect(p: &mut Program) {
    let (name, kind) = (p.name(), p.pick(&Vec::from_iter(EFFECT_TYPES)));
    call!(p, alEffecti(name, AL_EFFECT_TYPE, kind.name));
    for (parameter, row) in kind.parameters() {
        let between = row.min + (row.max - row.min) * p.pick(&[0.01, 0.3, 0.8]);
        let value = p.pick(&[row.min, row.max, row.default, between]);
        match row.shape {
            Shape::Integer => call!(p, alEffecti(name, parameter, value as ALint)),
            Shape::Vector(_) => call!(p, alEffectfv(name, parameter, p.numbers())),
            _ => call!(p, alEffectf(name, parameter, value)),
        }
    }
    if kind.name == AL_EFFECT_CONVOLUTION_SOFT {
        call!(p, alAuxiliaryEffectSloti(name, AL_BUFFER, p.name() as ALint));
    }
    call!(p, alAuxiliaryEffectSloti(name, AL_EFFECTSLOT_EFFECT, name as ALint));
    call!(p, alSource3i(p.name(), AL_AUXILIARY_SEND_FILTER, name as ALint, 0, 0));
}

fn send(p: &mut Program) {
    let (source, filter, kind) = (p.name(), p.name(), p.pick(&Vec::from_iter(FILTER_TYPES)));
    call!(p, alFilteri(filter, AL_FILTER_TYPE, kind.name));
    kind.parameters().for_each(|(parameter, _)| call!(p, alFilterf(filter, parameter, p.number())));
    match p.below(3) {
        0 => call!(p, alSourcei(source, AL_DIRECT_FILTER, filter as ALint)),
        1 => call!(p, alAuxiliaryEffectSloti(p.name(), AL_EFFECTSLOT_TARGET_SOFT, p.name() as ALint)),
        _ => call!(p, alSource3i(source, AL_AUXILIARY_SEND_FILTER, p.name() as ALint, p.number(), filter as ALint)),
    }
}

fn push(p: &mut Program) {
    let name = LAST_NAME;
    if p.one_in(3) {
        call!(p, alSourceStop(name));
        call!(p, alSourcei(name, AL_BUFFER, 0));
        call!(p, alBufferPushStreamFERRAL(name, p.format(), p.rate(), p.frames()));
        call!(p, alPushStreamTargetFERRAL(name, p.number()));
        call!(p, alSourcei(name, AL_BUFFER, name as ALint));
        call!(p, alSourcePlay(name));
    }
    match p.below(6) {
        0 => call!(p, alClearPushStreamFERRAL(name)),
        1 => _ = call!(p, alPushPlanesFERRAL(name, p.planes(), p.frames())),
        _ => _ = call!(p, alPushFramesFERRAL(name, p.samples(), p.frames())),
    }
    call!(p, alGetPushStreamFERRAL(name, p.named("AL_PUSH_")));
}

/// Schedules something for the next few blocks.
fn ramp(p: &mut Program) {
    let (source, mut now) = (p.name(), 0);
    call!(p, alcGetInteger64vSOFT(p.devices[0], ALC_DEVICE_CLOCK_SOFT, 1, &raw mut now));
    let (start, length) = (now + p.time() / 16, p.time() / 16);
    match p.below(4) {
        0 => call!(p, alSourcePlayAtTimeSOFT(source, start)),
        1 => call!(p, alSourceStopAtTimeFERRAL(source, start)),
        _ => {
            let (property, curve) = (p.pick(&[AL_GAIN, AL_PITCH]), p.named("AL_RAMP_"));
            call!(p, alSourceRampFERRAL(source, property, curve, p.number(), start, start + length));
        }
    }
}

fn map(p: &mut Program) {
    let (name, access) = (emptied(p), p.pick(&[2, 3, 7]));
    call!(p, alBufferStorageSOFT(name, p.format(), p.samples(), 4032, p.rate(), access));
    let mapped = call!(p, alMapBufferSOFT(name, 0, 64, access));
    // In a live program, another thread may have deleted the buffer by now.
    if !mapped.is_null() && p.mode != Mode::Live {
        // SAFETY: so many bytes are mapped.
        unsafe { mapped.cast::<u8>().write_bytes(0xFF, 64) };
    }
    call!(p, alFlushMappedBufferSOFT(name, 0, 64));
    if p.one_in(2) {
        call!(p, alUnmapBufferSOFT(name));
    }
}

fn record(p: &mut Program) {
    if p.mode == Mode::Live {
        let device = call!(p, alcCaptureOpenDevice(null(), p.rate() as ALCuint, p.format(), p.frames()));
        call!(p, alcCaptureStart(device));
        let frames = p.frames();
        call!(p, alcCaptureSamples(device, p.output(frames), frames));
        call!(p, alcCaptureStop(device));
        call!(p, alcCaptureCloseDevice(device));
    }
}
