// AL_FERRAL_scheduling, on a loopback device.
#include "ferral.h"

static const int BLOCKS[] = {64, 100, 128, 512, 4800};

// It loops a constant 0.5 on both speakers, so each frame of output shows its gain.
static ALuint level_source(void) {
    ALuint source = direct(buffer_of(steady(0.5f, 1000, 2)));
    alSourcei(source, AL_LOOPING, AL_TRUE);
    return source;
}

static double gain_at(Sound sound, int frame) { return 2 * sound.samples[2 * frame]; }

static void ramp(ALuint source, ALenum property, ALenum curve, float target, int start, int end) {
    alSourceRampFERRAL(source, property, curve, target, at_frame(start), at_frame(end));
}

TEST(start_and_stop_are_exact_to_the_frame) {
    const int stops[] = {129, 256, 511, 512, 513, 3001};
    for (int i = 0; i < COUNT(BLOCKS) * COUNT(stops); i++) {
        int block = BLOCKS[i % COUNT(BLOCKS)], stop = stops[i / COUNT(BLOCKS)];
        in_case("a stop at %d in blocks of %d", stop, block);
        OPEN_LOOPBACK();
        ALuint source = level_source();
        alSourcePlayAtTimeSOFT(source, at_frame(128));
        alSourceStopAtTimeFERRAL(source, at_frame(stop));
        EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_PLAYING);
        Sound out = render_in_blocks(4800, block);
        for (int frame = 0; frame < 4800; frame++) EXPECT_EQ(gain_at(out, frame), frame >= 128 && frame < stop);
        EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_STOPPED);
    }
}

TEST(the_state_changes_on_the_frame_of_the_stop) {
    OPEN_LOOPBACK();
    ALuint sources[] = {level_source(), level_source()};
    alSourcePlayv(2, sources);
    render(1000);
    alSourceStopAtTimevFERRAL(2, sources, at_frame(2000));
    render(999);
    EXPECT_EQ(source_int(sources[1], AL_SOURCE_STATE), AL_PLAYING);
    EXPECT_EQ(gain_at(render(1), 0), 2);
    EXPECT_EQ(source_int(sources[0], AL_SOURCE_STATE), AL_STOPPED);
    EXPECT_EQ(source_int(sources[1], AL_SOURCE_STATE), AL_STOPPED);
    EXPECT_EQ(peak(render(1000)), 0);
}

TEST(a_stop_can_be_moved_and_belongs_to_one_play) {
    OPEN_LOOPBACK();
    ALuint source = level_source();
    alSourceStopAtTimeFERRAL(source, at_frame(10));
    alSourcePlay(source);
    EXPECT_EQ(gain_at(render(100), 99), 1);
    alSourceStopAtTimeFERRAL(source, at_frame(200));
    alSourceStopAtTimeFERRAL(source, at_frame(600));
    Sound out = render(1000);
    EXPECT(gain_at(out, 499) == 1 && gain_at(out, 500) == 0);
    alSourcePlay(source);
    EXPECT_EQ(gain_at(render(1000), 999), 1);
    alSourceStopAtTimeFERRAL(source, 0);
    EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_STOPPED);
    EXPECT_BELOW(click_db(join(steady(0.5f, 500, 2), render(1000))), -55);
}

TEST(a_stop_before_the_start_plays_nothing) {
    OPEN_LOOPBACK();
    ALuint source = level_source();
    alSourcePlayAtTimeSOFT(source, at_frame(2000));
    alSourceStopAtTimeFERRAL(source, at_frame(1000));
    EXPECT_EQ(peak(render(4000)), 0);
    EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_STOPPED);
}

