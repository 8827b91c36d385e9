// The settings that change the sound: the reverb's boost, dither, crossfeed, 7.1.4, 3D7.1 and the user's own decoders.
// Those that describe the user's speakers do not hold on a loopback device, so they are heard through the `wave` driver.
#include "directions.h"
#include "room.h"
#ifdef __linux__
#include "server.h"
#include "wave.h"
#include <complex.h>

static void set(const char *settings) {
    char text[1000];
    snprintf(text, sizeof text, "drivers = wave\nfrequency = 48000\noutput-limiter = false\n%s\n[wave]\nfile = out.wav\n", settings);
    write_file("alsoft.conf", text);
    setenv("ALSOFT_CONF", "alsoft.conf", 1);
    setenv("ALSOFT_LOGFILE", "log", 1);
}

// Opens the output, and makes a source of an impulse with these weights in its channels.
static ALuint impulse_of(const double *weights, int channels) {
    OPEN_DEVICE(NULL);
    ALuint source = source_of(buffer_of(weighted(join(silence(1000, 1, RATE), impulse(1, MS(120), RATE)), weights, channels)));
    alSourcef(source, AL_ROLLOFF_FACTOR, 0);
    return source;
}

// Plays it, closes the output, and gives all that was written.
static Sound response_to(ALuint source) {
    alSourcePlay(source);
    EVENTUALLY(source_int(source, AL_SOURCE_STATE) == AL_STOPPED);
    close_loopback();
    return written();
}

static Sound response_from(double azimuth, double elevation) {
    ALuint source = impulse_of((double[]){1}, 1);
    aim(source, azimuth, elevation);
    return response_to(source);
}

static Sound response_at(double azimuth, double distance) {
    ALuint source = impulse_of((double[]){1}, 1);
    place(source, azimuth, distance);
    return response_to(source);
}

static Sound direct_response(const double *weights, int channels) {
    ALuint source = impulse_of(weights, channels);
    alSourcei(source, AL_DIRECT_CHANNELS_SOFT, AL_REMIX_UNMATCHED_SOFT);
    return response_to(source);
}

static double gain_at(Sound response, int index, double hz) {
    double complex sum = 0;
    for (int frame = 0; frame < response.frames; frame++)
        sum += response.samples[frame * response.channels + index] * cexp(-2 * M_PI * I * hz * frame / response.rate);
    return cabs(sum);
}

static double power_db(Sound response, double hz) {
    double power = 0;
    for (int c = 0; c < response.channels; c++) power += pow(gain_at(response, c, hz), 2);
    return 10 * log10(power);
}

#define EXPECT_GAINS(response, hz, tolerance, ...) \
    do { \
        Sound heard_ = (response); \
        const double wanted_[] = {__VA_ARGS__}; \
        EXPECT_EQ(heard_.channels, COUNT(wanted_)); \
        for (int c_ = 0; c_ < COUNT(wanted_); c_++) EXPECT_NEAR(gain_at(heard_, c_, hz), wanted_[c_], tolerance); \
    } while (0)

// ---- The reverb's boost, and dither

TEST(boost_scales_both_reverbs_and_no_other_effect) {
    set("[reverb]\nboost = -7");
    const struct { ALenum type; double level, tolerance; } effects[] = {
        {AL_EFFECT_REVERB, -9.3 - 7, 1}, {AL_EFFECT_EAXREVERB, -9.3 - 7, 1}, {AL_EFFECT_EQUALIZER, -1.5, 0.1},
    };
    for (int i = 0; i < COUNT(effects); i++) {
        in_case("effect %#x", effects[i].type);
        OPEN_LOOPBACK();
        Sound heard = returned_by(slot_of(effect_of(effects[i].type)), impulse(1, 64, RATE), 0, RATE);
        double power = 0;
        for (int k = 0; k < 100; k++) power += pow(10, power_db(heard, 700 + 7 * k) / 10) / 100;
        EXPECT_NEAR(10 * log10(power), effects[i].level, effects[i].tolerance);
    }
}

