// How the mixer's thread is scheduled.
#include "harness/harness.h"
#ifdef __linux__
#include "server.h"
#include <sched.h>
#include <sys/resource.h>

static int policy;

static void note_the_policy(void) { policy = sched_getscheduler(0) & ~SCHED_RESET_ON_FORK; }

static void sound_where_real_time_is_allowed(void) {
    if (!shell("chrt -r 1 true")) skip("this user may not use real-time scheduling");
    sounding();
    ferral_only();
}

TEST(the_mixer_runs_in_real_time) {
    struct rlimit limit;
    EXPECT(!getrlimit(RLIMIT_RTTIME, &limit));
    if (limit.rlim_cur != RLIM_INFINITY) skip("this session limits real-time threads");
    sound_where_real_time_is_allowed();
    on_the_mixers_thread(note_the_policy);
    EXPECT_EQ(policy, SCHED_RR);
}

TEST(a_setting_keeps_it_an_ordinary_thread) {
    setenv("FERRAL_RT_PRIO", "off", 1);
    sound_where_real_time_is_allowed();
    on_the_mixers_thread(note_the_policy);
    EXPECT_EQ(policy, SCHED_OTHER);
}

static void work_for_long(void) {
    for (clock_t began = clock(); clock() - began < CLOCKS_PER_SEC / 5;) {}
}

// A program inherits such a limit from any ancestor that has used RealtimeKit, such as a desktop's shell.
TEST(a_limit_on_real_time_threads_cannot_kill_the_program) {
    EXPECT(!setrlimit(RLIMIT_RTTIME, &(struct rlimit){50000, 50000}));
    sound_where_real_time_is_allowed();
    on_the_mixers_thread(work_for_long);
    HEAR("alpha", 1000);
}
#endif
