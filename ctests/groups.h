// For the tests of groups.
#pragma once

#include "efx.h"
#include "ferral.h"

static inline ALuint group_in(ALuint parent) {
    ALuint group;
    alGenGroupsFERRAL(1, &group);
    alGroupiFERRAL(group, AL_GROUP_FERRAL, (ALint)parent);
    return group;
}

static inline void set_paused(ALuint group, bool is_paused) { alGroupiFERRAL(group, AL_GROUP_PAUSED_FERRAL, is_paused); }

static inline ALuint member(ALuint source, ALuint group) {
    alSourcei(source, AL_GROUP_FERRAL, (ALint)group);
    return source;
}

static inline ALuint slot_in(ALuint group, ALuint effect) {
    ALuint slot = slot_of(effect);
    alAuxiliaryEffectSloti(slot, AL_GROUP_FERRAL, (ALint)group);
    return slot;
}

// It loops a constant 0.5 on one speaker, so each frame of output shows its gain. It has not started.
static inline ALuint level_source(ALuint group, int side) {
    ALuint source = member(direct(buffer_of(in_channel(steady(0.5f, 1000, 1), side, 2))), group);
    alSourcei(source, AL_LOOPING, AL_TRUE);
    return source;
}

static inline double gain_at(Sound sound, int frame) { return 2 * sound.samples[2 * frame]; }

static inline void ramp_group(ALuint group, ALenum curve, float target, int start, int end) {
    alGroupRampFERRAL(group, AL_GAIN, curve, target, at_frame(start), at_frame(end));
}
