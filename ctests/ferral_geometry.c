// AL_FERRAL_geometry, heard as first-order B-format on a loopback device.
#include "efx.h"
#include "level.h"

static void open_field(void) {
    OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, ALC_BFORMAT3D_SOFT, ALC_AMBISONIC_ORDER_SOFT, 1, ALC_AMBISONIC_LAYOUT_SOFT,
                  ALC_ACN_SOFT, ALC_AMBISONIC_SCALING_SOFT, ALC_SN3D_SOFT);
    stand_here();
}

// Of one band of the chord, in degrees clockwise from ahead.
static double azimuth_of(Sound field, int band) {
    double parts[4][2] = {{0}};
    for (int i = 0; i < 4 * field.frames; i++) {
        double phase = 2 * M_PI * BANDS[band] * (i / 4) / RATE;
        parts[i % 4][0] += field.samples[i] * cos(phase);
        parts[i % 4][1] += field.samples[i] * sin(phase);
    }
    double left = parts[0][0] * parts[1][0] + parts[0][1] * parts[1][1];
    double front = parts[0][0] * parts[3][0] + parts[0][1] * parts[3][1];
    return atan2(-left, front) * 180 / M_PI;
}

static Sound after(double seconds) {
    render((int)(seconds * RATE));
    return render(RATE / 50);
}

static void expect_round_the_jamb(Sound field) {
    for (int band = 0; band < 3; band++) {
        in_case("%g Hz", BANDS[band]);
        EXPECT_NEAR(band_gain(field, band), round_a_corner(PATH_LENGTH - 6, band), 1);
        EXPECT_NEAR(azimuth_of(field, band), 45, 1);
    }
}

TEST(a_hidden_sound_comes_from_the_doorway_by_maekawas_curve) {
    open_field();
    MESH_OF(TWO_ROOMS, OPAQUE_WALL);
    ALuint source = chord_at(BEHIND);
    Sound field = settled();
    expect_round_the_jamb(field);

    ALfloat gains[3], position[3], path[32][3];
    alGetSourcefv(source, AL_HEARD_GAIN_FERRAL, gains);
    for (int band = 0; band < 3; band++) EXPECT_NEAR(db(gains[band]), band_gain(field, band), 1);
    alGetSourcefv(source, AL_HEARD_POSITION_FERRAL, position);
    EXPECT_NEAR(position[0], HERE[0] + PATH_LENGTH / sqrt(2), 0.05);
    EXPECT_NEAR(position[2], HERE[2] - PATH_LENGTH / sqrt(2), 0.05);
    EXPECT_EQ(alGetSourcePathFERRAL(source, 0, NULL), 4);
    EXPECT_EQ(alGetSourcePathFERRAL(source, 32, *path), 4);
    EXPECT_BELOW(hypot(path[1][0], path[1][2]), 0.01);
    EXPECT_NEAR(path[3][2], BEHIND[2], 1e-4);

    alSourcef(source, AL_ROLLOFF_FACTOR, 1);
    EXPECT_NEAR(band_gain(settled(), 1) - band_gain(field, 1), -db(PATH_LENGTH), 0.05);
    alSourceStop(source);
    EXPECT_EQ(alGetSourcePathFERRAL(source, 32, *path), 0);
}

TEST(a_wall_passes_each_band_by_its_transmission) {
    const ALfloat materials[][3] = {
        {0.5f, 0.25f, 0.125f}, {0.3f, 0.06f, 0.01f}, {0.9f, 0.8f, 0.2f}, {0.2f, 0.1f, 0.1f}, {0.1f, 0.2f, 0.4f}, {1, 1, 1},
    };
    open_field();
    ALuint cell = MESH_OF(((ALfloat[]){SHELL(-4, -2, 0, 3, -4, -2)}), OPAQUE_WALL);
    chord_at(BEHIND);
    EXPECT_EQ(peak(settled()), 0);
    for (int i = 0; i < COUNT(materials); i++) {
        alMeshfvFERRAL(cell, AL_TRANSMISSION_FERRAL, materials[i]);
        Sound field = after(0.2);
        for (int band = 0; band < 3; band++) {
            in_case("material %d at %g Hz", i, BANDS[band]);
            EXPECT_NEAR(band_gain(field, band), db(materials[i][band]), 1);
            EXPECT_NEAR(azimuth_of(field, band), 0, 0.1);
        }
    }
}

