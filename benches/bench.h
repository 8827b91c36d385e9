// The benchmark: each scene is run on Ferral and on another OpenAL, in a fresh process each time.
#pragma once

#define _GNU_SOURCE
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>
#include <AL/ferral.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef enum { I16, U8, I32, F32, F64, MULAW, ALAW, IMA4, MSADPCM } Encoding;

// How sounds reach the sources. On a library that has no push streams, PUSHES is STREAMS.
typedef enum { LOOPS, ONE_SHOTS, QUEUES, STREAMS, PUSHES, CALLBACKS, STATIC_MEMORY } Supply;

// What a live scene plays on. A library that has no driver for PipeWire uses its socket either way.
typedef enum { PULSEAUDIO, PIPEWIRE, PIPEWIRE_SOCKET } Server;

// How the room's decay and every voice's occlusion are set before every block.
typedef enum { NOT_SET, THROUGH_EFX, THROUGH_EAX } Walls;
// The levels of worlds.c.
typedef enum { NO_WORLD, ROOMS, MANY_ROOMS, VOXELS, TERRAIN } World;

// What is measured.
typedef enum {
    MIXING,
    OFFLINE,  // its figure is a share of real time, and is shown as the inverse
    WORST_BLOCK,
    SETTER,
    GETTER,
    THREADS,
    SOURCE_LIFE,
    UPLOAD,
    REQUEUE,
    FILE_LOAD,
    FIRST_SOUND,
    SOURCE_MEMORY,
    BUFFER_MEMORY,
    SLOT_MEMORY,
    // The jobs on one line are read from the same runs, and their scenes follow each other in that order.
    LIVE_CPU, LIVE_WAKE_UPS, LIVE_SERVER_CPU,
    COLD_CPU, COLD_CALLS,
    LIVE_FIRST_SOUND,
    LIVE_LATENCY,
    GAME_CPU, GAME_WAKE_UPS,
    JAVA_MIXING, JAVA_SETTER, JAVA_GETTER,
    RUST_MIXING, RUST_SETTER, RUST_GETTER,
    WORLD_MIXING, WORLD_LOAD, WORLD_MEMORY,
} Job;

// A field left at zero has the value in brackets.
typedef struct {
    const char *group, *name;
    Job job;
    int voices;           // [256], or NONE
    bool still;           // or else positions and velocities are set before every block
    int movers;           // how many of them move [all]
    int budget;           // of voices [none]
    double pitch;         // [1], around which moving voices are spread by a major third each way
    const char *resampler;  // how its name starts [the default]
    bool filtered, deferred, direct;
    int groups;           // each within the last and with a filter, among which the voices are shared [none]
    bool fading;          // the outermost group ramps all the time

    Supply supply;
    const char *format;   // after AL_FORMAT_ [MONO16]
    Encoding encoding;
    int adpcm_block;      // in frames [the usual]
    int channels;         // [1]
    int data_rate;        // [44100]
    int buffer_frames;    // [about a second]
    int sounds;           // distinct buffers [24]

    bool live;            // on a sound server, or else on a loopback device
    Server server;
    int rate, block;      // [48000], [512]
    ALCenum layout;       // [stereo]
    ALCenum output_mode;
    bool shorts;          // 16-bit output through the limiter, or else float
    bool hrtf;

    int slots;
    ALenum effect;        // [EAX reverb]
    bool wet_only;        // so that the level that is checked is the effect's
    bool retuned;         // the reverb's parameters are set before every block
    Walls walls;

    const char *file, *decoder;    // to load, and the command that decodes it for a library that cannot
    World world;

    const char *variable, *value;  // of the environment
    bool ferral_only;
    bool charted;
} Scene;

enum { NONE = -1, EFFECT_CONVOLUTION = 0xA000 };

extern const Scene SCENES[];
extern const int SCENE_COUNT;

// The figure is in the job's unit, and is 0 if the scene could not be run. The level is in dB.
typedef struct {
    double figure, level;
} Measurement;

// What a run gives: a figure for its own scene, and for each that is read from it.
enum { MOST_READINGS = 3 };
typedef struct {
    double figures[MOST_READINGS], level;
} Run;

typedef struct {
    const Scene *scene;
    Measurement ours, theirs;
} Row;

// ---- jobs.c

typedef struct {
    // Plays on the loopback device.
    double (*run)(void);
    const char *unit;
    bool plays_every_block;
    // In place of `run`: plays somewhere else, and measures the level there.
    Run (*outing)(const Scene *scene, const char *library);
    // In place of both: which figure it is of the scene that is so many rows above.
    int reading;
    // A shell command that fails if something that it needs is not installed.
    const char *needs;
    // For a job that takes seconds.
    int most_runs;
} Method;

