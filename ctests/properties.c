// The properties of sources, the listener and the context, through each variant of their setters and getters.
#include "harness/harness.h"

static const struct {
    ALenum name;
    float usual, good, bad;
} floats[] = {
    {AL_GAIN, 1, 2, -1},
    {AL_PITCH, 1, 3, -1},
    {AL_MIN_GAIN, 0, 2, -1},
    {AL_MAX_GAIN, 1, 4, -1},
    {AL_REFERENCE_DISTANCE, 1, 5, -1},
    {AL_ROLLOFF_FACTOR, 1, 6, -1},
    {AL_CONE_INNER_ANGLE, 360, 90, 361},
    {AL_CONE_OUTER_ANGLE, 360, 180, -1},
    {AL_CONE_OUTER_GAIN, 0, 1, 2},
    {AL_CONE_OUTER_GAINHF, AL_DEFAULT_CONE_OUTER_GAINHF, AL_MIN_CONE_OUTER_GAINHF, AL_MAX_CONE_OUTER_GAINHF + 1},
    {AL_AIR_ABSORPTION_FACTOR, AL_DEFAULT_AIR_ABSORPTION_FACTOR, AL_MAX_AIR_ABSORPTION_FACTOR, 11},
    {AL_SOURCE_RADIUS, 0, 7, -1},
    {AL_DOPPLER_FACTOR, 1, 0, 2},
};

static const struct {
    ALenum name;
    ALint usual, good, bad;
} integers[] = {
    {AL_LOOPING, AL_FALSE, AL_TRUE, 2},
    {AL_SOURCE_RELATIVE, AL_FALSE, AL_TRUE, -1},
    {AL_DISTANCE_MODEL, AL_INVERSE_DISTANCE_CLAMPED, AL_LINEAR_DISTANCE, AL_GAIN},
    {AL_SOURCE_SPATIALIZE_SOFT, AL_AUTO_SOFT, AL_FALSE, 3},
    {AL_DIRECT_CHANNELS_SOFT, AL_FALSE, AL_REMIX_UNMATCHED_SOFT, 3},
    {AL_STEREO_MODE_SOFT, AL_NORMAL_SOFT, AL_SUPER_STEREO_SOFT, 2},
    {AL_DIRECT_FILTER_GAINHF_AUTO, AL_TRUE, AL_FALSE, 2},
};

static void set_through(int variant, ALuint source, ALenum name, float value) {
    switch (variant) {
    case 0: return alSourcef(source, name, value);
    case 1: return alSourcefv(source, name, &value);
    case 2: return alSourcei(source, name, value);
    case 3: return alSourceiv(source, name, (ALint[]){value});
    case 4: return alSourcedSOFT(source, name, value);
    case 5: return alSourcedvSOFT(source, name, (ALdouble[]){value});
    case 6: return alSourcei64SOFT(source, name, value);
    case 7: return alSourcei64vSOFT(source, name, (ALint64SOFT[]){value});
    }
}

static void expect_through_getters(ALuint source, ALenum name, float wanted) {
    ALdouble doubles[] = {-9, -9};
    ALint64SOFT longs[] = {-9, -9};
    alGetSourcedvSOFT(source, name, doubles);
    alGetSourcei64vSOFT(source, name, longs);
    EXPECT(doubles[0] == wanted && longs[0] == wanted && doubles[1] == -9 && longs[1] == -9);
    EXPECT(source_float(source, name) == wanted && source_int(source, name) == wanted);
}

TEST(a_float_goes_through_every_variant) {
    OPEN_LOOPBACK();
    for (int i = 0; i < COUNT(floats); i++)
        for (int variant = 0; variant < 8; variant++) {
            in_case("property %#x, variant %d", floats[i].name, variant);
            ALuint source = source_of(0);
            expect_through_getters(source, floats[i].name, floats[i].usual);
            set_through(variant, source, floats[i].name, floats[i].good);
            EXPECT_AL_ERROR(AL_NO_ERROR);
            set_through(variant, source, floats[i].name, floats[i].bad);
            EXPECT_AL_ERROR(AL_INVALID_VALUE);
            alSource3f(source, floats[i].name, 1, 1, 1);
            EXPECT_AL_ERROR(AL_INVALID_ENUM);
            expect_through_getters(source, floats[i].name, floats[i].good);
            // The next source has its name, and must not have its properties.
            alDeleteSources(1, &source);
        }
}

TEST(an_enum_takes_only_its_values) {
    OPEN_LOOPBACK();
    ALuint source = source_of(0);
    for (int i = 0; i < COUNT(integers); i++) {
        in_case("property %#x", integers[i].name);
        EXPECT_EQ(source_int(source, integers[i].name), integers[i].usual);
        alSourcei(source, integers[i].name, integers[i].good);
        alSourcei(source, integers[i].name, integers[i].bad);
        EXPECT_AL_ERROR(AL_INVALID_VALUE);
        EXPECT_EQ(source_int(source, integers[i].name), integers[i].good);
    }
    alSourcei(source, AL_SOURCE_STATE, AL_PLAYING);
    EXPECT_AL_ERROR(AL_INVALID_OPERATION);
}

