// The sound of each effect but the reverbs. A source on the left is heard at full level in the left channel.
#include "efx.h"

enum { LEFT = -90, RIGHT = 90, LATE = RATE / 2 };

static const ALenum keep_direction[] = {
    AL_EFFECT_CHORUS,        AL_EFFECT_FLANGER,        AL_EFFECT_DISTORTION, AL_EFFECT_FREQUENCY_SHIFTER, AL_EFFECT_VOCAL_MORPHER,
    AL_EFFECT_PITCH_SHIFTER, AL_EFFECT_RING_MODULATOR, AL_EFFECT_AUTOWAH,    AL_EFFECT_EQUALIZER,         AL_EFFECT_COMPRESSOR,
};

static ALuint open_with(ALenum type) {
    OPEN_LOOPBACK();
    return effect_of(type);
}

// One side of a tone from that side, once the effect has settled.
static Sound steady(ALuint effect, double hz, double amplitude, int side) {
    Sound heard = heard_through(effect, tone(hz, amplitude, RATE, RATE), side, LATE + RATE / 5);
    return channel(slice(heard, LATE, RATE / 5), side == RIGHT);
}

static double gain_db(ALuint effect, double hz, double amplitude) {
    return tone_db(steady(effect, hz, amplitude, LEFT), hz) - db(amplitude);
}

// The sum of the samples around a frame, which is a tap's gain at low frequencies.
static double tap(Sound sound, int side, int frame) {
    double sum = 0;
    for (int at = frame - 20; at < frame + 20; at++) sum += sound.samples[2 * at + side];
    return sum;
}

TEST(a_sound_stays_on_its_side_at_any_rate) {
    const int rates[] = {11025, 44100, 96000};
    for (int r = 0; r < COUNT(rates); r++) {
        OPEN_LOOPBACK(ALC_FREQUENCY, rates[r]);
        ferral_only();
        for (int i = 0; i < COUNT(keep_direction); i++) {
            in_case("effect %#x at %d Hz", keep_direction[i], rates[r]);
            Sound heard = heard_through(effect_of(keep_direction[i]), noise(0.1, rates[r], 1, rates[r]), RIGHT, rates[r] / 4);
            EXPECT_ABOVE(level_db(channel(heard, 1)), -50);
            EXPECT_BELOW(level_db(channel(heard, 0)) - level_db(channel(heard, 1)), -9);
        }
    }
}

TEST(changing_a_parameter_does_not_click) {
    const struct { ALenum type, parameter; float from, to; bool integer; } changes[] = {
        {AL_EFFECT_CHORUS, AL_CHORUS_DELAY, 0.016f, 0.003f, false},
        {AL_EFFECT_CHORUS, AL_CHORUS_WAVEFORM, 0, 1, true},
        {AL_EFFECT_FLANGER, AL_FLANGER_FEEDBACK, -0.8f, 0.8f, false},
        {AL_EFFECT_DISTORTION, AL_DISTORTION_GAIN, 0.01f, 1, false},
        {AL_EFFECT_ECHO, AL_ECHO_DELAY, 0.1f, 0.013f, false},
        {AL_EFFECT_ECHO, AL_ECHO_SPREAD, -1, 1, false},
        {AL_EFFECT_FREQUENCY_SHIFTER, AL_FREQUENCY_SHIFTER_FREQUENCY, 0, 70, false},
        {AL_EFFECT_VOCAL_MORPHER, AL_VOCAL_MORPHER_PHONEMEA, 0, 4, true},
        {AL_EFFECT_VOCAL_MORPHER, AL_VOCAL_MORPHER_WAVEFORM, 2, 1, true},
        {AL_EFFECT_PITCH_SHIFTER, AL_PITCH_SHIFTER_COARSE_TUNE, 7, -5, true},
        {AL_EFFECT_RING_MODULATOR, AL_RING_MODULATOR_HIGHPASS_CUTOFF, 0, 8000, false},
        {AL_EFFECT_AUTOWAH, AL_AUTOWAH_RESONANCE, 2, 30, false},
        {AL_EFFECT_COMPRESSOR, AL_COMPRESSOR_ONOFF, 0, 1, true},
        {AL_EFFECT_EQUALIZER, AL_EQUALIZER_LOW_GAIN, 1, 7, false},
        {AL_EFFECT_DEDICATED_DIALOGUE, AL_DEDICATED_GAIN, 0, 1, false},
    };
    for (int i = 0; i < COUNT(changes); i++) {
        in_case("parameter %#x of effect %#x", changes[i].parameter, changes[i].type);
        ALuint effect = open_with(changes[i].type), slot = slot_of(effect);
        ferral_only();
        // The harmonics of a distorted tone would pass for clicks.
        wet(looping(buffer_of(tone(150, changes[i].type == AL_EFFECT_DISTORTION ? 0.001 : 0.1, RATE, RATE))), slot);
        Sound heard = slice(render(3 * RATE), 3 * RATE - 256, 256);
        for (int turn = 0; turn < 8; turn++) {
            float value = turn % 2 ? changes[i].from : changes[i].to;
            if (changes[i].integer) alEffecti(effect, changes[i].parameter, (ALint)value);
            else alEffectf(effect, changes[i].parameter, value);
            load(slot, effect);
            heard = join(heard, render(turn % 3 ? 4001 : 97));
        }
        EXPECT_BELOW(click_db(heard) - db(peak(heard)), -55);
    }
}

