// B-format and UHJ, in buffers and as output.
#include "directions.h"

static void open_bformat(int order, ALCenum layout, ALCenum scaling) {
    OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, ALC_BFORMAT3D_SOFT, ALC_AMBISONIC_ORDER_SOFT, order,
                  ALC_AMBISONIC_LAYOUT_SOFT, layout, ALC_AMBISONIC_SCALING_SOFT, scaling);
}

// A channel's gain, negative if it is in opposite phase to the first.
static double weight_of(Sound heard, int index) {
    return gain_of(heard, index) * cos(radians(lead(heard, index, 1000)));
}

static void expect_direction(Sound heard, double azimuth, double elevation, double tolerance) {
    double wanted[16];
    harmonics(azimuth, elevation, wanted);
    for (int c = 0; c < heard.channels; c++) {
        in_case("azimuth %g, elevation %g, channel %d", azimuth, elevation, c);
        EXPECT_NEAR(weight_of(heard, c), wanted[c], tolerance);
    }
}

// Gerzon's UHJ encoding of a `probe`: left, right, T and Q.
static Sound uhj_of(double azimuth, double elevation, int channels) {
    double field[16];
    harmonics(azimuth, elevation, field);
    double x = M_SQRT2 * field[3], y = M_SQRT2 * field[1], sum = 0.9397 + 0.1856 * x, depth = -0.3420 + 0.5099 * x;
    double plain[] = {(sum + 0.6555 * y) / 2, (sum - 0.6555 * y) / 2, -0.7071 * y, 0.9772 * M_SQRT2 * field[2]};
    double shifted[] = {depth / 2, -depth / 2, -0.1432 + 0.6512 * x, 0};
    Sound sound = silence(RATE / 10, channels, RATE);
    for (int i = 0; i < sound.frames * channels; i++) {
        double angle = 2 * M_PI * 1000 * (i / channels) / RATE;
        sound.samples[i] = (float)(0.5 * (plain[i % channels] * sin(angle) + shifted[i % channels] * cos(angle)));
    }
    return sound;
}

static ALuint uhj_source(Sound sound) {
    static const ALenum formats[] = {AL_FORMAT_UHJ2CHN_FLOAT32_SOFT, AL_FORMAT_UHJ3CHN_FLOAT32_SOFT,
                                     AL_FORMAT_UHJ4CHN_FLOAT32_SOFT};
    return source_of(buffer_from(formats[sound.channels - 2], sound.samples, sound.frames * sound.channels * 4, RATE));
}

TEST(output_encodes_a_source_up_to_the_third_order) {
    for (int order = 1; order <= 3; order++) {
        open_bformat(order, ALC_ACN_SOFT, ALC_SN3D_SOFT);
        ALuint source = source_of(buffer_of(probe(1000)));
        for (int k = 0; k < 4; k++) {
            aim(source, 25 + 100 * k, 50 - 35 * k);
            expect_direction(heard_once(source), 25 + 100 * k, 50 - 35 * k, 0.002);
        }
    }
}

TEST(fuma_output_has_its_own_order_and_peaks_at_one) {
    open_bformat(3, ALC_FUMA_SOFT, ALC_FUMA_SOFT);
    ALuint source = source_of(buffer_of(probe(1000)));
    // Where each of X Y Z, R S T U V, and K L M N O P Q is at its greatest.
    static const double peaks[15][2] = {
        {0, 0},  {-90, 0},   {0, 90},
        {0, 90}, {0, 45},    {-90, 45},    {0, 0},     {-45, 0},
        {0, 90}, {0, 58.91}, {-90, 58.91}, {0, 35.26}, {-45, 35.26}, {0, 0}, {-30, 0},
    };
    for (int c = 1; c < 16; c++) {
        in_case("channel %d", c);
        aim(source, peaks[c - 1][0], peaks[c - 1][1]);
        Sound heard = heard_once(source);
        EXPECT_NEAR(weight_of(heard, 0), M_SQRT1_2, 0.002);
        EXPECT_NEAR(weight_of(heard, c), 1, 0.002);
    }
}

