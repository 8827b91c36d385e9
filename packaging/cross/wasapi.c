// Windows programs that wasapi-test runs: `wasapi.exe SCENE`. With ENGINE defined, this is a game's engine.dll.
#include <AL/al.h>
#include <AL/alc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define EXPECT(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: expected %s\n", __LINE__, #condition), (void)TerminateProcess(GetCurrentProcess(), 1)))

enum { RATE = 48000 };

static ALCdevice *device;
static ALCcontext *context;

// Plays 1000 Hz from so many sources, and returns the last once the mixer has begun on it.
static ALuint play(int sources) {
    static short tone[RATE];
    for (int i = 0; i < RATE; i++) tone[i] = (short)(16384 * sin(2 * 3.141592653589793 * 1000 * i / RATE));
    EXPECT((device = alcOpenDevice(NULL)) && (context = alcCreateContext(device, NULL)) && alcMakeContextCurrent(context));
    ALuint buffer, source = 0;
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO16, tone, sizeof tone, RATE);
    for (int i = 0; i < sources; i++) {
        alGenSources(1, &source);
        alSourcei(source, AL_BUFFER, (ALint)buffer);
        alSourcei(source, AL_LOOPING, AL_TRUE);
        alSourcePlay(source);
    }
    for (ALint offset = 0; offset == 0; Sleep(2)) alGetSourcei(source, AL_SAMPLE_OFFSET, &offset);
    return source;
}

static ALCboolean close_all(void) {
    alcMakeContextCurrent(NULL);
    alcDestroyContext(context);
    return alcCloseDevice(device);
}

#ifdef ENGINE
static ALuint source;

static DWORD WINAPI keep_calling(void *unused) {
    (void)unused;
    for (ALint state;;) alGetSourcei(source, AL_SOURCE_STATE, &state);
    return 0;
}

// The mixer and the caller are then most often killed while they hold a lock.
__declspec(dllexport) void start_engine(int with_caller) {
    source = play(200);
    if (with_caller) CreateThread(NULL, 0, keep_calling, NULL, 0, NULL);
    Sleep(50);
}

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *is_exiting) {
    (void)module;
    if (reason != DLL_PROCESS_DETACH) return TRUE;
    EXPECT(is_exiting);
    alSourceStop(source);
    alDeleteSources(1, &source);
    // It fails if a thread has died with the device's lock, but must not wait.
    close_all();
    CloseHandle(CreateFileA("closed", GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL));
    return TRUE;
}
#else
static void open_and_close_without_com(void) {
    for (int i = 0; i < 100; i++) {
        EXPECT(*alcGetString(NULL, ALC_ALL_DEVICES_SPECIFIER));
        play(1);
        EXPECT(close_all());
    }
    // The program's own thread is still free to choose its apartment.
    EXPECT(CoInitializeEx(NULL, COINIT_APARTMENTTHREADED) == S_OK);
}

static int log_has(const char *words) {
    char text[8192] = "";
    FILE *log = fopen("log", "r");
    EXPECT(log && fread(text, 1, sizeof text - 1, log) && !fclose(log));
    return strstr(text, words) != NULL;
}

// The default input hears the output.
static void record(void) {
    enum { FRAMES = RATE / 10 };
    static short heard[FRAMES];
    play(1);
    ALCdevice *input = alcCaptureOpenDevice(NULL, RATE, AL_FORMAT_MONO16, RATE);
    EXPECT(input);
    alcCaptureStart(input);
    for (double level = 0; fabs(level - 0.298) > 0.01;) {
        for (ALCint held = 0; held < FRAMES; Sleep(5)) alcGetIntegerv(input, ALC_CAPTURE_SAMPLES, 1, &held);
        alcCaptureSamples(input, heard, FRAMES);
        double sine = 0, cosine = 0;
        for (int i = 0; i < FRAMES; i++) {
            sine += heard[i] * sin(2 * 3.141592653589793 * 1000 * i / RATE);
            cosine += heard[i] * cos(2 * 3.141592653589793 * 1000 * i / RATE);
        }
        level = hypot(sine, cosine) * 2 / FRAMES / 32768;
    }
    // It is logged a moment after a stream has started.
    while (!log_has(" priority")) Sleep(20);
    EXPECT(log_has("runs at real-time priority"));
    EXPECT(alcCaptureCloseDevice(input));
    EXPECT(close_all());
}

int main(int argc, char **argv) {
    EXPECT(argc >= 2);
    if (!strcmp(argv[1], "open-and-close")) open_and_close_without_com();
    else if (!strcmp(argv[1], "record")) record();
    else ((void (*)(int))(void (*)(void))GetProcAddress(LoadLibraryA("engine.dll"), "start_engine"))(argc > 2);
    return 0;
}
#endif
