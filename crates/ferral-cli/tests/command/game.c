// A small game for `ferral run`: a tone on the left, a few mistakes and leaks, and an end chosen by its argument.
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>
#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RATE = 48000, FRAMES = RATE / 5 };

static void wait_for(ALuint source) {
    for (ALint state = AL_PLAYING; state == AL_PLAYING; usleep(5000)) alGetSourcei(source, AL_SOURCE_STATE, &state);
}

static ALCdevice *play(ALCint rate) {
    ALCdevice *device = alcOpenDevice(NULL);
    if (!device) exit(1);
    alcMakeContextCurrent(alcCreateContext(device, (ALCint[]){ALC_FREQUENCY, rate, ALC_HRTF_SOFT, ALC_FALSE, 0}));
    ALCint hrtf = -1;
    alcGetIntegerv(device, ALC_HRTF_SOFT, 1, &hrtf);
    printf("%s, HRTF %d\n", alGetString(AL_VENDOR), hrtf);

    static short tone[FRAMES];
    for (int i = 0; i < FRAMES; i++) tone[i] = (short)(8192 * sin(2 * M_PI * 1000 * i / RATE));
    ALuint buffer, sources[3], effect;
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO16, tone, sizeof tone, RATE);
    alGenSources(3, sources);
    for (int i = 0; i < 2; i++) {
        alSourcei(sources[i], AL_BUFFER, (ALint)buffer);
        alSourcefv(sources[i], AL_POSITION, (ALfloat[]){-1, 0, 0});
    }
    alSourcePlayv(2, sources);

    for (int i = 0; i < 3; i++) alSourcef(sources[0], AL_PITCH, -1);
    alSourcePlay(99);
    alGetError();
    alIsExtensionPresent("a\"b\nc\xff");
    alGenEffects(1, &effect);
    alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_ECHO);
    alEffectf(effect, AL_ECHO_DAMPING, 0.25f);
    alSourcefDirect(alcGetCurrentContext(), sources[2], AL_GAIN, 0.5f);
    alDeleteSources(1, &sources[2]);
    wait_for(sources[0]);
    return device;
}

// Prints each of two signals as it comes. If one is lost, the alarm ends the wait.
static int print_signals(void) {
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    sigaddset(&wanted, SIGTERM);
    sigprocmask(SIG_BLOCK, &wanted, NULL);
    alarm(60);
    dprintf(1, "ready\n");
    for (int number; !sigwait(&wanted, &number);) dprintf(1, "%d\n", number);
    return 1;
}

int main(int count, char **arguments) {
    const char *end = count > 1 ? arguments[1] : "close";
    if (!strcmp(end, "signals")) return print_signals();
    if (!strcmp(end, "load")) return !dlopen(arguments[2], RTLD_NOW) || usleep(1500000);
    ALCdevice *device = play(RATE);
    if (!strcmp(end, "exit")) return 7;
    alcCloseDevice(device);
    if (!strcmp(end, "again")) alcCloseDevice(play(RATE)), alcCloseDevice(play(44100));
    return 0;
}
