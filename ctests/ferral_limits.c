// Each stated limit can be reached, and what would pass it is refused.
#include "efx.h"

static ALCcontext *another_context(void) { return alcCreateContext(device, NULL); }

TEST(a_count_past_a_limit_is_refused_before_a_name_is_written) {
    OPEN_LOOPBACK(ALC_MONO_SOURCES, INT32_MAX);
    struct {
        void (AL_APIENTRY *generate)(ALsizei, ALuint *);
        int limit;
    } kinds[] = {{alGenSources, 1 << 20}, {alGenBuffers, 1 << 22}, {alGenEffects, 1 << 20}, {alGenFilters, 1 << 20},
                 {alGenAuxiliaryEffectSlots, 64}};
    for (int k = 0; k < COUNT(kinds); k++) {
        in_case("kind %d", k);
        ALuint name = 0;
        kinds[k].generate(kinds[k].limit + 1, &name);
        EXPECT_AL_ERROR(AL_OUT_OF_MEMORY);
        EXPECT_EQ(name, 0);
    }
}

TEST(a_queue_past_its_limit_is_refused_whole) {
    enum { MOST = 1 << 22 };
    OPEN_LOOPBACK();
    ALuint source = source_of(0), *names = scratch(MOST * sizeof *names);
    alSourceQueueBuffers(source, 1, names);
    alSourceQueueBuffers(source, MOST, names);
    EXPECT_AL_ERROR(AL_OUT_OF_MEMORY);
    EXPECT_EQ(source_int(source, AL_BUFFERS_QUEUED), 1);
}

TEST(a_device_has_1024_contexts) {
    OPEN_LOOPBACK();
    for (int count = 1; count < 1024; count++) EXPECT(another_context());
    EXPECT(!another_context());
    EXPECT_EQ(alcGetError(device), ALC_OUT_OF_MEMORY);
}

TEST(the_last_slot_of_a_device_is_heard) {
    OPEN_LOOPBACK();
    ALuint slots[64];
    for (int count = 0; count < 16384 / 64; count++) {
        EXPECT(alcMakeContextCurrent(another_context()));
        alGenAuxiliaryEffectSlots(64, slots);
    }
    load(slots[63], effect_of(AL_EFFECT_EQUALIZER));
    wet(looping(buffer_of(tone(1000, 0.5, 480, RATE))), slots[63]);
    EXPECT_ABOVE(level_db(settled()), -20);
    EXPECT_AL_ERROR(AL_NO_ERROR);
    EXPECT(alcMakeContextCurrent(context));
    alGenAuxiliaryEffectSlots(1, slots);
    EXPECT_AL_ERROR(AL_OUT_OF_MEMORY);
}

TEST(a_response_at_a_rate_that_no_recording_has_is_refused) {
    OPEN_LOOPBACK();
    ALuint slot = slot_of(effect_of(AL_EFFECT_CONVOLUTION_SOFT));
    alAuxiliaryEffectSloti(slot, AL_BUFFER, (ALint)buffer_of(impulse(1, 9, 999)));
    EXPECT_AL_ERROR(AL_INVALID_VALUE);
    alAuxiliaryEffectSloti(slot, AL_BUFFER, (ALint)buffer_of(impulse(1, 9, 1000)));
}

TEST(adpcm_blocks_too_long_to_decode_in_the_mixer_can_only_be_copied) {
    enum { FRAMES = (1 << 17) + 1, BYTES = 4 + FRAMES / 2 };
    OPEN_LOOPBACK();
    ALuint buffer;
    alGenBuffers(1, &buffer);
    alBufferi(buffer, AL_UNPACK_BLOCK_ALIGNMENT_SOFT, FRAMES);
    alBufferDataStatic(buffer, AL_FORMAT_MONO_IMA4, scratch(BYTES), BYTES, RATE);
    EXPECT_AL_ERROR(AL_INVALID_VALUE);
    alBufferStorageSOFT(buffer, AL_FORMAT_MONO_IMA4, NULL, BYTES, RATE, AL_MAP_WRITE_BIT_SOFT);
    EXPECT_AL_ERROR(AL_INVALID_VALUE);
    alBufferData(buffer, AL_FORMAT_MONO_IMA4, scratch(BYTES), BYTES, RATE);
}