TEST(a_field_turns_with_the_source_and_against_the_listener) {
    open_bformat(3, ALC_ACN_SOFT, ALC_SN3D_SOFT);
    ALuint source = field_source(1000, 3, 20, 30);
    expect_direction(heard_once(source), 20, 30, 0.002);
    alSourcefv(source, AL_ORIENTATION, (ALfloat[]){3, 0, 0, 0, 2, 0});
    expect_direction(heard_once(source), 110, 30, 0.002);
    alListenerfv(AL_ORIENTATION, (ALfloat[]){-1, 0, -1, 0, 1, 0});
    expect_direction(heard_once(source), 155, 30, 0.002);
    alSourcei(source, AL_SOURCE_RELATIVE, AL_TRUE);
    expect_direction(heard_once(source), 110, 30, 0.002);
    alSourcefv(source, AL_ORIENTATION, (ALfloat[]){0, 0, -1, 0, -1, 0});
    expect_direction(heard_once(source), -20, -30, 0.002);
}

// B-format, UHJ, and stereo that is widened into a field.
static ALuint some_field(int kind) {
    if (kind == 0) return field_source(1000, 1, 20, 30);
    if (kind == 1) return uhj_source(uhj_of(20, 0, 3));
    ALuint stereo = source_of(buffer_of(weighted(probe(1000), (double[]){1, 0}, 2)));
    alSourcei(stereo, AL_STEREO_MODE_SOFT, AL_SUPER_STEREO_SOFT);
    return stereo;
}

TEST(a_field_that_is_playing_turns_as_a_new_one_would) {
    for (int kind = 0; kind < 3; kind++) {
        in_case("kind %d", kind);
        open_bformat(1, ALC_ACN_SOFT, ALC_SN3D_SOFT);
        ALuint source = some_field(kind);
        alSourcei(source, AL_LOOPING, AL_TRUE);
        alSourcePlay(source);
        Sound before = settled();
        alListenerfv(AL_ORIENTATION, (ALfloat[]){-1, 0, 0, 0, 1, 0});
        Sound turned = settled(), again = heard_once(source);
        EXPECT_ABOVE(fabs(weight_of(turned, 1) - weight_of(before, 1)), 0.05);
        for (int c = 0; c < 4; c++) EXPECT_NEAR(weight_of(turned, c), weight_of(again, c), 0.01);
    }
}

TEST(a_flat_field_lies_on_the_horizon_in_either_layout) {
    open_bformat(3, ALC_ACN_SOFT, ALC_SN3D_SOFT);
    double a = radians(-50), acn[16];
    harmonics(50, 0, acn);
    const double weights[2][7] = {{M_SQRT1_2, cos(a), sin(a), cos(2 * a), sin(2 * a), cos(3 * a), sin(3 * a)},
                                  {acn[0], acn[1], acn[3], acn[4], acn[8], acn[9], acn[15]}};
    for (int k = 0; k < 2; k++) {
        Sound sound = weighted(probe(1000), weights[k], 7);
        ALenum layout = k ? AL_ACN_SOFT : AL_FUMA_SOFT, scaling = k ? AL_SN3D_SOFT : AL_FUMA_SOFT;
        ALuint buffer = field_buffer(sound, AL_FORMAT_BFORMAT2D_FLOAT32, 3, layout, scaling);
        expect_direction(heard_once(source_of(buffer)), 50, 0, 0.01);
    }
}

TEST(orders_past_the_third_play_as_the_third) {
    open_bformat(3, ALC_ACN_SOFT, ALC_SN3D_SOFT);
    ferral_only();
    double weights[36];
    for (int c = 16; c < 36; c++) weights[c] = 0.5;
    harmonics(-70, 10, weights);
    Sound sound = weighted(probe(1000), weights, 36);
    ALuint buffer = field_buffer(sound, AL_FORMAT_BFORMAT3D_FLOAT32, 5, AL_ACN_SOFT, AL_SN3D_SOFT);
    expect_direction(heard_once(source_of(buffer)), -70, 10, 0.002);
}

