// For the tests of Ferral's own extensions.
#pragma once

#include "harness/harness.h"
#include <AL/ferral.h>

// The time of a frame on the clock of a device at RATE.
static inline ALint64SOFT at_frame(int64_t frame) { return frame * 1000000000 / RATE; }

static inline double meter(ALCenum name) { return alcGetMeterFERRAL(device, name); }

// A source whose channels go straight to the speakers.
static inline ALuint direct(ALuint buffer) {
    ALuint source = source_of(buffer);
    alSourcei(source, AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
    return source;
}

static inline Sound steady(float value, int frames, int channels) {
    Sound sound = silence(frames, channels, RATE);
    for (int i = 0; i < frames * channels; i++) sound.samples[i] = value;
    return sound;
}

static inline ALuint stream_of(ALenum format, int rate, int frames) {
    ALuint buffer;
    alGenBuffers(1, &buffer);
    alBufferPushStreamFERRAL(buffer, format, rate, frames);
    return buffer;
}

static inline int push(ALuint stream, Sound sound) { return alPushFramesFERRAL(stream, sound.samples, sound.frames); }

static inline double reading(ALuint stream, ALenum name) { return (double)alGetPushStreamFERRAL(stream, name); }

#define REFUSED(call, error) (call, EXPECT_AL_ERROR(error))