TEST(the_bass_comes_through_the_wall_and_the_treble_round_it) {
    open_field();
    MESH_OF(TWO_ROOMS, ((ALfloat[]){0.6f, 0.08f, 0.005f}));
    chord_at(BEHIND);
    Sound field = settled();
    EXPECT_BETWEEN(azimuth_of(field, 0), 0, 12);
    EXPECT_BETWEEN(azimuth_of(field, 2), 39, 51);
}

TEST(triangles_sound_as_the_boxes_do_indexed_or_not) {
    const ALfloat quad[] = {-50, -50, 0, 0, -50, 0, 0, 50, 0, -50, 50, 0};
    const ALfloat pair[] = {-50, -50, 0, 0, -50, 0, 0, 50, 0, -50, -50, 0, -50, 50, 0, 0, 50, 0};
    open_field();
    ALuint mesh = MESH_OF(((ALfloat[]){BOX(-50, 0, -50, 50, 0, 0)}), OPAQUE_WALL);
    chord_at(BEHIND);
    Sound by_box = settled();
    EXPECT_NEAR(band_gain(by_box, 0), round_a_corner(2 * hypot(3, 3) - 6, 0), 1);
    alMeshTrianglesFERRAL(mesh, quad, 4, (ALuint[]){0, 1, 2, 0, 3, 2}, 2);
    EXPECT_NEAR(level_db(settled()), level_db(by_box), 0.05);
    alMeshTrianglesFERRAL(mesh, pair, 6, NULL, 2);
    EXPECT_NEAR(level_db(settled()), level_db(by_box), 0.05);
    alMeshTrianglesFERRAL(mesh, NULL, 0, NULL, 0);
    EXPECT_NEAR(band_gain(after(0.2), 2), 0, 0.01);
}

static Sound heard_with(bool has_level, const ALfloat *position, ALenum flag, ALint value) {
    open_field();
    if (has_level) MESH_OF(TWO_ROOMS, OPAQUE_WALL);
    if (flag) alListenerf(AL_ROOM_GAIN_FERRAL, 1);
    ALuint source = chord_at(position);
    if (flag) alSourcei(source, flag, value);
    return render(RATE / 4);
}

TEST(a_source_in_view_or_left_out_sounds_exactly_as_with_no_level) {
    const ALint ways[][2] = {{AL_USE_GEOMETRY_FERRAL, 0}, {AL_SOURCE_RELATIVE, 1}, {AL_SOURCE_SPATIALIZE_SOFT, 0}};
    for (int i = 0; i < COUNT(ways); i++) {
        in_case("way %d", i);
        Sound plain = heard_with(false, BEHIND, ways[i][0], ways[i][1]);
        EXPECT_BELOW(difference_db(heard_with(true, BEHIND, ways[i][0], ways[i][1]), plain), -300);
    }
    const ALfloat in_view[] = {2, 1, 4};
    Sound plain = heard_with(false, in_view, 0, 0);
    EXPECT_BELOW(difference_db(heard_with(true, in_view, 0, 0), plain), -300);
}

TEST(a_level_comes_and_goes_under_a_playing_sound_with_no_click) {
    open_field();
    ALuint source = looping(buffer_of(tone(200, 0.5, RATE, RATE)));
    alSourcefv(source, AL_POSITION, BEHIND);
    alSourcef(source, AL_ROLLOFF_FACTOR, 0);
    Sound all = settled();
    double full = tone_db(all, 200);
    ALuint mesh = MESH_OF(TWO_ROOMS, ((ALfloat[]){0.1f, 0.03f, 0.01f}));
    for (int step = 0; step < 4; step++) {
        in_case("step %d", step);
        if (step == 1 || step == 2) alSourcei(source, AL_USE_GEOMETRY_FERRAL, step == 2);
        if (step == 3) alDeleteMeshesFERRAL(1, &mesh);
        all = join(all, render(RATE / 10));
        Sound end = render(RATE / 10);
        EXPECT_NEAR(tone_db(end, 200) - full, step % 2 ? 0 : -14, step % 2 ? 0.01 : 3);
        all = join(all, end);
    }
    EXPECT_BELOW(click_db(all), -60);
}

