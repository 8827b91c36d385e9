// Plays 1 kHz on the default device, then prints the file that OpenAL came from.
// Programs include the headers in both of these ways, and only Ferral has the first.
#include <AL/ferral.h>
#include <alc.h>

#include <chrono>
#include <cmath>
#include <dlfcn.h>
#include <filesystem>
#include <iostream>
#include <thread>
#include <vector>

int main() {
    ALCdevice *device = alcOpenDevice(nullptr);
    ALCcontext *context = alcCreateContext(device, nullptr);
    if (!context || !alcMakeContextCurrent(context)) return 1;

    std::vector<ALshort> samples(24000);
    for (size_t i = 0; i < samples.size(); i++) samples[i] = ALshort(16384 * std::sin(2 * M_PI * i / 48));
    ALuint buffer, source;
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO16, samples.data(), ALsizei(2 * samples.size()), 48000);
    alGenSources(1, &source);
    alSourcei(source, AL_BUFFER, ALint(buffer));
    alSourcePlay(source);
    for (ALint state = AL_PLAYING; state == AL_PLAYING; alGetSourcei(source, AL_SOURCE_STATE, &state))
        std::this_thread::sleep_for(std::chrono::milliseconds(20));

    Dl_info found;
    if (alGetError() || !dladdr(alGetProcAddress("alSourcePlay"), &found)) return 1;
    std::cout << std::filesystem::canonical(found.dli_fname).string() << '\n';
    alcMakeContextCurrent(nullptr);
    alcDestroyContext(context);
    return !alcCloseDevice(device);
}
