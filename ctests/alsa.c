// Plain ALSA, on made-up cards that are as strict as dmix, dsnoop and old hardware.
#include "harness/harness.h"
#ifdef __linux__
#include "server.h"
#include <sys/stat.h>

typedef struct {
    int rate, bytes, period;
    bool broken;
} Limits;

// Makes "card", which ALSA does not list. If it is the default, that is through `plug`, as on a desktop.
static void plug_in(Limits limits, bool is_default) {
    char folder[256], text[1024];
    if (*(getenv("RUNNER") ?: "") || getenv("LOADER")) skip("the cards are only built for this machine");
    EXPECT(shell("cc -Wall -Wextra -Werror -shared -fPIC -DPIC -o strict.so \"$CTEST_SOURCES/alsa/strict_card.c\" -lasound -lm"));
    snprintf(text, sizeof text,
             "pcm_type.strict.lib \"%s/strict.so\"\n"
             "pcm.card { type strict file played limits \"%d %d %d %d\" }\n"
             "pcm.plug { @args.0 SLAVE @args.SLAVE.type string type plug slave.pcm $SLAVE }\n"
             "pcm.default { %s }\n",
             getcwd(folder, sizeof folder), limits.rate, limits.bytes, limits.period, limits.broken,
             is_default ? "type plug slave.pcm card" : "type null");
    write_file("alsa.conf", text);
    setenv("ALSA_CONFIG_PATH", "alsa.conf", 1);
    setenv("ALSOFT_DRIVERS", "alsa", 1);
    setenv("FERRAL_LOGFILE", "log", 1);
}

// The last fifth of a second that the card has played.
static Sound last_played(int rate) {
    Sound sound = silence(rate / 5, 2, rate);
    long size, wanted = 8L * sound.frames;
    char *bytes = read_file("played", &size);
    if (size >= wanted) memcpy(sound.samples, bytes + size / 8 * 8 - wanted, (size_t)wanted);
    nap(0.05);
    return sound;
}

static void expect_to_play_and_record(int rate) {
    for (int asked = 0; asked <= 22050; asked += 22050) {
        in_case("ALC_FREQUENCY %d", asked);
        OPEN_DEVICE(NULL, asked ? ALC_FREQUENCY : 0, asked);
        ferral_only();
        EXPECT_EQ(int_of(device, ALC_FREQUENCY), asked ?: rate);
        double hz = asked ? 700 : 1000;
        place(humming(hz), -90, 1);
        EVENTUALLY(fabs(tone_db(last_played(rate), hz) - db(0.5)) < 0.3 && thd_n_db(last_played(rate), hz) < -60);
    }
    ALCdevice *input = alcCaptureOpenDevice(NULL, RATE, AL_FORMAT_MONO_FLOAT32, RATE);
    alcCaptureStart(input);
    Sound sound;
    EVENTUALLY(fabs(tone_db(sound = captured(input), 1000) - db(0.5)) < 0.3 && thd_n_db(sound, 1000) < -60);
    EXPECT(alcCaptureCloseDevice(input));
    EXPECT(!strstr(read_file("log", NULL), "has failed"));
}

TEST(a_card_with_one_period_plays_and_records) {
    plug_in((Limits){.rate = 48000, .bytes = 2, .period = 1024}, true);
    expect_to_play_and_record(48000);
}

TEST(a_card_with_one_rate_and_an_odd_period_plays_and_records) {
    plug_in((Limits){.rate = 44100, .bytes = 2, .period = 940}, true);
    expect_to_play_and_record(44100);
}

TEST(the_settings_may_name_an_unlisted_card_of_24_bits) {
    write_file("alsoft.conf", "[alsa]\ndevice = card\ncapture = card\n");
    plug_in((Limits){.rate = 96000, .bytes = 3}, false);
    expect_to_play_and_record(96000);
}

TEST(a_missing_card_of_the_settings_is_warned_about_once) {
    write_file("alsoft.conf", "[alsa]\ndevice = missing\n");
    plug_in((Limits){.rate = 48000, .bytes = 2}, true);
    OPEN_DEVICE(NULL);
    ferral_only();
    for (int k = 0; k < 3; k++) alcGetString(NULL, ALC_ALL_DEVICES_SPECIFIER);
    EXPECT(shell("[ $(grep -c 'passed over: missing' log) = 1 ]"));
}

TEST(the_settings_may_list_a_card_under_a_name) {
    write_file("alsoft.conf", "[alsa]\ncustom-devices = Nothing=null;My card=card\ncustom-captures = My microphone=card\n");
    plug_in((Limits){.rate = 48000, .bytes = 2}, false);
    OPEN_DEVICE("My card");
    place(humming(1000), -90, 1);
    EVENTUALLY(fabs(tone_db(last_played(48000), 1000) - db(0.5)) < 0.3);
    ALCdevice *input = alcCaptureOpenDevice("My microphone", RATE, AL_FORMAT_MONO_FLOAT32, RATE);
    alcCaptureStart(input);
    EVENTUALLY(holds_tone(captured(input), 1000));
    EXPECT(alcCaptureCloseDevice(input));
}

TEST(a_stream_that_never_starts_is_an_error_that_is_logged) {
    plug_in((Limits){.rate = 48000, .bytes = 2, .broken = true}, true);
    OPEN_LOOPBACK();
    ferral_only();
    ALCdevice *output = alcOpenDevice(NULL), *input = alcCaptureOpenDevice(NULL, RATE, AL_FORMAT_MONO16, RATE);
    EXPECT(output && input);
    // On a busy machine the call may return before the driver has answered.
    ALCcontext *made = alcCreateContext(output, NULL);
    EXPECT_EQ(alcGetError(output), made ? ALC_NO_ERROR : ALC_INVALID_DEVICE);
    EVENTUALLY(!int_of(output, ALC_CONNECTED));
    EXPECT(strstr(read_file("log", NULL), "does not start: default: Input/output error"));
    alcCaptureStart(input);
    EVENTUALLY(!int_of(input, ALC_CONNECTED));
    if (made) alcDestroyContext(made);
    EXPECT(alcCloseDevice(output) && alcCaptureCloseDevice(input));
}

TEST(no_sound_systems_library_is_loaded_until_it_is_needed) {
    setenv("ALSOFT_DRIVERS", "null", 1);
    OPEN_DEVICE(NULL);
    ferral_only();
    EXPECT(shell("grep -q libopenal /proc/%d/maps", getpid()));
    EXPECT(!shell("grep -Eq 'lib(asound|pipewire|jack|dbus)' /proc/%d/maps", getpid()));
}
#endif
