// Bad input gets the error that the specification names, and changes nothing.
#include "harness/harness.h"

enum { NO_NAME = 0x7ffffff0, NO_ENUM = 0x7ff0 };

#define REFUSED(call, error) (call, EXPECT_AL_ERROR(error))
#define ALC_REFUSED(call, on, error) (call, EXPECT_EQ(alcGetError(on), error))

TEST(the_first_error_sticks_until_it_is_read) {
    OPEN_LOOPBACK();
    alSourcePlay(NO_NAME);
    alSpeedOfSound(-1);
    alListenerf(AL_GAIN, 0.5f);
    EXPECT_AL_ERROR(AL_INVALID_NAME);
    EXPECT_AL_ERROR(AL_NO_ERROR);
    ALfloat gain = 0;
    alGetListenerf(AL_GAIN, &gain);
    EXPECT_EQ(gain, 0.5);
}

TEST(calls_without_a_context_do_nothing) {
    ALuint name = 77;
    alGenSources(1, &name);
    EXPECT_EQ(name, 77);
    EXPECT(!alIsSource(1));
    EXPECT_AL_ERROR(AL_INVALID_OPERATION);
    EXPECT(alGetProcAddress("alSourcePlay") != NULL);
    EXPECT_EQ(alGetEnumValue("AL_GAIN"), AL_GAIN);
}

TEST(null_pointers_and_negative_counts_are_refused) {
    OPEN_LOOPBACK();
    ferral_only();
    ALuint buffer = buffer_of(silence(10, 1, RATE)), source = source_of(0);
    ALfloat x = 7;
    REFUSED(alGenSources(1, NULL), AL_INVALID_VALUE);
    REFUSED(alGenBuffers(-1, &buffer), AL_INVALID_VALUE);
    REFUSED(alDeleteSources(1, NULL), AL_INVALID_VALUE);
    REFUSED(alSourcePlayv(-1, &source), AL_INVALID_VALUE);
    REFUSED(alSourceQueueBuffers(source, 1, NULL), AL_INVALID_VALUE);
    REFUSED(alSourcefv(source, AL_POSITION, NULL), AL_INVALID_VALUE);
    REFUSED(alGetSource3f(source, AL_POSITION, &x, NULL, &x), AL_INVALID_VALUE);
    REFUSED(alGetFloatv(AL_DOPPLER_FACTOR, NULL), AL_INVALID_VALUE);
    REFUSED(alIsExtensionPresent(NULL), AL_INVALID_VALUE);
    REFUSED(alGenSources(0, NULL), AL_NO_ERROR);
    EXPECT_EQ(x, 7);
}

TEST(a_list_with_one_bad_name_does_nothing) {
    OPEN_LOOPBACK();
    ALuint sound = buffer_of(silence(RATE, 1, RATE)), spare = buffer_of(silence(10, 1, RATE));
    ALuint source = source_of(sound), stream = source_of(0);
    REFUSED(alSourcePlayv(2, (ALuint[]){source, NO_NAME}), AL_INVALID_NAME);
    EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_INITIAL);
    REFUSED(alDeleteSources(2, (ALuint[]){source, NO_NAME}), AL_INVALID_NAME);
    EXPECT(alIsSource(source));
    REFUSED(alDeleteBuffers(2, (ALuint[]){spare, sound}), AL_INVALID_OPERATION);
    EXPECT(alIsBuffer(spare));
    REFUSED(alSourceQueueBuffers(stream, 2, (ALuint[]){spare, NO_NAME}), AL_INVALID_NAME);
    EXPECT_EQ(source_int(stream, AL_BUFFERS_QUEUED), 0);
    REFUSED(alDeleteBuffers(3, (ALuint[]){spare, 0, spare}), AL_NO_ERROR);
    EXPECT(!alIsBuffer(spare));
}

