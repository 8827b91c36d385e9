// Filters, effects and effect slots as objects: their names, their parameters, and when they may be deleted.
#include "efx.h"

static ALfloat effect_float(ALuint effect, ALenum parameter) {
    ALfloat value = NAN;
    alGetEffectf(effect, parameter, &value);
    return value;
}

static ALint slot_int(ALuint slot, ALenum property) {
    ALint value = -1;
    alGetAuxiliaryEffectSloti(slot, property, &value);
    return value;
}

static ALenum error_of_deleting(ALuint slot) {
    EXPECT_AL_ERROR(AL_NO_ERROR);
    alDeleteAuxiliaryEffectSlots(1, &slot);
    return alGetError();
}

TEST(zero_names_the_null_filter_and_effect_but_no_slot) {
    OPEN_LOOPBACK();
    const ALuint zero = 0;
    EXPECT(alIsFilter(0) && alIsEffect(0) && !alIsAuxiliaryEffectSlot(0));
    alDeleteFilters(1, &zero);
    alDeleteEffects(1, &zero);
    EXPECT_EQ(error_of_deleting(0), AL_INVALID_NAME);
    alEffecti(0, AL_EFFECT_TYPE, AL_EFFECT_ECHO);
    EXPECT_AL_ERROR(AL_INVALID_NAME);
}

TEST(one_bad_name_deletes_nothing) {
    OPEN_LOOPBACK();
    ALuint filters[] = {filter_of(AL_FILTER_LOWPASS), 12345};
    alDeleteFilters(2, filters);
    EXPECT_AL_ERROR(AL_INVALID_NAME);
    EXPECT(alIsFilter(filters[0]));
    alDeleteFilters(1, filters);
    EXPECT(!alIsFilter(filters[0]));
}

TEST(a_bad_value_changes_nothing) {
    OPEN_LOOPBACK();
    ALuint effect = effect_of(AL_EFFECT_ECHO);
    const ALfloat bad[] = {-0.001f, 0.208f, NAN, INFINITY};
    for (int i = 0; i < COUNT(bad); i++) {
        alEffectf(effect, AL_ECHO_DELAY, bad[i]);
        EXPECT_AL_ERROR(AL_INVALID_VALUE);
    }
    alEffecti(effect, AL_EFFECT_TYPE, 0x7777);
    EXPECT_AL_ERROR(AL_INVALID_VALUE);
    alEffecti(effect, AL_ECHO_DELAY, 0);
    EXPECT_AL_ERROR(AL_INVALID_ENUM);
    EXPECT_EQ(effect_float(effect, AL_ECHO_DELAY), 0.1f);
}

TEST(the_ring_modulators_frequencies_may_be_integers) {
    OPEN_LOOPBACK();
    ALuint effect = effect_of(AL_EFFECT_RING_MODULATOR);
    alEffecti(effect, AL_RING_MODULATOR_FREQUENCY, 3000);
    EXPECT_EQ(effect_float(effect, AL_RING_MODULATOR_FREQUENCY), 3000);
}

TEST(setting_the_type_resets_the_parameters) {
    OPEN_LOOPBACK();
    ALuint effect = effect_of(AL_EFFECT_ECHO), filter = filter_of(AL_FILTER_BANDPASS);
    alEffectf(effect, AL_ECHO_FEEDBACK, 0.25f);
    EXPECT_EQ(effect_float(effect, AL_ECHO_FEEDBACK), 0.25);
    alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_ECHO);
    EXPECT_EQ(effect_float(effect, AL_ECHO_FEEDBACK), 0.5);

    ALfloat gain = 0;
    alFilterf(filter, AL_BANDPASS_GAINHF, 0.25f);
    alFilteri(filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    alGetFilterf(filter, AL_LOWPASS_GAINHF, &gain);
    EXPECT_EQ(gain, 1);
    alGetFilterf(filter, AL_BANDPASS_GAINHF, &gain);
    EXPECT_AL_ERROR(AL_INVALID_ENUM);
}

TEST(a_vector_parameter_needs_a_vector_call) {
    OPEN_LOOPBACK();
    ALuint effect = effect_of(AL_EFFECT_EAXREVERB);
    ALfloat pan[] = {0.5f, 0, -0.25f}, read[] = {9, 9, 9, 9};
    alEffectfv(effect, AL_EAXREVERB_LATE_REVERB_PAN, pan);
    alEffectf(effect, AL_EAXREVERB_LATE_REVERB_PAN, 1);
    EXPECT_AL_ERROR(AL_INVALID_ENUM);
    alGetEffectf(effect, AL_EAXREVERB_LATE_REVERB_PAN, read + 3);
    EXPECT_AL_ERROR(AL_INVALID_ENUM);
    alGetEffectfv(effect, AL_EAXREVERB_LATE_REVERB_PAN, read);
    EXPECT(!memcmp(read, pan, sizeof pan) && read[3] == 9);
}

TEST(a_context_has_64_slots) {
    OPEN_LOOPBACK();
    ALuint slots[65];
    alGenAuxiliaryEffectSlots(65, slots);
    EXPECT_AL_ERROR(AL_OUT_OF_MEMORY);
    alGenAuxiliaryEffectSlots(64, slots);
    EXPECT_EQ(error_of_deleting(slots[7]), AL_NO_ERROR);
    alGenAuxiliaryEffectSlots(1, slots);
    EXPECT_AL_ERROR(AL_NO_ERROR);
    alGenAuxiliaryEffectSlots(1, slots);
    EXPECT_AL_ERROR(AL_OUT_OF_MEMORY);
}

