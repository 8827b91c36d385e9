// Filters, sends and slots, by what is heard. A flat equalizer stands in for a wire.
#include "efx.h"

static ALuint source, wire;

// Plays a tone on the left through `wire` alone.
static void hum(double hz) {
    OPEN_LOOPBACK(ALC_MAX_AUXILIARY_SENDS, 6);
    wire = slot_of(effect_of(AL_EFFECT_EQUALIZER));
    source = wet(source_of(buffer_of(tone(hz, 0.1, RATE / 10, RATE))), wire);
    place(source, -90, 1);
    alSourcei(source, AL_LOOPING, AL_TRUE);
    alSourcePlay(source);
}

static double gain(void) { return pow(10, level_db(settled()) / 20) * M_SQRT2 / 0.1 * M_SQRT2; }

static void reset(ALCint rate, ALCint sends) {
    ALCint attributes[] = {ALC_FREQUENCY, rate, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT,
                           ALC_MAX_AUXILIARY_SENDS, sends, 0};
    EXPECT(alcResetDeviceSOFT(device, attributes));
}

TEST(a_filter_is_a_gain_and_two_shelves_on_either_path) {
    const struct { double hz, gain; } points[] = {{20, 0.16}, {250, 0.4}, {1200, 0.99}, {5000, 0.5}, {20000, 0.25}};
    for (int i = 0; i < COUNT(points); i++) {
        in_case("%g Hz", points[i].hz);
        hum(points[i].hz);
        ALuint filter = filter_of(AL_FILTER_BANDPASS);
        alFilterf(filter, AL_BANDPASS_GAIN, 0.8f);
        alFilterf(filter, AL_BANDPASS_GAINLF, 0.4f);
        alFilterf(filter, AL_BANDPASS_GAINHF, 0.5f);
        send_to(source, 0, wire, filter);
        EXPECT_NEAR(gain() / 0.8, points[i].gain, 0.01);
        send_to(source, 0, 0, 0);
        alSourcei(source, AL_DIRECT_FILTER, (ALint)filter);
        EXPECT_NEAR(gain() / 0.8, points[i].gain, 0.01);
    }
}

TEST(filters_and_effects_are_copied_when_attached) {
    hum(500);
    ALuint effect = effect_of(AL_EFFECT_EQUALIZER), filter = filter_of(AL_FILTER_HIGHPASS);
    load(wire, effect);
    send_to(source, 0, wire, filter);
    alEffectf(effect, AL_EQUALIZER_MID1_GAIN, 3);
    alFilterf(filter, AL_HIGHPASS_GAIN, 0.5f);
    EXPECT_NEAR(gain(), 1, 0.01);
    load(wire, effect);
    send_to(source, 0, wire, filter);
    alDeleteEffects(1, &effect);
    alDeleteFilters(1, &filter);
    EXPECT_NEAR(gain(), 1.5, 0.01);
}

TEST(sends_add_and_slots_chain) {
    hum(500);
    ALuint slots[6] = {wire};
    for (int i = 1; i < 6; i++) send_to(source, i, slots[i] = slot_of(effect_of(AL_EFFECT_EQUALIZER)), 0);
    EXPECT_NEAR(gain(), 6, 0.01);
    // Each plays at half gain into the one made before it.
    for (int i = 1; i < 6; i++) {
        alAuxiliaryEffectSlotf(slots[i], AL_EFFECTSLOT_GAIN, 0.5f);
        alAuxiliaryEffectSloti(slots[i], AL_EFFECTSLOT_TARGET_SOFT, (ALint)slots[i - 1]);
    }
    EXPECT_NEAR(gain(), 2 - 1.0 / 32, 0.01);
    load(wire, AL_EFFECT_NULL);
    EXPECT_NEAR(gain(), 0, 1e-6);
}

TEST(deferred_changes_wait_and_then_come_together) {
    hum(500);
    ferral_only();
    ALuint boost = effect_of(AL_EFFECT_EQUALIZER), compressor = effect_of(AL_EFFECT_COMPRESSOR);
    alEffectf(boost, AL_EQUALIZER_MID1_GAIN, 3);
    const struct { ALuint effect; float slot_gain; double heard; } steps[] = {{boost, 0.5f, 1.5}, {compressor, 0.25f, 0.5}};
    for (int i = 0; i < COUNT(steps); i++) {
        double before = gain();
        ALfloat read = 0;
        alDeferUpdatesSOFT();
        load(wire, steps[i].effect);
        alAuxiliaryEffectSlotf(wire, AL_EFFECTSLOT_GAIN, steps[i].slot_gain);
        alGetAuxiliaryEffectSlotf(wire, AL_EFFECTSLOT_GAIN, &read);
        EXPECT_EQ(read, steps[i].slot_gain);
        EXPECT_NEAR(gain(), before, 0.001);
        alProcessUpdatesSOFT();
        EXPECT_NEAR(gain(), steps[i].heard, 0.01);
    }
}