TEST(the_chorus_sweeps_its_sides_apart) {
    ALuint effect = open_with(AL_EFFECT_CHORUS);
    alEffecti(effect, AL_CHORUS_PHASE, 180);
    alEffectf(effect, AL_CHORUS_RATE, 2);
    alEffectf(effect, AL_CHORUS_DEPTH, 0.5f);
    alEffectf(effect, AL_CHORUS_FEEDBACK, 0);
    // The delay moves by 16 ms in each quarter of a second, which bends the pitch by 6.4% one way or the other.
    Sound heard = heard_through(effect, tone(1000, 0.25, RATE, RATE), 0, RATE);
    for (int side = 0; side < 2; side++) {
        double up = 0, down = 0;
        for (int at = RATE / 2; at < RATE; at += RATE / 20) {
            Sound part = slice(heard, at, RATE / 20), here = channel(part, side), there = channel(part, 1 - side);
            up += tone_db(here, 1064) > -22 && tone_db(there, 936) > -22;
            down += tone_db(here, 936) > -22 && tone_db(there, 1064) > -22;
        }
        EXPECT_BETWEEN(up, 4, 6);
        EXPECT_BETWEEN(down, 4, 6);
    }
}

TEST(the_flanger_feeds_back_after_its_delay) {
    ALuint effect = open_with(AL_EFFECT_FLANGER);
    ferral_only();
    alEffectf(effect, AL_FLANGER_DEPTH, 0);
    alEffectf(effect, AL_FLANGER_DELAY, 0.003f);
    alEffectf(effect, AL_FLANGER_FEEDBACK, -0.6f);
    Sound heard = heard_through(effect, impulse(0.5, 1000, RATE), LEFT, 1000);
    EXPECT_NEAR(onset(heard, 0.05), 144, 1);
    for (int pass = 1; pass < 4; pass++) EXPECT_NEAR(tap(heard, 0, 144 * (pass + 1)) / tap(heard, 0, 144 * pass), -0.6, 0.01);
}

TEST(the_echo_repeats_from_side_to_side) {
    ALuint effect = open_with(AL_EFFECT_ECHO);
    alEffectf(effect, AL_ECHO_DELAY, 0.05f);
    alEffectf(effect, AL_ECHO_LRDELAY, 0.02f);
    alEffectf(effect, AL_ECHO_FEEDBACK, 0.4f);
    Sound heard = heard_through(effect, impulse(0.5, 1000, RATE), LEFT, 8000);
    const struct { int frame, side; double gain; } taps[] = {{2400, 1, 1}, {3360, 0, 1}, {5760, 1, 0.4}, {6720, 0, 0.4}};
    for (int i = 0; i < COUNT(taps); i++) {
        EXPECT_NEAR(tap(heard, taps[i].side, taps[i].frame), 0.5 * taps[i].gain, 0.01);
        EXPECT_NEAR(tap(heard, 1 - taps[i].side, taps[i].frame), 0, 0.001);
    }
    // Damping smears the impulse on its way round.
    EXPECT_BELOW(peak(slice(heard, 5700, 200)), 0.5 * 0.4 / 2);
}

TEST(distortion_clips_loud_sound) {
    ALuint effect = open_with(AL_EFFECT_DISTORTION);
    alEffectf(effect, AL_DISTORTION_EDGE, 0.5f);
    alEffectf(effect, AL_DISTORTION_GAIN, 0.2f);
    alEffectf(effect, AL_DISTORTION_EQCENTER, 1000);
    Sound loud = steady(effect, 1000, 0.8, LEFT);
    EXPECT_NEAR(tone_db(loud, 1000), -8.4, 0.3);
    EXPECT_NEAR(tone_db(loud, 3000) - tone_db(loud, 1000), -11.3, 1);
    EXPECT_NEAR(gain_db(effect, 1000, 1e-4), 29.5, 0.3);
}

