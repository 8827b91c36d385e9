// How the mixer's thread is scheduled.
#include "harness/harness.h"
#ifdef __linux__
#include "server.h"
#include <linux/capability.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>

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

static pid_t mixer;

static void note_the_thread(void) { mixer = (pid_t)syscall(SYS_gettid); }

// Takes away all that lets a program raise its own priority, as an ordinary desktop does.
static void become_ordinary(void) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct capabilities[2];
    EXPECT(!syscall(SYS_capget, &header, capabilities));
    capabilities[0].effective &= ~(1u << CAP_SYS_NICE);
    EXPECT(!syscall(SYS_capset, &header, capabilities));
    EXPECT(!setrlimit(RLIMIT_RTPRIO, &(struct rlimit){0, 0}) && !setrlimit(RLIMIT_NICE, &(struct rlimit){0, 0}));
}

TEST(a_program_with_a_higher_priority_keeps_it_for_the_mixer) {
    start_server();
    if (setpriority(PRIO_PROCESS, 0, -15)) skip("this user may not raise a priority");
    become_ordinary();
    OPEN_DEVICE(NULL);
    ferral_only();
    on_the_mixers_thread(note_the_thread);
    EXPECT_EQ(getpriority(PRIO_PROCESS, (id_t)mixer), -15);
}

// A private bus, on which a stand-in grants whatever is asked of `service`, and each call goes to the file "calls".
static void expect_to_ask(const char *bus_variable, const char *service, const char *interface) {
    char folder[256], text[512];
    if (!shell("command -v dbus-test-tool") || *(getenv("RUNNER") ?: "") || getenv("LOADER")) skip("D-Bus is not installed for this build");
    snprintf(text, sizeof text, "unix:path=%s/bus", getcwd(folder, sizeof folder));
    setenv(bus_variable, text, 1);
    setenv("BUS", text, 1);
    setenv("FERRAL_LOGFILE", "log", 1);
    start("exec dbus-daemon --session --nofork --address=$BUS", -1);
    EVENTUALLY(!access("bus", F_OK));
    start("exec dbus-monitor --address $BUS >calls", -1);
    EVENTUALLY(shell("grep -q NameLost calls"));
    snprintf(text, sizeof text, "DBUS_SESSION_BUS_ADDRESS=$BUS exec dbus-test-tool echo --session --name=%s", service);
    start(text, -1);
    EVENTUALLY(shell("grep -A1 NameAcquired calls | grep -q %s", service));

    struct rlimit before, after;
    EXPECT(!getrlimit(RLIMIT_RTTIME, &before));
    start_server();
    become_ordinary();
    OPEN_DEVICE(NULL);
    ferral_only();
    on_the_mixers_thread(note_the_thread);
    EVENTUALLY(strstr(read_file("log", NULL), "runs at high priority"));
    snprintf(text, sizeof text, "interface=%s; member=MakeThreadHighPriorityWithPID\n   uint64 %d\n   uint64 %d\n   int32 -11\n",
             interface, getpid(), mixer);
    EVENTUALLY(strstr(read_file("calls", NULL), text));
    EXPECT(!getrlimit(RLIMIT_RTTIME, &after) && before.rlim_max == after.rlim_max && before.rlim_cur == after.rlim_cur);
}

TEST(on_an_ordinary_desktop_realtimekit_is_asked_for_high_priority) {
    expect_to_ask("DBUS_SYSTEM_BUS_ADDRESS", "org.freedesktop.RealtimeKit1", "org.freedesktop.RealtimeKit1");
}

TEST(in_flatpak_the_portal_is_asked) {
    setenv("FLATPAK_ID", "org.example.Game", 1);
    expect_to_ask("DBUS_SESSION_BUS_ADDRESS", "org.freedesktop.portal.Desktop", "org.freedesktop.portal.Realtime");
}

TEST(with_nobody_to_ask_it_plays_at_ordinary_priority) {
    setenv("FERRAL_LOGFILE", "log", 1);
    start_server();
    become_ordinary();
    OPEN_DEVICE(NULL);
    ferral_only();
    humming(1000);
    HEAR("alpha", 1000);
    EVENTUALLY(strstr(read_file("log", NULL), "runs at ordinary priority"));
}
#endif
