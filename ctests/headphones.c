// HRTF with the built-in head, and the output modes.
#include "directions.h"

#define OPEN_HEADPHONES(...) OPEN_LOOPBACK(ALC_HRTF_SOFT, ALC_TRUE, ##__VA_ARGS__)
#define RESET(...) \
    EXPECT(alcResetDeviceSOFT(device, (const ALCint[]){ALC_FREQUENCY, RATE, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, \
                                                       ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, __VA_ARGS__, 0}))

static double right_over_left_db(Sound heard) { return db(gain_of(heard, 1) / gain_of(heard, 0)); }
// From a tone of 500 Hz.
static double right_lead_us(Sound heard) { return lead(heard, 1, 500) / 360 / 500 * 1e6; }

TEST(the_near_ear_is_sooner_and_louder_at_any_rate) {
    static const int rates[] = {16000, 22050, 44100, 48000, 96000, 192000};
    for (int k = 0; k < COUNT(rates); k++) {
        OPEN_HEADPHONES(ALC_FREQUENCY, rates[k]);
        ferral_only();
        ALuint low = source_of(buffer_of(probe(500))), high = source_of(buffer_of(probe(4000)));
        static const double cues[][3] = {{0, 0, 0}, {30, 310, 10.5}, {-60, -620, -11.5}, {90, 730, 7.5}, {180, 0, 0}};
        for (int n = 0; n < COUNT(cues); n++) {
            in_case("%d Hz, azimuth %g", rates[k], cues[n][0]);
            aim(low, cues[n][0], 0), aim(high, cues[n][0], 0);
            Sound heard = heard_once(low);
            EXPECT_NEAR(right_lead_us(heard), cues[n][1], 80);
            EXPECT_NEAR(total_db(heard), 0, 2);
            EXPECT_NEAR(right_over_left_db(heard_once(high)), cues[n][2], 3);
        }
    }
}

TEST(what_is_not_positioned_is_not_coloured) {
    OPEN_HEADPHONES();
    ferral_only();
    for (double hz = 40; hz < 21000; hz *= 2) {
        in_case("%g Hz", hz);
        EXPECT_NEAR(total_db(heard_once(source_of(buffer_of(probe(hz))))), -0.87, 0.02);
        Sound music = heard_once(source_of(buffer_of(in_channel(probe(hz), 1, 2))));
        EXPECT_NEAR(gain_of(music, 1), 1, 0.001);
        EXPECT_EQ(peak(channel(music, 0)), 0);
    }
}

TEST(the_tone_does_not_jump_as_a_source_passes_through_the_head) {
    OPEN_HEADPHONES();
    ferral_only();
    for (int channels = 1; channels <= 2; channels++) {
        ALuint source = source_of(buffer_of(in_channel(probe(8000), 0, channels)));
        alSourcei(source, AL_SOURCE_SPATIALIZE_SOFT, AL_TRUE);
        Sound last = {0};
        for (int centimetres = -30; centimetres <= 30; centimetres++) {
            in_case("%d channels, %d cm", channels, centimetres);
            alSource3f(source, AL_POSITION, 0.006f * centimetres, 0, 0.008f * centimetres);
            Sound heard = heard_once(source);
            for (int ear = 0; ear < last.channels; ear++) EXPECT_NEAR(gain_of(heard, ear), gain_of(last, ear), 0.08);
            last = heard;
        }
    }
}

TEST(a_wide_source_loses_its_direction) {
    OPEN_HEADPHONES();
    ALuint source = source_of(buffer_of(probe(4000)));
    aim(source, 50, 0);
    alSourcef(source, AL_SOURCE_RADIUS, 100);
    EXPECT_NEAR(right_over_left_db(heard_once(source)), 0, 0.3);
}

TEST(a_fast_source_neither_clicks_nor_combs) {
    OPEN_HEADPHONES();
    ferral_only();
    ALuint source = looping(buffer_of(probe(200)));
    aim(source, 0, 0);
    Sound heard = settled();
    for (int step = 0; step < 72; step++) {
        aim(source, 10 * step, 88 * sin(step / 8.0));
        Sound block = render(480);
        EXPECT_NEAR(total_db(block), -0.8, 1.5);
        heard = join(heard, block);
    }
    EXPECT_BELOW(click_db(heard), -55);
}

