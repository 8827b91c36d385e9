// Sets a scene up on a library's loopback device, and plays it as a game would.
#include "bench.h"

#include "../ctests/eax_interface.h"
#include <dlfcn.h>
#include <unistd.h>

enum { TAPE_FRAMES = 1 << 18, STREAM_BUFFERS = 4, QUEUE_BUFFERS = 100, MOST_SENDS = 4, AMBISONIC_ORDER = 3 };

// A voice flies along a line.
typedef struct {
    ALuint source, stream;
    float x, y, z, speed_x, speed_z, pitch, brightness;
    // The byte of the tape that its stream or callback has reached.
    int cursor;
} Voice;

struct Api api;

static Scene scene;
static Voice *voices;
// All sounds are cut from this one.
static uint8_t *tape;
static char *output;
static size_t block_bytes, output_bytes;

static ALCdevice *device;
static ALCcontext *context;
static ALenum format;
static ALuint *sounds, *slots, *groups, effect, filter, mute;
static ALint resampler;
static EaxFunction eax_set;

void give_up(const char *reason) {
    fprintf(stderr, "%s, %s: %s\n", scene.group, scene.name, reason);
    _exit(1);
}

static int output_channels(void) {
    switch (scene.layout) {
    case ALC_MONO_SOFT: return 1;
    case ALC_QUAD_SOFT: return 4;
    case ALC_5POINT1_SOFT: return 6;
    case ALC_6POINT1_SOFT: return 7;
    case ALC_7POINT1_SOFT: return 8;
    case ALC_BFORMAT3D_SOFT: return (AMBISONIC_ORDER + 1) * (AMBISONIC_ORDER + 1);
    default: return 2;
    }
}

static float between(double low, double high) { return (float)(low + (high - low) * uniform()); }

// Memory that is resident, so that its first use is not timed or counted.
static void *touched(size_t bytes) { return memset(malloc(bytes + 1), 1, bytes); }

void prepare(const Scene *chosen, int blocks) {
    scene = *chosen;
    tape = synthesize(&scene, TAPE_FRAMES);
    block_bytes = (size_t)scene.block * output_channels() * (scene.shorts ? 2 : 4);
    output = touched(output_bytes = blocks * block_bytes);
    sounds = touched(scene.sounds * sizeof *sounds);
    slots = touched(scene.slots * sizeof *slots);
    groups = touched(scene.groups * sizeof *groups);
    voices = touched(scene.voices * sizeof *voices);
    for (Voice *voice = voices; voice < voices + scene.voices; voice++) {
        float angle = between(0, 2 * M_PI), distance = between(3, 15);
        *voice = (Voice){.x = distance * cosf(angle), .z = distance * sinf(angle)};
        voice->y = between(-2, 3);
        voice->speed_x = between(-5, 5);
        voice->speed_z = between(-5, 5);
        voice->pitch = (float)scene.pitch * (scene.still ? 1 : exp2f(between(-1, 1) / 3));
        voice->brightness = between(0.1, 0.9);
        voice->cursor = bytes_of(&scene, (int)between(0, TAPE_FRAMES / 2));
    }
}

void open_library(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    if (!library) give_up(dlerror());
    LPALCGETPROCADDRESS address_of = (LPALCGETPROCADDRESS)dlsym(library, "alcGetProcAddress");
    if (!address_of) give_up("the library is not an OpenAL");
    // An older library lacks some. A scene that needs one of those ends its process, and is shown as not run.
#define LOOK_UP(name) api.name = address_of(NULL, #name);
    EACH_FUNCTION(LOOK_UP)
    if (scene.walls == THROUGH_EAX) eax_set = (EaxFunction)address_of(NULL, "EAXSet");
    if (scene.supply == PUSHES && !api.alPushFramesFERRAL) scene.supply = STREAMS;

    ALCenum mode_key = scene.output_mode ? ALC_OUTPUT_MODE_SOFT : ALC_HRTF_SOFT;
    ALCint mode = scene.output_mode ? scene.output_mode : scene.hrtf, granted = 0;
    const ALCint attributes[] = {
        ALC_FREQUENCY, scene.rate,
        ALC_FORMAT_CHANNELS_SOFT, scene.layout,
        ALC_FORMAT_TYPE_SOFT, scene.shorts ? ALC_SHORT_SOFT : ALC_FLOAT_SOFT,
        ALC_AMBISONIC_LAYOUT_SOFT, ALC_ACN_SOFT,
        ALC_AMBISONIC_SCALING_SOFT, ALC_SN3D_SOFT,
        ALC_AMBISONIC_ORDER_SOFT, AMBISONIC_ORDER,
        ALC_MONO_SOURCES, scene.voices + 1,
        ALC_MAX_AUXILIARY_SENDS, MOST_SENDS,
        mode_key, mode,
        0,
    };
    device = scene.live ? api.alcOpenDevice(NULL) : api.alcLoopbackOpenDeviceSOFT(NULL);
    const ALCint live_attributes[] = {mode_key, mode, 0};
    context = device ? api.alcCreateContext(device, scene.live ? live_attributes : attributes) : NULL;
    if (!context || !api.alcMakeContextCurrent(context)) give_up("no context");
    api.alcGetIntegerv(device, mode_key, 1, &granted);
    if (granted != mode) give_up("the output mode was not granted");
}