static Sound faint_tone(ALCenum type, double height) {
    OPEN_LOOPBACK(ALC_FORMAT_TYPE_SOFT, type);
    looping(buffer_of(in_channel(tone(997, height, RATE, RATE), 0, 2)));
    return channel(render(RATE), 0);
}

TEST(without_dither_a_sound_under_half_a_step_is_lost) {
    set("dither = false\ndither-depth = 8");
    EXPECT_EQ(peak(faint_tone(ALC_SHORT_SOFT, 0.4 * 0x1p-15)), 0);
}

TEST(a_dither_depth_holds_for_every_type_that_has_as_many_bits) {
    set("dither-depth = 12");
    const struct { ALCenum type; double step; } types[] = {
        {ALC_FLOAT_SOFT, 0x1p-11}, {ALC_INT_SOFT, 0x1p-11}, {ALC_SHORT_SOFT, 0x1p-11}, {ALC_BYTE_SOFT, 0x1p-7},
    };
    for (int i = 0; i < COUNT(types); i++) {
        in_case("type %#x", types[i].type);
        Sound heard = faint_tone(types[i].type, 0.4 * types[i].step);
        ferral_only();
        EXPECT_NEAR(tone_db(heard, 997), db(0.4 * types[i].step), 0.3);
        for (int frame = 0; frame < heard.frames; frame++) EXPECT_EQ(fmod(heard.samples[frame], types[i].step), 0);
    }
}

// The 16-bit samples of a stereo file, after the 44 bytes of its header.
static Sound faint_tone_in_a_file(const char *path) {
    OPEN_DEVICE(NULL);
    ferral_only();
    ALuint source = playing(buffer_of(in_channel(tone(997, 0.4 * 0x1p-15, MS(300), RATE), 0, 2)));
    EVENTUALLY(source_int(source, AL_SOURCE_STATE) == AL_STOPPED);
    close_loopback();
    long size;
    int16_t *samples = (int16_t *)(read_file(path, &size) + 44);
    Sound sound = silence((int)(size - 44) / 4, 2, RATE);
    for (int i = 0; i < 2 * sound.frames; i++) sound.samples[i] = samples[i] * 0x1p-15f;
    return sound;
}

TEST(a_file_of_16_bits_is_dithered) {
    set("channels = stereo\nsample-type = int16");
    Sound file = faint_tone_in_a_file("out.wav");
    EXPECT_NEAR(tone_db(slice(file, onset(file, 0), MS(290)), 997), db(0.4 * 0x1p-15), 0.5);
    EXPECT_EQ(peak(channel(file, 1)), 0);
}

TEST(a_file_of_16_bits_is_only_rounded_without_dither) {
    set("channels = stereo\nsample-type = int16\ndither = false");
    EXPECT_EQ(peak(faint_tone_in_a_file("out.wav")), 0);
}

TEST(a_sound_server_that_is_sent_8_bits_gets_dither) {
    setenv("FERRAL_SAMPLE_TYPE", "uint8", 1);
    start_server();
    OPEN_DEVICE(NULL);
    ferral_only();
    looping(buffer_of(in_channel(tone(1000, 0.4 * 0x1p-7, RATE, RATE), 0, 2)));
    Tap tap = tap_on("alpha");
    EVENTUALLY(fabs(tone_db(take(tap, MS(200)), 1000) - db(0.4 * 0x1p-7)) < 1);
    untap(tap);
}

