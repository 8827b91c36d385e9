// AL_FERRAL_voices.
#include "efx.h"
#include "ferral.h"

static ALuint hum(double hz, float gain) {
    ALuint source = source_of(buffer_of(tone(hz, 0.25, RATE, RATE)));
    alSourcei(source, AL_LOOPING, AL_TRUE);
    alSourcef(source, AL_GAIN, gain);
    alSourcePlay(source);
    return source;
}

static bool holds(Sound sound, double hz) { return tone_db(sound, hz) > -60; }

static ALuint group_with(ALuint source) {
    ALuint group;
    alGenGroupsFERRAL(1, &group);
    alSourcei(source, AL_GROUP_FERRAL, (ALint)group);
    return group;
}

TEST(the_least_audible_go_virtual) {
    OPEN_LOOPBACK();
    alVoiceBudgetFERRAL(2);
    EXPECT_EQ(alGetInteger(AL_VOICE_BUDGET_FERRAL), 2);
    ALuint quiet = hum(300, 0.2f), loud = hum(600, 1), far = hum(900, 1);
    hum(1200, 0.5f);
    place(far, 0, 10);
    Sound out = settled();
    EXPECT(!holds(out, 300) && holds(out, 600) && !holds(out, 900) && holds(out, 1200));
    EXPECT(source_int(quiet, AL_VIRTUAL_FERRAL) && source_int(far, AL_VIRTUAL_FERRAL));
    EXPECT(!source_int(loud, AL_VIRTUAL_FERRAL));
    EXPECT_EQ(source_int(quiet, AL_SOURCE_STATE), AL_PLAYING);

    alListener3f(AL_POSITION, 0, 0, -10);
    EXPECT(holds(settled(), 900));
    alVoiceBudgetFERRAL(0);
    EXPECT(holds(settled(), 300));
    EXPECT_EQ(meter(ALC_VIRTUAL_VOICES_FERRAL), 0);
}

TEST(priority_wins_over_loudness) {
    OPEN_LOOPBACK();
    alVoiceBudgetFERRAL(1);
    ALuint quiet = hum(300, 0.05f), loud = hum(600, 1);
    alSourcei(quiet, AL_PRIORITY_FERRAL, 1);
    Sound out = settled();
    EXPECT(holds(out, 300) && !holds(out, 600));
    alSourcei(quiet, AL_PRIORITY_FERRAL, -5);
    EXPECT_EQ(source_int(quiet, AL_PRIORITY_FERRAL), -5);
    out = settled();
    EXPECT(!holds(out, 300) && holds(out, 600));
    alSourceStop(loud);
    EXPECT(holds(settled(), 300));
}

TEST(a_virtual_voice_keeps_its_place_and_fades_back_in) {
    Sound sound = join(tone(210, 0.5, 10000, 44100), tone(330, 0.5, RATE, 44100)), heard[2];
    for (int budget = 0; budget < 2; budget++) {
        OPEN_LOOPBACK();
        alVoiceBudgetFERRAL(budget);
        ALuint source = playing(buffer_of(sound)), rival = source_of(buffer_of(silence(12345, 1, RATE)));
        Sound first = render(1234);
        alSourcei(rival, AL_PRIORITY_FERRAL, 1);
        alSourcePlay(rival);
        Sound rest = render_in_blocks(20000, 500);
        EXPECT_EQ(source_int(source, AL_VIRTUAL_FERRAL), AL_FALSE);
        heard[budget] = join(first, rest);
    }
    EXPECT_EQ(peak(slice(heard[1], 2000, 11000)), 0);
    EXPECT_BELOW(click_db(heard[1]), -60);
    EXPECT_BELOW(difference_db(slice(heard[1], 15000, 6000), slice(heard[0], 15000, 6000)), -100);
}

