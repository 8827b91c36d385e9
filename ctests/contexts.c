// Several contexts and devices, which of them is current, and their ends.
#include "harness/harness.h"
#include <pthread.h>

static const ALCint format[] = {ALC_FREQUENCY,        RATE,           ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
                                ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, 0};

TEST(contexts_share_buffers_and_nothing_else) {
    OPEN_LOOPBACK();
    ALuint buffer = buffer_of(tone(1000, 0.25, RATE, RATE)), first = looping(buffer);
    ALCcontext *second = alcCreateContext(device, format);
    double alone = tone_db(settled(), 1000);
    alcMakeContextCurrent(second);
    EXPECT(alIsBuffer(buffer) && !alIsSource(first) && alcGetContextsDevice(second) == device);
    alSourcef(looping(buffer), AL_PITCH, 3);
    alListenerf(AL_GAIN, 0.5f);
    alSpeedOfSound(-1);
    Sound both = settled();
    EXPECT_NEAR(tone_db(both, 1000), alone, 0.05);
    EXPECT_NEAR(tone_db(both, 3000), alone - 6.02, 0.1);
    alcDestroyContext(second);
    EXPECT(alcGetCurrentContext() == NULL);
    alcMakeContextCurrent(context);
    EXPECT_BELOW(tone_db(settled(), 3000), -80);
    alDeleteSources(1, &first);
    alDeleteBuffers(1, &buffer);
    EXPECT_AL_ERROR(AL_NO_ERROR);
}

static void *current_context(void *unused) {
    (void)unused;
    return alcGetCurrentContext();
}

TEST(a_thread_or_a_call_can_have_its_own_context) {
    OPEN_LOOPBACK();
    ALCcontext *own = alcCreateContext(device, format);
    LPALGETFLOATDIRECT get_float = (LPALGETFLOATDIRECT)alGetProcAddress("alGetFloatDirect");
    EXPECT(alcSetThreadContext(own) && alcGetThreadContext() == own && alcGetCurrentContext() == own);
    alDopplerFactor(3);
    pthread_t thread;
    void *elsewhere = NULL;
    EXPECT(!pthread_create(&thread, NULL, current_context, NULL) && !pthread_join(thread, &elsewhere));
    EXPECT(elsewhere == context);
    EXPECT(get_float(own, AL_DOPPLER_FACTOR) == 3 && get_float(context, AL_DOPPLER_FACTOR) == 1);
    EXPECT(alcMakeContextCurrent(context) && alcGetThreadContext() == NULL);
    alcDestroyContext(own);
}

TEST(a_device_closes_with_all_that_it_has) {
    OPEN_LOOPBACK();
    ferral_only();
    for (int i = 0; i < 300; i++) {
        ALCdevice *other = alcLoopbackOpenDeviceSOFT(i % 2 ? "DirectSound3D" : "OpenAL Soft");
        EXPECT(alcMakeContextCurrent(alcCreateContext(other, format)));
        looping(buffer_from(AL_FORMAT_MONO8, "abc", 3, RATE));
        EXPECT(alcCloseDevice(other) && alcGetCurrentContext() == NULL);
    }
    alcMakeContextCurrent(context);
}

TEST(sound_and_clock_go_on_through_a_reset_to_another_rate) {
    OPEN_LOOPBACK(ALC_MAX_AUXILIARY_SENDS, 4);
    ferral_only();
    ALuint source = looping(buffer_of(tone(1000, 0.5, RATE, RATE)));
    render(RATE / 10);
    EXPECT(alcResetDeviceSOFT(device, (ALCint[]){ALC_FREQUENCY, 22000, ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE, 0}));
    EXPECT_NEAR(frequency(slice(render(4400), 2200, 2200)), 1000, 0.1);
    EXPECT_NEAR(source_float(source, AL_SEC_OFFSET), 0.3, 1e-4);
    ALCint64SOFT clock = 0;
    alcGetInteger64vSOFT(device, ALC_DEVICE_CLOCK_SOFT, 1, &clock);
    EXPECT_EQ(clock, 300000000);

    alcDestroyContext(alcCreateContext(device, NULL));
    ALCint size = 0, found = 0;
    alcGetIntegerv(device, ALC_ATTRIBUTES_SIZE, 1, &size);
    ALCint *list = scratch(size * sizeof *list);
    alcGetIntegerv(device, ALC_ALL_ATTRIBUTES, size, list);
    for (ALCint *pair = list; *pair; pair += 2) {
        found += pair[0] == ALC_FREQUENCY && pair[1] == 22000;
        found += pair[0] == ALC_MAX_AUXILIARY_SENDS && pair[1] == 4;
        found += pair[0] == ALC_OUTPUT_LIMITER_SOFT && pair[1] == ALC_TRUE;
    }
    EXPECT_EQ(found, 3);
}