TEST(a_refused_upload_leaves_the_old_sound) {
    OPEN_LOOPBACK();
    Sound sound = tone(1000, 0.5, RATE, RATE);
    ALuint buffer = buffer_of(sound);
    REFUSED(alBufferData(buffer, NO_ENUM, sound.samples, 4, RATE), AL_INVALID_ENUM);
    REFUSED(alBufferData(buffer, AL_FORMAT_STEREO16, sound.samples, 6, RATE), AL_INVALID_VALUE);
    REFUSED(alBufferData(buffer, AL_FORMAT_MONO16, sound.samples, -2, RATE), AL_INVALID_VALUE);
    REFUSED(alBufferData(buffer, AL_FORMAT_MONO16, sound.samples, 2, 0), AL_INVALID_VALUE);
    looping(buffer);
    REFUSED(alBufferData(buffer, AL_FORMAT_MONO16, sound.samples, 2, RATE), AL_INVALID_OPERATION);
    EXPECT_NEAR(tone_db(settled(), 1000), db(0.5 * 0.596), 0.1);
}

TEST(sources_run_out_at_the_number_reported) {
    for (int asked = 0; asked <= 6000; asked += 6000) {
        in_case("asking for %d", asked);
        OPEN_LOOPBACK(ALC_MONO_SOURCES, asked);
        ferral_only();
        ALCint mono = 0, stereo = 0;
        alcGetIntegerv(device, ALC_MONO_SOURCES, 1, &mono);
        alcGetIntegerv(device, ALC_STEREO_SOURCES, 1, &stereo);
        EXPECT_EQ(mono + stereo, asked ? asked + 1 : 4096);
        ALuint *names = scratch((mono + stereo + 1) * sizeof *names);
        REFUSED(alGenSources(mono + stereo + 1, names), AL_OUT_OF_MEMORY);
        EXPECT_EQ(names[0], 0);
        REFUSED(alGenSources(mono + stereo, names), AL_NO_ERROR);
        REFUSED(alGenSources(1, names), AL_OUT_OF_MEMORY);
        alDeleteSources(1, names);
        REFUSED(alGenSources(1, names), AL_NO_ERROR);
        REFUSED(alGenBuffers(INT32_MAX, names), AL_OUT_OF_MEMORY);
    }
}

TEST(stale_and_made_up_handles_are_refused) {
    OPEN_LOOPBACK();
    void *handles[] = {device, context, NULL, (void *)16, scratch(64)};
    // The new device takes the closed one's place in the library.
    OPEN_LOOPBACK();
    ferral_only();
    for (int i = 0; i < COUNT(handles); i++) {
        in_case("handle %d", i);
        ALCint rate = 0;
        ALC_REFUSED(EXPECT(!alcCreateContext(handles[i], NULL)), NULL, ALC_INVALID_DEVICE);
        ALC_REFUSED(EXPECT(!alcCloseDevice(handles[i])), NULL, ALC_INVALID_DEVICE);
        ALC_REFUSED(alcGetIntegerv(handles[i], ALC_FREQUENCY, 1, &rate), NULL, ALC_INVALID_DEVICE);
        ALC_REFUSED(EXPECT(!alcGetContextsDevice(handles[i])), NULL, ALC_INVALID_CONTEXT);
        ALC_REFUSED(alcDestroyContext(handles[i]), NULL, ALC_INVALID_CONTEXT);
        EXPECT_EQ(((LPALGETERRORDIRECT)alGetProcAddress("alGetErrorDirect"))(handles[i]), AL_INVALID_OPERATION);
    }
    ALC_REFUSED(alcDestroyContext((ALCcontext *)device), NULL, ALC_INVALID_CONTEXT);
    EXPECT(alcGetCurrentContext() == context);
}

TEST(a_refused_reset_keeps_the_format) {
    OPEN_LOOPBACK();
    ferral_only();
    ALCint rate = 0;
    ALC_REFUSED(EXPECT(!alcResetDeviceSOFT(device, (ALCint[]){ALC_FREQUENCY, 1, 0})), device, ALC_INVALID_VALUE);
    ALC_REFUSED(alcGetIntegerv(device, NO_ENUM, 1, &rate), device, ALC_INVALID_ENUM);
    ALC_REFUSED(alcGetIntegerv(device, ALC_ALL_ATTRIBUTES, 1, &rate), device, ALC_INVALID_VALUE);
    ALC_REFUSED(alcRenderSamplesSOFT(device, NULL, 1), device, ALC_INVALID_VALUE);
    alcGetIntegerv(device, ALC_FREQUENCY, 1, &rate);
    EXPECT_EQ(rate, RATE);
    EXPECT_EQ(peak(render(100)), 0);
}
