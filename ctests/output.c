// The last stage of a device: its sample type and its limiter.
#include "harness/harness.h"

static const struct { ALCenum type; double step; } INTEGERS[] = {
    {ALC_BYTE_SOFT, 0x1p-7},  {ALC_UNSIGNED_BYTE_SOFT, 0x1p-7},
    {ALC_SHORT_SOFT, 0x1p-15}, {ALC_UNSIGNED_SHORT_SOFT, 0x1p-15},
    {ALC_INT_SOFT, 0x1p-24},  {ALC_UNSIGNED_INT_SOFT, 0x1p-24},
};

TEST(integer_output_is_rounded_and_saturates) {
    Sound sound = silence(4001, 2, RATE);
    for (int i = 0; i < 2 * sound.frames; i++) sound.samples[i] = (float)(3 * uniform() - 1.5);
    for (int k = 0; k < COUNT(INTEGERS); k++) {
        in_case("type %#x", INTEGERS[k].type);
        OPEN_LOOPBACK(ALC_FORMAT_TYPE_SOFT, INTEGERS[k].type, ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE);
        playing(buffer_of(sound));
        Sound out = render(sound.frames);
        double step = INTEGERS[k].step, bias = 0;
        for (int i = 0; i < 2 * sound.frames; i++) {
            double wanted = fmax(-1, fmin(1 - step, sound.samples[i]));
            // There is room for dither, which leaves the mean alone as rounding does and truncation does not.
            EXPECT_NEAR(out.samples[i], wanted, 1.5 * step + 1e-6);
            bias += (out.samples[i] - wanted) / (2 * sound.frames);
        }
        EXPECT_NEAR(bias, 0, 0.05 * step + 1e-7);
    }
}

TEST(an_idle_device_is_silent_in_every_type) {
    for (int k = 0; k < COUNT(INTEGERS); k++) {
        OPEN_LOOPBACK(ALC_FORMAT_TYPE_SOFT, INTEGERS[k].type, ALC_FORMAT_CHANNELS_SOFT, ALC_MONO_SOFT);
        ferral_only();
        EXPECT_EQ(peak(render(1001)), 0);
    }
}

TEST(the_limiter_is_on_for_integers_and_off_for_floats) {
    ALCint limiter = -1;
    OPEN_LOOPBACK(ALC_FORMAT_TYPE_SOFT, ALC_SHORT_SOFT);
    alcGetIntegerv(device, ALC_OUTPUT_LIMITER_SOFT, 1, &limiter);
    EXPECT_EQ(limiter, ALC_TRUE);
    OPEN_LOOPBACK();
    alcGetIntegerv(device, ALC_OUTPUT_LIMITER_SOFT, 1, &limiter);
    EXPECT_EQ(limiter, ALC_FALSE);
    place(looping(buffer_of(tone(1000, 3, 480, RATE))), 90, 1);
    EXPECT_NEAR(peak(settled()), 3, 0.001);
}

TEST(the_limiter_only_delays_a_sound_that_fits) {
    OPEN_LOOPBACK(ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE);
    ferral_only();
    Sound sound = noise(0.8, 9000, 2, RATE);
    playing(buffer16_of(sound));
    Sound out = render_in_blocks(10000, 441);
    int delay = onset(out, 0);
    EXPECT_BETWEEN(delay, 0, RATE / 200);
    EXPECT_BELOW(difference_db(slice(out, delay, 9000), sound), -90);
}

TEST(the_limiter_keeps_64_identical_sounds_clean_and_then_lets_go) {
    OPEN_LOOPBACK(ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE);
    ferral_only();
    ALuint buffer = buffer16_of(tone(400, 0.5, 4800, RATE)), sources[64];
    sources[0] = looping(buffer);
    double alone = level_db(settled());
    for (int i = 1; i < COUNT(sources); i++) sources[i] = looping(buffer);
    EXPECT_BELOW(peak(render(RATE)), 1);
    Sound out = settled();
    EXPECT_BETWEEN(peak(out), 0.7, 1);
    EXPECT_BELOW(thd_n_db(out, 400), -40);
    alSourceStopv(COUNT(sources) - 1, sources + 1);
    render(3 * RATE);
    EXPECT_NEAR(level_db(settled()), alone, 0.1);
}

TEST(mono_output_hears_every_direction_alike) {
    OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, ALC_MONO_SOFT);
    ALuint source = looping(buffer16_of(tone(1000, 0.5, 480, RATE)));
    for (int azimuth = 0; azimuth < 360; azimuth += 50) {
        place(source, azimuth, 1);
        EXPECT_NEAR(tone_db(settled(), 1000), db(0.5), 0.1);
    }
}
