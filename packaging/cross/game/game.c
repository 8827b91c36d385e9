// Renders a steady sound on a loopback device, and succeeds if it comes out at the level of a source straight ahead.
#define AL_ALEXT_PROTOTYPES
#include <AL/alext.h>
#include <AL/ferral.h>

int main(void) {
    const ALCint attributes[] = {
        ALC_FREQUENCY, 48000, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, 0,
    };
    ALCdevice *device = alcLoopbackOpenDeviceSOFT(0);
    if (!alcMakeContextCurrent(alcCreateContext(device, attributes))) return 1;

    ALshort samples[200];
    ALfloat frames[100][2];
    ALuint buffer, source;
    for (int i = 0; i < 200; i++) samples[i] = 16384;
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO16, samples, sizeof samples, 48000);
    alGenSources(1, &source);
    alSourcei(source, AL_BUFFER, (ALint)buffer);
    alSourcePlay(source);
    alcRenderSamplesSOFT(device, frames, 100);
    int is_right = frames[99][0] > 0.29f && frames[99][0] < 0.31f && alIsExtensionPresent("AL_FERRAL_files");
    return !(is_right && alcCloseDevice(device));
}