TEST(a_new_sound_is_right_from_its_first_sample) {
    open_field();
    MESH_OF(TWO_ROOMS, OPAQUE_WALL);
    ALuint source = chord_at(BEHIND);
    Sound first = render(RATE / 50);
    expect_round_the_jamb(first);
    EXPECT_BELOW(db(peak(first) / peak(settled())), 1.5);
    alSourceStop(source);
    settled();
    alFireAndForgetFERRAL((ALuint)source_int(source, AL_BUFFER), source, NULL, 1, 1);
    EXPECT_BELOW(difference_db(render(RATE / 50), first), -60);
}

TEST(a_door_is_heard_to_shut_and_open_within_150_ms) {
    open_field();
    MESH_OF(TWO_ROOMS, OPAQUE_WALL);
    ALuint door = MESH_OF(DOOR, OPAQUE_WALL);
    chord_at(BEHIND);
    EXPECT_EQ(peak(settled()), 0);
    // One long render is traced as it goes.
    shift_mesh(door, 1.2f, 0, 0);
    expect_round_the_jamb(after(0.13));
    double open = level_db(settled());

    alDeferUpdatesSOFT();
    shift_mesh(door, 0, 0, 0);
    EXPECT_NEAR(level_db(settled()), open, 0.01);
    alProcessUpdatesSOFT();
    EXPECT_BELOW(level_db(after(0.13)), open - 20);
    EXPECT_EQ(peak(after(0.3)), 0);
    alDeleteMeshesFERRAL(1, &door);
    expect_round_the_jamb(after(0.13));
}

// From plain view through the doorway into the shadow, at 1.5 m/s.
static Sound walk(void) {
    Sound all = silence(4 * RATE, 4, RATE);
    for (int frame = 0; frame < all.frames; frame += RATE / 50) {
        alListener3f(AL_POSITION, 3.9f - 1.5f * (float)frame / RATE, 1.5f, 4);
        memcpy(all.samples + 4 * frame, render(RATE / 50).samples, sizeof(float) * 4 * RATE / 50);
    }
    return all;
}

TEST(nothing_jumps_on_a_walk_into_the_shadow) {
    open_field();
    MESH_OF(TWO_ROOMS, ((ALfloat[]){0.3f, 0.1f, 0.03f}));
    chord_at((ALfloat[]){-1.5f, 1.5f, -3});
    Sound all = walk(), last = slice(all, 0, RATE / 50);
    EXPECT_NEAR(band_gain(last, 2), 0, 0.01);
    for (int frame = 0; frame < all.frames; frame += RATE / 50) {
        Sound next = slice(all, frame, RATE / 50);
        for (int band = 0; band < 3; band++) {
            in_case("%g Hz at frame %d", BANDS[band], frame);
            EXPECT_NEAR(band_gain(next, band), band_gain(last, band), 1);
            EXPECT_NEAR(azimuth_of(next, band), azimuth_of(last, band), 2);
        }
        last = next;
    }
    EXPECT_BELOW(band_gain(last, 2), -15);
}

TEST(the_same_calls_give_the_same_samples) {
    Sound takes[2];
    for (int take = 0; take < 2; take++) {
        open_field();
        alListenerf(AL_ROOM_GAIN_FERRAL, 1);
        MESH_OF(TWO_ROOMS, ((ALfloat[]){0.3f, 0.1f, 0.03f}));
        for (int i = 0; i < 8; i++) chord_at((ALfloat[]){(float)i - 4.5f, 1, -2});
        takes[take] = walk();
    }
    EXPECT_BELOW(difference_db(takes[0], takes[1]), -300);
}

// What the room adds to an impulse 1 m away, as its first channel.
static Sound filtered_reverb_at(const ALfloat *position, double seconds, ALuint filter) {
    Sound takes[2];
    for (int wet = 0; wet < 2; wet++) {
        alListenerf(AL_ROOM_GAIN_FERRAL, (float)wet);
        ALuint source = source_of(buffer_of(join(silence(RATE / 4, 1, RATE), impulse(1, 100, RATE))));
        alSourcefv(source, AL_POSITION, position);
        alSourcei(source, AL_DIRECT_FILTER, (ALint)filter);
        alSourcePlay(source);
        render(RATE / 4);
        takes[wet] = channel(render((int)(seconds * RATE)), 0);
    }
    for (int i = 0; i < takes[1].frames; i++) takes[1].samples[i] -= takes[0].samples[i];
    return takes[1];
}