TEST(gain_follows_its_curve_frame_by_frame) {
    enum { LEAD = 1000, START = 300, END = 3300 };
    const float ends[][2] = {{1, 0}, {0, 1}, {0.25f, 1}, {0.8f, 0.1f}};
    for (int i = 0; i < 2 * COUNT(ends) * COUNT(BLOCKS); i++) {
        bool linear = i % 2;
        double from = ends[i / 2 % COUNT(ends)][0], to = ends[i / 2 % COUNT(ends)][1], least = 1e-4 * fmax(from, to);
        int block = BLOCKS[i / 2 / COUNT(ends)];
        in_case("%s from %g to %g in blocks of %d", linear ? "linear" : "exponential", from, to, block);
        OPEN_LOOPBACK();
        ALuint source = level_source();
        alSourcef(source, AL_GAIN, (float)from);
        alSourcePlay(source);
        render(LEAD);
        ramp(source, AL_GAIN, linear ? AL_RAMP_LINEAR_FERRAL : AL_RAMP_EXPONENTIAL_FERRAL, (float)to, LEAD + START, LEAD + END);
        Sound out = render_in_blocks(4800, block);
        for (int frame = 0; frame < 4800; frame++) {
            double share = fmin(1, fmax(0, (double)(frame - START) / (END - START)));
            double first = fmax(from, least), curved = first * pow(fmax(to, least) / first, share);
            EXPECT_NEAR(gain_at(out, frame), linear ? from + (to - from) * share : curved, 2e-4);
        }
        EXPECT_NEAR(gain_at(out, 4799), to, 1e-6);
    }
}

TEST(a_fade_in_starts_with_its_source) {
    OPEN_LOOPBACK();
    ALuint source = level_source();
    alSourcef(source, AL_GAIN, 0);
    ramp(source, AL_GAIN, AL_RAMP_LINEAR_FERRAL, 1, 700, 1700);
    alSourcePlayAtTimeSOFT(source, at_frame(700));
    Sound out = render(3000);
    for (int frame = 0; frame < 3000; frame++) EXPECT_NEAR(gain_at(out, frame), fmin(1, fmax(0, (frame - 700) / 1e3)), 1e-4);
}

TEST(a_crossfade_is_one_call) {
    OPEN_LOOPBACK();
    ALuint sources[2];
    for (int i = 0; i < 2; i++) sources[i] = direct(buffer_of(in_channel(steady(0.5f, RATE, 1), i, 2)));
    alSourcef(sources[1], AL_GAIN, 0);
    alSourcePlayv(2, sources);
    alSourceRampvFERRAL(2, sources, AL_GAIN, AL_RAMP_LINEAR_FERRAL, (float[]){0, 1}, at_frame(1000), at_frame(5000));
    Sound out = render(6000);
    for (int frame = 0; frame < 6000; frame++) EXPECT_NEAR(out.samples[2 * frame] + out.samples[2 * frame + 1], 0.5, 1e-4);
    EXPECT(gain_at(out, 999) == 1 && gain_at(out, 5000) == 0);
    EXPECT_NEAR(gain_at(out, 2000), 0.75, 1e-4);
}

TEST(a_getter_gives_the_value_in_force_and_a_setter_cancels) {
    OPEN_LOOPBACK();
    ALuint source = level_source();
    alSourcePlay(source);
    ramp(source, AL_GAIN, AL_RAMP_LINEAR_FERRAL, 0, 0, 9600);
    ramp(source, AL_PITCH, AL_RAMP_EXPONENTIAL_FERRAL, 4, 0, 9600);
    EXPECT_EQ(source_float(source, AL_GAIN), 1);
    Sound before = render(4800);
    EXPECT_NEAR(source_float(source, AL_GAIN), 0.5, 1e-6);
    EXPECT_NEAR(source_float(source, AL_PITCH), 2, 1e-5);
    alSourcef(source, AL_GAIN, 0.8f);
    Sound after = render(9600);
    EXPECT_BELOW(click_db(join(before, after)), -60);
    EXPECT_NEAR(gain_at(after, 9599), 0.8, 1e-3);
    EXPECT_EQ(source_float(source, AL_GAIN), 0.8f);
    EXPECT_EQ(source_float(source, AL_PITCH), 4);
}

TEST(a_new_ramp_goes_on_from_where_the_old_one_is) {
    OPEN_LOOPBACK();
    ALuint source = level_source();
    alSourcePlay(source);
    ramp(source, AL_GAIN, AL_RAMP_LINEAR_FERRAL, 0, 0, 4000);
    render(3000);
    ramp(source, AL_GAIN, AL_RAMP_LINEAR_FERRAL, 0.75f, 0, 5000);
    Sound out = render(3000);
    for (int frame = 0; frame < 3000; frame++) EXPECT_NEAR(gain_at(out, frame), fmin(0.75, 0.25 + frame / 4e3), 2e-4);
}

