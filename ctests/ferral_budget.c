// Who gets a place within the budget of AL_FERRAL_voices, among equals and beside silence.
#include "ferral.h"

static ALuint started(ALuint buffer, float gain, int priority) {
    ALuint source = source_of(buffer);
    alSourcef(source, AL_GAIN, gain);
    alSourcei(source, AL_PRIORITY_FERRAL, priority);
    alSourcePlay(source);
    return source;
}

static bool is_mixed(ALuint source) { return !source_int(source, AL_VIRTUAL_FERRAL); }

TEST(in_a_burst_of_shots_the_oldest_tails_go) {
    enum { BUDGET = 8, SHOTS = 60 };
    // Alike, then with gains that differ by a little, and then all within one block.
    const struct { float spread; int gap; } bursts[] = {{0, 1000}, {0.005f, 2400}, {0, 0}};
    for (int burst = 0; burst < COUNT(bursts); burst++) {
        OPEN_LOOPBACK();
        alVoiceBudgetFERRAL(BUDGET);
        ALuint buffer = buffer16_of(tone(500, 0.05, 4 * RATE, RATE)), shots[SHOTS];
        for (int shot = 0; shot < SHOTS; shot++) {
            in_case("burst %d, shot %d", burst, shot);
            shots[shot] = started(buffer, 1 - bursts[burst].spread * (float)uniform(), 0);
            if (!bursts[burst].gap && shot < SHOTS - 1) continue;
            render(bursts[burst].gap + 1);
            for (int age = 0; age <= shot; age++) {
                if (!bursts[burst].spread || age < BUDGET / 2) EXPECT_EQ(is_mixed(shots[shot - age]), age < BUDGET);
            }
        }
    }
}

TEST(a_new_sound_starts_whole_in_the_place_of_a_near_equal_and_keeps_it) {
    OPEN_LOOPBACK();
    alVoiceBudgetFERRAL(1);
    ALuint old = started(buffer_of(silence(9 * RATE, 2, RATE)), 1, 0), buffer = buffer_of(steady(0.5f, 9 * RATE, 2));
    render(RATE);
    ALuint quiet = started(buffer, 0.7f, 0);
    EXPECT_EQ(peak(render(1000)), 0);
    ALuint new = started(buffer, 0.95f, 0);
    EXPECT_NEAR(render(1).samples[0], 0.475, 1e-4);
    for (int turn = 0; turn < 50; turn++) {
        alListenerf(AL_GAIN, turn % 2 ? 1 : 0.99f);
        render(RATE / 10);
        EXPECT(is_mixed(new) && !is_mixed(old) && !is_mixed(quiet));
    }
}

TEST(a_source_with_no_gain_holds_no_voice) {
    OPEN_LOOPBACK();
    alVoiceBudgetFERRAL(1);
    ALuint mute = started(buffer_of(tone(300, 0.25, RATE, RATE)), 0, 5);
    render(1000);
    started(buffer_of(tone(600, 0.25, RATE, RATE)), 0.1f, -5);
    EXPECT_ABOVE(tone_db(settled(), 600), -40);
    alSourcef(mute, AL_GAIN, 1);
    Sound out = settled();
    EXPECT(tone_db(out, 300) > -20 && tone_db(out, 600) < -80);
    alSourcef(mute, AL_GAIN, 0);
    EXPECT_ABOVE(tone_db(settled(), 600), -40);
}

TEST(a_push_stream_holds_a_voice_only_while_it_is_pushed_to) {
    OPEN_LOOPBACK();
    alVoiceBudgetFERRAL(1);
    ALuint stream = stream_of(AL_FORMAT_MONO_FLOAT32, RATE, RATE), speaker = started(stream, 1, 1);
    ALuint other = started(buffer_of(tone(600, 0.25, 2 * RATE, RATE)), 0.5f, 0);
    for (int turn = 0; turn < 2; turn++) {
        EXPECT_ABOVE(tone_db(settled(), 600), -30);
        EXPECT(!is_mixed(speaker));
        push(stream, tone(300, 0.25, RATE / 5, RATE));
        render(1);
        EXPECT(is_mixed(speaker) && !is_mixed(other));
        EXPECT_ABOVE(tone_db(render(RATE / 5), 300), -20);
        // A push that is a little late would still find its place.
        render(RATE / 100);
        EXPECT(is_mixed(speaker));
        render(RATE / 50);
    }
}
