// What the tests of panning, ambisonics and headphones share.
#pragma once

#include "harness/harness.h"

// The amplitude of `probe`, in dB.
#define PROBE_DB (-6.0206)

static inline double radians(double degrees) { return degrees * M_PI / 180; }

// A tone at half scale that loops without a seam.
static inline Sound probe(double hz) { return tone(hz, 0.5, RATE / 10, RATE); }

// In degrees clockwise from ahead and up from the horizon.
static inline void aim(ALuint source, double azimuth, double elevation) {
    double a = radians(azimuth), e = radians(elevation);
    alSource3f(source, AL_POSITION, (float)(sin(a) * cos(e)), (float)sin(e), (float)(-cos(a) * cos(e)));
}

// The gain from a `probe` to one channel, and to all together in dB.
static inline double gain_of(Sound heard, int index) {
    return pow(10, (level_db(channel(heard, index)) + 3.0103 - PROBE_DB) / 20);
}
static inline double total_db(Sound heard) { return level_db(heard) + 10 * log10(heard.channels) + 3.0103 - PROBE_DB; }

// The degrees by which a channel leads the first, in whole cycles of a tone.
static inline double lead(Sound heard, int index, double hz) {
    double phases[2];
    for (int k = 0; k < 2; k++) {
        double cosine = 0, sine = 0;
        for (int i = 0; i < heard.frames; i++) {
            double sample = heard.samples[i * heard.channels + k * index], angle = 2 * M_PI * hz * i / heard.rate;
            cosine += sample * cos(angle), sine += sample * sin(angle);
        }
        phases[k] = atan2(cosine, sine);
    }
    return remainder(phases[1] - phases[0], 2 * M_PI) * 180 / M_PI;
}

// Lets a source be heard, and ends it.
static inline Sound heard_once(ALuint source) {
    alSourcei(source, AL_LOOPING, AL_TRUE);
    alSourcePlay(source);
    Sound heard = settled();
    alSourceStop(source);
    return heard;
}

// `mono` in each of `channels`, times that channel's weight.
static inline Sound weighted(Sound mono, const double *weights, int channels) {
    Sound sound = silence(mono.frames, channels, mono.rate);
    for (int i = 0; i < mono.frames * channels; i++) {
        sound.samples[i] = (float)(mono.samples[i / channels] * weights[i % channels]);
    }
    return sound;
}

// A buffer of float B-format.
static inline ALuint field_buffer(Sound sound, ALenum format, int order, ALenum layout, ALenum scaling) {
    ALuint buffer;
    alGenBuffers(1, &buffer);
    alBufferi(buffer, AL_UNPACK_AMBISONIC_ORDER_SOFT, order);
    alBufferi(buffer, AL_AMBISONIC_LAYOUT_SOFT, layout);
    alBufferi(buffer, AL_AMBISONIC_SCALING_SOFT, scaling);
    alBufferData(buffer, format, sound.samples, sound.frames * sound.channels * (int)sizeof(float), sound.rate);
    EXPECT_AL_ERROR(AL_NO_ERROR);
    return buffer;
}

// The ACN components of a direction up to the third order, in SN3D, from the Legendre recurrence.
static inline void harmonics(double azimuth, double elevation, double out[16]) {
    double up = sin(radians(elevation)), diagonal = 1;
    for (int m = 0; m <= 3; diagonal *= (2 * m++ + 1) * cos(radians(elevation))) {
        double before = 0, legendre = diagonal;
        for (int n = m; n <= 3; n++) {
            double value = legendre * sqrt((m ? 2 : 1) * tgamma(n - m + 1) / tgamma(n + m + 1));
            out[n * n + n - m] = value * sin(-m * radians(azimuth));
            out[n * n + n + m] = value * cos(m * radians(azimuth));
            double next = ((2 * n + 1) * up * legendre - (n + m) * before) / (n - m + 1);
            before = legendre, legendre = next;
        }
    }
}

// A source with a `probe` from one direction in its field.
static inline ALuint field_source(double hz, int order, double azimuth, double elevation) {
    double weights[16];
    harmonics(azimuth, elevation, weights);
    Sound sound = weighted(probe(hz), weights, (order + 1) * (order + 1));
    return source_of(field_buffer(sound, AL_FORMAT_BFORMAT3D_FLOAT32, order, AL_ACN_SOFT, AL_SN3D_SOFT));
}

static inline ALCint device_value(ALCenum property) {
    ALCint value = -1;
    alcGetIntegerv(device, property, 1, &value);
    return value;
}
