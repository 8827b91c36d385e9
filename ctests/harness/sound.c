// Making and cutting sounds.
#include "harness.h"

double uniform(void) {
    static uint64_t state = 0x9E3779B97F4A7C15u;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return (double)(state >> 11) * 0x1p-53;
}

Sound silence(int frames, int channels, int rate) {
    return (Sound){scratch(sizeof(float) * frames * channels), frames, channels, rate};
}

Sound tone(double hz, double amplitude, int frames, int rate) {
    Sound sound = silence(frames, 1, rate);
    for (int i = 0; i < frames; i++) sound.samples[i] = (float)(amplitude * sin(2 * M_PI * hz * i / rate));
    return sound;
}

Sound noise(double amplitude, int frames, int channels, int rate) {
    Sound sound = silence(frames, channels, rate);
    for (int i = 0; i < frames * channels; i++)
        sound.samples[i] = (float)(trunc(32768 * amplitude * (2 * uniform() - 1)) / 32768);
    return sound;
}

Sound impulse(double amplitude, int frames, int rate) {
    Sound sound = silence(frames, 1, rate);
    sound.samples[0] = (float)amplitude;
    return sound;
}

Sound slice(Sound sound, int first, int frames) {
    EXPECT(first >= 0 && frames >= 0 && first + frames <= sound.frames);
    return (Sound){sound.samples + first * sound.channels, frames, sound.channels, sound.rate};
}

Sound channel(Sound sound, int index) {
    EXPECT(index < sound.channels);
    Sound mono = silence(sound.frames, 1, sound.rate);
    for (int i = 0; i < sound.frames; i++) mono.samples[i] = sound.samples[i * sound.channels + index];
    return mono;
}

Sound in_channel(Sound mono, int index, int channels) {
    EXPECT(mono.channels == 1 && index < channels);
    Sound sound = silence(mono.frames, channels, mono.rate);
    for (int i = 0; i < mono.frames; i++) sound.samples[i * channels + index] = mono.samples[i];
    return sound;
}

static void paste(Sound into, int first, Sound piece) {
    EXPECT_EQ(piece.channels, into.channels);
    memcpy(slice(into, first, piece.frames).samples, piece.samples, sizeof(float) * piece.frames * piece.channels);
}

Sound join(Sound first, Sound second) {
    Sound both = silence(first.frames + second.frames, first.channels, first.rate);
    paste(both, 0, first);
    paste(both, first.frames, second);
    return both;
}

Sound repeat(Sound sound, int times) {
    Sound all = silence(sound.frames * times, sound.channels, sound.rate);
    for (int i = 0; i < times; i++) paste(all, i * sound.frames, sound);
    return all;
}

int16_t *to_16_bits(Sound sound) {
    int16_t *shorts = scratch(sizeof *shorts * sound.frames * sound.channels);
    for (int i = 0; i < sound.frames * sound.channels; i++)
        shorts[i] = (int16_t)lrint(fmax(-32768, fmin(32767, sound.samples[i] * 32768.0)));
    return shorts;
}
