// Playing through a sound server: names, formats, speakers, pause, reopen and latency.
#include "harness/harness.h"
#ifdef __linux__
#include "server.h"
#include <errno.h>

static void expect_a_clean_tone(void) {
    OPEN_DEVICE(NULL);
    place(humming(1000), -90, 1);
    Tap tap = tap_on("alpha");
    Sound sound;
    EVENTUALLY(holds_tone(sound = take(tap, MS(200)), 1000) && thd_n_db(sound, 1000) < -60);
    EXPECT_NEAR(tone_db(sound, 1000), db(0.5), 0.3);
    EXPECT_BELOW(peak(channel(sound, 1)), 0.01);
    untap(tap);
}

TEST(a_tone_arrives_through_the_server) {
    start_server();
    expect_a_clean_tone();
}

// As under a launcher that changes HOME.
TEST(the_servers_own_user_gets_in_without_the_cookie) {
    start_server();
    if (is_pipewire()) skip("it takes any cookie");
    EXPECT(shell("pactl load-module module-native-protocol-unix auth-cookie-enabled=0 socket=$PWD/strict"));
    setenv("PULSE_SERVER", "unix:strict", 1);
    for (int i = 0; i < 200; i++) EXPECT(listed(ALC_ALL_DEVICES_SPECIFIER, "alpha"));
}

TEST(a_tone_arrives_through_alsa) {
    go_through_alsa();
    start_server();
    expect_a_clean_tone();
}

// ALSA's plug-in gives errors for a moment when a stream starts, more often the faster the machine is.
TEST(every_stream_through_alsa_starts_at_the_first_try) {
    setenv("FERRAL_LOGFILE", "log", 1);
    go_through_alsa();
    start_server();
    for (int i = 0; i < 8; i++) {
        OPEN_DEVICE(NULL);
        ferral_only();
        humming(1000 + 200 * i);
        HEAR("alpha", 1000 + 200 * i);
    }
    char *log = read_file("log", NULL);
    in_case("%s", log);
    EXPECT(strstr(log, "stream has 2 channels") && !strstr(log, "has failed"));
}

TEST(settings_choose_the_rate_and_the_samples) {
    write_file("alsoft.conf", "frequency = 32000\nsample-type = int16\nperiod_size = 640\n");
    start_server();
    expect_a_clean_tone();
    EXPECT_EQ(int_of(device, ALC_FREQUENCY), 32000);
    EXPECT_EQ(int_of(device, ALC_REFRESH), 50);
    EXPECT(shell("pactl list short sink-inputs | grep -q 's16le 2ch 32000Hz'"));
}

TEST(the_rate_is_the_outputs_own_unless_the_program_asks) {
    start_server_with("rate=44100");
    OPEN_DEVICE(NULL, ALC_REFRESH, 60);
    ferral_only();
    EXPECT_EQ(int_of(device, ALC_FREQUENCY), 44100);
    EXPECT_EQ(int_of(device, ALC_REFRESH), 93);
    humming(1000);
    EXPECT(alcResetDeviceSOFT(device, (ALCint[]){ALC_FREQUENCY, 24000, ALC_REFRESH, 200, 0}));
    EXPECT_EQ(int_of(device, ALC_FREQUENCY), 24000);
    EXPECT_EQ(int_of(device, ALC_REFRESH), 200);
    HEAR("alpha", 1000);
}