TEST(a_virtual_voice_ends_on_time) {
    OPEN_LOOPBACK();
    alVoiceBudgetFERRAL(1);
    hum(300, 1);
    ALuint source = source_of(buffer_of(tone(600, 0.5, 5000, RATE)));
    alSourcef(source, AL_GAIN, 0.1f);
    alSourcePlay(source);
    render(4999);
    EXPECT(source_int(source, AL_VIRTUAL_FERRAL));
    EXPECT_EQ(source_int(source, AL_SAMPLE_OFFSET), 4999);
    render(1);
    EXPECT_EQ(source_int(source, AL_SOURCE_STATE), AL_STOPPED);
}

TEST(a_voice_that_waits_for_its_start_takes_no_place_and_starts_whole) {
    OPEN_LOOPBACK();
    alVoiceBudgetFERRAL(1);
    hum(300, 0.01f);
    alSourcePlayAtTimeSOFT(direct(buffer_of(steady(0.5f, RATE, 2))), at_frame(10000));
    Sound out = render(12000);
    EXPECT(holds(slice(out, 0, 9000), 300));
    EXPECT_EQ(onset(out, 0.1), 10000);
    EXPECT_NEAR(out.samples[2 * 10000], 0.5, 0.01);
}

TEST(of_ten_thousand_the_nearest_are_mixed) {
    enum { SOURCES = 10000, BUDGET = 256 };
    OPEN_LOOPBACK(ALC_MONO_SOURCES, SOURCES);
    alVoiceBudgetFERRAL(BUDGET);
    ALuint buffer = buffer16_of(tone(440, 0.001, RATE, RATE)), *sources = scratch(SOURCES * sizeof *sources);
    for (int i = 0; i < SOURCES; i++) place(sources[i] = looping(buffer), i, 1 + i * 7 % SOURCES);
    render(1024);
    EXPECT_EQ(meter(ALC_REAL_VOICES_FERRAL), BUDGET);
    EXPECT_EQ(meter(ALC_VIRTUAL_VOICES_FERRAL), SOURCES - BUDGET);
    for (int i = 0; i < SOURCES; i++) EXPECT_EQ(source_int(sources[i], AL_VIRTUAL_FERRAL), i * 7 % SOURCES >= BUDGET);
}

TEST(a_group_scales_the_gain_and_pitch_of_its_members_alone) {
    OPEN_LOOPBACK();
    ALuint member = hum(300, 0.5f), group = group_with(member);
    hum(1000, 0.5f);
    double full = tone_db(settled(), 300);
    alGroupfFERRAL(group, AL_GAIN, 0.5f);
    alGroupfFERRAL(group, AL_PITCH, 2);
    Sound out = settled();
    EXPECT_NEAR(tone_db(out, 600) - full, -6.02, 0.05);
    EXPECT_NEAR(tone_db(out, 1000) - full, 0, 0.05);
    EXPECT(source_float(member, AL_GAIN) == 0.5f && source_float(member, AL_PITCH) == 1);
    ALfloat pitch;
    alGetGroupfFERRAL(group, AL_PITCH, &pitch);
    EXPECT_EQ(pitch, 2);
    alSourcei(hum(700, 0.5f), AL_GROUP_FERRAL, (ALint)group);
    EXPECT_NEAR(tone_db(settled(), 1400) - full, -6.02, 0.05);
    alSourcei(member, AL_GROUP_FERRAL, 0);
    EXPECT_NEAR(tone_db(settled(), 300) - full, 0, 0.05);
}

