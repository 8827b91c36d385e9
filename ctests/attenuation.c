// How loud a source is, and where: gains, distance models, the cone and the stereo pan.
#include "harness/harness.h"

static ALuint humming(void) {
    OPEN_LOOPBACK();
    ALuint source = looping(buffer16_of(tone(1000, 0.25, 4800, RATE)));
    place(source, 0, 1);
    return source;
}

static double gain_since(double level) { return pow(10, (level_db(settled()) - level) / 20); }

TEST(each_distance_model_follows_its_formula) {
    ALuint source = humming();
    alSourcef(source, AL_MAX_GAIN, 10);
    double unit = level_db(settled()), reference = 2, farthest = 20, rolloff = 0.8;
    alSourcef(source, AL_REFERENCE_DISTANCE, (float)reference);
    alSourcef(source, AL_MAX_DISTANCE, (float)farthest);
    alSourcef(source, AL_ROLLOFF_FACTOR, (float)rolloff);
    const double distances[] = {1, 2, 7.5, 20, 23};
    for (int i = 0; i < COUNT(distances); i++) {
        double d = distances[i], clamped = fmin(fmax(d, reference), farthest);
        const struct { ALenum model; double gain; } laws[] = {
            {AL_NONE, 1},
            {AL_INVERSE_DISTANCE, reference / (reference + rolloff * (d - reference))},
            {AL_INVERSE_DISTANCE_CLAMPED, reference / (reference + rolloff * (clamped - reference))},
            {AL_LINEAR_DISTANCE, 1 - rolloff * (d - reference) / (farthest - reference)},
            {AL_LINEAR_DISTANCE_CLAMPED, 1 - rolloff * (clamped - reference) / (farthest - reference)},
            {AL_EXPONENT_DISTANCE, pow(d / reference, -rolloff)},
            {AL_EXPONENT_DISTANCE_CLAMPED, pow(clamped / reference, -rolloff)},
        };
        place(source, 0, d);
        for (int k = 0; k < COUNT(laws); k++) {
            in_case("model %#x at %g", laws[k].model, d);
            alDistanceModel(laws[k].model);
            EXPECT_NEAR(gain_since(unit), laws[k].gain, 0.001);
        }
    }
}

TEST(a_formula_that_would_divide_by_zero_does_not_attenuate) {
    ALuint source = humming();
    double unit = level_db(settled());
    place(source, 0, 9);
    alSourcef(source, AL_REFERENCE_DISTANCE, 0);
    const ALenum ratios[] = {AL_INVERSE_DISTANCE, AL_EXPONENT_DISTANCE};
    for (int i = 0; i < COUNT(ratios); i++) {
        alDistanceModel(ratios[i]);
        EXPECT_NEAR(gain_since(unit), 1, 0.001);
    }
    alDistanceModel(AL_LINEAR_DISTANCE);
    alSourcef(source, AL_REFERENCE_DISTANCE, 3);
    alSourcef(source, AL_MAX_DISTANCE, 3);
    EXPECT_NEAR(gain_since(unit), 1, 0.001);
}

TEST(gain_is_clamped_before_the_listener_gain) {
    ALuint source = humming();
    double unit = level_db(settled());
    alSourcef(source, AL_GAIN, 3);
    EXPECT_NEAR(gain_since(unit), 1, 0.001);
    alSourcef(source, AL_MAX_GAIN, 2);
    EXPECT_NEAR(gain_since(unit), 2, 0.001);
    place(source, 0, 100);
    EXPECT_NEAR(gain_since(unit), 0.03, 0.001);
    alSourcef(source, AL_MIN_GAIN, 0.25f);
    EXPECT_NEAR(gain_since(unit), 0.25, 0.001);
    alListenerf(AL_GAIN, 0.5f);
    EXPECT_NEAR(gain_since(unit), 0.125, 0.001);
}

