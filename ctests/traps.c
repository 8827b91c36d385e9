// Delphi, Free Pascal and some debug builds run with floating-point traps on. No call may set one off, or change them.
#include "efx.h"

#if defined __GLIBC__ && (defined __x86_64__ || defined __i386__)
#include "real_time.h"
#include <fenv.h>
#include <float.h>

enum { TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };

static float frames[2 * 1024];

static void mix(void) { alcRenderSamplesSOFT(device, frames, 1024); }

static void expect_traps_kept(void) {
    EXPECT_EQ(fegetexcept(), TRAPS);
    fedisableexcept(TRAPS);
    alGetError();
}

TEST(extreme_values_of_every_property_set_off_none) {
    OPEN_LOOPBACK(ALC_HRTF_SOFT, ALC_TRUE);
    ferral_only();
    ALuint source = looping(buffer_of(noise(0.5, 999, 1, 44100)));
    const float floats[] = {NAN, INFINITY, -FLT_MAX, FLT_MAX, FLT_TRUE_MIN, 0};
    const double doubles[] = {NAN, INFINITY, -DBL_MAX, DBL_MAX, DBL_MIN, 0};
    const ALenum ranges[][2] = {{0x200, 0x214}, {0x1001, 0x1036}, {0xC000, 0xC003}, {0x20004, 0x2000C}};
    feenableexcept(TRAPS);
    for (int i = 0; i < COUNT(floats); i++) {
        float value = floats[i], six[] = {value, value, value, value, value, value};
        double wide[] = {doubles[i], doubles[i], doubles[i], doubles[i], doubles[i], doubles[i]};
        ALint integers[6];
        for (int range = 0; range < COUNT(ranges); range++) {
            for (ALenum property = ranges[range][0]; property <= ranges[range][1]; property++) {
                alSourcef(source, property, value);
                alSource3f(source, property, value, value, value);
                alSourcefv(source, property, six);
                alSourcedvSOFT(source, property, wide);
                alGetSourceiv(source, property, integers);
                alListenerfv(property, six);
                alGetListeneriv(property, integers);
            }
        }
        alDopplerFactor(value);
        alSpeedOfSound(value);
        alSourcePlay(source);
        mix();
    }
    expect_traps_kept();
}

TEST(effects_and_samples_that_are_not_numbers_set_off_none) {
    Sound broken = noise(0.5, 2000, 1, RATE);
    broken.samples[7] = NAN, broken.samples[9] = INFINITY;
    OPEN_LOOPBACK();
    ferral_only();
    feenableexcept(TRAPS);
    ALuint source = looping(buffer_from(AL_FORMAT_MONO_FLOAT32, broken.samples, 4 * broken.frames, 22050));
    for (ALenum type = AL_EFFECT_REVERB; type <= AL_EFFECT_EQUALIZER + 1; type++) {
        ALuint effect = effect_of(type > AL_EFFECT_EQUALIZER ? AL_EFFECT_EAXREVERB : type);
        for (ALenum parameter = 1; parameter < 24; parameter++) {
            alEffectf(effect, parameter, NAN);
            alEffectf(effect, parameter, 0);
        }
        ALuint filter = filter_of(AL_FILTER_LOWPASS);
        alFilterf(filter, AL_LOWPASS_GAINHF, 0);
        send_to(source, 0, slot_of(effect), filter);
        mix();
    }
    expect_traps_kept();
}

// A new thread starts with the traps of the one that made it.
TEST(a_device_that_is_opened_with_them_on_plays) {
    setenv("FERRAL_DRIVERS", "null", 1);
    Sound sound = noise(0.5, 4800, 1, 44100);
    feenableexcept(TRAPS);
    OPEN_DEVICE(NULL, ALC_HRTF_SOFT, ALC_TRUE);
    ferral_only();
    ALuint source = source_of(buffer_of(sound));
    alSourcef(source, AL_REFERENCE_DISTANCE, 0);
    send_to(source, 0, slot_of(effect_of(AL_EFFECT_EAXREVERB)), 0);
    alSourcePlay(source);
    EVENTUALLY(source_int(source, AL_SOURCE_STATE) == AL_STOPPED);
    EXPECT_ABOVE(seconds_of(ALC_DEVICE_CLOCK_SOFT), 0.1);
    expect_traps_kept();
}
#endif