static Sound reverb_at(const ALfloat *position, double seconds) { return filtered_reverb_at(position, seconds, 0); }

// The energy round one band, in dB against that of an impulse of 1.
static double band_energy(Sound sound, int band) {
    double energy = 0;
    for (int step = -20; step <= 20; step++) {
        double turn = 2 * M_PI * BANDS[band] * (1 + 0.008 * step) / RATE, real = 0, imaginary = 0;
        for (int i = 0; i < sound.frames; i++) {
            real += sound.samples[i] * cos(turn * i);
            imaginary += sound.samples[i] * sin(turn * i);
        }
        energy += (real * real + imaginary * imaginary) / 41;
    }
    return db(sqrt(energy));
}

static const ALfloat HALL[] = {SHELL(-9, 3, 0, 5, -2, 7)}, BESIDE[] = {-2, 1.5f, 3};

TEST(a_room_rings_for_eyrings_time_at_the_level_of_a_diffuse_field) {
    const ALfloat absorption[] = {0.12f, 0.16f, 0.22f};
    const double volume = 12 * 5 * 9, surface = 2 * (12 * 5 + 5 * 9 + 9 * 12);
    open_field();
    alMeshfvFERRAL(MESH_OF(HALL, OPAQUE_WALL), AL_ABSORPTION_FERRAL, absorption);
    Sound tail = reverb_at(BESIDE, 1.2);
    ALfloat told[3];
    alGetListenerfv(AL_ROOM_DECAY_FERRAL, told);
    for (int band = 0; band < 3; band++) {
        in_case("%g Hz", BANDS[band]);
        double eyring = 0.161 * volume / (-surface * log(1 - absorption[band]));
        EXPECT_BETWEEN(told[band] / eyring, 0.85, 1.07);
        double fall = band_energy(slice(tail, RATE / 10, RATE / 2), band) - band_energy(slice(tail, 6 * RATE / 10, RATE / 2), band);
        EXPECT_NEAR(30 / fall / told[band], 1, 0.2);
        EXPECT_NEAR(band_energy(tail, band), 10 * log10(16 * M_PI * (1 - absorption[band]) / (surface * absorption[band])), 3);
    }
}

TEST(the_reverb_goes_with_the_roof_and_takes_no_slot) {
    open_field();
    ALuint hall = MESH_OF(HALL, OPAQUE_WALL);
    double closed = level_db(reverb_at(BESIDE, 1.5));
    for (ALuint name = 1; name < 4; name++) EXPECT(!alIsAuxiliaryEffectSlot(name));
    alMeshBoxesFERRAL(hall, HALL, 5);
    EXPECT_BETWEEN(level_db(reverb_at(BESIDE, 1.5)) - closed, -15, -4);
    alMeshBoxesFERRAL(hall, HALL, 1);
    EXPECT_BELOW(level_db(reverb_at(BESIDE, 0.5)), -200);
}

TEST(a_source_feeds_the_reverb_as_strongly_as_it_reaches_the_room) {
    open_field();
    MESH_OF(TWO_ROOMS, OPAQUE_WALL);
    double near = level_db(reverb_at(BESIDE, 1));
    EXPECT_NEAR(level_db(reverb_at((ALfloat[]){2, 1.5f, 5}, 1)), near, 1);
    // The door's 2.1 square metres are 12 dB less than the absorption of the room behind it.
    EXPECT_NEAR(band_energy(reverb_at(BEHIND, 1), 1) - band_energy(reverb_at(BESIDE, 1), 1), -12, 3);
    MESH_OF(DOOR, OPAQUE_WALL);
    EXPECT_BELOW(level_db(reverb_at(BEHIND, 1)) - near, -80);
}

// The treble against the bass, in dB.
static double tilt(Sound sound) { return band_energy(sound, 2) - band_energy(sound, 0); }

TEST(a_source_behind_a_screen_still_fills_the_room) {
    const ALfloat screen[] = {BOX(-1.1f, -1, 0, 2.5f, 2, 4)}, beyond[] = {0, 1.5f, 3};
    open_field();
    MESH_OF(HALL, OPAQUE_WALL);
    Sound in_view = reverb_at(beyond, 1);
    MESH_OF(screen, OPAQUE_WALL);
    Sound hidden = reverb_at(beyond, 1);
    EXPECT_BETWEEN(band_energy(hidden, 1) - band_energy(in_view, 1), -3, 1);
    EXPECT_NEAR(tilt(hidden), tilt(in_view), 1);
}

