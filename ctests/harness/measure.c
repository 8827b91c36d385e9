// What a listener would notice in a sound, as numbers.
#include "harness.h"

double db(double amplitude) { return 20 * log10(fmax(amplitude, 1e-20)); }

double level_db(Sound sound) {
    int count = sound.frames * sound.channels;
    EXPECT(count > 0);
    double energy = 0;
    for (int i = 0; i < count; i++) energy += (double)sound.samples[i] * sound.samples[i];
    return db(sqrt(energy / count));
}

double peak(Sound sound) {
    double highest = 0;
    for (int i = 0; i < sound.frames * sound.channels; i++) highest = fmax(highest, fabs(sound.samples[i]));
    return highest;
}

int onset(Sound sound, double threshold) {
    for (int i = 0; i < sound.frames * sound.channels; i++)
        if (fabs(sound.samples[i]) > threshold) return i / sound.channels;
    return -1;
}

double difference_db(Sound sound, Sound wanted) {
    EXPECT_EQ(sound.frames, wanted.frames);
    EXPECT_EQ(sound.channels, wanted.channels);
    EXPECT(peak(wanted) > 0);
    Sound rest = silence(sound.frames, sound.channels, sound.rate);
    for (int i = 0; i < sound.frames * sound.channels; i++) rest.samples[i] = sound.samples[i] - wanted.samples[i];
    return level_db(rest) - level_db(wanted);
}

// Blackman's, from 0 to 1.
static double window(double x) { return 0.42 - 0.5 * cos(2 * M_PI * x) + 0.08 * cos(4 * M_PI * x); }

typedef struct {
    double amplitude, phase;
} Phasor;

static Phasor phasor(Sound sound, double hz) {
    double real = 0, imaginary = 0, weights = 0;
    for (int i = 0; i < sound.frames; i++) {
        double weight = window((i + 0.5) / sound.frames), angle = 2 * M_PI * hz * i / sound.rate;
        real += weight * sound.samples[i * sound.channels] * cos(angle);
        imaginary -= weight * sound.samples[i * sound.channels] * sin(angle);
        weights += weight;
    }
    return (Phasor){2 * hypot(real, imaginary) / weights, atan2(imaginary, real)};
}

double tone_db(Sound sound, double hz) { return db(phasor(sound, hz).amplitude); }

// Rising zero crossings give a first guess, and the drift of phase between the two halves refines it.
double frequency(Sound sound) {
    Sound mono = channel(sound, 0);
    int first = 0, last = 0, cycles = -1, half = mono.frames / 2;
    for (int i = 1; i < mono.frames; i++) {
        if (mono.samples[i - 1] >= 0 || mono.samples[i] < 0) continue;
        if (++cycles == 0) first = i;
        last = i;
    }
    EXPECT_ABOVE(cycles, 4);
    double guess = (double)cycles * mono.rate / (last - first), radians_per_hz = 2 * M_PI * half / mono.rate;
    double advance = phasor(slice(mono, half, half), guess).phase - phasor(slice(mono, 0, half), guess).phase;
    return guess + remainder(advance - guess * radians_per_hz, 2 * M_PI) / radians_per_hz;
}

double thd_n_db(Sound sound, double hz) {
    Phasor fit = phasor(sound, hz);
    Sound pure = silence(sound.frames, 1, sound.rate);
    for (int i = 0; i < sound.frames; i++)
        pure.samples[i] = (float)(fit.amplitude * cos(2 * M_PI * hz * i / sound.rate + fit.phase));
    return difference_db(channel(sound, 0), pure);
}

double click_db(Sound sound) {
    enum { REACH = 128, TAPS = 2 * REACH + 1 };
    EXPECT_ABOVE(sound.frames, TAPS);
    double low_pass[TAPS], sum = 0, highest = 0;
    for (int k = 0; k < TAPS; k++) {
        double x = 2 * M_PI * 2000 * (k - REACH) / sound.rate;
        sum += low_pass[k] = window(k / (TAPS - 1.0)) * (k == REACH ? 1 : sin(x) / x);
    }
    for (int i = 0; i <= (sound.frames - TAPS) * sound.channels + sound.channels - 1; i++) {
        double low = 0;
        for (int k = 0; k < TAPS; k++) low += low_pass[k] * sound.samples[i + k * sound.channels];
        highest = fmax(highest, fabs(sound.samples[i + REACH * sound.channels] - low / sum));
    }
    return db(highest);
}
