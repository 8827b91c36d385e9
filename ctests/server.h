// A private sound server in the test's folder, with two silent outputs, "alpha" (the default) and "beta", and ways to
// listen to them. It ends with the test. It is PulseAudio, unless SOUND_SERVER is:
// - "pipewire", which the library can then only reach by its own driver, though the tests use its PulseAudio socket;
// - "pipewire-pulse", which the library reaches by that socket.
#pragma once

#include "real_time.h"
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define SINK(name) "module-null-sink norewinds=1 format=float32le sink_name=" name " sink_properties=device.description=" name

static pid_t server;

// Runs a shell command, with its output on a descriptor or nowhere.
static inline pid_t start(const char *command, int output) {
    pid_t child = fork();
    EXPECT(child >= 0);
    if (child) return child;
    int nowhere = open("/dev/null", O_WRONLY);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(output < 0 ? nowhere : output, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    execl("/bin/sh", "sh", "-c", command, (char *)NULL);
    _exit(127);
}

static inline void end(pid_t child, int signal) {
    kill(child, signal);
    waitpid(child, NULL, 0);
}

__attribute__((format(printf, 1, 2))) static inline bool shell(const char *format, ...) {
    char command[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    int status = -1;
    waitpid(start(command, -1), &status, 0);
    return status == 0;
}

static inline bool is_pipewire(void) { return strstr(getenv("SOUND_SERVER") ?: "", "pipewire"); }
static inline bool is_native_pipewire(void) { return !strcmp(getenv("SOUND_SERVER") ?: "", "pipewire"); }

// In seconds, give or take half a period. PipeWire's own driver has no buffer beyond the graph's cycle.
static inline double usual_latency(void) { return is_native_pipewire() ? 0.01 : 0.03; }

#define WITHOUT_A_BUS "DBUS_SESSION_BUS_ADDRESS=disabled: DBUS_SYSTEM_BUS_ADDRESS=disabled: "

static inline void start_pulseaudio(const char *options) {
    char command[1024];
    snprintf(command, sizeof command,
             WITHOUT_A_BUS "PULSE_RUNTIME_PATH=$PWD/run "
             "exec pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --realtime=no --disable-shm"
             " -L '" SINK("alpha") " %s' -L '" SINK("beta") " %s'"
             " -L \"module-native-protocol-unix auth-anonymous=1 socket=$PWD/socket\"", options, options);
    server = start(command, -1);
}

// Keeps it from the hardware, and from the long periods that it chooses in a virtual machine.
static inline void configure_pipewire(void) {
    char folder[256], pulse[512];
    snprintf(pulse, sizeof pulse, "pulse.properties = { server.address = [ \"unix:%s/socket\" ] vm.overrides = { } }",
             getcwd(folder, sizeof folder));
    EXPECT(shell("mkdir -p pipewire/pipewire.conf.d pipewire/pipewire-pulse.conf.d wireplumber/wireplumber.conf.d"
                 " wireplumber/main.lua.d wireplumber/bluetooth.lua.d"));
    write_file("pipewire/pipewire.conf.d/test.conf", "context.properties = { vm.overrides = { } }");
    write_file("pipewire/pipewire-pulse.conf.d/test.conf", pulse);
    // For WirePlumber 0.4, and then for 0.5.
    write_file("wireplumber/main.lua.d/90-enable-all.lua", "load_module('metadata') device_defaults.enable() "
                                                           "stream_defaults.enable() load_script('suspend-node.lua')");
    write_file("wireplumber/bluetooth.lua.d/90-enable-all.lua", "");
    write_file("wireplumber/wireplumber.conf.d/test.conf",
               "wireplumber.profiles = { main = { hardware.audio = disabled hardware.bluetooth = disabled"
               " hardware.video-capture = disabled support.dbus = disabled support.logind = disabled } }");
}

#define IN_THIS_FOLDER WITHOUT_A_BUS "XDG_RUNTIME_DIR=$PWD PIPEWIRE_RUNTIME_DIR=$PWD XDG_CONFIG_HOME=$PWD XDG_STATE_HOME=$PWD "

// `server` is the one of its three processes that the library talks to.
static inline void start_pipewire(const char *options) {
    static pid_t graph, policy, socket;
    if (!shell("command -v pipewire-pulse && command -v wireplumber")) skip("PipeWire is not installed");
    if (is_native_pipewire() && (*(getenv("RUNNER") ?: "") || getenv("LOADER"))) skip("PipeWire's library is only installed for this machine");
    if (server) end(policy, SIGKILL), end(server == graph ? socket : graph, SIGKILL);
    unlink("pipewire-0"), unlink("socket");
    configure_pipewire();
    graph = start(IN_THIS_FOLDER "exec pipewire", -1);
    EVENTUALLY(shell(IN_THIS_FOLDER "pw-cli info 0"));
    // All that is played passes through the graph at its own rate.
    if (strstr(options, "rate=")) EXPECT(shell(IN_THIS_FOLDER "pw-metadata -n settings 0 clock.force-rate %d", atoi(strstr(options, "rate=") + 5)));
    policy = start(IN_THIS_FOLDER "exec wireplumber", -1);
    socket = start(IN_THIS_FOLDER "exec pipewire-pulse", -1);
    server = is_native_pipewire() ? graph : socket;
    EVENTUALLY(shell("pactl load-module " SINK("alpha") " %s", options));
    EXPECT(shell("pactl load-module " SINK("beta") " %s", options));
}

// PipeWire takes a moment over it.
static inline void make_default(const char *sink) {
    EVENTUALLY(shell("s=%s; pactl set-default-sink $s && pactl set-default-source $s.monitor && "
                     "[ $(pactl info | grep -c \"^Default S.*: $s\") = 2 ]", sink));
}

// About one PipeWire 0.3.65 in 300 comes up broken: it takes a new default, but tells none of its clients, not even its
// own monitor.
static inline bool pipewire_tells_of_changes(void) {
    pid_t monitor = start(IN_THIS_FOLDER "exec stdbuf -oL pw-metadata -m >told", -1);
    bool tells = shell("told() { for try in $(seq 400); do grep -q $1 told && return; sleep 0.005; done; false; }; "
                       "told alpha && " IN_THIS_FOLDER "pw-metadata 0 probe changed && told changed");
    end(monitor, SIGKILL);
    unlink("told");
    return tells;
}

// Starts the server with these options for its outputs, and leaves the library no other driver unless one is set.
static inline void start_server_with(const char *options) {
    bool is_first = !server;
    if (is_first) {
        char folder[256], address[300];
        snprintf(address, sizeof address, "unix:%s/socket", getcwd(folder, sizeof folder));
        setenv("PULSE_SERVER", address, 1);
        snprintf(address, sizeof address, "%s/pipewire-0", folder);
        setenv("PIPEWIRE_REMOTE", address, 1);
        setenv("ALSOFT_DRIVERS", is_native_pipewire() ? "pipewire,-pulse" : "pulse", 0);
        setenv("LC_ALL", "C", 1);
    }
    (is_pipewire() ? start_pipewire : start_pulseaudio)(options);
    make_default("alpha");
    if (is_first && is_pipewire() && !pipewire_tells_of_changes()) {
        end(server, SIGKILL);
        start_server_with(options);
    }
}

static inline void start_server(void) { start_server_with("rate=48000"); }

// Makes the library use ALSA, whose default then leads to the server.
static inline void go_through_alsa(void) {
    if (is_native_pipewire()) skip("it is not a test of this driver");
    write_file("alsa.conf", "pcm.default { type pulse }\n");
    setenv("ALSA_CONFIG_PATH", "alsa.conf", 1);
    setenv("ALSOFT_DRIVERS", "alsa", 1);
}

// A named output that goes away is then disconnected, and not replaced.
static inline void forbid_moves(void) { write_file("alsoft.conf", "[pulse]\nallow-moves = false\n"); }

static inline void remove_sink(const char *sink) {
    EXPECT(shell("pactl unload-module $(pactl list short modules | awk '/sink_name=%s / { print $1 }')", sink));
}

typedef struct {
    pid_t recorder;
    FILE *pipe;
    int channels;
} Tap;

// Listens to an output, with its channels in the order of `map`.
static inline Tap tap_channels(const char *sink, const char *map, int channels) {
    char command[256];
    int ends[2];
    EXPECT(!pipe2(ends, O_CLOEXEC));
    fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);
    snprintf(command, sizeof command,
             "exec parec -d %s.monitor --raw --format=float32ne --rate=%d --channel-map=%s --channels=%d --latency-msec=40",
             sink, RATE, map, channels);
    Tap tap = {start(command, ends[1]), fdopen(ends[0], "r"), channels};
    close(ends[1]);
    return tap;
}

static inline Tap tap_on(const char *sink) { return tap_channels(sink, "front-left,front-right", 2); }

static inline Sound take(Tap tap, int frames) {
    Sound sound = silence(frames, tap.channels, RATE);
    EXPECT_EQ(fread(sound.samples, sizeof(float) * (size_t)tap.channels, (size_t)frames, tap.pipe), frames);
    return sound;
}

static inline void untap(Tap tap) {
    end(tap.recorder, SIGKILL);
    fclose(tap.pipe);
}

// Waits until a tone is, or is not, on an output.
#define HEAR(sink, hz) LISTEN_UNTIL(sink, holds_tone(take(tap, MS(50)), hz))
#define HEAR_NO(sink, hz) LISTEN_UNTIL(sink, !holds_tone(take(tap, MS(300)), hz))
#define LISTEN_UNTIL(sink, condition) \
    do { \
        Tap tap = tap_on(sink); \
        EVENTUALLY(condition); \
        untap(tap); \
    } while (0)

// The first name in a list of devices that holds `part`, or null.
static inline const char *listed(ALCenum list, const char *part) {
    const char *name = alcGetString(NULL, list);
    while (*name && !strstr(name, part)) name += strlen(name) + 1;
    return *name ? name : NULL;
}

// Plays 1000 Hz on the default output of a new server, and waits until that is heard.
static inline ALuint sounding(void) {
    start_server();
    OPEN_DEVICE(NULL);
    ALuint source = humming(1000);
    HEAR("alpha", 1000);
    return source;
}

// The next 50 ms of a capture device of mono floats at RATE, once what it already holds is thrown away.
static inline Sound captured(ALCdevice *input) {
    int stale = int_of(input, ALC_CAPTURE_SAMPLES);
    Sound sound = silence(stale + MS(50), 1, RATE);
    alcCaptureSamples(input, sound.samples, stale);
    EVENTUALLY(int_of(input, ALC_CAPTURE_SAMPLES) >= MS(50));
    alcCaptureSamples(input, sound.samples, MS(50));
    return slice(sound, 0, MS(50));
}

// The entries of a folder, such as /proc/self/task.
static inline int entries_of(const char *path) {
    int count = -2;
    DIR *folder = opendir(path);
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

// Sends standard error to a file, so that a test can show that nothing was printed.
static inline int divert_stderr(void) {
    int kept = dup(STDERR_FILENO), file = open("stderr", O_WRONLY | O_CREAT, 0600);
    dup2(file, STDERR_FILENO);
    close(file);
    return kept;
}

static inline void expect_nothing_printed(int kept) {
    dup2(kept, STDERR_FILENO);
    in_case("it printed: %s", read_file("stderr", NULL));
    EXPECT(!*read_file("stderr", NULL));
}