TEST(devices_are_listed_with_the_default_first) {
    start_server();
    EXPECT(shell("pactl set-default-sink beta"));
    EXPECT(listed(ALC_ALL_DEVICES_SPECIFIER, "alpha") && listed(ALC_CAPTURE_DEVICE_SPECIFIER, "alpha"));
    OPEN_DEVICE(listed(ALC_ALL_DEVICES_SPECIFIER, "alpha"));
    EXPECT(strstr(alcGetString(device, ALC_ALL_DEVICES_SPECIFIER), "alpha"));
    ferral_only();
    EXPECT(!strcmp(alcGetString(NULL, ALC_ALL_DEVICES_SPECIFIER), "beta"));
    EXPECT(!strcmp(alcGetString(NULL, ALC_DEFAULT_ALL_DEVICES_SPECIFIER), "beta"));
    EXPECT(!alcOpenDevice("no such output"));
    EXPECT_EQ(alcGetError(NULL), ALC_INVALID_VALUE);
    const char *aliases[] = {"", "Ferral", "OpenAL Soft", "DirectSound3D", "DirectSound", "MMSYSTEM", "Generic Software",
                             "Generic Hardware", "OpenAL Soft on beta", alcGetString(NULL, ALC_DEFAULT_DEVICE_SPECIFIER)};
    for (int i = 0; i < COUNT(aliases); i++) {
        in_case("%s", aliases[i]);
        OPEN_DEVICE(aliases[i]);
        EXPECT(!strcmp(alcGetString(device, ALC_ALL_DEVICES_SPECIFIER), "beta"));
    }
}

TEST(the_server_knows_the_program_by_name_and_is_not_hurried) {
    sounding();
    EXPECT(shell("pactl list sink-inputs | grep -q 'application.name = \"%s\"'", program_invocation_short_name));
    EXPECT(shell(is_pipewire() ? "pactl list sink-inputs | grep -q 'node.latency = \"512/48000\"'"
                               : "pactl list sinks | grep -q 'configured 10[0-9][0-9][0-9] usec'"));
}

TEST(an_output_that_passes_film_sound_through_hides_no_device) {
    start_server();
    if (is_pipewire()) skip("its silent outputs take no formats");
    EXPECT(shell("pactl load-module " SINK("receiver") " formats='pcm;ac3-iec61937;truehd-iec61937;dtshd-iec61937'"));
    EXPECT(shell("pactl list sinks | grep -q '^\\s*truehd'"));
    EXPECT(listed(ALC_ALL_DEVICES_SPECIFIER, "receiver"));
    expect_a_clean_tone();
}

TEST(pulse_sink_chooses_the_default_if_it_is_there) {
    if (is_native_pipewire()) skip("it is not a test of this driver");
    start_server();
    make_default("beta");
    setenv("PULSE_SINK", "alpha", 1);
    expect_a_clean_tone();
    ferral_only();
    close_loopback();
    setenv("PULSE_SINK", "unplugged", 1);
    OPEN_DEVICE(NULL);
    humming(2000);
    HEAR("beta", 2000);
    EXPECT(!strcmp(alcGetString(device, ALC_ALL_DEVICES_SPECIFIER), "beta"));
}

TEST(outputs_of_one_name_are_told_apart) {
    start_server();
    EXPECT(shell("pactl load-module module-null-sink norewinds=1 sink_name=twin sink_properties=device.description=beta"));
    EXPECT(listed(ALC_ALL_DEVICES_SPECIFIER, "beta #2"));
    OPEN_DEVICE(listed(ALC_ALL_DEVICES_SPECIFIER, "beta #2"));
    humming(1000);
    HEAR("twin", 1000);
}

