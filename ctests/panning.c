// Where sources and the channels of buffers are heard on speakers.
#include "directions.h"

#ifndef AL_PAN_SOFT
#define AL_PANNING_ENABLED_SOFT 0x19EC
#define AL_PAN_SOFT 0x19ED
#endif

#define EXPECT_PAIR(source, left, right) \
    do { \
        Sound pair = heard_once(source); \
        EXPECT_NEAR(gain_of(pair, 0), left, 0.005); \
        EXPECT_NEAR(gain_of(pair, 1), right, 0.005); \
    } while (0)

enum { LFE = 999 };

static const struct {
    ALCenum name;
    int channels, azimuths[8];
    double level_db;
} SURROUND[] = {
    {ALC_QUAD_SOFT, 4, {-45, 45, -135, 135}, 0},
    {ALC_5POINT1_SOFT, 6, {-30, 30, 0, LFE, -110, 110}, 0},
    {ALC_6POINT1_SOFT, 7, {-30, 30, 0, LFE, 180, -90, 90}, -2.3},
    {ALC_7POINT1_SOFT, 8, {-30, 30, 0, LFE, -150, 150, -90, 90}, 0},
};

static ALuint one_channel(int index, int channels) {
    return source_of(buffer_of(in_channel(probe(1000), index, channels)));
}

TEST(a_mono_source_follows_the_stereo_pan_law) {
    // Azimuth, elevation, left and right.
    static const double cases[][4] = {
        {0, 0, 0.596, 0.596},   {30, 0, 0.214, 0.921},  {-60, 0, 1, 0},         {90, 0, 0, 1},
        {135, 0, 0.079, 0.786}, {180, 0, 0.404, 0.404}, {20, 40, 0.372, 0.755}, {0, 90, 0.5, 0.5},
    };
    OPEN_LOOPBACK();
    ALuint source = one_channel(0, 1);
    EXPECT_PAIR(source, 0.596, 0.596);
    for (int k = 0; k < COUNT(cases); k++) {
        in_case("azimuth %g, elevation %g", cases[k][0], cases[k][1]);
        aim(source, cases[k][0], cases[k][1]);
        EXPECT_PAIR(source, cases[k][2], cases[k][3]);
    }
}

TEST(a_radius_spreads_a_source_round_the_listener) {
    OPEN_LOOPBACK();
    ALuint source = one_channel(0, 1);
    alSourcef(source, AL_SOURCE_RADIUS, 2);
    EXPECT_PAIR(source, 0.707, 0.707);
    aim(source, 20, 0);
    EXPECT_PAIR(source, 0.629, 0.726);
    alSourcef(source, AL_SOURCE_RADIUS, 0.8f);
    EXPECT_PAIR(source, 0.417, 0.872);
    alSourcei(source, AL_SOURCE_SPATIALIZE_SOFT, AL_FALSE);
    EXPECT_PAIR(source, 0.596, 0.596);
}

TEST(stereo_channels_keep_their_sides_until_they_are_moved) {
    OPEN_LOOPBACK();
    ALuint left = one_channel(0, 2);
    place(left, 20, 1);
    EXPECT_PAIR(left, 1, 0);
    alSourcefv(left, AL_STEREO_ANGLES, (ALfloat[]){(float)radians(-120), 0});
    EXPECT_PAIR(left, 0.019, 0.885);
    alSourcefv(left, AL_STEREO_ANGLES, (ALfloat[]){(float)radians(30), 0});
    alSourcei(left, AL_SOURCE_SPATIALIZE_SOFT, AL_TRUE);
    EXPECT_PAIR(left, 0.115, 0.981);
    alSourcef(left, AL_SOURCE_RADIUS, 2);
    EXPECT_PAIR(left, 0.962, 0.149);
}

TEST(source_panning_is_a_balance_control) {
    OPEN_LOOPBACK();
    ALuint mono = one_channel(0, 1), centre = one_channel(2, 6);
    for (int k = 0; k < 2; k++) {
        alSourcei(k ? mono : centre, AL_PANNING_ENABLED_SOFT, AL_TRUE);
        alSourcef(k ? mono : centre, AL_PAN_SOFT, 0.4f);
    }
    place(mono, -90, 5);
    EXPECT_PAIR(mono, 0.6, 1);
    EXPECT_PAIR(centre, 0.357, 0.357);
}

