// EAX 1 to 5 and X-RAM, called as games call them.
#include "efx.h"

#include "eax_interface.h"
#include "heap.h"
#include <AL/efx-presets.h>

static const Guid CONTEXT4 = GUID_OF(0x1d4870ad, 0x0def, 0x43c0, 0xa40c523632296342);
static const Guid SLOT5_3 = GUID_OF(0xe2eb0eaa, 0xe806, 0x45e7, 0x9f8606c1571a6fa3);
static const Guid ECHO = GUID_OF(0x0e9f1bc0, 0xac82, 0x11d2, 0x88dd00a024d13ce1);
enum { GENERIC, PADDED_CELL, HANGAR = 10, NO_ENVIRONMENT = 26 };

static ALenum call(const char *function, const Guid *set, ALuint property, ALuint source, void *value, ALuint size) {
    EaxFunction address = (EaxFunction)alGetProcAddress(function);
    if (!address) skip("the library has no EAX");
    return address(set, property, source, value, size);
}

// The value is the type and then its members.
#define TRY_SET(set, property, source, type, ...) call("EAXSet", &(set), property, source, &(type){__VA_ARGS__}, sizeof(type))
#define SET(...) EXPECT_EQ(TRY_SET(__VA_ARGS__), AL_NO_ERROR)

static int32_t get_int(const Guid *set, ALuint property, ALuint source) {
    int32_t value = 12345;
    EXPECT_EQ(call("EAXGet", set, property, source, &value, sizeof value), AL_NO_ERROR);
    return value;
}

static void enter(int version, int environment) {
    const ALuint ids[] = {0, 1, 11, ROOM_ENVIRONMENT, ROOM_ENVIRONMENT, ROOM_ENVIRONMENT};
    SET(EAX_ROOM[version], ids[version], 0, int32_t, environment);
}

static ALuint ahead(ALuint source) {
    place(source, 0, 1);
    return source;
}

static ALuint steady_tone(double hz) { return ahead(looping(buffer_of(tone(hz, 0.5, RATE, RATE)))); }
static ALuint clap(void) { return ahead(source_of(buffer_of(noise(0.5, 2400, 1, RATE)))); }

// The half second from 200 ms after a source is played, when all that is left of a clap is its room.
static Sound tail_of(ALuint source) {
    settled();
    alSourcePlay(source);
    return slice(render(RATE * 7 / 10), RATE / 5, RATE / 2);
}

TEST(a_program_that_never_calls_it_has_two_sends_and_no_reverb) {
    OPEN_LOOPBACK();
    ferral_only();
    const char *names[] = {"EAX", "EAX2.0", "EAX3.0", "EAX4.0", "EAX5.0", "EAX-RAM"};
    for (int i = 0; i < COUNT(names); i++) EXPECT(alIsExtensionPresent(names[i]));
    ALCint sends;
    alcGetIntegerv(device, ALC_MAX_AUXILIARY_SENDS, 1, &sends);
    EXPECT_EQ(sends, 2);
    EXPECT_EQ(peak(tail_of(clap())), 0);
}

TEST(each_version_rings_in_a_hangar_and_not_in_a_padded_cell) {
    for (int version = 1; version <= 5; version++) {
        in_case("version %d", version);
        OPEN_LOOPBACK(ALC_MAX_AUXILIARY_SENDS, version % 2 ? 0 : 2);
        ferral_only();
        ALuint older = clap();
        enter(version, PADDED_CELL);
        EXPECT_BELOW(level_db(tail_of(older)), -85);
        enter(version, HANGAR);
        Sound tail = tail_of(version < 3 ? older : clap());
        EXPECT_BETWEEN(level_db(tail), -60, -30);
        EXPECT_BETWEEN(level_db(slice(tail, 0, RATE / 4)) - level_db(slice(tail, RATE / 4, RATE / 4)), 0, 9);
    }
}

TEST(the_mix_of_version_1_scales_the_reverb) {
    double levels[2];
    for (int i = 0; i < 2; i++) {
        OPEN_LOOPBACK();
        enter(1, HANGAR);
        ALuint source = ahead(source_of(buffer_of(impulse(1, 64, RATE))));
        SET(EAX_SOURCE[1], 1, source, float, i ? 0.25f : 1);
        levels[i] = level_db(tail_of(source));
    }
    EXPECT_NEAR(levels[1] - levels[0], -12.04, 0.05);
}