TEST(a_slot_deleted_while_deferring_leaves_its_senders_silent) {
    hum(500);
    ferral_only();
    alDeferUpdatesSOFT();
    send_to(source, 0, 0, 0);
    alDeleteAuxiliaryEffectSlots(1, &wire);
    slot_of(effect_of(AL_EFFECT_COMPRESSOR));
    EXPECT_BELOW(gain(), 1.01);
    alProcessUpdatesSOFT();
    EXPECT_NEAR(gain(), 0, 1e-6);
}

TEST(a_source_that_leaves_a_slot_is_heard_with_its_deferred_changes) {
    hum(500);
    ferral_only();
    ALuint other = slot_of(effect_of(AL_EFFECT_EQUALIZER));
    alDeferUpdatesSOFT();
    alSourcef(source, AL_GAIN, 0.5f);
    EXPECT_NEAR(gain(), 1, 0.01);
    send_to(source, 0, other, 0);
    EXPECT_NEAR(gain(), 0.5, 0.01);
    alSourcef(source, AL_GAIN, 1);
    EXPECT_NEAR(gain(), 0.5, 0.01);
}

TEST(a_resume_fades_in_after_a_pause_that_caught_a_send_between_slots) {
    hum(150);
    ferral_only();
    render(4880);
    send_to(source, 0, slot_of(effect_of(AL_EFFECT_EQUALIZER)), 0);
    render(16);
    alSourcePause(source);
    settled();
    Sound heard = settled();
    send_to(source, 0, 0, 0);
    alSourcei(source, AL_DIRECT_FILTER, 0);
    alSourcePlay(source);
    EXPECT_BELOW(click_db(join(heard, render_in_blocks(4800, 4))), -58);
}

TEST(changing_the_type_of_effect_does_not_click) {
    hum(150);
    ferral_only();
    const ALenum types[] = {AL_EFFECT_COMPRESSOR, AL_EFFECT_NULL, AL_EFFECT_EQUALIZER, AL_EFFECT_CHORUS, AL_EFFECT_ECHO,
                            AL_EFFECT_REVERB, AL_EFFECT_PITCH_SHIFTER, AL_EFFECT_NULL};
    Sound heard = settled();
    for (int i = 0; i < COUNT(types); i++) {
        load(wire, effect_of(types[i]));
        heard = join(heard, render(9001));
    }
    // The corners of the fades reach -63 dB, and a step would reach -31.
    EXPECT_BELOW(click_db(heard), -58);
}

TEST(settings_made_in_silence_hold_from_the_next_sound) {
    OPEN_LOOPBACK();
    ALuint effect = effect_of(AL_EFFECT_DEDICATED_DIALOGUE), slot = slot_of(effect);
    source = wet(source_of(buffer_of(impulse(1, 100, RATE))), slot);
    render(RATE);
    alEffectf(effect, AL_DEDICATED_GAIN, 0.25f);
    load(slot, effect);
    render(RATE / 10);
    alSourcePlay(source);
    EXPECT_NEAR(peak(render(1000)), 0.25 * 0.5957, 0.001);
}

TEST(an_effect_keeps_its_times_at_a_new_rate) {
    OPEN_LOOPBACK();
    source = wet(source_of(buffer_of(impulse(0.5, 100, 24000))), slot_of(effect_of(AL_EFFECT_ECHO)));
    render(100);
    reset(24000, 2);
    render(2400);
    alSourcePlay(source);
    EXPECT_NEAR(onset(render(4800), 0.1), 2400, 1);
}

TEST(a_reset_to_fewer_sends_lets_go_of_the_rest) {
    hum(500);
    ALuint other = slot_of(effect_of(AL_EFFECT_EQUALIZER));
    send_to(source, 3, other, 0);
    EXPECT_NEAR(gain(), 2, 0.01);
    reset(RATE, 2);
    EXPECT_NEAR(gain(), 1, 0.01);
    alDeleteAuxiliaryEffectSlots(1, &other);
}
