// The gaps in a steady tone on a machine that is overloaded, beside those of another OpenAL in the same run. `make load`
// names that one in RIVAL.
#include "harness/harness.h"
#ifdef __linux__
#include "server.h"
#include <pthread.h>

enum { CALLERS = 4, SECONDS = 20, HZ = 1000 };

// What a game does, without a pause, to a source that cannot be heard.
static void *call_flat_out(__attribute__((unused)) void *unused) {
    static const short samples[4800];
    for (int turn = 0;; turn++) {
        ALuint buffer = buffer_from(AL_FORMAT_MONO16, samples, sizeof samples, 44100), source = looping(buffer);
        for (int i = 0; i < 100; i++) place(source, turn + i, 2), source_int(source, AL_SAMPLE_OFFSET);
        alDeleteSources(1, &source);
        alDeleteBuffers(1, &buffer);
    }
    return NULL;
}

static void play_until_killed(void) {
    OPEN_DEVICE(listed(ALC_ALL_DEVICES_SPECIFIER, getenv("PLAYER")));
    place(humming(HZ), -90, 1);
    for (int i = 0; i < CALLERS; i++) pthread_create(&(pthread_t){0}, NULL, call_flat_out, NULL);
    for (;;) pause();
}

// A rival gets the server's own client library, and not one that it came with.
static pid_t start_player(const char *library, const char *sink) {
    char command[1024];
    setenv("LIBRARY", library, 1);
    snprintf(command, sizeof command, "PLAYER=%s LD_PRELOAD=\"libpulse.so.0 $LIBRARY\" exec /proc/%d/exe %s", sink, getpid(),
             "a_tone_has_no_more_gaps_than_through_a_rival");
    return start(command, -1);
}

// Each sample of a tone follows from the two before it. Breaks within 50 ms count as one.
static int gaps_in(Sound sound) {
    int gaps = 0, last = -RATE;
    const float *samples = channel(sound, 0).samples;
    for (int at = 2; at < sound.frames; at++) {
        if (fabs(samples[at] - 2 * cos(2 * M_PI * HZ / RATE) * samples[at - 1] + samples[at - 2]) < 0.01) continue;
        gaps += at - last > MS(50);
        last = at;
    }
    return gaps;
}

TEST(gaps_are_counted) {
    Sound whole = tone(HZ, 0.5, RATE, RATE), hole = silence(100, 1, RATE);
    EXPECT_EQ(gaps_in(join(whole, whole)), 0);
    EXPECT_EQ(gaps_in(join(repeat(join(whole, hole), 2), whole)), 2);
}

static void compare(const char *priority, const char *settings) {
    const char *sinks[] = {"alpha", "beta"}, *libraries[] = {"", getenv("RIVAL")};
    write_file("alsoft.conf", settings);
    pid_t players[2];
    Tap taps[2];
    Sound heard[2];
    for (int i = 0; i < 2; i++) players[i] = start_player(libraries[i], sinks[i]);
    for (int i = 0; i < 2; i++) HEAR(sinks[i], HZ);
    for (int i = 0; i < 2; i++) taps[i] = tap_on(sinks[i]), heard[i] = take(taps[i], MS(500));
    for (int second = 0; second < 2 * SECONDS; second++) heard[second % 2] = join(heard[second % 2], take(taps[second % 2], RATE));
    for (int i = 0; i < 2; i++) untap(taps[i]), end(players[i], SIGKILL);
    int ours = gaps_in(slice(heard[0], MS(500), SECONDS * RATE)), theirs = gaps_in(slice(heard[1], MS(500), SECONDS * RATE));
    printf("%s priority, in %d s: %d gaps, and %d through the rival\n", priority, SECONDS, ours, theirs);
    EXPECT(holds_tone(slice(heard[0], SECONDS * RATE, MS(500)), HZ));
    EXPECT_BETWEEN(ours, 0, theirs);
}

TEST(a_tone_has_no_more_gaps_than_through_a_rival) {
    if (!getenv("RIVAL")) skip("it is timed: make load");
    if (getenv("PLAYER")) play_until_killed();
    start_server();
    for (long core = 0; core < sysconf(_SC_NPROCESSORS_ONLN); core++) start("while :; do :; done", -1);
    compare("real-time", "");
    compare("ordinary", "rt-prio = 0\n");
}
#endif