TEST(the_frequency_shifter_moves_each_side_its_own_way) {
    ALuint effect = open_with(AL_EFFECT_FREQUENCY_SHIFTER);
    alEffectf(effect, AL_FREQUENCY_SHIFTER_FREQUENCY, 300);
    for (int left = 0; left < 3; left++) {
        const double shifts[] = {-300, 300, 0};
        int right = (left + 1) % 3;
        alEffecti(effect, AL_FREQUENCY_SHIFTER_LEFT_DIRECTION, left);
        alEffecti(effect, AL_FREQUENCY_SHIFTER_RIGHT_DIRECTION, right);
        Sound heard = steady(effect, 1000, 0.5, LEFT);
        EXPECT_NEAR(tone_db(heard, 1000 + shifts[left]) - db(0.5), -5, 0.1);
        EXPECT_NEAR(frequency(steady(effect, 1000, 0.5, RIGHT)), 1000 + shifts[right], 0.1);
    }
    ferral_only();
    alEffecti(effect, AL_FREQUENCY_SHIFTER_LEFT_DIRECTION, AL_FREQUENCY_SHIFTER_DIRECTION_UP);
    EXPECT_BELOW(thd_n_db(steady(effect, 100, 0.5, LEFT), 400), -65);
}

TEST(the_pitch_shifter_keeps_a_chord_in_tune) {
    ALuint effect = open_with(AL_EFFECT_PITCH_SHIFTER);
    ferral_only();
    Sound chord = tone(440, 0.2, RATE, RATE), upper = tone(1109, 0.2, RATE, RATE);
    for (int at = 0; at < RATE; at++) chord.samples[at] += upper.samples[at];
    for (int semitones = -12; semitones <= 12; semitones += 4) {
        in_case("%d semitones", semitones);
        alEffecti(effect, AL_PITCH_SHIFTER_COARSE_TUNE, semitones);
        alEffecti(effect, AL_PITCH_SHIFTER_FINE_TUNE, 30);
        double ratio = exp2((semitones + 0.3) / 12);
        Sound single = steady(effect, 777, 0.2, LEFT), both = slice(heard_through(effect, chord, LEFT, LATE), LATE / 2, LATE / 2);
        EXPECT_NEAR(frequency(single), 777 * ratio, 0.1);
        EXPECT_BELOW(thd_n_db(single, frequency(single)), -40);
        EXPECT_BETWEEN(tone_db(both, 440 * ratio) - db(0.2), -4, 1.5);
        EXPECT_NEAR(tone_db(both, 1109 * ratio), tone_db(both, 440 * ratio), 0.3);
    }
}

TEST(the_vocal_morpher_has_the_formants_of_its_phonemes) {
    ALuint effect = open_with(AL_EFFECT_VOCAL_MORPHER);
    alEffecti(effect, AL_VOCAL_MORPHER_PHONEMEA, AL_VOCAL_MORPHER_PHONEME_A);
    alEffecti(effect, AL_VOCAL_MORPHER_PHONEMEB, AL_VOCAL_MORPHER_PHONEME_I);
    alEffecti(effect, AL_VOCAL_MORPHER_PHONEMEB_COARSE_TUNING, -12);
    alEffectf(effect, AL_VOCAL_MORPHER_RATE, 0);
    EXPECT_NEAR(gain_db(effect, 800, 0.1), 8.8, 0.5);
    EXPECT_NEAR(gain_db(effect, 135, 0.1), 8, 0.5);
    EXPECT_BELOW(gain_db(effect, 300, 0.1), -10);
    // The blend swings from all to nothing, which puts sidebands 6 dB below the formant.
    alEffectf(effect, AL_VOCAL_MORPHER_RATE, 10);
    Sound heard = slice(heard_through(effect, tone(135, 0.1, RATE, RATE), LEFT, RATE), RATE / 5, 4 * RATE / 5);
    EXPECT_NEAR(tone_db(heard, 145) - tone_db(heard, 135), -6, 0.5);
}

TEST(every_phoneme_has_a_sound_of_its_own) {
    ALuint effect = open_with(AL_EFFECT_VOCAL_MORPHER);
    ferral_only();
    Sound sound = noise(0.1, 4800, 1, RATE), last = sound;
    for (int phoneme = AL_VOCAL_MORPHER_PHONEME_A; phoneme <= AL_VOCAL_MORPHER_PHONEME_Z; phoneme++) {
        in_case("phoneme %d", phoneme);
        alEffecti(effect, AL_VOCAL_MORPHER_PHONEMEA, phoneme);
        alEffecti(effect, AL_VOCAL_MORPHER_PHONEMEB, phoneme);
        Sound heard = channel(heard_through(effect, sound, LEFT, 4800), 0);
        EXPECT_BETWEEN(level_db(heard) - level_db(sound), -14, -1);
        EXPECT_ABOVE(difference_db(heard, last), -15);
        last = heard;
    }
}