TEST(occlusion_takes_more_of_the_treble_than_of_the_bass) {
    const struct { double hz, change; } bands[] = {{60, -5}, {5000, -20}};
    for (int version = 2; version <= 5; version++) {
        for (int i = 0; i < COUNT(bands); i++) {
            in_case("version %d, %g Hz", version, bands[i].hz);
            OPEN_LOOPBACK();
            ALuint source = steady_tone(bands[i].hz);
            double open = level_db(settled());
            SET(EAX_SOURCE[version], version == 2 ? 9 : SOURCE_OCCLUSION, source, int32_t, -2000);
            EXPECT_NEAR(level_db(settled()) - open, bands[i].change, 0.2);
        }
    }
}

TEST(direct_raises_a_source_past_what_efx_allows) {
    OPEN_LOOPBACK();
    ALuint source = ahead(looping(buffer_of(tone(440, 0.1, RATE, RATE))));
    double plain = level_db(settled());
    SET(EAX_SOURCE[3], SOURCE_DIRECT, source, int32_t, 1000);
    EXPECT_NEAR(level_db(settled()) - plain, 10, 0.02);
    alFilterf(filter_of(AL_FILTER_LOWPASS), AL_LOWPASS_GAIN, 1.5f);
    EXPECT_AL_ERROR(AL_INVALID_VALUE);
}

TEST(the_doppler_factors_of_source_and_context_multiply) {
    OPEN_LOOPBACK();
    ALuint source = steady_tone(1000);
    alSource3f(source, AL_VELOCITY, 0, 0, 3.433f);
    SET(EAX_SOURCE[4], SOURCE_DOPPLER, source, float, 10);
    EXPECT_NEAR(frequency(settled()), 1000 / 0.9, 0.5);
    SET(CONTEXT4, CONTEXT_DISTANCE_FACTOR, 0, float, 2);
    EXPECT_NEAR(frequency(settled()), 1000 / 0.8, 0.5);
    EXPECT_EQ(alGetFloat(AL_DOPPLER_FACTOR), 1);
    alSourcef(source, AL_DOPPLER_FACTOR, 2);
    EXPECT_AL_ERROR(AL_INVALID_VALUE);
}

TEST(rolloff_adds_to_the_source_s_own_and_the_air_is_the_context_s) {
    OPEN_LOOPBACK();
    ALuint source = steady_tone(5000);
    double near_level = level_db(settled());
    place(source, 0, 11);
    SET(EAX_SOURCE[4], SOURCE_ROLLOFF, source, float, 0.25f);
    alSourcef(source, AL_ROLLOFF_FACTOR, 0.15f);
    EXPECT_EQ(source_float(source, AL_ROLLOFF_FACTOR), 0.15f);
    EXPECT_NEAR(level_db(settled()) - near_level, db(1 / 5.0), 0.05);
    SET(EAX_SOURCE[4], SOURCE_AIR_ABSORPTION, source, float, 2);
    SET(CONTEXT4, CONTEXT_AIR_ABSORPTION, 0, float, -100);
    EXPECT_NEAR(level_db(settled()) - near_level, db(1 / 5.0) - 2 * 0.4 * 10, 0.2);
}

// The generic room through EFX, but for one parameter.
static Sound generic_tail_with(ALenum parameter, float value) {
    OPEN_LOOPBACK();
    ALuint effect = effect_of(AL_EFFECT_EAXREVERB), source = ahead(source_of(buffer_of(impulse(1, 64, RATE))));
    const EFXEAXREVERBPROPERTIES room = EFX_REVERB_PRESET_GENERIC;
    alEffectf(effect, AL_EAXREVERB_GAIN, room.flGain);
    alEffectf(effect, AL_EAXREVERB_GAINHF, room.flGainHF);
    alEffectf(effect, AL_EAXREVERB_AIR_ABSORPTION_GAINHF, 0.99426f);
    alEffectf(effect, parameter, value);
    send_to(source, 0, slot_of(effect), 0);
    return tail_of(source);
}

TEST(size_is_heard_as_density_and_modulation_as_modulation) {
    const struct { ALuint id; float value; ALenum parameter; float as, usual; } cases[] = {
        {ROOM_SIZE, 2, AL_EAXREVERB_DENSITY, 0.5f, 1},
        {ROOM_MODULATION_DEPTH, 0.7f, AL_EAXREVERB_MODULATION_DEPTH, 0.7f, 0},
    };
    enum { FLAGS = 25, ONLY_HF_LIMIT = 0x20 };
    for (int i = 0; i < COUNT(cases); i++) {
        in_case("property %u", cases[i].id);
        OPEN_LOOPBACK();
        SET(EAX_ROOM[4], FLAGS | EAX_DEFERRED, 0, int32_t, ONLY_HF_LIMIT);
        SET(EAX_ROOM[4], cases[i].id, 0, float, cases[i].value);
        EXPECT_EQ(get_int(&EAX_ROOM[4], ROOM_ENVIRONMENT, 0), NO_ENVIRONMENT);
        Sound heard = tail_of(ahead(source_of(buffer_of(impulse(1, 64, RATE)))));
        EXPECT_BELOW(difference_db(heard, generic_tail_with(cases[i].parameter, cases[i].as)), -40);
        EXPECT_ABOVE(difference_db(heard, generic_tail_with(cases[i].parameter, cases[i].usual)), -6);
    }
}

