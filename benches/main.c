// Runs the chosen scenes on both libraries in turn, and reports.
#include "bench.h"
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const char USAGE[] =
    "usage: bench [-r RUNS] [-t TABLE.md] [-c CHART.svg] FERRAL OTHER [WORD...]\n"
    "Times the scenes whose group or name holds one of the words, or all of them, on two OpenAL libraries.\n";

// Two OpenALs cannot share a process, and a first call must find nothing warmed by an earlier scene.
static Run measure_apart(const Scene *scene, const char *library) {
    static Run *result;
    if (!result) result = mmap(NULL, sizeof *result, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    *result = (Run){0};
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        *result = measure(*scene, library);
        _exit(0);
    }
    waitpid(child, NULL, 0);
    // What it launched is killed as it ends, and must be gone before the next run.
    while (wait(NULL) > 0) {}
    return *result;
}

// Other work on the machine only ever adds time, so the best run counts. A failed run gives 0, and so it sticks.
static void improve(Run *best, int run, const Scene *scene, const char *library) {
    if (run > 0 && best->figures[0] == 0) return;
    Run next = measure_apart(scene, library);
    if (run == 0 || next.figures[0] < best->figures[0]) best->level = next.level;
    for (int i = 0; i < MOST_READINGS; i++)
        if (run == 0 || next.figures[i] < best->figures[i]) best->figures[i] = next.figures[i];
}

static const Scene *played_for(const Scene *scene) { return scene - METHODS[scene->job].reading; }

static Row compare(const Scene *scene, const char *ferral, const char *other, int runs) {
    static const Scene *played;
    static Run ours, theirs;
    if (played != played_for(scene)) {
        played = played_for(scene);
        theirs = (Run){0};
        for (int run = 0; run < runs && run < (METHODS[played->job].most_runs ?: runs); run++) {
            improve(&ours, run, played, ferral);
            if (!played->ferral_only) improve(&theirs, run, played, other);
        }
    }
    int reading = METHODS[scene->job].reading;
    return (Row){scene, {ours.figures[reading], ours.level}, {theirs.figures[reading], theirs.level}};
}

static bool can_play(const Scene *scene) {
    char command[256];
    const char *needs = METHODS[played_for(scene)->job].needs;
    if (played_for(scene)->server != PULSEAUDIO) needs = "command -v pipewire-pulse && command -v wireplumber && command -v parec";
    snprintf(command, sizeof command, "{ %s; } >/dev/null", needs ?: "");
    if (!needs || !system(command)) return true;
    fprintf(stderr, "%s, %s: skipped, as this fails: %s\n", scene->group, scene->name, needs);
    return false;
}

static bool is_chosen(const Scene *scene, char **words) {
    for (char **word = words; *word; word++)
        if (strcasestr(scene->group, *word) || strcasestr(scene->name, *word)) return true;
    return !*words;
}

static void write_table(FILE *file, const Row *rows, int count) {
    print_heading(file);
    for (int i = 0; i < count; i++) print_row(file, &rows[i]);
    print_summary(file, rows, count);
}

static void save(const char *path, void (*write)(FILE *, const Row *, int), const Row *rows, int count) {
    FILE *file = fopen(path, "w");
    if (file) write(file, rows, count);
    if (!file || fclose(file)) perror(path), exit(2);
}

int main(int argc, char **argv) {
    const char *table = NULL, *chart = NULL;
    int runs = 5;
    for (int option; (option = getopt(argc, argv, "r:t:c:")) != -1;) {
        if (option == 'r') runs = atoi(optarg);
        else if (option == 't') table = optarg;
        else if (option == 'c') chart = optarg;
        else runs = 0;
    }
    if (runs < 1 || argc - optind < 2) return fputs(USAGE, stderr), 2;
    const char *ferral = argv[optind], *other = argv[optind + 1];

    // Keep both libraries from the user's settings and sound server, and from the system's heads, whose levels differ.
    char folder[] = "/tmp/ferral-bench-XXXXXX";
    if (!mkdtemp(folder)) return perror(folder), 2;
    const char *places[] = {"BENCH_FOLDER", "HOME", "XDG_CONFIG_HOME", "XDG_CONFIG_DIRS", "XDG_DATA_HOME",
                            "XDG_DATA_DIRS", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) setenv(places[i], folder, true);
    setenv("ALSOFT_DRIVERS", "null", true);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    Row rows[SCENE_COUNT];
    int count = 0, failed = 0;
    print_heading(stdout);
    for (const Scene *scene = SCENES; scene < SCENES + SCENE_COUNT; scene++) {
        if (!is_chosen(scene, argv + optind + 2) || !can_play(scene)) continue;
        Row *row = &rows[count++];
        *row = compare(scene, ferral, other, runs);
        print_row(stdout, row);
        failed += !is_sound(row);
    }
    if (system("rm -rf \"$BENCH_FOLDER\"")) fprintf(stderr, "%s is left behind.\n", folder);
    print_summary(stdout, rows, count);
    if (count == 0) return fputs("No scene of such a group or name can be played.\n", stderr), 2;
    if (failed) printf("%d scenes FAILED: Ferral did not run them, or played them at another level.\n", failed);
    if (table) save(table, write_table, rows, count);
    if (chart) save(chart, draw_chart, rows, count);
    return failed > 0;
}
