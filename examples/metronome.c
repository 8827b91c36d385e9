// A metronome on AL_FERRAL_scheduling. Each beep is started, faded and stopped on the device's clock, so it is exact
// however late this loop runs. Half way, the device is paused, and the beat goes on from where it was.
//
//     metronome [BEATS_A_MINUTE]
#include "example.h"

enum { RATE = 48000, CYCLE = RATE / 1000, BEATS = 16, VOICES = 4 };

static void AL_APIENTRY tell(ALenum type, ALuint object, ALuint state, ALsizei length, const ALchar *text, void *user) {
    (void)type, (void)object, (void)state, (void)user;
    printf("(%.*s)\n", length, text);
}

static void beep(ALuint source, ALint64SOFT time, float pitch) {
    alSourcef(source, AL_GAIN, 0.5f);
    alSourcef(source, AL_PITCH, pitch);
    alSourcePlayAtTimeSOFT(source, time);
    alSourceRampFERRAL(source, AL_GAIN, AL_RAMP_EXPONENTIAL_FERRAL, 0, time + 10 * MILLISECOND, time + 150 * MILLISECOND);
    alSourceStopAtTimeFERRAL(source, time + 150 * MILLISECOND);
}

int main(int argc, char **argv) {
    double tempo = argc > 1 ? atof(argv[1]) : 120;
    if (!(tempo >= 20 && tempo <= 400)) return fprintf(stderr, "usage: %s [BEATS_A_MINUTE, 20 to 400]\n", argv[0]), 2;
    ALCdevice *device = open_default(NULL);
    alEventCallbackSOFT(tell, NULL);
    alEventControlSOFT(1, (ALenum[]){AL_EVENT_TYPE_DEVICE_STATE_FERRAL}, AL_TRUE);

    float cycle[CYCLE];
    for (int i = 0; i < CYCLE; i++) cycle[i] = sinf(2 * (float)M_PI * i / CYCLE);
    ALuint buffer, sources[VOICES];
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO_FLOAT32, cycle, sizeof cycle, RATE);
    alGenSources(VOICES, sources);
    for (int i = 0; i < VOICES; i++) alSourcei(sources[i], AL_BUFFER, (ALint)buffer), alSourcei(sources[i], AL_LOOPING, AL_TRUE);

    ALint64SOFT ahead = 200 * MILLISECOND, time = clock_of(device) + ahead;
    for (int beat = 0; beat < BEATS; beat++, time += (ALint64SOFT)(60 * SECOND / tempo)) {
        while (clock_of(device) < time - ahead) nap(20);
        beep(sources[beat % VOICES], time, beat % 4 ? 1 : 1.5f);
        printf("%d at %.3f s\n", beat % 4 + 1, (double)time / SECOND);
        if (beat != BEATS / 2) continue;
        alcDevicePauseSOFT(device);
        nap(900);
        alcDeviceResumeSOFT(device);
    }
    while (clock_of(device) < time) nap(20);
    alDeleteSources(VOICES, sources);
    alDeleteBuffers(1, &buffer);
    return close_default(device);
}