TEST(a_sound_server_with_top_speakers_is_used_as_seven_one_four) {
    const char *map = "front-left,front-right,rear-left,rear-right,front-center,lfe,side-left,side-right,"
                      "top-rear-right,top-rear-left,top-front-right,top-front-left";
    char options[300];
    snprintf(options, sizeof options, "rate=48000 channels=12 channel_map=%s", map);
    start_server_with(options);
    OPEN_DEVICE(NULL);
    ferral_only();
    aim(humming(1000), -45, 35);
    Tap tap = tap_channels("alpha", map, 12);
    EVENTUALLY(holds_tone(channel(take(tap, MS(100)), 11), 1000));
    Sound heard = take(tap, MS(100));
    for (int c = 0; c < 11; c++) EXPECT_BELOW(peak(channel(heard, c)), 0.01);
    untap(tap);
}

// ---- Crossfeed. The gains are OpenAL Soft's.

static void expect_crossfeed(int level, const double gains[6]) {
    char text[50];
    snprintf(text, sizeof text, "channels = stereo\ncf_level = %d", level);
    set(text);
    Sound heard = response_from(-90, 0);
    EXPECT_GAINS(heard, 0, 0.002, gains[0], gains[1]);
    EXPECT_GAINS(heard, 700, 0.01, gains[2], gains[3]);
    EXPECT_GAINS(heard, 5000, 0.025, gains[4], gains[5]);
}

TEST(crossfeed_at_level_0) { expect_crossfeed(0, (double[]){1, 0, 1, 0, 1, 0}); }
TEST(crossfeed_at_level_1) { expect_crossfeed(1, (double[]){0.666, 0.334, 0.779, 0.153, 0.832, 0.024}); }
TEST(crossfeed_at_level_3) { expect_crossfeed(3, (double[]){0.585, 0.415, 0.649, 0.294, 0.761, 0.059}); }
TEST(crossfeed_at_level_5) { expect_crossfeed(5, (double[]){0.696, 0.304, 0.777, 0.177, 0.846, 0.031}); }

TEST(crossfeed_leaves_direct_channels_hrtf_and_loopback_alone) {
    set("channels = stereo\ncf_level = 3");
    EXPECT_GAINS(response_to(impulse_of((double[]){0, 1}, 2)), 0, 0.002, 0.415, 0.585);
    EXPECT_GAINS(direct_response((double[]){0, 1}, 2), 0, 1e-6, 0, 1);
    OPEN_LOOPBACK();
    playing(buffer_of(in_channel(probe(100), 1, 2)));
    EXPECT_EQ(peak(channel(render(2000), 0)), 0);

    OPEN_DEVICE(NULL, ALC_HRTF_SOFT, ALC_TRUE);
    ferral_only();
    EXPECT_GAINS(response_to(source_of(buffer_of(in_channel(impulse(1, 2000, RATE), 1, 2)))), 0, 1e-6, 0, 1);
}

// ---- Speakers with height

TEST(seven_one_four_points_at_a_source_above_the_horizon_with_even_power) {
    set("channels = surround714");
    const double speakers[12][2] = {{-30, 0}, {30, 0}, {0, 0}, {0, 0}, {-150, 0}, {150, 0}, {-90, 0}, {90, 0},
                                    {-45, 35}, {45, 35}, {-135, 35}, {135, 35}};
    const double sources[][2] = {{-110, 0}, {20, 15}, {45, 35}, {-135, 35}, {150, 25}, {-70, 60}, {0, 90}};
    for (int i = 0; i < COUNT(sources); i++) {
        in_case("azimuth %g, elevation %g", sources[i][0], sources[i][1]);
        ALuint source = impulse_of((double[]){1}, 1);
        ferral_only();
        aim(source, sources[i][0], sources[i][1]);
        Sound heard = response_to(source);
        double right = 0, up = 0, ahead = 0;
        for (int c = 0; c < COUNT(speakers); c++) {
            double power = pow(gain_at(heard, c, 1000), 2), a = radians(speakers[c][0]), e = radians(speakers[c][1]);
            right += power * sin(a) * cos(e), up += power * sin(e), ahead += power * cos(a) * cos(e);
        }
        EXPECT_NEAR(atan2(up, hypot(right, ahead)), radians(sources[i][1]), radians(7));
        if (sources[i][1] < 90) EXPECT_NEAR(atan2(right, ahead), radians(sources[i][0]), radians(1));
        EXPECT_NEAR(power_db(heard, 1000), -3.2, 0.05);
        EXPECT_EQ(gain_at(heard, 3, 1000), 0);
    }
    EXPECT_EQ(field(read_file("out.wav", NULL) + 40), 0x2d63f);
}

