// For tests of devices that play in real time. Waits are long, so that a busy machine slows a test but does not fail it.
#pragma once

#include "harness/harness.h"
#include <stdatomic.h>
#include <time.h>

#ifdef _WIN32
#define setenv(name, value, overwrites) _putenv_s(name, value)
#endif

enum { PATIENCE_SECONDS = 15 };

#define MS(count) ((count) * (RATE / 1000))

// For a function that other OpenALs do not export.
#define LOOKED_UP(function) ((__typeof__(&function))alcGetProcAddress(NULL, #function))

static inline double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static inline void nap(double seconds) {
    nanosleep(&(struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}, NULL);
}

#define EVENTUALLY(condition) \
    for (double since = now(); !(condition); nap(0.005)) \
        if (now() - since > PATIENCE_SECONDS) fail(__FILE__, __LINE__, "waited in vain for %s", #condition)

// Opens a device by name, or the default, in place of the last one, and makes its context current.
#define OPEN_DEVICE(name, ...) open_device(name, (const ALCint[]){0, ##__VA_ARGS__, 0} + 1)

static inline void open_device(const char *name, const ALCint *attributes) {
    close_loopback();
    EXPECT(device = alcOpenDevice(name));
    EXPECT(context = alcCreateContext(device, attributes));
    EXPECT(alcMakeContextCurrent(context));
}

static inline ALCint int_of(ALCdevice *of, ALCenum property) {
    ALCint value = -1;
    alcGetIntegerv(of, property, 1, &value);
    return value;
}

// The device's clock or latency.
static inline double seconds_of(ALCenum property) {
    ALCint64SOFT nanoseconds = -1;
    alcGetInteger64vSOFT(device, property, 1, &nanoseconds);
    return (double)nanoseconds * 1e-9;
}

static inline ALuint humming(double hz) { return looping(buffer16_of(tone(hz, 0.5, RATE, RATE))); }

static inline bool holds_tone(Sound sound, double hz) { return tone_db(sound, hz) > -20; }

static inline void play_to_the_end(Sound sound) {
    ALuint source = playing(buffer16_of(sound));
    EVENTUALLY(source_int(source, AL_SOURCE_STATE) == AL_STOPPED);
}

// A source that plays what a callback gives, as mono at RATE.
static inline ALuint calling(ALenum format, ALBUFFERCALLBACKTYPESOFT callback, void *user) {
    ALuint buffer;
    alGenBuffers(1, &buffer);
    alBufferCallbackSOFT(buffer, format, RATE, callback, user);
    return playing(buffer);
}

typedef struct {
    void (*work)(void);
    atomic_bool done;
} Errand;

static inline ALsizei AL_APIENTRY run_errand(void *errand, void *samples, ALsizei size) {
    (void)samples, (void)size;
    ((Errand *)errand)->work();
    ((Errand *)errand)->done = true;
    return 0;
}

// Has the mixer do some work, as a buffer's callback, and waits for that.
static inline void on_the_mixers_thread(void (*work)(void)) {
    Errand errand = {.work = work};
    ALuint source = calling(AL_FORMAT_MONO16, run_errand, &errand), buffer = (ALuint)source_int(source, AL_BUFFER);
    EVENTUALLY(errand.done);
    alDeleteSources(1, &source);
    alDeleteBuffers(1, &buffer);
}

static inline void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    EXPECT(file && fputs(text, file) >= 0 && !fclose(file));
}

// A file's bytes, with a zero after them.
static inline char *read_file(const char *path, long *size) {
    FILE *file = fopen(path, "rb");
    EXPECT(file && !fseek(file, 0, SEEK_END));
    long length = ftell(file);
    char *bytes = scratch((size_t)length + 1);
    rewind(file);
    EXPECT_EQ(fread(bytes, 1, (size_t)length, file), length);
    fclose(file);
    if (size) *size = length;
    return bytes;
}