TEST(the_reverb_hears_a_sources_own_filter_and_the_tone_of_a_wall) {
    const ALfloat screen[] = {BOX(-1.1f, -1, 0, 2.5f, 2, 4)}, beyond[] = {0, 1.5f, 3}, outside[] = {0, 1.5f, 30};
    const ALfloat thin_wall[] = {0.3f, 0.1f, 0.03f};
    ALuint filter;
    open_field();
    alGenFilters(1, &filter);
    alFilteri(filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    alFilterf(filter, AL_LOWPASS_GAINHF, 0.1f);
    MESH_OF(HALL, thin_wall);
    Sound plain = reverb_at(beyond, 1), in_view = filtered_reverb_at(beyond, 1, filter), through = reverb_at(outside, 1);
    MESH_OF(screen, OPAQUE_WALL);
    Sound hidden = filtered_reverb_at(beyond, 1, filter);
    EXPECT_BETWEEN(tilt(in_view) - tilt(plain), -20, -12);
    EXPECT_NEAR(tilt(hidden), tilt(in_view), 1);
    EXPECT_NEAR(tilt(through) - tilt(plain), -20, 2);
}

TEST(the_reverb_follows_a_change_of_rate) {
    OPEN_LOOPBACK();
    alListenerfv(AL_POSITION, HERE);
    MESH_OF(HALL, OPAQUE_WALL);
    double falls[2];
    for (int i = 0; i < 2; i++) {
        int rate = i ? 24000 : RATE;
        alcResetDeviceSOFT(device, (ALCint[]){ALC_FREQUENCY, rate, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
                                              ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, 0});
        alSourcefv(playing(buffer_of(noise(0.5, 800, 1, 8000))), AL_POSITION, BESIDE);
        render(rate / 5);
        double early = level_db(render(rate / 2));
        falls[i] = early - level_db(render(rate / 2));
    }
    EXPECT_BETWEEN(falls[0], 15, 30);
    EXPECT_NEAR(falls[1], falls[0], 2);
}

TEST(a_sources_own_filter_cone_group_and_send_apply_on_top) {
    open_field();
    MESH_OF(TWO_ROOMS, OPAQUE_WALL);
    ALuint source = chord_at(BEHIND), group, filter;
    Sound before = settled();
    alGenGroupsFERRAL(1, &group);
    alGroupfFERRAL(group, AL_GAIN, 0.5f);
    alSourcei(source, AL_GROUP_FERRAL, (ALint)group);
    alGenFilters(1, &filter);
    alFilteri(filter, AL_FILTER_TYPE, AL_FILTER_HIGHPASS);
    alFilterf(filter, AL_HIGHPASS_GAINLF, 0.25f);
    alSourcei(source, AL_DIRECT_FILTER, (ALint)filter);
    Sound filtered = settled();
    EXPECT_NEAR(band_gain(filtered, 0) - band_gain(before, 0), db(0.5 * 0.25), 0.2);
    EXPECT_NEAR(band_gain(filtered, 2) - band_gain(before, 2), db(0.5), 0.2);

    // The cone is measured toward the doorway, not toward the listener.
    alSourcef(source, AL_CONE_INNER_ANGLE, 20);
    alSourcef(source, AL_CONE_OUTER_ANGLE, 40);
    alSource3f(source, AL_DIRECTION, 1, 0, 1);
    EXPECT_NEAR(level_db(settled()), level_db(filtered), 0.01);
    alSource3f(source, AL_DIRECTION, 0, 0, 1);
    EXPECT_EQ(peak(settled()), 0);

    // An equalizer with its defaults returns what it is sent.
    ALuint effect, slot;
    alSource3f(source, AL_DIRECTION, 0, 0, 0);
    alGroupfFERRAL(group, AL_GAIN, 1);
    alGenEffects(1, &effect);
    alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_EQUALIZER);
    alGenAuxiliaryEffectSlots(1, &slot);
    alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, (ALint)effect);
    wet(source, slot);
    expect_round_the_jamb(settled());
}