TEST(a_fourth_slot_is_heard_beside_the_program_s_own_sends_and_slots) {
    OPEN_LOOPBACK();
    ferral_only();
    ALuint source = clap(), slots[64];
    Guid effect = ECHO, active = SLOT5_3;
    EXPECT_EQ(call("EAXSet", &SLOT5_3, SLOT_LOAD_EFFECT, 0, &effect, sizeof effect), AL_NO_ERROR);
    EXPECT_EQ(peak(tail_of(source)), 0);
    EXPECT_EQ(call("EAXSet", &EAX_SOURCE[5], SOURCE_ACTIVE_SLOTS, source, &active, sizeof active), AL_NO_ERROR);
    for (ALuint name = 1; name < 9; name++) EXPECT(!alIsAuxiliaryEffectSlot(name));
    alGenAuxiliaryEffectSlots(COUNT(slots), slots);
    send_to(source, 1, slots[0], 0);
    EXPECT_AL_ERROR(AL_NO_ERROR);
    double echoes = level_db(tail_of(source));
    EXPECT_ABOVE(echoes, -45);

    const ALCint one_send[] = {ALC_FREQUENCY, RATE, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
                               ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, ALC_MAX_AUXILIARY_SENDS, 1, 0};
    EXPECT(alcResetDeviceSOFT(device, one_send));
    alDeleteAuxiliaryEffectSlots(COUNT(slots), slots);
    SET(SLOT5_3, SLOT_VOLUME, 0, int32_t, -600);
    render(4 * RATE);
    EXPECT_NEAR(level_db(tail_of(source)) - echoes, -6, 0.2);
}

TEST(a_deferred_set_waits_for_a_commit_a_play_or_the_end_of_a_suspension) {
    for (int way = 0; way < 3; way++) {
        in_case("way %d", way);
        OPEN_LOOPBACK();
        ALuint source = steady_tone(440);
        double full = level_db(settled());
        SET(EAX_SOURCE[4], SOURCE_DIRECT | EAX_DEFERRED, source, int32_t, -1200);
        EXPECT_NEAR(level_db(settled()), full, 0.01);
        EXPECT_EQ(get_int(&EAX_SOURCE[4], SOURCE_DIRECT, source), 0);
        if (way == 0) EXPECT_EQ(call("EAXSet", &CONTEXT4, EAX_COMMIT, 0, NULL, 0), AL_NO_ERROR);
        if (way == 1) alSourcePlay(source);
        if (way == 2) {
            alcSuspendContext(context);
            alcProcessContext(context);
        }
        EXPECT_NEAR(level_db(settled()) - full, -12, 0.02);
    }
}

TEST(a_new_source_has_none_of_the_values_of_the_last_one_of_its_name) {
    OPEN_LOOPBACK();
    ALuint source = steady_tone(440);
    double full = level_db(settled());
    SET(EAX_SOURCE[3], SOURCE_DIRECT, source, int32_t, -1200);
    SET(EAX_SOURCE[3], SOURCE_OBSTRUCTION | EAX_DEFERRED, source, int32_t, -1200);
    alDeleteSources(1, &source);
    source = steady_tone(440);
    SET(EAX_SOURCE[3], SOURCE_ROLLOFF, source, float, 0);
    EXPECT_NEAR(level_db(settled()), full, 0.01);
    EXPECT_EQ(get_int(&EAX_SOURCE[3], SOURCE_OBSTRUCTION, source), 0);
}

