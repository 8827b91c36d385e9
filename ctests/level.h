// What the tests of AL_FERRAL_geometry share: two rooms with a doorway, and a chord with a tone in each band.
//
//          x = -5            0   1        4
//   z = -7  +-----------------------------+
//           |        BEHIND               |
//   z = 0   +---------------+   +---------+
//           |        HERE                 |
//   z = 6   +-----------------------------+
#pragma once

#include "ferral.h"

static const double BANDS[3] = {250, 1000, 4000};
static const ALfloat OPAQUE_WALL[3] = {0, 0, 0}, HERE[3] = {-3, 1.5f, 3}, BEHIND[3] = {-3, 1.5f, -3};
// The path from HERE to BEHIND hugs the jamb at x = 0, through a wall 0.2 m thick.
#define PATH_LENGTH (hypot(3, 3) + 0.2 + hypot(3, 2.8))

#define BOX(x0, x1, y0, y1, z0, z1) x0, y0, z0, x1, y1, z1
#define SHELL(x0, x1, y0, y1, z0, z1) \
    BOX(x0 - 0.2f, x1 + 0.2f, y0 - 0.2f, y0, z0 - 0.2f, z1 + 0.2f), BOX(x0 - 0.2f, x0, y0, y1, z0, z1), \
    BOX(x1, x1 + 0.2f, y0, y1, z0, z1), BOX(x0 - 0.2f, x1 + 0.2f, y0, y1, z0 - 0.2f, z0), \
    BOX(x0 - 0.2f, x1 + 0.2f, y0, y1, z1, z1 + 0.2f), BOX(x0 - 0.2f, x1 + 0.2f, y1, y1 + 0.2f, z0 - 0.2f, z1 + 0.2f)

static const ALfloat TWO_ROOMS[] = {
    SHELL(-5, 4, 0, 3, -7, 6), BOX(-5, 0, 0, 3, -0.2f, 0), BOX(1, 4, 0, 3, -0.2f, 0), BOX(0, 1, 2.1f, 3, -0.2f, 0),
};
static const ALfloat DOOR[] = {BOX(-0.05f, 1.05f, 0, 2.15f, -0.12f, -0.08f)};

#define MESH_OF(boxes, transmission) mesh_of(boxes, COUNT(boxes) / 6, transmission)
static inline ALuint mesh_of(const ALfloat *boxes, int count, const ALfloat *transmission) {
    ALuint mesh;
    alGenMeshesFERRAL(1, &mesh);
    alMeshfvFERRAL(mesh, AL_TRANSMISSION_FERRAL, transmission);
    alMeshBoxesFERRAL(mesh, boxes, count);
    return mesh;
}

static inline void shift_mesh(ALuint mesh, float x, float y, float z) {
    alMeshfvFERRAL(mesh, AL_TRANSFORM_FERRAL, (ALfloat[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1});
}

// Puts the listener HERE, with no reverb.
static inline void stand_here(void) {
    alListenerfv(AL_POSITION, HERE);
    alListenerf(AL_ROOM_GAIN_FERRAL, 0);
}

// Each tone is at -20 dB, and does not weaken with distance.
static inline ALuint chord_at(const ALfloat *position) {
    Sound chord = silence(RATE / 10, 1, RATE);
    for (int band = 0; band < 3; band++)
        for (int i = 0; i < chord.frames; i++) chord.samples[i] += (float)(0.1 * sin(2 * M_PI * BANDS[band] * i / RATE));
    ALuint source = source_of(buffer_of(chord));
    alSourcefv(source, AL_POSITION, position);
    alSourcef(source, AL_ROLLOFF_FACTOR, 0);
    alSourcei(source, AL_LOOPING, AL_TRUE);
    alSourcePlay(source);
    return source;
}

// In dB, of the chord in the first channel.
static inline double band_gain(Sound sound, int band) { return tone_db(sound, BANDS[band]) + 20; }

// Maekawa's curve, in dB.
static inline double round_a_corner(double detour, int band) {
    return -fmin(24, 10 * log10(3 + 40 * detour * BANDS[band] / 343.3));
}
