// The loopback device, and what plays on it.
#include "harness.h"

ALCdevice *device;
ALCcontext *context;

void open_loopback(const ALCint *attributes) {
    close_loopback();
    ALCint list[64] = {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT};
    for (; *attributes; attributes += 2) {
        int at = 0;
        while (list[at] && list[at] != attributes[0]) at += 2;
        EXPECT(at + 2 < COUNT(list));
        memcpy(list + at, attributes, 2 * sizeof *list);
    }
    EXPECT(device = alcLoopbackOpenDeviceSOFT(NULL));
    EXPECT(context = alcCreateContext(device, list));
    EXPECT(alcMakeContextCurrent(context));
}

void close_loopback(void) {
    if (context && alcGetCurrentContext() == context) {
        EXPECT_AL_ERROR(AL_NO_ERROR);
        alcMakeContextCurrent(NULL);
    }
    if (context) alcDestroyContext(context);
    if (device) alcCloseDevice(device);
    context = NULL;
    device = NULL;
}

void ferral_only(void) {
    EXPECT(alcGetCurrentContext());
    if (strncmp(alGetString(AL_RENDERER), "Ferral", 6)) skip("only Ferral promises this");
}

static ALCint device_int(ALCenum property) {
    ALCint value = 0;
    alcGetIntegerv(device, property, 1, &value);
    return value;
}

static int device_channels(void) {
    switch (device_int(ALC_FORMAT_CHANNELS_SOFT)) {
    case ALC_MONO_SOFT: return 1;
    case ALC_STEREO_SOFT: return 2;
    case ALC_QUAD_SOFT: return 4;
    case ALC_5POINT1_SOFT: return 6;
    case ALC_6POINT1_SOFT: return 7;
    case ALC_7POINT1_SOFT: return 8;
    }
    int order = device_int(ALC_AMBISONIC_ORDER_SOFT);
    return (order + 1) * (order + 1);
}

static double sample_at(const void *samples, ALCenum type, int i) {
    switch (type) {
    case ALC_BYTE_SOFT: return ((const int8_t *)samples)[i] * 0x1p-7;
    case ALC_UNSIGNED_BYTE_SOFT: return ((const uint8_t *)samples)[i] * 0x1p-7 - 1;
    case ALC_SHORT_SOFT: return ((const int16_t *)samples)[i] * 0x1p-15;
    case ALC_UNSIGNED_SHORT_SOFT: return ((const uint16_t *)samples)[i] * 0x1p-15 - 1;
    case ALC_INT_SOFT: return ((const int32_t *)samples)[i] * 0x1p-31;
    case ALC_UNSIGNED_INT_SOFT: return ((const uint32_t *)samples)[i] * 0x1p-31 - 1;
    default: return ((const float *)samples)[i];
    }
}

Sound render_in_blocks(int frames, int block) {
    Sound sound = silence(frames, device_channels(), device_int(ALC_FREQUENCY));
    ALCenum type = device_int(ALC_FORMAT_TYPE_SOFT);
    size_t room = sizeof(float) * block * sound.channels;
    void *raw = scratch(room);
    for (int done = 0; done < frames; done += block) {
        Sound part = slice(sound, done, block < frames - done ? block : frames - done);
        // NaN as floats, so that a sample left unwritten is caught.
        memset(raw, 0xFF, room);
        alcRenderSamplesSOFT(device, raw, part.frames);
        for (int i = 0; i < part.frames * part.channels; i++) {
            part.samples[i] = (float)sample_at(raw, type, i);
            EXPECT(isfinite(part.samples[i]));
        }
    }
    return sound;
}

Sound render(int frames) { return render_in_blocks(frames, frames); }

Sound settled(void) {
    int rate = device_int(ALC_FREQUENCY);
    render(rate / 20);
    return render(rate / 10);
}

ALuint buffer_from(ALenum format, const void *data, int bytes, int rate) {
    ALuint buffer = 0;
    alGenBuffers(1, &buffer);
    alBufferData(buffer, format, data, bytes, rate);
    EXPECT_AL_ERROR(AL_NO_ERROR);
    return buffer;
}

ALuint buffer_of(Sound sound) {
    static const ALenum formats[] = {[1] = AL_FORMAT_MONO_FLOAT32, AL_FORMAT_STEREO_FLOAT32, [4] = AL_FORMAT_QUAD32,
                                     [6] = AL_FORMAT_51CHN32, AL_FORMAT_61CHN32, AL_FORMAT_71CHN32};
    return buffer_from(formats[sound.channels], sound.samples, 4 * sound.frames * sound.channels, sound.rate);
}

ALuint buffer16_of(Sound sound) {
    static const ALenum formats[] = {[1] = AL_FORMAT_MONO16, AL_FORMAT_STEREO16, [4] = AL_FORMAT_QUAD16,
                                     [6] = AL_FORMAT_51CHN16, AL_FORMAT_61CHN16, AL_FORMAT_71CHN16};
    return buffer_from(formats[sound.channels], to_16_bits(sound), 2 * sound.frames * sound.channels, sound.rate);
}

ALuint source_of(ALuint buffer) {
    ALuint source = 0;
    alGenSources(1, &source);
    alSourcei(source, AL_BUFFER, (ALint)buffer);
    EXPECT_AL_ERROR(AL_NO_ERROR);
    return source;
}

ALuint playing(ALuint buffer) {
    ALuint source = source_of(buffer);
    alSourcePlay(source);
    return source;
}

ALuint looping(ALuint buffer) {
    ALuint source = source_of(buffer);
    alSourcei(source, AL_LOOPING, AL_TRUE);
    alSourcePlay(source);
    return source;
}

void place(ALuint source, double azimuth, double distance) {
    double angle = azimuth * M_PI / 180;
    alSource3f(source, AL_POSITION, (float)(distance * sin(angle)), 0, (float)(-distance * cos(angle)));
}

ALint source_int(ALuint source, ALenum property) {
    ALint value = INT32_MIN;
    alGetSourcei(source, property, &value);
    return value;
}

ALfloat source_float(ALuint source, ALenum property) {
    ALfloat value = NAN;
    alGetSourcef(source, property, &value);
    return value;
}