TEST(a_field_keeps_its_height_on_seven_one_four) {
    set("channels = surround714");
    for (int order = 1; order <= 3; order++) {
        in_case("order %d", order);
        OPEN_DEVICE(NULL);
        ferral_only();
        ALuint source = field_source(1000, order, 135, 40);
        Sound heard = response_to(source);
        for (int c = 0; c < 11; c++) EXPECT_BELOW(peak(channel(heard, c)), peak(channel(heard, 11)));
        double power = 0;
        for (int c = 0; c < 12; c++) power += pow(peak(channel(heard, c)) / 0.5, 2);
        EXPECT_NEAR(10 * log10(power), -3.2, 2);
    }
}

TEST(three_d_seven_one_has_its_own_speakers_on_the_back_channels) {
    set("channels = 3d71\n[decoder]\nhq-mode = true");
    EXPECT_GAINS(response_from(45, 35), 10000, 0.01, 0.37, 0.778, 0, 0, 0.356, 0.222, 0.201, 0.207);
    EXPECT_GAINS(response_from(0, -90), 10000, 0.01, 0.085, 0.085, 0, 0, 0.12, 0.697, 0.492, 0.492);
    EXPECT_GAINS(direct_response((double[]){0, 0, 0.5, 0, 1, 0, 0, 0}, 8), 1000, 1e-4, 0, 0, 0.5, 0, 0, 0, 1, 0);
}

// ---- Decoders from files. The gains are those of their matrices and formulas, which OpenAL Soft also gives.

// A square, in another order than the output's channels, with these distances.
static const char *square(double lf, double rf, double rb, double lb) {
    char *text = scratch(1000);
    const char *rows = "add_row 0.353553 0.353553 0.353553\nadd_row 0.353553 -0.353553 0.353553\n"
                       "add_row 0.353553 -0.353553 -0.353553\nadd_row 0.353553 0.353553 -0.353553\n/}\n";
    snprintf(text, 1000,
             "# A square\n/description square\n/version 3\n/dec/chan_mask b\n/dec/freq_bands 2\n/dec/speakers 4\n"
             "/dec/coeff_scale fuma\n/opt/xover_freq 1000\n/speakers/{\nadd_spkr LF %g 45 0\nadd_spkr RF %g -45 0\n"
             "add_spkr RB %g -135 0\nadd_spkr LB %g 135 0\n/}\n"
             "/lfmatrix/{\norder_gain 1 1 0 0\n%s/hfmatrix/{\norder_gain 1.414214 1 0 0\n%s/end\n",
             lf, rf, rb, lb, rows, rows);
    return text;
}

static const char *replaced(const char *text, const char *old, const char *new) {
    char *result = scratch(2 * strlen(text) + 1000), *last = result;
    EXPECT(strstr(text, old));
    for (const char *next; (next = strstr(text, old)); text = next + strlen(old)) last += sprintf(last, "%.*s%s", (int)(next - text), text, new);
    strcpy(last, text);
    return result;
}

// Each switch is given, since a system's own file may have other defaults.
static void use_decoder(const char *channels, const char *text, const char *more) {
    char settings[300];
    snprintf(settings, sizeof settings, "channels = %s\n[decoder]\nhq-mode = true\ndistance-comp = true\nnfc = false\n%s = room.ambdec\n%s",
             channels, channels, more);
    set(settings);
    write_file("room.ambdec", text);
}

