// Each level of vector instructions makes the same sound as the baseline.
#include "harness/harness.h"

#ifndef _WIN32
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FRAMES = 9600, VOICES = 22 };

typedef struct {
    ALCint hrtf;
    ALenum effect_type;
    // Some data is 16-bit, and some is pitched up far enough to be rounded to that.
    bool has_16_bits;
} Crowd;

// Voices at several rates through each resampler, some filtered, all moving.
static Sound play_crowd(Crowd crowd) {
    OPEN_LOOPBACK(ALC_HRTF_SOFT, crowd.hrtf, ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE);
    ALuint sources[VOICES], filter, effect, slot;
    alGenFilters(1, &filter);
    alFilteri(filter, AL_FILTER_TYPE, AL_FILTER_BANDPASS);
    alFilterf(filter, AL_BANDPASS_GAINHF, 0.3f);
    alFilterf(filter, AL_BANDPASS_GAINLF, 0.6f);
    alGenEffects(1, &effect);
    alEffecti(effect, AL_EFFECT_TYPE, crowd.effect_type);
    alGenAuxiliaryEffectSlots(1, &slot);
    alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, (ALint)effect);
    for (int i = 0; i < VOICES; i++) {
        Sound sound = noise(0.4, 1000 + 100 * i, i % 5 ? 1 : 2, (int[]){RATE, 44100, 11025}[i % 3]);
        sources[i] = looping(i % 2 || !crowd.has_16_bits ? buffer_of(sound) : buffer16_of(sound));
        alSourcei(sources[i], AL_SOURCE_RESAMPLER_SOFT, i % alGetInteger(AL_NUM_RESAMPLERS_SOFT));
        alSourcef(sources[i], AL_PITCH, i % 4 ? 0.5f + (crowd.has_16_bits ? 0.125f : 0.03f) * (float)i : 1);
        alSourcei(sources[i], AL_DIRECT_FILTER, i % 3 ? 0 : (ALint)filter);
        alSource3i(sources[i], AL_AUXILIARY_SEND_FILTER, (ALint)slot, 0, i % 4 ? 0 : (ALint)filter);
    }
    Sound out = silence(0, 2, RATE);
    for (int block = 0; out.frames < FRAMES; block++) {
        for (int i = 0; i < VOICES; i++) place(sources[i], 37 * i + 3 * block, 1 + i % 3);
        out = join(out, render(480));
    }
    return out;
}

// The level is chosen once a process, so each runs in a child that is forked before any call.
static Sound play_at(const char *level, Crowd crowd) {
    size_t bytes = sizeof(float) * 2 * FRAMES;
    Sound shared = {mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), FRAMES, 2, RATE};
    int status = -1;
    if (fork() == 0) {
        setenv("FERRAL_SIMD", level, 1);
        memcpy(shared.samples, play_crowd(crowd).samples, bytes);
        close_loopback();
        exit(0);
    }
    wait(&status);
    EXPECT_EQ(status, 0);
    return shared;
}

static void expect_within(double best_db, Crowd crowd) {
    Sound baseline = play_at("baseline", crowd), avx2 = play_at("avx2", crowd), best = play_crowd(crowd);
    ferral_only();
    EXPECT_BELOW(difference_db(avx2, baseline), -80);
    EXPECT_BELOW(difference_db(best, baseline), best_db);
#ifdef __x86_64__
    // Each rounds differently, which shows that the setting took effect.
    size_t bytes = sizeof(float) * 2 * FRAMES;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        EXPECT(memcmp(avx2.samples, baseline.samples, bytes));
    if (__builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vnni") && crowd.has_16_bits)
        EXPECT(memcmp(best.samples, avx2.samples, bytes));
#endif
}

static void expect_same(ALCint hrtf, ALenum effect_type) { expect_within(-80, (Crowd){hrtf, effect_type, false}); }

// AVX-512 interpolates between phases where the others take the nearest, which shows in the top octave of white noise.
TEST(resamplers_of_16_bit_data) { expect_within(-66, (Crowd){ALC_FALSE, AL_EFFECT_NULL, true}); }
TEST(speakers) { expect_same(ALC_FALSE, AL_EFFECT_NULL); }
TEST(headphones) { expect_same(ALC_TRUE, AL_EFFECT_NULL); }
TEST(reverb) { expect_same(ALC_FALSE, AL_EFFECT_EAXREVERB); }
TEST(chorus) { expect_same(ALC_FALSE, AL_EFFECT_CHORUS); }
TEST(distortion) { expect_same(ALC_FALSE, AL_EFFECT_DISTORTION); }
TEST(echo) { expect_same(ALC_FALSE, AL_EFFECT_ECHO); }
TEST(flanger) { expect_same(ALC_FALSE, AL_EFFECT_FLANGER); }
TEST(frequency_shifter) { expect_same(ALC_FALSE, AL_EFFECT_FREQUENCY_SHIFTER); }
TEST(vocal_morpher) { expect_same(ALC_FALSE, AL_EFFECT_VOCAL_MORPHER); }
TEST(ring_modulator) { expect_same(ALC_FALSE, AL_EFFECT_RING_MODULATOR); }
TEST(autowah) { expect_same(ALC_FALSE, AL_EFFECT_AUTOWAH); }
TEST(compressor) { expect_same(ALC_FALSE, AL_EFFECT_COMPRESSOR); }
TEST(equalizer) { expect_same(ALC_FALSE, AL_EFFECT_EQUALIZER); }
#endif
