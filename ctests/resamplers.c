// Each resampler sounds as its name says.
#include "harness/harness.h"

enum { DEFAULT = -1, NEAREST, LINEAR, FIRST_SINC = 4, LAST_SINC = 9 };

static Sound resampled(int resampler, ALuint (*upload)(Sound), double hz, int rate, float pitch) {
    in_case("resampler %d, %g Hz in %d Hz data at pitch %g", resampler, hz, rate, pitch);
    OPEN_LOOPBACK();
    ALuint source = source_of(upload(tone(hz, 0.5, rate / 2, rate)));
    if (resampler != DEFAULT) alSourcei(source, AL_SOURCE_RESAMPLER_SOFT, resampler);
    alSourcef(source, AL_PITCH, pitch);
    place(source, -90, 1);
    alSourcePlay(source);
    return settled();
}

TEST(the_default_has_clean_and_bright_treble) {
    OPEN_LOOPBACK();
    ferral_only();
    const struct { int rate; double hz, thd_n; } tones[] = {
        {44100, 997, -82}, {44100, 4990, -68}, {44100, 9970, -60}, {22050, 7990, -60}, {11025, 3990, -60}};
    for (int i = 0; i < 2 * COUNT(tones); i++) {
        Sound out = resampled(DEFAULT, i % 2 ? buffer_of : buffer16_of, tones[i / 2].hz, tones[i / 2].rate, 1);
        EXPECT_BELOW(thd_n_db(out, frequency(out)), tones[i / 2].thd_n);
        EXPECT_NEAR(tone_db(out, tones[i / 2].hz), db(0.5), 1);
    }
}

TEST(nearest_and_linear_leave_the_images_that_theory_gives) {
    double hz = 2000, image = 11025 - hz;
    for (int resampler = NEAREST; resampler <= LINEAR; resampler++) {
        Sound out = resampled(resampler, buffer16_of, hz, 11025, 1);
        EXPECT_NEAR(tone_db(out, image) - tone_db(out, hz), (resampler + 1) * db(hz / image), 0.2);
    }
}

TEST(every_resampler_keeps_the_pitch_and_level_of_a_low_tone) {
    OPEN_LOOPBACK();
    for (int resampler = alGetInteger(AL_NUM_RESAMPLERS_SOFT) - 1; resampler >= 0; resampler--) {
        for (int as_float = 0; as_float < 2; as_float++) {
            Sound out = resampled(resampler, as_float ? buffer_of : buffer16_of, 200, 44100, 1.5f);
            EXPECT_NEAR(frequency(out), 300, 0.05);
            EXPECT_NEAR(tone_db(out, 300), db(0.5), 0.1);
        }
    }
}

TEST(the_sinc_resamplers_remove_images_and_aliases) {
    for (int resampler = FIRST_SINC; resampler <= LAST_SINC; resampler++) {
        Sound out = resampled(resampler, buffer16_of, 4000, 22050, 1);
        EXPECT_BELOW(tone_db(out, 22050 - 4000) - tone_db(out, 4000), -58);
        EXPECT_BELOW(level_db(resampled(resampler, buffer16_of, 20000, RATE, 2)), -60);
    }
}

TEST(a_quiet_16_bit_tone_gains_no_noise) {
    OPEN_LOOPBACK();
    playing(buffer16_of(tone(997, 0.001, 22050, 44100)));
    Sound out = settled();
    EXPECT_BELOW(thd_n_db(out, frequency(out)), -37);
}
