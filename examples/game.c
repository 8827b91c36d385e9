// A small game's whole mix: sliders, a reverb, ducking, voice chat, a machine gun, music that changes on the bar, a
// pause menu and a dive. A script stands in for the player, and the sounds are made up here. See docs/recipes.md.
#include "example.h"
#include <AL/efx.h>

enum { RATE = 48000, BAR = 2 * RATE, PACKET = RATE / 50, TICKS_A_SECOND = 50 };

static ALCdevice *device;
static ALuint master, world, menu, music, speech, guns, reverb;

static float random01(void) { return (float)rand() / (float)RAND_MAX; }

static float sine(float hz, int frame) { return (float)sin(2 * M_PI * hz * frame / RATE); }

// Equal notes that die away, over `frames` in all. A note of 0 Hz is noise.
static ALuint notes(int frames, int count, const float *hz) {
    float *samples = malloc(frames * sizeof *samples);
    for (int frame = 0, length = frames / count; frame < frames; frame++) {
        float note = hz[frame / length], left = 1 - (float)(frame % length) / (float)length;
        float wave = note ? sine(note, frame % length) + 0.3f * sine(5 * note, frame % length) : 2 * random01() - 1;
        samples[frame] = 0.3f * wave * left * left * left;
    }
    ALuint buffer;
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO_FLOAT32, samples, frames * sizeof *samples, RATE);
    free(samples);
    return buffer;
}

static ALuint group_in(ALuint parent) {
    ALuint group;
    alGenGroupsFERRAL(1, &group);
    alGroupiFERRAL(group, AL_GROUP_FERRAL, (ALint)parent);
    return group;
}

static ALuint source_in(ALuint group, ALuint buffer) {
    ALuint source;
    alGenSources(1, &source);
    alSourcei(source, AL_GROUP_FERRAL, (ALint)group);
    alSourcei(source, AL_BUFFER, (ALint)buffer);
    alSourcei(source, AL_LOOPING, group == music);
    return source;
}

static void build_mix(void) {
    master = group_in(0);
    menu = group_in(master);
    world = group_in(master);
    music = group_in(world);
    speech = group_in(world);
    guns = group_in(world);
    alGroupfFERRAL(music, AL_GAIN, 0.7f);
    alGroupiFERRAL(guns, AL_VOICE_BUDGET_FERRAL, 4);
    alGroupDuckFERRAL(music, speech, 0.25f, 0.1f, 0.6f);

    ALuint effect;
    alGenEffects(1, &effect);
    alEffectPresetFERRAL(effect, "stone corridor");
    alGenAuxiliaryEffectSlots(1, &reverb);
    alAuxiliaryEffectSloti(reverb, AL_EFFECTSLOT_EFFECT, (ALint)effect);
    alAuxiliaryEffectSloti(reverb, AL_GROUP_FERRAL, (ALint)world);
    alDeleteEffects(1, &effect);
}

// Hands over from one piece to another on the next bar line, wherever pauses have put that.
static void change_on_the_bar(ALuint from, ALuint to) {
    ALdouble place[2], bar = (double)BAR / RATE;
    alGetSourcedvSOFT(from, AL_SEC_OFFSET_CLOCK_SOFT, place);
    double wait = bar - fmod(place[0], bar);
    ALint64SOFT time = (ALint64SOFT)((place[1] + (wait < 0.05 ? wait + bar : wait)) * SECOND);
    alSourcePlayAtTimeSOFT(to, time);
    alSourceStopAtTimeFERRAL(from, time);
}

// What the network's thread would do with a friend's packet of 20 ms.
static void receive_speech(ALuint stream, int packet, int is_last) {
    float samples[PACKET];
    for (int i = 0, frame = packet * PACKET; i < PACKET; i++, frame++)
        samples[i] = 0.2f * fabsf(sine(2, frame)) * (sine(150, frame) + sine(600, frame) * sine(1, frame));
    alPushFramesFERRAL(stream, samples, PACKET);
    if (is_last) alEndPushStreamFERRAL(stream);
}

