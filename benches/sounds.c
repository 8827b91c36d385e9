// The sample data that the scenes play.
#include "bench.h"

double uniform(void) {
    static unsigned short state[3] = {1, 2, 3};
    return erand48(state);
}

static int block_frames(const Scene *scene) { return scene->adpcm_block ?: scene->encoding == IMA4 ? 65 : 64; }

int bytes_of(const Scene *scene, int frames) {
    static const int widths[] = {[I16] = 2, [U8] = 1, [I32] = 4, [F32] = 4, [F64] = 8, [MULAW] = 1, [ALAW] = 1};
    int block = block_frames(scene), header = scene->encoding == IMA4 ? 4 : 6;
    if (scene->encoding >= IMA4) return frames / block * (header + block / 2) * scene->channels;
    return frames * widths[scene->encoding] * scene->channels;
}

// The smooth curve that both G.711 laws follow closely.
static int companded(double sample) { return (int)(127 * log1p(255 * fabs(sample)) / log(256)); }

static void store(uint8_t *bytes, int at, Encoding encoding, double sample) {
    switch (encoding) {
    case U8: bytes[at] = (uint8_t)(128.5 + 127 * sample); break;
    case MULAW: bytes[at] = (uint8_t)((sample > 0) << 7 | (127 - companded(sample))); break;
    case ALAW: bytes[at] = (uint8_t)(((sample > 0) << 7 | companded(sample)) ^ 0x55); break;
    case I32: ((int32_t *)bytes)[at] = (int32_t)(sample * INT32_MAX); break;
    case F32: ((float *)bytes)[at] = (float)sample; break;
    case F64: ((double *)bytes)[at] = sample; break;
    default: ((int16_t *)bytes)[at] = (int16_t)(sample * INT16_MAX);
    }
}

// A random walk from zero in each block, by codes that keep the step about as it is.
static void write_adpcm(const Scene *scene, uint8_t *bytes, int size) {
    bool ima = scene->encoding == IMA4;
    int channels = scene->channels, block = bytes_of(scene, block_frames(scene)), header = (ima ? 4 : 7) * channels;
    const uint8_t *codes = ima ? (uint8_t[]){1, 2, 3, 4, 9, 10, 11, 11} : (uint8_t[]){0, 1, 2, 4, 12, 14, 15, 0};
    for (int at = 0; at < size; at++) {
        int place = at % block;
        if (place >= header) bytes[at] = (uint8_t)(codes[(int)(8 * uniform())] << 4 | codes[(int)(8 * uniform())]);
        else if (ima) bytes[at] = place % 4 == 2 ? 55 : 0;
        else bytes[at] = place >= channels && place < 3 * channels ? 2 : 0;
    }
}

uint8_t *synthesize(const Scene *scene, int frames) {
    uint8_t *bytes = malloc(bytes_of(scene, frames));
    if (scene->encoding >= IMA4) return write_adpcm(scene, bytes, bytes_of(scene, frames)), bytes;
    double poles[8][2] = {0};
    for (int at = 0; at < frames * scene->channels; at++) {
        double *pole = poles[at % scene->channels];
        pole[0] += 0.25 * (2 * uniform() - 1 - pole[0]);
        pole[1] += 0.25 * (pole[0] - pole[1]);
        store(bytes, at, scene->encoding, pole[1]);
    }
    return bytes;
}
