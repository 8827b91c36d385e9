// The processor's best vector instructions and its baseline ones make the same sound.
#include "harness/harness.h"

#ifndef _WIN32
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FRAMES = 9600, VOICES = 22 };

// Voices of each kind of data through each resampler, some filtered, all moving.
static Sound crowd(ALCint hrtf, ALenum effect_type) {
    OPEN_LOOPBACK(ALC_HRTF_SOFT, hrtf, ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE);
    ALuint sources[VOICES], filter, effect, slot;
    alGenFilters(1, &filter);
    alFilteri(filter, AL_FILTER_TYPE, AL_FILTER_BANDPASS);
    alFilterf(filter, AL_BANDPASS_GAINHF, 0.3f);
    alFilterf(filter, AL_BANDPASS_GAINLF, 0.6f);
    alGenEffects(1, &effect);
    alEffecti(effect, AL_EFFECT_TYPE, effect_type);
    alGenAuxiliaryEffectSlots(1, &slot);
    alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, (ALint)effect);
    for (int i = 0; i < VOICES; i++) {
        Sound sound = noise(0.4, 1000 + 100 * i, i % 5 ? 1 : 2, (int[]){RATE, 44100, 11025}[i % 3]);
        sources[i] = looping(i % 2 ? buffer_of(sound) : buffer16_of(sound));
        alSourcei(sources[i], AL_SOURCE_RESAMPLER_SOFT, i % alGetInteger(AL_NUM_RESAMPLERS_SOFT));
        alSourcef(sources[i], AL_PITCH, i % 4 ? 0.5f + 0.125f * (float)i : 1);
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

// The level is chosen once a process, so the baseline runs in a child that is forked before any call.
static void expect_same(ALCint hrtf, ALenum effect_type) {
    size_t bytes = sizeof(float) * 2 * FRAMES;
    Sound baseline = {mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), FRAMES, 2, RATE};
    int status = -1;
    if (fork() == 0) {
        setenv("FERRAL_SIMD", "baseline", 1);
        memcpy(baseline.samples, crowd(hrtf, effect_type).samples, bytes);
        close_loopback();
        exit(0);
    }
    wait(&status);
    EXPECT_EQ(status, 0);
    Sound best = crowd(hrtf, effect_type);
    ferral_only();
    EXPECT_BELOW(difference_db(best, baseline), -80);
#ifdef __x86_64__
    // Fused multiply-adds round differently, which shows that the setting took effect.
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        EXPECT(memcmp(best.samples, baseline.samples, bytes));
#endif
}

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
