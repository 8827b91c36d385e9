// Runs the chosen scenes on both libraries in turn, and reports.
#include "bench.h"
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char USAGE[] =
    "usage: bench [-r RUNS] [-t TABLE.md] [-c CHART.svg] FERRAL OTHER [WORD...]\n"
    "Times the scenes whose group or name holds one of the words, or all of them, on two OpenAL libraries.\n";

// Two OpenALs cannot share a process, and a first call must find nothing warmed by an earlier scene.
static Measurement measure_apart(const Scene *scene, const char *library) {
    static Measurement *result;
    if (!result) result = mmap(NULL, sizeof *result, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    *result = (Measurement){0};
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        *result = measure(*scene, library);
        _exit(0);
    }
    waitpid(child, NULL, 0);
    return *result;
}

// Other work on the machine only ever adds time, so the best run counts. A failed run gives 0, and so it sticks.
static void improve(Measurement *best, int run, const Scene *scene, const char *library) {
    if (run > 0 && best->figure == 0) return;
    Measurement next = measure_apart(scene, library);
    if (run == 0 || next.figure < best->figure) *best = next;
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

    // Keep both libraries from the user's settings and sound server.
    setenv("HOME", "/nonexistent", true);
    setenv("XDG_CONFIG_HOME", "/nonexistent", true);
    setenv("ALSOFT_DRIVERS", "null", true);

    Row rows[SCENE_COUNT];
    int count = 0, failed = 0;
    print_heading(stdout);
    for (const Scene *scene = SCENES; scene < SCENES + SCENE_COUNT; scene++) {
        if (!is_chosen(scene, argv + optind + 2)) continue;
        Row *row = &rows[count++];
        *row = (Row){.scene = scene};
        for (int run = 0; run < runs; run++) {
            improve(&row->ours, run, scene, ferral);
            if (!scene->ferral_only) improve(&row->theirs, run, scene, other);
        }
        print_row(stdout, row);
        failed += !is_sound(row);
    }
    print_summary(stdout, rows, count);
    if (count == 0) return fputs("No scene has such a group or name.\n", stderr), 2;
    if (failed) printf("%d scenes FAILED: Ferral did not run them, or played them at another level.\n", failed);
    if (table) save(table, write_table, rows, count);
    if (chart) save(chart, draw_chart, rows, count);
    return failed > 0;
}
