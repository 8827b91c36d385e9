// Reverb and EAX reverb: each parameter does what the EFX guide says, and no change is heard as a fault.
#include "room.h"

#include <AL/efx-presets.h>

typedef EFXEAXREVERBPROPERTIES Room;

static const Room GENERIC = EFX_REVERB_PRESET_GENERIC;

static void furnish(ALuint effect, Room room) {
#define SET(name, field) alEffectf(effect, AL_EAXREVERB_##name, room.fl##field)
    SET(DENSITY, Density), SET(DIFFUSION, Diffusion), SET(GAIN, Gain), SET(GAINHF, GainHF), SET(GAINLF, GainLF);
    SET(DECAY_TIME, DecayTime), SET(DECAY_HFRATIO, DecayHFRatio), SET(DECAY_LFRATIO, DecayLFRatio);
    SET(REFLECTIONS_GAIN, ReflectionsGain), SET(REFLECTIONS_DELAY, ReflectionsDelay);
    SET(LATE_REVERB_GAIN, LateReverbGain), SET(LATE_REVERB_DELAY, LateReverbDelay);
    SET(ECHO_TIME, EchoTime), SET(ECHO_DEPTH, EchoDepth);
    SET(MODULATION_TIME, ModulationTime), SET(MODULATION_DEPTH, ModulationDepth);
    SET(AIR_ABSORPTION_GAINHF, AirAbsorptionGainHF), SET(HFREFERENCE, HFReference), SET(LFREFERENCE, LFReference);
    alEffectfv(effect, AL_EAXREVERB_REFLECTIONS_PAN, room.flReflectionsPan);
    alEffectfv(effect, AL_EAXREVERB_LATE_REVERB_PAN, room.flLateReverbPan);
    alEffecti(effect, AL_EAXREVERB_DECAY_HFLIMIT, room.iDecayHFLimit);
}

static ALuint effect_for(Room room) {
    ALuint effect = effect_of(AL_EFFECT_EAXREVERB);
    furnish(effect, room);
    return effect;
}

// Only the late reverb, at gain 1 and the same at every frequency.
static Room plain_tail(float decay_time) {
    Room room = GENERIC;
    room.flGain = room.flGainHF = room.flLateReverbGain = room.flDecayHFRatio = 1;
    room.flReflectionsGain = 0, room.flDecayTime = decay_time, room.iDecayHFLimit = 0;
    return room;
}

static Room plain_reflections(void) {
    Room room = plain_tail(1.5f);
    room.flReflectionsGain = 1, room.flLateReverbGain = 0;
    return room;
}

static Sound response_at(int rate, Room room, double azimuth, double seconds) {
    OPEN_LOOPBACK(ALC_FREQUENCY, rate);
    return returned_by(slot_of(effect_for(room)), impulse(1, 64, rate), azimuth, (int)(seconds * rate));
}

static Sound response(Room room, double seconds) { return response_at(RATE, room, 0, seconds); }

static Sound during(Sound sound, double from, double to) {
    return slice(sound, (int)(from * sound.rate), (int)((to - from) * sound.rate));
}

static double energy_db(Sound sound) { return level_db(sound) + 10 * log10(sound.frames * sound.channels); }
static double right_over_left_db(Sound sound) { return level_db(channel(sound, 1)) - level_db(channel(sound, 0)); }

// Three resonators in a row.
static Sound resonated(Sound sound, double hz, double alpha) {
    Sound out = join(sound, silence(0, sound.channels, sound.rate));
    double angle = 2 * M_PI * hz / sound.rate;
    for (int pass = 0; pass < 3 * out.channels; pass++) {
        double first = 0, second = 0;
        for (int frame = 0; frame < out.frames; frame++) {
            float *sample = &out.samples[frame * out.channels + pass % out.channels];
            double inner = (*sample + 2 * cos(angle) * first - (1 - alpha) * second) / (1 + alpha);
            *sample = (float)(alpha * (inner - second));
            second = first, first = inner;
        }
    }
    return out;
}

// About half an octave around `hz`, and about a kilohertz.
static Sound band(Sound sound, double hz) { return resonated(sound, hz, sin(2 * M_PI * hz / sound.rate) / 3); }
static Sound narrow_band(Sound sound, double hz) { return resonated(sound, hz, 2 * M_PI * 1000 / sound.rate); }

// The seconds to fall 60 dB, from two stretches of the tail that are about 20 dB apart if it is `expected`.
static double decay_time(Sound sound, double expected) {
    double step = expected / 3;
    return 60 * step / (level_db(during(sound, 0.15, 0.15 + step)) - level_db(during(sound, 0.15 + step, 0.15 + 2 * step)));
}

