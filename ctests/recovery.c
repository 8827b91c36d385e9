// Devices that outlive what happens to the sound server, and to the process.
#include "harness/harness.h"
#ifdef __linux__
#include "server.h"

static void expect_to_outlive_a_restart(ALuint source) {
    ferral_only();
    int kept = divert_stderr();
    end(server, SIGKILL);
    play_to_the_end(tone(2000, 0.1, MS(300), RATE));
    start_server_with("rate=44100");
    HEAR("alpha", 1000);
    expect_nothing_printed(kept);
    EXPECT_EQ(int_of(device, ALC_CONNECTED), ALC_TRUE);
    EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_PLAYING);
}

TEST(the_default_outlives_a_restart_at_another_rate) { expect_to_outlive_a_restart(sounding()); }

TEST(the_default_outlives_a_restart_through_alsa) {
    go_through_alsa();
    expect_to_outlive_a_restart(sounding());
}

static ALuint sounding_by_name(const char *sink) {
    start_server();
    OPEN_DEVICE(listed(ALC_ALL_DEVICES_SPECIFIER, sink));
    ALuint source = humming(1000);
    HEAR(sink, 1000);
    return source;
}

TEST(the_default_opened_by_name_outlives_a_restart) { expect_to_outlive_a_restart(sounding_by_name("alpha")); }

TEST(the_default_follows_the_system) {
    sounding();
    ferral_only();
    EXPECT(shell("pactl set-default-sink beta"));
    EVENTUALLY(!strcmp(alcGetString(device, ALC_ALL_DEVICES_SPECIFIER), "beta"));
    HEAR("beta", 1000);
    HEAR_NO("alpha", 1000);
}

TEST(the_default_waits_for_an_output_to_come_back) {
    sounding();
    ferral_only();
    remove_sink("alpha");
    HEAR("beta", 1000);
    remove_sink("beta");
    play_to_the_end(tone(2000, 0.1, MS(300), RATE));
    EXPECT(shell("pactl load-module " SINK("gamma") " channels=6"));
    HEAR("gamma", 1000);
}

TEST(an_output_opened_by_name_is_kept_while_it_is_there) {
    sounding_by_name("alpha");
    ferral_only();
    EXPECT(shell("pactl set-default-sink beta"));
    HEAR_NO("beta", 1000);
    HEAR("alpha", 1000);
    remove_sink("alpha");
    HEAR("beta", 1000);
    EXPECT(shell("pactl load-module " SINK("alpha")));
    HEAR("alpha", 1000);
}

TEST(so_is_one_that_was_not_the_default_and_it_outlives_a_restart_too) {
    ALuint source = sounding_by_name("beta");
    ferral_only();
    remove_sink("beta");
    HEAR("alpha", 1000);
    EXPECT(shell("pactl load-module " SINK("beta")));
    HEAR("beta", 1000);
    HEAR_NO("alpha", 1000);
    end(server, SIGKILL);
    start_server();
    HEAR("beta", 1000);
    EXPECT_EQ(int_of(device, ALC_CONNECTED), ALC_TRUE);
    EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_PLAYING);
}

TEST(where_moves_are_forbidden_the_default_stays_while_its_output_is_there) {
    forbid_moves();
    sounding();
    make_default("beta");
    shell("pactl move-sink-input $(pactl list short sink-inputs | cut -f1) beta");
    HEAR_NO("beta", 1000);
    HEAR("alpha", 1000);
    ferral_only();
    remove_sink("alpha");
    HEAR("beta", 1000);
}

static atomic_int disconnects;

static void AL_APIENTRY count_disconnect(ALenum type, ALuint object, ALuint param, ALsizei length, const ALchar *message, void *user) {
    (void)object, (void)param, (void)length, (void)message, (void)user;
    disconnects += type == AL_EVENT_TYPE_DISCONNECTED_SOFT;
}

TEST(a_named_output_that_may_not_move_reports_its_loss_and_can_be_reopened) {
    forbid_moves();
    ALuint source = sounding_by_name("beta");
    ferral_only();
    alEventCallbackSOFT(count_disconnect, NULL);
    alEventControlSOFT(1, (ALenum[]){AL_EVENT_TYPE_DISCONNECTED_SOFT}, AL_TRUE);
    remove_sink("beta");
    EVENTUALLY(disconnects == 1);
    EXPECT_EQ(int_of(device, ALC_CONNECTED), ALC_FALSE);
    EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_STOPPED);
    alSourcePlay(source);
    EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_STOPPED);
    EXPECT(!alcCreateContext(device, NULL));
    EXPECT_EQ(alcGetError(device), ALC_INVALID_DEVICE);

    EXPECT(LOOKED_UP(alcReopenDeviceSOFT)(device, NULL, NULL));
    EXPECT_EQ(int_of(device, ALC_CONNECTED), ALC_TRUE);
    alSourcePlay(source);
    HEAR("alpha", 1000);
}

