// What users set for all of PulseAudio's clients: client.conf, the PULSE_ variables, and servers on the network.
#include "harness/harness.h"
#ifdef __linux__
#include "server.h"
#include <netinet/in.h>

static void expect_sound_on(const char *sink) {
    OPEN_DEVICE(NULL);
    humming(1000);
    HEAR(sink, 1000);
}

TEST(client_conf_names_the_server_and_the_devices) {
    start_server();
    EXPECT(shell("mkdir -p .config/pulse/client.conf.d && printf '; mine\\ndefault-server = %%s\\n' $PULSE_SERVER >.config/pulse/client.conf"));
    write_file(".config/pulse/client.conf.d/10-devices.conf", "default-sink = beta # the television\ndefault-source = beta.monitor\n");
    unsetenv("PULSE_SERVER");
    expect_sound_on("beta");
    EXPECT(strstr(alcGetString(NULL, ALC_CAPTURE_DEFAULT_DEVICE_SPECIFIER), "beta"));
}

TEST(a_variable_wins_over_the_file_that_pulse_clientconfig_names) {
    start_server();
    write_file("mine.conf", "default-sink = beta\ndefault-server = unix:missing\n");
    setenv("PULSE_CLIENTCONFIG", "mine.conf", 1);
    expect_sound_on("beta");
}

// A thread of the library's own that read the environment could race with the program's setenv.
TEST(variables_are_read_only_within_calls) {
    start_server();
    expect_sound_on("alpha");
    setenv("PULSE_SINK", "beta", 1);
    EXPECT(shell("pactl load-module " SINK("gamma")));
    nap(1);
    HEAR("alpha", 1000);
}

TEST(the_volume_mixer_shows_what_pulse_prop_says) {
    setenv("PULSE_PROP", "media.role=game application.version='2 beta' media.name=\"Main \\\"mix\\\"\"", 1);
    setenv("PULSE_PROP_application.name", "Moon Game", 1);
    sounding();
    const char *lines[] = {"media.role = .game", "application.version = .2 beta", "application.name = .Moon Game", "media.name = .Main .*mix"};
    for (int i = 0; i < COUNT(lines); i++) EXPECT(shell("pactl list sink-inputs | grep -q '%s'", lines[i]));
}

static int free_port(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int probe = socket(AF_INET, SOCK_STREAM, 0);
    EXPECT(!bind(probe, (struct sockaddr *)&address, size) && !getsockname(probe, (struct sockaddr *)&address, &size));
    close(probe);
    return ntohs(address.sin_port);
}

TEST(a_server_on_the_network_plays_and_records) {
    char servers[64];
    int port = free_port();
    start_server();
    EXPECT(shell("pactl load-module module-native-protocol-tcp listen=127.0.0.1 port=%d auth-anonymous=1", port));
    snprintf(servers, sizeof servers, "unix:missing tcp:127.0.0.1:%d", port);
    setenv("PULSE_SERVER", servers, 1);
    expect_sound_on("alpha");
    ALCdevice *input = alcCaptureOpenDevice(NULL, RATE, AL_FORMAT_MONO_FLOAT32, RATE);
    alcCaptureStart(input);
    EVENTUALLY(holds_tone(captured(input), 1000));
    EXPECT(alcCaptureCloseDevice(input));
}
#endif