TEST(the_bass_and_the_space_below_are_filled_in) {
    OPEN_HEADPHONES();
    ferral_only();
    ALuint bass = source_of(buffer_of(probe(40))), middle = source_of(buffer_of(probe(500)));
    for (int elevation = -90; elevation <= 0; elevation += 15) {
        in_case("elevation %d", elevation);
        aim(bass, 90, elevation), aim(middle, 90, elevation);
        EXPECT_NEAR(total_db(heard_once(bass)), -0.8, 1);
        EXPECT_NEAR(right_lead_us(heard_once(middle)), 730 * cos(radians(elevation)), 110);
    }
}

TEST(surround_buffers_fields_and_effects_go_through_the_head) {
    OPEN_HEADPHONES();
    ferral_only();
    EXPECT_NEAR(right_lead_us(heard_once(source_of(buffer_of(in_channel(probe(500), 6, 8))))), -730, 80);
    for (int order = 1; order <= 3; order++) {
        in_case("order %d", order);
        EXPECT_NEAR(right_lead_us(heard_once(field_source(500, order, 90, 0))), 700, 120);
        Sound treble = heard_once(field_source(5000, order, -60, 0));
        EXPECT_BELOW(right_over_left_db(treble), -6);
        EXPECT_NEAR(total_db(treble), 0, 4);
    }

    in_case("an equalizer");
    ALuint effect, slot, mute, source = source_of(buffer_of(probe(500)));
    alGenEffects(1, &effect), alGenAuxiliaryEffectSlots(1, &slot), alGenFilters(1, &mute);
    alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_EQUALIZER);
    alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, (ALint)effect);
    alFilteri(mute, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    alFilterf(mute, AL_LOWPASS_GAIN, 0);
    alSourcei(source, AL_DIRECT_FILTER, (ALint)mute);
    alSource3i(source, AL_AUXILIARY_SEND_FILTER, (ALint)slot, 0, AL_FILTER_NULL);
    aim(source, -90, 0);
    EXPECT_NEAR(right_lead_us(heard_once(source)), -700, 120);
}

TEST(the_sound_does_not_depend_on_the_blocks_and_rings_out) {
    static const int blocks[] = {3000, 1, 63, 441};
    Sound sound = noise(0.2, 2000, 1, RATE), whole = {0};
    for (int k = 0; k < COUNT(blocks); k++) {
        in_case("blocks of %d", blocks[k]);
        OPEN_HEADPHONES();
        ferral_only();
        ALuint source = source_of(buffer_of(sound));
        aim(source, 70, 20);
        alSourcePlay(source);
        alSourcePlay(source_of(buffer_from(AL_FORMAT_UHJ2CHN_FLOAT32_SOFT, sound.samples, 8000, RATE)));
        Sound heard = render_in_blocks(3000, blocks[k]);
        if (k == 0) whole = heard;
        EXPECT_BELOW(difference_db(heard, whole), -80);
        render(RATE);
        EXPECT_EQ(peak(render(512)), 0);
    }
}

TEST(a_reset_switches_modes_while_playing) {
    OPEN_LOOPBACK();
    aim(looping(buffer_of(probe(500))), 90, 0);
    EXPECT_EQ(device_value(ALC_HRTF_STATUS_SOFT), ALC_HRTF_DISABLED_SOFT);
    EXPECT_BELOW(gain_of(settled(), 0), 0.001);

    RESET(ALC_OUTPUT_MODE_SOFT, ALC_STEREO_HRTF_SOFT);
    EXPECT_EQ(device_value(ALC_HRTF_SOFT), ALC_TRUE);
    EXPECT_EQ(device_value(ALC_HRTF_STATUS_SOFT), ALC_HRTF_ENABLED_SOFT);
    EXPECT_EQ(device_value(ALC_OUTPUT_MODE_SOFT), ALC_STEREO_HRTF_SOFT);
    EXPECT_NEAR(right_lead_us(settled()), 730, 80);

    RESET(ALC_HRTF_SOFT, ALC_TRUE, ALC_OUTPUT_MODE_SOFT, ALC_STEREO_BASIC_SOFT);
    EXPECT_EQ(device_value(ALC_HRTF_SOFT), ALC_FALSE);
    EXPECT_EQ(device_value(ALC_OUTPUT_MODE_SOFT), ALC_STEREO_BASIC_SOFT);
    EXPECT(!strcmp(alcGetString(device, ALC_HRTF_SPECIFIER_SOFT), ""));
    EXPECT_BELOW(gain_of(settled(), 0), 0.001);
}

