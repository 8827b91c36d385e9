// A walk through three rooms on AL_FERRAL_geometry. A tune plays in a carpeted study. You hear it from a stone hall,
// through a door that then opens, and round the bend of a corridor. Nothing here sets a filter or a reverb.
//
//   +--------------------+
//   |                    +-------+
//   |   start   hall   door      |  corridor
//   |                    +----+  |
//   +--------------------+ +--+  +--+
//                          | study  |
//                          | tune   |
//                          +--------+
#include "example.h"

enum { RATE = 48000, NOTE = RATE / 4, NOTES = 16, SECONDS = 20 };

#define BOX(x0, x1, y0, y1, z0, z1) x0, y0, z0, x1, y1, z1
#define ADD(material, ...) \
    add_mesh((ALfloat[]){__VA_ARGS__}, sizeof((ALfloat[]){__VA_ARGS__}) / (6 * sizeof(ALfloat)), \
             (ALfloat[])AL_##material##_ABSORPTION_FERRAL, (ALfloat[])AL_##material##_TRANSMISSION_FERRAL)

static ALuint add_mesh(const ALfloat *boxes, ALsizei count, const ALfloat *absorption, const ALfloat *transmission) {
    ALuint mesh;
    alGenMeshesFERRAL(1, &mesh);
    alMeshBoxesFERRAL(mesh, boxes, count);
    alMeshfvFERRAL(mesh, AL_ABSORPTION_FERRAL, absorption);
    alMeshfvFERRAL(mesh, AL_TRANSMISSION_FERRAL, transmission);
    return mesh;
}

// Returns the door, whose hinge is at the origin of its own coordinates.
static ALuint build_level(void) {
    // The hall: its floor, its ceiling, three walls, and the one with the doorway.
    ADD(CONCRETE, BOX(-14.2f, 0.2f, -0.2f, 0, -5.2f, 4.2f), BOX(-14.2f, 0.2f, 6, 6.2f, -5.2f, 4.2f));
    ADD(PLASTER, BOX(-14.2f, -14, 0, 6, -5, 4), BOX(-14.2f, 0.2f, 0, 6, -5.2f, -5), BOX(-14.2f, 0.2f, 0, 6, 4, 4.2f),
        BOX(0, 0.2f, 0, 6, -5, -0.6f), BOX(0, 0.2f, 0, 6, 0.6f, 4), BOX(0, 0.2f, 2.1f, 6, -0.6f, 0.6f));
    // The corridor, the study, and a ceiling and a carpet for both.
    ADD(PLASTER, BOX(0.2f, 6.2f, 0, 2.6f, -1.2f, -1), BOX(0.2f, 4, 0, 2.6f, 1, 1.2f), BOX(6, 6.2f, 0, 2.6f, -1, 4),
        BOX(3.8f, 4, 0, 2.6f, 1.2f, 4), BOX(1, 4, 0, 2.6f, 4, 4.2f), BOX(6, 8, 0, 2.6f, 4, 4.2f),
        BOX(0.8f, 1, 0, 2.6f, 4, 9.2f), BOX(8, 8.2f, 0, 2.6f, 4, 9.2f), BOX(1, 8, 0, 2.6f, 9, 9.2f),
        BOX(0.2f, 8.2f, 2.6f, 2.8f, -1.2f, 9.2f));
    ADD(CARPET, BOX(0.2f, 8.2f, -0.2f, 0, -1.2f, 9.2f));
    return ADD(WOOD, BOX(-0.02f, 0.02f, 0, 2.15f, 0, 1.3f));
}

static void swing(ALuint door, float radians) {
    float c = cosf(radians), s = sinf(radians);
    alMeshfvFERRAL(door, AL_TRANSFORM_FERRAL, (ALfloat[]){c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, 0.1f, 0, -0.65f, 1});
}

static ALuint plucked_tune(void) {
    static const int semitones[NOTES] = {0, 4, 7, 12, 9, 5, 9, 12, 7, 2, 7, 11, 12, 7, 4, -12};
    static float samples[NOTES * NOTE];
    for (int i = 0; i < NOTES * NOTE; i++) {
        float age = (float)(i % NOTE) / RATE, turn = 2 * (float)M_PI * 262 * exp2f((float)semitones[i / NOTE] / 12) * age;
        for (int k = 1; k <= 16; k++) samples[i] += 0.2f * sinf((float)k * turn) * expf(-(18 + (float)k) * age) / (float)k;
    }
    ALuint buffer;
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO_FLOAT32, samples, sizeof samples, RATE);
    return buffer;
}

// Along the hall, down the corridor and into the study, always looking ahead.
static void walk(float seconds) {
    float metres = 1.1f * seconds, turned = (float)M_PI_2 * fminf(fmaxf((metres - 14) / 2, 0), 1);
    alListener3f(AL_POSITION, fminf(metres - 10, 5), 1.6f, fmaxf(metres - 15, 0));
    alListenerfv(AL_ORIENTATION, (ALfloat[]){cosf(turned), 0, sinf(turned), 0, 1, 0});
}

int main(void) {
    ALCdevice *device = open_default(NULL);
    ALuint door = build_level(), buffer = plucked_tune(), tune;
    swing(door, 0);
    walk(0);
    alGenSources(1, &tune);
    alSourcei(tune, AL_BUFFER, (ALint)buffer);
    alSourcei(tune, AL_LOOPING, AL_TRUE);
    alSourcef(tune, AL_REFERENCE_DISTANCE, 4);
    alSource3f(tune, AL_POSITION, 2, 1, 7);
    alSourcePlay(tune);

    ALint64SOFT began = clock_of(device);
    for (int second = 1; second <= SECONDS; second++) {
        for (ALint64SOFT time; (time = clock_of(device) - began) < second * SECOND; nap(16)) {
            float seconds = (float)time / (float)SECOND;
            walk(seconds);
            swing(door, (float)M_PI_2 * fminf(fmaxf(seconds - 4, 0), 1));
        }
        ALfloat gains[3], from[3], decay[3];
        alGetSourcefv(tune, AL_HEARD_GAIN_FERRAL, gains);
        alGetSourcefv(tune, AL_HEARD_POSITION_FERRAL, from);
        alGetListenerfv(AL_ROOM_DECAY_FERRAL, decay);
        printf("%2d s: bass %3.0f dB, treble %3.0f dB, as if at x = %4.1f, z = %4.1f; the room rings for %.1f s\n", second,
               20 * log10f(fmaxf(gains[0], 1e-5f)), 20 * log10f(fmaxf(gains[2], 1e-5f)), from[0], from[2], decay[1]);
    }
    alDeleteSources(1, &tune);
    alDeleteBuffers(1, &buffer);
    return close_default(device);
}
