// Putting on or taking off a filter, however deep, makes no thump.
#include "efx.h"

static ALuint band_pass(float treble, float bass) {
    ALuint filter = filter_of(AL_FILTER_BANDPASS);
    alFilterf(filter, AL_BANDPASS_GAINHF, treble);
    alFilterf(filter, AL_BANDPASS_GAINLF, bass);
    return filter;
}

// By how many decibels a tone rises over its own peak while it goes back and forth between two filters.
static double overshoot(double hz, int rate, int block, ALuint first, ALuint second) {
    ALuint source = looping(buffer_of(tone(hz, 0.25, rate, rate)));
    double plain = peak(render(rate / 20)), most = 0;
    for (int turn = 0; turn < 8; turn++) {
        alSourcei(source, AL_DIRECT_FILTER, (ALint)(turn % 2 ? second : first));
        most = fmax(most, peak(render_in_blocks(rate / 20 + 7, block)));
    }
    alDeleteSources(1, &source);
    render(rate / 10);
    return db(most / plain);
}

TEST(a_deep_filter_never_lifts_a_tone) {
    const struct { int rate, block; } outputs[] = {{48000, 512}, {48000, 33}, {22050, 512}, {96000, 200}};
    for (int i = 0; i < COUNT(outputs); i++) {
        OPEN_LOOPBACK(ALC_FREQUENCY, outputs[i].rate);
        ALuint low = band_pass(0, 1), high = band_pass(1, 0);
        const ALuint pairs[][2] = {{low, 0}, {high, 0}, {band_pass(0, 0), 0}, {low, high}, {band_pass(0.03f, 1), 0}};
        for (int pair = 0; pair < COUNT(pairs); pair++) {
            for (double hz = 50; hz < 10000; hz *= 2) {
                in_case("%g Hz, pair %d, blocks of %d at %d Hz", hz, pair, outputs[i].block, outputs[i].rate);
                EXPECT_BELOW(overshoot(hz, outputs[i].rate, outputs[i].block, pairs[pair][0], pairs[pair][1]), 1.5);
            }
        }
    }
}

TEST(a_closing_filter_makes_no_bass_out_of_treble_and_is_soon_shut) {
    OPEN_LOOPBACK();
    ALuint source = looping(buffer_of(tone(4000, 0.5, RATE, RATE)));
    double plain = peak(settled());
    alSourcei(source, AL_DIRECT_FILTER, (ALint)band_pass(0, 1));
    Sound out = render(RATE / 10);
    EXPECT_BELOW(db(peak(slice(out, RATE / 40, RATE / 20)) / plain), -45);
    alSourcei(source, AL_DIRECT_FILTER, AL_FILTER_NULL);
    EXPECT_NEAR(db(peak(slice(render(RATE / 10), RATE / 40, 100)) / plain), 0, 0.1);
}
