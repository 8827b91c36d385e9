// A private sound server, and an ear on what it plays.
#include "bench.h"
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { SAMPLES_A_SECOND = 2 * 48000 };

pid_t launch(const char *command, FILE **output) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC)) give_up("no pipe");
    fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);
    pid_t child = fork();
    if (child < 0) give_up("no process");
    if (child == 0) {
        int nowhere = open("/dev/null", O_WRONLY);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(output ? ends[1] : nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    close(ends[1]);
    if (output) *output = fdopen(ends[0], "r");
    return child;
}

static void retry(const char *command) {
    while (system(command)) usleep(10000);
}

// Keeps it from the hardware, and from the long periods that it chooses in a virtual machine. WirePlumber 0.4 reads the
// Lua files, and 0.5 the other.
static const char CONFIGURE_PIPEWIRE[] =
    "cd \"$BENCH_FOLDER\" && rm -f socket pipewire-0 && mkdir -p pipewire/pipewire.conf.d pipewire/pipewire-pulse.conf.d"
    " wireplumber/wireplumber.conf.d wireplumber/main.lua.d wireplumber/bluetooth.lua.d"
    " && echo 'context.properties = { vm.overrides = { } }' >pipewire/pipewire.conf.d/bench.conf"
    " && echo \"pulse.properties = { server.address = [ \\\"$PULSE_SERVER\\\" ] vm.overrides = { } }\""
    " >pipewire/pipewire-pulse.conf.d/bench.conf"
    " && echo 'load_module(\"metadata\") device_defaults.enable()' >wireplumber/main.lua.d/90-enable-all.lua"
    " && echo >wireplumber/bluetooth.lua.d/90-enable-all.lua"
    " && echo 'wireplumber.profiles = { main = { hardware.audio = disabled hardware.bluetooth = disabled"
    " hardware.video-capture = disabled support.dbus = disabled support.logind = disabled } }'"
    " >wireplumber/wireplumber.conf.d/bench.conf";

static void start_pipewire(pid_t *processes) {
    if (system(CONFIGURE_PIPEWIRE)) give_up("PipeWire cannot be configured");
    processes[0] = launch("exec pipewire", NULL);
    retry("pw-cli info 0 >/dev/null 2>&1");
    processes[1] = launch("exec pipewire-pulse", NULL);
    processes[2] = launch("XDG_STATE_HOME=$BENCH_FOLDER XDG_DATA_DIRS= exec wireplumber", NULL);
    retry("pactl load-module module-null-sink sink_name=out rate=48000 >/dev/null 2>&1");
    retry("pactl info 2>/dev/null | grep -q ': out$'");
}

const pid_t *start_server(Server server) {
    static pid_t processes[4];
    char address[128];
    snprintf(address, sizeof address, "unix:%s/socket", getenv("BENCH_FOLDER"));
    unsetenv("PULSE_SINK");
    setenv("PULSE_SERVER", address, true);
    snprintf(address, sizeof address, "%s/pipewire-0", getenv("BENCH_FOLDER"));
    setenv("PIPEWIRE_REMOTE", address, true);
    setenv("PIPEWIRE_RUNTIME_DIR", getenv("BENCH_FOLDER"), true);
    setenv("ALSOFT_DRIVERS", server == PIPEWIRE ? "pipewire,pulse" : "pulse", true);
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", true);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", true);
    // So that a library which needs a client gets the server's own, and not one that it came with.
    dlopen("libpulse.so.0", RTLD_NOW);
    if (server != PULSEAUDIO) {
        start_pipewire(processes);
        return processes;
    }
    // With shared memory, and with real-time priority if that is allowed, as on a desktop.
    processes[0] = launch("exec pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --realtime=yes"
                          " -L 'module-null-sink sink_name=out norewinds=1 rate=48000'"
                          " -L \"module-native-protocol-unix auth-anonymous=1 socket=$BENCH_FOLDER/socket\"", NULL);
    retry("pactl info >/dev/null 2>&1");
    return processes;
}

static float next_sample(FILE *heard) {
    float sample;
    if (fread(&sample, sizeof sample, 1, heard) != 1) give_up("the server cannot be heard");
    return sample;
}

FILE *listen_to_server(int latency_ms) {
    char command[128];
    FILE *heard;
    snprintf(command, sizeof command,
             "exec parec -d out.monitor --raw --format=float32ne --rate=48000 --channels=2 --latency-msec=%d", latency_ms);
    launch(command, &heard);
    next_sample(heard);
    return heard;
}

void wait_for_sound(FILE *heard) {
    while (fabsf(next_sample(heard)) < 1e-3f) {}
}

double level_of_next(FILE *heard, double seconds) {
    size_t count = (size_t)(seconds * SAMPLES_A_SECOND);
    double energy = 0;
    for (size_t i = 0; i < count; i++) energy += pow(next_sample(heard), 2);
    return level_of(energy, count);
}
