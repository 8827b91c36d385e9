// AL_FERRAL_voices: groups as buses. ferral_group_timing.c has their ramps, ducking and pauses.
#include "groups.h"

static ALint group_int(ALuint group, ALenum property) {
    ALint value = -1;
    alGetGroupiFERRAL(group, property, &value);
    return value;
}

static ALuint tone_buffer(double hz) { return buffer_of(tone(hz, 0.25, RATE, RATE)); }

static ALuint hum(double hz, ALuint group) { return member(looping(tone_buffer(hz)), group); }

static bool holds(Sound sound, double hz) { return tone_db(sound, hz) > -60; }

static ALuint low_pass(float gain, float gain_hf) {
    ALuint filter = filter_of(AL_FILTER_LOWPASS);
    alFilterf(filter, AL_LOWPASS_GAIN, gain);
    alFilterf(filter, AL_LOWPASS_GAINHF, gain_hf);
    return filter;
}

// ---- The tree

TEST(gain_and_pitch_reach_all_below) {
    OPEN_LOOPBACK();
    ALuint master = group_in(0), world = group_in(master), steps = group_in(world);
    hum(300, steps), hum(1000, master), hum(1700, 0);
    double full = tone_db(settled(), 300);
    EXPECT_EQ(group_int(steps, AL_GROUP_FERRAL), world);
    alGroupfFERRAL(master, AL_GAIN, 0.5f);
    alGroupfFERRAL(steps, AL_GAIN, 0.5f);
    alGroupfFERRAL(master, AL_PITCH, 2);
    alGroupfFERRAL(world, AL_PITCH, 1.5f);
    Sound out = settled();
    EXPECT_NEAR(tone_db(out, 900) - full, -12.04, 0.05);
    EXPECT_NEAR(tone_db(out, 2000) - full, -6.02, 0.05);
    EXPECT_NEAR(tone_db(out, 1700) - full, 0, 0.05);
    alGroupiFERRAL(steps, AL_GROUP_FERRAL, 0);
    EXPECT_NEAR(tone_db(settled(), 300) - full, -6.02, 0.05);
}

TEST(a_pause_reaches_all_below_and_each_group_keeps_its_own) {
    OPEN_LOOPBACK();
    ALuint master = group_in(0), world = group_in(master), radio = group_in(world), other = group_in(0);
    ALuint step = hum(300, world);
    hum(600, radio), hum(900, other);
    render(1000);
    set_paused(radio, true);
    set_paused(master, true);
    alGroupiFERRAL(other, AL_GROUP_FERRAL, (ALint)world);
    EXPECT_EQ(peak(settled()), 0);
    EXPECT_EQ(source_int(step, AL_SAMPLE_OFFSET), 1000);
    EXPECT(!group_int(world, AL_GROUP_PAUSED_FERRAL));
    set_paused(master, false);
    Sound out = settled();
    EXPECT(holds(out, 300) && !holds(out, 600) && holds(out, 900));
}

TEST(a_cycle_and_too_deep_a_tree_are_refused) {
    OPEN_LOOPBACK();
    ALuint top = group_in(0), bottom = top;
    for (int level = 1; level < 32; level++) bottom = group_in(bottom);
    EXPECT_AL_ERROR(AL_NO_ERROR);
    REFUSED(alGroupiFERRAL(top, AL_GROUP_FERRAL, (ALint)top), AL_INVALID_OPERATION);
    REFUSED(alGroupiFERRAL(top, AL_GROUP_FERRAL, (ALint)bottom), AL_INVALID_OPERATION);
    REFUSED(group_in(bottom), AL_INVALID_OPERATION);
    REFUSED(alGroupiFERRAL(top, AL_GROUP_FERRAL, (ALint)group_in(0)), AL_INVALID_OPERATION);
    EXPECT_EQ(group_int(top, AL_GROUP_FERRAL), 0);
    alGroupfFERRAL(top, AL_GAIN, 0.5f);
    alSourcePlay(level_source(bottom, 0));
    EXPECT_EQ(gain_at(render(10), 0), 0.5);
}