// `map` gives the server's names for the channels in OpenAL's order.
static void expect_each_speaker(const char *map, int channels) {
    char options[200];
    snprintf(options, sizeof options, "rate=48000 channels=%d channel_map=%s", channels, map);
    start_server_with(options);
    OPEN_DEVICE(NULL);
    Tap tap = tap_channels("alpha", map, channels);
    for (int speaker = 0; speaker < channels; speaker++) {
        in_case("speaker %d of %d", speaker, channels);
        double hz = 500 + 200 * speaker;
        ALuint source = source_of(buffer16_of(in_channel(tone(hz, 0.5, RATE, RATE), speaker, channels)));
        alSourcei(source, AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
        alSourcei(source, AL_LOOPING, AL_TRUE);
        alSourcePlay(source);
        Sound sound;
        EVENTUALLY(tone_db(channel(sound = take(tap, MS(100)), speaker), hz) > db(0.49));
        for (int other = 0; other < channels; other++)
            if (other != speaker) EXPECT_BELOW(tone_db(channel(sound, other), hz), -40);
        alSourceStop(source);
    }
    untap(tap);
}

#define FRONT "front-left,front-right,front-center,lfe,"

TEST(quad_reaches_each_speaker) { expect_each_speaker("front-left,front-right,rear-left,rear-right", 4); }
TEST(surround_5_1_reaches_each_speaker) { expect_each_speaker(FRONT "rear-left,rear-right", 6); }
TEST(surround_5_1_reaches_side_speakers) { expect_each_speaker(FRONT "side-left,side-right", 6); }
TEST(surround_6_1_reaches_each_speaker) { expect_each_speaker(FRONT "rear-center,rear-left,rear-right", 7); }
TEST(surround_7_1_reaches_each_speaker) { expect_each_speaker(FRONT "rear-left,rear-right,side-left,side-right", 8); }

TEST(surround_5_1_reaches_each_speaker_through_alsa) {
    write_file("alsoft.conf", "channels = surround51\n");
    go_through_alsa();
    expect_each_speaker(FRONT "rear-left,rear-right", 6);
}

TEST(a_paused_device_stops_its_clock_and_loses_nothing) {
    ALuint source = sounding();
    alcDevicePauseSOFT(device);
    double clock = seconds_of(ALC_DEVICE_CLOCK_SOFT);
    ALint offset = source_int(source, AL_SAMPLE_OFFSET);
    HEAR_NO("alpha", 1000);
    EXPECT_EQ(seconds_of(ALC_DEVICE_CLOCK_SOFT), clock);
    EXPECT_EQ(source_int(source, AL_SAMPLE_OFFSET), offset);
    EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_PLAYING);
    alcDeviceResumeSOFT(device);
    HEAR("alpha", 1000);
    EXPECT_EQ(alcGetError(device), ALC_NO_ERROR);
}

TEST(a_long_pause_lets_the_output_go) {
    sounding();
    ferral_only();
    alcDevicePauseSOFT(device);
    EVENTUALLY(shell("[ -z \"$(pactl list short sink-inputs)\" ]"));
    alcDeviceResumeSOFT(device);
    HEAR("alpha", 1000);
}

static bool pauses_without_a_click(int milliseconds) {
    Tap tap = tap_on("alpha");
    take(tap, MS(100));
    alcDevicePauseSOFT(device);
    Sound sound = take(tap, MS(milliseconds));
    alcDeviceResumeSOFT(device);
    sound = join(sound, take(tap, MS(300)));
    untap(tap);
    return peak(slice(sound, MS(milliseconds + 200), MS(100))) > 0.2 && peak(slice(sound, MS(150), MS(20))) < 0.001 && click_db(sound) < -45;
}

TEST(pausing_a_device_does_not_click) {
    start_server();
    OPEN_DEVICE(NULL);
    ferral_only();
    // So slow a wave is cut far from zero, wherever it is cut.
    Sound level = silence(RATE, 1, RATE);
    for (int i = 0; i < RATE; i++) level.samples[i] = 0.5f;
    looping(buffer_of(level));
    EVENTUALLY(pauses_without_a_click(200));
    // Long enough for the output to be let go.
    EVENTUALLY(pauses_without_a_click(1300));
}

static bool is_heard_to_its_end_before_closing(void) {
    OPEN_DEVICE(NULL);
    ferral_only();
    Tap tap = tap_on("alpha");
    take(tap, MS(100));
    play_to_the_end(tone(1000, 0.5, MS(200), RATE));
    close_loopback();
    Sound sound = channel(take(tap, MS(600)), 0);
    untap(tap);
    return pow(10, level_db(sound) / 10) * 600 > 199 * pow(0.5 * 0.5957, 2) / 2;
}

TEST(closing_a_device_lets_its_last_sound_be_heard) {
    start_server();
    EVENTUALLY(is_heard_to_its_end_before_closing());
}