TEST(a_paused_group_holds_its_members_without_changing_their_state) {
    OPEN_LOOPBACK();
    ALuint member = hum(210, 1), group = group_with(member), paused = hum(600, 1);
    alSourcei(paused, AL_GROUP_FERRAL, (ALint)group);
    alSourcePause(paused);
    Sound before = render(1000);
    alGroupiFERRAL(group, AL_GROUP_PAUSED_FERRAL, AL_TRUE);
    ALuint late = source_of(buffer_of(tone(900, 0.25, RATE, RATE)));
    alSourcei(late, AL_GROUP_FERRAL, (ALint)group);
    alSourcePlay(late);
    Sound during = render(5000);
    EXPECT_EQ(peak(slice(during, 1000, 4000)), 0);
    EXPECT(source_int(member, AL_SOURCE_STATE) == AL_PLAYING && source_int(late, AL_SOURCE_STATE) == AL_PLAYING);
    EXPECT(source_int(member, AL_SAMPLE_OFFSET) == 1000 && source_int(late, AL_SAMPLE_OFFSET) == 0);
    ALint is_paused;
    alGetGroupiFERRAL(group, AL_GROUP_PAUSED_FERRAL, &is_paused);
    EXPECT(is_paused);

    alGroupiFERRAL(group, AL_GROUP_PAUSED_FERRAL, AL_FALSE);
    Sound after = render(4800);
    EXPECT(holds(after, 210) && holds(after, 900) && !holds(after, 600));
    EXPECT(source_int(member, AL_SAMPLE_OFFSET) == 5800 && source_int(paused, AL_SOURCE_STATE) == AL_PAUSED);
    EXPECT_BELOW(click_db(join(before, during)), -60);
}

TEST(the_members_of_a_deleted_group_play_on) {
    OPEN_LOOPBACK();
    ALuint member = hum(300, 1), group = group_with(member);
    alGroupfFERRAL(group, AL_GAIN, 0);
    alGroupiFERRAL(group, AL_GROUP_PAUSED_FERRAL, AL_TRUE);
    EXPECT(alIsGroupFERRAL(group) && !holds(settled(), 300));
    alDeleteGroupsFERRAL(1, &group);
    EXPECT(!alIsGroupFERRAL(group) && holds(settled(), 300));
    EXPECT_EQ(source_int(member, AL_GROUP_FERRAL), 0);
}

TEST(a_group_waits_for_deferred_updates) {
    OPEN_LOOPBACK();
    ALuint member = hum(300, 1), group = group_with(member);
    alFireAndForgetFERRAL(buffer_of(tone(600, 0.25, RATE, RATE)), member, NULL, 1, 1);
    alDeferUpdatesSOFT();
    alGroupfFERRAL(group, AL_GAIN, 0);
    Sound out = settled();
    EXPECT(holds(out, 300) && holds(out, 600));
    alProcessUpdatesSOFT();
    EXPECT_EQ(peak(settled()), 0);
}

TEST(a_fired_sound_is_heard_as_from_a_source) {
    Sound sound = noise(0.3, 3000, 1, 44100), heard[2];
    for (int fired = 0; fired < 2; fired++) {
        OPEN_LOOPBACK();
        ALuint buffer = buffer16_of(sound), source = source_of(buffer);
        alSourcef(source, AL_REFERENCE_DISTANCE, 2);
        alSourcef(source, AL_GAIN, fired ? 0.5f : 0.25f);
        alGroupfFERRAL(group_with(source), AL_GAIN, 0.7f);
        alSource3i(source, AL_AUXILIARY_SEND_FILTER, (ALint)slot_of(effect_of(AL_EFFECT_REVERB)), 0, 0);
        if (fired) {
            alSourcei(source, AL_LOOPING, AL_TRUE);
            alFireAndForgetFERRAL(buffer, source, (float[]){3, 0, -1}, 0.5f, 1.5f);
        } else {
            alSource3f(source, AL_POSITION, 3, 0, -1);
            alSourcef(source, AL_PITCH, 1.5f);
            alSourcePlay(source);
        }
        heard[fired] = render(9600);
    }
    EXPECT_BELOW(difference_db(heard[1], heard[0]), -100);
}