TEST(the_members_of_a_deleted_group_move_up_to_its_parent) {
    OPEN_LOOPBACK();
    ALuint master = group_in(0), middle = group_in(master), child = group_in(middle), source = level_source(middle, 0);
    ALuint slot = slot_in(middle, 0);
    alGroupfFERRAL(master, AL_GAIN, 0.5f);
    alGroupfFERRAL(middle, AL_GAIN, 0.1f);
    alSourcePlay(source);
    alDeleteGroupsFERRAL(1, &middle);
    ALint slots_group;
    alGetAuxiliaryEffectSloti(slot, AL_GROUP_FERRAL, &slots_group);
    EXPECT_EQ(slots_group, master);
    EXPECT_EQ(group_int(child, AL_GROUP_FERRAL), master);
    EXPECT_EQ(source_int(source, AL_GROUP_FERRAL), master);
    EXPECT_EQ(gain_at(settled(), 0), 0.5);
}

TEST(fired_sounds_do_not_come_back_when_their_group_is_deleted) {
    for (int form = 0; form < 3; form++) {
        OPEN_LOOPBACK();
        ALuint group = group_in(0);
        alFireAndForgetFERRAL(buffer_of(steady(0.5f, RATE, 2)), member(direct(0), group), NULL, 1, 1);
        alGroupfFERRAL(group, AL_GAIN, form == 0 ? 0 : 0.25f);
        set_paused(group, form == 1);
        settled();
        alDeleteGroupsFERRAL(1, &group);
        EXPECT_NEAR(peak(render(4800)), form == 2 ? 0.125 : 0, 1e-6);
    }
}

TEST(a_deferred_batch_holds_every_change_to_the_tree) {
    OPEN_LOOPBACK();
    ALuint old = group_in(0), source = level_source(old, 0);
    alGroupfFERRAL(old, AL_GAIN, 0.5f);
    alSourcePlay(source);
    alDeferUpdatesSOFT();
    alDeleteGroupsFERRAL(1, &old);
    EXPECT(!alIsGroupFERRAL(old));
    ALuint fresh = group_in(0);
    alGroupfFERRAL(fresh, AL_GAIN, 0.25f);
    member(source, fresh);
    alSourcePlay(level_source(fresh, 1));
    Sound out = render(1000);
    EXPECT(gain_at(out, 999) == 0.5 && out.samples[1] == 0.125);
    alProcessUpdatesSOFT();
    EXPECT_EQ(gain_at(settled(), 0), 0.25);
}

TEST(groups_are_their_contexts_own) {
    OPEN_LOOPBACK();
    ALuint group = group_in(0);
    ALCcontext *other = alcCreateContext(device, NULL);
    alcMakeContextCurrent(other);
    EXPECT(!alIsGroupFERRAL(group));
    REFUSED(group_in(group), AL_INVALID_VALUE);
    alcMakeContextCurrent(context);
    alcDestroyContext(other);
    EXPECT(alIsGroupFERRAL(group));
}

// ---- Filters and slots

TEST(a_filter_sounds_as_on_each_member_those_playing_included) {
    Sound sound = noise(0.2, RATE, 1, RATE), heard[2];
    for (int grouped = 0; grouped < 2; grouped++) {
        OPEN_LOOPBACK();
        ALuint master = group_in(0), world = group_in(master), source = member(playing(buffer_of(sound)), world);
        render(4800);
        if (grouped) {
            alGroupiFERRAL(master, AL_DIRECT_FILTER, (ALint)low_pass(0.5f, 0.5f));
            alGroupiFERRAL(world, AL_DIRECT_FILTER, (ALint)low_pass(1, 0.25f));
        } else {
            alSourcei(source, AL_DIRECT_FILTER, (ALint)low_pass(0.5f, 0.125f));
        }
        Sound filtered = render(9600);
        alGroupiFERRAL(master, AL_DIRECT_FILTER, 0);
        alGroupiFERRAL(world, AL_DIRECT_FILTER, 0);
        alSourcei(source, AL_DIRECT_FILTER, 0);
        heard[grouped] = join(filtered, render(9600));
    }
    EXPECT_BELOW(difference_db(heard[1], heard[0]), -100);
}

