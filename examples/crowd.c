// A walk through a crowd of 10,000 on AL_FERRAL_voices, watched through ALC_FERRAL_meters. Only the 256 who are most
// audible are mixed. Now and then a bell is fired and forgotten, and the crowd's group hushes for it.
#include "example.h"

enum { RATE = 22050, PEOPLE = 10000, BUDGET = 256, MURMURS = 16, FRAMES = 2 * RATE, SECONDS = 10, TAP = 1 << 14 };

static float between(float low, float high) { return low + (high - low) * (float)rand() / (float)RAND_MAX; }

// A buzz through two formants, cut into syllables. With no formants it is a bell.
static ALuint sound_of(float hz, float formant) {
    static float samples[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        float time = (float)i / RATE, turn = 2 * (float)M_PI * time, age = fmodf(time, 1 / hz);
        float vowel = expf(-600 * age) * (sinf(2 * (float)M_PI * formant * age) + 0.4f * sinf(16 * formant * age));
        float bell = expf(-4 * time) * (sinf(turn * hz) + 0.5f * sinf(2.76f * turn * hz));
        samples[i] = 0.4f * (formant ? vowel * fabsf(sinf(2 * turn) * sinf(turn / 2)) : bell);
    }
    ALuint buffer;
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO_FLOAT32, samples, sizeof samples, RATE);
    return buffer;
}

// Of all that the tap has gathered, in dB.
static double tapped_level(ALCdevice *device) {
    static float samples[TAP];
    double energy = 1e-12, count = 1;
    int channels = (int)alcGetMeterFERRAL(device, ALC_TAP_CHANNELS_FERRAL);
    for (int frames; channels && (frames = alcReadTapFERRAL(device, samples, TAP / channels)); count += frames * channels)
        for (int i = 0; i < frames * channels; i++) energy += samples[i] * samples[i];
    return 10 * log10(energy / count);
}

int main(void) {
    ALCdevice *device = open_default((ALCint[]){ALC_MONO_SOURCES, PEOPLE + 1, 0});
    static ALuint people[PEOPLE], sounds[MURMURS + 1], crowd, tower;
    for (int i = 0; i < MURMURS; i++) sounds[i] = sound_of(between(100, 240), between(350, 800));
    sounds[MURMURS] = sound_of(660, 0);
    alVoiceBudgetFERRAL(BUDGET);
    alGenGroupsFERRAL(1, &crowd);
    alGenSources(PEOPLE, people);
    for (int i = 0; i < PEOPLE; i++) {
        alSourcei(people[i], AL_BUFFER, (ALint)sounds[i % MURMURS]);
        alSourcei(people[i], AL_LOOPING, AL_TRUE);
        alSourcei(people[i], AL_GROUP_FERRAL, (ALint)crowd);
        alSourcef(people[i], AL_PITCH, between(0.85f, 1.15f));
        alSourcef(people[i], AL_SEC_OFFSET, between(0, 1.9f));
        alSource3f(people[i], AL_POSITION, between(-60, 60), 0, between(-60, 60));
    }
    alSourcePlayv(PEOPLE, people);
    // It never plays: it is what the bells are like.
    alGenSources(1, &tower);
    alSourcei(tower, AL_PRIORITY_FERRAL, 1);
    alSourcef(tower, AL_REFERENCE_DISTANCE, 30);
    alcTapFERRAL(device, 1 << 17);
    alcGetMeterFERRAL(device, ALC_MIXER_LOAD_FERRAL);

    ALint64SOFT began = clock_of(device);
    for (int second = 1; second <= SECONDS; second++) {
        alGroupfFERRAL(crowd, AL_GAIN, second % 4 ? 0.5f : 0.15f);
        if (second % 4 == 0) alFireAndForgetFERRAL(sounds[MURMURS], tower, (float[]){between(-30, 30), 10, -20}, 1, 1);
        for (ALint64SOFT time; (time = clock_of(device) - began) < second * SECOND; nap(16))
            alListener3f(AL_POSITION, 0, 0, -2 * (float)time / (float)SECOND);
        printf("%3.0f real, %4.0f virtual, load %4.1f%%, peak %.2f, level %.0f dB, %.0f underruns\n",
               alcGetMeterFERRAL(device, ALC_REAL_VOICES_FERRAL), alcGetMeterFERRAL(device, ALC_VIRTUAL_VOICES_FERRAL),
               100 * alcGetMeterFERRAL(device, ALC_MIXER_LOAD_FERRAL), alcGetMeterFERRAL(device, ALC_PEAK_LEVEL_FERRAL),
               tapped_level(device), alcGetMeterFERRAL(device, ALC_UNDERRUNS_FERRAL));
    }
    alDeleteSources(PEOPLE, people);
    alDeleteSources(1, &tower);
    alDeleteBuffers(MURMURS + 1, sounds);
    return close_default(device);
}