extern const Method METHODS[];

double microseconds(clockid_t clock);
// Loads the library into this process, which is good for nothing else afterwards.
Run measure(Scene scene, const char *library);

// ---- server.c

// Runs a shell command until this process ends, with its standard output on `*output` unless that is null.
pid_t launch(const char *command, FILE **output);
// Starts a sound server in $BENCH_FOLDER with one silent output, and leads libraries to it. Returns its processes,
// and then 0.
const pid_t *start_server(Server server);
// What that output plays from now on.
FILE *listen_to_server(int latency_ms);
void wait_for_sound(FILE *heard);
double level_of_next(FILE *heard, double seconds);

// ---- outings.c

Run play_live(const Scene *scene, const char *library);
Run play_cold(const Scene *scene, const char *library);
Run reach_the_server(const Scene *scene, const char *library);
Run answer_plays(const Scene *scene, const char *library);
Run play_game(const Scene *scene, const char *library);
Run call_from_java(const Scene *scene, const char *library);
Run call_from_rust(const Scene *scene, const char *library);

// ---- stage.c

#define EACH_FUNCTION(F) \
    F(alcOpenDevice) F(alcLoopbackOpenDeviceSOFT) F(alcCreateContext) F(alcMakeContextCurrent) F(alcGetIntegerv) \
    F(alcRenderSamplesSOFT) F(alGetError) F(alGetEnumValue) F(alGetInteger) F(alGetStringiSOFT) \
    F(alDeferUpdatesSOFT) F(alProcessUpdatesSOFT) F(alGenBuffers) F(alBufferi) F(alBufferData) F(alBufferDataStatic) \
    F(alBufferCallbackSOFT) F(alGenSources) F(alDeleteSources) F(alSourcei) F(alSourcef) F(alSource3i) \
    F(alSource3f) F(alSource3fDirect) F(alGetSourcei) F(alSourcePlay) F(alSourceStop) F(alSourceQueueBuffers) \
    F(alSourceUnqueueBuffers) F(alGenFilters) F(alFilteri) F(alFilterf) F(alGenEffects) F(alEffecti) F(alEffectf) \
    F(alGenAuxiliaryEffectSlots) F(alAuxiliaryEffectSloti) F(alBufferPushStreamFERRAL) F(alPushFramesFERRAL) \
    F(alListenerfv) F(alGenMeshesFERRAL) F(alMeshTrianglesFERRAL) F(alMeshBoxesFERRAL) F(alMeshfvFERRAL) \
    F(alGetPushStreamFERRAL) F(alGenGroupsFERRAL) F(alGroupiFERRAL) F(alGroupRampFERRAL) \
    F(alVoiceBudgetFERRAL) F(alIsExtensionPresent) F(alBufferFileFERRAL)
#define POINTER_TO(name) __typeof__(name) *name;
extern struct Api { EACH_FUNCTION(POINTER_TO) } api;

// Ends the process with a message.
__attribute__((noreturn)) void give_up(const char *reason);
// Makes all that the scene needs outside the library, so that none of it is measured.
void prepare(const Scene *scene, int blocks);
void open_library(const char *path);
// Creates the buffers, slots and playing sources.
void populate(void);
void upload(int sound);
void set_playing(bool playing);
// Refills the first buffer of a stream that has played it.
void requeue(int index);
void replace_voice(int voice);
void move_voice(int voice, int block);
ALint voice_state(int voice);
ALuint source_of_voice(int voice);
// Does what a game does in a frame, and renders a block unless the scene is live.
void play_block(int block);
// Of the last rendering of every block.
double output_level(void);
double level_of(double energy, size_t samples);

// ---- worlds.c

// Makes the level's data, so that this is not measured.
void prepare_world(World world);
// Hands it to the library.
void build_world(void);
// Moves the listener and the voices, and swings a door or replaces a chunk.
void change_world(int block, float seconds, int voices);

// ---- sounds.c

// From 0 to 1, in the same sequence in each process.
double uniform(void);
// The size of so many frames, rounded down to whole blocks.
int bytes_of(const Scene *scene, int frames);
// Noise, dull enough that its level does not depend on the resampler.
uint8_t *synthesize(const Scene *scene, int frames);

// ---- report.c

// Whether each library that should run the scene did, and at the same level.
bool is_sound(const Row *row);
void print_heading(FILE *file);
void print_row(FILE *file, const Row *row);
void print_summary(FILE *file, const Row *rows, int count);
void draw_chart(FILE *file, const Row *rows, int count);
