// The main things that a program does with a sound server, on PipeWire. `SOUND_SERVER=pipewire` runs the other tests
// of devices there too.
#include "harness/harness.h"
#ifdef __linux__
#include "server.h"

static void use_pipewire(void) {
    if (!shell("command -v pipewire-pulse && command -v wireplumber")) skip("PipeWire is not installed");
    setenv("SOUND_SERVER", "pipewire", 1);
}

TEST(an_output_does_not_hurry_the_graph_at_any_rate) {
    use_pipewire();
    sounding();
    ferral_only();
    EVENTUALLY(fabs(seconds_of(ALC_DEVICE_LATENCY_SOFT) - 0.03) < 0.01);
    for (int rate = 11025; rate <= 88200; rate *= 2) {
        in_case("%d Hz", rate);
        EXPECT(alcResetDeviceSOFT(device, (ALCint[]){ALC_FREQUENCY, rate, 0}));
        EVENTUALLY(shell("pactl list sink-inputs | awk -F'[\"/]' '/node.latency/ && $3 == %d"
                         " { frames = $2 * 48000 / $3 } END { exit frames < 512 || frames > 520 }'", rate));
    }
    HEAR("alpha", 1000);
}

TEST(output_and_capture_follow_the_default_and_outlive_a_restart) {
    use_pipewire();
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
#endif
