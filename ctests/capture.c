// Recording from a sound server.
#include "harness/harness.h"
#ifdef __linux__
#include "server.h"

// The default input then hears 1000 Hz on the left and 400 Hz on the right.
static void make_a_sound(void) {
    start_server();
    OPEN_DEVICE(NULL);
    place(humming(1000), -90, 1);
    place(humming(400), 90, 1);
}

static Sound record(ALCdevice *input, int rate, int channels, int bytes) {
    Sound sound = silence(rate / 5, channels, rate);
    // A slow machine lets the device fill up, which breaks the sound.
    int stale = int_of(input, ALC_CAPTURE_SAMPLES);
    void *data = scratch((size_t)((stale + sound.frames) * channels * bytes));
    alcCaptureSamples(input, data, stale);
    EVENTUALLY(int_of(input, ALC_CAPTURE_SAMPLES) >= sound.frames);
    alcCaptureSamples(input, data, sound.frames);
    for (int i = 0; i < sound.frames * channels; i++)
        sound.samples[i] = bytes == 4 ? ((float *)data)[i] : bytes == 2 ? ((int16_t *)data)[i] * 0x1p-15f : ((uint8_t *)data)[i] * 0x1p-7f - 1;
    return sound;
}

static void expect_any_rate_and_format(void) {
    const struct { ALenum format; int rate, channels, bytes; } kinds[] = {
        {AL_FORMAT_STEREO_FLOAT32, 48000, 2, 4}, {AL_FORMAT_STEREO16, 22050, 2, 2}, {AL_FORMAT_STEREO8, 96000, 2, 1},
        {AL_FORMAT_MONO16, 8000, 1, 2}, {AL_FORMAT_MONO_FLOAT32, 12345, 1, 4},
    };
    make_a_sound();
    for (int i = 0; i < COUNT(kinds); i++) {
        int rate = kinds[i].rate, channels = kinds[i].channels, bytes = kinds[i].bytes;
        // Valgrind is too slow to raise the rate in real time.
        if (rate > RATE && strstr(getenv("RUNNER") ?: "", "valgrind")) continue;
        in_case("%d Hz, %d channels of %d bytes", rate, channels, bytes);
        ALCdevice *input = alcCaptureOpenDevice(NULL, (ALCuint)rate, kinds[i].format, rate);
        EXPECT(input);
        alcCaptureStart(input);
        // It is the server that folds stereo to mono, and PipeWire 0.3 keeps the power rather than the peak.
        bool louder = shell("pactl info | grep -q 'PipeWire 0[.]'");
        double level = db(channels == 2 ? 0.5 : louder ? 0.5 * M_SQRT1_2 : 0.25);
        Sound sound;
        EVENTUALLY(fabs(tone_db(sound = record(input, rate, channels, bytes), 1000) - level) < 0.1 &&
                   fabs(tone_db(channel(sound, channels - 1), 400) - level) < 0.1 &&
                   (channels == 1 || thd_n_db(sound, 1000) < (bytes == 1 ? -38 : -70)));
        EXPECT_EQ(alcGetError(input), ALC_NO_ERROR);
        EXPECT(alcCaptureCloseDevice(input));
    }
}

TEST(any_rate_and_format_from_the_server) { expect_any_rate_and_format(); }

TEST(any_rate_and_format_from_alsa) {
    go_through_alsa();
    expect_any_rate_and_format();
}

TEST(a_small_size_still_holds_a_tenth_of_a_second) {
    make_a_sound();
    ALCdevice *input = alcCaptureOpenDevice(NULL, RATE, AL_FORMAT_MONO16, 480);
    EXPECT_EQ(int_of(input, ALC_CAPTURE_SAMPLES), 0);
    alcCaptureStart(input);
    EVENTUALLY(int_of(input, ALC_CAPTURE_SAMPLES) >= MS(100));
    alcCaptureStop(input);
    ferral_only();
    int held = int_of(input, ALC_CAPTURE_SAMPLES);
    int16_t *data = scratch(sizeof *data * (size_t)(held + 1));
    alcCaptureSamples(input, data, held + 1);
    EXPECT_EQ(alcGetError(input), ALC_INVALID_VALUE);
    alcCaptureSamples(input, data, held - 1);
    EVENTUALLY(shell("[ -z \"$(pactl list short source-outputs)\" ]"));
    EXPECT_EQ(int_of(input, ALC_CAPTURE_SAMPLES), 1);
    EXPECT(alcCaptureCloseDevice(input));
}