TEST(hrtf_needs_stereo) {
    OPEN_HEADPHONES(ALC_FORMAT_CHANNELS_SOFT, ALC_QUAD_SOFT);
    ferral_only();
    EXPECT_EQ(device_value(ALC_HRTF_SOFT), ALC_FALSE);
    EXPECT_EQ(device_value(ALC_HRTF_STATUS_SOFT), ALC_HRTF_UNSUPPORTED_FORMAT_SOFT);
    EXPECT_EQ(device_value(ALC_OUTPUT_MODE_SOFT), ALC_QUAD_SOFT);
}

#ifndef _WIN32
// Opens the null device with settings, and gives the mode that comes of the attributes.
static ALCint mode_with(const char *settings, const ALCint *attributes) {
    if (settings) {
        FILE *file = fopen("alsoft.conf", "w");
        fprintf(file, "drivers = null\n%s\n", settings);
        fclose(file);
        setenv("ALSOFT_CONF", "alsoft.conf", 1);
    }
    close_loopback();
    EXPECT(device = alcOpenDevice(NULL));
    EXPECT(context = alcCreateContext(device, attributes));
    return device_value(ALC_OUTPUT_MODE_SOFT);
}

TEST(the_headphones_setting_turns_hrtf_on_unless_the_program_says_no) {
    EXPECT_EQ(mode_with("stereo-mode = headphones", NULL), ALC_STEREO_HRTF_SOFT);
    EXPECT_EQ(mode_with(NULL, (ALCint[]){ALC_HRTF_SOFT, ALC_DONT_CARE_SOFT, 0}), ALC_STEREO_HRTF_SOFT);
    EXPECT_EQ(mode_with(NULL, (ALCint[]){ALC_HRTF_SOFT, ALC_FALSE, 0}), ALC_STEREO_BASIC_SOFT);
    OPEN_LOOPBACK();
    EXPECT_EQ(device_value(ALC_HRTF_SOFT), ALC_FALSE);
}

TEST(the_hrtf_setting_outranks_the_headphones_setting) {
    EXPECT_EQ(mode_with("stereo-mode = headphones\nhrtf = false", NULL), ALC_STEREO_BASIC_SOFT);
}

TEST(the_stereo_encoding_setting_is_the_default) {
    EXPECT_EQ(mode_with("stereo-encoding = uhj\nhrtf = true", NULL), ALC_STEREO_UHJ_SOFT);
    EXPECT_EQ(mode_with(NULL, (ALCint[]){ALC_HRTF_SOFT, ALC_FALSE, 0}), ALC_STEREO_UHJ_SOFT);
    EXPECT_EQ(mode_with(NULL, (ALCint[]){ALC_HRTF_SOFT, ALC_TRUE, 0}), ALC_STEREO_HRTF_SOFT);
    EXPECT_EQ(mode_with(NULL, (ALCint[]){ALC_OUTPUT_MODE_SOFT, ALC_SURROUND_5_1_SOFT, 0}), ALC_SURROUND_5_1_SOFT);
}

TEST(a_context_without_attributes_keeps_what_a_reset_chose) {
    mode_with("", (ALCint[]){ALC_MAX_AUXILIARY_SENDS, 4, 0});
    EXPECT(alcResetDeviceSOFT(device, (ALCint[]){ALC_HRTF_SOFT, ALC_TRUE, 0}));
    alcDestroyContext(context);
    EXPECT(context = alcCreateContext(device, NULL));
    EXPECT(alcMakeContextCurrent(context));
    ferral_only();
    EXPECT_EQ(device_value(ALC_HRTF_SOFT), ALC_TRUE);
    EXPECT_EQ(device_value(ALC_MAX_AUXILIARY_SENDS), 4);
}
#endif