TEST(a_master_slider_acts_on_a_reverb_once) {
    Sound sound = noise(0.2, 9600, 1, RATE), heard[3];
    for (int form = 0; form < 3; form++) {
        OPEN_LOOPBACK();
        ALuint master = group_in(0), world = group_in(master), source = member(source_of(buffer_of(sound)), world);
        ALuint slot = slot_in(master, effect_of(AL_EFFECT_REVERB));
        if (form == 2) {
            // Through one slot of no group, into one of the master's.
            ALuint first = slot_of(effect_of(AL_EFFECT_EQUALIZER));
            alAuxiliaryEffectSloti(first, AL_EFFECTSLOT_TARGET_SOFT, (ALint)slot);
            slot = first;
        }
        send_to(source, 0, slot, 0);
        alGroupfFERRAL(master, AL_GAIN, form ? 0.5f : 1);
        alGroupfFERRAL(world, AL_GAIN, form ? 0.8f : 0.4f);
        settled();
        alSourcePlay(source);
        heard[form] = render(RATE / 2);
    }
    EXPECT_BELOW(difference_db(heard[1], heard[0]), -90);
    EXPECT_NEAR(level_db(slice(heard[2], 12000, 12000)), level_db(slice(heard[0], 12000, 12000)), 1);
}

// A long reverb in a group below `master`, which has just been given a burst of noise. Returns its slot.
static ALuint ring(ALuint master) {
    ALuint effect = effect_of(AL_EFFECT_REVERB);
    alEffectf(effect, AL_REVERB_DECAY_TIME, 10);
    ALuint slot = slot_in(group_in(master), effect);
    alSourcePlay(wet(source_of(buffer_of(noise(0.5, 4800, 1, RATE))), slot));
    render(9600);
    return slot;
}

TEST(a_slider_a_filter_a_pause_and_a_stop_reach_a_ringing_tail) {
    OPEN_LOOPBACK();
    ALuint master = group_in(0);
    ring(master);
    double loud = level_db(settled());
    alGroupfFERRAL(master, AL_GAIN, 0);
    EXPECT_EQ(peak(settled()), 0);
    alGroupfFERRAL(master, AL_GAIN, 1);
    Sound open = settled();
    EXPECT_BETWEEN(level_db(open), loud - 6, loud);

    alGroupiFERRAL(master, AL_DIRECT_FILTER, (ALint)low_pass(1, 0.02f));
    EXPECT_BELOW(click_db(settled()), click_db(open) - 10);
    alGroupiFERRAL(master, AL_DIRECT_FILTER, 0);

    loud = level_db(settled());
    set_paused(master, true);
    render(1000);
    EXPECT_EQ(peak(render(5 * RATE)), 0);
    set_paused(master, false);
    EXPECT_NEAR(level_db(settled()), loud, 2);

    set_paused(master, true);
    settled();
    alGroupStopFERRAL(master);
    set_paused(master, false);
    EXPECT_EQ(peak(settled()), 0);
}

TEST(a_paused_tail_stays_held_while_gains_change) {
    OPEN_LOOPBACK();
    ALuint master = group_in(0), world = group_in(master);
    ALuint slot = ring(world);
    for (int change = 0; change < 3; change++) {
        double loud = level_db(settled());
        set_paused(world, true);
        settled();
        for (int step = 200; step >= 0; step--) {
            float gain = 1 - 0.002f * (float)step;
            if (change == 0) alGroupfFERRAL(master, AL_GAIN, gain);
            if (change == 1) alAuxiliaryEffectSlotf(slot, AL_EFFECTSLOT_GAIN, gain);
            if (change == 2) alGroupiFERRAL(world, AL_DIRECT_FILTER, (ALint)low_pass(gain, 1));
            EXPECT_EQ(peak(render(512)), 0);
        }
        set_paused(world, false);
        EXPECT_NEAR(level_db(settled()), loud, 3);
    }
}

TEST(a_slot_follows_a_ramp_with_no_click) {
    OPEN_LOOPBACK();
    ALuint master = group_in(0);
    wet(hum(200, master), slot_in(master, effect_of(AL_EFFECT_EQUALIZER)));
    double full = tone_db(settled(), 200);
    ramp_group(master, AL_RAMP_LINEAR_FERRAL, 0, 7200, 7200 + RATE);
    Sound out = render(RATE + 4800);
    EXPECT_NEAR(tone_db(slice(out, RATE / 2 - 1200, 2400), 200) - full, -6.02, 0.05);
    EXPECT_EQ(peak(slice(out, RATE + 100, 4000)), 0);
    EXPECT_BELOW(click_db(out), -90);
}

// ---- Budgets and stops

