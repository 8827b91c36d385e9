// What the examples of Ferral's extensions share: the default device, its clock, and a pause.
#pragma once

#define AL_ALEXT_PROTOTYPES
#include <AL/ferral.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const ALint64SOFT MILLISECOND = 1000000, SECOND = 1000000000;

// Opens the default device and makes a context current, or ends the program.
static inline ALCdevice *open_default(const ALCint *attributes) {
    ALCdevice *device = alcOpenDevice(NULL);
    if (device && alcMakeContextCurrent(alcCreateContext(device, attributes)) && alcGetCurrentContext()) return device;
    fputs("No sound device. FERRAL_DRIVERS=null plays without one.\n", stderr);
    exit(1);
}

// Returns the program's exit status.
static inline int close_default(ALCdevice *device) {
    ALenum error = alGetError();
    if (error) fprintf(stderr, "OpenAL error %#x\n", error);
    ALCcontext *context = alcGetCurrentContext();
    alcMakeContextCurrent(NULL);
    alcDestroyContext(context);
    alcCloseDevice(device);
    return error != AL_NO_ERROR;
}

static inline ALint64SOFT clock_of(ALCdevice *device) {
    ALint64SOFT time = 0;
    alcGetInteger64vSOFT(device, ALC_DEVICE_CLOCK_SOFT, 1, &time);
    return time;
}

static inline void nap(int milliseconds) { nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000L}, NULL); }
