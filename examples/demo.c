// A fly-by in plain OpenAL 1.1: a plane passes, sounding its horn ahead, while a tune streams behind you.
// It plays on the default device. With no sound card, it writes demo.wav from a loopback device instead.
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

enum { RATE = 48000, SECONDS = 8, TICKS_A_SECOND = 50, TICK = RATE / TICKS_A_SECOND, NOTE = RATE / 4, QUEUED = 3 };

// One second of the harmonics of `hz`. It holds whole cycles, so it loops without a click.
static ALuint drone(int hz, int harmonics) {
    static int16_t samples[RATE];
    for (int i = 0; i < RATE; i++) {
        double sum = 0;
        for (int k = 1; k <= harmonics; k++) sum += sin(2 * M_PI * k * hz * i / RATE) / k;
        samples[i] = (int16_t)(12000 * sum);
    }
    ALuint buffer;
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO16, samples, sizeof samples, RATE);
    return buffer;
}

// Fills a buffer with the next plucked note of the tune, and queues it.
static void queue_note(ALuint source, ALuint buffer) {
    static const int semitones[] = {0, 4, 7, 12, 9, 5, 9, 12, 7, 2, 7, 11, 12, 7, 4, 0};
    static int played;
    static int16_t samples[NOTE];
    double hz = 330 * pow(2, semitones[played++ % 16] / 12.0);
    for (int i = 0; i < NOTE; i++) {
        double envelope = fmin(i / 100.0, pow(1 - (double)i / NOTE, 2));
        samples[i] = (int16_t)(12000 * envelope * sin(2 * M_PI * hz * i / RATE));
    }
    alBufferData(buffer, AL_FORMAT_MONO16, samples, sizeof samples, RATE);
    alSourceQueueBuffers(source, 1, &buffer);
}

static FILE *start_wav(const char *path) {
    uint32_t bytes = 4 * RATE * SECONDS;
    FILE *file = fopen(path, "wb");
    if (!file) return NULL;
    fputs("RIFF", file);
    fwrite(&(uint32_t){36 + bytes}, 4, 1, file);
    fputs("WAVEfmt ", file);
    fwrite((uint32_t[]){16, 1 | 2 << 16, RATE, 4 * RATE, 4 | 16 << 16}, 4, 5, file);  // 16-bit stereo
    fputs("data", file);
    fwrite(&bytes, 4, 1, file);
    return file;
}

// Lets one tick pass: on the clock, or into the file.
static void wait_a_tick(ALCdevice *device, FILE *wav) {
    if (wav) {
        int16_t samples[2 * TICK];
        alcRenderSamplesSOFT(device, samples, TICK);
        fwrite(samples, sizeof samples, 1, wav);
    } else {
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / TICKS_A_SECOND}, NULL);
    }
}

static void fly_by(ALCdevice *device, FILE *wav) {
    enum { ENGINE, HORN, TUNE };
    const float speed = 40;  // metres a second, from left to right
    ALuint sources[3], drones[] = {drone(70, 24), drone(440, 5)}, notes[QUEUED];
    alGenSources(3, sources);
    for (int i = ENGINE; i <= HORN; i++) {
        alSourcei(sources[i], AL_BUFFER, (ALint)drones[i]);
        alSourcei(sources[i], AL_LOOPING, AL_TRUE);
        alSourcef(sources[i], AL_REFERENCE_DISTANCE, 12);
        alSource3f(sources[i], AL_VELOCITY, speed, 0, 0);
    }
    alSource3f(sources[HORN], AL_DIRECTION, 1, 0, 0);
    alSourcef(sources[HORN], AL_CONE_INNER_ANGLE, 60);
    alSourcef(sources[HORN], AL_CONE_OUTER_ANGLE, 300);
    alSourcef(sources[HORN], AL_CONE_OUTER_GAIN, 0.1f);
    alSourcef(sources[HORN], AL_GAIN, 0.6f);
    alSource3f(sources[TUNE], AL_POSITION, 0, 0, 1.5f);
    alGenBuffers(QUEUED, notes);
    for (int i = 0; i < QUEUED; i++) queue_note(sources[TUNE], notes[i]);

    for (int tick = 0; tick < SECONDS * TICKS_A_SECOND; tick++) {
        float time = (float)tick / TICKS_A_SECOND;
        for (int i = ENGINE; i <= HORN; i++) alSource3f(sources[i], AL_POSITION, speed * (time - SECONDS / 2), 5, -10);
        alListenerf(AL_GAIN, fmaxf(0, fminf(1, SECONDS - 0.1f - time)));
        if (tick == 0) alSourcePlayv(3, sources);
        ALint finished = 0;
        for (alGetSourcei(sources[TUNE], AL_BUFFERS_PROCESSED, &finished); finished > 0; finished--) {
            ALuint buffer;
            alSourceUnqueueBuffers(sources[TUNE], 1, &buffer);
            queue_note(sources[TUNE], buffer);
        }
        wait_a_tick(device, wav);
    }
    alDeleteSources(3, sources);
    alDeleteBuffers(2, drones);
    alDeleteBuffers(QUEUED, notes);
}

int main(void) {
    const ALCint to_file[] = {ALC_FREQUENCY, RATE, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
                              ALC_FORMAT_TYPE_SOFT, ALC_SHORT_SOFT, 0};
    FILE *wav = NULL;
    ALCdevice *device = alcOpenDevice(NULL);
    if (!device) {
        if (!(wav = start_wav("demo.wav"))) return perror("No sound card, and cannot write demo.wav"), 1;
        device = alcLoopbackOpenDeviceSOFT(NULL);
    }
    ALCcontext *context = alcCreateContext(device, wav ? to_file : NULL);
    if (!context || !alcMakeContextCurrent(context)) return fprintf(stderr, "Cannot create a context.\n"), 1;

    printf("OpenAL %s\n", alGetString(AL_VERSION));
    if (wav) printf("No sound card was found, so the fly-by goes to demo.wav.\n");
    else printf("Playing a fly-by on %s.\n", alcGetString(device, ALC_ALL_DEVICES_SPECIFIER));
    fly_by(device, wav);

    ALenum error = alGetError();
    alcMakeContextCurrent(NULL);
    alcDestroyContext(context);
    alcCloseDevice(device);
    if (error) return fprintf(stderr, "OpenAL error %#x\n", error), 1;
    if (wav && (ferror(wav) || fclose(wav))) return perror("Cannot write demo.wav"), 1;
    return 0;
}
