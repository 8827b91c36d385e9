// Faults in random order, while a device plays, another records, and a thread calls flat out. FAULTS says how many,
// and FAULT_SEED in what order; `make faults` asks for 100.
#include "harness/harness.h"
#ifdef __linux__
#include "server.h"
#include <pthread.h>

static const char *const sinks[] = {"alpha", "beta"};
static int chosen;
static atomic_bool done;

static int any_rate(void) { return (int[]){22050, 44100, 48000, 96000}[rand() % 4]; }

static void choose(int sink) {
    chosen = sink;
    make_default(sinks[sink]);
}

static void add_sink(int sink) {
    EXPECT(shell("pactl load-module " SINK("%s") " rate=%d", sinks[sink], sinks[sink], any_rate()));
}

static void stop_and_start(int signal) {
    char options[32];
    snprintf(options, sizeof options, "rate=%d", any_rate());
    end(server, signal);
    nap(rand() % 500 * 1e-3);
    start_server_with(options);
    chosen = 0;
}

static void kill_the_server(void) { stop_and_start(SIGKILL); }
static void restart_the_server(void) { stop_and_start(SIGTERM); }
static void change_the_default(void) { choose(!chosen); }

static void freeze(void) {
    kill(server, SIGSTOP);
    play_to_the_end(tone(2000, 0.01, MS(100 + rand() % 2000), RATE));
    alcGetString(NULL, ALC_ALL_DEVICES_SPECIFIER);
}

static void freeze_and_thaw(void) { freeze(), kill(server, SIGCONT); }
static void freeze_and_kill(void) { freeze(), kill_the_server(); }

static void remove_the_default(void) {
    int gone = chosen;
    remove_sink(sinks[gone]);
    choose(!gone);
    add_sink(gone);
}

static void change_every_rate(void) {
    for (int sink = 0; sink < 2; sink++) remove_sink(sinks[sink]);
    nap(rand() % 500 * 1e-3);
    for (int sink = 0; sink < 2; sink++) add_sink(sink);
    choose(chosen);
}

#define FAULT(name) {#name, name}
static const struct { const char *name; void (*cause)(void); } faults[] = {
    FAULT(kill_the_server), FAULT(restart_the_server), FAULT(change_the_default), FAULT(freeze_and_thaw),
    FAULT(freeze_and_kill), FAULT(remove_the_default), FAULT(change_every_rate),
};

static void *keep_calling(void *buffer) {
    ALuint source = looping(*(ALuint *)buffer);
    for (int i = 0; !done; i = (i + 1) % 360) {
        place(source, i, 2);
        source_int(source, AL_SAMPLE_OFFSET);
        seconds_of(ALC_DEVICE_LATENCY_SOFT);
    }
    return NULL;
}

TEST(sound_comes_back_after_every_fault) {
    int rounds = getenv("FAULTS") ? atoi(getenv("FAULTS")) : COUNT(faults), order[COUNT(faults)];
    srand(getenv("FAULT_SEED") ? (unsigned)atoi(getenv("FAULT_SEED")) : 1);
    ALuint source = sounding(), quiet = buffer16_of(tone(300, 0.001, 4410, 44100));
    ferral_only();
    for (int i = 0; i < 64; i++) looping(quiet);
    ALCdevice *input = alcCaptureOpenDevice(NULL, RATE, AL_FORMAT_MONO_FLOAT32, RATE);
    alcCaptureStart(input);
    pthread_t caller;
    EXPECT(!pthread_create(&caller, NULL, keep_calling, &quiet));

    double slowest = 0;
    for (int round = 0; round < rounds; round++) {
        // Shuffled a set at a time, so that a short run has each.
        for (int i = 0; round % COUNT(order) == 0 && i < COUNT(order); i++) {
            int other = rand() % (i + 1);
            order[i] = i;
            order[i] = order[other], order[other] = i;
        }
        int fault = order[round % COUNT(order)];
        in_case("fault %d, %s", round + 1, faults[fault].name);
        faults[fault].cause();
        // A new pitch each time, so that what is heard is not left over from before.
        double start = now(), hz = 500 + round % 10 * 100;
        alSourcef(source, AL_PITCH, (float)hz / 1000);
        HEAR(sinks[chosen], hz);
        EVENTUALLY(holds_tone(captured(input), hz));
        slowest = fmax(slowest, now() - start);
        EXPECT(int_of(device, ALC_CONNECTED) && int_of(input, ALC_CONNECTED));
        printf("%3d %-20s sound back in %.2f s\n", round + 1, faults[fault].name, now() - start);
        fflush(stdout);
        nap(rand() % 1500 * 1e-3);
    }
    done = true;
    pthread_join(caller, NULL);
    EXPECT(alcCaptureCloseDevice(input));
    printf("%d faults; the slowest recovery took %.2f s; %d threads at the end\n", rounds, slowest, entries_of("/proc/self/task"));
}
#endif
