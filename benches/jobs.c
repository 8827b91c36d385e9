// What is timed or counted in a scene.
#include "bench.h"
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

enum { THREAD_COUNT = 4 };

static Scene scene;
static const char *library;
static int blocks;

double microseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

// Of every thread, so that work which is handed off still counts.
static double cpu_time(void) { return microseconds(CLOCK_PROCESS_CPUTIME_ID); }

static void start(void) {
    open_library(library);
    populate();
    play_block(0);
}

static double mixing(void) {
    start();
    double began = cpu_time();
    for (int block = 1; block < blocks; block++) play_block(block);
    return (cpu_time() - began) / (blocks - 1);
}

static double offline(void) { return 1e-6 * mixing() * scene.rate / scene.block; }

static double worst_block(void) {
    start();
    double worst = 0;
    for (int block = 1; block < blocks; block++) {
        double began = cpu_time();
        play_block(block);
        worst = fmax(worst, cpu_time() - began);
    }
    return worst;
}

// Nanoseconds for one of `count` calls, which go round the voices.
static double time_calls(void (*call)(int voice, int round), int count) {
    double began = cpu_time();
    int rounds = count / scene.voices;
    for (int round = 0; round < rounds; round++)
        for (int voice = 0; voice < scene.voices; voice++) call(voice, round);
    return 1e3 * (cpu_time() - began) / (rounds * scene.voices);
}

static void get_state(int voice, __attribute__((unused)) int round) { voice_state(voice); }
static void replace(int voice, __attribute__((unused)) int round) { replace_voice(voice); }
// The first sounds are playing, and cannot be refilled.
static void refill_spare(int voice, __attribute__((unused)) int round) { upload(scene.voices + voice); }

static double setter(void) { return start(), time_calls(move_voice, 500000); }
static double getter(void) { return start(), time_calls(get_state, 500000); }
static double source_life(void) { return start(), time_calls(replace, 2560); }
static double uploading(void) { return start(), time_calls(refill_spare, 400) / 1e3; }

// Each block plays one buffer of every voice to its end.
static double requeueing(void) {
    start();
    double spent = 0;
    for (int block = 1; block < blocks; block++) {
        double began = microseconds(CLOCK_MONOTONIC);
        for (int voice = 0; voice < scene.voices; voice++) requeue(voice);
        spent += microseconds(CLOCK_MONOTONIC) - began;
        play_block(block);
    }
    return 1e3 * spent / ((blocks - 1) * scene.voices);
}

enum { THREAD_ROUNDS = 400 };

static void *call_flat_out(void *first) {
    for (int round = 0; round < THREAD_ROUNDS; round++) {
        for (int voice = (int)(intptr_t)first; voice < scene.voices; voice += THREAD_COUNT) {
            move_voice(voice, round);
            voice_state(voice);
        }
    }
    return NULL;
}

// By the wall clock, since waiting for a lock uses no CPU.
static double threads(void) {
    start();
    pthread_t callers[THREAD_COUNT];
    double began = microseconds(CLOCK_MONOTONIC);
    for (intptr_t i = 0; i < THREAD_COUNT; i++) pthread_create(&callers[i], NULL, call_flat_out, (void *)i);
    for (int i = 0; i < THREAD_COUNT; i++) pthread_join(callers[i], NULL);
    return 1e3 * (microseconds(CLOCK_MONOTONIC) - began) / (2 * THREAD_ROUNDS * scene.voices);
}