TEST(the_ring_modulator_makes_the_sidebands_of_its_carrier) {
    ALuint effect = open_with(AL_EFFECT_RING_MODULATOR);
    alEffectf(effect, AL_RING_MODULATOR_FREQUENCY, 200);
    const double harmonics[3][3] = {{1, 0, 0}, {2 / M_PI, 1 / M_PI, 2 / M_PI / 3}, {4 / M_PI, 0, 4 / M_PI / 3}};
    for (int waveform = 0; waveform < 3; waveform++) {
        alEffecti(effect, AL_RING_MODULATOR_WAVEFORM, waveform);
        Sound heard = steady(effect, 8000, 0.5, LEFT);
        for (int n = 0; n < 3; n++) {
            in_case("harmonic %d of waveform %d", n + 1, waveform);
            EXPECT_NEAR(4 * pow(10, tone_db(heard, 8200 + 200 * n) / 20), harmonics[waveform][n], 0.02);
        }
    }
    alEffectf(effect, AL_RING_MODULATOR_FREQUENCY, 0);
    EXPECT_NEAR(gain_db(effect, 200, 0.5), -23.6, 0.2);
}

TEST(the_autowah_resonates_higher_for_louder_sound) {
    ALuint effect = open_with(AL_EFFECT_AUTOWAH);
    // The resonance is 11,036 Hz higher for each unit of the mean level.
    const double hertz[] = {500, 1500}, amplitudes[] = {480 / 11036.0 * M_PI_2, 1480 / 11036.0 * M_PI_2};
    for (int loud = 0; loud < 2; loud++) {
        EXPECT_NEAR(gain_db(effect, hertz[loud], amplitudes[loud]), 20, 1);
        EXPECT_NEAR(gain_db(effect, hertz[1 - loud], amplitudes[loud]), 0, 1);
    }
}

TEST(the_compressor_evens_out_levels_while_it_is_on) {
    ALuint effect = open_with(AL_EFFECT_COMPRESSOR);
    ferral_only();
    EXPECT_NEAR(gain_db(effect, 1000, 0.1), 6.02, 0.05);
    EXPECT_NEAR(gain_db(effect, 1000, 0.7), -db(0.7), 0.6);
    EXPECT_NEAR(gain_db(effect, 1000, 1.6), -db(1.6), 0.6);
    EXPECT_BELOW(thd_n_db(steady(effect, 100, 0.8, LEFT), 100), -35);
    alEffecti(effect, AL_COMPRESSOR_ONOFF, AL_FALSE);
    EXPECT_NEAR(gain_db(effect, 1000, 0.1), 0, 0.01);
}

TEST(each_band_of_the_equalizer_has_its_gain) {
    ALuint effect = open_with(AL_EFFECT_EQUALIZER);
    const struct { ALenum gain; double full_hz, half_hz; } bands[] = {
        {AL_EQUALIZER_LOW_GAIN, 20, 200},
        {AL_EQUALIZER_MID1_GAIN, 500, 707},
        {AL_EQUALIZER_MID2_GAIN, 3000, 2121},
        {AL_EQUALIZER_HIGH_GAIN, 21000, 6000},
    };
    double sum = 0;
    for (int i = 0; i < COUNT(bands); i++) {
        in_case("band %d", i);
        alEffectf(effect, bands[i].gain, 4);
        EXPECT_NEAR(gain_db(effect, bands[i].full_hz, 0.1), 12.04, 0.15);
        EXPECT_NEAR(gain_db(effect, bands[i].half_hz, 0.1), 6.02, 0.15);
        sum += gain_db(effect, 1000, 0.1);
        alEffectf(effect, bands[i].gain, 1);
    }
    for (int i = 0; i < COUNT(bands); i++) alEffectf(effect, bands[i].gain, 4);
    EXPECT_NEAR(gain_db(effect, 1000, 0.1), sum, 0.01);
}

TEST(the_dedicated_effects_have_a_speaker_each) {
    const struct { ALenum type; int speaker; } routes[] = {{AL_EFFECT_DEDICATED_DIALOGUE, 2}, {AL_EFFECT_DEDICATED_LOW_FREQUENCY_EFFECT, 3}};
    OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, ALC_5POINT1_SOFT);
    for (int i = 0; i < COUNT(routes); i++) {
        ALuint effect = effect_of(routes[i].type);
        alEffectf(effect, AL_DEDICATED_GAIN, 0.5f);
        Sound heard = heard_through(effect, tone(60, 0.5, 4800, RATE), 120, 4800);
        for (int speaker = 0; speaker < 6; speaker++) EXPECT_NEAR(peak(channel(heard, speaker)), speaker == routes[i].speaker ? 0.25 : 0, 0.001);
    }
}
