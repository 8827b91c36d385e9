// ALC_FERRAL_meters, on a loopback device.
#include "ferral.h"
#include "real_time.h"

TEST(the_peak_is_that_of_the_output_since_the_last_reading) {
    OPEN_LOOPBACK();
    playing(buffer_of(noise(0.5, 3000, 1, RATE)));
    double highest = peak(render(4800));
    EXPECT_ABOVE(highest, 0.2);
    EXPECT_EQ(meter(ALC_PEAK_LEVEL_FERRAL), highest);
    render(4800);
    EXPECT_EQ(meter(ALC_PEAK_LEVEL_FERRAL), 0);
    EXPECT_EQ(meter(ALC_LIMITER_REDUCTION_FERRAL), 0);
}

TEST(the_reduction_is_what_the_limiter_takes_off) {
    OPEN_LOOPBACK(ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE);
    ALuint source = direct(buffer_of(in_channel(tone(1000, 4, RATE, RATE), 0, 2)));
    alSourcePlay(source);
    double highest = peak(render(9600));
    EXPECT_NEAR(meter(ALC_LIMITER_REDUCTION_FERRAL), db(4 / highest), 0.2);
    EXPECT_NEAR(meter(ALC_PEAK_LEVEL_FERRAL), highest, 1e-3);
}

TEST(voices_are_counted) {
    OPEN_LOOPBACK();
    ALuint buffer = buffer_of(tone(440, 0.1, RATE, RATE)), sources[5];
    for (int i = 0; i < 5; i++) sources[i] = looping(buffer);
    render(100);
    EXPECT(meter(ALC_REAL_VOICES_FERRAL) == 5 && meter(ALC_VIRTUAL_VOICES_FERRAL) == 0);
    alVoiceBudgetFERRAL(3);
    alSourcePause(sources[0]);
    render(100);
    EXPECT(meter(ALC_REAL_VOICES_FERRAL) == 3 && meter(ALC_VIRTUAL_VOICES_FERRAL) == 1);
    EXPECT_EQ(meter(ALC_UNDERRUNS_FERRAL), 0);
}

static ALsizei AL_APIENTRY dawdle(__attribute__((unused)) void *user, void *out, ALsizei size) {
    nap(0.5 * size / sizeof(float) / RATE);
    return memset(out, 0, (size_t)size), size;
}

TEST(the_load_is_the_time_spent_mixing_over_the_time_mixed) {
    OPEN_LOOPBACK();
    calling(AL_FORMAT_MONO_FLOAT32, dawdle, NULL);
    EXPECT_EQ(meter(ALC_MIXER_LOAD_FERRAL), 0);
    double began = now();
    render(RATE / 10);
    double most = (now() - began) * 10;
    EXPECT_BETWEEN(meter(ALC_MIXER_LOAD_FERRAL), 0.5, most);
    EXPECT_EQ(meter(ALC_MIXER_LOAD_FERRAL), 0);
}

static Sound tapped(int frames) {
    Sound sound = silence(frames, (int)meter(ALC_TAP_CHANNELS_FERRAL), RATE);
    return slice(sound, 0, alcReadTapFERRAL(device, sound.samples, frames));
}

TEST(the_tap_holds_the_final_mix) {
    const ALCint layouts[] = {ALC_MONO_SOFT, ALC_STEREO_SOFT, ALC_6POINT1_SOFT};
    for (int i = 0; i < COUNT(layouts); i++) {
        OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, layouts[i], ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE);
        EXPECT(alcTapFERRAL(device, 1001));
        render(300);
        EXPECT_EQ(tapped(1000).frames, 300);
        place(looping(buffer_of(noise(3, RATE, 1, RATE))), 40, 1);
        for (int round = 0; round < 5; round++) {
            Sound out = render(700);
            EXPECT_EQ(meter(ALC_TAP_FRAMES_FERRAL), 700);
            Sound first = tapped(200);
            EXPECT_BELOW(difference_db(join(first, tapped(1000)), out), -300);
        }
        EXPECT_EQ(meter(ALC_TAP_DROPPED_FERRAL), 0);
    }
}

TEST(a_full_tap_drops_the_newest_and_counts_them) {
    OPEN_LOOPBACK();
    looping(buffer_of(noise(0.5, RATE, 1, RATE)));
    alcTapFERRAL(device, 1000);
    Sound out = render(2500);
    EXPECT_EQ(meter(ALC_TAP_DROPPED_FERRAL), 1500);
    EXPECT_BELOW(difference_db(tapped(2500), slice(out, 0, 1000)), -300);
    alcTapFERRAL(device, 1000);
    EXPECT_EQ(meter(ALC_TAP_DROPPED_FERRAL), 0);
}

TEST(a_tap_closes_when_told_or_when_the_format_changes) {
    OPEN_LOOPBACK();
    float samples[16];
    alcTapFERRAL(device, 1000);
    EXPECT(alcTapFERRAL(device, 0));
    EXPECT_EQ(meter(ALC_TAP_CHANNELS_FERRAL), 0);
    alcTapFERRAL(device, 1000);
    EXPECT(alcResetDeviceSOFT(device, (ALCint[]){ALC_HRTF_SOFT, ALC_TRUE, ALC_FREQUENCY, RATE, ALC_FORMAT_CHANNELS_SOFT,
                                                 ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, 0}));
    EXPECT_EQ(meter(ALC_TAP_CHANNELS_FERRAL), 2);
    EXPECT(alcResetDeviceSOFT(device, (ALCint[]){ALC_FREQUENCY, RATE, ALC_FORMAT_CHANNELS_SOFT, ALC_QUAD_SOFT,
                                                 ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, 0}));
    render(100);
    EXPECT_EQ(alcReadTapFERRAL(device, samples, 8), 0);
    EXPECT_EQ(alcGetError(device), ALC_INVALID_VALUE);
}

TEST(bad_calls_are_refused_and_change_nothing) {
    OPEN_LOOPBACK();
    alcTapFERRAL(device, 1000);
    render(100);
    EXPECT(!alcTapFERRAL(device, -1) && alcGetError(device) == ALC_INVALID_VALUE);
    EXPECT(!alcTapFERRAL(device, INT32_MAX) && alcGetError(device) == ALC_INVALID_VALUE);
    EXPECT(!alcReadTapFERRAL(device, NULL, 10) && alcGetError(device) == ALC_INVALID_VALUE);
    EXPECT(!meter(ALC_FREQUENCY) && alcGetError(device) == ALC_INVALID_ENUM);
    EXPECT(!alcGetMeterFERRAL(NULL, ALC_UNDERRUNS_FERRAL) && alcGetError(NULL) == ALC_INVALID_DEVICE);
    EXPECT_EQ(meter(ALC_TAP_FRAMES_FERRAL), 100);
}
