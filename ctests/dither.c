// Output of 16 bits or fewer is dithered, but for samples that need no rounding.
#include "harness/harness.h"

static const struct { ALCenum type; double step; } NARROW[] = {
    {ALC_BYTE_SOFT, 0x1p-7}, {ALC_UNSIGNED_BYTE_SOFT, 0x1p-7}, {ALC_SHORT_SOFT, 0x1p-15}, {ALC_UNSIGNED_SHORT_SOFT, 0x1p-15},
};

TEST(a_tone_of_about_one_step_keeps_its_level_and_has_no_harmonics) {
    const double heights[] = {0.3, 1.2, 2.5};
    for (int i = 0; i < COUNT(NARROW) * COUNT(heights); i++) {
        double step = NARROW[i / 3].step, height = heights[i % 3] * step;
        in_case("type %#x, %g steps", NARROW[i / 3].type, heights[i % 3]);
        OPEN_LOOPBACK(ALC_FORMAT_TYPE_SOFT, NARROW[i / 3].type);
        looping(buffer_of(in_channel(tone(997, height, RATE, RATE), 0, 2)));
        Sound heard = channel(render(2 * RATE), 0);
        EXPECT_NEAR(tone_db(heard, 997), db(height), 0.25);
        for (int harmonic = 2; harmonic < 8; harmonic++) EXPECT_BELOW(tone_db(heard, 997 * harmonic), db(step) - 38);
    }
}

TEST(the_noise_is_half_a_step_whatever_the_sound_and_differs_between_channels) {
    for (double offset = 0.125; offset < 1; offset += 0.125) {
        in_case("%g of a step", offset);
        OPEN_LOOPBACK(ALC_FORMAT_TYPE_SOFT, ALC_SHORT_SOFT);
        Sound steady = silence(4800, 2, RATE);
        for (int i = 0; i < 2 * steady.frames; i++) steady.samples[i] = (float)(offset * 0x1p-15);
        looping(buffer_of(steady));
        settled();
        Sound error = render(RATE);
        for (int i = 0; i < 2 * error.frames; i++) error.samples[i] -= steady.samples[0];
        EXPECT_NEAR(level_db(error), db(0x1p-16), 0.15);
        EXPECT_NEAR(difference_db(channel(error, 0), channel(error, 1)), 3.01, 0.15);
    }
}

TEST(silence_stays_zero_beside_a_sound_and_after_it) {
    for (int k = 0; k < COUNT(NARROW); k++) {
        in_case("type %#x", NARROW[k].type);
        OPEN_LOOPBACK(ALC_FORMAT_TYPE_SOFT, NARROW[k].type);
        ferral_only();
        looping(buffer_of(silence(1000, 1, RATE)));
        playing(buffer_of(in_channel(tone(997, 0.3, 4000, RATE), 0, 2)));
        Sound heard = render(4800);
        EXPECT_NEAR(peak(channel(heard, 0)), 0.3, 0.02);
        EXPECT_EQ(peak(channel(heard, 1)), 0);
        EXPECT_EQ(peak(render(4800)), 0);
    }
}

TEST(music_of_16_bits_comes_through_unchanged) {
    OPEN_LOOPBACK(ALC_FORMAT_TYPE_SOFT, ALC_SHORT_SOFT, ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE);
    ferral_only();
    Sound music = noise(0.8, 9000, 2, RATE);
    playing(buffer16_of(music));
    EXPECT_BELOW(difference_db(render(music.frames), music), -300);
}

TEST(the_noise_does_not_depend_on_the_blocks) {
    Sound heard[2];
    for (int cut = 0; cut < 2; cut++) {
        OPEN_LOOPBACK(ALC_FORMAT_TYPE_SOFT, ALC_SHORT_SOFT, ALC_FORMAT_CHANNELS_SOFT, ALC_MONO_SOFT);
        ferral_only();
        render_in_blocks(1001, cut ? 37 : 4096);
        playing(buffer_of(tone(997, 1e-4, 5000, RATE)));
        heard[cut] = render_in_blocks(5000, cut ? 37 : 4096);
    }
    EXPECT_BELOW(difference_db(heard[1], heard[0]), -300);
}
