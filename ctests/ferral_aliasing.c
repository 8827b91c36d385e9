// The default resampler keeps what the output cannot carry from folding back, at any pitch and any rate of data.
#include "ferral.h"

static ALuint left_source(ALuint buffer, double pitch) {
    ALuint source = source_of(buffer);
    alSourcei(source, AL_LOOPING, AL_TRUE);
    alSourcef(source, AL_PITCH, (float)pitch);
    place(source, -90, 1);
    alSourcePlay(source);
    return source;
}

// A tone that its pitch takes to `hz`.
static Sound raised_to(double hz, int rate, double pitch, bool as_float) {
    in_case("%g Hz from %d Hz %s data at pitch %g", hz, rate, as_float ? "float" : "16-bit", pitch);
    OPEN_LOOPBACK();
    Sound data = tone(hz / pitch, 0.5, (int)(0.2 * rate * pitch), rate);
    left_source(as_float ? buffer_of(data) : buffer16_of(data), pitch);
    return channel(settled(), 0);
}

static const struct { int rate; double pitch; } SPEEDS[] = {
    {48000, 1.4}, {44100, 1.7}, {96000, 1}, {44100, 2.5}, {22050, 6}, {48000, 3}, {192000, 1}, {44100, 4}, {96000, 2.17}};

TEST(what_lies_above_the_output_does_not_come_back) {
    for (int i = 0; i < 2 * COUNT(SPEEDS); i++) {
        int rate = SPEEDS[i / 2].rate;
        double pitch = SPEEDS[i / 2].pitch;
        for (double hz = 31000; hz < 0.49 * rate * pitch; hz *= 1.19)
            EXPECT_BELOW(level_db(raised_to(hz, rate, pitch, i % 2)) - db(0.5 * M_SQRT1_2), -48);
    }
    EXPECT_BELOW(level_db(raised_to(42000, 48000, 8, false)) - db(0.5 * M_SQRT1_2), -48);
    EXPECT_BELOW(level_db(raised_to(90000, 48000, 40, false)) - db(0.5 * M_SQRT1_2), -10);
}

TEST(what_the_output_can_carry_stays_bright_and_clean) {
    const struct { double hz, loss, thd_n; } tones[] = {{997, 0.05, -82}, {4990, 0.05, -68}, {9970, 0.05, -60}, {16000, 1, -50}};
    for (int i = 0; i < 2 * COUNT(SPEEDS); i++) {
        for (int k = 0; k < COUNT(tones); k++) {
            Sound out = raised_to(tones[k].hz, SPEEDS[i / 2].rate, SPEEDS[i / 2].pitch, i % 2);
            EXPECT_NEAR(tone_db(out, tones[k].hz), db(0.5), tones[k].loss);
            EXPECT_BELOW(thd_n_db(out, frequency(out)), tones[k].thd_n);
        }
    }
}

TEST(the_tone_has_no_step_as_the_pitch_rises) {
    for (double hz = 12000; hz <= 18000; hz += 3000) {
        double last = tone_db(raised_to(hz, RATE, 1.1, false), hz);
        for (double pitch = 1.11; pitch < 4.5; pitch *= 1.015) {
            double level = tone_db(raised_to(hz, RATE, pitch, false), hz);
            EXPECT_NEAR(level, last, hz < 16000 ? 0.3 : 1);
            last = level;
        }
    }
}

TEST(noise_loses_its_aliases_by_degrees) {
    OPEN_LOOPBACK();
    ALuint source = left_source(buffer16_of(noise(0.25, RATE, 1, RATE)), 1.1);
    double last = level_db(render(RATE));
    for (float pitch = 1.11f; pitch < 1.6f; pitch += 0.01f) {
        in_case("pitch %g", pitch);
        alSourcef(source, AL_PITCH, pitch);
        double level = level_db(render(RATE));
        EXPECT_NEAR(level, last, 0.5);
        last = level;
    }
}

static double clicks_of_a_sweep(bool as_spline) {
    OPEN_LOOPBACK();
    ALuint source = left_source(buffer16_of(tone(100, 0.5, 4410, 44100)), 1);
    if (as_spline) alSourcei(source, AL_SOURCE_RESAMPLER_SOFT, 2);
    Sound out = render(512);
    for (float pitch = 1; pitch < 6; pitch *= 1.01f) {
        alSourcef(source, AL_PITCH, pitch);
        out = join(out, render(256));
    }
    return click_db(out);
}

// The spline is one filter throughout, so it shows what the steps of the pitch alone leave.
TEST(an_engine_revs_through_every_filter_without_a_click) {
    EXPECT_BELOW(clicks_of_a_sweep(false), fmin(clicks_of_a_sweep(true) + 1, -60));
}