void upload(int sound) {
    uint8_t *data = tape + bytes_of(&scene, (int)(sound * 7919L % (TAPE_FRAMES - scene.buffer_frames)));
    int size = bytes_of(&scene, scene.buffer_frames);
    if (scene.adpcm_block) api.alBufferi(sounds[sound], AL_UNPACK_BLOCK_ALIGNMENT_SOFT, scene.adpcm_block);
    if (scene.supply == STATIC_MEMORY) api.alBufferDataStatic(sounds[sound], format, data, size, scene.data_rate);
    else api.alBufferData(sounds[sound], format, data, size, scene.data_rate);
}

static const uint8_t *next_bytes(Voice *voice, int size) {
    if (voice->cursor + size > bytes_of(&scene, TAPE_FRAMES)) voice->cursor = 0;
    voice->cursor += size;
    return tape + voice->cursor - size;
}

static ALsizei AL_APIENTRY call_back(void *voice, void *out, ALsizei size) {
    memcpy(out, next_bytes(voice, size), size);
    return size;
}

static void refill(Voice *voice, ALuint buffer) {
    int size = bytes_of(&scene, scene.buffer_frames);
    api.alBufferData(buffer, format, next_bytes(voice, size), size, scene.data_rate);
    api.alSourceQueueBuffers(voice->source, 1, &buffer);
}

void set_playing(bool playing) {
    for (int i = 0; i < scene.voices; i++) (playing ? api.alSourcePlay : api.alSourceStop)(voices[i].source);
}

void requeue(int index) {
    ALuint buffer;
    api.alSourceUnqueueBuffers(voices[index].source, 1, &buffer);
    refill(&voices[index], buffer);
}

static void top_up(Voice *voice) {
    int frames = scene.buffer_frames;
    for (ALint64SOFT room = api.alGetPushStreamFERRAL(voice->stream, AL_PUSH_ROOM_FERRAL); room >= frames; room -= frames)
        api.alPushFramesFERRAL(voice->stream, next_bytes(voice, bytes_of(&scene, frames)), frames);
}

static void give_sound(int index) {
    Voice *voice = &voices[index];
    ALuint own[STREAM_BUFFERS];
    switch (scene.supply) {
    case STREAMS:
        api.alGenBuffers(STREAM_BUFFERS, own);
        for (int i = 0; i < STREAM_BUFFERS; i++) refill(voice, own[i]);
        return;
    case PUSHES:
        api.alGenBuffers(1, &voice->stream);
        api.alBufferPushStreamFERRAL(voice->stream, format, scene.data_rate, STREAM_BUFFERS * scene.buffer_frames);
        api.alSourcei(voice->source, AL_BUFFER, (ALint)voice->stream);
        top_up(voice);
        return;
    case CALLBACKS:
        api.alGenBuffers(1, own);
        api.alBufferCallbackSOFT(own[0], format, scene.data_rate, call_back, voice);
        api.alSourcei(voice->source, AL_BUFFER, (ALint)own[0]);
        return;
    case QUEUES:
        for (int i = 0; i < QUEUE_BUFFERS; i++)
            api.alSourceQueueBuffers(voice->source, 1, &sounds[(index + i) % scene.sounds]);
        break;
    default: api.alSourcei(voice->source, AL_BUFFER, (ALint)sounds[index % scene.sounds]);
    }
    api.alSourcei(voice->source, AL_LOOPING, scene.supply != ONE_SHOTS);
    // Voices that share a sound must not be in step, or their sum would depend on each library's delays.
    api.alSourcei(voice->source, AL_SAMPLE_OFFSET, (int)(index * 7561L % (scene.buffer_frames * 9 / 10)));
}