TEST(the_cone_blends_between_its_angles) {
    ALuint source = humming();
    double unit = level_db(settled());
    alSourcef(source, AL_CONE_INNER_ANGLE, 60);
    alSourcef(source, AL_CONE_OUTER_ANGLE, 220);
    alSourcef(source, AL_CONE_OUTER_GAIN, 0.2f);
    EXPECT_NEAR(gain_since(unit), 1, 0.001);
    const struct { double off_axis, gain; } cases[] = {{0, 1}, {29, 1}, {50, 0.8}, {90, 0.4}, {111, 0.2}, {180, 0.2}};
    for (int i = 0; i < COUNT(cases); i++) {
        in_case("%g degrees off axis", cases[i].off_axis);
        double angle = cases[i].off_axis * M_PI / 180;
        alSource3f(source, AL_DIRECTION, (float)(5 * sin(angle)), 0, (float)(5 * cos(angle)));
        EXPECT_NEAR(gain_since(unit), cases[i].gain, 0.002);
    }
}

static void expect_pan(double left, double right) {
    Sound out = settled();
    EXPECT_NEAR(peak(channel(out, 0)) / 0.25, left, 0.005);
    EXPECT_NEAR(peak(channel(out, 1)) / 0.25, right, 0.005);
}

TEST(the_stereo_pan_has_the_levels_that_games_were_mixed_with) {
    ALuint source = humming();
    const struct { double azimuth, near, far; } pans[] = {
        {0, 0.596, 0.596}, {30, 0.921, 0.214}, {60, 1, 0}, {90, 1, 0}, {180, 0.404, 0.404}};
    for (int i = 0; i < COUNT(pans); i++) {
        in_case("azimuth %g", pans[i].azimuth);
        place(source, pans[i].azimuth, 1);
        expect_pan(pans[i].far, pans[i].near);
        place(source, -pans[i].azimuth, 1);
        expect_pan(pans[i].near, pans[i].far);
    }
    in_case("at the listener");
    place(source, 0, 0);
    expect_pan(0.596, 0.596);
}

TEST(the_listener_moves_and_turns_all_but_relative_sources) {
    ALuint source = humming();
    alListener3f(AL_POSITION, 0, 0, -3);
    alListenerfv(AL_ORIENTATION, (ALfloat[]){2, 0, 0, 0, 3, 0});
    expect_pan(0, 0.5);
    alSourcei(source, AL_SOURCE_RELATIVE, AL_TRUE);
    expect_pan(0.596, 0.596);
}

TEST(a_stereo_buffer_is_not_positioned) {
    OPEN_LOOPBACK();
    Sound music = noise(0.5, 4800, 2, RATE);
    ALuint source = playing(buffer16_of(music));
    place(source, 90, 50);
    alSource3f(source, AL_VELOCITY, 100, 0, 0);
    EXPECT_BELOW(difference_db(render(4800), music), -90);
}

TEST(extreme_but_finite_values_give_finite_sound) {
    ALuint source = humming();
    ferral_only();
    double unit = level_db(settled());
    const ALenum vectors[] = {AL_POSITION, AL_VELOCITY, AL_DIRECTION};
    const ALenum scalars[] = {AL_GAIN, AL_MAX_GAIN, AL_REFERENCE_DISTANCE, AL_ROLLOFF_FACTOR, AL_PITCH};
    const float values[] = {3e38f, 1e-38f, 1e19f, 0, 1};
    for (int turn = 0; turn < 400; turn++) {
        float value = values[(int)(uniform() * COUNT(values))];
        alDistanceModel(AL_INVERSE_DISTANCE + turn % 6);
        if (uniform() < 0.5) alSource3f(source, vectors[(int)(uniform() * COUNT(vectors))], value, -value, value);
        else alSourcef(source, scalars[(int)(uniform() * COUNT(scalars))], value);
        render(100);
    }
    for (int i = 0; i < COUNT(vectors); i++) alSource3f(source, vectors[i], 0, 0, 0);
    for (int i = 0; i < COUNT(scalars); i++) alSourcef(source, scalars[i], 1);
    alDistanceModel(AL_INVERSE_DISTANCE_CLAMPED);
    EXPECT_NEAR(gain_since(unit), 1, 0.001);
}