TEST(a_budget_ranks_by_what_is_heard) {
    open_field();
    alVoiceBudgetFERRAL(1);
    ALuint hidden = chord_at(BEHIND), quiet = chord_at(BESIDE);
    alSourcef(quiet, AL_GAIN, 0.3f);
    settled();
    EXPECT(source_int(quiet, AL_VIRTUAL_FERRAL) && !source_int(hidden, AL_VIRTUAL_FERRAL));
    MESH_OF(TWO_ROOMS, OPAQUE_WALL);
    EXPECT_NEAR(band_gain(settled(), 1), db(0.3), 0.1);
    EXPECT(!source_int(quiet, AL_VIRTUAL_FERRAL) && source_int(hidden, AL_VIRTUAL_FERRAL));
}

TEST(every_output_hears_it_as_a_source_in_the_doorways_direction) {
    const ALCint outputs[][2] = {{ALC_STEREO_SOFT, 0}, {ALC_STEREO_SOFT, 1}, {ALC_MONO_SOFT, 0}, {ALC_7POINT1_SOFT, 0}};
    for (int i = 0; i < 2 * COUNT(outputs); i++) {
        OPEN_LOOPBACK(ALC_FORMAT_CHANNELS_SOFT, outputs[i / 2][0], ALC_HRTF_SOFT, outputs[i / 2][1]);
        stand_here();
        ALuint source = looping(buffer_of(i % 2 ? in_channel(tone(1000, 0.5, RATE, RATE), 1, 2) : tone(1000, 0.5, RATE, RATE)));
        alSourcei(source, AL_SOURCE_SPATIALIZE_SOFT, AL_TRUE);
        alSource3f(source, AL_POSITION, HERE[0] + (float)(PATH_LENGTH / sqrt(2)), 1.5f, HERE[2] - (float)(PATH_LENGTH / sqrt(2)));
        Sound plain = settled();
        MESH_OF(TWO_ROOMS, OPAQUE_WALL);
        alSourcefv(source, AL_POSITION, BEHIND);
        Sound hidden = settled();
        for (int c = 0; c < plain.channels; c++) {
            in_case("output %d, %d channels of data, channel %d", i / 2, 1 + i % 2, c);
            double wanted = level_db(channel(plain, c));
            if (wanted > -45) EXPECT_NEAR(level_db(channel(hidden, c)) - wanted, round_a_corner(PATH_LENGTH - 6, 1), 1);
        }
    }
}

TEST(lengths_are_in_the_games_units) {
    open_field();
    ALuint mesh = MESH_OF(TWO_ROOMS, OPAQUE_WALL);
    alMeshfvFERRAL(mesh, AL_TRANSFORM_FERRAL, (ALfloat[]){40, 0, 0, 0, 0, 40, 0, 0, 0, 0, 40, 0, 0, 0, 0, 1});
    alListener3f(AL_POSITION, 40 * HERE[0], 40 * HERE[1], 40 * HERE[2]);
    chord_at((ALfloat[]){40 * BEHIND[0], 40 * BEHIND[1], 40 * BEHIND[2]});
    settled();
    alListenerf(AL_METERS_PER_UNIT, 0.025f);
    expect_round_the_jamb(after(0.2));
}

TEST(meshes_belong_to_their_context) {
    open_field();
    ALuint mesh = MESH_OF(TWO_ROOMS, OPAQUE_WALL);
    alcMakeContextCurrent(alcCreateContext(device, NULL));
    EXPECT(!alIsMeshFERRAL(mesh));
    stand_here();
    chord_at(BEHIND);
    EXPECT_NEAR(band_gain(settled(), 2), 0, 0.01);
    ALCcontext *other = alcGetCurrentContext();
    alcMakeContextCurrent(context);
    alcDestroyContext(other);
}

TEST(a_mesh_starts_as_plaster_and_keeps_what_it_is_given) {
    open_field();
    ALuint mesh;
    ALfloat values[16], plaster[2][3] = {AL_PLASTER_ABSORPTION_FERRAL, AL_PLASTER_TRANSMISSION_FERRAL};
    alGenMeshesFERRAL(1, &mesh);
    for (int i = 0; i < 2; i++) {
        alGetMeshfvFERRAL(mesh, i ? AL_TRANSMISSION_FERRAL : AL_ABSORPTION_FERRAL, values);
        EXPECT(!memcmp(values, plaster[i], sizeof plaster[i]));
    }
    shift_mesh(mesh, 1, 2, 3);
    alGetMeshfvFERRAL(mesh, AL_TRANSFORM_FERRAL, values);
    EXPECT(values[0] == 1 && values[13] == 2 && values[15] == 1);
    alDeleteMeshesFERRAL(1, &mesh);
    EXPECT(!alIsMeshFERRAL(mesh));
    REFUSED(alMeshBoxesFERRAL(mesh, DOOR, 1), AL_INVALID_NAME);
}

