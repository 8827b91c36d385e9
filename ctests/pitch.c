// How fast a source plays: its data's rate, its pitch, and Doppler's shift.
#include "harness/harness.h"

static double heard_hz(void) { return frequency(settled()); }

TEST(data_of_any_rate_plays_in_tune_on_a_device_of_any_rate) {
    const int devices[] = {22050, 44100, 48000, 96000}, data[] = {8000, 11025, 44100, 48000, 192000};
    for (int d = 0; d < COUNT(devices); d++) {
        for (int i = 0; i < COUNT(data); i++) {
            in_case("%d Hz data at %d Hz", data[i], devices[d]);
            OPEN_LOOPBACK(ALC_FREQUENCY, devices[d]);
            place(playing(buffer16_of(tone(440, 0.5, data[i] / 4, data[i]))), -90, 1);
            Sound out = settled();
            EXPECT_NEAR(frequency(out), 440, 0.05);
            EXPECT_NEAR(tone_db(out, 440), db(0.5), 0.05);
        }
    }
}

TEST(pitch_scales_the_frequency) {
    OPEN_LOOPBACK();
    ALuint source = looping(buffer16_of(tone(500, 0.5, 4410, 44100)));
    const float pitches[] = {0.25f, 0.999f, 1.0625f, 3.7f, 8};
    for (int i = 0; i < COUNT(pitches); i++) {
        alSourcef(source, AL_PITCH, pitches[i]);
        EXPECT_NEAR(heard_hz() / pitches[i], 500, 0.05);
    }
}

TEST(pitch_runs_from_nothing_to_a_hundred) {
    OPEN_LOOPBACK();
    ferral_only();
    ALuint source = looping(buffer16_of(tone(10, 0.5, RATE, RATE)));
    alSourcef(source, AL_PITCH, 100);
    EXPECT_NEAR(heard_hz(), 1000, 0.1);
    alSourcef(source, AL_PITCH, 0);
    settled();
    int offset = source_int(source, AL_SAMPLE_OFFSET);
    settled();
    EXPECT_NEAR(source_int(source, AL_SAMPLE_OFFSET), offset, 1);
    EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_PLAYING);
}

TEST(doppler_follows_the_speeds_along_the_line_between) {
    OPEN_LOOPBACK();
    ALuint source = looping(buffer16_of(tone(1000, 0.5, 4800, RATE)));
    place(source, 0, 2);
    // Speeds are toward the other party.
    const struct { float source, listener, factor, sound; } cases[] = {
        {30, 0, 1, 343.3f}, {-30, 0, 1, 343.3f}, {0, 50, 1, 343.3f}, {20, -70, 2, 343.3f}, {40, 40, 0, 343.3f},
        {100, 10, 1, 1500}};
    for (int i = 0; i < COUNT(cases); i++) {
        in_case("row %d", i);
        alSource3f(source, AL_VELOCITY, 25, 0, cases[i].source);
        alListener3f(AL_VELOCITY, 0, 15, -cases[i].listener);
        alDopplerFactor(cases[i].factor);
        alSpeedOfSound(cases[i].sound);
        double shift = (cases[i].sound + cases[i].factor * cases[i].listener) /
                       (cases[i].sound - cases[i].factor * cases[i].source);
        EXPECT_NEAR(heard_hz(), 1000 * shift, 0.1);
    }
}

TEST(a_supersonic_source_is_ten_times_higher) {
    OPEN_LOOPBACK();
    ALuint source = looping(buffer16_of(tone(100, 0.5, 4800, RATE)));
    place(source, 0, 2);
    const float speeds[] = {340, 343.3f, 5000};
    for (int i = 0; i < COUNT(speeds); i++) {
        alSource3f(source, AL_VELOCITY, 0, 0, speeds[i]);
        EXPECT_NEAR(heard_hz(), 1000, 0.1);
    }
}
