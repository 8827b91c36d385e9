// The keys of OpenAL Soft's settings files that players use to mend a game.
#include "harness/harness.h"
#ifdef __linux__
#include "real_time.h"
#include <signal.h>
#include <unistd.h>

static void settings(const char *text) { write_file("alsoft.conf", text); }

static ALenum error_of_setting_type(ALenum type) {
    ALuint effect;
    alGenEffects(1, &effect);
    alEffecti(effect, AL_EFFECT_TYPE, type);
    return alGetError();
}

TEST(the_renderer_has_the_words_that_games_look_for) {
    OPEN_LOOPBACK();
    EXPECT(strstr(alGetString(AL_RENDERER), "OpenAL Soft"));
}

TEST(an_old_linux_wish_list_opens_the_default_output) {
    settings("drivers = null\nfrequency=22050#no space\n");
    OPEN_DEVICE("'((sampling-rate 44100))");
    EXPECT_EQ(int_of(device, ALC_FREQUENCY), 22050);
    EXPECT(!alcOpenDevice("((sampling-rate 44100))"));
}

TEST(a_section_for_the_output_wins_over_the_general_one) {
    settings("drivers = null\n[No Output]\nfrequency = 32000\nstereo-encoding = hrtf\nsends = 1\nsources = 9\n"
             "[Another]\nfrequency = 11025\n[general]\nfrequency = 22050\n");
    OPEN_DEVICE(NULL);
    EXPECT_EQ(int_of(device, ALC_FREQUENCY), 32000);
    EXPECT_EQ(int_of(device, ALC_HRTF_SOFT), ALC_TRUE);
    EXPECT_EQ(int_of(device, ALC_MAX_AUXILIARY_SENDS), 1);
    EXPECT_EQ(int_of(device, ALC_MONO_SOURCES) + int_of(device, ALC_STEREO_SOURCES), 9);
    OPEN_LOOPBACK();
    EXPECT_EQ(int_of(device, ALC_HRTF_SOFT), ALC_FALSE);
}

TEST(a_path_need_not_be_utf8) {
    setenv("ALSOFT_LOGLEVEL", "3", 1);
    setenv("ALSOFT_LOGFILE", "caf\xe9.log", 1);
    settings("drivers = wave\n[wave]\nfile = $ALSOFT_LOGFILE\xff.wav\n");
    OPEN_DEVICE(NULL);
    EXPECT(!access("caf\xe9.log", F_OK) && !access("caf\xe9.log\xff.wav", F_OK));
}

TEST(excluded_effects_are_refused_and_the_others_are_not) {
    settings("excludefx = eaxreverb, nonsense,dedicated\n");
    OPEN_LOOPBACK();
    EXPECT_EQ(error_of_setting_type(AL_EFFECT_EAXREVERB), AL_INVALID_VALUE);
    EXPECT_EQ(error_of_setting_type(AL_EFFECT_DEDICATED_DIALOGUE), AL_INVALID_VALUE);
    EXPECT_EQ(error_of_setting_type(AL_EFFECT_REVERB), AL_NO_ERROR);
    EXPECT_EQ(error_of_setting_type(AL_EFFECT_NULL), AL_NO_ERROR);
}

// The peak of the last 50 ms in the file, when 200 ms have been played after the end of a source's sound.
static double tail_of(ALuint source) {
    alSourcePlay(source);
    EVENTUALLY(source_int(source, AL_SOURCE_STATE) == AL_STOPPED);
    double end = seconds_of(ALC_DEVICE_CLOCK_SOFT) + 0.2;
    EVENTUALLY(seconds_of(ALC_DEVICE_CLOCK_SOFT) > end);
    close_loopback();
    long size;
    char *bytes = read_file("out.wav", &size);
    Sound tail = silence(MS(50), 2, RATE);
    memcpy(tail.samples, bytes + size - 8 * tail.frames, 8 * (size_t)tail.frames);
    return peak(tail);
}

static ALuint burst_on_a_new_output(void) {
    OPEN_DEVICE(NULL, ALC_FREQUENCY, RATE);
    return source_of(buffer_of(noise(0.5, MS(50), 1, RATE)));
}

TEST(the_default_reverb_takes_each_first_send_that_has_no_slot) {
    settings("drivers = wave\nsample-type = float32\nslots = 1\ndefault-reverb = Hangar\n[wave]\nfile = out.wav\n");
    ALuint source = burst_on_a_new_output(), slot;
    EXPECT(!alIsAuxiliaryEffectSlot(1));
    EXPECT_ABOVE(tail_of(source), 1e-4);

    source = burst_on_a_new_output();
    alGenAuxiliaryEffectSlots(1, &slot);
    alSource3i(source, AL_AUXILIARY_SEND_FILTER, (ALint)slot, 0, 0);
    EXPECT_AL_ERROR(AL_NO_ERROR);
    EXPECT_BELOW(tail_of(source), 1e-6);

    // Taken back from a slot, and across a change of rate.
    source = burst_on_a_new_output();
    alGenAuxiliaryEffectSlots(1, &slot);
    alSource3i(source, AL_AUXILIARY_SEND_FILTER, (ALint)slot, 0, 0);
    alSource3i(source, AL_AUXILIARY_SEND_FILTER, 0, 0, 0);
    alDeleteAuxiliaryEffectSlots(1, &slot);
    EXPECT_AL_ERROR(AL_NO_ERROR);
    EXPECT(LOOKED_UP(alcResetDeviceSOFT)(device, (ALCint[]){ALC_FREQUENCY, 44100, 0}));
    EXPECT_ABOVE(tail_of(source), 1e-4);

    OPEN_LOOPBACK();
    playing(buffer_of(noise(0.5, MS(10), 1, RATE)));
    EXPECT_BELOW(peak(settled()), 1e-6);
}