static double finished_children_time(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return 1e6 * (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

// Milliseconds to decode a file that `make bench` writes: by the library if it can, or else by the codec's own tool.
static double file_load(void) {
    start();
    if (chdir(getenv("BENCH_SOUNDS") ?: "")) give_up("BENCH_SOUNDS does not name a folder");
    ALuint buffer;
    api.alGenBuffers(1, &buffer);
    double began = cpu_time() + finished_children_time();
    if (api.alIsExtensionPresent("AL_FERRAL_files")) api.alBufferFileFERRAL(buffer, scene.file, AL_LOAD_FERRAL);
    else if (system(scene.decoder)) give_up("the codec's own tool failed");
    return (cpu_time() + finished_children_time() - began) / 1e3;
}

static double first_sound(void) {
    double began = microseconds(CLOCK_MONOTONIC);
    start();
    return microseconds(CLOCK_MONOTONIC) - began;
}

// Resident, and not backed by a file.
static double private_bytes(void) {
    long resident = 0, shared = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || fscanf(file, "%*s %ld %ld", &resident, &shared) != 2) give_up("cannot read /proc/self/statm");
    fclose(file);
    return (double)(resident - shared) * (double)sysconf(_SC_PAGESIZE);
}

// From before the library is loaded, so that what it sets aside in advance counts too.
static double memory_for_each_of(int count) {
    double before = private_bytes();
    mixing();
    return (private_bytes() - before) / count;
}

static double source_memory(void) { return memory_for_each_of(scene.voices); }
static double buffer_memory(void) { return memory_for_each_of(scene.sounds); }
static double slot_memory(void) { return memory_for_each_of(scene.slots); }

// A block among a level's meshes, the time from handing them over to the first block, and their memory.
static Run play_world(__attribute__((unused)) const Scene *chosen, __attribute__((unused)) const char *path) {
    prepare_world(scene.world);
    start();
    change_world(0, 0, scene.voices);
    double memory = private_bytes(), began = cpu_time();
    build_world();
    play_block(0);
    double loaded = cpu_time();
    for (int block = 1; block < blocks; block++) {
        change_world(block, (float)(block * scene.block) / (float)scene.rate, scene.voices);
        play_block(block);
    }
    double each = (cpu_time() - loaded) / (blocks - 1);
    if (api.alGetError()) give_up("an AL error was raised");
    return (Run){{each, (loaded - began) / 1e3, (private_bytes() - memory) / 1e6}, output_level()};
}

#define HAS_SERVER "command -v pulseaudio && command -v parec"
#define HAS_GAME HAS_SERVER " && command -v Xvfb && PATH=$PATH:/usr/games command -v chromium-bsu"
#define HAS_JAVA "command -v java && test -e \"$BENCH_CLASSES/Lwjgl.class\""

const Method METHODS[] = {
    [MIXING] = {mixing, "µs a block", true},
    [OFFLINE] = {offline, "times real time", true},
    [WORST_BLOCK] = {worst_block, "µs", true},
    [SETTER] = {setter, "ns", false},
    [GETTER] = {getter, "ns", false},
    [THREADS] = {threads, "ns", false},
    [SOURCE_LIFE] = {source_life, "ns", false},
    [UPLOAD] = {uploading, "µs", false},
    [REQUEUE] = {requeueing, "ns", false},
    [FILE_LOAD] = {file_load, "ms", false},
    [FIRST_SOUND] = {first_sound, "µs", false},
    [SOURCE_MEMORY] = {source_memory, "bytes", true},
    [BUFFER_MEMORY] = {buffer_memory, "bytes", true},
    [SLOT_MEMORY] = {slot_memory, "bytes", true},
    [LIVE_CPU] = {.outing = play_live, .unit = "µs a second", .needs = HAS_SERVER, .most_runs = 3},
    [LIVE_WAKE_UPS] = {.reading = 1, .unit = "a second"},
    [LIVE_SERVER_CPU] = {.reading = 2, .unit = "µs a second"},
    [COLD_CPU] = {.outing = play_cold, .unit = "µs a second", .needs = HAS_SERVER, .most_runs = 3},
    [COLD_CALLS] = {.reading = 1, .unit = "µs a second"},
    [LIVE_FIRST_SOUND] = {.outing = reach_the_server, .unit = "ms", .needs = HAS_SERVER},
    [LIVE_LATENCY] = {.outing = answer_plays, .unit = "ms", .needs = HAS_SERVER, .most_runs = 2},
    [GAME_CPU] = {.outing = play_game, .unit = "µs a second", .needs = HAS_GAME, .most_runs = 2},
    [GAME_WAKE_UPS] = {.reading = 1, .unit = "a second"},
    [WORLD_MIXING] = {.outing = play_world, .unit = "µs a block", .most_runs = 2},
    [WORLD_LOAD] = {.reading = 1, .unit = "ms"},
    [WORLD_MEMORY] = {.reading = 2, .unit = "MB"},
    [JAVA_MIXING] = {.outing = call_from_java, .unit = "µs a block", .needs = HAS_JAVA, .most_runs = 2},
    [JAVA_SETTER] = {.reading = 1, .unit = "ns"},
    [JAVA_GETTER] = {.reading = 2, .unit = "ns"},
    [RUST_MIXING] = {.outing = call_from_rust, .unit = "µs a block", .needs = "test -x \"$BENCH_RUST\"", .most_runs = 2},
    [RUST_SETTER] = {.reading = 1, .unit = "ns"},
    [RUST_GETTER] = {.reading = 2, .unit = "ns"},
};

Run measure(Scene chosen, const char *path) {
#define DEFAULT(field, value) scene.field = chosen.field ? chosen.field : (value)
    scene = chosen;
    library = path;
    DEFAULT(voices, 256);
    DEFAULT(movers, scene.voices);
    DEFAULT(pitch, 1);
    DEFAULT(format, "MONO16");
    DEFAULT(channels, 1);
    DEFAULT(data_rate, 44100);
    DEFAULT(buffer_frames, scene.data_rate);
    DEFAULT(sounds, 24);
    DEFAULT(rate, 48000);
    DEFAULT(block, 512);
    DEFAULT(layout, ALC_STEREO_SOFT);
    DEFAULT(effect, AL_EFFECT_EAXREVERB);
    if (scene.voices == NONE) scene.voices = 0;
    if (scene.variable) setenv(scene.variable, scene.value, true);

    // Enough sound to time well, and about as much work in every scene.
    double seconds = fmin(2, 256.0 / ((scene.budget ? scene.budget : scene.voices) * scene.channels));
    if (scene.world) seconds = 4;
    // A stream plays for minutes, so the first use of each of its buffers should weigh little.
    if (scene.job == REQUEUE) seconds = 20;
    blocks = (int)fmax(8, seconds * scene.rate / scene.block);
    prepare(&scene, blocks);
    const Method *method = &METHODS[scene.job];
    if (method->outing) return method->outing(&scene, library);
    double figure = method->run();
    if (!method->plays_every_block)
        for (int block = 0; block < blocks; block++) play_block(block);
    if (api.alGetError()) give_up("an AL error was raised");
    return (Run){{figure}, output_level()};
}
