// The drivers that need no hardware, the settings that choose them, and the mixer's thread beside a busy caller.
#include "harness/harness.h"
#ifdef __linux__
#include "wave.h"
#include <sched.h>
#include <sys/resource.h>

static void write_to_a_file(void) {
    write_file("alsoft.conf", "drivers = wave\noutput-limiter = false\n[wave]\nfile = $HOME/out.wav\n");
    setenv("FERRAL_LOGFILE", "log", 1);
}

TEST(the_null_driver_plays_no_faster_than_real_time) {
    setenv("ALSOFT_DRIVERS", "null", 1);
    double start = now();
    OPEN_DEVICE(NULL);
    play_to_the_end(tone(1000, 0.5, MS(400), RATE));
    EXPECT_BETWEEN(seconds_of(ALC_DEVICE_CLOCK_SOFT), 0.39, now() - start + 0.1);
}

TEST(the_wave_driver_writes_all_that_is_played) {
    write_to_a_file();
    OPEN_DEVICE(NULL);
    Sound sound = noise(0.5, MS(200), 2, RATE);
    sound.samples[0] = 0.5f;
    play_to_the_end(sound);
    ferral_only();
    close_loopback();
    Sound file = written();
    EXPECT_BELOW(difference_db(slice(file, onset(file, 0.01), sound.frames), sound), -90);
}

TEST(a_surround_file_names_its_speakers) {
    write_to_a_file();
    setenv("FERRAL_CHANNELS", "surround71", 1);
    OPEN_DEVICE(NULL);
    ferral_only();
    play_to_the_end(tone(1000, 0.5, MS(20), RATE));
    close_loopback();
    EXPECT_EQ(written().channels, 8);
    EXPECT_EQ(field(read_file("out.wav", NULL) + 40), 0x63f);
}

TEST(a_full_disk_leaves_a_playable_file_and_a_log_line) {
    write_to_a_file();
    OPEN_DEVICE(NULL);
    ferral_only();
    EXPECT(!setrlimit(RLIMIT_FSIZE, &(struct rlimit){400001, 400001}));
    humming(1000);
    EVENTUALLY(strstr(read_file("log", NULL), "cannot write"));
    play_to_the_end(tone(1000, 0.1, MS(50), RATE));
    Sound file = written();
    EXPECT(holds_tone(slice(file, file.frames - MS(50), MS(50)), 1000));
}

TEST(a_file_that_cannot_be_written_fails_the_open_and_the_log_says_why) {
    write_to_a_file();
    setenv("FERRAL_WAVE_FILE", "missing/out.wav", 1);
    OPEN_LOOPBACK();
    ferral_only();
    EXPECT(!alcOpenDevice(NULL));
    EXPECT(strstr(read_file("log", NULL), "cannot write missing/out.wav"));
}

TEST(later_settings_win_and_mistakes_are_logged_with_their_file) {
    write_file(".alsoftrc", "frequency = 11025\nperiod_size = 441\ndrivers = pulse\n");
    write_file("alsoft.conf", "\xef\xbb\xbf[General]\r\nfrequency = 22050\r\nperiods = many\r\n");
    write_file("game.ini", "[game_compat]\nvendor-override = \"Creative Labs Inc.\"\n");
    setenv("ALSOFT_CONF", "game.ini", 1);
    setenv("ALSOFT_DRIVERS", "null", 1);
    setenv("ALSOFT_LOGLEVEL", "2", 1);
    setenv("ALSOFT_LOGFILE", "log", 1);
    OPEN_DEVICE(NULL);
    ferral_only();
    EXPECT_EQ(int_of(device, ALC_FREQUENCY), 22050);
    EXPECT_EQ(int_of(device, ALC_REFRESH), 50);
    EXPECT(!strcmp(alGetString(AL_VENDOR), "Creative Labs Inc."));
    EXPECT(strstr(read_file("log", NULL), "alsoft.conf:3: periods cannot be \"many\""));
}

static void poll_and_refill(ALuint stream) {
    EXPECT_EQ(source_int(stream, AL_SOURCE_STATE), AL_PLAYING);
    for (ALuint buffer; source_int(stream, AL_BUFFERS_PROCESSED) > 0;) {
        alSourceUnqueueBuffers(stream, 1, &buffer);
        alSourceQueueBuffers(stream, 1, &buffer);
    }
}

// On one core the mixer can only wake by stopping the caller, who then most often holds the device's mutex.
TEST(a_caller_that_never_rests_delays_no_change_and_starves_no_stream) {
    enum { CLICKS = 60, PERIOD = 512 };
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET((size_t)sched_getcpu(), &core);
    EXPECT(!sched_setaffinity(0, sizeof core, &core));
    write_to_a_file();
    OPEN_DEVICE(NULL);
    ferral_only();
    ALuint click = source_of(buffer16_of(in_channel(impulse(0.5, 16, RATE), 0, 2))), stream;
    alGenSources(1, &stream);
    for (int i = 0; i < 24; i++) alSourceQueueBuffers(stream, 1, (ALuint[]){buffer16_of(in_channel(tone(1000, 0.1, MS(10), RATE), 1, 2))});
    alSourcePlay(stream);
    int asked[CLICKS], late = 0;
    for (int i = 0; i < CLICKS; i++) {
        alSourcePlay(click);
        asked[i] = (int)lround(seconds_of(ALC_DEVICE_CLOCK_SOFT) * RATE);
        while (source_int(click, AL_SOURCE_STATE) == AL_PLAYING) poll_and_refill(stream);
    }
    close_loopback();

    Sound file = written(), clicks = channel(file, 0);
    for (int i = 0, at = 0; i < CLICKS; i++, at++) {
        int next = onset(slice(clicks, at, clicks.frames - at), 0.25);
        EXPECT_ABOVE(next, 0);
        at += next;
        late += at > asked[i] + 2 * PERIOD;
    }
    // Another process on this core can keep the caller, and with it the mutex, for longer.
    EXPECT_BELOW(late, CLICKS / 20);
    EXPECT_BELOW(thd_n_db(slice(channel(file, 1), asked[CLICKS / 4], asked[CLICKS - 1] - asked[CLICKS / 4]), 1000), -60);
}
#endif
