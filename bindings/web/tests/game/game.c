// A game that uses OpenAL as it would anywhere. pages/game.js calls its functions.
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>
#include <AL/ferral.h>
#include <emscripten.h>
#include <emscripten/threading.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RATE = 44100, QUEUED = 20, PIECE = 3001 };

static ALCdevice *device, *microphone;
static ALuint source;
static int streamed_frames, completed_buffers, last_state;

// The next frames of a tone of 500 Hz.
static void fill(short *samples, int frames) {
    for (int i = 0; i < frames; i++) samples[i] = 8000 * sin(2 * M_PI * 500 * streamed_frames++ / RATE);
}

static void queue(ALuint buffer) {
    short samples[PIECE];
    fill(samples, PIECE);
    alBufferData(buffer, AL_FORMAT_MONO16, samples, sizeof samples, RATE);
    alSourceQueueBuffers(source, 1, &buffer);
}

EMSCRIPTEN_KEEPALIVE void start_queue(void) {
    ALuint buffers[QUEUED];
    alGenBuffers(QUEUED, buffers);
    for (int i = 0; i < QUEUED; i++) queue(buffers[i]);
    alSourcePlay(source);
}

EMSCRIPTEN_KEEPALIVE void refill_queue(void) {
    ALint processed;
    alGetSourcei(source, AL_BUFFERS_PROCESSED, &processed);
    while (processed--) {
        ALuint buffer;
        alSourceUnqueueBuffers(source, 1, &buffer);
        queue(buffer);
    }
}

// 32 MB, which is more than Emscripten gives a program at first.
EMSCRIPTEN_KEEPALIVE void play_long_sound_in_a_room(void) {
    ALuint buffer, effect, slot;
    short samples[RATE / 10];
    fill(samples, RATE / 10);
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO16, NULL, 32 << 20, RATE);
    alBufferData(buffer, AL_FORMAT_MONO16, samples, sizeof samples, RATE);
    ((LPALGENEFFECTS)alGetProcAddress("alGenEffects"))(1, &effect);
    alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
    alEffectf(effect, AL_REVERB_DECAY_TIME, 4);
    alGenAuxiliaryEffectSlots(1, &slot);
    alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, effect);
    alSource3i(source, AL_AUXILIARY_SEND_FILTER, slot, 0, 0);
    alSourcei(source, AL_BUFFER, buffer);
    alSourcePlay(source);
}

// Writes a second of the tone as a WAV file, and loops it as a stream.
EMSCRIPTEN_KEEPALIVE void stream_file(void) {
    static short samples[RATE];
    fill(samples, RATE);
    unsigned format[] = {16, 0x10001, RATE, 2 * RATE, 0x100002}, size = sizeof samples, whole = size + 36;
    FILE *file = fopen("music.wav", "wb");
    fputs("RIFF", file), fwrite(&whole, 4, 1, file), fputs("WAVEfmt ", file), fwrite(format, 4, 5, file);
    fputs("data", file), fwrite(&size, 4, 1, file), fwrite(samples, 1, size, file);
    fclose(file);

    ALuint buffer;
    alGenBuffers(1, &buffer);
    alBufferFileFERRAL(buffer, "music.wav", AL_STREAM_FERRAL);
    alSourcei(source, AL_BUFFER, buffer);
    alSourcei(source, AL_LOOPING, AL_TRUE);
    alSourcePlay(source);
}

EMSCRIPTEN_KEEPALIVE void end_loop(void) { alSourcei(source, AL_LOOPING, AL_FALSE); }

// Loops a buffer of silence, and later writes the tone into it.
EMSCRIPTEN_KEEPALIVE void loop_silence(void) {
    ALuint buffer;
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO16, NULL, 2 * RATE, RATE);
    alSourcei(source, AL_BUFFER, buffer);
    alSourcei(source, AL_LOOPING, AL_TRUE);
    alSourcePlay(source);
    alcTapFERRAL(device, 4800);
}

EMSCRIPTEN_KEEPALIVE void rewrite_buffer(void) {
    static short samples[RATE];
    fill(samples, RATE);
    ALint buffer;
    alGetSourcei(source, AL_BUFFER, &buffer);
    alBufferSubDataSOFT(buffer, AL_FORMAT_MONO16, samples, 0, sizeof samples);
}