TEST(vectors_keep_their_order) {
    OPEN_LOOPBACK();
    ALuint source = source_of(0);
    ALint whole[3];
    ALfloat facing[] = {1, 2, 3, 4, 5, 6}, read[7] = {0};
    alSource3f(source, AL_VELOCITY, 1.75f, -2.75f, 3);
    alGetSource3i(source, AL_VELOCITY, &whole[0], &whole[1], &whole[2]);
    EXPECT(whole[0] == 1 && whole[1] == -2 && whole[2] == 3);
    alListenerfv(AL_ORIENTATION, facing);
    alGetListenerfv(AL_ORIENTATION, read);
    EXPECT(!memcmp(read, facing, sizeof facing) && read[6] == 0);
    alListenerf(AL_POSITION, 1);
    EXPECT_AL_ERROR(AL_INVALID_ENUM);
}

TEST(what_is_not_finite_is_no_flag_enum_or_count) {
    OPEN_LOOPBACK();
    ferral_only();
    ALuint source = source_of(0);
    alSourcei(source, AL_LOOPING, AL_TRUE);
    const ALenum names[] = {AL_LOOPING, AL_DISTANCE_MODEL, AL_SOURCE_RESAMPLER_SOFT, AL_SOURCE_SPATIALIZE_SOFT};
    for (int i = 0; i < COUNT(names); i++) {
        in_case("property %#x", names[i]);
        ALint before = source_int(source, names[i]);
        alSourcef(source, names[i], NAN);
        EXPECT_AL_ERROR(AL_INVALID_VALUE);
        alSourcedSOFT(source, names[i], INFINITY);
        EXPECT_AL_ERROR(AL_INVALID_VALUE);
        EXPECT_EQ(source_int(source, names[i]), before);
    }
}

TEST(what_is_not_finite_is_refused) {
    OPEN_LOOPBACK();
    ferral_only();
    ALuint source = source_of(0);
    const double wild[] = {NAN, INFINITY, -INFINITY, 1e300};
    for (int i = 0; i < COUNT(floats) * COUNT(wild); i++) {
        in_case("property %#x = %g", floats[i / COUNT(wild)].name, wild[i % COUNT(wild)]);
        alSourcedSOFT(source, floats[i / COUNT(wild)].name, wild[i % COUNT(wild)]);
        EXPECT_AL_ERROR(AL_INVALID_VALUE);
    }
    ALfloat position[3];
    alSource3f(source, AL_POSITION, 1, 2, NAN);
    EXPECT_AL_ERROR(AL_INVALID_VALUE);
    alGetSourcefv(source, AL_POSITION, position);
    EXPECT_EQ(position[0], 0);
    // Programs use it to mean no limit.
    alSourcef(source, AL_MAX_DISTANCE, INFINITY);
    EXPECT_EQ(source_float(source, AL_MAX_DISTANCE), FLT_MAX);
}

TEST(global_state_reads_as_each_type) {
    OPEN_LOOPBACK();
    alDopplerFactor(0.25f);
    alSpeedOfSound(1500.5f);
    EXPECT(alGetBoolean(AL_DOPPLER_FACTOR) && alGetInteger(AL_DOPPLER_FACTOR) == 0);
    EXPECT(alGetDouble(AL_SPEED_OF_SOUND) == 1500.5 && alGetInteger(AL_SPEED_OF_SOUND) == 1500);
    alSpeedOfSound(0);
    EXPECT_AL_ERROR(AL_INVALID_VALUE);
    EXPECT(!alIsEnabled(AL_SOURCE_DISTANCE_MODEL));
    alEnable(AL_SOURCE_DISTANCE_MODEL);
    EXPECT(alIsEnabled(AL_SOURCE_DISTANCE_MODEL));
}

TEST(extensions_and_functions_are_found_by_name) {
    OPEN_LOOPBACK();
    char *names = strcpy(scratch(strlen(alGetString(AL_EXTENSIONS)) + 1), alGetString(AL_EXTENSIONS));
    int count = 0;
    for (char *name = strtok(names, " "); name; name = strtok(NULL, " "), count++) EXPECT(alIsExtensionPresent(name));
    EXPECT_ABOVE(count, 40);
    EXPECT(alIsExtensionPresent("al_ext_float32") && !alIsExtensionPresent("AL_EXT_FLOAT3"));
    EXPECT(alcIsExtensionPresent(device, "ALC_SOFT_loopback") && !alIsExtensionPresent("ALC_SOFT_loopback"));
    EXPECT(alGetProcAddress("alSourcedDirectSOFT") && alGetProcAddress("alPopDebugGroupDirectEXT"));
    EXPECT(alcGetProcAddress(device, "alcRenderSamplesSOFT") && !alGetProcAddress("alSourcedSOFTDirect"));
    EXPECT_EQ(alcGetEnumValue(device, "ALC_FREQUENCY"), ALC_FREQUENCY);
    EXPECT(!strncmp(alGetString(AL_VERSION), "1.1 ", 4) && strstr(alGetString(AL_VERSION), "ALSOFT"));
}
