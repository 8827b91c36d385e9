// What the tests of AL_FERRAL_files share.
#pragma once
#include "harness/harness.h"
#include <AL/ferral.h>

#define SHELL(command) EXPECT_EQ(system(command), 0)

static const ALenum MODES[] = {AL_LOAD_FERRAL, AL_STREAM_FERRAL};
#define IN_EACH_MODE(mode) \
    for (const ALenum *mode = MODES; mode < MODES + COUNT(MODES) && (in_case("mode %#x", *mode), true); mode++)

// A streamed file is not rounded to 16 bits, and a loaded one is.
static const double SAME = -70;

typedef struct {
    void *bytes;
    int size;
} Bytes;

static inline Bytes contents(const char *path) {
    FILE *file = fopen(path, "rb");
    EXPECT(file && !fseek(file, 0, SEEK_END));
    int size = (int)ftell(file);
    rewind(file);
    Bytes all = {scratch(size), size};
    EXPECT_EQ(fread(all.bytes, 1, size, file), size);
    fclose(file);
    return all;
}

static inline ALuint file_buffer(const char *path, ALenum mode) {
    ALuint buffer;
    alGenBuffers(1, &buffer);
    alBufferFileFERRAL(buffer, path, mode);
    EXPECT_AL_ERROR(AL_NO_ERROR);
    return buffer;
}

static inline ALint buffer_int(ALuint buffer, ALenum property) {
    ALint value = -1;
    alGetBufferi(buffer, property, &value);
    return value;
}

// Writes music.wav, in 16 bits.
static inline void write_wav(Sound sound) {
    FILE *file = fopen("raw", "wb");
    fwrite(sound.samples, 4 * sound.channels, sound.frames, file);
    fclose(file);
    char command[100];
    snprintf(command, sizeof command, "sox -D -t f32 -r %d -c %d raw -b 16 music.wav", sound.rate, sound.channels);
    SHELL(command);
}