TEST(a_machine_gun_keeps_to_its_budget) {
    OPEN_LOOPBACK();
    alVoiceBudgetFERRAL(8);
    ALuint guns = group_in(0), gun = member(source_of(0), group_in(guns)), wind = hum(3000, 0);
    alSourcef(wind, AL_GAIN, 0.05f);
    alGroupiFERRAL(guns, AL_VOICE_BUDGET_FERRAL, 3);
    EXPECT_EQ(group_int(guns, AL_VOICE_BUDGET_FERRAL), 3);
    for (int shot = 1; shot <= 12; shot++) {
        alFireAndForgetFERRAL(tone_buffer(200 * shot), gun, NULL, 1, 1);
        render(1200);
        EXPECT_EQ(meter(ALC_REAL_VOICES_FERRAL), 1 + fmin(shot, 3));
    }
    Sound out = settled();
    for (int shot = 1; shot <= 12; shot++) EXPECT_EQ(holds(out, 200 * shot), shot > 9);
    EXPECT(holds(out, 3000));
    alGroupiFERRAL(guns, AL_VOICE_BUDGET_FERRAL, 0);
    settled();
    EXPECT_EQ(meter(ALC_REAL_VOICES_FERRAL), 8);
}

TEST(nested_budgets_admit_the_loudest_that_fit) {
    enum { GROUPS = 6, SOURCES = 20 };
    for (int round = 0; round < 30; round++) {
        in_case("round %d", round);
        OPEN_LOOPBACK();
        ALuint groups[GROUPS], sources[SOURCES], buffer = tone_buffer(440);
        int parent[GROUPS], room[GROUPS], home[SOURCES], all = 1 + (int)(SOURCES * uniform());
        alVoiceBudgetFERRAL(all);
        for (int i = 0; i < GROUPS; i++) {
            parent[i] = (int)((i + 1) * uniform()) - 1;
            groups[i] = group_in(parent[i] < 0 ? 0 : groups[parent[i]]);
            room[i] = (int)(6 * uniform());
            alGroupiFERRAL(groups[i], AL_VOICE_BUDGET_FERRAL, room[i]);
            if (room[i] == 0) room[i] = SOURCES;
        }
        for (int i = 0; i < SOURCES; i++) {
            home[i] = (int)((GROUPS + 1) * uniform()) - 1;
            sources[i] = member(looping(buffer), home[i] < 0 ? 0 : groups[home[i]]);
            alSourcef(sources[i], AL_GAIN, powf(0.7f, (float)i));
        }
        render(1000);
        for (int i = 0; i < SOURCES; i++) {
            bool fits = all > 0;
            for (int group = home[i]; group >= 0; group = parent[group]) fits &= room[group] > 0;
            for (int group = home[i]; group >= 0; group = parent[group]) room[group] -= fits;
            all -= fits;
            EXPECT_EQ(source_int(sources[i], AL_VIRTUAL_FERRAL), !fits);
        }
    }
}

TEST(a_stop_ends_all_below_fired_and_waiting_sounds_included) {
    OPEN_LOOPBACK();
    ALuint master = group_in(0), world = group_in(master), source = hum(300, world), paused = hum(400, master);
    ALuint unplayed = member(source_of(0), world);
    hum(900, 0);
    alSourcePause(paused);
    alFireAndForgetFERRAL(tone_buffer(500), unplayed, NULL, 1, 1);
    alFireAndForgetAtTimeFERRAL(tone_buffer(700), unplayed, NULL, 1, 1, at_frame(3000));
    Sound before = render(2000);
    alGroupStopFERRAL(master);
    Sound out = render(9600), late = slice(out, 4800, 4800);
    EXPECT(!holds(late, 300) && !holds(late, 500) && !holds(late, 700) && holds(late, 900));
    EXPECT_BELOW(click_db(join(before, out)), -55);
    EXPECT(source_int(source, AL_SOURCE_STATE) == AL_STOPPED && source_int(paused, AL_SOURCE_STATE) == AL_STOPPED);
    EXPECT_EQ(source_int(unplayed, AL_SOURCE_STATE), AL_INITIAL);
}

// ---- Bad input

