// Effects, output stages and HRTFs are built and run on half of a 64 KB stack, which leaves the rest to the program.
#include "room.h"

#ifdef __linux__
#include <alloca.h>
#include <pthread.h>
#include <unistd.h>

enum { ALLOWED = 32 << 10 };

// Uses up all of the thread's stack but `ALLOWED`, so that going further hits its guard page.
static void *play_near_the_end(void *scene) {
    pthread_attr_t attributes;
    void *end;
    size_t size;
    EXPECT(!pthread_getattr_np(pthread_self(), &attributes) && !pthread_attr_getstack(&attributes, &end, &size));
    pthread_attr_destroy(&attributes);
    volatile char *filler = alloca((size_t)((char *)&size - (char *)end) - ALLOWED);
    *filler = 0;
    ((void (*)(void))scene)();
    return NULL;
}

static void on_a_small_stack(void (*scene)(void)) {
    // The library starts up here.
    OPEN_LOOPBACK();
    ferral_only();
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    EXPECT(!pthread_attr_setstacksize(&attributes, 512 << 10));
    EXPECT(!pthread_create(&thread, &attributes, play_near_the_end, scene));
    pthread_join(thread, NULL);
}

static void every_effect(void) {
    const ALenum types[] = {
        AL_EFFECT_REVERB, AL_EFFECT_EAXREVERB, AL_EFFECT_CHORUS, AL_EFFECT_DISTORTION, AL_EFFECT_ECHO, AL_EFFECT_FLANGER,
        AL_EFFECT_FREQUENCY_SHIFTER, AL_EFFECT_VOCAL_MORPHER, AL_EFFECT_PITCH_SHIFTER, AL_EFFECT_RING_MODULATOR,
        AL_EFFECT_AUTOWAH, AL_EFFECT_COMPRESSOR, AL_EFFECT_EQUALIZER, AL_EFFECT_DEDICATED_DIALOGUE, AL_EFFECT_CONVOLUTION_SOFT,
    };
    Sound field = noise(0.01, 30000, 4, 44100);
    ALuint response = buffer_from(AL_FORMAT_BFORMAT3D_FLOAT32, field.samples, 16 * field.frames, field.rate);
    // One slot takes each effect in turn while it is playing, which also runs the fades between them.
    ALuint slot = slot_of(effect_of(AL_EFFECT_NULL));
    alAuxiliaryEffectSloti(slot, AL_BUFFER, (ALint)response);
    alSourcei(play_into(slot, noise(0.3, RATE, 1, RATE), 30), AL_LOOPING, AL_TRUE);
    for (int i = 0; i < COUNT(types); i++) {
        in_case("effect %#x", types[i]);
        ALuint effect = effect_of(types[i]);
        load(slot, effect);
        render(RATE / 10);
        if (types[i] == AL_EFFECT_EAXREVERB) {
            alEffectf(effect, AL_EAXREVERB_ECHO_DEPTH, 1);
            alEffectf(effect, AL_EAXREVERB_MODULATION_DEPTH, 1);
            load(slot, effect);
        }
        EXPECT_ABOVE(peak(render(RATE / 10)), 1e-3);
    }
}

static void every_output(void) {
    const ALCint outputs[][2] = {
        {ALC_HRTF_SOFT, ALC_TRUE},
        {ALC_OUTPUT_MODE_SOFT, ALC_STEREO_UHJ_SOFT},
        {ALC_FORMAT_CHANNELS_SOFT, ALC_7POINT1_SOFT},
        {ALC_FORMAT_TYPE_SOFT, ALC_SHORT_SOFT},
    };
    for (int i = 0; i < 2 * COUNT(outputs); i++) {
        int rate = i % 2 ? 192000 : RATE;
        in_case("output %d at %d Hz", i / 2, rate);
        OPEN_LOOPBACK(ALC_FREQUENCY, rate, outputs[i / 2][0], outputs[i / 2][1]);
        place(looping(buffer_of(noise(0.3, RATE, 1, RATE))), 40, 1);
        EXPECT_ABOVE(peak(render(2000)), 0.01);
    }
}

static void an_hrtf_from_a_file(void) {
    OPEN_LOOPBACK(ALC_HRTF_SOFT, ALC_TRUE);
    EXPECT(!strcmp(alcGetString(device, ALC_HRTF_SPECIFIER_SOFT), "MIT_KEMAR_normal_pinna"));
    place(looping(buffer_of(noise(0.3, RATE, 1, RATE))), 40, 1);
    EXPECT_ABOVE(peak(render(2000)), 0.01);
}

TEST(loading_a_sofa_file_fits) {
    if (access("/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa", R_OK)) skip("libmysofa's KEMAR file is not installed");
    setenv("FERRAL_HRTF_PATHS", "/usr/share/libmysofa", 1);
    setenv("FERRAL_DEFAULT_HRTF", "MIT_KEMAR_normal_pinna", 1);
    on_a_small_stack(an_hrtf_from_a_file);
}

TEST(every_effect_fits) { on_a_small_stack(every_effect); }
TEST(every_output_fits) { on_a_small_stack(every_output); }
#endif
