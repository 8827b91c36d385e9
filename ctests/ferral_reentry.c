// A buffer's callback that calls the library from inside the mixer. No specification allows it, but programs do.
#include "real_time.h"

static ALuint source;
static void (*deed)(void);
static _Atomic int calls;

static ALsizei AL_APIENTRY give(void *user, void *samples, ALsizei bytes) {
    (void)user;
    memset(samples, 0x20, (size_t)bytes);
    if (++calls == 3) deed();
    return bytes;
}

static void start(void (*third_call)(void)) {
    ALuint buffer;
    alGenBuffers(1, &buffer);
    alBufferCallbackSOFT(buffer, AL_FORMAT_MONO16, RATE, give, NULL);
    deed = third_call, calls = 0;
    alSourcePlay(source = source_of(buffer));
}

static void stop(void) { alSourceStop(source); }
static void delete(void) { alDeleteSources(1, &source); }
static void replay(void) { alSourcePlay(source); }

static void render_within(void) {
    alcRenderSamplesSOFT(device, (float[2]){0}, 1);
    EXPECT_EQ(alcGetError(device), ALC_INVALID_DEVICE);
}

TEST(a_callback_may_stop_or_delete_its_own_source) {
    for (int k = 0; k < 2; k++) {
        OPEN_LOOPBACK();
        start(k ? delete : stop);
        render(4000);
        EXPECT_EQ(calls, 3);
        EXPECT_EQ(peak(settled()), 0);
    }
}

TEST(a_callback_that_replays_its_source_or_tries_to_render_plays_on) {
    for (int k = 0; k < 2; k++) {
        OPEN_LOOPBACK();
        start(k ? render_within : replay);
        render(4000);
        EXPECT_NEAR(peak(settled()), 0.15, 0.01);
    }
}

#ifndef _WIN32
TEST(a_real_device_plays_on_after_a_callback_has_stopped_its_source) {
    setenv("FERRAL_DRIVERS", "null", 1);
    OPEN_DEVICE(NULL);
    start(stop);
    EVENTUALLY(source_int(source, AL_SOURCE_STATE) == AL_STOPPED);
    play_to_the_end(silence(MS(50), 1, RATE));
    EXPECT_EQ(calls, 3);
}
#endif