TEST(reopening_moves_the_sound) {
    ALuint source = sounding();
    EXPECT(LOOKED_UP(alcReopenDeviceSOFT)(device, listed(ALC_ALL_DEVICES_SPECIFIER, "beta"), NULL));
    HEAR("beta", 1000);
    HEAR_NO("alpha", 1000);
    EXPECT(!LOOKED_UP(alcReopenDeviceSOFT)(device, "no such output", NULL));
    EXPECT_EQ(alcGetError(device), ALC_INVALID_VALUE);
    HEAR("beta", 1000);
    EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_PLAYING);
}

static bool reopens_without_a_gap(void) {
    Tap tap = tap_on("alpha");
    Sound before = take(tap, MS(100));
    EXPECT(LOOKED_UP(alcReopenDeviceSOFT)(device, NULL, NULL) && alcResetDeviceSOFT(device, NULL));
    Sound sound = join(before, take(tap, MS(300)));
    untap(tap);
    return thd_n_db(sound, 1000) < -60;
}

TEST(reopening_the_same_output_leaves_no_gap) {
    sounding();
    ferral_only();
    EVENTUALLY(reopens_without_a_gap());
}

// Returns whether a stream of three buffers of 10 ms plays for a second and a half without running dry.
static bool streams_without_starving(void) {
    ALuint source = source_of(0), piece = buffer16_of(tone(1000, 0.5, MS(10), RATE));
    alSourceQueueBuffers(source, 3, (ALuint[]){piece, piece, piece});
    alSourcePlay(source);
    for (double began = now(); now() - began < 1.5 && source_int(source, AL_SOURCE_STATE) == AL_PLAYING; nap(0.002))
        for (int done = source_int(source, AL_BUFFERS_PROCESSED); done > 0; done--)
            alSourceUnqueueBuffers(source, 1, &piece), alSourceQueueBuffers(source, 1, &piece);
    return source_int(source, AL_SOURCE_STATE) == AL_PLAYING;
}

TEST(a_queue_of_thirty_milliseconds_is_enough) {
    sounding();
    ferral_only();
    EVENTUALLY(streams_without_starving());
}

TEST(the_latency_is_the_usual_one) {
    ALuint source = sounding();
    ferral_only();
    EVENTUALLY(fabs(seconds_of(ALC_DEVICE_LATENCY_SOFT) - usual_latency()) < usual_latency() / 3);
    double both[2];
    EVENTUALLY((alGetSourcedvSOFT(source, AL_SEC_OFFSET_LATENCY_SOFT, both), fabs(both[1] - usual_latency()) < usual_latency() / 3));
}

TEST(with_no_output_opening_fails_quietly) {
    OPEN_LOOPBACK();
    ferral_only();
    setenv("ALSA_CONFIG_PATH", "/dev/null", 1);
    int kept = divert_stderr();
    ALCdevice *output = alcOpenDevice(NULL), *input = alcCaptureOpenDevice(NULL, RATE, AL_FORMAT_MONO16, RATE);
    expect_nothing_printed(kept);
    if (!access("/dev/snd", F_OK)) skip("this machine has a sound card");
    EXPECT(!output && !input && !*alcGetString(NULL, ALC_ALL_DEVICES_SPECIFIER));
    EXPECT_EQ(alcGetError(NULL), ALC_INVALID_VALUE);
}

TEST(closed_devices_leave_no_threads_or_descriptors) {
    int threads = entries_of("/proc/self/task"), descriptors = entries_of("/proc/self/fd");
    sounding();
    ferral_only();
    for (int i = 0; i < 30; i++) {
        ALCdevice *input = alcCaptureOpenDevice(NULL, RATE, AL_FORMAT_MONO16, RATE);
        alcCaptureStart(input);
        OPEN_DEVICE(NULL);
        EXPECT(alcCaptureCloseDevice(input));
    }
    close_loopback();
    EVENTUALLY(entries_of("/proc/self/task") <= threads && entries_of("/proc/self/fd") <= descriptors);
}
#endif
