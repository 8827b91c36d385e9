// AL_FERRAL_voices: how groups change over time, by ramps, ducking and pauses.
#include "groups.h"

static const int BLOCKS[] = {64, 100, 512, 4800};

static double group_gain(ALuint group) {
    ALfloat value = -1;
    alGetGroupfFERRAL(group, AL_GAIN, &value);
    return value;
}

// ---- Ramps

TEST(gain_follows_its_curves_frame_by_frame) {
    const ALenum curves[] = {AL_RAMP_LINEAR_FERRAL, AL_RAMP_EXPONENTIAL_FERRAL, AL_RAMP_EQUAL_POWER_FERRAL};
    for (int i = 0; i < COUNT(curves) * COUNT(BLOCKS); i++) {
        ALenum curve = curves[i % COUNT(curves)];
        int block = BLOCKS[i / COUNT(curves)];
        in_case("curve %#x in blocks of %d", curve, block);
        OPEN_LOOPBACK();
        // The left speaker has a source's own ramps, and the right one the same on a group.
        ALuint master = group_in(0), alone = level_source(0, 0);
        alSourcePlayv(2, (ALuint[]){alone, level_source(group_in(master), 1)});
        render(1000);
        const struct { float target; int start, end; } ramps[] = {
            {0.1f, 1300, 4300}, {0.9f, 4300, 9000}, {0.5f, 9500, 9500}, {0, 10001, 14000},
        };
        for (int r = 0; r < COUNT(ramps); r++) {
            ramp_group(master, curve, ramps[r].target, ramps[r].start, ramps[r].end);
            alSourceRampFERRAL(alone, AL_GAIN, curve, ramps[r].target, at_frame(ramps[r].start), at_frame(ramps[r].end));
        }
        Sound out = render_in_blocks(14400, block);
        double tolerance = curve == AL_RAMP_LINEAR_FERRAL ? 2e-4 : 2e-3;
        for (int frame = 0; frame < out.frames; frame++) EXPECT_NEAR(2 * out.samples[2 * frame + 1], gain_at(out, frame), tolerance);
        EXPECT_EQ(peak(slice(out, 13001, 1399)), 0);
    }
}

TEST(a_sound_that_starts_or_moves_in_a_fade_follows_it) {
    for (int i = 0; i < COUNT(BLOCKS); i++) {
        in_case("blocks of %d", BLOCKS[i]);
        OPEN_LOOPBACK();
        ALuint group = group_in(0), source = level_source(group, 0);
        alGroupfFERRAL(group, AL_GAIN, 0);
        ramp_group(group, AL_RAMP_LINEAR_FERRAL, 1, 0, RATE);
        alSourcePlayAtTimeSOFT(source, at_frame(7001));
        for (int now = 0; now < RATE / 2; now += BLOCKS[i]) {
            alListenerf(AL_METERS_PER_UNIT, (float)now + 1);
            EXPECT_NEAR(group_gain(group), (double)now / RATE, 1e-5);
            Sound out = render(BLOCKS[i]);
            for (int frame = 0; frame < out.frames; frame++) {
                EXPECT_NEAR(gain_at(out, frame), now + frame < 7001 ? 0 : (double)(now + frame) / RATE, 2e-4);
            }
        }
        alGroupfFERRAL(group, AL_GAIN, 0.2f);
        EXPECT_BELOW(click_db(render(4800)), -55);
        EXPECT_EQ(gain_at(settled(), 0), 0.2f);
    }
}

TEST(pitch_follows_its_curve) {
    OPEN_LOOPBACK();
    ALuint master = group_in(0), source = member(playing(buffer_of(tone(500, 0.5, 4 * RATE, RATE))), group_in(master));
    alGroupRampFERRAL(master, AL_PITCH, AL_RAMP_LINEAR_FERRAL, 2, at_frame(4800), at_frame(4800 + RATE));
    EXPECT_NEAR(frequency(render(4800)), 500, 0.01);
    EXPECT_NEAR(frequency(slice(render(RATE), RATE / 2 - 480, 960)), 750, 2);
    EXPECT_NEAR(source_int(source, AL_SAMPLE_OFFSET), 4800 + RATE * 1.5, 2);
    EXPECT_NEAR(frequency(render(4800)), 1000, 0.01);
}

// ---- Ducking