// The share of samples that stand out of their 20 ms, against that of noise.
static double echo_density(Sound sound) {
    int above = 0, count = 0;
    for (int start = 0; start + 960 <= sound.frames; start += 960) {
        Sound part = channel(slice(sound, start, 960), 0);
        double rms = pow(10, level_db(part) / 20);
        for (int frame = 0; frame < 960; frame++, count++) above += fabs(part.samples[frame]) > rms;
    }
    return above / (0.3173 * count);
}

TEST(the_default_room_has_the_level_that_games_were_mixed_for) {
    OPEN_LOOPBACK();
    Sound heard = returned_by(slot_of(effect_of(AL_EFFECT_REVERB)), impulse(1, 64, RATE), 0, 2 * RATE);
    const double hz[] = {250, 1000, 4000}, levels[] = {-9.1, -9.3, -10.3};
    for (int i = 0; i < COUNT(hz); i++) {
        in_case("%g Hz", hz[i]);
        EXPECT_NEAR(energy_db(band(heard, hz[i])) - energy_db(band(impulse(1, RATE, RATE), hz[i])), levels[i], 1.5);
    }
}

TEST(the_standard_reverb_is_the_eax_one_with_fewer_parameters) {
    Room room = EFX_REVERB_PRESET_SEWERPIPE;
    Sound eax = response(room, 0.5);
    OPEN_LOOPBACK();
    ALuint effect = effect_of(AL_EFFECT_REVERB);
#undef SET
#define SET(name, field) alEffectf(effect, AL_REVERB_##name, room.fl##field)
    SET(DENSITY, Density), SET(DIFFUSION, Diffusion), SET(GAIN, Gain), SET(GAINHF, GainHF);
    SET(DECAY_TIME, DecayTime), SET(DECAY_HFRATIO, DecayHFRatio), SET(AIR_ABSORPTION_GAINHF, AirAbsorptionGainHF);
    SET(REFLECTIONS_GAIN, ReflectionsGain), SET(REFLECTIONS_DELAY, ReflectionsDelay);
    SET(LATE_REVERB_GAIN, LateReverbGain), SET(LATE_REVERB_DELAY, LateReverbDelay);
    EXPECT_BELOW(difference_db(returned_by(slot_of(effect), impulse(1, 64, RATE), 0, RATE / 2), eax), -80);
}

TEST(the_tail_lasts_the_decay_time_at_one_level_at_any_rate_and_density) {
    const int rates[] = {8000, 22050, 44100, 192000};
    for (int i = 0; i < 2 * COUNT(rates); i++) {
        Room room = plain_tail(i % 4 < 2 ? 1.2f : 3);
        room.flDensity = i % 2 ? 1 : 0.02f;
        in_case("%d Hz, %g s, density %g", rates[i / 2], room.flDecayTime, room.flDensity);
        Sound heard = response_at(rates[i / 2], room, 0, room.flDecayTime);
        ferral_only();
        heard = band(heard, 800);
        EXPECT_NEAR(decay_time(heard, room.flDecayTime) / room.flDecayTime, 1, 0.06);
        EXPECT_NEAR(energy_db(heard) - energy_db(band(impulse(1, RATE, heard.rate), 800)), -1.7, 0.8);
    }
}

// The seconds to fall 60 dB, from the times at which the energy that is still to come is 5 and 30 dB down.
static double fitted_decay_time(Sound sound) {
    double all = pow(10, energy_db(sound) / 10), left = all;
    int first = 0, last = 0;
    for (int i = 0; i < sound.frames * sound.channels; i++) {
        left -= (double)sound.samples[i] * sound.samples[i];
        if (left > all * pow(10, -0.5)) first = i;
        if (left > all * 1e-3) last = i;
    }
    return 60.0 / 25 * (last - first) / sound.channels / sound.rate;
}

TEST(the_smallest_and_deadest_rooms_last_their_decay_time) {
    const float times[] = {0.1f, 0.15f, 0.2f, 0.3f, 0.5f}, densities[] = {0, 0.02f, 0.3f, 1};
    for (int i = 0; i < COUNT(times) * COUNT(densities); i++) {
        Room room = plain_tail(times[i / 4]);
        room.flDensity = densities[i % 4];
        in_case("%g s, density %g", room.flDecayTime, room.flDensity);
        Sound heard = response(room, 0.1 + room.flDecayTime);
        ferral_only();
        EXPECT_NEAR(fitted_decay_time(band(heard, 2000)) / room.flDecayTime, 1, 0.15);
    }
}