TEST(a_fired_sound_needs_no_care) {
    OPEN_LOOPBACK();
    alListener3f(AL_POSITION, 100, 0, 0);
    ALuint buffer = buffer_of(tone(600, 0.25, RATE / 2, RATE)), like = source_of(0);
    ALuint slot = slot_of(effect_of(AL_EFFECT_ECHO));
    alSource3i(like, AL_AUXILIARY_SEND_FILTER, (ALint)slot, 0, 0);
    alFireAndForgetFERRAL(buffer, like, NULL, 1, 2);
    alFireAndForgetFERRAL(buffer, 0, NULL, 1, 1);
    alDeleteSources(1, &like);
    alDeleteAuxiliaryEffectSlots(1, &slot);
    alDeleteBuffers(1, &buffer);
    EXPECT_AL_ERROR(AL_NO_ERROR);
    for (ALuint name = 1; name < 10; name++) EXPECT(!alIsSource(name));
    EXPECT_ABOVE(tone_db(settled(), 600), -20);
    render(RATE / 2);
    EXPECT_EQ(peak(render(100)), 0);
    EXPECT_EQ(meter(ALC_REAL_VOICES_FERRAL), 0);
}

TEST(fired_sounds_are_freed_and_are_limited) {
    OPEN_LOOPBACK();
    ALuint buffer = buffer_of(tone(600, 0.001, 50, RATE));
    for (int i = 0; i < 20000; i++) {
        alFireAndForgetFERRAL(buffer, 0, NULL, 1, 1);
        if (i % 100 == 99) render(64);
    }
    EXPECT_AL_ERROR(AL_NO_ERROR);
    EXPECT_BELOW(source_of(0), 300);
    for (int i = 0; i < 5000; i++) alFireAndForgetFERRAL(buffer, 0, NULL, 1, 1);
    EXPECT_AL_ERROR(AL_OUT_OF_MEMORY);
    EXPECT(alIsSource(source_of(0)));
}

TEST(a_paused_group_holds_its_fired_sounds) {
    OPEN_LOOPBACK();
    ALuint like = source_of(0), group = group_with(like);
    alFireAndForgetFERRAL(buffer_of(tone(600, 0.25, 9600, RATE)), like, NULL, 1, 1);
    alGroupiFERRAL(group, AL_GROUP_PAUSED_FERRAL, AL_TRUE);
    EXPECT_EQ(peak(render(RATE)), 0);
    alGroupiFERRAL(group, AL_GROUP_PAUSED_FERRAL, AL_FALSE);
    EXPECT(holds(settled(), 600));
}

TEST(bad_calls_are_refused_and_change_nothing) {
    OPEN_LOOPBACK();
    ALuint source = source_of(0), group = group_with(source), buffer = buffer_of(tone(600, 0.25, RATE, RATE));
    REFUSED(alVoiceBudgetFERRAL(-1), AL_INVALID_VALUE);
    REFUSED(alSourcei(source, AL_GROUP_FERRAL, 99), AL_INVALID_VALUE);
    REFUSED(alSourcei(source, AL_VIRTUAL_FERRAL, AL_TRUE), AL_INVALID_OPERATION);
    REFUSED(alGroupfFERRAL(99, AL_GAIN, 1), AL_INVALID_NAME);
    REFUSED(alGroupfFERRAL(group, AL_GAIN, -1), AL_INVALID_VALUE);
    REFUSED(alGroupfFERRAL(group, AL_MAX_GAIN, 1), AL_INVALID_ENUM);
    REFUSED(alDeleteGroupsFERRAL(2, (ALuint[]){group, 99}), AL_INVALID_NAME);
    REFUSED(alFireAndForgetFERRAL(99, 0, NULL, 1, 1), AL_INVALID_NAME);
    REFUSED(alFireAndForgetFERRAL(buffer, 99, NULL, 1, 1), AL_INVALID_NAME);
    REFUSED(alFireAndForgetFERRAL(buffer, 0, (float[]){NAN, 0, 0}, 1, 1), AL_INVALID_VALUE);
    REFUSED(alFireAndForgetFERRAL(buffer, 0, NULL, 1, -1), AL_INVALID_VALUE);
    REFUSED(alFireAndForgetFERRAL(stream_of(AL_FORMAT_MONO16, RATE, 100), 0, NULL, 1, 1), AL_INVALID_OPERATION);
    EXPECT_EQ(source_int(source, AL_GROUP_FERRAL), group);
    EXPECT_EQ(peak(render(1000)), 0);
}