// Which channel of quad is the loudest: front left, front right, back left or back right.
static int loudest_speaker(ALuint source) {
    Sound sound = settled();
    alSourceStop(source);
    int loudest = 0;
    for (int index = 1; index < 4; index++)
        if (level_db(channel(sound, index)) > level_db(channel(sound, loudest))) loudest = index;
    return loudest;
}

static int speaker_of_a_source_at(float x, float z, ALint is_relative) {
    ALuint source = looping(buffer_of(tone(1000, 0.5, RATE, RATE)));
    alSource3f(source, AL_POSITION, x, 0, z);
    alSourcei(source, AL_SOURCE_RELATIVE, is_relative);
    return loudest_speaker(source);
}

TEST(a_reversed_axis_is_the_listeners_own_and_leaves_stereo_alone) {
    settings("[game_compat]\nreverse-x = true\n");
    OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, ALC_QUAD_SOFT);
    EXPECT_EQ(speaker_of_a_source_at(1, -1, AL_FALSE), 0);
    alListenerfv(AL_ORIENTATION, (ALfloat[]){1, 0, 0, 0, 1, 0});
    EXPECT_EQ(speaker_of_a_source_at(1, -1, AL_FALSE), 1);
    EXPECT_EQ(speaker_of_a_source_at(1, 1, AL_TRUE), 2);
    EXPECT_EQ(loudest_speaker(looping(buffer_of(in_channel(tone(1000, 0.5, RATE, RATE), 1, 2)))), 1);
}

TEST(variables_reverse_up_and_ahead) {
    setenv("__ALSOFT_REVERSE_Y", "true", 1);
    setenv("__ALSOFT_REVERSE_Z", "1", 1);
    OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, ALC_BFORMAT3D_SOFT, ALC_AMBISONIC_LAYOUT_SOFT, ALC_ACN_SOFT,
                  ALC_AMBISONIC_SCALING_SOFT, ALC_SN3D_SOFT, ALC_AMBISONIC_ORDER_SOFT, 1);
    alSource3f(looping(buffer_of(tone(1000, 0.5, RATE, RATE))), AL_POSITION, -1, 1, -1);
    Sound sound = settled();
    // The channels after the first are left, up and ahead.
    const float *frame = sound.samples + 4 * onset(channel(sound, 0), 0.1);
    EXPECT(frame[1] / frame[0] > 0.5 && frame[2] / frame[0] < -0.5 && frame[3] / frame[0] < -0.5);
}

TEST(the_error_without_a_context_can_be_chosen) {
    settings("[game_compat]\ndefault-error = 0xA001\n");
    OPEN_LOOPBACK();
    close_loopback();
    EXPECT_EQ(alGetError(), AL_INVALID_NAME);
}

TEST(sub_data_takes_the_place_of_the_radius) {
    settings("[game_compat]\nenable-sub-data-ext = true\n");
    OPEN_LOOPBACK();
    EXPECT(alIsExtensionPresent("AL_SOFT_buffer_sub_data") && !alIsExtensionPresent("AL_EXT_SOURCE_RADIUS"));
    EXPECT(strstr(alGetString(AL_EXTENSIONS), "AL_SOFT_buffer_sub_data"));
    ALuint source = playing(buffer16_of(tone(1000, 0.5, RATE, RATE)));
    render(1000);
    ALint bytes[2], frames[2];
    alGetSourceiv(source, AL_BYTE_RW_OFFSETS_SOFT, bytes);
    alGetSourceiv(source, AL_SAMPLE_RW_OFFSETS_SOFT, frames);
    EXPECT(bytes[0] == 2000 && bytes[1] == 2000 && frames[0] == 1000 && frames[1] == 1000);
    alSourceiv(source, AL_BYTE_RW_OFFSETS_SOFT, bytes);
    EXPECT_AL_ERROR(AL_INVALID_OPERATION);
}

static volatile sig_atomic_t traps;
static void count_trap(int number) { traps += number == SIGTRAP; }

TEST(only_the_kind_of_error_that_is_asked_for_traps) {
    settings("trap-al-error = true\n");
    signal(SIGTRAP, count_trap);
    OPEN_LOOPBACK();
    alcGetString(device, -1);
    EXPECT_EQ(alcGetError(device), ALC_INVALID_ENUM);
    EXPECT_EQ(traps, 0);
    alSourcePlay(99);
    EXPECT_EQ(traps, 1);
    EXPECT_AL_ERROR(AL_INVALID_NAME);
}
#endif
