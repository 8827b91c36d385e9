// The jobs that leave the loopback device or this process: on a sound server, in a game, and from Java and Rust.
#include "bench.h"
#include <glob.h>
#include <sched.h>
#include <unistd.h>

// Running totals of a process's threads.
typedef struct {
    double microseconds, wake_ups, taken_at;
} Usage;

// The first thread is the program's own, so its wake-ups never count, and its time only `with_first`.
static Usage usage_of(pid_t process, bool with_first) {
    Usage usage = {.taken_at = microseconds(CLOCK_MONOTONIC)};
    char pattern[64], line[128];
    clockid_t clock;
    glob_t threads;
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*", process);
    if (clock_getcpuclockid(process, &clock) || glob(pattern, 0, NULL, &threads)) give_up("a process has ended");
    if (with_first) usage.microseconds = microseconds(clock);
    for (char **thread = threads.gl_pathv; *thread; thread++) {
        if (atoi(strrchr(*thread, '/') + 1) == process) continue;
        const char *files[][2] = {{"status", "voluntary_ctxt_switches: %lf"}, {"schedstat", "%lf"}};
        double values[2] = {0};
        for (int i = 0; i < 2; i++) {
            snprintf(line, sizeof line, "%s/%s", *thread, files[i][0]);
            FILE *file = fopen(line, "r");
            while (file && fgets(line, sizeof line, file) && sscanf(line, files[i][1], &values[i]) != 1) {}
            if (file) fclose(file);
        }
        usage.wake_ups += values[0];
        if (!with_first) usage.microseconds += values[1] / 1e3;
    }
    globfree(&threads);
    return usage;
}

static Usage usage_of_server(const pid_t *processes) {
    Usage all = usage_of(*processes, true);
    while (*++processes) all.microseconds += usage_of(*processes, true).microseconds;
    return all;
}

// For each second since `before`.
static Usage usage_since(Usage before, Usage now) {
    double seconds = (now.taken_at - before.taken_at) / 1e6;
    return (Usage){.microseconds = (now.microseconds - before.microseconds) / seconds,
                   .wake_ups = (now.wake_ups - before.wake_ups) / seconds};
}

// The level is taken afterwards, since a listener would add to the server's work.
Run play_live(const Scene *scene, const char *library) {
    const pid_t *server = start_server(scene->server);
    open_library(library);
    populate();
    usleep(200000);
    Usage served = usage_of_server(server), used = usage_of(getpid(), true);
    for (int frame = 0; frame < scene->rate / scene->block; frame++) {
        play_block(frame);
        usleep((useconds_t)(1e6 * scene->block / scene->rate));
    }
    used = usage_since(used, usage_of(getpid(), true));
    served = usage_since(served, usage_of_server(server));
    return (Run){{used.microseconds, used.wake_ups, served.microseconds}, level_of_next(listen_to_server(20), 0.2)};
}

// The rest of a game's frame empties the caches. That work is not counted, and the mixer is made to share its core.
Run play_cold(const Scene *scene, const char *library) {
    enum { WORLD_BYTES = 16 << 20, CACHE_LINE = 64, FRAMES = 90, FIRST_COUNTED = 15 };
    static volatile char world[WORLD_BYTES];
    start_server(scene->server);
    cpu_set_t everywhere, core;
    sched_getaffinity(0, sizeof everywhere, &everywhere);
    CPU_ZERO(&core);
    CPU_SET(sched_getcpu(), &core);
    sched_setaffinity(0, sizeof core, &core);
    open_library(library);
    populate();

    double calls = 0, began = microseconds(CLOCK_MONOTONIC);
    Usage first = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == FIRST_COUNTED) first = usage_of(getpid(), false);
        for (int at = 0; at < WORLD_BYTES; at += CACHE_LINE) world[at]++;
        double before = microseconds(CLOCK_THREAD_CPUTIME_ID);
        play_block(frame);
        if (frame >= FIRST_COUNTED) calls += microseconds(CLOCK_THREAD_CPUTIME_ID) - before;
        double next = began + (frame + 1) * 1e6 * scene->block / scene->rate;
        usleep((useconds_t)fmax(0, next - microseconds(CLOCK_MONOTONIC)));
    }
    Usage last = usage_of(getpid(), false);
    calls /= (last.taken_at - first.taken_at) / 1e6;
    sched_setaffinity(0, sizeof everywhere, &everywhere);
    return (Run){{usage_since(first, last).microseconds + calls, calls}, level_of_next(listen_to_server(20), 0.5)};
}

