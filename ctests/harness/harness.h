// What every C test includes, first. A test reads as a scene: set up, render, expect.
//
//     TEST(gain_scales_the_level) {
//         OPEN_LOOPBACK();
//         ALuint source = looping(buffer_of(tone(1000, 0.5, RATE, RATE)));
//         double full = level_db(settled());
//         alSourcef(source, AL_GAIN, 0.5f);
//         EXPECT_NEAR(level_db(settled()) - full, -6.02, 0.01);
//     }
//
// Each test has its own process and an empty working folder. It fails if it leaves an AL error on the loopback
// context. Sounds are freed, and the loopback device is closed, when it ends.
#pragma once

#define _GNU_SOURCE
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// ---- Tests and expectations (main.c)

// A program that holds several files puts each one's name before those of its tests.
#ifndef TEST_PREFIX
#define TEST_PREFIX ""
#endif

#define TEST(name) \
    static void test_##name(void); \
    __attribute__((constructor)) static void add_##name(void) { add_test(TEST_PREFIX #name, test_##name); } \
    static void test_##name(void)

#define EXPECT(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, "expected %s", #condition))
#define EXPECT_BETWEEN(value, low, high) expect_between(__FILE__, __LINE__, #value, value, low, high)
#define EXPECT_NEAR(value, wanted, tolerance) expect_near(__FILE__, __LINE__, #value, value, wanted, tolerance)
#define EXPECT_EQ(value, wanted) EXPECT_NEAR(value, wanted, 0)
#define EXPECT_BELOW(value, limit) EXPECT_BETWEEN(value, -INFINITY, limit)
#define EXPECT_ABOVE(value, limit) EXPECT_BETWEEN(value, limit, INFINITY)
#define EXPECT_AL_ERROR(error) EXPECT_EQ(alGetError(), error)

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

// Names the case that a loop has reached, to be printed if it fails.
__attribute__((format(printf, 1, 2))) void in_case(const char *format, ...);
__attribute__((noreturn)) void skip(const char *reason);
// Zeroed memory that lasts until the test ends.
void *scratch(size_t bytes);

void add_test(const char *name, void (*body)(void));
__attribute__((noreturn, format(printf, 3, 4))) void fail(const char *file, int line, const char *format, ...);
void expect_between(const char *file, int line, const char *text, double value, double low, double high);
void expect_near(const char *file, int line, const char *text, double value, double wanted, double tolerance);

// ---- Sounds (sound.c)

enum { RATE = 48000 };

// Interleaved samples, with full scale at 1.
typedef struct {
    float *samples;
    int frames, channels, rate;
} Sound;

// From 0 to 1, in the same sequence on every run.
double uniform(void);

Sound silence(int frames, int channels, int rate);
Sound tone(double hz, double amplitude, int frames, int rate);
// White, and exact in 16 bits.
Sound noise(double amplitude, int frames, int channels, int rate);
// One sample of `amplitude`, then silence.
Sound impulse(double amplitude, int frames, int rate);

// Shares the samples of `sound`.
Sound slice(Sound sound, int first, int frames);
Sound channel(Sound sound, int index);
// `mono` in one channel of several that are otherwise silent.
Sound in_channel(Sound mono, int index, int channels);
Sound join(Sound first, Sound second);
Sound repeat(Sound sound, int times);
int16_t *to_16_bits(Sound sound);

// ---- The scene (scene.c)

extern ALCdevice *device;
extern ALCcontext *context;

// Opens a loopback device and makes its context current, closing the last one. It is float stereo at RATE, unless
// the attributes say otherwise: OPEN_LOOPBACK(ALC_FREQUENCY, 44100, ALC_FORMAT_CHANNELS_SOFT, ALC_MONO_SOFT).
#define OPEN_LOOPBACK(...) open_loopback((const ALCint[]){ALC_FREQUENCY, RATE, ##__VA_ARGS__, 0})
void open_loopback(const ALCint *attributes);
void close_loopback(void);
// Skips a test of a promise that OpenAL does not make, when it is run on another library. Needs a current context.
void ferral_only(void);

// The next frames in the device's present format, as floats. Fails on NaN or infinity.
Sound render(int frames);
// The same, from calls of at most `block` frames.
Sound render_in_blocks(int frames, int block);
// Lets ramps and fades end, for 50 ms, and gives the 100 ms after that.
Sound settled(void);

ALuint buffer_from(ALenum format, const void *data, int bytes, int rate);
// Float samples, and 16-bit ones, of 1, 2, 4, 6, 7 or 8 channels.
ALuint buffer_of(Sound sound);
ALuint buffer16_of(Sound sound);

// A new source with a buffer: not yet playing, playing once, and looping.
ALuint source_of(ALuint buffer);
ALuint playing(ALuint buffer);
ALuint looping(ALuint buffer);
// In degrees clockwise from ahead, for a listener who has not moved.
void place(ALuint source, double azimuth, double distance);
ALint source_int(ALuint source, ALenum property);
ALfloat source_float(ALuint source, ALenum property);

// ---- Measures (measure.c). Those of tones take the first channel.

// Of an amplitude or a ratio of them. Silence is -400.
double db(double amplitude);
// The mean power of all channels: a full-scale tone is -3.01.
double level_db(Sound sound);
double peak(Sound sound);
// The first frame with a sample above `threshold`, or -1.
int onset(Sound sound, double threshold);
// The power of the difference, relative to that of `wanted`, which must not be silent.
double difference_db(Sound sound, Sound wanted);
// The amplitude at one frequency: a full-scale tone is 0.
double tone_db(Sound sound, double hz);
// Of a steady tone, in Hz.
double frequency(Sound sound);
// All that is not the tone at `hz`, relative to that tone.
double thd_n_db(Sound sound, double hz);
// The highest peak above 2 kHz in any channel, which in a low tone is a click. The outer 128 frames are not seen.
double click_db(Sound sound);