void move_voice(int index, int block) {
    Voice *voice = &voices[index];
    float time = (float)(block * scene.block) / (float)scene.rate;
    float x = voice->x + voice->speed_x * time, z = voice->z + voice->speed_z * time;
    if (scene.direct) api.alSource3fDirect(context, voice->source, AL_POSITION, x, voice->y, z);
    else api.alSource3f(voice->source, AL_POSITION, x, voice->y, z);
}

static void start_voice(int index) {
    Voice *voice = &voices[index];
    api.alGenSources(1, &voice->source);
    give_sound(index);
    move_voice(index, 0);
    api.alSourcef(voice->source, AL_GAIN, 1 / sqrtf((float)scene.voices));
    api.alSourcef(voice->source, AL_PITCH, voice->pitch);
    if (scene.resampler) api.alSourcei(voice->source, AL_SOURCE_RESAMPLER_SOFT, resampler);
    if (scene.groups) api.alSourcei(voice->source, AL_GROUP_FERRAL, (ALint)groups[index % scene.groups]);
    if (scene.filtered) api.alFilterf(filter, AL_LOWPASS_GAINHF, voice->brightness);
    if (scene.filtered || scene.wet_only) api.alSourcei(voice->source, AL_DIRECT_FILTER, (ALint)(mute ? mute : filter));
    for (int send = 0; send < scene.slots && send < MOST_SENDS; send++)
        api.alSource3i(voice->source, AL_AUXILIARY_SEND_FILTER, (ALint)slots[(index + send) % scene.slots], send,
                       (ALint)filter);
    api.alSourcePlay(voice->source);
}

void replace_voice(int index) {
    api.alDeleteSources(1, &voices[index].source);
    start_voice(index);
}

ALuint source_of_voice(int index) { return voices[index].source; }

ALint voice_state(int index) {
    ALint state = 0;
    api.alGetSourcei(voices[index].source, AL_SOURCE_STATE, &state);
    return state;
}