// The first resampler repeats the nearest sample.
EMSCRIPTEN_KEEPALIVE void slow_down_with_nearest(void) {
    alSourcei(source, AL_SOURCE_RESAMPLER_SOFT, 0);
    alSourcef(source, AL_PITCH, 0.25f);
}

static float peak_of(const float *samples, int count) {
    float peak = 0;
    for (int i = 0; i < count; i++) peak = fmaxf(peak, fabsf(samples[i]));
    return peak;
}

EMSCRIPTEN_KEEPALIVE float tapped_peak(void) {
    static float samples[2 * 4800];
    return peak_of(samples, 2 * alcReadTapFERRAL(device, samples, 4800));
}

EMSCRIPTEN_KEEPALIVE void start_recording(void) {
    microphone = alcCaptureOpenDevice(NULL, 16000, AL_FORMAT_MONO_FLOAT32, 16000);
    alcCaptureStart(microphone);
}

// -1 once the microphone is lost.
EMSCRIPTEN_KEEPALIVE float recorded_peak(void) {
    static float samples[16000];
    ALCint is_connected, frames;
    alcGetIntegerv(microphone, ALC_CONNECTED, 1, &is_connected);
    alcGetIntegerv(microphone, ALC_CAPTURE_SAMPLES, 1, &frames);
    alcCaptureSamples(microphone, samples, frames);
    return is_connected ? peak_of(samples, frames) : -1;
}

EMSCRIPTEN_KEEPALIVE int is_playing(void) {
    ALint state;
    alGetSourcei(source, AL_SOURCE_STATE, &state);
    return state == AL_PLAYING;
}

EMSCRIPTEN_KEEPALIVE int was_told_that_it_runs(void) { return last_state == ALC_RUNNING_FERRAL; }

EMSCRIPTEN_KEEPALIVE int buffers_completed(void) { return completed_buffers; }

EMSCRIPTEN_KEEPALIVE int has_error(void) { return alGetError() != AL_NO_ERROR; }

static void on_event(ALenum type, ALuint object, ALuint value, ALsizei length, const ALchar *message, void *user) {
    (void)object, (void)length, (void)message, (void)user;
    if (type == AL_EVENT_TYPE_DEVICE_STATE_FERRAL) last_state = value;
    else completed_buffers += value;
}

static void open_audio(void) {
    device = alcOpenDevice(NULL);
    alcMakeContextCurrent(alcCreateContext(device, NULL));
    if (!strstr(alGetString(AL_RENDERER), "Ferral") || alIsExtensionPresent("AL_SOFT_callback_buffer")) abort();
    alEventCallbackSOFT(on_event, NULL);
    alEventControlSOFT(2, (ALenum[]){AL_EVENT_TYPE_DEVICE_STATE_FERRAL, AL_EVENT_TYPE_BUFFER_COMPLETED_SOFT}, AL_TRUE);
    alGenSources(1, &source);
}

#ifdef __EMSCRIPTEN_PTHREADS__
// Opens the device and streams, while the page's thread makes calls too.
static void *stream(void *unused) {
    open_audio();
    start_queue();
    for (;; emscripten_thread_sleep(2)) refill_queue();
    return unused;
}

// Calls as fast as it can, on a loopback device that only this thread has current.
static void *render(void *unused) {
    ALCdevice *own = alcLoopbackOpenDeviceSOFT(NULL);
    ALCint format[] = {ALC_FREQUENCY, RATE, ALC_FORMAT_CHANNELS_SOFT, ALC_MONO_SOFT, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, 0};
    ALCcontext *context = alcCreateContext(own, format);
    alcSetThreadContext(context);
    for (int i = 0; i < 2000; i++) {
        ALuint name;
        float samples[16];
        alGenSources(1, &name);
        alcRenderSamplesSOFT(own, samples, 16);
        alDeleteSources(1, &name);
        if (name != 1 || alGetError() || alcGetThreadContext() != context) abort();
        if (i % 10 == 0) emscripten_thread_sleep(1);
    }
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, stream, NULL);
    pthread_create(&thread, NULL, render, NULL);
}
#else
int main(void) { open_audio(); }
#endif
