// What a program learns when a named output goes away, and what becomes of its sources: ALC_EXT_disconnect, its event
// in AL_SOFT_events, and AL_SOFTX_hold_on_disconnect.
#include "harness/harness.h"
#ifdef __linux__
#include "server.h"
#include <stdatomic.h>

// OpenAL Soft's headers leave it out.
#ifndef AL_STOP_SOURCES_ON_DISCONNECT_SOFT
#define AL_STOP_SOURCES_ON_DISCONNECT_SOFT 0x19AB
#endif

// The events of one context.
typedef struct {
    atomic_int disconnects, stops;
} Tally;

static void AL_APIENTRY count(ALenum type, ALuint object, ALuint param, ALsizei length, const ALchar *text, void *user) {
    Tally *tally = user;
    if (type == AL_EVENT_TYPE_DISCONNECTED_SOFT) {
        EXPECT(object == 0 && length > 0 && (size_t)length == strlen(text));
        EXPECT_EQ(int_of(device, ALC_CONNECTED), ALC_FALSE);
        tally->disconnects++;
    } else {
        tally->stops += param == AL_STOPPED;
    }
}

static void keep_tally(Tally *tally) {
    alEventCallbackSOFT(count, tally);
    alEventControlSOFT(2, (ALenum[]){AL_EVENT_TYPE_DISCONNECTED_SOFT, AL_EVENT_TYPE_SOURCE_STATE_CHANGED_SOFT}, AL_TRUE);
}

static void open_beta(void) {
    forbid_moves();
    start_server();
    OPEN_DEVICE(listed(ALC_ALL_DEVICES_SPECIFIER, "beta"));
    ferral_only();
}

static void unplug_beta(void) {
    remove_sink("beta");
    EVENTUALLY(!int_of(device, ALC_CONNECTED));
}

static void move_to(const char *name) { EXPECT(LOOKED_UP(alcReopenDeviceSOFT)(device, name, NULL)); }

TEST(each_loss_is_reported_once_and_frees_the_queues) {
    static Tally tally;
    open_beta();
    keep_tally(&tally);
    ALuint source = source_of(0), buffer = buffer16_of(tone(1000, 0.5, 10 * RATE, RATE)), unqueued[3];
    for (int loss = 1; loss <= 2; loss++) {
        in_case("loss %d", loss);
        alSourceQueueBuffers(source, 3, (ALuint[]){buffer, buffer, buffer});
        alSourcePlay(source);
        HEAR("beta", 1000);
        unplug_beta();
        EVENTUALLY(tally.stops == loss);
        EXPECT_EQ(tally.disconnects, loss);
        alSourceUnqueueBuffers(source, 3, unqueued);
        EXPECT_AL_ERROR(AL_NO_ERROR);
        EXPECT(shell("pactl load-module " SINK("beta")));
        EVENTUALLY(listed(ALC_ALL_DEVICES_SPECIFIER, "beta"));
        move_to(listed(ALC_ALL_DEVICES_SPECIFIER, "beta"));
    }
}

TEST(each_context_is_told_and_chooses_whether_to_hold_its_sources) {
    static Tally holding, stopping;
    open_beta();
    keep_tally(&holding);
    EXPECT(alIsEnabled(AL_STOP_SOURCES_ON_DISCONNECT_SOFT));
    alDisable(AL_STOP_SOURCES_ON_DISCONNECT_SOFT);
    ALuint held = humming(1000);
    EXPECT(alcMakeContextCurrent(alcCreateContext(device, NULL)));
    keep_tally(&stopping);
    ALuint stopped = humming(3000);
    HEAR("beta", 3000);

    unplug_beta();
    EVENTUALLY(holding.disconnects == 1 && stopping.disconnects == 1 && stopping.stops == 1);
    EXPECT_EQ(source_int(stopped, AL_SOURCE_STATE), AL_STOPPED);
    EXPECT(alcMakeContextCurrent(context));
    EXPECT_EQ(source_int(held, AL_SOURCE_STATE), AL_PLAYING);
    move_to(NULL);
    HEAR("alpha", 1000);
    HEAR_NO("alpha", 3000);
    EXPECT_EQ(holding.stops, 0);
}

TEST(held_sources_keep_their_place_and_others_may_join_them) {
    open_beta();
    alDisable(AL_STOP_SOURCES_ON_DISCONNECT_SOFT);
    ALuint music = playing(buffer16_of(tone(1000, 0.4, 60 * RATE, RATE)));
    HEAR("beta", 1000);
    unplug_beta();
    // A block may have been under way.
    nap(0.2);
    ALint offset = source_int(music, AL_SAMPLE_OFFSET);
    ALuint late = humming(3000);
    nap(0.2);
    EXPECT_ABOVE(offset, 1);
    EXPECT_EQ(source_int(music, AL_SAMPLE_OFFSET), offset);
    EXPECT_EQ(source_int(late, AL_SOURCE_STATE), AL_PLAYING);

    move_to(NULL);
    EXPECT_ABOVE(source_int(music, AL_SAMPLE_OFFSET), offset);
    HEAR("alpha", 1000);
    HEAR("alpha", 3000);
}
#endif