TEST(held_sources_play_on_after_a_reopen) {
    enum { STOP_SOURCES_ON_DISCONNECT = 0x19AB };
    forbid_moves();
    ALuint source = sounding_by_name("beta");
    alDisable(STOP_SOURCES_ON_DISCONNECT);
    end(server, SIGKILL);
    EVENTUALLY(!int_of(device, ALC_CONNECTED));
    EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_PLAYING);
    ferral_only();
    start_server();
    EXPECT(alcResetDeviceSOFT(device, NULL));
    HEAR("beta", 1000);
}

TEST(no_call_hangs_on_a_frozen_server) {
    sounding();
    ferral_only();
    kill(server, SIGSTOP);
    play_to_the_end(tone(2000, 0.1, MS(300), RATE));
    EXPECT(listed(ALC_ALL_DEVICES_SPECIFIER, "alpha"));
    EXPECT(alcResetDeviceSOFT(device, (ALCint[]){ALC_FREQUENCY, 22050, 0}));
    alcDevicePauseSOFT(device);
    alcDeviceResumeSOFT(device);
    OPEN_DEVICE(NULL);
    humming(3000);
    kill(server, SIGCONT);
    HEAR("alpha", 3000);
    HEAR_NO("alpha", 1000);
}

static atomic_int added, removed, defaults;

static void ALC_APIENTRY count_change(ALCenum type, ALCenum kind, ALCdevice *of, ALCsizei length, const ALCchar *message, void *user) {
    EXPECT(!of && user == &added && length == (ALCsizei)strlen(message));
    if (kind != ALC_PLAYBACK_DEVICE_SOFT || !strstr(message, "gamma")) return;
    // A program's natural answer is to read the list again.
    EXPECT(listed(ALC_ALL_DEVICES_SPECIFIER, "alpha"));
    added += type == ALC_EVENT_TYPE_DEVICE_ADDED_SOFT;
    removed += type == ALC_EVENT_TYPE_DEVICE_REMOVED_SOFT;
    defaults += type == ALC_EVENT_TYPE_DEFAULT_DEVICE_CHANGED_SOFT;
}

TEST(system_events_tell_of_outputs_that_come_and_go) {
    const ALCenum all[] = {ALC_EVENT_TYPE_DEVICE_ADDED_SOFT, ALC_EVENT_TYPE_DEVICE_REMOVED_SOFT,
                           ALC_EVENT_TYPE_DEFAULT_DEVICE_CHANGED_SOFT};
    start_server();
    OPEN_LOOPBACK();
    ferral_only();
    EXPECT_EQ(LOOKED_UP(alcEventIsSupportedSOFT)(all[0], ALC_CAPTURE_DEVICE_SOFT), ALC_EVENT_SUPPORTED_SOFT);
    EXPECT(!LOOKED_UP(alcEventControlSOFT)(1, (ALCenum[]){ALC_FREQUENCY}, ALC_TRUE));
    EXPECT_EQ(alcGetError(NULL), ALC_INVALID_ENUM);
    LOOKED_UP(alcEventCallbackSOFT)(count_change, &added);
    EXPECT(LOOKED_UP(alcEventControlSOFT)(COUNT(all), all, ALC_TRUE));
    EXPECT(shell("pactl load-module " SINK("gamma") " && pactl set-default-sink gamma"));
    EVENTUALLY(added == 1 && defaults == 1);
    remove_sink("gamma");
    EVENTUALLY(removed == 1);
    EXPECT(LOOKED_UP(alcEventControlSOFT)(COUNT(all), all, ALC_FALSE));
}

static bool is_mapped(const char *library) { return shell("grep -q %s /proc/%d/maps", library, (int)getpid()); }

TEST(a_library_with_an_exit_handler_is_not_unloaded_in_the_background) {
    if (!is_native_pipewire()) skip("only PipeWire's own driver loads modules");
    sounding();
    ferral_only();
    if (!is_mapped("libsystemd")) skip("this PipeWire does without libsystemd");
    close_loopback();
    EVENTUALLY(!is_mapped("module-protocol-native"));
    EXPECT(is_mapped("libsystemd"));
}

static void in_a_child(void (*work)(void)) {
    int status = -1;
    pid_t child = fork();
    if (!child) alarm(PATIENCE_SECONDS), work(), exit(0);
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

static void play_on_another_output(void) {
    OPEN_DEVICE("beta");
    humming(3000);
    HEAR("beta", 3000);
}

TEST(a_forked_child_can_close_its_parents_device_and_open_its_own) {
    if (*(getenv("RUNNER") ?: "")) skip("qemu-user 7 aborts in such a child, and Valgrind counts the parent's threads as its leaks");
    sounding();
    ferral_only();
    for (int i = 0; i < 50; i++) in_a_child(close_loopback);
    in_a_child(play_on_another_output);
    humming(2000);
    HEAR("alpha", 2000);
}
#endif