// The times are those of OpenAL Soft at 48 kHz, at 8 and 14 kHz.
TEST(the_treble_dies_as_soon_as_games_were_tuned_for_at_any_rate) {
    const struct { Room room; double seconds[2]; } rooms[] = {
        {EFX_REVERB_PRESET_GENERIC, {0.93, 0.66}},             {EFX_REVERB_PRESET_CAVE, {2.55, 1.25}},
        {EFX_REVERB_PRESET_BATHROOM, {0.51, 0.34}},            {EFX_REVERB_PRESET_CITY_ABANDONED, {1.92, 0.9}},
        {EFX_REVERB_PRESET_FACTORY_LONGPASSAGE, {1.2, 0.67}}, {EFX_REVERB_PRESET_DRUGGED, {3.56, 1.3}},
    };
    const int rates[] = {48000, 44100, 96000, 192000};
    for (int i = 0; i < COUNT(rooms) * COUNT(rates); i++) {
        int k = i % COUNT(rooms), rate = rates[i / COUNT(rooms)];
        Sound heard = response_at(rate, rooms[k].room, 0, 0.2 + rooms[k].seconds[0]);
        if (rate > 48000) ferral_only();
        for (int top = 0; top < 2; top++) {
            in_case("room %d at %d Hz, %s", k, rate, top ? "14 kHz" : "8 kHz");
            EXPECT_NEAR(fitted_decay_time(narrow_band(heard, top ? 14000 : 8000)) / rooms[k].seconds[top], 1, 0.25);
        }
    }
}

// In the tail of a coloured reverb some frequencies are loud all the way through. The mean spectrum of four stretches
// of noise varies by 2.3 dB.
TEST(the_tail_is_no_more_coloured_than_noise) {
    enum { STRETCH = 16384, FREQUENCIES = 150 };
    for (int azimuth = 0; azimuth < 360; azimuth += 120) {
        in_case("azimuth %d", azimuth);
        Sound heard = response_at(RATE, plain_tail(20), azimuth, 1.6);
        ferral_only();
        double sum = 0, squares = 0;
        for (int i = 0; i < FREQUENCIES; i++) {
            double power = 0;
            for (int k = 0; k < 4; k++) power += pow(10, tone_db(slice(heard, 6000 + k * STRETCH, STRETCH), 300 + 11.3 * i) / 10);
            sum += 10 * log10(power), squares += pow(10 * log10(power), 2);
        }
        EXPECT_BELOW(sqrt(squares / FREQUENCIES - pow(sum / FREQUENCIES, 2)), 2.9);
    }
}

TEST(the_highs_and_the_lows_decay_at_their_own_rates) {
    Room room = plain_tail(3);
    room.flDecayHFRatio = 0.5f, room.flDecayLFRatio = 0.5f, room.flHFReference = 8000, room.flLFReference = 400;
    Sound dull = response(room, 2.3);
    EXPECT_NEAR(decay_time(band(dull, 8000), 1.5), 1.4, 0.2);
    EXPECT_NEAR(decay_time(band(dull, 2000), 3), 2.9, 0.25);
    EXPECT_BETWEEN(decay_time(band(dull, 120), 1.5), 0.9, 1.9);
    room.flDecayHFRatio = room.flDecayLFRatio = 1.6f, room.flHFReference = 5000;
    Sound bright = response(room, 3.5);
    ferral_only();
    EXPECT_BETWEEN(decay_time(band(bright, 8000), 4.8), 3.2, 4);
    EXPECT_BETWEEN(decay_time(band(bright, 120), 4.8), 4, 6.5);
}

TEST(the_air_limits_the_decay_of_the_highs_if_asked) {
    Room room = plain_tail(4);
    room.flAirAbsorptionGainHF = 0.99f;
    EXPECT_ABOVE(decay_time(band(response(room, 3), 5000), 4), 3);
    room.iDecayHFLimit = 1;
    // 0.087 dB a metre is 60 dB in two seconds.
    EXPECT_NEAR(decay_time(band(response(room, 1.6), 5000), 2), 2.1, 0.25);
}

TEST(the_gains_scale_the_whole_and_the_two_ends_of_the_spectrum) {
    Room room = plain_tail(1);
    Sound plain = response(room, 0.5);
    room.flGain = 0.5f, room.flLateReverbGain = 4, room.flGainHF = 0.5f, room.flGainLF = 0.5f, room.flLFReference = 150;
    Sound shaped = response(room, 0.5);
    const double hz[] = {150, 1000, 5000}, changes[] = {0, 6, 0};
    for (int i = 0; i < COUNT(hz); i++) {
        in_case("%g Hz", hz[i]);
        EXPECT_NEAR(level_db(band(shaped, hz[i])) - level_db(band(plain, hz[i])), changes[i], 1);
    }
}

