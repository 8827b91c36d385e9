// AL_FERRAL_scheduling: ramps in a queue, and their curves. Also sounds that are fired at a time, and presets.
#include "efx.h"
#include "ferral.h"
#include <AL/efx-presets.h>

enum { MOST_RAMPS = 32 };

static const int BLOCKS[] = {64, 100, 512, 4800};

typedef struct {
    int frame;
    double gain;
} Corner;

// It loops a constant 0.5 on one speaker, so each frame of output shows its gain.
static ALuint level_source(float gain, int side) {
    ALuint source = direct(buffer_of(in_channel(steady(0.5f, 1000, 1), side, 2)));
    alSourcei(source, AL_LOOPING, AL_TRUE);
    alSourcef(source, AL_GAIN, gain);
    alSourcePlay(source);
    return source;
}

static double gain_at(Sound sound, int frame) { return 2 * sound.samples[2 * frame]; }

static void ramp(ALuint source, float target, int start, int end) {
    alSourceRampFERRAL(source, AL_GAIN, AL_RAMP_LINEAR_FERRAL, target, at_frame(start), at_frame(end));
}

// Expects straight lines from corner to corner.
static void expect_lines(Sound out, const Corner *corners, int count) {
    for (int i = 1; i < count; i++) {
        Corner from = corners[i - 1], to = corners[i];
        for (int frame = from.frame; frame < to.frame; frame++) {
            EXPECT_NEAR(gain_at(out, frame), from.gain + (to.gain - from.gain) * (frame - from.frame) / (to.frame - from.frame), 3e-4);
        }
    }
}

TEST(an_envelope_is_scheduled_at_once_and_in_any_order) {
    const Corner corners[] = {{0, 0}, {100, 0}, {250, 1}, {400, 0.6}, {5000, 0.6}, {7000, 0}, {9600, 0}};
    const int ramps[] = {2, 3, 5};
    for (int i = 0; i < 3 * COUNT(BLOCKS); i++) {
        in_case("order %d in blocks of %d", i % 3, BLOCKS[i / 3]);
        OPEN_LOOPBACK();
        ALuint source = level_source(0, 0);
        for (int r = 0; r < 3; r++) {
            const Corner *end = corners + ramps[(i + r) % 3];
            ramp(source, (float)end->gain, end[-1].frame, end->frame);
        }
        Sound held = render_in_blocks(4800, BLOCKS[i / 3]);
        EXPECT_EQ(source_float(source, AL_GAIN), 0.6f);
        expect_lines(join(held, render_in_blocks(4800, BLOCKS[i / 3])), corners, COUNT(corners));
        EXPECT_EQ(source_float(source, AL_GAIN), 0);
    }
}

TEST(random_envelopes_are_followed_frame_by_frame) {
    for (int round = 0; round < 40; round++) {
        in_case("round %d", round);
        OPEN_LOOPBACK();
        Corner corners[MOST_RAMPS] = {{0, 0}};
        ALuint source = level_source(0, 0);
        for (int i = 1; i < MOST_RAMPS; i++) {
            corners[i].frame = corners[i - 1].frame + 1 + (int)(3000 * pow(uniform(), 3));
            bool is_gap = uniform() < 0.25;
            corners[i].gain = is_gap ? corners[i - 1].gain : uniform() < 0.3 ? 0 : (float)uniform();
            if (!is_gap) ramp(source, (float)corners[i].gain, corners[i - 1].frame, corners[i].frame);
        }
        expect_lines(render_in_blocks(corners[MOST_RAMPS - 1].frame, BLOCKS[round % COUNT(BLOCKS)]), corners, MOST_RAMPS);
    }
}

TEST(a_ramp_that_overlaps_replaces_the_rest_from_its_own_start) {
    OPEN_LOOPBACK();
    ALuint source = level_source(0, 0);
    ramp(source, 1, 0, 4000);
    ramp(source, 0, 6000, 7000);
    ramp(source, 0.25f, 2000, 3000);
    const Corner corners[] = {{0, 0}, {2000, 0.5}, {3000, 0.25}, {9600, 0.25}};
    expect_lines(render(9600), corners, COUNT(corners));
    EXPECT_EQ(source_float(source, AL_GAIN), 0.25);
}

TEST(pitch_ramps_are_queued_too) {
    OPEN_LOOPBACK();
    ALuint source = looping(buffer_of(tone(500, 0.5, RATE, RATE)));
    alSourceRampFERRAL(source, AL_PITCH, AL_RAMP_LINEAR_FERRAL, 2, 0, at_frame(4000));
    alSourceRampFERRAL(source, AL_PITCH, AL_RAMP_LINEAR_FERRAL, 0.5f, at_frame(10000), at_frame(14000));
    Sound out = render(19200);
    EXPECT_NEAR(frequency(slice(out, 4800, 4800)), 1000, 0.01);
    EXPECT_NEAR(frequency(slice(out, 14400, 4800)), 250, 0.01);
}

