// A buffer that grows and shrinks with underruns, and the time that a program is told is being heard.
#include "ferral.h"
#ifdef __linux__
#include "server.h"

// The greatest in a tenth of a second, which is that just after a block.
static double latency(void) {
    double greatest = 0;
    for (int i = 0; i < 50; i++, nap(0.002)) greatest = fmax(greatest, seconds_of(ALC_DEVICE_LATENCY_SOFT));
    return greatest;
}

static void doze(void) { nap(0.15); }
static void cause_an_underrun(void) { on_the_mixers_thread(doze), nap(0.4); }

TEST(a_buffer_that_the_user_chose_does_not_grow) {
    setenv("FERRAL_PERIODS", "3", 1);
    setenv("FERRAL_LOGFILE", "log", 1);
    sounding();
    for (int i = 0; i < 8; i++) cause_an_underrun();
    EXPECT_ABOVE(meter(ALC_UNDERRUNS_FERRAL), 7);
    EVENTUALLY(fabs(seconds_of(ALC_DEVICE_LATENCY_SOFT) - usual_latency()) < 0.005);
    EXPECT(!strstr(read_file("log", NULL), "its buffer is now"));
}

TEST(underruns_grow_the_buffer_and_it_comes_down_again_on_the_same_stream) {
    setenv("FERRAL_LOGFILE", "log", 1);
    sounding();
    EXPECT(shell("pactl list short sink-inputs | cut -f1 >streams"));
    for (int stops = 0; !strstr(read_file("log", NULL), "keeps running out"); stops++) {
        EXPECT_BELOW(stops, 30);
        cause_an_underrun();
    }
    double grown;
    EVENTUALLY((grown = latency()) > usual_latency() + 0.008);
    HEAR("alpha", 1000);
    // Each underrun of a busy machine starts the wait anew.
    for (double began = now(); !strstr(read_file("log", NULL), "keeps up"); nap(0.1)) EXPECT_BELOW(now() - began, 80);
    EVENTUALLY(latency() < grown - 0.007);
    EXPECT(shell("pactl list short sink-inputs | cut -f1 | cmp streams"));
}

static bool stops_count_for_nothing(void) {
    double underruns = meter(ALC_UNDERRUNS_FERRAL);
    const char *lengths[] = {"0.06", "0.5", "0.15"};
    for (int i = 0; i < COUNT(lengths); i++) {
        EXPECT(shell("kill -STOP %d; sleep %s; kill -CONT %d", getpid(), lengths[i], getpid()));
        nap(1.1);
    }
    return meter(ALC_UNDERRUNS_FERRAL) == underruns;
}

TEST(stops_of_the_whole_process_are_no_underruns) {
    sounding();
    EVENTUALLY(stops_count_for_nothing());
    HEAR("alpha", 1000);
}

static ALuint song;

static double heard_of_the_song(void) {
    double both[2];
    alGetSourcedvSOFT(song, AL_SEC_OFFSET_LATENCY_SOFT, both);
    return both[0] - both[1];
}

static double heard_of_the_clock(void) {
    ALCint64SOFT both[2];
    alcGetInteger64vSOFT(device, ALC_DEVICE_CLOCK_LATENCY_SOFT, 2, both);
    return (double)(both[0] - both[1]) * 1e-9;
}

// Reads without a pause, so as to meet the mixer at every step of a block. Long blocks give it more chances.
static void expect_no_step_back(void (*midway)(void)) {
    song = playing(buffer16_of(tone(1000, 0.1, 60 * 8000, 8000)));
    for (int i = 0; i < 100; i++) alSourcef(humming(300), AL_GAIN, 0.001f);
    EVENTUALLY(source_int(song, AL_SAMPLE_OFFSET) > 0);
    double (*readers[])(void) = {heard_of_the_song, heard_of_the_clock}, last[] = {-1, -1};
    for (int half = 0; half < 2; half++) {
        for (double began = now(); now() - began < 0.7;) {
            for (int i = 0; i < COUNT(readers); i++) {
                double heard = readers[i]();
                EXPECT_ABOVE(heard, last[i] - 1e-4);
                last[i] = heard;
            }
        }
        if (half == 0) midway();
    }
    EXPECT_ABOVE(last[0], 0.5);
}

static void pause_and_resume(void) { alcDevicePauseSOFT(device), nap(0.1), alcDeviceResumeSOFT(device); }
static void change_the_default(void) { make_default("beta"); }

TEST(what_is_heard_never_steps_back_across_a_pause) {
    setenv("ALSOFT_DRIVERS", "null", 1);
    OPEN_DEVICE(NULL);
    expect_no_step_back(pause_and_resume);
}

TEST(nor_across_a_move_on_a_server) {
    start_server();
    OPEN_DEVICE(NULL);
    expect_no_step_back(change_the_default);
}
#endif