TEST(bad_input_is_refused_and_changes_nothing) {
    open_field();
    ALuint mesh = MESH_OF(TWO_ROOMS, OPAQUE_WALL), source = chord_at(BEHIND), names[1];
    const ALfloat good[] = {0, 0, 0, 1, 0, 0, 0, 1, 0}, unbounded[] = {0, 0, 0, 1, 0, 0, 0, INFINITY, 0};
    REFUSED(alMeshTrianglesFERRAL(mesh, good, 3, (ALuint[]){0, 1, 3}, 1), AL_INVALID_VALUE);
    REFUSED(alMeshTrianglesFERRAL(mesh, good, 2, NULL, 1), AL_INVALID_VALUE);
    REFUSED(alMeshTrianglesFERRAL(mesh, good, -3, NULL, 1), AL_INVALID_VALUE);
    REFUSED(alMeshTrianglesFERRAL(mesh, good, 3, NULL, -1), AL_INVALID_VALUE);
    REFUSED(alMeshTrianglesFERRAL(mesh, NULL, 3, NULL, 1), AL_INVALID_VALUE);
    REFUSED(alMeshTrianglesFERRAL(mesh, unbounded, 3, NULL, 1), AL_INVALID_VALUE);
    REFUSED(alMeshTrianglesFERRAL(mesh, good, INT32_MAX, NULL, 1), AL_INVALID_VALUE);
    REFUSED(alMeshBoxesFERRAL(mesh, good, INT32_MAX), AL_INVALID_VALUE);
    REFUSED(alMeshBoxesFERRAL(mesh, (ALfloat[]){1, 0, 0, 0, 1, 1}, 1), AL_INVALID_VALUE);
    REFUSED(alMeshBoxesFERRAL(mesh, (ALfloat[]){0, 0, 0, 1, 1, 1e10f}, 1), AL_INVALID_VALUE);
    REFUSED(alMeshfvFERRAL(mesh, AL_TRANSMISSION_FERRAL, (ALfloat[]){1, 1, 1.5f}), AL_INVALID_VALUE);
    REFUSED(alMeshfvFERRAL(mesh, AL_ABSORPTION_FERRAL, (ALfloat[]){NAN, 1, 1}), AL_INVALID_VALUE);
    // By rows, with the translation in the wrong place.
    REFUSED(alMeshfvFERRAL(mesh, AL_TRANSFORM_FERRAL, (ALfloat[]){1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}), AL_INVALID_VALUE);
    REFUSED(alMeshfvFERRAL(mesh, AL_GAIN, good), AL_INVALID_ENUM);
    REFUSED(alListenerf(AL_ROOM_GAIN_FERRAL, -1), AL_INVALID_VALUE);
    REFUSED(alSourcefv(source, AL_HEARD_GAIN_FERRAL, good), AL_INVALID_OPERATION);
    REFUSED(alGetSourcePathFERRAL(source, -1, NULL), AL_INVALID_VALUE);
    REFUSED(alGenMeshesFERRAL(INT32_MAX, names), AL_OUT_OF_MEMORY);
    expect_round_the_jamb(settled());
}

TEST(inside_a_wall_the_sound_is_steady) {
    for (int inside = 0; inside < 2; inside++) {
        open_field();
        alListenerf(AL_ROOM_GAIN_FERRAL, 1);
        MESH_OF(TWO_ROOMS, ((ALfloat[]){0.2f, 0.2f, 0.2f}));
        const ALfloat in_wall[] = {-3, 1.5f, -0.1f};
        alListenerfv(AL_POSITION, inside ? in_wall : HERE);
        chord_at(inside ? HERE : in_wall);
        double level = level_db(after(1.5));
        EXPECT_BETWEEN(level, -45, -25);
        EXPECT_NEAR(level_db(after(0.5)), level, 1);
    }
}