TEST(surround_channels_fold_to_stereo) {
    static const double folded[6][2] = {{1, 0}, {0, 1}, {0.596, 0.596}, {0, 0}, {0.937, 0}, {0, 0.937}};
    static const double remixed[6][2] = {{1, 0}, {0, 1}, {0.707, 0.707}, {0, 0}, {0.707, 0}, {0, 0.707}};
    OPEN_LOOPBACK();
    for (int c = 0; c < 6; c++) {
        in_case("channel %d", c);
        ALuint source = one_channel(c, 6);
        EXPECT_PAIR(source, folded[c][0], folded[c][1]);
        alSourcei(source, AL_DIRECT_CHANNELS_SOFT, AL_REMIX_UNMATCHED_SOFT);
        EXPECT_PAIR(source, remixed[c][0], remixed[c][1]);
        alSourcei(source, AL_DIRECT_CHANNELS_SOFT, AL_DROP_UNMATCHED_SOFT);
        EXPECT_PAIR(source, c == 0, c == 1);
    }
}

TEST(mono_output_has_every_direction_at_full_level) {
    OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, ALC_MONO_SOFT);
    ALuint source = one_channel(0, 1);
    aim(source, 140, 30);
    EXPECT_NEAR(total_db(heard_once(source)), 0, 0.01);
    EXPECT_NEAR(total_db(heard_once(one_channel(1, 2))), 0, 0.01);
}

TEST(surround_points_at_the_source_with_even_power_and_no_lfe) {
    for (int k = 0; k < COUNT(SURROUND); k++) {
        OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, SURROUND[k].name);
        ferral_only();
        ALuint source = one_channel(0, 1);
        for (int azimuth = -175; azimuth <= 180; azimuth += 25) {
            in_case("%d channels, azimuth %d", SURROUND[k].channels, azimuth);
            aim(source, azimuth, 0);
            Sound heard = heard_once(source);
            double across = 0, along = 0;
            for (int c = 0; c < heard.channels; c++) {
                double power = pow(gain_of(heard, c), 2), off = radians(SURROUND[k].azimuths[c] - azimuth);
                if (SURROUND[k].azimuths[c] == LFE) EXPECT_EQ(peak(channel(heard, c)), 0);
                across += power * sin(off), along += power * cos(off);
            }
            EXPECT_NEAR(atan2(across, along), 0, radians(0.5));
            EXPECT_NEAR(total_db(heard), SURROUND[k].level_db, 0.05);
        }
        aim(source, 0, 90);
        Sound overhead = heard_once(source);
        EXPECT_NEAR(total_db(overhead), SURROUND[k].level_db - 3, 0.05);
        EXPECT_NEAR(gain_of(overhead, 0), gain_of(overhead, overhead.channels - 1), 0.001);
    }
}

TEST(each_channel_of_a_surround_buffer_has_its_own_speaker) {
    for (int k = 0; k < COUNT(SURROUND); k++) {
        OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, SURROUND[k].name);
        ferral_only();
        for (int c = 0; c < SURROUND[k].channels; c++) {
            in_case("channel %d of %d", c, SURROUND[k].channels);
            Sound heard = heard_once(one_channel(c, SURROUND[k].channels));
            EXPECT_NEAR(db(gain_of(heard, c)), SURROUND[k].level_db, 0.05);
            EXPECT_NEAR(total_db(heard), SURROUND[k].level_db, 0.05);
        }
    }
}

// The levels are OpenAL Soft's, at 1 kHz.
TEST(stereo_on_surround_is_as_loud_as_games_were_mixed_for) {
    const double alike_db[] = {5.2, 4.4, 2, 4.5};
    for (int k = 0; k < COUNT(SURROUND); k++) {
        in_case("%d channels", SURROUND[k].channels);
        OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, SURROUND[k].name);
        ferral_only();
        EXPECT_NEAR(total_db(heard_once(source_of(buffer_of(weighted(probe(1000), (double[]){1, 1}, 2))))), alike_db[k], 0.2);
        for (int side = 0; side < 2; side++) {
            Sound heard = heard_once(one_channel(side, 2));
            EXPECT_NEAR(total_db(heard), SURROUND[k].level_db, 0.05);
            EXPECT_BELOW(db(gain_of(heard, !side) / gain_of(heard, side)), k ? -13 : -8);
        }
    }
}

TEST(a_source_crosses_speakers_without_a_click) {
    OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, ALC_7POINT1_SOFT);
    ALuint source = looping(buffer_of(probe(200)));
    Sound heard = settled();
    for (int step = 0; step < 60; step++) {
        aim(source, 7 * step, 1.5 * step);
        heard = join(heard, render(480));
    }
    EXPECT_BELOW(click_db(heard), -55);
}