TEST(setting_the_room_and_the_occlusion_every_frame_makes_no_click) {
    OPEN_LOOPBACK();
    ferral_only();
    ALuint source = steady_tone(120);
    enter(4, GENERIC);
    render(RATE);
    Sound heard = silence(0, 2, RATE);
    for (int frame = 0; frame < 90; frame++) {
        SET(EAX_ROOM[4], ROOM_ENVIRONMENT | EAX_DEFERRED, 0, int32_t, frame / 15 * 2);
        SET(EAX_ROOM[4], ROOM_DECAY_TIME | EAX_DEFERRED, 0, float, 1 + (float)uniform());
        SET(EAX_SOURCE[4], SOURCE_OCCLUSION, source, int32_t, frame / 4 % 2 ? -3000 : -(int)(300 * uniform()));
        heard = join(heard, render(RATE / 60));
    }
    EXPECT_BELOW(click_db(heard), -60);
}

TEST(a_refused_call_changes_nothing_but_the_last_error) {
    OPEN_LOOPBACK();
    ferral_only();
    ALuint source = steady_tone(440);
    double full = level_db(settled());
    SET(EAX_SOURCE[4], SOURCE_DIRECT | EAX_DEFERRED, source, int32_t, -1200);
    struct { Guid slot; int32_t level, treble; } sends[] = {{EAX_ROOM[4], -500, 0}, {EAX_ROOM[5], -500, 0}}, after;
    int32_t level = -600;
    const ALenum results[] = {
        TRY_SET(ECHO, SOURCE_DIRECT, source, int32_t, -600),
        TRY_SET(EAX_SOURCE[4], 99, source, int32_t, -600),
        TRY_SET(EAX_SOURCE[4], SOURCE_DIRECT, source + 1, int32_t, -600),
        TRY_SET(EAX_SOURCE[4], SOURCE_DIRECT, source, int32_t, 1001),
        TRY_SET(EAX_SOURCE[4], SOURCE_DIRECT, source, int16_t, -600),
        TRY_SET(EAX_ROOM[4], ROOM_DECAY_TIME, 0, float, NAN),
        call("EAXSet", &EAX_SOURCE[4], SOURCE_SENDS, source, sends, sizeof sends),
        call("EAXSet", &EAX_ROOM[4], EAX_ALL, 0, NULL, 112),
        call("EAXSet", NULL, SOURCE_DIRECT, source, &level, sizeof level),
        call("EAXGet", &EAX_SOURCE[4], EAX_ALL, source, &level, sizeof level),
    };
    for (int i = 0; i < COUNT(results); i++) {
        in_case("call %d", i);
        EXPECT_EQ(results[i], AL_INVALID_OPERATION);
    }
    EXPECT_EQ(level, -600);
    EXPECT_AL_ERROR(AL_NO_ERROR);
    EXPECT_BELOW(get_int(&CONTEXT4, CONTEXT_LAST_ERROR, 0), -1);
    EXPECT_EQ(get_int(&CONTEXT4, CONTEXT_LAST_ERROR, 0), 0);
    EXPECT_NEAR(level_db(settled()), full, 0.01);
    SET(EAX_SOURCE[4], EAX_COMMIT, source, int32_t, 0);
    EXPECT_EQ(call("EAXGet", &EAX_SOURCE[4], SOURCE_SENDS, source, &after, sizeof after), AL_NO_ERROR);
    EXPECT_EQ(after.level, 0);
}

TEST(values_need_no_alignment_and_nothing_is_written_past_them) {
    OPEN_LOOPBACK();
    ALuint source = clap();
    char bytes[1 + sizeof(Guid) + 100];
    char *value = bytes + 1 + sizeof(Guid);
    memset(bytes, 0x55, sizeof bytes);
    memcpy(bytes + 1, &EAX_SOURCE[3], sizeof(Guid));
    memcpy(value, &(int32_t){-700}, 4);
    EXPECT_EQ(call("EAXSet", (void *)(bytes + 1), SOURCE_DIRECT, source, value, 4), AL_NO_ERROR);
    memset(value, 0x55, 4);
    EXPECT_EQ(call("EAXGet", (void *)(bytes + 1), EAX_ALL, source, value, 100), AL_NO_ERROR);
    EXPECT(!memcmp(value, &(int32_t){-700}, 4));
    EXPECT(value[71] != 0x55 && value[72] == 0x55 && value[99] == 0x55);
}

TEST(a_direct_call_reaches_a_context_that_is_not_current) {
    OPEN_LOOPBACK();
    ferral_only();
    typedef ALenum(AL_APIENTRY * Direct)(ALCcontext *, const Guid *, ALuint, ALuint, void *, ALuint);
    Direct set = (Direct)alcGetProcAddress(device, "EAXSetDirect");
    ALuint source = steady_tone(440);
    double full = level_db(settled());
    alcMakeContextCurrent(NULL);
    EXPECT_EQ(set(context, &EAX_SOURCE[2], 2, source, &(int32_t){-600}, 4), AL_NO_ERROR);
    EXPECT_EQ(set(NULL, &EAX_SOURCE[2], 2, source, &(int32_t){0}, 4), AL_INVALID_OPERATION);
    alcMakeContextCurrent(context);
    EXPECT_NEAR(level_db(settled()) - full, -6, 0.02);
}

