// Playing and recording on a private JACK server with its dummy driver.
#include "harness/harness.h"
#ifdef __linux__
#include "server.h"
#include <sys/file.h>

static void stop_jack(void) { end(server, SIGTERM); }

// JACK has room for eight names of servers on a machine, and only frees that of a killed one when it is used again.
static void start_jack(int rate) {
    static bool has_started;
    char command[200];
    if (!shell("command -v jackd") || *(getenv("RUNNER") ?: "") || getenv("LOADER")) skip("JACK is not installed for this build");
    if (!has_started) {
        snprintf(command, sizeof command, "ferral-tests-%d", getuid());
        setenv("JACK_DEFAULT_SERVER", command, 1);
        setenv("JACK_NO_START_SERVER", "1", 1);
        setenv("ALSOFT_DRIVERS", "jack", 0);
        // Another run of these tests waits for this one.
        EXPECT(!flock(open("/dev/shm", O_RDONLY | O_CLOEXEC), LOCK_EX));
        atexit(stop_jack);
        has_started = true;
    }
    snprintf(command, sizeof command, WITHOUT_A_BUS "exec jackd --timeout 5000 -d dummy --rate %d --period 512 --playback 6", rate);
    server = start(command, -1);
    EVENTUALLY(shell("jack_lsp | grep -q system:playback_6"));
}

// Records the first output port, by way of the library's own capture.
static ALCdevice *listen_to_the_output(void) {
    ALCdevice *input = alcCaptureOpenDevice(NULL, RATE, AL_FORMAT_MONO_FLOAT32, RATE);
    alcCaptureStart(input);
    return input;
}

// Joins the output to the capture, once both are there.
static void patch(void) {
    EVENTUALLY(shell("out=$(jack_lsp | grep :out_1) && in=$(jack_lsp | grep :in_1) && jack_connect $out $in"));
}

static void expect_a_clean_tone(ALCdevice *input) {
    Sound sound;
    EVENTUALLY(fabs(tone_db(sound = captured(input), 1000) - db(0.5)) < 0.3 && thd_n_db(sound, 1000) < -60);
}

TEST(each_channel_has_a_port_that_is_connected_in_order) {
    setenv("FERRAL_CHANNELS", "surround51", 1);
    start_jack(44100);
    OPEN_DEVICE(NULL);
    ferral_only();
    EXPECT_EQ(int_of(device, ALC_FREQUENCY), 44100);
    EXPECT(!strcmp(alcGetString(device, ALC_ALL_DEVICES_SPECIFIER), "JACK Default"));
    for (int port = 1; port <= 6; port++) EVENTUALLY(shell("jack_lsp -c :out_%d | grep -q system:playback_%d", port, port));
    // Only the fourth channel sounds, as JACK's own recorder hears it.
    ALuint source = source_of(buffer16_of(in_channel(tone(100, 0.5, RATE, RATE), 3, 6)));
    alSourcei(source, AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
    alSourcei(source, AL_LOOPING, AL_TRUE);
    alSourcePlay(source);
    EXPECT(shell("jack_rec -f heard.wav -d 1 $(jack_lsp | grep :out_)"));
    for (int port = 1; port <= 6; port++)
        EXPECT(shell("sox heard.wav -n remix %d stat 2>&1 | awk '/^Maximum amp/ { exit ($3 > 0.45) != %d }'", port, port == 4));
    // The dummy driver has two periods.
    EVENTUALLY(fabs(seconds_of(ALC_DEVICE_LATENCY_SOFT) - 1280.0 / 44100) < 0.004);
}

TEST(a_setting_leaves_the_ports_unconnected) {
    write_file("alsoft.conf", "[jack]\nconnect-ports = false\n");
    start_jack(48000);
    OPEN_DEVICE(NULL);
    play_to_the_end(tone(1000, 0.5, MS(200), RATE));
    EXPECT(shell("jack_lsp | grep -q :out_2"));
    EXPECT(!shell("jack_lsp -c :out_ | grep -q system:"));
}

TEST(a_setting_lists_a_device_for_certain_ports) {
    write_file("alsoft.conf", "[jack]\ncustom-devices = Front=playback_[12]; Rear = system:playback_[56]\n");
    start_jack(48000);
    OPEN_DEVICE("Rear");
    EVENTUALLY(shell("jack_lsp -c :out_1 | grep -q system:playback_5 && jack_lsp -c :out_2 | grep -q system:playback_6"));
    EXPECT(!shell("jack_lsp -c :out_ | grep -q 'playback_[1-4]'"));
}

TEST(it_follows_the_servers_period_and_outlives_the_server) {
    start_jack(48000);
    int kept = divert_stderr();
    OPEN_DEVICE(NULL);
    ferral_only();
    place(humming(1000), -90, 1);
    ALCdevice *input = listen_to_the_output();
    patch();
    for (int period = 4096; period >= 256; period /= 4) {
        in_case("a period of %d", period);
        EXPECT(shell("jack_bufsize %d", period));
        nap(0.3);
        expect_a_clean_tone(input);
    }
    const int signals[] = {SIGTERM, SIGKILL};
    for (int i = 0; i < COUNT(signals); i++) {
        in_case("signal %d", signals[i]);
        end(server, signals[i]);
        play_to_the_end(tone(2000, 0.1, MS(300), RATE));
        start_jack(i ? 96000 : 44100);
        patch();
        expect_a_clean_tone(input);
        EXPECT(int_of(device, ALC_CONNECTED) && int_of(input, ALC_CONNECTED));
    }
    EXPECT(alcCaptureCloseDevice(input));
    expect_nothing_printed(kept);
}

TEST(no_call_hangs_on_a_frozen_server) {
    start_jack(48000);
    OPEN_DEVICE(NULL);
    ferral_only();
    kill(server, SIGSTOP);
    play_to_the_end(tone(2000, 0.1, MS(300), RATE));
    EXPECT(alcResetDeviceSOFT(device, (ALCint[]){ALC_FREQUENCY, 22050, 0}));
    place(humming(1000), -90, 1);
    kill(server, SIGCONT);
    ALCdevice *input = listen_to_the_output();
    EVENTUALLY(shell("[ $(jack_lsp | grep -c :out_1) = 1 ]") && (patch(), holds_tone(captured(input), 1000)));
    EXPECT(alcCaptureCloseDevice(input));
}

TEST(without_a_server_the_next_driver_is_used) {
    setenv("JACK_DEFAULT_SERVER", "ferral-tests-absent", 1);
    setenv("ALSOFT_DRIVERS", "jack,null", 1);
    int kept = divert_stderr();
    OPEN_DEVICE(NULL);
    expect_nothing_printed(kept);
    EXPECT(strstr(alcGetString(device, ALC_ALL_DEVICES_SPECIFIER), "No Output"));
}
#endif
