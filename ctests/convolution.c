// AL_SOFTX_convolution_effect: a slot's buffer is its impulse response.
#include "room.h"

#ifndef AL_CONVOLUTION_ORIENTATION_SOFT
#define AL_CONVOLUTION_ORIENTATION_SOFT 0x100F
#endif

// The gain of each side for a sound from ahead.
static const double AHEAD = 0.5957;

static ALuint effect;

static ALuint convolving(ALuint buffer) {
    ALuint slot = slot_of(0);
    alAuxiliaryEffectSloti(slot, AL_BUFFER, (ALint)buffer);
    load(slot, effect = effect_of(AL_EFFECT_CONVOLUTION_SOFT));
    return slot;
}

static Sound response_of(ALuint slot, int frames) { return returned_by(slot, impulse(1, 64, RATE), 70, frames); }

static ALuint one_channel_of(ALenum format, int index, int channels) {
    Sound sound = in_channel(join(silence(500, 1, RATE), impulse(1, 500, RATE)), index, channels);
    return buffer_from(format, sound.samples, sound.frames * channels * (int)sizeof(float), RATE);
}

static void expect_gains(ALuint slot, double left, double right) {
    Sound heard = response_of(slot, 4096);
    EXPECT_NEAR(heard.samples[2 * 500], left, 0.01);
    EXPECT_NEAR(heard.samples[2 * 500 + 1], right, 0.01);
}

TEST(an_impulse_gives_the_response_at_once_and_then_silence) {
    const int lengths[] = {1, 100, 5000, 10 * RATE};
    for (int i = 0; i < COUNT(lengths); i++) {
        in_case("%d frames", lengths[i]);
        OPEN_LOOPBACK();
        Sound response = noise(0.2, lengths[i], 2, RATE);
        Sound heard = response_of(convolving(buffer_of(response)), lengths[i] + RATE / 2);
        EXPECT_BELOW(difference_db(slice(heard, 0, lengths[i]), response), -70);
        EXPECT_BELOW(peak(slice(heard, lengths[i], RATE / 2)), 1e-5);
    }
}

TEST(a_sound_is_convolved_with_the_response_in_any_blocks) {
    enum { FRAMES = 32000, SOUND = 300 };
    Sound response = noise(0.05, FRAMES, 1, RATE), sound = noise(0.5, SOUND, 1, RATE);
    Sound wanted = silence(FRAMES + SOUND, 1, RATE);
    for (int frame = 0; frame < SOUND; frame++)
        for (int tap = 0; tap < FRAMES; tap++)
            wanted.samples[frame + tap] += (float)(AHEAD * sound.samples[frame] * response.samples[tap]);
    const int blocks[] = {1, 100, 4096};
    for (int i = 0; i < COUNT(blocks); i++) {
        in_case("blocks of %d", blocks[i]);
        OPEN_LOOPBACK();
        ferral_only();
        play_into(convolving(buffer_of(response)), join(join(silence(1000, 1, RATE), sound), silence(100, 1, RATE)), 0);
        Sound heard = slice(render_in_blocks(1000 + wanted.frames, blocks[i]), 1000, wanted.frames);
        EXPECT_BELOW(difference_db(channel(heard, 1), wanted), -65);
    }
}

TEST(a_response_at_another_rate_keeps_its_time_and_its_pitch) {
    const int rates[] = {11025, 44100, 96000};
    for (int i = 0; i < COUNT(rates); i++) {
        in_case("%d Hz", rates[i]);
        OPEN_LOOPBACK();
        Sound ring = join(silence(rates[i] / 5, 1, rates[i]), tone(1000, 0.5, rates[i] / 5, rates[i]));
        Sound heard = response_of(convolving(buffer16_of(ring)), RATE / 2);
        EXPECT_NEAR(onset(heard, 0.1), RATE / 5, 6);
        EXPECT_NEAR(tone_db(slice(heard, RATE / 4, RATE / 10), 1000), db(0.5 * AHEAD), 0.1);
    }
}

TEST(each_channel_of_a_response_is_heard_from_its_own_place) {
    const struct { ALenum format; int index, channels; double left, right; } cases[] = {
        {AL_FORMAT_QUAD32, 1, 4, 0, 1},
        {AL_FORMAT_QUAD32, 2, 4, 0.786, 0.079},
        {AL_FORMAT_51CHN32, 2, 6, AHEAD, AHEAD},
        {AL_FORMAT_51CHN32, 3, 6, 0, 0},
        {AL_FORMAT_51CHN32, 5, 6, 0, 0.937},
        {AL_FORMAT_71CHN32, 6, 8, 1, 0},
        {AL_FORMAT_BFORMAT3D_FLOAT32, 0, 4, 0.707, 0.707},
        {AL_FORMAT_BFORMAT2D_FLOAT32, 2, 3, 0.5, -0.5},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        in_case("channel %d of format %#x", cases[i].index, cases[i].format);
        OPEN_LOOPBACK();
        ALuint buffer = one_channel_of(cases[i].format, cases[i].index, cases[i].channels);
        expect_gains(convolving(buffer), cases[i].left, cases[i].right);
    }
}

TEST(a_uhj_response_is_decoded) {
    OPEN_LOOPBACK();
    ferral_only();
    expect_gains(convolving(one_channel_of(AL_FORMAT_UHJ3CHN_FLOAT32_SOFT, 0, 3)), 0.800, 0.238);
}

TEST(the_orientation_turns_a_sound_field_without_a_click) {
    const float right[] = {2, 0, 0, 0, 3, 0}, left[] = {-1, 0, 0, 0, 1, 0};
    OPEN_LOOPBACK();
    ALuint slot = convolving(one_channel_of(AL_FORMAT_BFORMAT3D_FLOAT32, 1, 4));
    expect_gains(slot, 0.096, 0.096);
    alEffectfv(effect, AL_CONVOLUTION_ORIENTATION_SOFT, right);
    load(slot, effect);
    expect_gains(slot, -0.5, 0.5);

    ferral_only();
    play_into(slot, tone(200, 0.5, RATE, RATE), 0);
    Sound before = settled();
    alEffectfv(effect, AL_CONVOLUTION_ORIENTATION_SOFT, left);
    load(slot, effect);
    EXPECT_BELOW(click_db(join(before, render(4800))), -80);
}

TEST(the_response_can_be_changed_and_taken_away) {
    OPEN_LOOPBACK();
    ALuint slot = convolving(one_channel_of(AL_FORMAT_STEREO_FLOAT32, 0, 2));
    expect_gains(slot, 1, 0);
    alAuxiliaryEffectSloti(slot, AL_BUFFER, (ALint)one_channel_of(AL_FORMAT_STEREO_FLOAT32, 1, 2));
    expect_gains(slot, 0, 1);
    alAuxiliaryEffectSloti(slot, AL_BUFFER, 0);
    expect_gains(slot, 0, 0);
}
