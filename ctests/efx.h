// Short ways to make the objects of ALC_EXT_EFX.
#pragma once
#include "harness/harness.h"

// OpenAL Soft's headers leave it out.
#ifndef AL_EFFECT_CONVOLUTION_SOFT
#define AL_EFFECT_CONVOLUTION_SOFT 0xA000
#endif

static inline ALuint effect_of(ALenum type) {
    ALuint effect;
    alGenEffects(1, &effect);
    alEffecti(effect, AL_EFFECT_TYPE, type);
    return effect;
}

static inline ALuint filter_of(ALenum type) {
    ALuint filter;
    alGenFilters(1, &filter);
    alFilteri(filter, AL_FILTER_TYPE, type);
    return filter;
}

// Copies the effect, as it now is, into the slot.
static inline void load(ALuint slot, ALuint effect) { alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, (ALint)effect); }

static inline ALuint slot_of(ALuint effect) {
    ALuint slot;
    alGenAuxiliaryEffectSlots(1, &slot);
    load(slot, effect);
    return slot;
}

static inline void send_to(ALuint source, int index, ALuint slot, ALuint filter) {
    alSource3i(source, AL_AUXILIARY_SEND_FILTER, (ALint)slot, index, (ALint)filter);
}

// Makes a source heard only through a slot.
static inline ALuint wet(ALuint source, ALuint slot) {
    ALuint mute = filter_of(AL_FILTER_LOWPASS);
    alFilterf(mute, AL_LOWPASS_GAIN, 0);
    alSourcei(source, AL_DIRECT_FILTER, (ALint)mute);
    alDeleteFilters(1, &mute);
    send_to(source, 0, slot, 0);
    return source;
}

// The first frames of a sound from `azimuth`, played once through a new slot that is then taken away.
static inline Sound heard_through(ALuint effect, Sound sound, double azimuth, int frames) {
    ALuint slot = slot_of(effect), source = wet(source_of(buffer_of(sound)), slot);
    place(source, azimuth, 1);
    settled();
    alSourcePlay(source);
    Sound heard = render(frames);
    alDeleteSources(1, &source);
    alDeleteAuxiliaryEffectSlots(1, &slot);
    return heard;
}