static ALuint low_pass(float gain) {
    ALuint name;
    api.alGenFilters(1, &name);
    api.alFilteri(name, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    api.alFilterf(name, AL_LOWPASS_GAIN, gain);
    return name;
}

static void nest_groups(void) {
    ALuint muffle = low_pass(1);
    api.alFilterf(muffle, AL_LOWPASS_GAINHF, 0.8f);
    api.alGenGroupsFERRAL(scene.groups, groups);
    for (int i = 0; i < scene.groups; i++) {
        api.alGroupiFERRAL(groups[i], AL_GROUP_FERRAL, i ? (ALint)groups[i - 1] : 0);
        api.alGroupiFERRAL(groups[i], AL_DIRECT_FILTER, (ALint)muffle);
    }
    if (scene.fading) api.alGroupRampFERRAL(groups[0], AL_GAIN, AL_RAMP_EQUAL_POWER_FERRAL, 0.5f, 0, 60000000000);
}

static void load_effect(void) {
    for (int i = 0; i < scene.slots; i++) api.alAuxiliaryEffectSloti(slots[i], AL_EFFECTSLOT_EFFECT, (ALint)effect);
}

// The last of that name, since a sinc's fast form is listed first.
static ALint find_resampler(void) {
    for (int i = api.alGetInteger(AL_NUM_RESAMPLERS_SOFT) - 1; i >= 0; i--)
        if (!strncmp(api.alGetStringiSOFT(AL_RESAMPLER_NAME_SOFT, i), scene.resampler, strlen(scene.resampler)))
            return i;
    give_up("no such resampler");
}

void populate(void) {
    char name[64];
    snprintf(name, sizeof name, "AL_FORMAT_%s", scene.format);
    format = api.alGetEnumValue(name);
    api.alGenBuffers(scene.sounds, sounds);
    for (int i = 0; i < scene.sounds; i++) upload(i);
    if (scene.budget) api.alVoiceBudgetFERRAL(scene.budget);
    if (scene.groups) nest_groups();
    if (scene.resampler) resampler = find_resampler();
    if (scene.filtered) filter = low_pass(1);
    if (scene.wet_only) mute = low_pass(0);
    if (scene.slots) {
        api.alGenEffects(1, &effect);
        api.alEffecti(effect, AL_EFFECT_TYPE, scene.effect);
        api.alGenAuxiliaryEffectSlots(scene.slots, slots);
        for (int i = 0; i < scene.slots && scene.effect == EFFECT_CONVOLUTION; i++)
            api.alAuxiliaryEffectSloti(slots[i], AL_BUFFER, (ALint)sounds[1 + i]);
        load_effect();
    }
    for (int i = 0; i < scene.voices; i++) start_voice(i);
}

static void tend(int index, int block) {
    Voice *voice = &voices[index];
    if (scene.supply == ONE_SHOTS && voice_state(index) == AL_STOPPED) replace_voice(index);
    ALint finished = 0;
    if (scene.supply == STREAMS) api.alGetSourcei(voice->source, AL_BUFFERS_PROCESSED, &finished);
    for (ALuint buffer; finished > 0; finished--) {
        api.alSourceUnqueueBuffers(voice->source, 1, &buffer);
        refill(voice, buffer);
    }
    if (scene.supply == PUSHES) top_up(voice);
    if (scene.still || index >= scene.movers) return;
    move_voice(index, block);
    if (scene.direct) api.alSource3fDirect(context, voice->source, AL_VELOCITY, voice->speed_x, 0, voice->speed_z);
    else api.alSource3f(voice->source, AL_VELOCITY, voice->speed_x, 0, voice->speed_z);
}

// An EFX low-pass that takes so many millibels from the bass, and so many from the treble.
static ALint wall_of(float bass, float treble) {
    api.alFilterf(filter, AL_LOWPASS_GAIN, powf(10, bass / 2000));
    api.alFilterf(filter, AL_LOWPASS_GAINHF, powf(10, (treble - bass) / 2000));
    return (ALint)filter;
}

static void move_walls(int block) {
    float decay_time = 1 + (float)(block % 100) / 100;
    if (scene.walls == THROUGH_EAX) {
        eax_set(&EAX_ROOM[4], ROOM_DECAY_TIME, 0, &decay_time, sizeof decay_time);
    } else {
        api.alEffectf(effect, AL_EAXREVERB_DECAY_TIME, decay_time);
        load_effect();
    }
    for (int i = 0; i < scene.voices; i++) {
        ALuint source = voices[i].source;
        int32_t occlusion = -100 - (block * 7 + i * 31) % 1000;
        float level = (float)occlusion;
        if (scene.walls == THROUGH_EAX) {
            eax_set(&EAX_SOURCE[4], SOURCE_OCCLUSION, source, &occlusion, sizeof occlusion);
        } else {
            api.alSourcei(source, AL_DIRECT_FILTER, wall_of(0.25f * level, level));
            api.alSource3i(source, AL_AUXILIARY_SEND_FILTER, (ALint)slots[0], 0, wall_of(0.75f * level, 1.5f * level));
        }
    }
}

void play_block(int block) {
    if (scene.deferred) api.alDeferUpdatesSOFT();
    for (int i = 0; i < scene.voices; i++) tend(i, block);
    if (scene.walls) move_walls(block);
    if (scene.retuned) {
        float blend = (float)(block % 100) / 100;
        api.alEffectf(effect, AL_EAXREVERB_DECAY_TIME, 1 + blend);
        api.alEffectf(effect, AL_EAXREVERB_GAINHF, 0.9f - 0.4f * blend);
        api.alEffectf(effect, AL_EAXREVERB_LATE_REVERB_DELAY, 0.01f + 0.02f * blend);
        load_effect();
    }
    if (scene.deferred) api.alProcessUpdatesSOFT();
    if (!scene.live) api.alcRenderSamplesSOFT(device, output + block * block_bytes, scene.block);
}

double output_level(void) {
    size_t count = output_bytes / (scene.shorts ? 2 : 4);
    double energy = 0;
    for (size_t i = 0; i < count; i++)
        energy += pow(scene.shorts ? ((int16_t *)output)[i] / 32768.0 : ((float *)output)[i], 2);
    return level_of(energy, count);
}

// The floor is above the dither of 16-bit output.
double level_of(double energy, size_t samples) { return 10 * log10(fmax(energy / (double)samples, 1e-8)); }