TEST(a_decoder_has_two_bands_that_meet_in_phase) {
    use_decoder("quad", square(1, 1, 1, 1), "");
    Sound heard = response_from(-45, 0);
    EXPECT_GAINS(heard, 30, 0.002, 0.75, 0.25, 0.25, 0.25);
    EXPECT_GAINS(heard, 1000, 0.002, 0.802, 0.302, 0.302, 0.198);
    EXPECT_GAINS(heard, 15000, 0.002, 0.853, 0.353, 0.353, 0.147);
}

TEST(without_hq_mode_the_high_band_plays_everything) {
    use_decoder("quad", square(1, 1, 1, 1), "hq-mode = false");
    EXPECT_GAINS(response_from(0, 60), 30, 0.002, 0.53, 0.53, 0.177, 0.177);
    EXPECT_GAINS(response_to(impulse_of((double[]){1, 0}, 2)), 30, 0.002, 0.837, 0.483, 0.224, 0.129);
    ALuint source = impulse_of((double[]){1}, 1);
    wet(source, slot_of(effect_of(AL_EFFECT_EQUALIZER)));
    aim(source, -45, 0);
    EXPECT_GAINS(response_to(source), 30, 0.002, 0.854, 0.354, 0.354, 0.146);
}

TEST(a_back_pair_plays_on_the_sides_of_five_one_whose_centre_stays_direct) {
    use_decoder("surround51", square(1, 1, 1, 1), "");
    EXPECT_GAINS(response_from(120, 0), 15000, 0.002, 0.13, 0.483, 0, 0, 0.224, 0.836);
    EXPECT_GAINS(direct_response((double[]){0, 0, 1, 0.5, 0, 0}, 6), 100, 1e-4, 0, 0, 1, 0.5, 0, 0);
}

TEST(nearer_speakers_are_delayed_and_turned_down) {
    use_decoder("quad", square(1, 2, 3, 1.5), "");
    Sound heard = direct_response((double[]){1, 1, 1, 1}, 4);
    EXPECT_GAINS(heard, 1000, 0.001, 1 / 3.0, 2 / 3.0, 0.5, 1);
    const int delays[] = {280, 140, 210};
    for (int c = 0; c < 3; c++) EXPECT_EQ(onset(channel(heard, c), 0.1) - onset(channel(heard, 3), 0.1), delays[c]);
}

TEST(distances_can_be_turned_off) {
    use_decoder("quad", square(1, 2, 3, 1.5), "distance-comp = false");
    Sound heard = direct_response((double[]){1, 1, 1, 1}, 4);
    EXPECT_GAINS(heard, 1000, 0.001, 1, 1, 1, 1);
    EXPECT_EQ(onset(channel(heard, 0), 0.1), onset(channel(heard, 3), 0.1));
}

TEST(near_field_filters_follow_a_sources_distance_against_the_speakers) {
    use_decoder("quad", square(1, 2, 3, 1.5), "distance-comp = false\nhq-mode = false\nnfc = true");
    // The bass of the direction is at most four times as strong.
    EXPECT_NEAR(gain_at(response_at(-45, 0.01), 0, 0), 0.354 + 4 * 0.5, 0.01);
    EXPECT_GAINS(response_at(-45, 0.5), 60, 0.01, 1.24, 0.354, 0.354, 0.677);
    EXPECT_GAINS(response_at(-45, 1.875), 60, 0.002, 0.854, 0.354, 0.354, 0.146);
    EXPECT_GAINS(response_at(-45, 10), 60, 0.01, 0.793, 0.354, 0.354, 0.174);
}