TEST(reflections_and_tail_wait_for_their_delays) {
    Room rooms[] = {plain_reflections(), plain_tail(1)};
    for (int i = 0; i < COUNT(rooms); i++) {
        rooms[i].flReflectionsDelay = 0.3f, rooms[i].flLateReverbDelay = 0.1f;
        in_case(i ? "tail" : "reflections");
        EXPECT_BETWEEN(onset(response(rooms[i], 0.6), 1e-4) / (double)RATE - (i ? 0.4 : 0.3), 0, 0.005);
    }
}

TEST(reflections_keep_the_side_of_the_source_and_the_tail_surrounds) {
    EXPECT_BETWEEN(right_over_left_db(response_at(RATE, plain_reflections(), 90, 0.3)), 2, 9);
    EXPECT_BETWEEN(right_over_left_db(response_at(RATE, plain_reflections(), -90, 0.3)), -9, -2);
    Sound tail = during(response_at(RATE, plain_tail(2), 90, 1), 0.15, 1);
    EXPECT_NEAR(right_over_left_db(tail), 0, 0.5);
    // The two sides of a diffuse field on a stereo pair have a correlation of a half.
    EXPECT_NEAR(difference_db(channel(tail, 0), channel(tail, 1)), 0, 1);
}

TEST(a_pan_vector_pulls_its_own_part_toward_its_direction) {
    Room early = plain_reflections(), late = plain_tail(1);
    early.flReflectionsPan[0] = late.flReflectionsPan[0] = 0.4f;
    early.flLateReverbPan[0] = late.flLateReverbPan[0] = -5;
    EXPECT_NEAR(right_over_left_db(response(early, 0.3)), 6.2, 1.5);
    EXPECT_BELOW(right_over_left_db(response(late, 0.3)), -40);
    // The vector is left-handed: +z is ahead, where a stereo pair is 3.4 dB louder than behind.
    late.flLateReverbPan[0] = 0, late.flLateReverbPan[2] = 1;
    double ahead = level_db(response(late, 0.3));
    late.flLateReverbPan[2] = -1;
    EXPECT_NEAR(ahead - level_db(response(late, 0.3)), 3.4, 0.1);
}

TEST(diffusion_turns_distinct_echoes_into_a_dense_tail) {
    Room room = plain_tail(2);
    EXPECT_ABOVE(echo_density(during(response(room, 0.6), 0.2, 0.6)), 0.85);
    room.flDiffusion = 0;
    EXPECT_BELOW(echo_density(during(response(room, 0.6), 0.2, 0.6)), 0.15);
}

TEST(echo_depth_adds_repeats_at_the_echo_time_that_diffusion_washes_out) {
    Room room = plain_tail(4);
    room.flReflectionsDelay = room.flLateReverbDelay = 0, room.flEchoTime = 0.2f, room.flDensity = 0.3f;
    const struct { float depth, diffusion; double low, high; } cases[][2] = {
        {{0, 1, -1, 3}, {0, 1, -1, 3}}, {{1, 1, 4.5, 12}, {1, 1, 0, 3}}, {{1, 0, 4.5, 12}, {1, 0, 4.5, INFINITY}},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        room.flEchoDepth = cases[i][0].depth, room.flDiffusion = cases[i][0].diffusion;
        Sound heard = response(room, 1.8);
        ferral_only();
        for (int later = 0; later < 2; later++) {
            double at = later ? 1.6 : 0.2;
            in_case("depth %g, diffusion %g, at %g s", room.flEchoDepth, room.flDiffusion, at);
            double prominence = level_db(during(heard, at, at + 0.06)) - level_db(during(heard, at + 0.1, at + 0.16));
            EXPECT_BETWEEN(prominence, cases[i][later].low, cases[i][later].high);
        }
    }
}

// What is not the tone, in the reverb of a steady tone.
static double spread_db(Room room) {
    OPEN_LOOPBACK();
    Sound heard = returned_by(slot_of(effect_for(room)), tone(1000, 0.2, 4 * RATE, RATE), 0, 3 * RATE);
    return thd_n_db(during(heard, 2, 3), 1000);
}

TEST(modulation_bends_the_pitch_of_the_tail) {
    Room room = plain_tail(1.5f);
    EXPECT_BELOW(spread_db(room), -50);
    room.flModulationDepth = 0.02f;
    double slight = spread_db(room);
    EXPECT_BETWEEN(slight, -40, -5);
    room.flModulationDepth = 1;
    EXPECT_ABOVE(spread_db(room), slight + 6);
}