TEST(a_source_has_as_many_sends_as_were_asked_for_up_to_six) {
    const struct { int asked, given; } counts[] = {{-1, 2}, {1, 1}, {4, 4}, {100, 6}};
    for (int i = 0; i < COUNT(counts); i++) {
        OPEN_LOOPBACK(counts[i].asked < 0 ? 0 : ALC_MAX_AUXILIARY_SENDS, counts[i].asked);
        ALCint sends = 0;
        alcGetIntegerv(device, ALC_MAX_AUXILIARY_SENDS, 1, &sends);
        EXPECT_EQ(sends, counts[i].given);
        ALuint source = source_of(0), slot = slot_of(0);
        send_to(source, sends - 1, slot, 0);
        EXPECT_AL_ERROR(AL_NO_ERROR);
        send_to(source, sends, slot, 0);
        EXPECT_AL_ERROR(AL_INVALID_VALUE);
    }
}

TEST(a_slot_in_use_cannot_be_deleted) {
    OPEN_LOOPBACK();
    ALuint source = source_of(0), slots[] = {slot_of(effect_of(AL_EFFECT_ECHO)), slot_of(effect_of(AL_EFFECT_ECHO))};
    send_to(source, 0, slots[0], 0);
    send_to(source, 1, slots[0], 0);
    alAuxiliaryEffectSloti(slots[0], AL_EFFECTSLOT_TARGET_SOFT, (ALint)slots[1]);
    EXPECT_EQ(error_of_deleting(slots[1]), AL_INVALID_OPERATION);
    send_to(source, 0, 0, 0);
    EXPECT_EQ(error_of_deleting(slots[0]), AL_INVALID_OPERATION);
    alDeleteSources(1, &source);
    EXPECT_EQ(error_of_deleting(slots[0]), AL_NO_ERROR);
    EXPECT_EQ(error_of_deleting(slots[1]), AL_NO_ERROR);
}

TEST(a_cycle_of_targets_is_refused) {
    OPEN_LOOPBACK();
    ALuint effect = effect_of(AL_EFFECT_EQUALIZER), slots[] = {slot_of(effect), slot_of(effect), slot_of(effect)};
    for (int i = 0; i < 2; i++) alAuxiliaryEffectSloti(slots[i], AL_EFFECTSLOT_TARGET_SOFT, (ALint)slots[i + 1]);
    for (int i = 0; i < 3; i++) {
        alAuxiliaryEffectSloti(slots[2], AL_EFFECTSLOT_TARGET_SOFT, (ALint)slots[i]);
        EXPECT_AL_ERROR(AL_INVALID_OPERATION);
    }
    EXPECT_EQ(slot_int(slots[1], AL_EFFECTSLOT_TARGET_SOFT), slots[2]);
    EXPECT_EQ(slot_int(slots[2], AL_EFFECTSLOT_TARGET_SOFT), 0);
}

TEST(a_slot_holds_its_buffer) {
    OPEN_LOOPBACK();
    ALuint slot = slot_of(0), buffer = buffer_of(impulse(1, 100, RATE));
    alAuxiliaryEffectSloti(slot, AL_BUFFER, (ALint)buffer);
    EXPECT_EQ(slot_int(slot, AL_BUFFER), buffer);
    alDeleteBuffers(1, &buffer);
    EXPECT_AL_ERROR(AL_INVALID_OPERATION);
    EXPECT_EQ(error_of_deleting(slot), AL_NO_ERROR);
    alDeleteBuffers(1, &buffer);
    EXPECT(!alIsBuffer(buffer));
}

TEST(a_response_of_over_a_minute_is_refused) {
    OPEN_LOOPBACK();
    ferral_only();
    ALuint slot = slot_of(effect_of(AL_EFFECT_CONVOLUTION_SOFT));
    alAuxiliaryEffectSloti(slot, AL_BUFFER, (ALint)buffer_of(impulse(1, 61 * 8000, 8000)));
    EXPECT_AL_ERROR(AL_INVALID_VALUE);
    EXPECT_EQ(slot_int(slot, AL_BUFFER), 0);
}

TEST(a_slot_forgets_the_name_of_a_deleted_effect) {
    OPEN_LOOPBACK();
    ferral_only();
    ALuint effect = effect_of(AL_EFFECT_ECHO), slot = slot_of(effect);
    EXPECT_EQ(slot_int(slot, AL_EFFECTSLOT_EFFECT), effect);
    alDeleteEffects(1, &effect);
    EXPECT_EQ(slot_int(slot, AL_EFFECTSLOT_EFFECT), 0);
}

TEST(slots_belong_to_a_context_and_effects_to_the_device) {
    OPEN_LOOPBACK();
    ferral_only();
    ALCcontext *other = alcCreateContext(device, (ALCint[]){ALC_FREQUENCY, RATE, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
                                                            ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, 0});
    alcMakeContextCurrent(other);
    ALuint effect = effect_of(AL_EFFECT_ECHO), slot = slot_of(effect), buffer = buffer_of(noise(0.5, 4800, 1, RATE));
    alAuxiliaryEffectSloti(slot, AL_BUFFER, (ALint)buffer);
    wet(looping(buffer), slot);
    render(RATE / 4);
    alcMakeContextCurrent(context);
    EXPECT(alIsEffect(effect) && !alIsAuxiliaryEffectSlot(slot));
    EXPECT_ABOVE(peak(settled()), 0.1);
    alcDestroyContext(other);
    EXPECT_EQ(peak(settled()), 0);
    alDeleteBuffers(1, &buffer);
}
