// The limiter lets go soon after a short peak, leaves loud bass clean, and comes and goes without a click.
#include "harness/harness.h"

static Sound both_sides(Sound mono) {
    Sound sound = in_channel(mono, 0, 2);
    for (int frame = 0; frame < sound.frames; frame++) sound.samples[2 * frame + 1] = mono.samples[frame];
    return sound;
}

static Sound thud(double hz, double level, double decay, int rate) {
    Sound sound = tone(hz, level, rate / 5, rate);
    for (int frame = 0; frame < sound.frames; frame++) sound.samples[frame] *= (float)exp(-frame / (decay * rate));
    return both_sides(sound);
}

// The milliseconds for which a quiet tone of 3 kHz on the right is more than 1 dB down.
static int ducked_ms(Sound heard) {
    int count = 0, step = heard.rate / 1000;
    for (int at = 0; at + step <= heard.frames; at += step)
        count += peak(channel(slice(heard, at, step), 1)) < 0.05 * pow(10, -1.2 / 20);
    return count;
}

TEST(music_is_back_soon_after_a_shot) {
    const struct { double hz, level, decay; int most_ms; } shots[] = {
        {80, 3, 0.015, 45}, {40, 2.5, 0.02, 45}, {1000, 8, 0.003, 80}, {300, 1.5, 0.03, 35}, {60, 4, 0.05, 120},
    };
    for (int i = 0; i < 2 * COUNT(shots); i++) {
        int rate = i % 2 ? 96000 : RATE, k = i / 2;
        OPEN_LOOPBACK(ALC_FREQUENCY, rate, ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE);
        ferral_only();
        looping(buffer_of(in_channel(tone(3000, 0.05, rate, rate), 1, 2)));
        Sound shot = channel(thud(shots[k].hz, shots[k].level, shots[k].decay, rate), 0);
        ALuint source = source_of(buffer_of(in_channel(shot, 0, 2)));
        settled();
        for (int again = 0; again < 4; again++) {
            in_case("shot %d at %d Hz, time %d", k, rate, again);
            alSourcePlay(source);
            Sound heard = render(rate / 4);
            EXPECT_BETWEEN(peak(heard), 0.95, 1);
            EXPECT_BETWEEN(ducked_ms(heard), 10, shots[k].most_ms);
        }
    }
}

TEST(loud_bass_is_clean_after_its_first_cycles) {
    const double hz[] = {20, 30, 50, 100}, levels[] = {1.05, 2, 10};
    for (int i = 0; i < COUNT(hz) * COUNT(levels); i++) {
        in_case("%g Hz at %g", hz[i % 4], levels[i / 4]);
        OPEN_LOOPBACK(ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE);
        ferral_only();
        looping(buffer_of(both_sides(tone(hz[i % 4], levels[i / 4], RATE, RATE))));
        render(RATE / 10);
        Sound heard = render(RATE / 2);
        EXPECT_BETWEEN(peak(heard), 0.97, 1);
        EXPECT_BELOW(thd_n_db(heard, hz[i % 4]), -60);
    }
}

TEST(after_a_long_overload_it_lets_go_gently) {
    OPEN_LOOPBACK(ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE);
    ferral_only();
    looping(buffer_of(in_channel(tone(3000, 0.05, RATE, RATE), 1, 2)));
    playing(buffer_of(in_channel(tone(100, 4, RATE, RATE), 0, 2)));
    render(RATE);
    // A hold of 40 ms, and 11 dB at 40 dB a second.
    EXPECT_NEAR(ducked_ms(render(RATE)), 310, 15);
}

TEST(what_it_does_is_the_same_in_any_blocks) {
    Sound shot = join(thud(70, 1.3, 0.03, RATE), silence(0, 2, RATE)), heard[2];
    Sound burst = repeat(join(slice(shot, 0, 600), silence(1500, 2, RATE)), 3);
    Sound sound = repeat(join(burst, silence(4000, 2, RATE)), 3);
    for (int cut = 0; cut < 2; cut++) {
        OPEN_LOOPBACK(ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE);
        ferral_only();
        playing(buffer_of(sound));
        heard[cut] = render_in_blocks(sound.frames, cut ? 37 : 4096);
    }
    EXPECT_BELOW(difference_db(heard[1], heard[0]), -120);
}

TEST(a_reset_turns_it_on_or_off_without_a_click) {
    for (int round = 0; round < 12; round++) {
        int was_on = round % 2, block = round % 3 ? 480 : 64;
        in_case("round %d", round);
        OPEN_LOOPBACK(ALC_OUTPUT_LIMITER_SOFT, was_on);
        ferral_only();
        looping(buffer_of(both_sides(tone(100, round < 6 ? 0.5 : 1.2, RATE, RATE))));
        render(9000 + (int)(480 * uniform()));
        Sound heard = render(600);
        EXPECT(alcResetDeviceSOFT(device, (ALCint[]){ALC_FREQUENCY, RATE, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
                                                     ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, ALC_OUTPUT_LIMITER_SOFT, !was_on, 0}));
        heard = join(heard, render_in_blocks(4800, block));
        EXPECT_BELOW(click_db(heard) - db(peak(heard)), -45);
    }
}