TEST(a_duck_lasts_while_the_other_group_has_sound) {
    enum { START = 4800, LINE = 24000, ATTACK = 4800, RELEASE = 19200 };
    for (int i = 0; i < COUNT(BLOCKS); i++) {
        in_case("blocks of %d", BLOCKS[i]);
        OPEN_LOOPBACK();
        ALuint music = group_in(0), speech = group_in(0), actor = member(direct(0), group_in(speech));
        alGroupDuckFERRAL(music, speech, 0.2f, (float)ATTACK / RATE, (float)RELEASE / RATE);
        alSourcePlay(level_source(group_in(music), 0));
        alFireAndForgetAtTimeFERRAL(buffer_of(in_channel(tone(300, 0.2, LINE, RATE), 1, 2)), actor, NULL, 1, 1, at_frame(START));
        Sound out = render_in_blocks(RATE + 9600, BLOCKS[i]);
        EXPECT_EQ(gain_at(out, START - 512), 1);
        EXPECT_NEAR(gain_at(out, START + ATTACK / 2), 0.6, 0.8 * 512 / ATTACK);
        EXPECT_NEAR(gain_at(out, START + ATTACK + 512), 0.2, 1e-6);
        EXPECT_NEAR(gain_at(out, START + LINE - 1), 0.2, 1e-6);
        EXPECT_NEAR(gain_at(out, START + LINE + RELEASE / 2), 0.6, 0.8 * 512 / RELEASE);
        EXPECT_EQ(gain_at(out, START + LINE + RELEASE + 1500), 1);
        EXPECT_BELOW(click_db(channel(out, 0)), -70);
        EXPECT_EQ(group_gain(music), 1);
    }
}

TEST(only_what_is_heard_ducks_and_a_duck_can_be_ended) {
    OPEN_LOOPBACK();
    ALuint music = group_in(0), speech = group_in(0), stream = stream_of(AL_FORMAT_STEREO_FLOAT32, RATE, RATE);
    ALuint line = level_source(speech, 1);
    alGroupDuckFERRAL(music, speech, 0.25f, 0, 0.02f);
    alSourcePlayv(2, (ALuint[]){level_source(music, 0), member(direct(stream), speech)});
    EXPECT_EQ(gain_at(settled(), 0), 1);
    push(stream, in_channel(steady(0.1f, 9600, 1), 1, 2));
    EXPECT_EQ(gain_at(settled(), 0), 0.25);
    render(4800);
    EXPECT_EQ(gain_at(settled(), 0), 1);

    alSourcePlay(line);
    EXPECT_EQ(gain_at(settled(), 0), 0.25);
    alGroupfFERRAL(speech, AL_GAIN, 0);
    EXPECT_EQ(gain_at(settled(), 0), 1);
    alGroupfFERRAL(speech, AL_GAIN, 1);
    set_paused(speech, true);
    EXPECT_EQ(gain_at(settled(), 0), 1);
    set_paused(speech, false);
    EXPECT_EQ(gain_at(settled(), 0), 0.25);
    alGroupDuckFERRAL(music, 0, 0, 0, 0);
    EXPECT_NEAR(gain_at(render(481), 480), 0.625, 0.01);
    EXPECT_EQ(gain_at(settled(), 0), 1);

    alGroupDuckFERRAL(music, speech, 0.25f, 0, 0);
    EXPECT_EQ(gain_at(settled(), 0), 0.25);
    alDeleteGroupsFERRAL(1, &speech);
    member(line, group_in(0));
    EXPECT_EQ(gain_at(settled(), 0), 1);
}

// ---- A pause and the schedule

TEST(a_pause_holds_a_transition_on_the_bar) {
    OPEN_LOOPBACK();
    ALuint master = group_in(0), music = group_in(master), verse = level_source(music, 1), chorus = level_source(music, 0);
    alSourcePlay(verse);
    alSourceStopAtTimeFERRAL(verse, at_frame(2 * RATE));
    alSourcePlayAtTimeSOFT(chorus, at_frame(2 * RATE));
    render(RATE);
    set_paused(master, true);
    render(3 * RATE);
    set_paused(master, false);
    Sound out = render(2 * RATE);
    EXPECT_EQ(onset(channel(out, 0), 0), RATE);
    EXPECT(out.samples[2 * RATE - 1] == 0.5f && out.samples[2 * RATE + 1] == 0);
}

TEST(a_pause_holds_ramps_where_they_are) {
    for (int of_group = 0; of_group < 2; of_group++) {
        OPEN_LOOPBACK();
        ALuint master = group_in(0), music = group_in(master), source = level_source(music, 0);
        alSourcePlay(source);
        (of_group ? alGroupRampFERRAL : alSourceRampFERRAL)(of_group ? music : source, AL_GAIN, AL_RAMP_LINEAR_FERRAL, 0, 0, at_frame(RATE));
        render(RATE / 4);
        set_paused(master, true);
        render(2 * RATE);
        EXPECT_NEAR(group_gain(music) * source_float(source, AL_GAIN), 0.75, 1e-5);
        set_paused(master, false);
        Sound out = render(RATE);
        for (int frame = 1500; frame < RATE; frame++) EXPECT_NEAR(gain_at(out, frame), fmax(0, 0.75 - (double)frame / RATE), 2e-3);
    }
}

TEST(what_is_scheduled_in_a_pause_is_held_from_then) {
    OPEN_LOOPBACK();
    ALuint group = group_in(0), source = level_source(group, 0);
    set_paused(group, true);
    render(10000);
    alSourcePlayAtTimeSOFT(source, at_frame(11000));
    render(10000);
    alSourceStopAtTimeFERRAL(source, at_frame(23000));
    render(10000);
    set_paused(group, false);
    Sound out = render(4000);
    for (int frame = 0; frame < 4000; frame++) EXPECT_EQ(gain_at(out, frame), frame >= 1000 && frame < 3000);
}
