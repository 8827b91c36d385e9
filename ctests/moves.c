// The format and the automatic HRTF of an output that is moved, by the user, the server or a change of default.
#include "harness/harness.h"
#ifdef __linux__
#include "server.h"

static void add_sink(const char *name, const char *options, const char *form) {
    EXPECT(shell("pactl load-module module-null-sink norewinds=1 sink_name=%s %s"
                 " \"sink_properties='device.description=%s device.form_factor=%s'\"", name, options, name, form));
    EVENTUALLY(listed(ALC_ALL_DEVICES_SPECIFIER, name));
}

static void move_to(const char *sink) {
    // WirePlumber passes over a move that comes before it has first placed the stream.
    EVENTUALLY(shell("pactl move-sink-input $(pactl list short sink-inputs | cut -f1) %s", sink) &&
               (nap(0.1), !strcmp(alcGetString(device, ALC_ALL_DEVICES_SPECIFIER), sink)));
}

// With HRTF the far ear hears a sound at the side, and with panning the far speaker does not.
static bool has_crosstalk(Sound sound) { return holds_tone(sound, 1000) && tone_db(channel(sound, 1), 1000) > -30; }
static bool has_none(Sound sound) { return holds_tone(sound, 1000) && tone_db(channel(sound, 1), 1000) < -50; }

static void expect_hrtf(const char *sink, bool is_on) {
    EVENTUALLY(int_of(device, ALC_HRTF_SOFT) == is_on);
    LISTEN_UNTIL(sink, (is_on ? has_crosstalk : has_none)(take(tap, MS(100))));
}

static void play_at_the_left(const ALCint *attributes) {
    open_device(NULL, attributes);
    ferral_only();
    place(humming(1000), -90, 1);
}

TEST(a_reset_takes_up_the_format_of_where_the_stream_was_moved_and_leaves_it_there) {
    start_server();
    add_sink("headset", "rate=16000 channels=1", "speaker");
    make_default("headset");
    play_at_the_left(NULL);
    int rate = int_of(device, ALC_FREQUENCY);
    EXPECT_EQ(rate, is_native_pipewire() ? RATE : 16000);
    EXPECT_EQ(int_of(device, ALC_OUTPUT_MODE_SOFT), ALC_MONO_SOFT);
    move_to("beta");
    HEAR("beta", 1000);
    EXPECT_EQ(int_of(device, ALC_FREQUENCY), rate);
    EXPECT(alcResetDeviceSOFT(device, NULL));
    EXPECT_EQ(int_of(device, ALC_FREQUENCY), RATE);
    expect_hrtf("beta", false);
    EXPECT(LOOKED_UP(alcReopenDeviceSOFT)(device, NULL, NULL));
    EXPECT(!strcmp(alcGetString(device, ALC_ALL_DEVICES_SPECIFIER), "beta"));
}

TEST(automatic_hrtf_follows_without_a_reset) {
    start_server();
    add_sink("phones", "rate=44100", "headphone");
    play_at_the_left(NULL);
    expect_hrtf("alpha", false);
    make_default("phones");
    expect_hrtf("phones", true);
    EXPECT_EQ(int_of(device, ALC_FREQUENCY), RATE);
    move_to("beta");
    expect_hrtf("beta", false);
    move_to("phones");
    expect_hrtf("phones", true);
    remove_sink("phones");
    make_default("alpha");
    expect_hrtf("alpha", false);
}

TEST(it_does_so_from_surround_speakers_too_and_back) {
    start_server_with("rate=48000 channels=6 channel_map=front-left,front-right,front-center,lfe,rear-left,rear-right");
    add_sink("phones", "rate=48000", "headphone");
    play_at_the_left(NULL);
    EXPECT_EQ(int_of(device, ALC_OUTPUT_MODE_SOFT), ALC_SURROUND_5_1_SOFT);
    make_default("phones");
    expect_hrtf("phones", true);
    make_default("alpha");
    EVENTUALLY(int_of(device, ALC_OUTPUT_MODE_SOFT) == ALC_SURROUND_5_1_SOFT);
    HEAR("alpha", 1000);
}

TEST(a_programs_own_choice_of_hrtf_stands) {
    start_server();
    add_sink("phones", "rate=48000", "headphone");
    play_at_the_left((ALCint[]){ALC_HRTF_SOFT, ALC_FALSE, 0});
    move_to("phones");
    nap(0.3);
    expect_hrtf("phones", false);
    EXPECT(alcResetDeviceSOFT(device, (ALCint[]){ALC_HRTF_SOFT, ALC_TRUE, 0}));
    move_to("alpha");
    nap(0.3);
    expect_hrtf("alpha", true);
}

static bool opens_in_the_format_of_the_headphones(void) {
    play_at_the_left(NULL);
    return int_of(device, ALC_OUTPUT_MODE_SOFT) == ALC_STEREO_HRTF_SOFT;
}

TEST(a_new_device_has_the_format_of_where_the_server_remembers_the_program) {
    start_server_with("rate=48000 channels=1");
    if (!is_pipewire()) EXPECT(shell("pactl load-module module-stream-restore"));
    add_sink("phones", "rate=44100", "headphone");
    make_default("alpha");
    play_at_the_left(NULL);
    move_to("phones");
    HEAR("phones", 1000);
    // On a busy machine the server may be too slow to say where it has put the stream.
    EVENTUALLY(opens_in_the_format_of_the_headphones());
    expect_hrtf("phones", true);
}
#endif