TEST(the_queue_has_a_limit_and_ramps_that_are_over_do_not_count) {
    OPEN_LOOPBACK();
    ALuint sources[] = {level_source(1, 1), level_source(1, 0)};
    for (int i = 0; i < MOST_RAMPS; i++) ramp(sources[1], 0.5f, 100 * i, 100 * i + 100);
    EXPECT_AL_ERROR(AL_NO_ERROR);
    REFUSED(alSourceRampvFERRAL(2, sources, AL_GAIN, AL_RAMP_LINEAR_FERRAL, (float[]){0, 0}, at_frame(4000), at_frame(4100)), AL_OUT_OF_MEMORY);
    render(100);
    ramp(sources[1], 0.25f, 5000, 5100);
    Sound out = render(6000);
    EXPECT(gain_at(out, 4500) == 0.5 && gain_at(out, 5999) == 0.25 && out.samples[2 * 5999 + 1] == 0.5f);
}

TEST(ramps_wait_for_deferred_updates_and_outlast_a_pause) {
    OPEN_LOOPBACK();
    ALuint source = level_source(1, 0);
    alDeferUpdatesSOFT();
    ramp(source, 0.5f, 0, 1000);
    ramp(source, 0, 20000, 30000);
    EXPECT_EQ(gain_at(render(5000), 4999), 1);
    alProcessUpdatesSOFT();
    EXPECT_NEAR(gain_at(render(5000), 4999), 0.5, 1e-3);
    alSourcePause(source);
    render(5000);
    alSourcePlay(source);
    EXPECT_NEAR(gain_at(render(10001), 10000), 0.25, 1e-3);
}

TEST(a_crossfade_of_equal_power_does_not_dip) {
    const int lengths[] = {50, 3000, RATE};
    for (int i = 0; i < COUNT(lengths); i++) {
        OPEN_LOOPBACK();
        ALuint sources[] = {level_source(1, 0), level_source(0, 1)};
        alSourceRampvFERRAL(2, sources, AL_GAIN, AL_RAMP_EQUAL_POWER_FERRAL, (float[]){0, 1}, at_frame(1000), at_frame(1000 + lengths[i]));
        Sound out = render(lengths[i] + 2000);
        for (int frame = 0; frame < out.frames; frame++) {
            double angle = M_PI_2 * fmin(1, fmax(0, (frame - 1000.0) / lengths[i]));
            EXPECT_NEAR(gain_at(out, frame), cos(angle), 2e-4);
            EXPECT_NEAR(2 * out.samples[2 * frame + 1], sin(angle), 2e-4);
        }
    }
}

TEST(a_sound_is_fired_on_its_frame) {
    OPEN_LOOPBACK();
    ALuint click = buffer_of(in_channel(impulse(0.5, 100, RATE), 0, 2)), like = direct(0);
    for (int beat = 0; beat < 20; beat++) alFireAndForgetAtTimeFERRAL(click, like, NULL, 0.5f, 1, at_frame(777 * beat));
    Sound out = render(16000);
    for (int frame = 0; frame < out.frames; frame++) EXPECT_EQ(gain_at(out, frame), frame % 777 == 0 && frame < 777 * 20 ? 0.5 : 0);
    alFireAndForgetAtTimeFERRAL(click, like, NULL, 1, 1, at_frame(5));
    EXPECT_EQ(onset(render(200), 0), 0);
    REFUSED(alFireAndForgetAtTimeFERRAL(click, like, NULL, 1, 1, -1), AL_INVALID_VALUE);
}

TEST(a_preset_is_the_reverb_of_its_name) {
    OPEN_LOOPBACK();
    const EFXEAXREVERBPROPERTIES hall = EFX_REVERB_PRESET_CONCERTHALL;
    ALuint effect = effect_of(AL_EFFECT_ECHO);
    ALint type;
    ALfloat decay;
    REFUSED(alEffectPresetFERRAL(effect, "no such room"), AL_INVALID_VALUE);
    REFUSED(alEffectPresetFERRAL(effect, NULL), AL_INVALID_VALUE);
    REFUSED(alEffectPresetFERRAL(99, "cave"), AL_INVALID_NAME);
    alGetEffecti(effect, AL_EFFECT_TYPE, &type);
    EXPECT_EQ(type, AL_EFFECT_ECHO);
    alEffectPresetFERRAL(effect, "Concert hall");
    alGetEffectf(effect, AL_EAXREVERB_DECAY_TIME, &decay);
    EXPECT_EQ(decay, hall.flDecayTime);
    Sound burst = tone(1000, 0.5, 4800, RATE);
    double in_hall = level_db(slice(heard_through(effect, burst, 0, RATE), RATE / 2, RATE / 2));
    alEffectPresetFERRAL(effect, "PADDEDCELL");
    EXPECT_ABOVE(in_hall, -70);
    EXPECT_BELOW(level_db(slice(heard_through(effect, burst, 0, RATE), RATE / 2, RATE / 2)), in_hall - 40);
}