TEST(bad_requests_get_errors) {
    make_a_sound();
    const struct { const char *name; ALCuint rate; ALenum format; ALCsizei size; ALCenum error; } requests[] = {
        {"no such input", RATE, AL_FORMAT_MONO16, 100, ALC_INVALID_VALUE},
        {NULL, RATE, AL_FORMAT_MONO16, 0, ALC_INVALID_VALUE},
        {NULL, RATE, AL_FORMAT_MONO_IMA4, 100, ALC_INVALID_ENUM},
        {NULL, RATE, 0, 100, ALC_INVALID_ENUM},
        {NULL, 0, AL_FORMAT_MONO16, 100, ALC_INVALID_VALUE},
        {NULL, RATE, AL_FORMAT_STEREO16, INT32_MAX, ALC_OUT_OF_MEMORY},
    };
    for (int i = 0; i < COUNT(requests); i++) {
        if (i == 4) ferral_only();
        in_case("request %d", i);
        EXPECT(!alcCaptureOpenDevice(requests[i].name, requests[i].rate, requests[i].format, requests[i].size));
        EXPECT_EQ(alcGetError(NULL), requests[i].error);
    }
}

TEST(inputs_and_outputs_are_not_mixed_up) {
    make_a_sound();
    ALCdevice *input = alcCaptureOpenDevice(NULL, RATE, AL_FORMAT_MONO16, 100);
    EXPECT(strstr(alcGetString(input, ALC_CAPTURE_DEVICE_SPECIFIER), "alpha"));
    EXPECT(!alcCreateContext(input, NULL));
    EXPECT_EQ(alcGetError(input), ALC_INVALID_DEVICE);
    EXPECT(!alcCloseDevice(input));
    EXPECT_EQ(alcGetError(input), ALC_INVALID_DEVICE);
    EXPECT(!alcCaptureCloseDevice(device));
    EXPECT_EQ(alcGetError(device), ALC_INVALID_DEVICE);
    alcCaptureStart(device);
    EXPECT_EQ(alcGetError(device), ALC_INVALID_DEVICE);
    EXPECT(alcCaptureCloseDevice(input));
    EXPECT(!alcCaptureCloseDevice(input));
    EXPECT_EQ(alcGetError(NULL), ALC_INVALID_DEVICE);
}

TEST(the_default_input_outlives_a_restart_and_a_named_one_reports_it) {
    make_a_sound();
    ferral_only();
    ALCdevice *input = alcCaptureOpenDevice(NULL, RATE, AL_FORMAT_MONO_FLOAT32, RATE);
    ALCdevice *named = alcCaptureOpenDevice(listed(ALC_CAPTURE_DEVICE_SPECIFIER, "beta"), RATE, AL_FORMAT_MONO16, RATE);
    alcCaptureStart(input), alcCaptureStart(named);
    EVENTUALLY(holds_tone(captured(input), 1000) && int_of(named, ALC_CAPTURE_SAMPLES) > 0);
    end(server, SIGKILL);
    EVENTUALLY(!int_of(named, ALC_CONNECTED));
    EXPECT_ABOVE(int_of(named, ALC_CAPTURE_SAMPLES), 1);
    start_server_with("rate=32000");
    EVENTUALLY(holds_tone(captured(input), 1000));
    EXPECT_EQ(int_of(input, ALC_CONNECTED), ALC_TRUE);
    EXPECT(alcCaptureCloseDevice(input) && alcCaptureCloseDevice(named));
}
#endif