TEST(a_spatialised_field_shrinks_to_its_position) {
    open_bformat(1, ALC_ACN_SOFT, ALC_SN3D_SOFT);
    ALuint source = field_source(1000, 1, -120, 0);
    alSourcei(source, AL_SOURCE_SPATIALIZE_SOFT, AL_TRUE);
    aim(source, 60, 20);
    expect_direction(heard_once(source), 60, 20, 0.002);
    alSourcef(source, AL_SOURCE_RADIUS, 1000);
    expect_direction(heard_once(source), -120, 0, 0.002);
}

TEST(a_field_is_decoded_to_speakers) {
    OPEN_LOOPBACK();
    Sound heard = heard_once(field_source(1000, 1, 30, 0));
    EXPECT_NEAR(gain_of(heard, 0), 0.333, 0.005);
    EXPECT_NEAR(gain_of(heard, 1), 0.833, 0.005);
    OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, ALC_7POINT1_SOFT);
    for (int order = 1; order <= 3; order++) {
        in_case("order %d", order);
        heard = heard_once(field_source(1000, order, -150, 0));
        for (int c = 0; c < 8; c++) EXPECT(c == 4 || gain_of(heard, c) < gain_of(heard, 4));
        EXPECT_NEAR(total_db(heard), 0, 1.5);
    }
}

TEST(four_channel_uhj_gives_back_the_whole_field) {
    open_bformat(1, ALC_ACN_SOFT, ALC_SN3D_SOFT);
    ferral_only();
    for (int azimuth = 10; azimuth < 360; azimuth += 70) {
        expect_direction(heard_once(uhj_source(uhj_of(azimuth, 25, 4))), azimuth, 25, 0.005);
        expect_direction(heard_once(uhj_source(uhj_of(azimuth, 0, 3))), azimuth, 0, 0.005);
    }
}

TEST(uhj_output_follows_the_encoding_equations) {
    OPEN_LOOPBACK(ALC_OUTPUT_MODE_SOFT, ALC_STEREO_UHJ_SOFT);
    EXPECT_EQ(device_value(ALC_OUTPUT_MODE_SOFT), ALC_STEREO_UHJ_SOFT);
    ferral_only();
    ALuint point = source_of(buffer_of(probe(1000)));
    for (int azimuth = 10; azimuth < 360; azimuth += 55) {
        Sound wanted = uhj_of(azimuth, 0, 2);
        aim(point, azimuth, 0);
        for (int k = 0; k < 2; k++) {
            in_case("%s at %d", k ? "a UHJ buffer" : "a source", azimuth);
            Sound heard = heard_once(k ? uhj_source(wanted) : point);
            EXPECT_NEAR(gain_of(heard, 0), gain_of(wanted, 0), 0.02);
            EXPECT_NEAR(gain_of(heard, 1), gain_of(wanted, 1), 0.02);
            EXPECT_NEAR(remainder(lead(heard, 1, 1000) - lead(wanted, 1, 1000), 360), 0, 3);
        }
    }
}

TEST(super_stereo_spreads_the_sides_by_its_width) {
    open_bformat(1, ALC_ACN_SOFT, ALC_SN3D_SOFT);
    ALuint left = source_of(buffer_of(in_channel(probe(1000), 0, 2)));
    alSourcei(left, AL_STEREO_MODE_SOFT, AL_SUPER_STEREO_SOFT);
    static const double cases[][2] = {{0, 0.152}, {0.3, 0.388}, {0.7, 0.847}, {1, 0.847}};
    for (int k = 0; k < COUNT(cases); k++) {
        in_case("width %g", cases[k][0]);
        alSourcef(left, AL_SUPER_STEREO_WIDTH_SOFT, (float)cases[k][0]);
        Sound heard = heard_once(left);
        EXPECT_NEAR(gain_of(heard, 1), cases[k][1], 0.02);
        EXPECT_ABOVE(weight_of(heard, 1), -0.03);
    }
}
