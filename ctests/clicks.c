// Nothing that a program does to a playing source makes a click.
#include "harness/harness.h"

// Against a half-scale tone, a hard cut reads -13 dB and a straight fade of 3 ms -47.
static const double INAUDIBLE = -46;

static ALuint source, buffer;

// It swells for 5 ms, so that its own start is no click.
static Sound low_tone(double hz, double amplitude) {
    Sound sound = tone(hz, amplitude, RATE / 2, RATE);
    for (int i = 0; i < 240; i++) sound.samples[i] *= (float)i / 240;
    return sound;
}

// Does `change` to a low tone at several phases. It must reach `gain` on the right within 30 ms, smoothly.
static void expect_smooth(void (*prepare)(void), void (*change)(void), double gain) {
    for (int phase = 0; phase < 6; phase++) {
        in_case("phase %d of 6", phase);
        OPEN_LOOPBACK();
        ferral_only();
        source = playing(buffer = buffer16_of(low_tone(200, 0.5)));
        place(source, 90, 1);
        render(2400 + 40 * phase);
        if (prepare) prepare();
        Sound before = slice(render(2400), 2000, 400);
        change();
        Sound after = render_in_blocks(1920, phase % 2 ? 32 : 512);
        EXPECT_BELOW(click_db(join(before, after)), INAUDIBLE);
        EXPECT_NEAR(peak(channel(slice(after, 1440, 480), 1)), 0.5 * gain, 0.005);
    }
}

static void play(void) { alSourcePlay(source); }
static void stop(void) { alSourceStop(source); }
static void pause_it(void) { alSourcePause(source); }
static void rewind_it(void) { alSourceRewind(source); }
static void seek(void) { alSourcei(source, AL_SAMPLE_OFFSET, 9660); }
static void quieten(void) { alSourcef(source, AL_GAIN, 0.1f); }
static void mute(void) { alSourcef(source, AL_GAIN, 0); }
static void unmute(void) { alSourcef(source, AL_GAIN, 1); }
static void deafen(void) { alListenerf(AL_GAIN, 0); }
static void jump(void) { place(source, -90, 1); }

static void delete_all(void) {
    alDeleteSources(1, &source);
    alDeleteBuffers(1, &buffer);
}

static void reuse(void) {
    stop();
    alSourcei(source, AL_BUFFER, 0);
    alBufferData(buffer, AL_FORMAT_MONO16, to_16_bits(low_tone(100, 0.25)), 9600, RATE);
    alSourcei(source, AL_BUFFER, (ALint)buffer);
    play();
}

TEST(stop_fades) { expect_smooth(NULL, stop, 0); }
TEST(rewind_fades) { expect_smooth(NULL, rewind_it, 0); }
TEST(pause_fades) { expect_smooth(NULL, pause_it, 0); }
TEST(resume_fades_in) { expect_smooth(pause_it, play, 1); }
TEST(a_seek_crossfades) { expect_smooth(NULL, seek, 1); }
TEST(a_restart_fades_what_was_playing) { expect_smooth(NULL, play, 1); }
TEST(a_jump_of_gain_is_ramped) { expect_smooth(NULL, quieten, 0.1); }
TEST(a_muted_source_comes_back_by_a_ramp) { expect_smooth(mute, unmute, 1); }
TEST(a_jump_of_listener_gain_is_ramped) { expect_smooth(NULL, deafen, 0); }
TEST(a_jump_of_position_is_ramped) { expect_smooth(NULL, jump, 0); }
TEST(a_fade_outlives_its_source_and_buffer) { expect_smooth(NULL, delete_all, 0); }
TEST(a_fade_outlives_the_reuse_of_its_source_and_buffer) { expect_smooth(NULL, reuse, 0.5); }

TEST(an_attack_at_the_start_is_not_ramped) {
    OPEN_LOOPBACK();
    source = source_of(buffer16_of(impulse(0.5, 100, RATE)));
    place(source, 90, 1);
    for (int i = 0; i < 3; i++) {
        play();
        EXPECT_NEAR(render(2000).samples[1], 0.5, 0.001);
    }
}

TEST(a_delayed_start_at_an_offset_fades_in_wherever_it_falls_in_a_block) {
    for (int wait = 600; wait < 1020; wait += 81) {
        in_case("%d frames ahead", wait);
        OPEN_LOOPBACK();
        ferral_only();
        source = source_of(buffer16_of(low_tone(200, 0.5)));
        place(source, 90, 1);
        alSourcei(source, AL_SAMPLE_OFFSET, 2460);
        alSourcePlayAtTimeSOFT(source, wait * 1000000000LL / RATE);
        Sound heard = render_in_blocks(3072, 512);
        EXPECT_BELOW(click_db(heard), INAUDIBLE);
        EXPECT_NEAR(peak(slice(heard, 0, wait)), 0, 0);
        EXPECT_NEAR(peak(slice(heard, 2400, 480)), 0.5, 0.005);
    }
}