Run reach_the_server(const Scene *scene, const char *library) {
    start_server(scene->server);
    FILE *heard = listen_to_server(2);
    double began = microseconds(CLOCK_MONOTONIC);
    open_library(library);
    populate();
    wait_for_sound(heard);
    double waited = microseconds(CLOCK_MONOTONIC) - began;
    return (Run){{waited / 1e3}, level_of_next(heard, 0.2)};
}

// The mean time from a play until the listener has its sound. The listener asks for the period that the libraries do,
// so as not to shorten the server's.
Run answer_plays(const Scene *scene, const char *library) {
    enum { PLAYS = 12 };
    start_server(scene->server);
    open_library(library);
    populate();
    FILE *heard = listen_to_server(11);
    double waited = 0;
    for (int play = 0; play < PLAYS; play++) {
        set_playing(false);
        level_of_next(heard, 0.15);
        usleep((useconds_t)(play * 900));
        double began = microseconds(CLOCK_MONOTONIC);
        set_playing(true);
        wait_for_sound(heard);
        waited += microseconds(CLOCK_MONOTONIC) - began;
    }
    return (Run){{waited / PLAYS / 1e3}, level_of_next(heard, 0.2)};
}

// For commands. A bare name is left to the loader's search.
static void export_library(const char *library) {
    setenv("BENCH_LIBRARY", strchr(library, '/') ? realpath(library, NULL) ?: library : library, true);
}

// A library may come with a newer C++ runtime than the one that a program would load first.
#define ITS_RUNTIME "$(ls \"${BENCH_LIBRARY%/*}/libstdc++.so.6\")"

// In its menu, with its music. It is drawn on its first thread, so the work of all others is the library's.
Run play_game(__attribute__((unused)) const Scene *scene, const char *library) {
    FILE *said;
    char display[16] = ":";
    start_server(PULSEAUDIO);
    launch("exec Xvfb -displayfd 1 -screen 0 512x384x24 -nolisten tcp", &said);
    if (fscanf(said, "%14s", display + 1) != 1) give_up("Xvfb did not start");
    setenv("DISPLAY", display, true);
    export_library(library);
    FILE *heard = listen_to_server(40);
    pid_t game = launch("PATH=$PATH:/usr/games SDL_VIDEODRIVER=x11 LP_NUM_THREADS=0 MESA_SHADER_CACHE_DISABLE=true"
                        " LD_PRELOAD=\"" ITS_RUNTIME " $BENCH_LIBRARY\" exec chromium-bsu --window --vidmode 0", NULL);
    wait_for_sound(heard);
    Usage used = usage_of(game, false);
    double level = level_of_next(heard, 2);
    used = usage_since(used, usage_of(game, false));
    return (Run){{used.microseconds, used.wake_ups}, level};
}

// Runs a program that prints three figures and a level.
static Run figures_of(const char *command) {
    FILE *said;
    Run run;
    launch(command, &said);
    if (fscanf(said, "%lf %lf %lf %lf", &run.figures[0], &run.figures[1], &run.figures[2], &run.level) != 4)
        give_up("the program printed no figures");
    return run;
}

Run call_from_java(__attribute__((unused)) const Scene *scene, const char *library) {
    export_library(library);
    return figures_of("LD_PRELOAD=" ITS_RUNTIME " exec java -XX:+UseSerialGC -XX:-UsePerfData"
                      " -cp \"$BENCH_CLASSES:$BENCH_CLASSES/*\" -Djava.io.tmpdir=\"$BENCH_FOLDER\""
                      " -Dorg.lwjgl.openal.libname=\"$BENCH_LIBRARY\" Lwjgl");
}

Run call_from_rust(__attribute__((unused)) const Scene *scene, __attribute__((unused)) const char *library) {
    return figures_of("exec \"$BENCH_RUST\"");
}