TEST(near_field_filters_encode_b_format_for_a_speaker_distance) {
    set("channels = ambi3\n[decoder]\nnfc = true\nspeaker-dist = 2\n[game_compat]\nnfc-scale = 0.5");
    // The filter of each order for a source at 1 m, over that for the speakers.
    const double bessel[3][4] = {{1, 1}, {1, 3, 3}, {1, 6, 15, 15}}, ahead[3] = {1, 0.866, 0.7906};
    Sound heard = response_at(0, 2);
    for (int order = 1; order <= 3; order++) {
        for (double hz = 25; hz < 1000; hz *= 3) {
            in_case("order %d at %g Hz", order, hz);
            double complex source = 0, speaker = 0, s = 2 * M_PI * I * hz;
            for (int k = 0; k <= order; k++) source += bessel[order - 1][k] * cpow(343.3 / s, k), speaker += bessel[order - 1][k] * cpow(343.3 / 2 / s, k);
            EXPECT_NEAR(db(gain_at(heard, order * (order + 2), hz) / ahead[order - 1]), db(cabs(source / speaker)), 0.25);
        }
    }
}

TEST(b_format_goes_up_to_the_fourth_order) {
    set("channels = ambi4");
    // From straight above, only the middle channel of each order has anything.
    EXPECT_GAINS(response_from(0, 90), 1000, 0.002, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0);
}

TEST(fuma_stops_at_the_third_order) {
    set("channels = ambi4\nambi-format = fuma");
    EXPECT_EQ(response_from(0, 90).channels, 16);
}

TEST(b_format_with_no_speaker_distance_has_no_near_field) {
    set("channels = ambi1\n[decoder]\nnfc = true");
    EXPECT_NEAR(gain_at(response_at(0, 0.3), 3, 30), 1, 0.001);
}

TEST(a_layout_reads_the_same_however_it_was_saved) {
    const char *plain = square(1, 1, 1, 1);
    const char *forms[] = {
        replaced(replaced(plain, "\n", "\r\n"), "# A", "\xef\xbb\xbf# A"),
        replaced(replaced(plain, "\n", "\r"), " ", " \t"),
        replaced(replaced(replaced(plain, "LF", "lf"), "fuma", "FuMa # as usual"), "/end\n", ""),
        replaced(plain, "square", "Andr\xe9's room"),
    };
    for (int i = 0; i < COUNT(forms); i++) {
        in_case("form %d", i);
        use_decoder("quad", forms[i], "");
        ALuint source = impulse_of((double[]){1}, 1);
        ferral_only();
        aim(source, -45, 0);
        EXPECT_GAINS(response_to(source), 30, 0.002, 0.75, 0.25, 0.25, 0.25);
    }
}

TEST(a_bad_layout_is_logged_with_its_cause_and_leaves_the_usual_panning) {
    const char *faults[][3] = {
        {"/version 3", "/version 2", "line 3: /version cannot be \"2\""},
        {"mask b", "mask 1ffff", "up to the third order"},
        {"mask b", "mask f", "3 weights for 4 components"},
        {"speakers 4", "speakers 5", "/dec/speakers is 5, but it lists 4"},
        {"RB 1", "RB nan", "line 12: a distance cannot be \"nan\""},
        {"RB", "XX", "no speaker is called \"XX\""},
        {"RB", "LF", "LF is given twice"},
        {"RB", "CE", "the speaker CE, which this output lacks"},
        {"1.414214", "1e30", "a weight cannot be \"1e30\""},
        {"/hfmatrix", "/matrix", "/hfmatrix has 0 rows for 4 speakers"},
        {"0.353553", "0", "all its weights are 0"},
        {NULL, NULL, "No such file"},
    };
    for (int i = 0; i < COUNT(faults); i++) {
        in_case("%s", faults[i][2]);
        use_decoder("quad", faults[i][0] ? replaced(square(1, 1, 1, 1), faults[i][0], faults[i][1]) : "", "");
        if (!faults[i][0]) remove("room.ambdec");
        ALuint source = impulse_of((double[]){1}, 1);
        ferral_only();
        aim(source, -45, 0);
        EXPECT_GAINS(response_to(source), 30, 0.002, 1, 0, 0, 0);
        EXPECT(strstr(read_file("log", NULL), faults[i][2]));
    }
}
#endif
