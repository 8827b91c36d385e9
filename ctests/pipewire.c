// What is particular to PipeWire: its own driver, and its PulseAudio socket. `make server-tests` runs the other tests
// of devices on that driver too.
#include "harness/harness.h"
#ifdef __linux__
#include "server.h"

static void use(const char *way) { setenv("SOUND_SERVER", way, 1); }

static bool is_through_the_socket(void) { return shell("pactl list sink-inputs | grep -q 'client.api = \"pipewire-pulse\"'"); }

static void expect_no_hurry_at_any_rate(void) {
    sounding();
    ferral_only();
    for (int rate = 11025; rate <= 88200; rate *= 2) {
        in_case("%d Hz", rate);
        EXPECT(alcResetDeviceSOFT(device, (ALCint[]){ALC_FREQUENCY, rate, 0}));
        EVENTUALLY(shell("pactl list short sink-inputs | grep -q %dHz && pactl list sink-inputs | awk -F'[\"/]' '/node.latency/"
                         " { frames = $2 * 48000 / $3 } END { exit frames < 512 || frames > 520 }'", rate));
    }
    HEAR("alpha", 1000);
}

TEST(an_output_does_not_hurry_the_graph_at_any_rate) {
    use("pipewire");
    expect_no_hurry_at_any_rate();
}

TEST(nor_does_it_through_the_socket) {
    use("pipewire-pulse");
    expect_no_hurry_at_any_rate();
    EVENTUALLY(fabs(seconds_of(ALC_DEVICE_LATENCY_SOFT) - 0.03) < 0.01);
}

TEST(through_the_socket_output_and_capture_follow_the_default_and_outlive_a_restart) {
    use("pipewire-pulse");
    sounding();
    ferral_only();
    ALCdevice *input = alcCaptureOpenDevice(NULL, RATE, AL_FORMAT_MONO_FLOAT32, RATE);
    alcCaptureStart(input);
    make_default("beta");
    HEAR("beta", 1000);
    HEAR_NO("alpha", 1000);
    EVENTUALLY(holds_tone(captured(input), 1000));
    remove_sink("beta");
    HEAR("alpha", 1000);
    EXPECT(listed(ALC_ALL_DEVICES_SPECIFIER, "alpha") && !listed(ALC_ALL_DEVICES_SPECIFIER, "beta"));
    end(server, SIGKILL);
    start_server();
    humming(2000);
    HEAR("alpha", 2000);
    EVENTUALLY(holds_tone(captured(input), 2000));
    EXPECT(alcCaptureCloseDevice(input));
}

TEST(its_own_driver_comes_first_unless_the_user_has_set_up_pulseaudios_clients) {
    use("pipewire");
    start_server();
    unsetenv("ALSOFT_DRIVERS");
    unsetenv("PULSE_SERVER");
    EXPECT(shell("mkdir -p pulse && ln -s $PWD/socket pulse/native"));
    OPEN_DEVICE(NULL);
    ferral_only();
    humming(1000);
    HEAR("alpha", 1000);
    EXPECT(!is_through_the_socket());
    close_loopback();
    setenv("PULSE_SINK", "beta", 1);
    OPEN_DEVICE(NULL);
    humming(2000);
    HEAR("beta", 2000);
    EXPECT(is_through_the_socket());
}

TEST(naming_pipewire_falls_back_on_the_socket) {
    setenv("ALSOFT_DRIVERS", "pipewire", 1);
    use("pulseaudio");
    OPEN_LOOPBACK();
    ferral_only();
    int kept = divert_stderr();
    sounding();
    expect_nothing_printed(kept);
}

static bool plays_a_clean_second(Tap tap) { return thd_n_db(take(tap, RATE), 1000) < -60; }

TEST(it_plays_clean_at_5_ms_and_at_any_period_that_the_graph_is_forced_to) {
    use("pipewire");
    start_server();
    OPEN_DEVICE(NULL, ALC_REFRESH, 200);
    ferral_only();
    humming(1000);
    Tap tap = tap_on("alpha");
    EVENTUALLY(shell("pactl list sink-inputs | grep -q 'node.latency = \"256/48000\"'"));
    EVENTUALLY(plays_a_clean_second(tap));
    EXPECT_BELOW(seconds_of(ALC_DEVICE_LATENCY_SOFT), 0.015);
    EXPECT(shell(IN_THIS_FOLDER "pw-metadata -n settings 0 clock.force-quantum 4096"));
    EVENTUALLY(seconds_of(ALC_DEVICE_LATENCY_SOFT) > 0.06);
    EVENTUALLY(plays_a_clean_second(tap));
    EXPECT(shell(IN_THIS_FOLDER "pw-metadata -n settings 0 clock.force-quantum 0"));
    untap(tap);
    EVENTUALLY(seconds_of(ALC_DEVICE_LATENCY_SOFT) < 0.015);
}
#endif