static const Room TOUR[] = {
    EFX_REVERB_PRESET_HANGAR,     EFX_REVERB_PRESET_BATHROOM,   EFX_REVERB_PRESET_MOUNTAINS, EFX_REVERB_PRESET_PSYCHOTIC,
    EFX_REVERB_PRESET_PADDEDCELL, EFX_REVERB_PRESET_CASTLE_HALL, EFX_REVERB_PRESET_CHAPEL,    EFX_REVERB_PRESET_PIPE_SMALL,
};

TEST(changing_rooms_does_not_click) {
    const int stays[] = {800, 9001};
    for (int i = 0; i < COUNT(stays); i++) {
        OPEN_LOOPBACK();
        ferral_only();
        ALuint effect = effect_for(GENERIC), slot = slot_of(effect);
        alSourcei(play_into(slot, tone(200, 0.25, RATE, RATE), 30), AL_LOOPING, AL_TRUE);
        render(4 * RATE);
        Sound heard = render(1000);
        for (int step = 0; step < 3 * COUNT(TOUR); step++) {
            furnish(effect, TOUR[step % COUNT(TOUR)]);
            load(slot, effect);
            heard = join(heard, render(stays[i]));
        }
        in_case("%d frames in each", stays[i]);
        EXPECT_BELOW(click_db(heard) - db(peak(heard)), -70);
    }
}

TEST(entering_a_room_with_an_echo_does_not_click) {
    const Room rooms[] = {EFX_REVERB_PRESET_CITY,  EFX_REVERB_PRESET_QUARRY,  EFX_REVERB_PRESET_ROOM,
                          EFX_REVERB_PRESET_ALLEY, EFX_REVERB_PRESET_GENERIC, EFX_REVERB_PRESET_FOREST};
    for (int i = 0; i < COUNT(rooms); i += 2) {
        in_case("pair %d", i / 2);
        OPEN_LOOPBACK();
        ferral_only();
        ALuint effect = effect_for(rooms[i]), slot = slot_of(effect);
        alSourcei(play_into(slot, tone(200, 0.25, RATE, RATE), 30), AL_LOOPING, AL_TRUE);
        render(2 * RATE + 30);
        furnish(effect, rooms[i + 1]);
        load(slot, effect);
        Sound heard = render(RATE / 2);
        EXPECT_BELOW(click_db(heard) - db(peak(heard)), -70);
    }
}

TEST(a_tail_keeps_its_pitch_and_its_level_while_the_room_changes_every_frame) {
    Sound heard[2];
    for (int moving = 0; moving < 2; moving++) {
        OPEN_LOOPBACK();
        ferral_only();
        Room room = plain_tail(5);
        ALuint effect = effect_for(room), slot = slot_of(effect);
        play_into(slot, band(noise(0.5, RATE / 2, 1, RATE), 1000), 0);
        heard[moving] = render(RATE);
        for (int frame = 1; frame <= 60; frame++) {
            if (moving) room.flDensity = 1 - frame / 80.0f, room.flReflectionsDelay = frame / 600.0f;
            furnish(effect, room);
            load(slot, effect);
            heard[moving] = render(RATE / 60);
        }
        heard[moving] = render(RATE / 2);
    }
    // Had the lines slid to their new lengths, the sound would have risen by a third.
    for (double hz = 800; hz < 1300; hz *= 1.25) {
        in_case("%g Hz", hz);
        EXPECT_NEAR(level_db(band(heard[1], hz)) - level_db(band(heard[0], hz)), -1, 2);
    }
}

TEST(the_sound_does_not_depend_on_the_blocks) {
    Room room = EFX_REVERB_PRESET_DIZZY;
    Sound sound = noise(0.3, 4000, 1, RATE), heard[2];
    for (int cut = 0; cut < 2; cut++) {
        OPEN_LOOPBACK();
        ferral_only();
        play_into(slot_of(effect_for(room)), sound, 50);
        heard[cut] = render_in_blocks(RATE, cut ? 37 : 4096);
    }
    EXPECT_BELOW(difference_db(heard[1], heard[0]), -80);
}

TEST(a_long_tail_ends_in_true_silence_and_the_next_sound_starts_afresh) {
    OPEN_LOOPBACK();
    ferral_only();
    Room room = EFX_REVERB_PRESET_QUARRY;
    ALuint slot = slot_of(effect_for(room));
    Sound first = returned_by(slot, impulse(1, 64, RATE), 0, RATE);
    render(4 * RATE);
    EXPECT_EQ(peak(render(1000)), 0);
    EXPECT_BELOW(difference_db(returned_by(slot, impulse(1, 64, RATE), 0, RATE), first), -80);
}