TEST(bad_calls_are_refused_and_change_nothing) {
    OPEN_LOOPBACK();
    ALuint group = group_in(0), child = group_in(group), other = group_in(0);
    alSourcePlayv(2, (ALuint[]){level_source(child, 0), level_source(other, 1)});
    REFUSED(alGroupiFERRAL(group, AL_GROUP_FERRAL, 99), AL_INVALID_VALUE);
    REFUSED(alGroupiFERRAL(group, AL_DIRECT_FILTER, 99), AL_INVALID_NAME);
    REFUSED(alGroupiFERRAL(group, AL_VOICE_BUDGET_FERRAL, -1), AL_INVALID_VALUE);
    REFUSED(alGroupfFERRAL(group, AL_VOICE_BUDGET_FERRAL, NAN), AL_INVALID_VALUE);
    REFUSED(alAuxiliaryEffectSloti(slot_of(0), AL_GROUP_FERRAL, 99), AL_INVALID_VALUE);
    REFUSED(alGroupStopFERRAL(99), AL_INVALID_NAME);
    REFUSED(ramp_group(99, AL_RAMP_LINEAR_FERRAL, 0, 0, 10), AL_INVALID_NAME);
    REFUSED(ramp_group(group, AL_GAIN, 0, 0, 10), AL_INVALID_ENUM);
    REFUSED(ramp_group(group, AL_RAMP_LINEAR_FERRAL, NAN, 0, 10), AL_INVALID_VALUE);
    REFUSED(ramp_group(group, AL_RAMP_LINEAR_FERRAL, 0, 10, 5), AL_INVALID_VALUE);
    REFUSED(alGroupDuckFERRAL(group, 99, 0, 0, 0), AL_INVALID_NAME);
    REFUSED(alGroupDuckFERRAL(group, group, 0, 0, 0), AL_INVALID_OPERATION);
    REFUSED(alGroupDuckFERRAL(group, child, 0, 0, 0), AL_INVALID_OPERATION);
    REFUSED(alGroupDuckFERRAL(group, other, 1.5f, 0, 0), AL_INVALID_VALUE);
    REFUSED(alGroupDuckFERRAL(group, other, 0, -1, 0), AL_INVALID_VALUE);
    REFUSED(alGroupDuckFERRAL(group, other, 0, 0, INFINITY), AL_INVALID_VALUE);
    EXPECT_EQ(gain_at(settled(), 0), 1);
}

TEST(a_group_cannot_be_moved_into_one_that_it_ducks) {
    OPEN_LOOPBACK();
    ALuint music = group_in(0), drums = group_in(music), voices = group_in(0), speech = group_in(voices);
    alSourcePlay(level_source(speech, 0));
    alGroupDuckFERRAL(music, speech, 0.25f, 0, 0);
    REFUSED(alGroupiFERRAL(speech, AL_GROUP_FERRAL, (ALint)music), AL_INVALID_OPERATION);
    REFUSED(alGroupiFERRAL(speech, AL_GROUP_FERRAL, (ALint)drums), AL_INVALID_OPERATION);
    REFUSED(alGroupiFERRAL(voices, AL_GROUP_FERRAL, (ALint)drums), AL_INVALID_OPERATION);
    EXPECT_EQ(gain_at(settled(), 0), 1);

    // The other way round is allowed, and so is the move once the duck has ended.
    alGroupiFERRAL(music, AL_GROUP_FERRAL, (ALint)speech);
    alGroupiFERRAL(music, AL_GROUP_FERRAL, 0);
    alGroupDuckFERRAL(music, 0, 0, 0, 0);
    alGroupiFERRAL(voices, AL_GROUP_FERRAL, (ALint)drums);
    EXPECT_EQ(alGetError(), AL_NO_ERROR);
}

TEST(extreme_values_stay_finite) {
    const float values[] = {0, 1e-38f, 3e38f, 1};
    OPEN_LOOPBACK();
    ALuint groups[3] = {group_in(0)};
    for (int i = 1; i < 3; i++) groups[i] = group_in(groups[i - 1]);
    ALuint source = level_source(groups[2], 0), slot = slot_in(groups[1], effect_of(AL_EFFECT_ECHO));
    send_to(source, 0, slot, 0);
    alSourcePlay(source);
    for (int i = 0; i < 600; i++) {
        ALint64SOFT start = at_frame(100 * i), lengths[] = {0, at_frame(50), at_frame(150), INT64_MAX - start};
        alGroupRampFERRAL(groups[i % 3], uniform() < 0.3 ? AL_PITCH : AL_GAIN, AL_RAMP_LINEAR_FERRAL + (int)(3 * uniform()),
                          values[(int)(4 * uniform())], start, start + lengths[i % 4]);
        render(100);
    }
    for (int i = 0; i < 3; i++) alGroupfFERRAL(groups[i], AL_GAIN, 1), alGroupfFERRAL(groups[i], AL_PITCH, 1);
    send_to(source, 0, 0, 0);
    alDeleteAuxiliaryEffectSlots(1, &slot);
    EXPECT_NEAR(gain_at(settled(), 0), 1, 1e-3);
}