TEST(a_ramp_goes_on_while_its_source_moves_and_its_end_is_kept) {
    OPEN_LOOPBACK();
    ALuint source = level_source();
    alSourcePlay(source);
    ramp(source, AL_GAIN, AL_RAMP_LINEAR_FERRAL, 0.5f, 0, 2000);
    for (int frame = 0; frame < 4000; frame += 200) {
        alSource3f(source, AL_POSITION, (float)frame, 0, 0);
        if (frame % 600 == 0) alSourcef(source, AL_ROLLOFF_FACTOR, (float)frame);
        EXPECT_NEAR(gain_at(render(200), 0), fmax(0.5, 1 - frame / 4e3), 2e-4);
    }
}

TEST(pitch_follows_its_curve) {
    for (int linear = 0; linear < 2; linear++) {
        OPEN_LOOPBACK();
        ALuint source = playing(buffer_of(tone(500, 0.5, 4 * RATE, RATE)));
        ramp(source, AL_PITCH, linear ? AL_RAMP_LINEAR_FERRAL : AL_RAMP_EXPONENTIAL_FERRAL, 2, 4800, 4800 + RATE);
        EXPECT_NEAR(frequency(render(4800)), 500, 0.01);
        Sound sweep = render(RATE);
        EXPECT_NEAR(frequency(slice(sweep, RATE / 2 - 480, 960)), linear ? 750 : 500 * M_SQRT2, 2);
        EXPECT_BELOW(click_db(sweep), -60);
        EXPECT_NEAR(source_int(source, AL_SAMPLE_OFFSET), 4800 + RATE * (linear ? 1.5 : 1 / M_LN2), 2);
        EXPECT_NEAR(frequency(render(4800)), 1000, 0.01);
    }
}

TEST(bad_calls_are_refused_and_change_nothing) {
    OPEN_LOOPBACK();
    ALuint source = level_source(), pair[] = {source, 999};
    alSourcePlay(source);
    REFUSED(alSourceStopAtTimeFERRAL(source, -1), AL_INVALID_VALUE);
    REFUSED(alSourceStopAtTimevFERRAL(2, pair, 0), AL_INVALID_NAME);
    REFUSED(ramp(source, AL_MAX_GAIN, AL_RAMP_LINEAR_FERRAL, 0, 0, 10), AL_INVALID_ENUM);
    REFUSED(ramp(source, AL_GAIN, AL_GAIN, 0, 0, 10), AL_INVALID_ENUM);
    REFUSED(ramp(source, AL_GAIN, AL_RAMP_LINEAR_FERRAL, -1, 0, 10), AL_INVALID_VALUE);
    REFUSED(ramp(source, AL_GAIN, AL_RAMP_LINEAR_FERRAL, NAN, 0, 10), AL_INVALID_VALUE);
    REFUSED(ramp(source, AL_GAIN, AL_RAMP_LINEAR_FERRAL, 0, 10, 5), AL_INVALID_VALUE);
    REFUSED(alSourceRampvFERRAL(2, pair, AL_GAIN, AL_RAMP_LINEAR_FERRAL, (float[]){0, 0}, 0, 0), AL_INVALID_NAME);
    REFUSED(alSourceRampvFERRAL(1, pair, AL_GAIN, AL_RAMP_LINEAR_FERRAL, NULL, 0, 0), AL_INVALID_VALUE);
    EXPECT_EQ(gain_at(settled(), 0), 1);
}

TEST(extreme_ramps_stay_finite) {
    const float targets[] = {0, 1e-38f, 3e38f, 1};
    OPEN_LOOPBACK();
    ALuint source = level_source();
    alSourcef(source, AL_MAX_GAIN, 3e38f);
    alSourcePlay(source);
    for (int i = 0; i < 256; i++) {
        ALint64SOFT start = at_frame(100 * i), lengths[] = {0, at_frame(50), at_frame(150), INT64_MAX - start};
        alSourceRampFERRAL(source, i & 128 ? AL_PITCH : AL_GAIN, AL_RAMP_LINEAR_FERRAL + (i >> 6 & 1),
                           targets[(int)(4 * uniform()) % 4], start, start + lengths[i % 4]);
        render(100);
    }
    alSourcef(source, AL_GAIN, 1);
    alSourcef(source, AL_PITCH, 1);
    EXPECT_NEAR(gain_at(settled(), 0), 1, 1e-3);
}