static void set_under_water(int is_under) {
    ALuint muffle;
    alGenFilters(1, &muffle);
    alFilteri(muffle, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    alFilterf(muffle, AL_LOWPASS_GAINHF, is_under ? 0.02f : 1);
    alGroupiFERRAL(world, AL_DIRECT_FILTER, (ALint)muffle);
    alDeleteFilters(1, &muffle);
}

// Whether the script has come to something, which it then tells with the time that is being heard.
static int cue(int tick, double second, const char *what) {
    if (tick != lround(second * TICKS_A_SECOND)) return 0;
    ALint64SOFT times[2];
    alcGetInteger64vSOFT(device, ALC_DEVICE_CLOCK_LATENCY_SOFT, 2, times);
    printf("%5.2f s: %s\n", fmax(0, (double)(times[0] - times[1]) / SECOND), what);
    return 1;
}

int main(void) {
    device = open_default(NULL);
    build_mix();
    ALuint shot = notes(RATE / 2, 1, (float[]){0}), blip = notes(RATE / 5, 2, (float[]){880, 1320}), stream;
    ALuint calm = source_in(music, notes(BAR, 4, (float[]){220, 277, 330, 277}));
    ALuint battle = source_in(music, notes(BAR, 8, (float[]){440, 440, 523, 440, 587, 440, 523, 392}));
    ALuint gun = source_in(guns, 0), button = source_in(menu, 0);
    alSource3i(gun, AL_AUXILIARY_SEND_FILTER, (ALint)reverb, 0, 0);
    alGenBuffers(1, &stream);
    alBufferPushStreamFERRAL(stream, AL_FORMAT_MONO_FLOAT32, RATE, RATE);
    alPushStreamTargetFERRAL(stream, 4 * PACKET);
    alSourcePlayv(2, (ALuint[]){calm, source_in(speech, stream)});

    ALint64SOFT began = clock_of(device), next_shot = 0, cease_fire = 0;
    for (int tick = 0, packet = 0, packets = 0; tick < 14 * TICKS_A_SECOND; tick++) {
        while (clock_of(device) < began + tick * SECOND / TICKS_A_SECOND) nap(5);
        ALint64SOFT now = clock_of(device);
        if (cue(tick, 1.5, "a friend speaks, and the music ducks")) packets = 75;
        if (cue(tick, 4.2, "an enemy: the music is to change on the bar")) change_on_the_bar(calm, battle);
        if (cue(tick, 5, "the pause menu")) {
            alGroupiFERRAL(world, AL_GROUP_PAUSED_FERRAL, AL_TRUE);
            alFireAndForgetFERRAL(blip, button, NULL, 1, 1);
        }
        if (cue(tick, 6.5, "back to the game")) alGroupiFERRAL(world, AL_GROUP_PAUSED_FERRAL, AL_FALSE);
        if (cue(tick, 8, "a machine gun")) next_shot = now + 30 * MILLISECOND, cease_fire = now + 3 * SECOND;
        if (cue(tick, 9.5, "under water")) set_under_water(1);
        if (cue(tick, 10.5, "up again")) set_under_water(0);
        if (cue(tick, 12, "game over")) {
            alGroupRampFERRAL(world, AL_PITCH, AL_RAMP_EXPONENTIAL_FERRAL, 0.5f, now, now + 3 * SECOND / 2);
            alGroupRampFERRAL(world, AL_GAIN, AL_RAMP_EQUAL_POWER_FERRAL, 0, now, now + 3 * SECOND / 2);
        }
        if (cue(tick, 13.6, "the end")) alGroupStopFERRAL(master);

        if (packet < packets) receive_speech(stream, packet, packet == packets - 1), packet++;
        for (; next_shot < cease_fire && next_shot < now + 60 * MILLISECOND; next_shot += 70 * MILLISECOND)
            alFireAndForgetAtTimeFERRAL(shot, gun, (ALfloat[]){1, 0, -1}, 0.7f, 0.95f + 0.1f * random01(), next_shot);
    }
    return close_default(device);
}
