// A music player on AL_FERRAL_files: streams each file in turn, crossfading into the next.
//
//     player [-s SECONDS] FILE...      -s starts each file that far in
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/ferral.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const float CROSSFADE = 2;  // seconds

typedef struct {
    ALuint source, buffer;
    float start, length;
} Track;

static void close_track(Track *track) {
    if (track->source) alDeleteSources(1, &track->source);
    alDeleteBuffers(1, &track->buffer);
    *track = (Track){0};
}

// A track with no source, if the file cannot be played.
static Track open_track(const char *path, float start) {
    Track track = {0};
    alGenBuffers(1, &track.buffer);
    alBufferFileFERRAL(track.buffer, path, AL_STREAM_FERRAL);
    if (alGetError()) {
        fprintf(stderr, "%s\n", alGetFileErrorFERRAL());
        close_track(&track);
        return track;
    }
    alGetBufferf(track.buffer, AL_SEC_LENGTH_SOFT, &track.length);
    alGenSources(1, &track.source);
    alSourcei(track.source, AL_BUFFER, (ALint)track.buffer);
    if (start < track.length) alSourcef(track.source, AL_SEC_OFFSET, track.start = start);
    printf("%s (%d:%02d)\n", path, (int)track.length / 60, (int)track.length % 60);
    return track;
}

static float seconds_left(const Track *track) {
    ALint state = AL_STOPPED;
    ALfloat offset = 0;
    if (track->source) alGetSourcei(track->source, AL_SOURCE_STATE, &state);
    if (state != AL_PLAYING) return 0;
    alGetSourcef(track->source, AL_SEC_OFFSET, &offset);
    return track->length - offset;
}

static void nap(void) { nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL); }

// Starts `next` as `last` ends, keeping the sum of their powers steady.
static void crossfade(Track *last, Track *next) {
    float span = fminf(CROSSFADE, (next->length - next->start) / 2);
    while (seconds_left(last) > span) nap();
    span = seconds_left(last);
    alSourcef(next->source, AL_GAIN, span > 0 ? 0 : 1);
    alSourcePlay(next->source);
    for (float left; (left = seconds_left(last)) > 0; nap()) {
        alSourcef(last->source, AL_GAIN, sqrtf(left / span));
        alSourcef(next->source, AL_GAIN, sqrtf(1 - left / span));
    }
    alSourcef(next->source, AL_GAIN, 1);
    close_track(last);
}

int main(int argc, char **argv) {
    int first = argc > 2 && !strcmp(argv[1], "-s") ? 3 : 1, status = 0;
    float start = first == 3 ? fmaxf(0, strtof(argv[2], NULL)) : 0;
    if (first >= argc) return fprintf(stderr, "usage: %s [-s SECONDS] FILE...\n", argv[0]), 2;
    ALCdevice *device = alcOpenDevice(NULL);
    ALCcontext *context = alcCreateContext(device, NULL);
    if (!context || !alcMakeContextCurrent(context)) return fprintf(stderr, "No sound device.\n"), 1;

    Track playing = {0};
    for (int i = first; i < argc; i++) {
        Track next = open_track(argv[i], start);
        if (!next.source) {
            status = 1;
            continue;
        }
        crossfade(&playing, &next);
        playing = next;
    }
    while (seconds_left(&playing) > 0) nap();
    close_track(&playing);
    alcMakeContextCurrent(NULL);
    alcDestroyContext(context);
    alcCloseDevice(device);
    return status;
}