TEST(contexts_that_used_it_leave_nothing_behind) {
    OPEN_LOOPBACK();
    double before = 0;
    for (int round = 0; round < 12; round++) {
        if (round == 4) before = heap_in_use();
        ALCcontext *other = alcCreateContext(device, NULL);
        alcMakeContextCurrent(other);
        enter(4, HANGAR);
        alcMakeContextCurrent(context);
        alcDestroyContext(other);
        float frames[2 * 4096];
        alcRenderSamplesSOFT(device, frames, 4096);
    }
    EXPECT_BELOW(heap_in_use() - before, 20000);
}

TEST(x_ram_counts_the_buffers_that_are_in_hardware) {
    OPEN_LOOPBACK();
    ALboolean(AL_APIENTRY * set_mode)(ALsizei, const ALuint *, ALint) = alGetProcAddress("EAXSetBufferMode");
    ALenum(AL_APIENTRY * get_mode)(ALuint, ALint *) = alGetProcAddress("EAXGetBufferMode");
    if (!set_mode) skip("the library has no EAX");
    ALenum free_bytes = alGetEnumValue("AL_EAX_RAM_FREE"), hardware = alGetEnumValue("AL_STORAGE_HARDWARE");
    ALint size = alGetInteger(alGetEnumValue("AL_EAX_RAM_SIZE"));
    ALuint buffer = buffer16_of(silence(1000, 1, RATE));
    EXPECT_EQ(alGetInteger(free_bytes), size);
    EXPECT(set_mode(1, &buffer, hardware));
    EXPECT_EQ(get_mode(buffer, NULL), hardware);
    EXPECT_EQ(size - alGetInteger(free_bytes), 2000);
    alBufferData(buffer, AL_FORMAT_MONO16, NULL, size + 2, RATE);
    EXPECT_AL_ERROR(AL_OUT_OF_MEMORY);
    alBufferData(buffer, AL_FORMAT_MONO16, NULL, 600, RATE);
    EXPECT_EQ(size - alGetInteger(free_bytes), 600);
    EXPECT(!set_mode(1, &buffer, AL_GAIN));
    EXPECT_AL_ERROR(AL_INVALID_ENUM);
    alDeleteBuffers(1, &buffer);
    EXPECT_EQ(alGetInteger(free_bytes), size);
}

#ifdef __linux__
#include "real_time.h"

TEST(the_setting_withdraws_it) {
    write_file("alsoft.conf", "[eax]\r\nenable = false\r\n");
    OPEN_LOOPBACK();
    EXPECT(!alIsExtensionPresent("EAX4.0") && !strstr(alGetString(AL_EXTENSIONS), "EAX"));
    EXPECT(!alGetProcAddress("EAXSet") && !alcGetProcAddress(device, "EAXGetBufferMode"));
    EXPECT_EQ(alGetEnumValue("AL_EAX_RAM_SIZE"), 0);
}

static double tail_db_without(const char *setting) {
    write_file("alsoft.conf", setting);
    OPEN_LOOPBACK();
    ferral_only();
    enter(3, HANGAR);
    return level_db(tail_of(clap()));
}

TEST(excluding_one_type_of_reverb_leaves_its_rooms) { EXPECT_ABOVE(tail_db_without("excludefx = eaxreverb\n"), -60); }
TEST(excluding_both_silences_them) { EXPECT_BELOW(tail_db_without("excludefx = eaxreverb,reverb\n"), -140); }

TEST(the_trace_shows_a_call_by_its_names_and_values) {
    setenv("FERRAL_TRACE", "trace", 1);
    OPEN_LOOPBACK();
    ferral_only();
    SET(EAX_SOURCE[4], SOURCE_OCCLUSION | EAX_DEFERRED, clap(), int32_t, -1150);
    TRY_SET(EAX_ROOM[3], ROOM_DECAY_TIME, 0, float, 25);
    long size;
    char *trace = read_file("trace", &size);
    EXPECT(strstr(trace, "EAXSet(set=EAX4_Source, property=Occlusion|DEFERRED, source=1, value=-1150, size=4) = AL_NO_ERROR"));
    EXPECT(strstr(trace, "property=DecayTime, source=0, value=25.0, size=4) = AL_INVALID_OPERATION"));
}
#endif
